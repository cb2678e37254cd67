"""The geometry of the map: what to show, where to cut it, and where each mark goes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

import shapely

from sandbox.levels.model import Blueprint, Bounds, Level, Point, View
from sandbox.levels.polygons import bounds_of
from sandbox.playtests.results import Death, Trial

MARGIN = 2.5  # m round what was played.
REACH = 30.0  # m outside the level, beyond which a path is lost and not worth framing.
STRETCH = 50.0  # m of course across the page. With more, a jump is too small to read.
MAX_STRETCHES = 12
TOLERANCE = 0.02  # m that a drawn path may stray, to keep the page small.
_SPAN = 256  # Points simplified at a time, because the worst case is quadratic.
_LOOKS = ("hazard", "pit", "goal", "checkpoint", "water", "one_way")


class Mark(NamedTuple):
    """Something drawn at the same size however wide the page is."""

    kind: str
    at: Point
    title: str


@dataclass(frozen=True)
class Stretch:
    """One piece of the map."""

    bounds: Bounds

    @property
    def view_box(self) -> str:
        box = self.bounds
        return f"{box.left:.2f} {-box.top:.2f} {box.width:.2f} {box.height:.2f}"

    def percent(self, point: Point) -> Point:
        """Return a place from the top left corner."""
        box = self.bounds
        across, down = (point[0] - box.left) / box.width, (box.top - point[1]) / box.height
        return round(100 * across, 2), round(100 * down, 2)

    def ruler(self) -> list[tuple[int, float]]:
        """Return round values of x, each with its place."""
        box = self.bounds
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if box.width / step <= 6)
        multiples = range(math.ceil(box.left / step), math.floor(box.right / step) + 1)
        places = [(n * step, self.percent((n * step, 0))[0]) for n in multiples]
        return [(x, place) for x, place in places if place < 92]  # Leave room for the label.


class LevelMap:
    def __init__(self, level: Level, trials: list[Trial]) -> None:
        self.level = level
        self.frame = _frame(level, trials)
        self.stretches = list(map(Stretch, cut(self.frame)))
        self.is_tall = self.frame.height > self.frame.width
        shown = (thing for thing in level.things if self._shows(thing))
        # Zones first, so that solids are drawn over them.
        self.things = sorted(shown, key=lambda thing: thing.kind != "zone")

    def marks(self, trials: list[Trial], stretch: Stretch) -> list[Mark]:
        marks = [Mark("start", self.level.spawn, "The start")]
        for trial in trials:
            who = f"{trial.tester}, attempt {trial.attempt}"
            for kind, presses in (("early", trial.jumps.too_early), ("late", trial.jumps.too_late)):
                marks += [
                    Mark(kind, (p.x, p.y), f"{who}: {1000 * p.missed_by:.0f} ms too {kind}")
                    for p in presses
                ]
            marks += [
                Mark("death", self._last_seen(d, trial), f"{who}: {d.cause}") for d in trial.deaths
            ]
        marks.sort(key=lambda mark: mark.kind == "death")  # Drawn last, so on top.
        return [mark for mark in marks if self._stretch_at(mark.at) is stretch]

    def _shows(self, thing: Blueprint) -> bool:
        box, frame = bounds_of(_corners(thing)), self.frame
        across = box.left <= frame.right and frame.left <= box.right
        return across and box.bottom <= frame.top and frame.bottom <= box.top

    def _stretch_at(self, point: Point) -> Stretch | None:
        return next((s for s in self.stretches if _holds(s.bounds, point)), None)

    def _last_seen(self, death: Death, trial: Trial) -> Point:
        """A fall ends far below the level, so it is marked where it left the map."""
        at, frame = (death.x, death.y), self.frame
        if _holds(frame, at):
            return at
        life = min(filter(None, trial.paths), key=lambda p: math.dist(p[-1], at), default=[])
        x, y = next((point for point in reversed(life) if _holds(frame, point)), at)
        return (
            min(max(x, frame.left + 1), frame.right - 1),
            min(max(y, frame.bottom + 1), frame.top - 1),
        )


def cut(frame: Bounds) -> list[Bounds]:
    """Cut a long course into equal stretches, left to right, or a tall one from the top down.

    >>> [(piece.left, piece.right) for piece in cut(Bounds(0, 0, 150, 15))]
    [(0.0, 50.0), (50.0, 100.0), (100.0, 150.0)]
    """
    short, long = sorted((frame.width, frame.height))
    pieces = min(max(round(long / max(STRETCH, 2 * short)), 1), MAX_STRETCHES)
    edges = list(pairwise(long * n / pieces for n in range(pieces + 1)))
    if frame.width >= frame.height:
        return [frame._replace(left=frame.left + a, right=frame.left + b) for a, b in edges]
    return [frame._replace(top=frame.top - a, bottom=frame.top - b) for a, b in edges]


def look(thing: Blueprint) -> str:
    """Name the style that a thing is drawn in."""
    known = _LOOKS if thing.kind == "zone" else ("hazard", "one_way")
    return next((tag for tag in known if tag in thing.tags), thing.kind)


def route(thing: Blueprint) -> list[Point]:
    """Return where the middle of a moving solid goes."""
    box = bounds_of(thing.points)
    x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    return [(x + dx, y + dy) for dx, dy in thing.path]


def svg_points(points: Iterable[Point]) -> str:
    """Write points for SVG, whose y runs down.

    >>> svg_points([(1, 2), (3.456, -0.5)])
    '1,-2 3.46,0.5'
    """
    return " ".join(f"{round(x, 2):.9g},{round(0 - y, 2):.9g}" for x, y in points)


def simplified(path: Sequence[Point]) -> list[Point]:
    """Drop the points that a line through the rest passes within TOLERANCE of.

    >>> simplified([(0, 0), (1, 0), (2, 0), (3, 0), (1, 0), (1, 1)])
    [(0.0, 0.0), (3.0, 0.0), (1.0, 0.0), (1.0, 1.0)]
    """
    kept = [(float(x), float(y)) for x, y in path[:1]]
    for start in range(0, len(path) - 1, _SPAN):
        span = shapely.LineString(path[start : start + _SPAN + 1])
        # A player's path may cross itself, so there is no topology to preserve.
        line = shapely.simplify(span, TOLERANCE, preserve_topology=False)
        kept += [(x, y) for x, y in shapely.get_coordinates(line)[1:].tolist()]
    return kept


def _frame(level: Level, trials: list[Trial]) -> Bounds:
    """Frame the start, the goal and what was played, since a floor may run on for kilometres."""
    whole = bounds_of(
        [level.spawn, *(point for thing in level.things for point in _corners(thing))]
    )
    near = _grown(whole, REACH)
    if level.view is View.SIDE:
        near = near._replace(bottom=whole.bottom)
    visited = [point for trial in trials for path in trial.paths for point in path]
    visited += [(death.x, death.y) for trial in trials for death in trial.deaths]
    played = [point for point in visited if _holds(near, point)]
    if not played:
        return _grown(whole, MARGIN)
    goals = [point for thing in level.things if look(thing) == "goal" for point in _corners(thing)]
    return _grown(bounds_of([level.spawn, *goals, *played]), MARGIN)


def _corners(thing: Blueprint) -> list[Point]:
    """Return points whose bounds hold a thing, wherever it travels."""
    box = bounds_of(thing.points, thing.radius)
    corners = (box.left, box.bottom), (box.right, box.top)
    return [(x + dx, y + dy) for x, y in corners for dx, dy in ((0.0, 0.0), *thing.path)]


def _grown(box: Bounds, margin: float) -> Bounds:
    return Bounds(box.left - margin, box.bottom - margin, box.right + margin, box.top + margin)


def _holds(box: Bounds, point: Point) -> bool:
    return box.left <= point[0] <= box.right and box.bottom <= point[1] <= box.top
