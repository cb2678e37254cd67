"""The tuning panel's figures and predicted jump, measured again whenever anything changes."""

import time
from collections.abc import Iterator
from itertools import pairwise

import pygame
from pymunk import Vec2d

from sandbox.analysis.feel import FIGURES, Feel, Trials, shown
from sandbox.analysis.unobserved import unobserved, work_until
from sandbox.motor.pen import RISE
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.session import Session

_BUDGET = 0.004  # s of each frame.
_ROW, _COLUMN = 18, 195


class Forecast:
    def __init__(self, session: Session) -> None:
        self.feel = Feel()
        self._session = session
        self._measured: object = None
        self._trials: Iterator[None] | None = None
        self._fresh = Feel()

    @property
    def is_current(self) -> bool:
        return self._trials is None and self._measured == self._subject()

    def _subject(self) -> object:
        return self._session.player.tuning, self._session.library.classes

    def work(self) -> None:
        """Run the trials for a moment. During a drag, each round gets as far as the arcs."""
        started = time.perf_counter()
        with unobserved():
            if self._measured != self._subject() and (
                self._trials is None or len(self._fresh.arcs) == 2
            ):
                self._measured, self._fresh = self._subject(), Feel()
                failed = self._session.player.failures
                broken = {f"modules.{name}.enabled": False for name in failed}
                trials = Trials(
                    self._session.library,
                    {**self._session.player.tuning, **broken},
                    self._session.player.clock.rate,
                )
                self._trials = trials.run(self._fresh)
            if self._trials and work_until(started + _BUDGET, self._trials):
                self._trials = None
        self.feel.figures |= self._fresh.figures
        self.feel.arcs |= self._fresh.arcs

    def height(self, canvas: Canvas, width: int) -> int:
        columns = max(width // canvas.px(_COLUMN), 1)
        return canvas.px(_ROW) * -(-len(FIGURES) // columns) + canvas.px(18)

    def draw_figures(self, canvas: Canvas, area: pygame.Rect) -> None:
        px, columns = canvas.px, max(area.width // canvas.px(_COLUMN), 1)
        canvas.box(
            pygame.Rect(area.topleft, (area.width, area.height - px(6))), theme.PANEL, theme.RAISED
        )
        rows, width = -(-len(FIGURES) // columns), area.width // columns
        for index, (key, (label, unit)) in enumerate(FIGURES.items()):
            x, y = area.x + index // rows * width, area.y + px(15) + index % rows * px(_ROW)
            canvas.text(label, (x + px(10), y), 14, theme.MUTED)
            if key in self.feel.figures:
                color = theme.TEXT if key in self._fresh.figures else theme.MUTED
                text = f"{shown(self.feel.figures[key])} {unit}"
                canvas.text(text, (x + width - px(8), y), 14, color, "bold", "midright")

        if not self._session.player.side_view:
            corner = area.right - px(8), area.y + px(15) + (rows - 1) * px(_ROW)
            canvas.text("measured from the side", corner, 13, theme.ACCENT, anchor="midright")

    def draw_arcs(self, canvas: Canvas, camera: Camera, at: Vec2d) -> None:
        """Show where a jump at top speed would go from here, held and tapped."""
        player = self._session.player
        if not player.motor.grounded:
            return
        up = Vec2d(0, 1 if player.side_view else RISE)
        for name, arc in self.feel.arcs.items():
            marks = arc[:: len(arc) // 60 + 1]
            points = [camera.to_screen(at + player.motor.facing * x + up * y) for x, y in marks]
            for a, b in list(pairwise(points))[::2]:
                canvas.line(a, b, theme.ACCENT)
            x, y = points[max(range(len(marks)), key=lambda index: marks[index][1])]
            if name == "held" or arc != self.feel.arcs["held"]:
                canvas.text(name, (x, y - canvas.px(12)), 14, theme.ACCENT, anchor="center")
