"""Puts a map's pictures on a surface, in any frame and at any size."""

import math
import zlib
from functools import lru_cache
from pathlib import Path

import pygame
from PIL import Image, ImageChops

from sandbox.files.images import load_image
from sandbox.levels.art import WHITE, Frame, Picture, Rgba
from sandbox.overlay import theme

_LARGEST_KEPT = 512  # Pixels across. Of anything larger, only the part in sight is made.
_STAND_IN_OPACITY = 34


class Pictures:
    def __init__(self) -> None:
        self._file = lru_cache(maxsize=None)(load_image)
        self._cut = lru_cache(maxsize=4096)(self._cut_out)
        self._shrunk = lru_cache(maxsize=1024)(self._shrink)
        self._stamp = lru_cache(maxsize=2048)(self._warp)

    def has(self, path: Path) -> bool:
        return self._file(path) is not None

    def draw(self, surface: pygame.Surface, picture: Picture, tint: Rgba, frame: Frame) -> None:
        """`frame` is in the surface's pixels. A missing picture is drawn as a faint patch."""
        # Whole pixels at the corners leave no gaps between tiles, and few sizes to keep.
        corners = [(math.floor(x + 0.501), math.floor(y + 0.501)) for x, y in frame.corners]
        xs, ys = zip(*corners, strict=True)
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        seen = max(left, 0), max(top, 0), min(right, surface.width), min(bottom, surface.height)
        if seen[0] >= seen[2] or seen[1] >= seen[3]:
            return
        is_small = max(right - left, bottom - top) <= _LARGEST_KEPT
        if not is_small:
            left, top, right, bottom = seen
        (x, y), (x1, y1), _, (x3, y3) = corners
        local = Frame((x - left, y - top), (x1 - x, y1 - y), (x3 - x, y3 - y))
        make = self._stamp if is_small else self._warp
        if image := make(picture, tint, local, (right - left, bottom - top)):
            surface.blit(image, (left, top))

    def _warp(
        self, picture: Picture, tint: Rgba, frame: Frame, size: tuple[int, int]
    ) -> pygame.Surface | None:
        (x, y), (ax, ay), (dx, dy) = frame
        if not (area := ax * dy - ay * dx):
            return None
        image = self._shrunk(picture, tint, round(math.hypot(ax, ay)), round(math.hypot(dx, dy)))
        # Pillow wants the way back: from a pixel of the surface to one of the picture.
        a, b = dy * image.width / area, -dx * image.width / area
        c, d = -ay * image.height / area, ax * image.height / area
        back = a, b, -a * x - b * y, c, d, -c * x - d * y
        warped = image.transform(size, Image.Transform.AFFINE, back, Image.Resampling.NEAREST)
        return pygame.image.frombytes(warped.tobytes(), size, "RGBA")

    def _shrink(self, picture: Picture, tint: Rgba, width: int, height: int) -> Image.Image:
        """Growing keeps pixels crisp. Shrinking averages them, or thin lines would vanish."""
        image = self._cut(picture, tint)
        size = min(width, image.width), min(height, image.height)
        return image if size == image.size else image.resize(size, Image.Resampling.BOX)

    def _cut_out(self, picture: Picture, tint: Rgba) -> Image.Image:
        if (image := self._file(picture.path)) is None:
            return _stand_in(picture)
        if picture.area:
            left, top, width, height = picture.area
            inside = min(left + width, image.width), min(top + height, image.height)
            if not (0 <= left < inside[0] and 0 <= top < inside[1]):
                return _stand_in(picture)
            image = image.crop((left, top, *inside))
        if picture.transparent:
            key = Image.new("RGB", image.size, picture.transparent[:3])
            red, green, blue = ImageChops.difference(image.convert("RGB"), key).split()
            differs = ImageChops.lighter(ImageChops.lighter(red, green), blue)
            alpha = ImageChops.darker(image.getchannel("A"), differs.point([0] + [255] * 255))
            image = Image.merge("RGBA", (*image.split()[:3], alpha))
        if tint != WHITE:
            image = ImageChops.multiply(image, Image.new("RGBA", image.size, tint))
        return image


def _stand_in(picture: Picture) -> Image.Image:
    """Each tile gets a hue of its own, so that a map without its art still shows its plan."""
    hue = zlib.crc32(f"{picture.path.name}{picture.area}".encode(errors="replace")).to_bytes(4)
    color = theme.mix((hue[0], hue[1], hue[2]), theme.MUTED, 0.4)
    return Image.new("RGBA", (1, 1), (*color, _STAND_IN_OPACITY))
