"""What a module draws with. It only notes the strokes, so drawing needs no window."""

from typing import Literal, NamedTuple

from sandbox.levels.model import Point
from sandbox.motor.numbers import FARTHEST, finite, finite_pair

_MOST_STROKES = 2000  # Per module; more would stall the frame.


class Stroke(NamedTuple):
    kind: Literal["line", "arrow", "circle", "text"]
    start: Point
    end: Point = (0.0, 0.0)
    radius: float = 0.0
    text: str = ""


class Pen:
    """Draws in world units."""

    __slots__ = ("_strokes",)

    def __init__(self, strokes: list[Stroke]) -> None:
        self._strokes = strokes

    def line(self, a: Point, b: Point) -> None:
        self._add(Stroke("line", finite_pair(a, "a line's start"), finite_pair(b, "a line's end")))

    def arrow(self, at: Point, vector: Point) -> None:
        (x, y), (dx, dy) = finite_pair(at, "an arrow's start"), finite_pair(vector, "an arrow")
        self._add(Stroke("arrow", (x, y), (x + dx, y + dy)))

    def circle(self, center: Point, radius: float) -> None:
        radius = abs(finite(radius, "a circle's radius", FARTHEST))
        self._add(Stroke("circle", finite_pair(center, "a circle's centre"), radius=radius))

    def text(self, at: Point, text: object) -> None:
        self._add(Stroke("text", finite_pair(at, "a text's position"), text=str(text)[:200]))

    def _add(self, stroke: Stroke) -> None:
        if len(self._strokes) < _MOST_STROKES:
            self._strokes.append(stroke)
