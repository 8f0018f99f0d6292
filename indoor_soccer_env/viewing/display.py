"""An environment's ``render``. It imports pygame only once something is drawn."""

from typing import Any

from indoor_soccer_env.jit import Array
from indoor_soccer_env.viewing.scene import Pitch, Scene

RENDER_MODES = ("human", "rgb_array")


class Display:
    """Draws the scenes that a subclass gives, into arrays or a window."""

    render_mode: str | None = None
    _painter: Any = None
    _window: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_painter": None, "_window": None}

    def _scene(self, index: int) -> tuple[Pitch, Scene]:
        raise NotImplementedError

    def _show(self) -> None:
        if self.render_mode == "human":
            self._picture(0)

    def _picture(self, index: int) -> Array | None:
        if self.render_mode is None:
            raise RuntimeError(
                f"render() needs an environment made with a render_mode of {RENDER_MODES}"
            )
        pitch, scene = self._scene(index)
        from indoor_soccer_env.viewing.render import Painter
        from indoor_soccer_env.viewing.window import Window

        if self._painter is None or self._painter.pitch != pitch:
            self._painter = Painter(pitch)
        if self.render_mode == "rgb_array":
            return self._painter.frame(scene)  # type: ignore[no-any-return]
        self._window = self._window or Window()
        self._window.show(self._painter.draw(scene), pitch.rate)
        return None

    def close(self) -> None:
        """Close the window, if there is one."""
        if self._window is not None:
            self._window.close()
        self._window = None
