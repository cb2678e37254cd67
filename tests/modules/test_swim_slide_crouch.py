from itertools import groupby

import pytest
from pytest import approx

from support.rig import FLOOR, apex, ramp, solid, zone

POOL = solid(-9, -7, 30, 1), solid(4, -6, 17, 6.4), zone(-9, -6, 13, 6, tags=["water"])


def modes(rows):
    return [mode for mode, _ in groupby(row.mode for row in rows)]


@pytest.mark.parametrize("start", [6, 0, -6])
@pytest.mark.sweep(every=2)
def test_a_swimmer_ends_up_floating_at_the_surface(stage, start):
    rows = stage(*POOL, spawn=(0, start), shipped=["swim"]).play("600")
    assert modes(rows) in (["walk", "swim"], ["swim"]) and rows[-1].category == "swimming"
    assert all(row.y + 0.9 == approx(-0.2, abs=0.01) for row in rows[-60:])


def test_a_swimmer_dives_and_leaps_onto_the_bank(stage):
    run = stage(*POOL, spawn=(0, -1.1), shipped=["swim"])
    assert run.play("60 down")[-1].y < -3
    rows = run.play("200 right up", "20 right jump", "60 right")
    assert modes(rows) == ["swim", "walk"] and rows[-1].grounded and rows[-1].y == approx(0.4)


def test_stacked_water_has_one_surface(rig):
    layers = [zone(-9, y, 18, 1, tags=["water"]) for y in range(-6, 0)]
    rows = rig(POOL[0], *layers, spawn=(0, -6), shipped=["swim"]).play("600")
    assert modes(rows) == ["swim"] and rows[-1].y == approx(-1.1, abs=0.01)


def test_crouching_in_shallows_is_not_swimming(rig):
    run = rig(FLOOR, zone(-9, 0, 18, 0.7, tags=["water"]), shipped=["swim", "crouch"])
    assert modes(run.play("30 crouch")) == ["walk"]


def test_a_puddle_is_walked_through(rig):
    assert modes(
        rig(FLOOR, zone(1, 0, 3, 0.5, tags=["water"]), shipped=["swim"]).play("60 right")
    ) == ["walk"]


def test_top_down_water_slows_and_is_jumped_out_of(stage):
    run = stage(zone(1, -9, 30, 18, tags=["water"]), view="top-down", shipped=["swim"])
    assert run.play("120 right")[-1].vx == approx(3.5, abs=0.01)
    rows = run.play("1 jump", "70")
    assert modes(rows) == ["swim", "walk", "swim"] and apex(rows, "z") > 2


@pytest.mark.parametrize(("degrees", "slides"), [(40, False), (50, True), (70, True), (90, False)])
def test_only_slopes_too_steep_to_stand_on_are_slid(stage, degrees, slides):
    hill = solid(2, 0, 9, 8) if degrees == 90 else ramp(degrees, height=8)
    run = stage(FLOOR, hill, spawn=(1.7 if degrees == 90 else 4.5, 8), shipped=["slide"])
    rows = run.play("150")
    assert modes(rows) == (["walk", "slide", "walk"] if slides else ["walk"])
    assert rows[-1].grounded and all(row.facing == (-1, 0) for row in rows if row.mode == "slide")


def test_walking_off_a_ledge_is_no_slide(stage):
    assert modes(
        stage(FLOOR, solid(-3, 0, 4, 3), spawn=(0, 3), shipped=["slide"]).play("300 move=0.1,0")
    ) == ["walk"]


@pytest.mark.parametrize("button", ["crouch", "down"])
def test_a_crouch_lasts_to_the_end_of_a_tunnel(stage, button):
    run = stage(FLOOR, solid(1, 1, 4, 1), shipped=["crouch"])
    assert run.play("30 right")[-1].x == approx(0.7)
    rows = run.play(f"30 right {button}", "20 right jump")
    assert run.motor.height == 0.9 and rows[-1].vx == 3 and modes(rows) == ["walk"]
    assert run.play("70 right")[-1].vx == 6 and run.motor.height == 1.8
