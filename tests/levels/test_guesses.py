"""What is made of a map with no set-up, and how a sidecar changes that."""

import re
import shlex

import pytest

from sandbox import SandboxError, Simulation
from sandbox.levels.polygons import bounds_of
from sandbox.maps.names import NAMES, usual_meaning
from sandbox.maps.sidecar import MEANINGS

from support.programs import sandbox
from support.rig import CHECKOUT

FLOOR = "...... ...... ...... ######"
FULL = "###### ###### ###### ######"
RING = "###### #....# #....# ######"
SIZE = 6, 4


def roles(level):
    return [(thing.kind, *sorted(thing.tags)) for thing in level.things]


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("WALLS", "solid"),
        ("collisionlayer", "solid"),
        ("Wall_shadows", "art"),
        ("Background", "art"),
        ("Player Death Zones", "hazard"),
        ("Don't Touch", "hazard"),
        ("oneWayPlatforms", "one-way"),
        ("Dynamic Items", "prop"),
        ("enemy_spawn", "art"),
        ("PlayerStart", "spawn"),
        ("Start platform", "solid"),
        ("Windows", None),
        ("Tile Layer 1", None),
    ],
)
def test_names(name, meaning):
    assert (usual_meaning([name]) or [None])[0] == meaning


def test_the_nearest_label_decides_but_scenery_stays_scenery(editor):
    tileset = (
        '<tileset firstgid="1"><tile id="0" class="Spikes"/><tile id="1" type="wall"/></tileset>'
    )
    path = editor.side(
        editor.layer("Platforms", "13"),
        editor.layer("One way", ".. 22"),
        editor.layer("Background", "12"),
        editor.layer("Props", "33"),
        editor.layer("Far walls", "33", 'parallaxx="0.5"'),
        tileset=tileset,
    )
    assert roles(editor.read(path)) == [("solid",), ("solid", "one_way"), ("zone", "hazard")]


def test_properties_say_what_is_solid_and_how(editor):
    size = 'width="16" height="16"'
    things = (
        editor.thing(size, collides=True, friction=0.25),
        editor.thing(size, bodyType="static", friction=-1.0),
        editor.thing(size),
        editor.thing(f'name="wall" {size}', solid=False),
        editor.thing(f'name="hero" x="32" {size}', bodyType="dynamic"),
        editor.thing(size, type="wind", tags="up"),
    )
    level = editor.read(editor.side(editor.objects("Ground", *things)))
    assert roles(level) == [("solid",), ("solid",), ("zone", "up", "wind")]
    assert [thing.friction for thing in level.things] == [0.25, None, None]
    assert level.spawn == (2.5, -1) and "friction of bodyType:static is not" in "".join(level.notes)


@pytest.mark.parametrize(
    ("layers", "view", "solids"),
    [
        ({"Ground": FLOOR}, "side", 1),
        ({"Sky": FULL, "Tile Layer 2": FLOOR}, "side", 1),
        ({"Tile Layer 1": FULL, "Tile Layer 2": FLOOR}, "side", 1),
        ({"Walls": RING}, "side", 2),
        ({"Ground": FULL, "Walls": RING}, "top-down", 2 + 4),
        ({"Tile Layer 1": FULL}, "top-down", 4),
    ],
)
def test_the_view_and_what_is_solid_in_it(editor, layers, view, solids):
    level = editor.read(editor.tmx(*(editor.layer(*each) for each in layers.items()), size=SIZE))
    assert (level.view, len(level.things)) == (view, solids)


def test_a_top_down_map_cannot_be_walked_off(editor):
    path = editor.tmx(editor.layer("Floor", FULL), size=SIZE)
    assert editor.play(path, "90 right")[-1].x == pytest.approx(5.7, abs=0.01)


@pytest.mark.parametrize(
    ("drawing", "far_wall"),
    [
        ("######### #.......# #########", 16),
        ("######### #...#...# #...#...# #.......# #########", 16),
        ("######### #...#...# #.......# #.......# #########", 8),
    ],
    ids=["a low corridor", "a low doorway", "room enough"],
)
def test_the_scale_lets_the_character_through(editor, drawing, far_wall):
    path = editor.tmx(editor.layer("Walls", drawing), size=editor.cells(drawing)[1:])
    assert editor.play(path, "150 right")[-1].x == pytest.approx(far_wall - 0.3, abs=0.01)


