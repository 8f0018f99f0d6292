"""Finding the policy that a name or a file stands for."""

import ast
import json
import os
import pkgutil
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

from indoor_soccer_env.common.archive import BadFileError, read_archive
from indoor_soccer_env.common.checks import known_options, team_sizes
from indoor_soccer_env.common.extras import needs_extra
from indoor_soccer_env.common.files import StrPath
from indoor_soccer_env.policies.models import SB3Policy
from indoor_soccer_env.policies.opponents import BOTS, Graded, resolve

ZOO = Path(__file__).with_name("zoo")
SHIPPED = ("pipe", "tdq", "ppo", "champion")
SHIPPED_SIZES = (1, 3, 11)
_KINDS = {
    "pipe": "learners.pipe.learner:PIPE",
    "tdq": "learners.tdq.learner:TDQ",
    "network": "learners.network:Network",
    "team-ppo": "learners.team_ppo.learner:TeamPPO",
    "dribbler": "robocup.dribble.policy:Dribbler",
}
_CODED = {
    "united": "robocup.team:United",
    "chasers": "robocup.team:Chasers",
    "dribble-hand-coded": "robocup.dribble.hand_coded:HandCodedDribbler",
}


def load(name: StrPath, team_size: int | tuple[int, int] = 1) -> Any:
    """Return the policy that a name stands for.

    Args:
        name: One of these:

            - a bot: ``bro``, ``idle`` or ``chaser``, or in RoboCup ``random``;
            - a shipped policy: ``pipe``, ``tdq``, ``ppo`` or ``champion``, or one trained at a
              given size, such as ``champion-3``; or ``playmaker``, for 3v3 and 11v11 only;
            - for RoboCup, the teams ``united`` and ``chasers``, with any settings as in
              ``united(passing=False)``, and ``dribble``, ``dribble-noisy`` and
              ``dribble-hand-coded``;
            - a file that ``save`` wrote;
            - a Stable-Baselines3 ``.zip``, with any arguments of ``SB3Policy``, as in
              ``model.zip(normalize='stats.pkl', frames=4)``. **This runs code**;
            - ``module:object``, which **runs code**. A class or function is called, with any
              settings, as in ``bots:Keeper(depth=0.2)``;
            - any of those with a chance of acting at random, such as ``chaser@0.3``.
        team_size: Picks the shipped policy that was trained at the nearest size.
    """
    size, text = team_sizes(team_size)[0], os.fspath(name)
    base, settings, randomness = parse_name(text) if isinstance(name, str) else (text, {}, None)
    if randomness is not None:
        return Graded(load(text.rpartition("@")[0], team_size), randomness)
    if isinstance(name, str):
        if re.fullmatch(r"[\w.]+:[\w.]+", base) and not Path(base).is_file():
            return _import_policy(base, settings)
        if base in _CODED:
            return _import_policy(f"{__package__}.{_CODED[base]}", settings)
        if settings and Path(base).is_file() and _is_sb3_zip(Path(base)):
            known_options(settings, ("normalize", "frames"))
            return SB3Policy(_load_sb3(Path(base)), **settings)
        if settings:
            raise ValueError(f"{base} takes no settings, got {text!r}")
        if base in BOTS:
            return BOTS[base]()
        if base in (*SHIPPED, "playmaker"):
            sizes = SHIPPED_SIZES if base in SHIPPED else SHIPPED_SIZES[1:]
            base = f"{base}-{min(sizes, key=lambda trained: abs(trained - size))}"
        if base in {file.stem for file in ZOO.glob("*.npz")}:
            return load_stored(ZOO / f"{base}.npz")
    if (path := Path(text)).is_file():
        return _load_sb3(path) if _is_sb3_zip(path) else load_stored(path)
    known = ", ".join([*BOTS, *SHIPPED, "playmaker", *_CODED, "dribble", "dribble-noisy"])
    raise FileNotFoundError(f"{text!r} is not a file, module:object, or one of {known}")


def is_built_in(name: str) -> bool:
    """Tell whether a name stands for one of this project's own policies, and so for no file."""
    base, _, randomness = parse_name(name)
    zoo = (file.stem for file in ZOO.glob("*.npz"))
    is_own = base in {*BOTS, *SHIPPED, "playmaker", *_CODED, *zoo}
    return is_own and (randomness is None or is_built_in(name.rpartition("@")[0]))


def parse_name(text: str) -> tuple[str, dict[str, Any], float | None]:
    """Split ``module:Team(depth=2)@0.1`` into the name, its settings and its randomness."""
    found = re.fullmatch(r"(.+?)(?:\((\s*\w+\s*=.*)\))?(?:@(-?\d*\.?\d+(?:e-\d+)?))?", text)
    if not found or os.path.isfile(text):  # noqa: PTH113 (a long name is no error here)
        return text, {}, None
    try:
        call: Any = ast.parse(f"_({found[2] or ''})", mode="eval").body
        settings = {setting.arg: ast.literal_eval(setting.value) for setting in call.keywords}
    except (SyntaxError, ValueError, AttributeError):
        raise ValueError(
            f"settings must be NAME=VALUE with Python literals, got {text!r}"
        ) from None
    return found[1], settings, float(found[3]) if found[3] else None


def load_stored(path: StrPath) -> Any:
    """Read a file that ``save`` wrote. No code runs, whatever the file holds."""
    with read_archive(path, *_KINDS) as (header, arrays):
        return pkgutil.resolve_name(f"{__package__}.{_KINDS[header['kind']]}").from_archive(
            header, arrays
        )


def _is_sb3_zip(path: Path) -> bool:
    """Go by the name too, so that a pickle never runs from a file that passes for ours."""
    if path.suffix.lower() != ".zip":
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "policy.pth" in archive.namelist()
    except zipfile.BadZipFile as error:
        raise BadFileError(
            f"{path} is damaged or is not a Stable-Baselines3 model: {error}"
        ) from error


def _load_sb3(path: Path) -> Any:
    with needs_extra("sb3"):
        import torch
        from stable_baselines3 import A2C, DQN, PPO

    try:
        with zipfile.ZipFile(path) as archive:
            data = json.loads(archive.read("data"))
        if not data["policy_class"]["__module__"].startswith("stable_baselines3"):
            raise ValueError("load it yourself, and name it as module:object")
        algorithm: Any = (
            DQN if "exploration_fraction" in data else PPO if "clip_range" in data else A2C
        )
        # A stored seed would reseed every global generator, and new layers draw from torch's.
        with torch.random.fork_rng(devices=[]):
            return algorithm.load(
                path, device="cpu", custom_objects={"seed": None, "replay_buffer_class": None}
            )
    except Exception as error:
        raise BadFileError(
            f"{path} is damaged or is not a PPO, A2C or DQN model: {error}"
        ) from error


def _import_policy(reference: str, settings: dict[str, Any]) -> Any:
    """Import a policy, or a class or function that makes one, also from the working directory."""
    sys.path.append(here := str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(reference)
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot import the policy {reference!r}: {error}") from error
    finally:
        # The last such entry is the one added here. The user's own keeps its place.
        del sys.path[-1 - sys.path[::-1].index(here)]
    is_factory = callable(found) and (isinstance(found, type) or not hasattr(found, "predict"))
    if settings and not is_factory:
        raise ValueError(f"{reference} is not a class or function, so it takes no settings")
    try:
        return found(**settings) if is_factory else resolve(found)
    except TypeError as error:
        raise ValueError(f"cannot make the policy {reference!r}: {error}") from error
