import pytest

from sandbox import SandboxError, Simulation
from sandbox.levels.polygons import bounds_of

from support.rig import CHECKOUT

VALUES = [{"value": 1, "identifier": "dirt"}, {"value": 2, "identifier": "water"}, {"value": 3}]


def project(editor, *layers, values=VALUES, **defs):
    defs["layers"] = [{"uid": 1, "intGridValues": values}]
    editor.save("game.ldtk.toml", "scale = 1")
    return editor.save("game.ldtk", {"defs": defs, "levels": [editor.ldtk_level("A", *layers)]})


def shapes(level):
    return [(*thing.tags, *bounds_of(thing.points)) for thing in level.things]


def test_values_mean_what_they_are_called_or_else_what_their_layer_is(editor):
    path = project(editor, editor.int_grid("Collisions", "22. 113", __pxTotalOffsetX=8))
    level = editor.read(path)
    assert shapes(level) == [(0.5, -2, 3.5, -1), ("water", 0.5, -1, 2.5, 0)]
    assert '"Collisions:3" = "solid"  # 1 tile' in level.notes
    editor.save("game.ldtk.toml", 'scale = 1\n[meanings]\n"collisions:3" = "hazard"')
    assert ("hazard", 2.5, -2, 3.5, -1) in shapes(editor.read(path))


def test_a_grid_with_no_names_at_all_is_solid_in_the_old_format_too(editor):
    old = editor.int_grid("IntGrid", "..", intGridCsv=[], intGrid=[{"coordId": 1, "v": 0}])
    assert shapes(editor.read(project(editor, old, values=[{}]))) == [(1, -1, 2, 0)]


def test_entities_hang_from_their_pivots_and_are_known_by_tags_and_fields(editor):
    size = {"width": 32, "height": 16}
    route = {"__identifier": "to", "__value": [{"cx": 4, "cy": 1}]}
    entities = [
        {"__identifier": "Player", "px": [24, 32], "__pivot": [0.5, 1], "width": 8, "height": 16},
        {"__identifier": "Urchin", "__tags": ["hazard"], "px": [64, 32], "__pivot": [1, 1]} | size,
        {"__identifier": "Lift", "px": [16, 16], "fieldInstances": [route]} | size,
        {"__identifier": "Mob", "px": [0, 0], "fieldInstances": [route]},
    ]
    layer = editor.int_grid("Entities", ".", intGridCsv=[], entityInstances=entities)
    level = editor.read(project(editor, layer))
    assert level.spawn == (1.5, -2) and level.things[0].path == ((0, 0), (3, 0))
    assert shapes(level) == [(1, -2, 3, -1), ("hazard", 2, -2, 4, -1)]


def test_painted_tiles_are_art_unless_their_layer_or_their_enum_says_more(editor):
    def tiles(*ids):
        return [
            {"px": [16 * at, 0], "src": [16 * n, 0], "t": n, "f": 1} for at, n in enumerate(ids)
        ]

    painting = {"__tilesetDefUid": 5, "intGridCsv": []}
    path = project(
        editor,
        editor.int_grid("Ground", ".", gridTiles=tiles(0, 1), **painting),
        editor.int_grid("Walls", ".", autoLayerTiles=tiles(0, 0, 0, 1), **painting),
        tilesets=[
            {"uid": 5, "relPath": "a.png", "enumTags": [{"enumValueId": "Spikes", "tileIds": [1]}]}
        ],
    )
    level = editor.read(path)
    assert shapes(level) == [(0, -1, 1, 0), ("hazard", 1, -1, 2, 0)]
    back, front = level.art.layers
    assert len(back.cells.rows[0]) == 4 and front.stamps[2][0].picture.area == (16, 0, 16, 16)
    assert front.stamps[2][0].frame.across == (-16, 0)


@pytest.fixture
def worlds(editor):
    def level(name, width):
        return editor.ldtk_level(name, editor.int_grid("Walls", "#" * width))

    editor.save("game/Cellar.ldtkl", level("Cellar", 3))
    apart = {"identifier": "Cellar", "layerInstances": None, "externalRelPath": "game/Cellar.ldtkl"}
    first = {"identifier": "Town", "levels": [level("Start", 1)]}
    second = {"identifier": "Castle", "levels": [level("Start", 2), apart]}
    return editor.save("game.ldtk", {"levels": [], "worlds": [first, second]})


def width_of(level):
    return bounds_of(level.things[0].points).width


@pytest.mark.parametrize(
    ("choice", "width"), [("", 1), ("start", 1), ("Castle.Start", 2), ("cellar", 3), ("2", 3)]
)
def test_a_level_is_chosen_by_name_or_number(editor, worlds, choice, width):
    assert width_of(editor.read(worlds, choice)) == width
    sim = Simulation.load(CHECKOUT, level=f"{worlds}#{choice}")
    assert width_of(sim.snapshot().world.level) == width


def test_the_sidecar_chooses_unless_the_path_does(editor, worlds):
    editor.save("game.ldtk.toml", "level = 1")
    level = editor.read(worlds)
    assert width_of(level) == 2 and "Town.Start, Castle.Cellar" in level.notes[1]
    assert width_of(editor.read(worlds, "0")) == 1
    assert width_of(editor.read(editor.folder / "game/Cellar.ldtkl")) == 3


def test_a_wrong_choice_lists_the_levels_and_a_missing_file_is_named(editor, worlds):
    with pytest.raises(SandboxError, match=r"no level 'Attic'.* Town.Start, Castle.Start"):
        editor.read(worlds, "Attic")
    editor.save("game.ldtk.toml", "\nlevel = 3")
    with pytest.raises(SandboxError, match=r"game.ldtk.toml:2: level: game.ldtk has no level '3'"):
        editor.read(worlds)
    (editor.folder / "game/Cellar.ldtkl").unlink()
    with pytest.raises(SandboxError, match=r"level file 'game/Cellar.ldtkl' is missing"):
        editor.read(worlds, "Cellar")
