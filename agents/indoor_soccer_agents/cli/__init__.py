"""The ``indoor-soccer`` command. Subcommands import the heavy libraries only when they run."""

import contextlib
import traceback
from typing import Any

import click

from indoor_soccer_agents.cli.compare import compare
from indoor_soccer_agents.cli.demo import demo
from indoor_soccer_agents.cli.exploit import exploit
from indoor_soccer_agents.cli.outliers import outliers
from indoor_soccer_agents.cli.play import play
from indoor_soccer_agents.cli.replay import replay
from indoor_soccer_agents.cli.reproduce import reproduce
from indoor_soccer_agents.cli.tournament import tournament
from indoor_soccer_agents.cli.train import train


class _Commands(click.Group):
    def main(self, *arguments: Any, **keywords: Any) -> Any:
        # On Windows click would expand even a quoted pattern, which compare must get whole.
        keywords["windows_expand_args"] = False
        return super().main(*arguments, **keywords)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.UsageError, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(130)
        except BaseException as error:  # Even a bot's sys.exit() is no verdict.
            text = traceback.format_exc()
            with contextlib.suppress(ImportError):  # The error may be that of a broken install.
                text = _in_short(error) or text
            click.echo(text.rstrip(), err=True)
            ctx.exit(2)  # 1 is the verdict of compare.


def _in_short(error: BaseException) -> str | None:
    """Describe a fault in a user's code by its place, and a refusal in one line."""
    from indoor_soccer_env.common.user_code import where_it_failed

    if place := where_it_failed(error):
        return f"{place}Error: {type(error).__name__}: {error}"
    is_refusal = isinstance(error, ValueError | OSError | ModuleNotFoundError | FloatingPointError)
    return f"Error: {error}" if is_refusal else None


@click.group(
    cls=_Commands,
    commands=[demo, play, replay, train, exploit, reproduce, tournament, compare, outliers],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    epilog="Example: indoor-soccer play chaser bro --team-size 11 --gif match.gif",
)
@click.version_option(package_name="indoor-soccer-env")
def main() -> None:
    """Play, train and benchmark indoor soccer teams."""
