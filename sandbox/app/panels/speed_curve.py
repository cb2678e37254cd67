"""Speed against time, on setting off and on letting go. Drag a corner, and the keys follow."""

import math
from itertools import pairwise

import pygame

from sandbox.analysis.feel import Feel
from sandbox.analysis.reshaping import rounded_key
from sandbox.app.dragging import Handle, Handles
from sandbox.levels.model import Point
from sandbox.motor.traits import WALK
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.session import Session

HEIGHT = 104


class SpeedCurve:
    """The left half is setting off, and the right half letting go, on the same scale."""

    def __init__(self, session: Session) -> None:
        self.handles = Handles(session)
        self._session = session
        self._fastest = self._longest = 1.0

    def draw(self, canvas: Canvas, area: pygame.Rect, feel: Feel) -> None:
        px, top = canvas.px, feel.figures.get("top_speed")
        canvas.box(area, theme.SKY, radius=6)
        if not (feel.speed_curve and top and top > 0):
            self.handles.shown = {}
            return
        rise = feel.figures["time_to_top_speed"] or 0.0
        slowing = [(t - feel.let_go_at, v) for t, v in feel.speed_curve if t >= feel.let_go_at]
        stop = next((t for t, v in slowing if abs(v) < 0.01), slowing[-1][0])
        if not self.handles.is_dragging:  # The axes must keep still under a drag.
            self._fastest, self._longest = 1.6 * top, max(2 * max(rise, stop), 0.5)
        plot = pygame.Rect(area.x + px(14), area.y + px(10), area.w - px(28), area.h - px(34))
        across, up = plot.width / 2 / self._longest, plot.height / self._fastest

        def pixel(left: int, time: float, speed: float) -> Point:
            return left + min(time * across, plot.width / 2), max(plot.bottom - speed * up, area.y)

        canvas.dashes(plot.midtop, plot.midbottom, theme.RAISED, 1)
        points = [pixel(plot.x, t, v) for t, v in feel.speed_curve if t <= feel.let_go_at]
        points += [pixel(plot.centerx, t, v) for t, v in slowing]
        for a, b in pairwise(points):
            canvas.line(a, b, theme.ACCENT)
        y, is_ours = area.bottom - px(10), feel.runs_in == WALK
        captions = (
            (f"{rise:.2f} s to {top:.1f} m/s", plot.x),
            (f"stops in {stop:.2f} s", plot.centerx + px(12)),
        )
        for caption, x in captions if is_ours else [(f"{feel.runs_in} shapes this curve", plot.x)]:
            canvas.text(caption, (x, y), 13, theme.MUTED)

        speed_key = self._session.player.motor.config.walk.speed

        def rate(key: str, speed: float, pixels: float) -> float:
            """A corner that is pushed right up to its start means no limit."""
            return rounded_key(key, speed * across / pixels) if pixels > 2 else math.inf

        def top_to(at: Point) -> dict[str, float]:
            speed = max((plot.bottom - at[1]) / up, 0.1)
            keys = {"walk.speed": rounded_key("walk.speed", speed * speed_key / top)}
            rising = {"walk.acceleration": rate("walk.acceleration", speed, at[0] - plot.x)}
            return keys | rising if is_ours else keys

        def stop_to(at: Point) -> dict[str, float]:
            return {"walk.deceleration": rate("walk.deceleration", top, at[0] - plot.centerx)}

        handles = {"top": Handle(pixel(plot.x, rise, top), top_to)}
        if is_ours:
            handles["stop"] = Handle(pixel(plot.centerx, stop, 0), stop_to)
        self.handles.draw(canvas, handles, theme.ACCENT)
