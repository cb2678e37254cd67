import pytest
import shapely
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sandbox.maps import merging

DRAWINGS = st.lists(st.text("..###2", min_size=9, max_size=9), min_size=1, max_size=14)


def drawn_area(rows):
    def tile(x, y, kind):
        slope = shapely.Polygon([(x, y - 1), (x + 1, y - 1), (x + 1, y)])
        return slope if kind == "2" else shapely.box(x, y - 1, x + 1, y)

    cells = ((x, -y, kind) for y, row in enumerate(rows) for x, kind in enumerate(row))
    return shapely.union_all([tile(*cell) for cell in cells if cell[2] != "."])


@given(rows=DRAWINGS, name=st.sampled_from(["walls", "water"]))
@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
def test_outlines_cover_just_what_was_drawn_and_only_once(editor, rows, name):
    level = editor.read(editor.side(editor.layer(name, " ".join(rows))))
    outlines, drawn = [shapely.Polygon(thing.points) for thing in level.things], drawn_area(rows)
    assert all(len(thing.points) <= merging.MOST_CORNERS for thing in level.things)
    assert sum(outline.area for outline in outlines) == pytest.approx(drawn.area)
    assert shapely.union_all(outlines).symmetric_difference(drawn).area < 1e-9


def test_a_floor_in_two_layers_and_its_ramp_are_one_outline(editor):
    ramp = "......2 .....2# ....2## ...####"
    path = editor.side(editor.layer("walls", ramp), editor.layer("ground", "... ... ... ###"))
    (hill,) = editor.read(path).things
    assert set(hill.points) == {(0, -3), (4, -3), (7, 0), (7, -4), (0, -4)}


@pytest.mark.parametrize("most_welded", [merging._MOST_WELDED, 0])
def test_a_long_ramp_is_run_up_without_a_stumble(editor, monkeypatch, most_welded):
    monkeypatch.setattr(merging, "_MOST_WELDED", most_welded)
    rows = ["." * (15 - n) + "2" + "#" * n for n in range(12)]
    player = editor.objects("a", '<object name="player" x="8" y="192"/>')
    path = editor.side(editor.layer("walls", " ".join([*rows, "#" * 16])), player)
    run = editor.play(path, "150 right")[20:]
    assert run[-1].y > -5 and all(row.grounded and row.vx > 4 for row in run)


def test_a_box_drawn_a_little_off_its_tile_still_merges(editor):
    shape = '<object x="0.2" y="-0.1" width="15.7" height="8.1"/>'
    tileset = (
        f'<tileset firstgid="1"><tile id="0"><objectgroup>{shape}</objectgroup></tile></tileset>'
    )
    (slab,) = editor.read(editor.side(editor.layer("walls", "####"), tileset=tileset)).things
    assert set(slab.points) == {(0, 0), (4, 0), (4, -0.5), (0, -0.5)}
