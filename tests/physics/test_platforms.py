"""One-way, moving and spinning solids, and conveyors."""

import math

import pytest
from pytest import approx

from support.rig import FLOOR, air_ticks, apex, prop, respawned, solid, zone


@pytest.fixture
def stage(any_way_up):
    return any_way_up


def one_way(top, thickness=0.2, left=-3, width=6, **keys):
    return solid(left, top - thickness, width, thickness, one_way=True, **keys)


@pytest.mark.parametrize("platform", [one_way(2.3), one_way(2.05, 1.5), one_way(2.5, 1)])
def test_a_one_way_that_is_not_cleared_is_fallen_out_of(stage, platform):
    rows = stage(FLOOR, platform).play("70 jump")
    assert apex(rows) == approx(2, rel=0.01)
    assert all(row.y < 1e-6 for row in rows if row.grounded) and rows[-1].grounded


def test_feet_inside_a_row_of_one_way_tiles_do_not_catch_on_the_next(stage):
    tiles = [one_way(2.04, 1, left=x / 2, width=0.5) for x in range(-4, 30)]
    run = stage(FLOOR, *tiles)
    for offset in range(10):
        run.teleport(offset / 20, 0)
        assert all(row.y < 1e-6 for row in run.play("60 right jump", "1") if row.grounded)


def test_a_one_way_just_overhead_does_not_stop_a_jump(stage):
    rows = stage(FLOOR, one_way(1.92, 0.1)).play("70 jump")
    assert apex(rows) == approx(2, rel=0.01) and rows[-1].y == approx(1.92)


@pytest.mark.parametrize("x", [0, 3.1])
def test_down_and_jump_drops_one_floor_only(stage, x):
    run = stage(FLOOR, one_way(2, width=9), one_way(3), spawn=(x, 3))
    assert run.play("20", "60 down jump")[-1].y == approx(2)


def test_down_and_jump_on_solid_ground_is_a_jump(stage):
    assert apex(stage(FLOOR, one_way(0)).play("30 down jump")) == approx(2, rel=0.01)


def test_a_one_way_slope_is_walked_up_and_passed_from_behind(stage):
    slope = solid(polygon=[[2, 0], [8, 0], [8, 3]], one_way=True)
    assert stage(FLOOR, slope).play("70 right")[-1].y > 2
    assert apex(stage(FLOOR, slope, spawn=(10, 0)).play("120 left")) < 0.01


@pytest.mark.parametrize("passable", [False, True])
@pytest.mark.parametrize(("speed", "ticks"), [(3, 3600), (30, 300)])
@pytest.mark.sweep(every=6)
def test_a_lift_is_ridden_without_a_gap(stage, passable, speed, ticks):
    lift = solid(
        -1, -0.2, 2, 0.2, name="lift", path=[[0, 0], [0, 6]], speed=speed, one_way=passable
    )
    for row in stage(lift).play(str(ticks)):
        assert row.grounded and row.y == approx(row.things["lift"][1] + 0.1, abs=1e-3)


def test_a_platform_that_reverses_carries_without_slip(stage):
    ferry = solid(-1, -0.4, 2, 0.4, name="ferry", path=[[0, 0], [4, 1], [5, -2]], speed=3)
    for row in stage(ferry).play("900"):
        assert row.grounded and row.x == approx(row.things["ferry"][0], abs=1e-3)


def test_a_spinning_platform_carries_without_slip(stage):
    run = stage(solid(-4, -0.4, 8, 0.4, name="wheel", spin=10), spawn=(2, 0))
    anchor = run.motor.ground.thing.anchor(run.motor.ground.point)
    assert air_ticks(run.play("240")) == 0
    assert run.motor.ground.angle == approx(40)
    assert run.motor.ground.point.get_distance(anchor.position) < 0.002


def test_a_conveyor_carries_the_body(stage):
    run = stage(solid(-9, -1, 60, 1, conveyor=2))
    row = run.play("180")[-1]
    assert (row.x, row.vx) == approx((6, 2)) and run.motor.velocity == (0, 0)


@pytest.mark.parametrize("side", [1, -1])
def test_a_conveyor_carries_props(rig, side):
    row = rig(solid(-9, -1, 60, 1, conveyor=2), prop(5, 0, 1, 1, name="crate"), side=side).play(
        "180"
    )[-1]
    assert row.things["crate"][0] == approx(11.5, abs=0.3)


@pytest.mark.parametrize("ground", [{"path": [[0, 0], [90, 0]], "speed": 3}, {"conveyor": 3}])
def test_a_jump_takes_the_grounds_velocity_once(stage, ground):
    rows = stage(solid(-5, -1, 20, 1, **ground), tune={"walk.air_acceleration": 0}).play(
        "10", "80 jump"
    )
    assert all(row.vx == approx(3) for row in rows)
    assert rows[-1].grounded and rows[-1].x == approx(4.5, abs=1e-3)


