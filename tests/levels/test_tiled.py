"""Tiled's files, as each version and each setting saves them. A tile is 16 pixels and 1 m."""

import codecs

import pytest

from sandbox.levels.polygons import bounds_of, signed_area

STEP = "... #.. ###"
STEP_CORNERS = {(0, -1), (1, -1), (1, -2), (3, -2), (3, -3), (0, -3)}
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def only(level):
    (thing,) = level.things
    return thing


def box(thing):
    return pytest.approx(tuple(bounds_of(thing.points, thing.radius)), abs=1e-5)


def as_json(editor, layer, **more):
    editor.save("map.tmj.toml", 'view = "side"\nscale = 1')
    sizes = {"width": 3, "height": 3, "tilewidth": 16, "tileheight": 16}
    tilesets = [{"firstgid": 1, "name": "set"}]
    return editor.save("map.tmj", sizes | {"tilesets": tilesets, "layers": [layer]} | more)


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_base64_in_both_syntaxes(editor, compression):
    data = editor.packed(editor.cells(STEP)[0], compression)
    packing = f'encoding="base64" compression="{compression}"'
    xml = editor.side(
        f'<layer name="walls"><data {packing}>\n  {data}\n</data></layer>', size=(3, 3)
    )
    layer = {"name": "walls", "encoding": "base64", "compression": compression, "data": data}
    for path in xml, as_json(editor, layer):
        assert set(only(editor.read(path)).points) == STEP_CORNERS


def test_plain_numbers_in_both_syntaxes(editor):
    numbers = editor.cells(STEP)[0]
    tags = "".join(f'<tile gid="{number}"/>' if number else "<tile/>" for number in numbers)
    xml = editor.side(f'<layer name="walls"><data>{tags}</data></layer>', size=(3, 3))
    for path in xml, as_json(editor, {"name": "walls", "data": numbers}):
        assert set(only(editor.read(path)).points) == STEP_CORNERS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_old_map_saved_on_windows(editor, encoding):
    editor.save("Sets/Rock.TSX", codecs.BOM_UTF8 + editor.TILESET.encode())
    tileset = '<tileset firstgid="1" source="Sets\\rock.tsx"/>'
    path = editor.side(editor.layer("walls é", STEP), tileset=tileset)
    text = path.read_text("utf-8").replace("<map ", '<!DOCTYPE map SYSTEM "map.dtd">\n<map ')
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert set(only(editor.read(path)).points) == STEP_CORNERS


def test_old_json_keeps_properties_in_tables(editor):
    tileset = {"firstgid": 1, "tiles": {"0": {}}, "tileproperties": {"0": {"water": "true"}}}
    path = as_json(editor, {"name": "a", "data": [1] + [0] * 8}, tilesets=[tileset])
    assert only(editor.read(path)).tags == {"water"}


def test_chunks_of_an_infinite_map_join_up_however_far_others_are(editor):
    chunks = "".join(
        f'<chunk x="{x}" y="-2" width="2" height="2">0,0,1,1</chunk>' for x in (-2, 0, 900_000)
    )
    layers = (
        f'<layer name="walls"><data encoding="csv">{chunks}</data></layer>'
        '<layer name="unpainted" width="9" height="9"><data encoding="csv"/></layer>'
    )
    level = editor.read(editor.side(layers, attributes='infinite="1"'))
    assert [box(thing) for thing in level.things] == [(-2, 0, 2, 1), (900_000, 0, 900_002, 1)]


def test_groups_lend_their_names_and_offsets_and_hidden_collision_counts(editor):
    layer = editor.layer("Layer 1", "#", 'offsetx="8" visible="0"')
    level = editor.read(editor.side(f'<group name="Collision" offsety="32">{layer}</group>'))
    assert box(only(level)) == (0.5, -3, 1.5, -2) and not level.art.layers


@pytest.mark.parametrize(
    ("flags", "missing_corner"),
    [
        (0, (0, 0)),
        (ACROSS, (1, 0)),
        (DOWN, (0, -1)),
        (ACROSS | DOWN, (1, -1)),
        (DIAGONAL, (0, 0)),
        (DIAGONAL | ACROSS, (1, 0)),
        (DIAGONAL | DOWN, (0, -1)),
    ],
)
def test_flips_apply_to_collision_shapes(editor, flags, missing_corner):
    slope = only(editor.read(editor.side(editor.layer("anything", "2", flags=flags))))
    assert set(slope.points) == {(0, 0), (1, 0), (1, -1), (0, -1)} - {missing_corner}


def test_a_quarter_turn_stands_a_slab_on_its_end(editor):
    top = '<tile id="0"><objectgroup><object width="16" height="4"/></objectgroup></tile>'
    layer = editor.layer("walls", "#", flags=DIAGONAL | ACROSS)  # Clockwise.
    level = editor.read(editor.side(layer, tileset=f'<tileset firstgid="1">{top}</tileset>'))
    assert box(only(level)) == (0.75, -1, 1, 0)


