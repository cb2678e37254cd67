import json
import os
import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sandbox import SandboxError
from sandbox.physics.clock import Clock
from sandbox.physics.level_world import LevelWorld


def refused(editor, path, message):
    with pytest.raises(SandboxError, match=re.escape(message)):
        editor.read(path)


@pytest.mark.parametrize("orientation", ["isometric", "staggered", "hexagonal"])
def test_maps_that_are_not_orthogonal(editor, orientation):
    path = editor.tmx(attributes=f'orientation="{orientation}"')
    refused(editor, path, "and only orthogonal maps can be played")


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ("", "has no layers"),
        ("<layer>", "map.tmx:4: is not valid XML: mismatched tag"),
        (
            '<layer name="a"><data encoding="csv">1,2</data></layer>',
            "should have 64 cells, but has 2",
        ),
        ('<layer><data encoding="csv">1,x</data></layer>', "not a tile's number"),
        ('<layer><data encoding="base64">*</data></layer>', "not valid base64"),
        ('<layer><data encoding="base64" compression="zlib">AAAA</data></layer>', "damaged zlib"),
        (
            '<layer><data encoding="base64" compression="lzma">AAAA</data></layer>',
            "unknown compression",
        ),
        ('<layer width="99999" height="99999"><data/></layer>', "limit of 8,000,000 cells"),
        ('<objectgroup><object x="nan"/></objectgroup>', "is damaged"),
        (
            '<objectgroup name="walls"><object x="9e8" width="9" height="9"/></objectgroup>',
            "1,000,000 m",
        ),
        (
            '<objectgroup><object template="gone.tx"/></objectgroup>',
            "template 'gone.tx' is missing",
        ),
        (
            '<objectgroup><object template="map.tmx"/></objectgroup>',
            "used as a template, but is not",
        ),
        ("<group>" * 40 + "</group>" * 40, "deeper than the limit of 32"),
        ("<group>" * 9999 + "</group>" * 9999, "deeper than the limit of 32"),
    ],
    ids=lambda value: value[:30],
)
def test_damaged_layers(editor, layers, message):
    refused(editor, editor.tmx(layers), message)


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_data_stops_expanding_at_the_size_of_its_layer(editor, compression):
    data = editor.packed([0] * 100_000, compression)
    layer = f'<layer><data encoding="base64" compression="{compression}">{data}</data></layer>'
    refused(editor, editor.tmx(layer), "expands past its limit of 256 bytes")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities(editor, encoding):
    text = '<!DOCTYPE map [\n<!ENTITY a "aaa"><!ENTITY b "&a;&a;">]><map>&b;</map>'
    refused(editor, editor.save("a.tmx", text.encode(encoding)), "a.tmx:2: has an XML ENTITY")


def test_tilesets_that_are_missing_or_lead_nowhere(editor):
    path = editor.tmx(editor.layer("walls", "#"), tileset='<tileset firstgid="1" source="a.tsx"/>')
    refused(editor, path, "map.tmx: its tileset 'a.tsx' is missing")
    editor.save("a.tsx", '<tileset source="a.tsx"/>')
    refused(editor, path, "a.tsx: is a tileset that refers to a tileset")
    refused(editor, editor.tmx(editor.layer("walls", "#"), tileset=""), "has no tileset that holds")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_opened(editor):
    os.mkfifo(editor.folder / "set.png")
    assert not editor.read(editor.tmx(editor.layer("walls", "#"))).art.saved_at
    path = editor.tmx(editor.layer("walls", "#"), tileset='<tileset source="set.png"/>')
    refused(editor, path, "not an ordinary file")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmj", "", "is empty"),
        ("a.tmj", '{\n"layers": [,', "a.tmj:2: is not valid JSON"),
        ("a.tmj", b"\x89PNG\0\0", "is not a text file"),
        ("a.json", "[" * 99_999, "nested too deeply"),
        ("a.json", '{"name": "a package"}', "neither a Tiled map nor an LDtk project"),
        ("a.tsx", "<tileset/>", "is a Tiled tileset, not a map"),
        ("a.ldtk", '{"levels": []}', "has no levels"),
        ("a.ldtk", '{"levels": [{"pxWid": 1}]}', "missing required field `pxHei`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_files_that_are_not_maps(editor, name, content, message):
    refused(editor, editor.save(name, content), message)


ODD = st.sampled_from(
    [0, -1, 2, 1e-7, 0.01, 999_999, 1e9, 2**31, 1e300, "", "a", None, [], {}, True]
)


@given(data=st.data())
@settings(max_examples=250, deadline=None, suppress_health_check=list(HealthCheck))
def test_any_damage_is_a_message_or_a_level_that_loads(editor, data):
    corners = [{"x": 0, "y": 9}, {"x": 16, "y": 0}, {"x": 16, "y": 16}]
    placed = {"x": 1, "y": 2, "width": 16, "height": 48, "rotation": 0}
    moving = [{"name": "change_x", "value": 1}, {"name": "boundary_right", "value": 99}]
    objects = [
        {"name": "crate", "gid": 2} | placed,
        {"name": "player"} | placed,
        {"name": "lift", "properties": moving, "ellipse": True} | placed,
        {"name": "lava", "polyline": corners},
    ]
    shaped = {"id": 1, "objectgroup": {"objects": [{"polygon": corners}]}}
    tiled = {
        "width": 2, "height": 2, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "image": "a.png", "tilewidth": 16, "tiles": [shaped]}],
        "layers": [
            {"name": "walls", "data": [0, 2, 1, 1], "offsetx": 0},
            {"type": "objectgroup", "objects": objects},
        ],
    }  # fmt: skip
    entity = {"__identifier": "Crate", "px": [1, 1], "__pivot": [0, 1], "width": 9}
    tiles = [{"px": [0, 0], "src": [0, 0]}]
    grid = editor.int_grid("Walls", ".. ##", entityInstances=[entity], gridTiles=tiles)
    ldtk = {"levels": [editor.ldtk_level("A", grid)]}
    document = json.loads(json.dumps(data.draw(st.sampled_from([tiled, ldtk]))))
    for holder, key in data.draw(st.lists(st.sampled_from(list(slots(document))), max_size=2)):
        holder[key] = data.draw(ODD)
    with suppress(SandboxError):
        world = LevelWorld(editor.read(editor.save("map.json", document)), Clock(60))
        world.step()
        assert all(thing.parts for thing in world.things)


def slots(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from slots(inner)
