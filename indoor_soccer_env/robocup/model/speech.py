"""What players say: each text that the server carries has a number, and 0 is silence."""

import string
from collections.abc import Sequence

import numpy as np

from indoor_soccer_env.common import checks
from indoor_soccer_env.jit import Array, kernel

ALPHABET = string.digits + string.ascii_letters + " ().+-*/?<>_"
MAX_LENGTH = 10
MESSAGES = sum(len(ALPHABET) ** length for length in range(MAX_LENGTH + 1))
"""How many texts there are, the empty one included. Every smaller number is one of them."""
PART_BITS, PARTS = 21, 3
"""float32 cannot hold a message's number, so observations and replays split it, low bits first."""
_DIGITS = {letter: place + 1 for place, letter in enumerate(ALPHABET)}


def message_number(text: str) -> int:
    """Return the number of a text of up to 10 letters, digits, spaces and ``().+-*/?<>_``."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH or not set(text) <= _DIGITS.keys():
        raise ValueError(
            f"a message has up to {MAX_LENGTH} of the letters A to Z and a to z, digits, spaces "
            f"and ().+-*/?<>_, got {text!r:.80}"
        )
    number = 0
    for letter in text:
        number = number * len(ALPHABET) + _DIGITS[letter]
    return number


def message_text(heard: int | Sequence[float] | Array) -> str:
    """Return the text of a message's number, or of its three parts in an unscaled observation."""
    if isinstance(heard, Sequence | np.ndarray):
        if np.shape(heard) != (PARTS,):
            raise ValueError(f"a message is one number or {PARTS} parts, got {heard!r:.80}")
        heard = joined([checks.number("a message's part", one, 0, 2**PART_BITS) for one in heard])
    number, text = checks.whole("a message's number", heard, 0, MESSAGES - 1), ""
    while number:
        number, digit = divmod(number - 1, len(ALPHABET))
        text = ALPHABET[digit] + text
    return text


@kernel
def part_of(message: int, part: int) -> int:
    """Return one of the three parts of a message's number."""
    return message >> (PART_BITS * part) & ((1 << PART_BITS) - 1)


@kernel
def joined(parts: Sequence[float] | Array) -> int:
    """Return a message's number from its three parts."""
    return int(parts[0]) | int(parts[1]) << PART_BITS | int(parts[2]) << (2 * PART_BITS)
