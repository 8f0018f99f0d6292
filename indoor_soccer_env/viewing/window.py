"""A window that shows pictures at a steady rate, and tells which keys are down."""

import os

import pygame

FRAMES_PER_SECOND = 60


class Window:
    """Opens with the first picture. Once the user closes it, pictures are dropped.

    Args:
        required: Refuse to go on unseen where there is no display.
    """

    def __init__(self, required: bool = False) -> None:
        pygame.display.init()
        unseen = pygame.display.get_driver() in ("dummy", "offscreen")
        if required and unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise OSError(
                "there is no display to open a window on; write a GIF or an HTML file instead"
            )
        self.is_open = True
        self.keys: set[str] = set()
        """The names of the keys that are down, or were tapped since the last picture."""
        self._held: set[str] = set()
        self._clock = pygame.time.Clock()

    def show(self, picture: pygame.Surface, rate: float = FRAMES_PER_SECOND) -> None:
        """Show a picture, and wait out the rest of its time."""
        if not self.is_open:
            return
        pygame.display.init()
        screen = pygame.display.get_surface() or pygame.display.set_mode(picture.get_size())
        pygame.display.set_caption("Indoor soccer")
        screen.blit(picture, (0, 0))
        pygame.display.flip()
        self._clock.tick(rate)
        events, tapped = pygame.event.get(), set()
        for event in events:
            if event.type == pygame.KEYDOWN:
                tapped.add(pygame.key.name(event.key))
                self._held.add(pygame.key.name(event.key))
            elif event.type == pygame.KEYUP:
                self._held.discard(pygame.key.name(event.key))
        self.keys = self._held | tapped
        if "escape" in tapped or any(event.type == pygame.QUIT for event in events):
            self.close()

    def close(self) -> None:
        """Take the window off the screen."""
        self.is_open = False
        pygame.display.quit()