def test_a_jump_from_a_rising_lift_takes_its_speed_once(stage):
    rows = stage(solid(-5, -1, 10, 1, path=[[0, 0], [0, 90]], speed=3)).play("10", "60 jump")
    assert apex(rows[:45]) == approx(0.5 + 13**2 / 50, rel=0.01)


@pytest.mark.parametrize("speed", [0.5, 3, 60])
@pytest.mark.parametrize("thickness", [0.1, 2])
def test_a_squeeze_against_a_wall_crushes(stage, speed, thickness):
    press = solid(-1 - thickness, 0, thickness, 3, path=[[0, 0], [9, 0]], speed=speed)
    rows = stage(FLOOR, solid(2, 0, 0.1, 3), press).play(str(round(3 / speed * 60) + 2))
    assert max(row.x for row in rows) <= 1.7 + 1e-6
    assert "crushed" in [row.last_death for row in rows]


def test_a_lift_crushes_against_a_ceiling_but_a_one_way_lift_lets_go(stage):
    for passable in (False, True):
        lift = solid(-1, -0.2, 2, 0.2, path=[[0, 0], [0, 6]], one_way=passable)
        rows = stage(solid(-9, -2, 18, 1), lift, solid(-5, 4, 10, 1)).play("130")
        assert apex(rows) <= 2.2 + 1e-6
        assert respawned(rows) is not passable


def test_a_pusher_moves_the_body_over_a_kerb_and_through_a_loose_crate(stage):
    pusher = solid(-2, 0.6, 1, 2, path=[[0, 0], [20, 0]], speed=2)
    for obstacle in (solid(1, 0, 30, 0.28), prop(1, 0, 1, 1, mass=10)):
        rows = stage(FLOOR, pusher, obstacle).play("180")
        assert not respawned(rows) and rows[-1].x == approx(5.3, abs=0.02)


def test_a_rising_one_way_picks_the_body_up_and_a_falling_one_leaves_it(stage):
    rows = stage(FLOOR, one_way(-0.5, path=[[0, 0], [0, 3]], speed=3)).play("130")
    assert apex(rows) == approx(2.5) and rows[-1].y == approx(0, abs=1e-6)
    assert air_ticks(rows) == 0


def test_hazards_respawn_at_the_last_checkpoint_at_any_speed(stage):
    for speed in (6, 200):
        things = FLOOR, zone(3, 0, 2, 2, tags=["checkpoint"]), zone(9, 0, 0.05, 2, tags=["hazard"])
        rows = stage(*things, tune={"walk.speed": speed}).play("120 right")
        assert max(row.x for row in rows) < 9 and respawned(rows, (4, 0))


def test_a_solid_hazard_and_a_long_fall_respawn(stage):
    assert respawned(stage(FLOOR, solid(3, 0, 1, 1, tags=["hazard"])).play("60 right"))
    assert respawned(stage(solid(-1, -1, 2, 1)).play("30 right", "150"))


def test_ice_scales_how_quickly_the_body_can_stop(stage):
    rows = stage(solid(-9, -1, 99, 1, friction=0.1)).play("120 right", "120")
    assert rows[29].vx == approx(3) and rows[-1].x - rows[119].x == approx(3, rel=0.03)
    run = stage(solid(-9, -1, 99, 1, friction=0))
    run.push(2)
    assert run.play("60 left")[-1].vx == approx(2) and math.isfinite(run.now.x)


@pytest.mark.parametrize("speed", [-3, 1, 8])
def test_a_moving_one_way_is_dropped_through(stage, speed):
    lift = one_way(0, name="lift", path=[[0, 0], [0, math.copysign(60, speed)]], speed=abs(speed))
    row = stage(lift).play("10", "20 down jump")[-1]
    assert not row.grounded and row.y < row.things["lift"][1] - 1


@pytest.mark.parametrize(
    ("thing", "spawn"),
    [
        (solid(polygon=[[-3, 0], [0, 6], [0, 0]], path=[[0, 0], [9, 0]], speed=0.01), (-1, 4.5)),
        (solid(circle=[0, 3, 3]), (2.5, 5.2)),
        (solid(-5, 0, 5, 2), (0.23, 2)),
    ],
    ids=["moving", "round", "edge"],
)
def test_any_steep_surface_is_slid_off_alike_at_every_tick_rate(stage, thing, spawn):
    falls = (stage(FLOOR, thing, spawn=spawn, rate=rate).play(str(2 * rate)) for rate in (30, 240))
    slow, fast = (air_ticks(rows) / len(rows) * 2 for rows in falls)
    assert fast == approx(slow, abs=0.07) and fast < 1
