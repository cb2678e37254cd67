"""Scrolling plots of speed, height, and every number that a module watches."""

import math
from collections import deque

import pygame

from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.player import Player

HEIGHT = 80
SECONDS = 4
_MOST_PLOTS = 8


class Plots:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._span = SECONDS * player.clock.rate
        self.series: dict[str, deque[tuple[int, float]]] = {}

    def sample(self, player: Player) -> None:
        if player is not self._player:
            self._player, self.series = player, {}
        motor, tick = player.motor, player.clock.tick
        values = {
            "speed m/s": motor.planar_velocity.length,
            "height m": motor.position.y if player.side_view else motor.elevation,
        }
        for samples in self.series.values():  # After a rewind, the old future goes.
            while samples and samples[-1][0] >= tick:
                samples.pop()
        for label, value in {**values, **player.record.watches}.items():
            number = _plottable(value)
            if number is not None and (label in self.series or len(self.series) < _MOST_PLOTS):
                self.series.setdefault(label, deque()).append((tick, number))
        for label, samples in list(self.series.items()):
            while samples and samples[0][0] <= tick - self._span:
                samples.popleft()
            if not samples:
                del self.series[label]

    def rows(self, canvas: Canvas, width: int) -> int:
        return math.ceil(len(self.series) / self._columns(canvas, width))

    def _columns(self, canvas: Canvas, width: int) -> int:
        return max(min(len(self.series), width // canvas.px(130)), 1)

    def draw(self, canvas: Canvas, area: pygame.Rect) -> None:
        px, columns = canvas.px, self._columns(canvas, area.width)
        step, now = (area.width + px(6)) / columns, self._player.clock.tick
        for index, (label, samples) in enumerate(self.series.items()):
            row, column = divmod(index, columns)
            box = pygame.Rect(
                area.x + column * step, area.y + row * px(HEIGHT), step - px(6), px(HEIGHT - 6)
            )
            canvas.box(box, theme.PANEL, theme.RAISED)
            shown = [(t, v) for t, v in samples if now - self._span <= t <= now] or [(now, 0.0)]
            values = [value for _, value in shown]
            low, high = math.floor(min(values) + 1e-6), math.ceil(max(values) - 1e-6)
            high = max(high, low + 1)
            value = canvas.text(
                f"{values[-1] + 1e-9:.2f}",
                (box.right - px(8), box.y + px(14)),
                15,
                style="bold",
                anchor="midright",
                width=px(70),
            )
            canvas.text(
                label,
                (box.x + px(8), box.y + px(14)),
                14,
                theme.MUTED,
                width=value.x - box.x - px(12),
            )
            graph = pygame.Rect(
                box.x + px(32), box.y + px(32), box.width - px(42), box.height - px(42)
            )
            for limit, y in ((high, graph.top), (low, graph.bottom)):
                canvas.text(
                    f"{limit:g}",
                    (graph.x - px(4), y),
                    12,
                    theme.MUTED,
                    anchor="midright",
                    width=px(28),
                )
                canvas.surface.fill(theme.RAISED, (graph.x, y, graph.width, 1))
            across, up = graph.width / self._span, graph.height / (high - low)
            points = [
                (graph.right - (now - t) * across, graph.bottom - (v - low) * up) for t, v in shown
            ]
            pygame.draw.lines(canvas.surface, theme.ACCENT, False, [points[0], *points], px(2))


def _plottable(value: object) -> float | None:
    """Numbers and switches plot as they are, and a vector as its length."""
    parts = value if isinstance(value, list) and len(value) == 2 else [value]
    numbers = [float(part) for part in parts if isinstance(part, int | float) and abs(part) < 1e15]
    if len(numbers) != len(parts):
        return None
    return numbers[0] if len(numbers) == 1 else math.hypot(*numbers)
