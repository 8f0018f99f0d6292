"""Named policies, and the fingerprints that tell when two are the same."""

import copy
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from indoor_soccer_env.kernels.cache import OUR_PACKAGES, is_ours, source_digest
from indoor_soccer_env.policies.compiled import CompiledPolicy
from indoor_soccer_env.policies.models import DECLARED, SB3Policy, as_policy
from indoor_soccer_env.policies.opponents import BOTS, Graded, Mixture
from indoor_soccer_env.policies.player import is_plain
from indoor_soccer_env.viewing.recording import name_of

MAX_ENTRANTS = 200
Entrants: TypeAlias = Mapping[str, Any] | Iterable[Any]
"""Policies by name, or a list of bots' names, policies and ``Entrant`` objects."""


@dataclass(frozen=True, eq=False)
class Entrant:
    """A policy in a tournament."""

    name: str
    policy: Any
    source: str | None = None
    """The word for which ``indoor-soccer play`` loads this very policy, if there is one."""
    variant: str = ""
    """The configuration that it was made with, which its own fingerprint need not cover."""
    file: str | None = None
    """The file that ``source`` is read from."""

    def in_command(self) -> str | None:
        """Return its word in a command that plays one of its games again, or None if none would.

        A policy that runs Python may play a game alone differently than in a batch, and a user's
        module may have changed since it was imported.
        """
        word = self.source or (self.policy if isinstance(self.policy, str) else None)
        is_imported = ":" in (word or "") and not self.file
        return word if is_compiled(self.policy) and not is_imported else None

    def fingerprint(self) -> str | None:
        """Return a digest of all that decides its play, or None if that cannot be known."""
        content = _content(self.policy)
        return None if content is None else digest(content, self.variant)


def digest(*parts: Any) -> str:
    """Hash plain values."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def entrants_of(given: Entrants) -> list[Entrant]:
    """Name the policies, and refuse a name that stands twice."""
    if isinstance(given, Mapping):
        found = [Entrant(str(name), policy) for name, policy in given.items()]
    else:
        many = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        found = [one if isinstance(one, Entrant) else Entrant(name_of(one), one) for one in many]
    names = [entrant.name for entrant in found]
    if not 0 < len(names) <= MAX_ENTRANTS:
        raise ValueError(f"there must be 1 to {MAX_ENTRANTS} entrants, got {len(names)}")
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two entrants are named {twice[0]!r}; give each its own name")
    return found


def portable(policy: Any) -> Any:
    """Return what plays, without an SB3 model's environment, buffers and open logs."""
    if not _parts(policy):
        return as_policy(policy)
    twin, parts = copy.copy(policy), list(map(portable, _parts(policy)))
    vars(twin).update({"policies": parts} if isinstance(policy, Mixture) else {"policy": parts[0]})
    return twin


def is_compiled(policy: Any) -> bool:
    """Tell whether a policy plays without calling Python."""
    if parts := _parts(policy):
        return all(map(is_compiled, parts))
    own = isinstance(policy, str) or is_plain(policy, CompiledPolicy)
    return own or getattr(policy, "is_compiled", None) is True


def _parts(policy: Any) -> list[Any]:
    if isinstance(policy, Mixture):
        return list(policy.policies)
    return [policy.policy] if is_plain(policy, Graded) else []


def _content(policy: Any) -> Any:
    policy = BOTS[policy]() if isinstance(policy, str) and policy in BOTS else as_policy(policy)
    kind = type(policy).__module__, type(policy).__qualname__
    if parts := [_content(part) for part in _parts(policy)]:
        chances = policy.weights if isinstance(policy, Mixture) else policy.randomness
        return None if None in parts else (kind, parts, chances)
    reads = [getattr(policy, name, None) for name in DECLARED]
    if is_plain(policy, CompiledPolicy) and is_ours(choose := type(policy).choose):
        weights = _hashed(policy.parameters())
        return choose.__qualname__, source_digest(choose.__module__), weights, reads
    own = getattr(policy, "fingerprint", None)
    if (own := own() if callable(own) else own) is not None:
        if not isinstance(own, str | bytes | int):
            raise ValueError(f"a fingerprint must be text, bytes or an integer, got {own!r:.80}")
        return kind, own, reads
    if is_plain(policy, SB3Policy):
        packages = {type(layer).__module__.partition(".")[0] for layer in policy.network.modules()}
        if packages <= {"torch", "stable_baselines3", "sb3_contrib", *OUR_PACKAGES}:
            tensors = (one.cpu() for one in policy.network.state_dict().values())
            numbers = _hashed(*tensors, *policy.scaling or [])
            spaces = policy.observation_space, policy.action_space
            told = getattr(policy.action_space, "made_for", None)
            return repr(policy.network), repr(spaces), told, policy.frames, numbers, reads
    return None


def _hashed(*arrays: Any) -> str:
    return hashlib.sha256(b"".join(np.asarray(one).tobytes() for one in arrays)).hexdigest()
