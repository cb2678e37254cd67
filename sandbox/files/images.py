"""Image files, read within a limit."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from PIL import Image, UnidentifiedImageError

from sandbox.files.problems import SandboxError, shorten
from sandbox.files.text import is_file

LONGEST_SIDE = 8192  # Of a square image. Any other shape may have as many pixels.
_FORMATS = "PNG", "JPEG", "GIF", "BMP", "WEBP", "TGA"


def read_image(path: Path, side: int = LONGEST_SIDE) -> Image.Image:
    with _opened(path, side) as image:
        return image.convert("RGBA")


def image_size(path: Path) -> tuple[int, int] | None:
    """Read only the header. An image that cannot be used has no size."""
    with suppress(SandboxError), _opened(path, LONGEST_SIDE) as image:
        return image.size
    return None


def load_image(path: Path) -> Image.Image | None:
    """A map's image that is missing, damaged or huge is simply not there."""
    with suppress(SandboxError):
        return read_image(path)
    return None


@contextmanager
def _opened(path: Path, side: int) -> Iterator[Image.Image]:
    if not is_file(path):
        raise SandboxError("there is no such file", path)
    too_large = SandboxError(f"has more pixels than the limit of {side} by {side}", path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > side * side:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise SandboxError("is damaged, or is not an image such as a PNG", path) from None
    except Exception as error:  # Damage comes out as errors of any class.
        raise SandboxError(f"is damaged or cannot be read: {shorten(str(error))}", path) from None
