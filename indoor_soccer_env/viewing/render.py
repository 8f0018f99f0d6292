"""Drawing the pitch, the players and the scoreboard with pygame."""

import functools
import os

import numpy as np

from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.scene import Pitch, Scene

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

WIDTH, HEIGHT = 880, 496
_HEADER, _MARGIN = 56, 20
_FINE = 4  # Shapes are drawn this many times too large and shrunk, which smooths their edges.

NIGHT, BOARDS, CHALK = (15, 23, 36), (71, 85, 105), (226, 240, 230)
GRASS = (38, 122, 78), (44, 132, 85)
TEAMS = (56, 152, 255), (255, 122, 51)
MARKED = 190, 245, 255
GOLD, MUTED, WHITE = (255, 221, 64), (148, 163, 184), (255, 255, 255)


class Painter:
    """Draws the scenes of one game.

    Args:
        pitch: The game's.
        names: What the scoreboard calls home and away.
        marked: A player to pick out.
    """

    def __init__(
        self, pitch: Pitch, names: tuple[str, str] = ("home", "away"), marked: int | None = None
    ) -> None:
        pygame.font.init()
        self.pitch, self.marked = pitch, marked
        room_x, room_y = WIDTH / 2 - 2 * _MARGIN, (HEIGHT - _HEADER) / 2 - _MARGIN
        self.scale = min(room_x / pitch.half_length, room_y / pitch.half_width)
        self.centre = np.array([WIDTH / 2, (HEIGHT + _HEADER) / 2])
        background = self._pitch()
        for name, colour, side in zip(names, TEAMS, (-1, 1), strict=True):
            label = _text(name if len(name) <= 22 else name[:19] + "...", 30, colour)
            middle = WIDTH / 2 + side * (84 + label.get_width() / 2)
            background.blit(label, label.get_rect(center=(middle, _HEADER / 2 + 2)))
        self._background = pygame.surfarray.array3d(background).swapaxes(0, 1).copy()

    def pixels(self, points: Array) -> Array:
        """Convert field positions to pixels."""
        return np.asarray(
            self.centre + points * np.array([self.scale, -self.pitch.up * self.scale])
        )

    def draw(self, scene: Scene) -> pygame.Surface:
        """Return a new picture of a scene."""
        return pygame.image.frombuffer(self.frame(scene).data, (WIDTH, HEIGHT), "RGB")

    def frame(self, scene: Scene) -> Array:
        """Return a scene as a (height, width, 3) uint8 array."""
        pixels: Array = self._background.copy()
        surface = pygame.image.frombuffer(pixels.data, (WIDTH, HEIGHT), "RGB")
        pitch, home = self.pitch, self.pitch.team_size[0]
        # Bodies are a little larger than life, or their headings could not be made out.
        radius = round(min(max(1.4 * pitch.player_radius * self.scale, 6), 40))
        spots = self.pixels(scene.players[:, :2])
        degrees = np.degrees(np.arctan2(pitch.up * scene.players[:, 3], scene.players[:, 2]))
        for number in sorted(range(len(spots)), key=lambda number: number == scene.holder):
            heading = round(float(degrees[number]) / 5) * 5
            colour = MARKED if number == self.marked else TEAMS[number >= home]
            body = _body(colour, radius, heading, number == scene.holder)
            surface.blit(body, body.get_rect(center=tuple(spots[number])))
        ball = _ball(round(min(max(pitch.ball_radius * self.scale, 4), 40)))
        surface.blit(ball, ball.get_rect(center=tuple(self.pixels(scene.ball))))

        score = _text("{} : {}".format(*scene.score), 44, WHITE)
        surface.blit(score, score.get_rect(center=(WIDTH / 2, _HEADER / 2 + 2)))
        clock = _text(f"{scene.tick} / {self.pitch.max_cycles}", 22, MUTED)
        surface.blit(clock, clock.get_rect(midright=(WIDTH - 2 * _MARGIN, _HEADER / 2 + 2)))
        return pixels

    def _pitch(self) -> pygame.Surface:
        pitch, fine = self.pitch, 2
        length, width = pitch.half_length, pitch.half_width
        surface = pygame.Surface((WIDTH * fine, HEIGHT * fine))
        surface.fill(NIGHT)

        def box(left: float, right: float, half_height: float) -> pygame.Rect:
            top = pitch.up * half_height
            (x, y), (far_x, far_y) = fine * self.pixels(np.array([[left, top], [right, -top]]))
            return pygame.Rect(round(x), round(y), round(far_x) - round(x), round(far_y) - round(y))

        field, line = box(-length, length, width), 2 * fine
        border, around = (GRASS[0], 15 * line) if pitch.boxes else (BOARDS, 6 * line)
        pygame.draw.rect(surface, border, field.inflate(around, around), border_radius=4 * line)
        for stripe in range(12):
            left = length * (stripe / 6 - 1)
            surface.fill(GRASS[stripe % 2], box(left, left + length / 6, width))
        surface.set_clip(field)
        pygame.draw.line(surface, CHALK, field.midtop, field.midbottom, line)
        pygame.draw.circle(surface, CHALK, field.center, 0.28 * min(field.size) / 2, line)
        pygame.draw.circle(surface, CHALK, field.center, 1.5 * line)
        for depth, half in pitch.boxes:
            for left in (-length, length - depth):
                pygame.draw.rect(surface, CHALK, box(left, left + depth, half), line)
        for end in () if pitch.boxes else (field.midleft, field.midright):
            pygame.draw.circle(surface, CHALK, end, 0.45 * min(field.size) / 2, line)
        pygame.draw.rect(surface, CHALK, field, line)
        surface.set_clip(None)
        depth = 20 / self.scale
        for colour, left in zip(TEAMS, (-length - depth, length), strict=True):
            goal = box(left, left + depth, pitch.goal_half_width)
            surface.fill(pygame.Color(NIGHT).lerp(colour, 0.35), goal)
            pygame.draw.rect(surface, colour, goal, line)
        return pygame.transform.smoothscale(surface, (WIDTH, HEIGHT))


