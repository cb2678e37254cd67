"""Finds the things in a region, at a cost that does not depend on the size of the level.

Pymunk's own index is not used for this: it holds only the few solids that props are near,
which lets a level of any size load quickly.
"""

from collections import defaultdict
from collections.abc import Iterable

from sandbox.levels.model import Bounds

_SMALLEST_CELL = 4.0  # m

Cells = dict[tuple[int, int], list[int]]


class Grid:
    """Grids of several cell sizes. Each entry goes in the finest one whose cells it fits."""

    def __init__(self, boxes: Iterable[Bounds]) -> None:
        self._boxes: dict[int, Bounds] = {}
        self._grids: dict[float, Cells] = defaultdict(lambda: defaultdict(list))
        for index, box in enumerate(boxes):
            self.put(index, box)

    def __len__(self) -> int:
        return len(self._boxes)

    def __contains__(self, index: int) -> bool:
        return index in self._boxes

    def put(self, index: int, box: Bounds) -> None:
        self._boxes[index] = box
        for cell in self._cells_of(box):
            cell.append(index)

    def remove(self, index: int) -> None:
        """Take a box out, if it is in."""
        if index in self._boxes:
            for cell in self._cells_of(self._boxes.pop(index)):
                cell.remove(index)

    def _cells_of(self, box: Bounds) -> list[list[int]]:
        (left, bottom, right, top), size = box, _SMALLEST_CELL
        while max(right - left, top - bottom) > 4 * size:
            size *= 8
        cells = self._grids[size]
        return [
            cells[column, row]
            for column in range(int(left // size), int(right // size) + 1)
            for row in range(int(bottom // size), int(top // size) + 1)
        ]

    def within(self, left: float, bottom: float, right: float, top: float) -> list[int]:
        """Return, in order, the index of every box that meets the region."""
        found: set[int] = set()
        for size, cells in self._grids.items():
            columns = range(int(left // size), int(right // size) + 1)
            rows = range(int(bottom // size), int(top // size) + 1)
            if len(columns) * len(rows) > len(cells):
                found.update(*cells.values())
                continue
            for column in columns:
                for row in rows:
                    found.update(cells.get((column, row), ()))
        boxes = self._boxes
        return [
            index
            for index in sorted(found)
            if (box := boxes[index])[0] <= right
            and box[2] >= left
            and box[1] <= top
            and box[3] >= bottom
        ]
