"""The ``indoor-soccer`` command. Subcommands import the heavy libraries only when they run."""

from typing import Any

import click

from indoor_soccer_agents.cli.compare import compare
from indoor_soccer_agents.cli.demo import demo
from indoor_soccer_agents.cli.outliers import outliers
from indoor_soccer_agents.cli.play import play
from indoor_soccer_agents.cli.replay import replay
from indoor_soccer_agents.cli.reproduce import reproduce
from indoor_soccer_agents.cli.tournament import tournament
from indoor_soccer_agents.cli.train import train


class _Failure(click.ClickException):
    exit_code = 2  # 1 is the verdict of compare.


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ValueError, OSError, ModuleNotFoundError, FloatingPointError) as error:
            raise _Failure(str(error)) from error
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            raise SystemExit(130) from None


@click.group(
    cls=_Commands,
    commands=[demo, play, replay, train, reproduce, tournament, compare, outliers],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    epilog="Example: indoor-soccer play chaser bro --team-size 11 --gif match.gif",
)
@click.version_option(package_name="indoor-soccer-env")
def main() -> None:
    """Play, train and benchmark indoor soccer teams."""