@pytest.mark.parametrize(
    ("attributes", "inside", "bounds"),
    [
        ('width="32" height="16"', "", (1, -3, 3, -2)),
        ('width="32" height="16" rotation="90"', "", (0, -4, 1, -2)),
        ('width="32" height="16"', "<ellipse/>", (1, -3, 3, -2)),
        ('rotation="180"', '<polygon points="0,0 16,0 0,32"/>', (0, -2, 1, 0)),
        ("", '<polyline points="0,0 32,0"/>', (1, -2 - 1 / 32, 3, -2 + 1 / 32)),
        ('gid="1"', "", (1, -2, 2, -1)),
        ('gid="1" width="32" height="16" rotation="90"', "", (1, -4, 2, -2)),
    ],
)
def test_objects_lie_where_the_editor_shows_them(editor, attributes, inside, bounds):
    thing = editor.thing(f'x="16" y="32" {attributes}', inside)
    assert box(only(editor.read(editor.side(editor.objects("walls", thing))))) == bounds


def test_tile_objects_follow_their_tilesets_alignment_and_offset(editor):
    tileset = (
        '<tileset firstgid="1" objectalignment="center"><tileoffset x="8" y="0"/>'
        '<tile id="7"><image source="big.png" width="32" height="64"/></tile></tileset>'
    )
    path = editor.side(editor.objects("walls", '<object gid="8"/>'), tileset=tileset)
    assert box(only(editor.read(path))) == (-0.5, -2, 1.5, 2)


def test_circles_signs_and_rings_that_cross_themselves(editor):
    path = editor.side(
        editor.objects(
            "walls",
            '<object width="32" height="32"><ellipse/></object>',
            '<object x="64"><polygon points="0,0 32,32 32,0 0,32"/></object>',
            '<object width="32" height="32"><text>"Hi"\n\\ 🙂</text></object>',
            '<object><polygon points="0,0 1,1 2,2"/></object>',
        )
    )
    level = editor.read(path)
    circle, *halves = level.things
    assert (circle.points, circle.radius) == (((1, -1),), 1)
    assert [signed_area(half.points) for half in halves] == [1, 1]
    assert level.signs[0][:2] == ((1, -1), '"Hi"\n\\ 🙂')
    assert "# Shapes left out for having no area: 1" in level.notes


@pytest.mark.parametrize("syntax", ["xml", "json"])
def test_a_template_has_its_own_tileset_and_yields_to_the_object(editor, syntax):
    editor.save("parts/set.tsx", editor.TILESET)
    thing = editor.thing('name="x" gid="6" width="16" height="16"', bodyType="dynamic", mass=5)
    as_xml = f'<template><tileset firstgid="5" source="set.tsx"/>{thing}</template>'
    properties = [{"name": "bodyType", "value": "dynamic"}, {"name": "mass", "value": 5}]
    as_dict = {
        "tileset": {"firstgid": 5, "source": "set.tsx"},
        "object": {"name": "x", "gid": 6, "width": 16, "height": 16, "properties": properties},
    }
    editor.save("parts/x.tx", as_xml if syntax == "xml" else as_dict)
    plain = editor.thing('template="parts/x.tx"')
    changed = editor.thing('template="parts/x.tx" x="32" width="32"', mass=9)
    first, second = editor.read(editor.side(editor.objects("a", plain, changed), tileset="")).things
    assert (first.kind, first.name, first.mass, len(first.points)) == ("prop", "x", 5, 3)
    assert (second.name, second.mass, box(second)) == ("x 2", 9, (2, 0, 4, 1))


def test_platforms_move_by_arcades_properties_or_along_a_line(editor):
    size = 'width="32" height="16"'
    lift = editor.thing(f'y="80" {size}', change_y=2, boundary_bottom=16, boundary_top=112)
    ferry = editor.thing(size, path=9, speed=3.0)
    line = '<object id="9" x="5"><polyline points="0,0 48,0 48,16"/></object>'
    lift, ferry = editor.read(editor.side(editor.objects("Moving", lift, ferry, line))).things
    assert (lift.path, lift.speed) == (((0, -1), (0, 4)), 7.5)
    assert (ferry.path, ferry.speed) == (((0, 0), (3, 0), (3, -1)), 3)


def test_an_objects_properties_are_its_values(editor):
    pad = editor.thing('name="door" type="solid" x="0" y="0" width="16" height="16"', opens_for=3)
    level = editor.read(editor.side(editor.objects("things", pad)))
    assert next(thing for thing in level.things if thing.name == "door").values == {"opens_for": 3}