def test_a_tall_hero_sets_the_scale(editor):
    hero = editor.objects("a", '<object type="hero" x="16" y="-16" width="32" height="64"/>')
    level = editor.read(editor.tmx(editor.layer("Ground", FLOOR), hero, size=SIZE))
    assert level.spawn == pytest.approx((0.9, -1.35))


def test_with_no_spawn_the_start_is_in_the_open_and_safe(editor):
    walls = "########## #.#......# #.#......# #.#......# ##########"
    spikes = ".......... .......... .......... ...###.... .........."
    path = editor.side(editor.layer("Walls", walls), editor.layer("Spikes", spikes), size=(10, 5))
    rows = editor.play(path, "10")
    assert {(row.x, round(row.y, 4), row.grounded) for row in rows} == {(6.5, -4, True)}


def test_a_ladder_is_climbed_and_its_top_is_stood_on(editor):
    path = editor.side(
        editor.layer("Ground", "#.# ... ... ###"),
        editor.layer("Ladders", ".#. .#. .#. ..."),
        editor.objects("a", '<object name="player" x="24" y="48"/>'),
    )
    last = editor.play(path, "90 up", "30")[-1]
    assert (last.y, last.grounded) == (pytest.approx(0, abs=1e-4), True)


def test_what_is_printed_is_a_sidecar_that_changes_nothing(editor):
    path = editor.tmx(
        editor.layer("Ground &quot;1&quot;&#10;", FLOOR),
        editor.layer("Mystery", "#"),
        editor.layer("Hills", "2"),
        editor.objects("Things", '<object type="exit"/><object name="chest"/>'),
        size=SIZE,
    )
    level = editor.read(path)
    assert "# Ignored, apart from any art: Mystery (1 tile), chest (1 object)" in level.notes
    editor.save("map.tmx.toml", "\n".join(level.notes).replace("# spawn", "spawn"))
    assert editor.read(path) == level


def test_a_sidecar_overrides_everything(editor):
    sidecar = """
        View = "Top_Down"
        scale = 0.5
        spawn = [2, 3]
        [meanings]
        walls = "ignore"
        "set:2" = { is = "zone", tags = ["mud"], friction = 0.3 }
        Mystry = "solid"
    """
    path = editor.tmx(editor.layer("Walls", "2"), editor.layer("Mystery", ".3"), sidecar=sidecar)
    level = editor.read(path)
    *fence, mud = level.things
    assert (level.view, level.spawn, len(fence)) == ("top-down", (1, -1.5), 4)
    assert (mud.tags, mud.friction, bounds_of(mud.points)) == ({"mud"}, 0.3, (0.5, -0.5, 1, 0))
    assert "'Mystry', which is not in this level; did you mean 'Mystery'?" in "".join(level.notes)


@pytest.mark.parametrize(
    ("sidecar", "message"),
    [
        ("\nscael = 1", "2: scael: unknown key 'scael'; did you mean 'scale'?"),
        ("scale = 0", "1: scale: must be from 0.05 to 100"),
        ("scale = 0,5", "1: write decimals with a point"),
        ('[meanings]\n"Tile Layer 1" = "sold"', "2: meanings.Tile Layer 1: unknown meaning 'sold'"),
        ('[meanings]\na = "art"\n"set:1" = 3', "3: meanings.set:1: must be a meaning in quotes"),
        ('[meanings]\nview = "side"', "write it above [meanings]"),
        ('[meanings]\na = { is = "prop", mass = nan }', "2: meanings.a.mass: must be from"),
        ("[meanings]\na = { mass = 1 }", "2: meanings.a: needs a meaning"),
    ],
)
def test_a_sidecars_mistakes_have_a_line_and_a_cause(editor, sidecar, message):
    with pytest.raises(SandboxError, match=rf"map\.tmx\.toml:.*{re.escape(message)}"):
        editor.read(editor.tmx(editor.layer("Walls", "#"), sidecar=sidecar))


