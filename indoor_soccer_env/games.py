"""Either game with its options, behind one interface."""

import importlib
import shlex
from dataclasses import dataclass
from typing import Any, Self

from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import read_archive
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.core.results import Results
from indoor_soccer_env.viewing.recording import Recording

GAMES = ("indoor", "robocup")


@dataclass(frozen=True)
class Game:
    """A game's name, and its checked options."""

    kind: str
    options: Any

    @classmethod
    def of(cls, kind: str = "indoor", **options: Any) -> Self:
        """Check a user's arguments. ``rules`` may be a dict of the constants to change."""
        checks.one_of("game", kind, GAMES)
        if kind == "indoor" and isinstance(options.get("rules"), dict):
            rules = _module(kind, "rules").Rules
            checks.known_options(options["rules"], rules._fields)
            options["rules"] = rules(**options["rules"])
        return cls(kind, _module(kind, "options").Options.of(**options))

    @property
    def environment(self) -> str:
        """The name with the version."""
        return str(_module(self.kind, "options").NAME)

    def play(self, home: Any, away: Any, **series: Any) -> Results:
        """Call the game's ``play``."""
        play = _module(self.kind, "play").play
        return play(home, away, **series, **self.options.keywords())  # type: ignore[no-any-return]

    def record(self, home: Any, away: Any, **which: Any) -> Recording:
        """Call the game's ``record``."""
        record = _module(self.kind, "record").record
        return record(home, away, **which, **self.options.keywords())  # type: ignore[no-any-return]

    def flags(self) -> str:
        """Return the options of the command line that ask for this game."""
        own, scenario = self.options.to_json(), getattr(self.options, "scenario", None)
        usual = self.of(self.kind, **{"scenario": scenario} if scenario else {}).options.to_json()
        words = [] if self.kind == GAMES[0] else ["--game", self.kind]
        words += ["--team-size", "{}v{}".format(*own.pop("team_size"))]
        words += ["--scenario", scenario] if scenario else []
        for flag, chosen, default in [
            ("--rule", own.pop("rules", {}), usual.get("rules", {})),
            ("--option", own, usual),
        ]:
            for name, value in chosen.items():
                words += [flag, f"{name}={value!r}"] if value != default[name] else []
        return shlex.join(words)


def load_replay(path: StrPath) -> Any:
    """Read a replay of either game."""
    kinds = {replay.kind: replay for replay in (_module(game, "replay").Replay for game in GAMES)}
    with read_archive(path, *kinds) as (header, arrays):
        return kinds[header["kind"]].from_archive(header, arrays)


def _module(kind: str, name: str) -> Any:
    return importlib.import_module(f"indoor_soccer_env.{kind}.{name}")
