import math
from functools import partial

import pytest
from pytest import approx

from support.rig import air_ticks, apex, prop, respawned, solid, zone


@pytest.fixture
def arena(stage):
    return partial(stage, view="top-down")


def test_a_wall_is_slid_along(arena):
    tiles = [solid(x, 1, 1, 1) for x in range(-2, 20)]
    rows = arena(*tiles).play(f"200 move={2 / 6},{4 / 6}")
    assert all((row.vx, row.vy) == approx((2, 0)) for row in rows[20:])
    assert rows[-1].x == approx(200 / 30)


def test_velocity_into_a_wall_or_a_corner_is_zero(arena):
    rows = arena(solid(2, -5, 1, 10)).play("30 right")
    assert all(row.vx == 0 for row in rows[18:]) and rows[-1].wall.angle == 90
    jaws = [solid(polygon=[[0, 2 * s], [6, 0], [9, 0], [9, 2 * s]]) for s in (1, -1)]
    rows = arena(*jaws).play("90 move=1,0.1")[-10:]
    assert all((row.vx, row.vy, row.x) == approx((0, 0, rows[0].x), abs=1e-6) for row in rows)


@pytest.mark.parametrize("stick", ["right up", "move=1,1"])
def test_a_diagonal_is_no_faster(arena, stick):
    row = arena().play(f"60 {stick}")[-1]
    assert math.hypot(row.vx, row.vy) == approx(6) == math.hypot(row.x, row.y)


@pytest.mark.parametrize("speed", [6, 60])
def test_a_pit_is_cleared_by_a_jump_and_fallen_into_by_a_walk(arena, speed):
    pit, tune = zone(2, -5, 0.7, 10, tags=["pit"]), {"walk.speed": speed}
    jump = arena(pit, tune=tune).play("60 right jump")
    assert jump[-1].x == approx(speed) and apex(jump, "z") == approx(2, rel=0.01)
    walk = arena(pit, tune=tune).play("60 right")
    assert respawned(walk) and max(row.x for row in walk) < 2.8


def test_a_low_wall_is_cleared_by_a_jump_and_stops_a_walk(arena):
    wall = solid(2, -5, 0.5, 10, top=0.8)
    assert arena(wall).play("60 right jump")[-1].x == approx(6)
    assert arena(wall).play("60 right")[-1].x == approx(1.7)
    assert arena(solid(2, -5, 0.5, 10, top=2.1)).play("60 right jump")[-1].x == approx(1.7)


def test_a_low_wall_is_landed_on_and_walked_off(arena):
    run = arena(solid(2, -5, 4, 10, top=0.8))
    row = run.play("35 right jump", "30")[-1]
    assert row.grounded and row.z == approx(0.8)
    assert run.play("60 right")[-1].z == 0


def test_low_steps_are_walked(arena):
    rows = arena(*(solid(1 + i, -2, 9, 4, top=0.25 * (i + 1)) for i in range(4))).play(
        "60 right", "70 left"
    )
    assert apex(rows, "z") == 1 and rows[-1].z == 0 and air_ticks(rows) == 0


def test_a_ferry_and_a_turntable_carry(arena):
    ferry = solid(-1, -1, 2, 2, top=0, name="ferry", path=[[0, 0], [6, 2]], speed=3)
    for row in arena(zone(-9, -9, 30, 18, tags=["pit"]), ferry).play("600"):
        assert (row.x, row.y) == approx(row.things["ferry"][:2], abs=1e-3)
    row = arena(solid(circle=[0, 0, 3], top=0.1, spin=90), spawn=(2, 0)).play("60")[-1]
    assert (row.x, row.y) == approx((0, 2), abs=1e-3)


def test_zones_make_the_floor_move_and_slip(arena):
    run = arena(zone(-9, -9, 30, 30, conveyor=[2, 1]), prop(4, 0, 1, 1, name="crate"))
    row = run.play("120")[-1]
    assert (row.x, row.y, row.vx) == approx((4, 2, 2))
    assert row.things["crate"][:2] == approx((8.5, 2.5), abs=0.3)
    assert arena(zone(-9, -9, 30, 30, friction=0.1)).play("30 right")[-1].vx == approx(3)


def test_a_moving_wall_pushes_and_then_crushes(arena):
    rows = arena(solid(-2, -3, 1, 6, path=[[0, 0], [9, 0]]), solid(2, -3, 0.1, 6)).play("95")
    assert max(row.x for row in rows) == approx(1.7, abs=0.04) and respawned(rows)


def test_a_hazard_is_jumped_only_if_it_has_a_top(arena):
    for keys, dies in (({}, True), ({"top": 0.3}, False)):
        assert (
            respawned(arena(zone(2, -3, 1, 6, tags=["hazard"], **keys)).play("50 right jump"))
            is dies
        )


def test_a_crate_pushed_into_a_pit_is_gone(arena):
    rows = arena(prop(1, -0.5, 1, 1, name="crate"), zone(4, -3, 3, 6, tags=["pit"])).play(
        "40 right", "20"
    )
    assert rows[-1].things == {}


def test_a_conveyed_crate_shoves_only_the_dynamic_body(arena, body):
    rows = arena(zone(-9, -2, 8.5, 4, conveyor=[6, 0]), prop(-6, -0.5, 1, 1, mass=200)).play("120")
    assert rows[-1].x > 0.3 if body == "dynamic" else rows[-1].x == 0
