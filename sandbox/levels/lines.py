"""Lines, arcs and curves, as the polygons that physics needs."""

import math
from collections.abc import Sequence
from itertools import pairwise

from pymunk import Vec2d

from sandbox.levels.model import Line, Point
from sandbox.levels.polygons import Outline, tidy_outline

_ARC_STEP = 5.0  # Degrees. A corner this slight is not felt at a run.
_CURVE_STEPS = 16  # Between one given point and the next.


def arc_points(center: Point, radius: float, start: float, end: float) -> Outline:
    """Angles are degrees anticlockwise from the right.

    >>> arc_points((0, 0), 2, 0, 90)[::9]
    ((2.0, 0.0), (1.414214, 1.414214), (0.0, 2.0))
    """
    steps = math.ceil(abs(end - start) / _ARC_STEP)
    angles = (start + (end - start) * step / steps for step in range(steps + 1))
    return _rounded([Vec2d(radius, 0).rotated_degrees(angle) + center for angle in angles])


def curve_points(through: Sequence[Point]) -> Outline:
    """Return a smooth curve through the points. It is level wherever one is a top or a bottom,
    so a hill never rises past its given height."""
    points = [Vec2d(*point) for point in through]
    padded = [2 * points[0] - points[1], *points, 2 * points[-1] - points[-2]]
    slopes = [_tangent(b - a, c - b) for a, b, c in zip(padded, points, padded[2:], strict=False)]
    curve = [points[0]]
    for (a, out), (b, into) in pairwise(zip(points, slopes, strict=True)):
        for t in (step / _CURVE_STEPS for step in range(1, _CURVE_STEPS + 1)):
            ease = t * t * (3 - 2 * t)  # These are the terms of a cubic Hermite spline.
            curve.append(a + (b - a) * ease + out * t * (1 - t) ** 2 - into * t * t * (1 - t))
    return _rounded(curve)


def _tangent(before: Vec2d, after: Vec2d) -> Vec2d:
    x, y = (2 * a * b / (a + b) if a * b > 0 else 0.0 for a, b in zip(before, after, strict=True))
    return Vec2d(x, y)


def outline_of(line: Line) -> Outline:
    """Raises ValueError if it crosses itself."""
    points = [Vec2d(*point) for point in line.points]
    if line.base is not None:
        if line.base >= min(point.y for point in points):
            raise ValueError("its base must be below all of its points")
        return tidy_outline([*line.points, (points[-1].x, line.base), (points[0].x, line.base)])
    ways = [(b - a).normalized() for a, b in pairwise(points)]
    back = [
        point - (before + after).normalized().perpendicular() * line.thickness
        for point, before, after in zip(points, [ways[0], *ways], [*ways, ways[-1]], strict=True)
    ]
    return tidy_outline([*line.points, *_rounded(back[::-1])])


def _rounded(points: Sequence[Vec2d]) -> Outline:
    return tuple((round(x, 6) + 0.0, round(y, 6) + 0.0) for x, y in points)