@functools.lru_cache(maxsize=2048)
def _body(colour: tuple[int, int, int], radius: int, heading: int, holding: bool) -> pygame.Surface:
    size, fine = 4 * radius + 4, radius * _FINE
    surface = pygame.Surface((size * _FINE, size * _FINE), pygame.SRCALPHA)
    surface.fill((*NIGHT, 0))
    centre = pygame.Vector2(surface.get_rect().center)
    ahead = pygame.Vector2(fine, 0).rotate(-heading)
    if holding:
        pygame.draw.circle(surface, GOLD, centre, 1.65 * fine, round(0.35 * fine))
    nose = [centre + 2 * ahead, centre + ahead.rotate(50), centre + ahead.rotate(-50)]
    pygame.draw.polygon(surface, WHITE, nose)
    pygame.draw.circle(surface, NIGHT, centre, fine + _FINE)
    pygame.draw.circle(surface, colour, centre, fine)
    return pygame.transform.smoothscale(surface, (size, size))


@functools.lru_cache(maxsize=16)
def _ball(radius: int) -> pygame.Surface:
    size = 2 * radius + 4
    surface = pygame.Surface((size * _FINE, size * _FINE), pygame.SRCALPHA)
    pygame.draw.circle(surface, NIGHT, surface.get_rect().center, (radius + 1) * _FINE)
    pygame.draw.circle(surface, WHITE, surface.get_rect().center, radius * _FINE)
    return pygame.transform.smoothscale(surface, (size, size))


@functools.lru_cache(maxsize=64)
def _text(words: str, size: int, colour: tuple[int, int, int]) -> pygame.Surface:
    pygame.font.init()  # Another environment in this process may have called pygame.quit().
    return pygame.font.Font(None, size).render(words, True, colour)
