"""A window that shows pictures at a steady rate."""

import pygame

FRAMES_PER_SECOND = 60


class Window:
    """Opens with the first picture. Once the user closes it, pictures are dropped."""

    def __init__(self) -> None:
        self.is_open = True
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
        for event in pygame.event.get():
            if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
                self.close()

    def close(self) -> None:
        """Take the window off the screen."""
        self.is_open = False
        pygame.display.quit()
