"""The parts of Tiled's JSON format that matter here. Whatever a version omits has a default."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from sandbox.files.documents import Count, Number, Size, Whole

MAX_GROUP_DEPTH = 32

Gid = Annotated[int, Meta(ge=-(2**31), lt=2**32)]  # Some exporters write it with a sign.


class Property(Struct):
    name: str = ""
    type: str = "string"
    value: Any = None


class Described(Struct, kw_only=True):
    name: str | None = None
    class_name: str | None = field(name="class", default=None)
    properties: list[Property] | dict[str, Any] | None = None  # A table before Tiled 1.2.

    @property
    def values(self) -> dict[str, Any]:
        if isinstance(self.properties, list):
            return {entry.name: entry.value for entry in self.properties}
        return self.properties or {}


class Vector(Struct):
    x: Number = 0.0
    y: Number = 0.0


class Text(Struct):
    text: str = ""


class Object(Described):
    """None stands for whatever the template says."""

    id: Count = 0
    x: Number = 0.0
    y: Number = 0.0
    type: str | None = None
    template: str | None = None
    width: Number | None = None
    height: Number | None = None
    rotation: Number | None = None
    visible: bool | None = None
    gid: Gid | None = None
    point: bool | None = None
    ellipse: bool | None = None
    polygon: list[Vector] | None = None
    polyline: list[Vector] | None = None
    text: Text | None = None


class Chunk(Struct):
    data: list[Gid] | str
    width: Count
    height: Count
    x: Whole = 0
    y: Whole = 0


class Imaged(Described, kw_only=True):
    image: str | None = None
    imagewidth: Count = 0
    imageheight: Count = 0
    transparentcolor: str | None = None


class Layer(Imaged):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"] = "tilelayer"
    visible: bool = True
    opacity: Number = 1.0
    tintcolor: str | None = None
    x: Number = 0.0
    y: Number = 0.0
    offsetx: Number = 0.0
    offsety: Number = 0.0
    parallaxx: Number = 1.0
    parallaxy: Number = 1.0
    width: Count | None = None
    height: Count | None = None
    encoding: str = "csv"
    compression: str = ""
    data: list[Gid] | str | None = None
    chunks: list[Chunk] | None = None
    objects: list[Object] = []
    layers: list[Layer] = []


class Tile(Imaged):
    id: Count = 0
    type: str | None = None
    objectgroup: Layer | None = None
    x: Count = 0  # These four cut it from its image.
    y: Count = 0
    width: Count = 0
    height: Count = 0


class Tileset(Imaged):
    firstgid: Count = 1
    source: str | None = None
    tilewidth: Count = 0
    tileheight: Count = 0
    columns: Count = 0
    margin: Count = 0
    spacing: Count = 0
    tileoffset: Vector = field(default_factory=Vector)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    tiles: list[Tile] | dict[int, Tile] = []  # By id before Tiled 1.2, with properties apart.
    tileproperties: dict[int, dict[str, Any]] = {}


class Template(Struct):
    object: Object
    tileset: Tileset | None = None


class Map(Described, kw_only=True):
    tilewidth: Size
    tileheight: Size
    layers: list[Layer]
    width: Count = 0
    height: Count = 0
    infinite: bool = False
    backgroundcolor: str | None = None
    tilesets: list[Tileset] = []
