"""``python -m indoor_soccer_agents.cli`` is the ``indoor-soccer`` command."""

from indoor_soccer_agents.cli import main

if __name__ == "__main__":
    main(prog_name="indoor-soccer")
