"""Merges tiles into outlines: simple polygons, with no holes and few corners.

A character is tested against every part of each outline that it is near, so a cave must not be
one outline. Where one has to end it is cut level, which leaves every floor in one piece.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import shapely

from sandbox.levels.art import Pixel

MOST_CORNERS = 24
_MOST_WELDED = 80_000  # Corners. So many take about a second.
_GRID = 1 / 64  # Pixels. Corners that are closer than this become one.

Ring = Sequence[Pixel]  # Clockwise on the map, where y is down.
Run = tuple[int, int]  # The first cell, and the one after the last.


def runs(cells: Iterable[int]) -> list[Run]:
    """
    >>> runs([5, 1, 2])
    [(1, 3), (5, 6)]
    """
    filled = set(cells)
    starts = sorted(cell for cell in filled if cell - 1 not in filled)
    ends = sorted(cell + 1 for cell in filled if cell + 1 not in filled)
    return list(zip(starts, ends, strict=True))


def outlines(rows: Mapping[int, Iterable[int]]) -> list[Ring]:
    """Merge whole cells. An outline takes one run from each row, and so can have no hole.

    >>> outlines({0: [0], 1: [0, 1]})
    [[(1, 0), (1, 1), (2, 1), (2, 2), (0, 2), (0, 0)]]
    """
    stacks: list[_Stack] = []
    above: list[_Stack] = []
    for row in sorted(rows):
        waiting, above = above[::-1] if row - 1 in rows else [], []
        for start, end in runs(rows[row]):
            while waiting and waiting[-1].end <= start:
                waiting.pop()
            if waiting and waiting[-1].start < end and waiting[-1].has_room_for(start, end):
                stack = waiting.pop()
                stack.add(start, end)
            else:
                stacks.append(stack := _Stack(row, start, end))
            above.append(stack)
    return [stack.ring() for stack in stacks]


class _Stack:
    """Runs in consecutive rows, each touching the last, kept as the corners of their two sides."""

    def __init__(self, row: int, start: int, end: int) -> None:
        self.start, self.end, self._bottom = start, end, row + 1
        self._left, self._right = [(start, row)], [(end, row)]

    def has_room_for(self, start: int, end: int) -> bool:
        steps = (start != self.start) + (end != self.end)
        return len(self._left) + len(self._right) + 2 * steps + 2 <= MOST_CORNERS

    def add(self, start: int, end: int) -> None:
        if start != self.start:
            self._left += (self.start, self._bottom), (start, self._bottom)
        if end != self.end:
            self._right += (self.end, self._bottom), (end, self._bottom)
        self.start, self.end, self._bottom = start, end, self._bottom + 1

    def ring(self) -> Ring:
        base = (self.end, self._bottom), (self.start, self._bottom)
        return [*self._right, *base, *reversed(self._left)]


def columns(rows: Mapping[int, Iterable[int]]) -> list[Ring]:
    """Merge whole cells into boxes as tall as can be: a zone's top is a surface, or a last rung.

    >>> columns({0: [0, 1], 1: [0, 1]})
    [[(2, 0), (2, 2), (0, 2), (0, 0)]]
    """
    rows_in: dict[int, list[int]] = defaultdict(list)
    for row, line in rows.items():
        for column in line:
            rows_in[column].append(row)
    columns_with: dict[Run, list[int]] = defaultdict(list)
    for column in sorted(rows_in):
        for run in runs(rows_in[column]):
            columns_with[run].append(column)
    return [
        [(right, top), (right, bottom), (left, bottom), (left, top)]
        for (top, bottom), spanned in columns_with.items()
        for left, right in runs(spanned)
    ]


def weld(shaped: Sequence[Ring], whole: Sequence[Ring]) -> tuple[list[Ring], list[Ring]]:
    """Join tiles' own shapes to each other and to the outlines that they touch.

    Return what that makes, and the outlines that were left alone. Where it would take seconds,
    the shapes stay as they are, lying flush.
    """
    shaped = _joined_slabs(shaped)
    if not shaped or sum(map(len, shaped)) > _MOST_WELDED:
        return shaped, list(whole)
    shapes, blocks = shapely.make_valid(polygons(shaped)), polygons(whole)
    touched = set(shapely.STRtree(blocks).query(shapes, "intersects")[1].tolist())
    if sum(map(len, shaped)) + sum(len(whole[index]) for index in touched) > _MOST_WELDED:
        return shaped, list(whole)
    union = shapely.union_all([*shapes, *(blocks[index] for index in sorted(touched))])
    alone = [ring for index, ring in enumerate(whole) if index not in touched]
    return list(_simple_rings(shapely.set_precision(union, _GRID))), alone


def _joined_slabs(rings: Sequence[Ring]) -> list[Ring]:
    """Join upright boxes that lie end to end, as the tiles of a thin platform do.

    >>> _joined_slabs([[(0, 0), (2, 0), (2, 1), (0, 1)], [(2, 0), (4, 0), (4, 1), (2, 1)]])
    [[(0, 0), (4, 0), (4, 1), (0, 1)]]
    """
    joined: list[Ring] = []
    spans: dict[tuple[float, float], list[tuple[float, float]]] = defaultdict(list)
    for ring in rings:
        xs, ys = (sorted(set(values)) for values in zip(*ring, strict=True))
        if (len(xs), len(ys), len(set(ring))) == (2, 2, 4):
            spans[ys[0], ys[1]].append((xs[0], xs[1]))
        else:
            joined.append(ring)
    for (top, bottom), row in spans.items():
        slabs: list[list[float]] = []
        for left, right in sorted(row):
            if not slabs or left > slabs[-1][1]:
                slabs.append([left, right])
            slabs[-1][1] = max(slabs[-1][1], right)
        joined += [[(a, top), (b, top), (b, bottom), (a, bottom)] for a, b in slabs]
    return joined


def mended(ring: Ring, most_corners: int) -> list[Ring]:
    """Return the area of a ring that crosses itself or has too many corners, as simple ones."""
    return list(_simple_rings(shapely.make_valid(shapely.Polygon(ring)), most_corners))


def thickened(line: Ring, width: float) -> list[Ring]:
    path = shapely.set_precision(shapely.LineString(line), _GRID)  # Drops steps of no length.
    area = shapely.buffer(path, width / 2, cap_style="flat", join_style="mitre")
    return list(_simple_rings(area))


def polygons(rings: Sequence[Ring]) -> Any:
    if not rings:
        return []
    owners = [index for index, ring in enumerate(rings) for _ in ring]
    points = [point for ring in rings for point in ring]
    return shapely.polygons(shapely.linearrings(points, indices=owners))


def _simple_rings(area: shapely.Geometry, most_corners: int = MOST_CORNERS) -> Iterator[Ring]:
    waiting = [area]
    while waiting:
        for part in shapely.get_parts(shapely.simplify(waiting.pop(), _GRID / 2)):
            if isinstance(part, shapely.MultiPolygon):
                waiting.append(part)
            elif isinstance(part, shapely.Polygon) and part.area > _GRID**2:
                points = shapely.get_coordinates(part).tolist()
                if part.interiors or len(points) > most_corners + 1:
                    waiting += _halves(part, points)
                else:
                    yield [(x, y) for x, y in points[:-1]]


def _halves(part: shapely.Polygon, points: list[list[float]]) -> list[shapely.Geometry]:
    """Cut through a middle corner, and level unless the part is much wider than it is tall."""
    left, top, right, bottom = part.bounds
    axis = 0 if right - left > 4 * (bottom - top) else 1
    stops = sorted({point[axis] for point in points})
    cut = stops[len(stops) // 2] if len(stops) > 2 else (stops[0] + stops[1]) / 2
    if axis:
        boxes = shapely.box(left, top, right, cut), shapely.box(left, cut, right, bottom)
    else:
        boxes = shapely.box(left, top, cut, bottom), shapely.box(cut, top, right, bottom)
    return [part.intersection(box) for box in boxes]
