"""Counter-based random numbers, on SplitMix64's mixing function (Steele, Lea and Flood, 2014).

A stream is one 64-bit counter. Each tick has ``SLOTS`` independent draws, and every user of
randomness owns its slots, so what one draws never moves another's numbers.
"""

import secrets
from typing import Any

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, kernel, run

SLOTS = 256
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_STRIDE = np.uint64(SLOTS * int(_GOLDEN) % 2**64)
_LOW = np.uint64(2**32 - 1)
_UNIT = np.float32(2.0**-24)


@kernel
def mix(value: Any) -> Any:
    """Scramble a uint64, or an array of them."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def random_bits(stream: np.uint64, slot: int) -> Any:
    """Return the 64 bits in one slot of the stream's current tick."""
    return mix(stream + np.uint64(slot) * _GOLDEN)


@kernel
def uniform(stream: np.uint64, slot: int) -> Any:
    """Return a float32 from [0, 1)."""
    return np.float32(np.int32(random_bits(stream, slot) >> np.uint64(40))) * _UNIT


@kernel
def signed_uniform(stream: np.uint64, slot: int) -> Any:
    """Return a float32 from [−1, 1)."""
    return np.float32(2) * uniform(stream, slot) - np.float32(1)


@kernel
def fractions(stream: np.uint64, slot: int) -> tuple[float, float]:
    """Return two float64 from [0, 1), with 32 bits each."""
    both = random_bits(stream, slot)
    return np.int64(both >> np.uint64(32)) * 2.0**-32, np.int64(both & _LOW) * 2.0**-32


@kernel
def later(stream: np.uint64, ticks: int) -> np.uint64:
    """Return the stream so many ticks on."""
    return stream + np.uint64(ticks) * _STRIDE


@kernel
def advanced(stream: np.uint64) -> np.uint64:
    """Return the stream one tick on."""
    return stream + _STRIDE


@kernel
def streams(seeds: Any) -> Any:
    """Return the stream that each uint64 seed starts."""
    return mix(seeds + _GOLDEN)


def stream_of(seed: int) -> np.uint64:
    """Return the stream that one seed starts."""
    return np.uint64(run(streams, np.uint64(seed % 2**64)))


def game_seeds(seed: int, games: int, first: int = 0) -> Array:
    """Hash a seed into one for each game, from game number ``first`` on.

    They have 48 bits, which spreadsheets and JSON readers keep exactly.
    """
    start = mix(streams(np.array([seed % 2**64], np.uint64)))
    hashed: Array = mix(start + np.arange(first, first + games, dtype=np.uint64) * _GOLDEN)
    return (hashed >> np.uint64(16)).astype(np.int64)


def reseed(own: Array, seed: Any, mask: Array | None, started: bool) -> None:
    """Give the streams of a batch, or those where ``mask`` is true, the seed of a reset.

    Stream i takes ``seed + i``, or its entry of a list. With None it goes on, or is drawn at
    random if the batch has not ``started``.
    """
    if isinstance(seed, list | tuple | np.ndarray):
        if len(seed) != len(own):
            raise ValueError(
                f"a list of seeds needs one for each of {len(own)} matches, got {len(seed)}"
            )
        seeds = np.array([_checked(0 if one is None else one) for one in seed])
        seeded = np.array([one is not None for one in seed])
    else:
        seeds = np.arange(len(own), dtype=np.uint64) + _checked(0 if seed is None else seed)
        seeded = np.full(len(own), seed is not None)
    if not started:
        own[:] = streams(np.arange(len(own), dtype=np.uint64) + _checked(secrets.randbits(64)))
    if seed is not None:
        run(_start_streams, own, seeds, seeded if mask is None else seeded & mask)


def _checked(seed: Any) -> np.uint64:
    return np.uint64(checks.whole("seed", seed, 0) % 2**64)


@kernel
def _start_streams(own: Array, seeds: Array, chosen: Array) -> None:
    for index in range(len(own)):
        if chosen[index]:
            own[index] = streams(seeds[index])
