"""A sprite sheet, whichever kind of file it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from sandbox.files.images import read_image
from sandbox.files.problems import SandboxError
from sandbox.presentation.keys import MOST_FRAMES

LARGEST_SIDE = 4096  # Pixels.

Area = tuple[int, int, int, int]  # Left, top, width and height, in pixels.


@dataclass(frozen=True, eq=False)
class Picture:
    """An image as it was read. A new reading is a new one, so caches can go by identity."""

    image: Image.Image


class Frame(NamedTuple):
    area: Area  # In the picture.
    corner: tuple[int, int]  # Where that goes in the whole frame, which may have been trimmed.
    size: tuple[int, int]  # Of the whole frame.
    seconds: float | None = None  # A grid has none.


class Tag(NamedTuple):
    name: str
    frames: Sequence[int]  # One cycle.
    length: int | None = None  # How many frames it plays before it stops. None is for ever.


@dataclass(frozen=True, eq=False)
class Sheet:
    picture: Picture
    frames: Sequence[Frame]
    tags: Sequence[Tag] = ()
    warnings: Sequence[str] = ()

    def rows_in_use(self, number: int) -> tuple[int, int]:
        """Return how far above a frame's lower edge its art begins and ends."""
        (left, top, width, height), (_, down), (_, whole), _ = self.frames[number]
        box = self.picture.image.crop((left, top, left + width, top + height)).getbbox()
        return (whole - down - box[3], whole - down - box[1]) if box else (0, whole)


def read_picture(path: Path) -> Picture:
    return Picture(read_image(path, LARGEST_SIDE))


def read_grid(path: Path, size: Sequence[int] | None) -> Sheet:
    """Cut an image into frames, row by row. With no size it is one frame."""
    picture = read_picture(path)
    across, down = picture.image.size
    width, height = size or (across, down)
    if width > across or height > down:
        cause = f"is {across} by {down} pixels, which is smaller than look.frame"
        raise SandboxError(cause, path)
    if (across // width) * (down // height) > MOST_FRAMES:
        raise SandboxError(f"has more than the limit of {MOST_FRAMES} frames", path)
    cells = product(range(down // height), range(across // width))
    frames = [
        Frame((x * width, y * height, width, height), (0, 0), (width, height)) for y, x in cells
    ]
    doubt = f"{path.name} is {across} by {down} pixels, which look.frame does not divide evenly"
    return Sheet(picture, frames, warnings=[doubt] if across % width or down % height else [])
