"""The formats, each with the frame that its engine's users expect."""

from collections.abc import Callable
from typing import NamedTuple

from sandbox.export import as_godot, as_json, as_unity
from sandbox.export.sheet import Sheet
from sandbox.export.units import Frame


class Format(NamedTuple):
    usual_frame: Frame
    file_name: Callable[[str], str]
    render: Callable[[Sheet], str]


FORMATS = {
    "json": Format(Frame(), as_json.file_name, as_json.render),
    # Godot's default 2D gravity is 980 px/s², which makes a metre 100 pixels.
    "godot": Format(Frame(100.0, "down"), as_godot.file_name, as_godot.render),
    "unity": Format(Frame(), as_unity.file_name, as_unity.render),
}
