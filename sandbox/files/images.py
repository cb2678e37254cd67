"""Images that a map refers to. One that is missing, damaged or huge is simply not there."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image

from sandbox.files.text import is_file

MAX_IMAGE_PIXELS = 8192 * 8192
_FORMATS = "PNG", "JPEG", "GIF", "BMP", "WEBP", "TGA"


def image_size(path: Path) -> tuple[int, int] | None:
    """Read only the header."""
    with suppress(Exception), _opened(path) as image:
        return image.size
    return None


def load_image(path: Path) -> Image.Image | None:
    with suppress(Exception), _opened(path) as image:  # Damage comes out as errors of any class.
        return image.convert("RGBA")
    return None


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    if not is_file(path):
        raise FileNotFoundError(path)
    with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
        if image.width * image.height > MAX_IMAGE_PIXELS:
            raise ValueError("too large")
        yield image