def test_the_manual_has_every_word_and_a_sidecar_that_loads(editor):
    page = (CHECKOUT / "docs/maps.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([a-z-]+)` \| ([a-z ,]+) \|", page, re.MULTILINE)
    documented = [(meaning, word) for meaning, words in rows for word in words.split(", ")]
    assert documented == [(meaning, word) for meaning, words in NAMES for word in words.split()]
    assert [meaning for meaning in MEANINGS if f"`{meaning}`" not in page] == []
    (sidecar,) = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    level = editor.ldtk_level("Cellar", editor.int_grid("Trees", "#"))
    editor.save("game.ldtk.toml", sidecar)
    assert editor.read(editor.save("game.ldtk", {"levels": [level]})).view == "top-down"


def test_the_manuals_commands_open_maps(editor, tmp_path):
    page = (CHECKOUT / "docs/maps.md").read_text(encoding="utf-8")
    editor.tmx(editor.layer("Walls", "###")).rename(tmp_path / "cave.tmx")
    cellar = editor.ldtk_level("Cellar", editor.int_grid("Walls", "###"))
    editor.save("world.ldtk", {"levels": [cellar]})
    for line in re.findall(r"^movement-sandbox (.*)", page, re.MULTILINE):
        flags = shlex.split(line, comments=True)
        done = sandbox(*flags, "--ticks", 1, cwd=tmp_path, SDL_VIDEODRIVER="dummy")
        assert done.returncode == 0 and re.search('Walls.* = "solid"', done.stderr)
    assert Simulation.load(tmp_path, "cave.tmx").notes


SPIKY = (
    '<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" columns="4">'
    '<tile id="0"><properties><property name="collides" type="bool" value="true"/></properties>'
    '</tile><tile id="1"><properties><property name="collides" type="bool" value="true"/>'
    '<property name="isSpike" type="bool" value="true"/></properties></tile></tileset>'
)


def test_pasting_what_is_printed_changes_nothing(editor):
    moving = editor.objects(
        "Moving", editor.thing('name="platform" width="16" height="16"', spin=9)
    )
    still = editor.objects("Still", editor.thing('name="platform" x="64" width="16" height="16"'))
    path = editor.side(editor.layer("Main", "..2. ####"), moving, still, tileset=SPIKY)
    guessed = editor.read(path)
    editor.save("map.tmx.toml", "\n".join(guessed.notes))
    assert editor.read(path) == guessed and any("hazard" in t.tags for t in guessed.things)


def test_a_layer_above_the_player_is_art_and_a_sign_of_top_down(editor):
    room = "........ " + "#......# " * 6 + "########"
    level = editor.read(editor.tmx(editor.layer("Walls", room), editor.layer("Above player", room)))
    assert level.view == "top-down" and len(level.art.layers) == 2
    assert 1 < level.spawn[0] < 7 and -7 < level.spawn[1] < -1


def test_sky_platforms_are_solid_and_the_plain_spawn_is_the_players(editor):
    marks = editor.objects(
        "Things",
        editor.thing('name="zombie_spawn" x="8" y="32"'),
        editor.thing('name="spawn" x="56" y="32"'),
    )
    level = editor.read(editor.side(editor.layer("Sky Platforms", ".... .... ####"), marks))
    assert level.spawn == (3.5, -2) and "nothing else is solid" not in "".join(level.notes)


def test_a_sidecars_spawn_and_goal_are_for_its_own_level(editor):
    levels = [editor.ldtk_level(name, editor.int_grid("Walls", "... ... ###")) for name in "AB"]
    path = editor.save("game.ldtk", {"levels": levels})
    editor.save("game.ldtk.toml", 'level = "B"\nscale = 1\nspawn = [2.5, 2]\ngoal = [1, 1]')
    for choice, is_its_own in ((None, True), ("1", True), ("A", False)):
        level = editor.read(path, choice)
        assert any("goal" in thing.tags for thing in level.things) is is_its_own
        assert (level.spawn == (2.5, -2)) is is_its_own
