"""Draws the impulses that the solver's contacts give a character."""

import math
from collections.abc import Sequence

from pymunk import Vec2d

from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.labels import Label
from sandbox.physics.proxy import Impulse

_LINGER = 0.6  # s. A blow lasts one tick, which is too short to see.
_WEAKEST = 0.5  # N·s


class Impulses:
    """Remembers the last hard blow, and draws it fading beside this tick's impulses."""

    def __init__(self) -> None:
        self._blow: Impulse | None = None
        self._age = 0.0

    def notice_tick(self, impulses: Sequence[Impulse], dt: float) -> None:
        self._age += dt
        lingering = self._blow.vector.length if self._blow and self._age < _LINGER else 0.0
        if impulses and (hardest := max(impulses, key=_size)).vector.length > lingering:
            self._blow, self._age = hardest, 0.0

    def clear(self) -> None:
        self._blow = None

    def draw(
        self, canvas: Canvas, camera: Camera, now: Sequence[Impulse], shift: Vec2d
    ) -> list[Label]:
        shown = [(each, 0.0) for each in now if _size(each) > _WEAKEST]
        steady = max((_size(each) for each in now), default=_WEAKEST)
        if self._blow and 0 < self._age < _LINGER and _size(self._blow) > 3 * steady:
            shown.append((self._blow, self._age / _LINGER))
        labels = []
        for impulse, faded in sorted(shown, key=lambda pair: _size(pair[0])):
            way = camera.way(impulse.vector).normalized()
            # Impulses range from a footstep to a wrecking ball, so the length is logarithmic.
            length = canvas.px(24 * math.log(1 + _size(impulse) / 2))
            tip = Vec2d(*camera.to_screen(impulse.point if faded else impulse.point + shift))
            tail, color = tip - way * length, theme.mix(theme.IMPULSE, theme.SKY, faded * 0.7)
            canvas.arrow(tail, tip, color, 4)
            labels = [Label(f"impulse {_size(impulse):.0f} N·s", tail, -way, color, tip)]
        return labels


def _size(impulse: Impulse) -> float:
    return impulse.vector.length
