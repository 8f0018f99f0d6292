"""The ``indoor-soccer`` command. Subcommands import the heavy libraries only when they run."""

from typing import Any

import click

from indoor_soccer_agents.cli.demo import demo
from indoor_soccer_agents.cli.play import play
from indoor_soccer_agents.cli.replay import replay
from indoor_soccer_agents.cli.reproduce import reproduce
from indoor_soccer_agents.cli.train import train


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ValueError, OSError, ModuleNotFoundError, FloatingPointError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[demo, play, replay, train, reproduce],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    epilog="Example: indoor-soccer play chaser bro --team-size 11 --gif match.gif",
)
@click.version_option(package_name="indoor-soccer-env")
def main() -> None:
    """Play, train and benchmark indoor soccer teams."""
