import base64
import gzip
import json
import struct
import zlib
from types import SimpleNamespace

import pytest

from sandbox import Simulation
from sandbox.levels.toml_level import parse_level
from sandbox.maps.tiled.packing import zstd
from sandbox.simulation.script import parse_script
from sandbox.workspace.level_reading import read_level

from support.rig import CHECKOUT

COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
SLOPE = '<objectgroup><object><polygon points="0,16 16,0 16,16"/></object></objectgroup>'


class Editor:
    """Saves small maps as Tiled and LDtk do. In a drawing, # is tile 1 and a digit is that tile."""

    TILESET = (
        '<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" columns="4">'
        f'<image source="set.png" width="64" height="16"/><tile id="1">{SLOPE}</tile></tileset>'
    )

    def __init__(self, folder):
        self.folder = folder

    def save(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    @staticmethod
    def cells(drawing):
        rows = drawing.replace("#", "1").replace(".", "0").split()
        return [int(cell) for row in rows for cell in row], len(rows[0]), len(rows)

    @staticmethod
    def packed(numbers, compression=""):
        raw = struct.pack(f"<{len(numbers)}I", *numbers)
        return base64.b64encode(COMPRESSORS[compression](raw)).decode()

    def layer(self, name, drawing, attributes="", flags=0):
        numbers, width, height = self.cells(drawing)
        csv = ",".join(str(number and number | flags) for number in numbers)
        return (
            f'<layer name="{name}" width="{width}" height="{height}" {attributes}>'
            f'<data encoding="csv">{csv}</data></layer>'
        )

    @staticmethod
    def objects(name, *objects):
        return f'<objectgroup name="{name}">{"".join(objects)}</objectgroup>'

    @staticmethod
    def thing(attributes, inside="", **properties):
        types = {bool: "bool", int: "int", float: "float", str: "string"}
        listed = "".join(
            f'<property name="{name}" type="{types[type(value)]}" value="{str(value).lower()}"/>'
            for name, value in properties.items()
        )
        return f"<object {attributes}>{inside}<properties>{listed}</properties></object>"

    def tmx(self, *layers, tileset=TILESET, size=(8, 8), attributes="", sidecar=None):
        if sidecar is not None:
            self.save("map.tmx.toml", sidecar)
        return self.save(
            "map.tmx",
            f'<?xml version="1.0" encoding="UTF-8"?>\n<map width="{size[0]}" height="{size[1]}" '
            f'tilewidth="16" tileheight="16" {attributes}>\n{tileset}\n{"".join(layers)}</map>',
        )

    def side(self, *layers, **options):
        """A map whose view and scale are not left to be guessed."""
        return self.tmx(*layers, sidecar='view = "side"\nscale = 1\n', **options)

    def int_grid(self, name, drawing, **more):
        numbers, width, height = self.cells(drawing)
        sizes = {"__cWid": width, "__cHei": height, "__gridSize": 16}
        return {"__identifier": name, "layerDefUid": 1, "intGridCsv": numbers} | sizes | more

    @staticmethod
    def ldtk_level(name, *layers):
        return {"identifier": name, "pxWid": 128, "pxHei": 128, "layerInstances": layers}

    @staticmethod
    def read(path, choice=None):
        """Every map that a test reads must also survive being written as TOML."""
        level, text = read_level(path, choice)
        assert parse_level(text) == level
        return level

    @staticmethod
    def play(path, *lines):
        sim, rows = Simulation.load(CHECKOUT, level=path), []
        for command in parse_script("\n".join(lines), None):
            sim.step(command)
            rows.append(SimpleNamespace(**sim.trace()[0]))
        return rows


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)
