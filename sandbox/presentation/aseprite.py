"""Reads the JSON that Aseprite writes beside a sprite sheet, as a hash or as an array."""

from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from sandbox.files.documents import checked, parse_json
from sandbox.files.problems import SandboxError, shorten
from sandbox.files.text import is_file, read_text
from sandbox.presentation.keys import MOST_FRAMES
from sandbox.presentation.sheet import Frame, Picture, Sheet, Tag, read_picture

_Whole = Annotated[int, Meta(ge=0, le=10**6)]


class _Box(Struct):
    w: _Whole
    h: _Whole
    x: _Whole = 0
    y: _Whole = 0


class _Frame(Struct, rename="camel"):
    frame: _Box
    sprite_source_size: _Box | None = None  # Where a trimmed frame lies in the whole one.
    source_size: _Box | None = None
    duration: Annotated[float, Meta(ge=0, le=1e9)] | None = None  # ms
    rotated: bool = False


class _Tag(Struct):
    name: str
    to: _Whole
    first: _Whole = field(name="from")
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: _Whole = 0  # For ever.


class _Meta(Struct, rename="camel"):
    image: str = ""
    frame_tags: Annotated[list[_Tag], Meta(max_length=MOST_FRAMES)] = []


class _Export(Struct):
    frames: dict[str, _Frame] | list[_Frame]
    meta: _Meta = field(default_factory=_Meta)


def read_aseprite(path: Path, depends_on: Callable[[Path], None]) -> Sheet:
    """`depends_on` is told of the image before that is read, so that mending it is noticed."""
    document = parse_json(read_text(path), path, "Aseprite's")
    if "frames" not in document:
        raise SandboxError('is not a sheet of Aseprite\'s: it has no "frames"', path)
    export = checked(document, _Export, path)
    listed = list(export.frames.values()) if isinstance(export.frames, dict) else export.frames
    if not listed:
        raise SandboxError("has no frames", path)
    if len(listed) > MOST_FRAMES:
        raise SandboxError(f"has more than the limit of {MOST_FRAMES} frames", path)
    depends_on(image := _find_image(path, export.meta.image))
    picture = read_picture(image)
    try:
        frames = [_frame(number, each, picture) for number, each in enumerate(listed)]
        return Sheet(picture, frames, [_tag(tag, len(frames)) for tag in export.meta.frame_tags])
    except ValueError as error:
        raise SandboxError(str(error), path) from None


def _find_image(sheet: Path, written: str) -> Path:
    """Aseprite may have written a whole path on the artist's machine, so look beside it first."""
    named, twin = PureWindowsPath(written), sheet.with_suffix(".png")
    as_written, beside = sheet.parent / named.as_posix(), sheet.parent / named.name
    places = [beside, as_written] if named.anchor else [as_written, beside]
    return next(filter(is_file, [*places, twin]), places[0] if named.name else twin)


def _frame(number: int, given: _Frame, picture: Picture) -> Frame:
    box, (across, down) = given.frame, picture.image.size
    if given.rotated:
        raise ValueError(f"frame {number} is rotated; pack the sheet without rotation")
    if box.x + box.w > across or box.y + box.h > down:
        raise ValueError(f"frame {number} lies outside the image, which is {across} by {down}")
    trim, whole = given.sprite_source_size or _Box(0, 0), given.source_size or box
    seconds = given.duration / 1000 if given.duration else None
    return Frame((box.x, box.y, box.w, box.h), (trim.x, trim.y), (whole.w, whole.h), seconds)


def _tag(tag: _Tag, count: int) -> Tag:
    if not tag.first <= tag.to < count:
        name, span = shorten(tag.name), f"{tag.first} to {tag.to}"
        raise ValueError(f"the tag {name!r} has frames {span}, but there are 0 to {count - 1}")
    frames = range(tag.first, tag.to + 1)[:: -1 if tag.direction.endswith("reverse") else 1]
    if not tag.direction.startswith("pingpong"):
        return Tag(tag.name, frames, len(frames) * tag.repeat or None)
    # Each way counts as one repeat, and the frame at a turn is shown once.
    length = (len(frames) - 1) * tag.repeat + 1 if tag.repeat else None
    return Tag(tag.name, [*frames, *frames[-2:0:-1]], length)
