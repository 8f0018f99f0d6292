"""Who TeamPPO trains against: its matches, their pool of opponents, and self-play."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from indoor_soccer_agents.learners.pool import Entry, Pool, Rival, Roster, mixture
from indoor_soccer_agents.learners.tapes import TICKS, Tapes, TapeSearch
from indoor_soccer_agents.learners.team_ppo.actor import Actor
from indoor_soccer_agents.learners.team_ppo.fields.matches import Matches
from indoor_soccer_agents.learners.team_ppo.settings import Settings
from indoor_soccer_agents.learners.team_ppo.shape import Shape
from indoor_soccer_env import BatchEnv, Indoor, Mixture
from indoor_soccer_env.common import checks
from indoor_soccer_env.common.archive import checked_array
from indoor_soccer_env.core.spec import AWAY, HOME, GameSpec
from indoor_soccer_env.jit import Array
from indoor_soccer_env.kernels.perceptron import Perceptron, stored_layers

Stored = tuple[dict[str, Any], dict[str, Array]]
_GENERATIONS = 5  # Of tapes, at each change of the pool
_LINEAGE = 6  # Changes until the search starts afresh, so that it finds other kinds of tape
_FIELDED = 60


class League:
    """The matches of a run, in a batch for each thread and kind of play.

    Args:
        spec: The game.
        shape: What its players read and do.
        settings: The learner's.
        opponents: The named opponents, or None in a game that has no other side.
        lineup: ``learners`` and ``teammates``, as ``BatchEnv`` takes them.
    """

    def __init__(
        self,
        spec: GameSpec,
        shape: Shape,
        settings: Settings,
        opponents: Mixture | None,
        lineup: Mapping[str, Any],
    ) -> None:
        self.spec, self.shape, self.settings = spec, shape, settings
        self._lineup, self.changes = lineup, 0
        home, mirrored = len(spec.team(HOME)), settings.self_play / 2
        learners = home if lineup["learners"] is None else np.size(lineup["learners"])
        if mirrored and not learners == home == len(spec.team(AWAY)):
            raise ValueError("self_play needs two sides of one size, on which all players learn")
        if settings.blind and not (
            isinstance(spec, Indoor)
            and learners == home == len(spec.team(AWAY))
            and not spec.scenario
        ):
            raise ValueError(
                "blind needs an indoor match of equal sides, in which all of home learn"
            )
        self.pool, self._parents = None, np.zeros((0, TICKS, home), np.int8)
        if opponents:
            share = mirrored / (1 - mirrored)
            self.pool = Pool(
                opponents, settings.ramp, share, settings.snapshots, settings.focus, settings.blind
            )
        self._counts = [
            max(1, round(settings.players * share / max(1, agents)))
            for share, agents in [(1 - mirrored, learners), (mirrored, 2 * home)]
            if share
        ] * settings.threads
        self._kinds = len(self._counts) // settings.threads
        self._build([self.pool.entries(0) if self.pool else []] * settings.threads)

    def _build(self, entries: list[list[Entry]]) -> None:
        """Make each thread's matches against its entries, and then any against itself."""
        self.fields: list[Matches] = []
        self._rosters: list[tuple[Matches, Roster]] = []
        options = {"game": type(self.spec), **self.spec.keywords(), **self._lineup}
        for number, count in enumerate(self._counts):
            thread, is_mirror = divmod(number, self._kinds)
            own = [] if is_mirror else entries[thread]
            batch = BatchEnv(count, opponent=mixture(own) if own else None, **options)
            self.fields.append(Matches(batch, self.shape))
            if own:
                self._rosters.append((self.fields[-1], Roster(batch, own)))

    def reset(self, generator: np.random.Generator) -> None:
        """Start the first episodes."""
        for field in self.fields:
            field.batch.reset(int(generator.integers(2**62)))

    @contextlib.contextmanager
    def playing(self, ticks: int, actor: Callable[[], Actor]) -> Iterator[None]:
        """Wrap one update: change the pool if that is due, and count results or undo the play.

        Args:
            ticks: Of training so far.
            actor: Gives the learner as it is now.
        """
        pool, due = self.pool, ticks // self.settings.pool_every + 1
        is_fixed = not pool or not (
            len(pool.named) > 1 or pool.ramp or pool.self_play or pool.blind
        )
        if pool and not is_fixed and self.changes < due:
            pool.advance(actor() if pool.self_play else None)
            if pool.blind:
                self._search_tapes(pool, actor())
            for _, roster in self._rosters:
                roster.field(pool.entries(ticks))
            self.changes = due
        for field in self.fields:
            field.results = []
        before = [(field.batch.snapshot(), field.returns.copy()) for field in self.fields]
        try:
            yield
        except BaseException:
            for field, (snapshot, field.returns) in zip(self.fields, before, strict=True):
                field.batch.restore(snapshot)
            raise
        for field, roster in self._rosters:
            if field.results and not is_fixed:
                roster.record(*np.concatenate(field.results).T)

    def _search_tapes(self, pool: Pool, actor: Actor) -> None:
        """Breed tapes against the learner, and field the best with the last ones that were."""
        weights = actor.perceptron.packed.view(np.uint32)  # They follow from the run's seed.
        search = TapeSearch(
            self.spec, actor, np.random.default_rng([self.changes, int(weights.sum())])
        )
        if self.changes % _LINEAGE == 0 or not len(self._parents):
            teachers = ["chaser", "bro", *(rival.policy for rival in pool.named), actor]
            teacher = teachers[search.generator.integers(len(teachers))]
            self._parents = search.best(search.lessons([teacher]))
        self._parents = search.improve(self._parents, _GENERATIONS)
        fielded = [*(rival.policy.tapes for rival in pool.tapes), self._parents[-1:]]
        pool.tapes = [Rival(Tapes(np.concatenate(fielded)[-_FIELDED:]))]

    def contents(self) -> Stored:
        """Return all that decides how the matches go on, but for the named opponents."""
        fielded = [roster.entries for _, roster in self._rosters]
        pooled = self.pool.rivals if self.pool else []
        # A snapshot that has left the pool may still be playing out an episode.
        rivals = list(dict.fromkeys([*pooled, *(one.rival for own in fielded for one in own)]))
        header: dict[str, Any] = {
            "changes": self.changes,
            "pooled": len(pooled),
            "results": [(rival.points, rival.episodes) for rival in rivals],
            "entries": [[(rivals.index(one.rival), *one[1:]) for one in own] for own in fielded],
        }
        arrays: dict[str, Array] = {}
        for number in range(len(self.pool.named) if self.pool else 0, len(rivals)):
            if isinstance(policy := rivals[number].policy, Tapes):
                arrays |= {f"rival_{number}.tapes": policy.tapes, "parents": self._parents}
                continue
            layout, weights = policy.perceptron.contents()
            header |= layout
            arrays |= {f"rival_{number}.{name}": array for name, array in weights.items()}
        for number, field in enumerate(self.fields):
            arrays[f"field_{number}.returns"] = field.returns.copy()
            for name, array in field.arena.arrays.items():
                arrays[f"field_{number}.{name}"] = np.frombuffer(array.tobytes(), np.uint8)
        return header, arrays

    def restore(self, header: dict[str, Any], arrays: dict[str, Array]) -> None:
        """Check and take over what ``contents`` gave, with the same named opponents."""
        self.changes = checks.whole("changes", header["changes"], 0)
        if self.pool:
            rivals = list(self.pool.named)
            for number in range(len(rivals), len(header["results"])):
                if "tapes" in (own := _within(arrays, f"rival_{number}.")):
                    self._parents = self._checked_tapes(arrays["parents"])
                    rivals.append(Rival(Tapes(self._checked_tapes(own["tapes"]))))
                    continue
                layers = stored_layers(header, own)
                rivals.append(Rival(Actor(Perceptron(layers), self.shape, self.spec)))
            for rival, results in zip(rivals, header["results"], strict=True):
                rival.points, rival.episodes = (checks.number("a result", n, 0) for n in results)
            for rival in rivals[len(self.pool.named) : header["pooled"]]:
                is_blind = isinstance(rival.policy, Tapes)
                (self.pool.tapes if is_blind else self.pool.snapshots).append(rival)
            self._build(
                [[Entry(rivals[n], *rest) for n, *rest in one] for one in header["entries"]]
            )
        for number, field in enumerate(self.fields):
            stored = _within(arrays, f"field_{number}.")
            field.batch.reset(0)
            field.returns[:] = checked_array(stored["returns"], "returns", float, (field.players,))
            for name, array in field.arena.arrays.items():
                octets = checked_array(stored[name], name, np.uint8, (array.nbytes,))
                array[:] = octets.view(array.dtype).reshape(array.shape)

    def _checked_tapes(self, stored: Array) -> Array:
        checks.whole("the number of tapes", len(stored), 1, _FIELDED)
        return checked_array(stored, "tapes", np.int8, (None, *self._parents.shape[1:]))


def _within(arrays: dict[str, Array], prefix: str) -> dict[str, Array]:
    return {name[len(prefix) :]: one for name, one in arrays.items() if name.startswith(prefix)}
