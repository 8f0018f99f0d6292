"""What players observe: the names and the bounds of each coding's inputs."""

import math

from indoor_soccer_env.core.spec import Bounds, Sizes
from indoor_soccer_env.indoor.rules import MAX_TEAM_SIZE, Rules

CODINGS = ("scaled", "polar", "full", "full_padded")
SCALED, POLAR, FULL, FULL_PADDED = range(len(CODINGS))

DISTANCE_SCALE = 5.0
ANGLE_SHARPNESS = 20.0
"""These two define the scaled coding, which policies rely on under any ``Rules``."""

INPUT_NAMES = (
    "i_have_ball",
    "teammate_has_ball",
    "opponent_has_ball",
    "goal_distance",
    "goal_angle",
    "own_goal_distance",
    "own_goal_angle",
    "ball_distance",
    "ball_angle",
    "ball_goal_distance",
    "ball_goal_angle",
    "ball_own_goal_distance",
    "ball_own_goal_angle",
    "ball_speed",
)
"""The paper's 14 inputs, in order."""


def _names(coding: str, team_size: tuple[int, int]) -> tuple[str, ...]:
    """Return the names of a player's inputs. ``team_size`` has its own team first."""
    if CODINGS.index(coding) < FULL:
        return INPUT_NAMES
    entries = ["ahead", "left", "heading_ahead", "heading_left"]
    if coding == "full_padded":
        entries, team_size = [*entries, "present"], (MAX_TEAM_SIZE, MAX_TEAM_SIZE)
    others = [f"teammate_{rank}" for rank in range(team_size[0] - 1)]
    others += [f"opponent_{rank}" for rank in range(team_size[1])]
    return (
        *INPUT_NAMES,
        *(f"{thing}_{entry}" for thing in ("ball", "goal", "own_goal") for entry in entries[:2]),
        *(f"{player}_{entry}" for player in others for entry in entries),
    )


def overshoot(rules: Rules) -> float:
    """Return how far beyond a goal line anything can be, with room for rounding."""
    return rules.dribble_speed + rules.aim_depth + 0.001 * rules.half_length


def bounds(coding: str, team_size: Sizes, rules: Rules) -> Bounds:
    """Return the bounds of one player's inputs."""
    longest = 2 * math.hypot(rules.half_length + overshoot(rules), rules.half_width)
    if coding == "polar":
        truth, distance, angle = (0.0, 1.0), (0.0, longest), (-math.pi, math.pi)
    else:
        truth, distance, angle = (-1.0, 1.0), (min(0.0, 1 - longest / DISTANCE_SCALE), 1.0), (0, 1)
    spans = [truth] * 3 + [distance, angle] * 5 + [(0.0, max(rules.shot_speed, 1e-6))]
    for name in (names := _names(coding, team_size))[len(spans) :]:
        reach = 1.0 if "heading" in name else longest
        spans.append((0.0, 1.0) if name.endswith("present") else (-reach, reach))
    return dict(zip(names, spans, strict=True))


def mismatch(row: list[float], coding: str, team_size: Sizes | None) -> str | None:
    """Say what a row of inputs is, if it shows that it is not of this coding and these sizes."""
    truths = set(row[:3])  # At least two of them are false, which the codings write differently.
    is_scaled = -1 in truths and truths <= {-1, 1}
    if coding == "polar":
        return "'scaled' ones" if is_scaled else None
    if coding == "scaled" and 0 in truths and truths <= {0, 1} and row[3] + row[5] > 0:
        return "'polar' ones"
    if coding == "full" and is_scaled and team_size:
        # Each team is listed nearest first, so a wrong boundary between them soon shows.
        ways = list(map(math.hypot, row[20::4], row[21::4]))
        if any(ways[n - 1] > ways[n] + 1e-3 for n in range(1, len(ways)) if n != team_size[0] - 1):
            return f"those of other teams than its team_size={team_size}"
    return None
