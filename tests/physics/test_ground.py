"""Ground, walls and slopes: the faults that character controllers are known for."""

import math
from itertools import pairwise

import pytest
from pytest import approx

from support.rig import FLOOR, air_ticks, apex, ramp, solid

OFFSETS = [step / 20 for step in range(20)]
TILES = [solid(x, -1, 1, 1) for x in range(-2, 58)]


@pytest.fixture
def stage(any_way_up):
    return any_way_up


@pytest.mark.sweep(every=3)
def test_seams_between_tiles_are_not_felt(stage):
    run = stage(*TILES)
    for offset in OFFSETS:
        run.teleport(offset, 0)
        rows = run.play("540 right")
        assert all(row.grounded and row.wall is None for row in rows)
        assert all(b.x - a.x == approx(0.1, rel=0.01) for a, b in pairwise(rows))


def test_seams_in_a_slope_and_a_ceiling_are_not_felt(stage):
    slope = [
        solid(polygon=[[x, -9], [x + 1, -9], [x + 1, (x + 1) / 2], [x, x / 2]])
        for x in range(-2, 30)
    ]
    rows = stage(*slope).play("200 right")
    assert all(row.grounded and math.hypot(row.vx, row.vy) == approx(6) for row in rows)
    roof = [solid(x, 2, 1, 1) for x in range(-2, 30)]
    rows = stage(FLOOR, *roof).play(*["5 right jump", "5 right"] * 20)
    assert all(row.vx == approx(6) for row in rows)


@pytest.mark.parametrize("floor", [[FLOOR], TILES, [solid(-5, -0.1, 10, 0.1)]])
@pytest.mark.parametrize("x", [0, 0.1, 0.5])
def test_spawning_in_the_floor_comes_out_on_top(stage, floor, x):
    rows = stage(*floor, spawn=(x, -0.4)).play("30")
    assert rows[4].grounded and rows[4].y == approx(0, abs=1e-3)
    assert abs(rows[-1].x - x) < 0.05 and apex(rows) < 1e-3


def test_standing_and_creeping_are_grounded_from_the_first_tick(stage):
    run = stage(*TILES)
    assert run.motor.grounded
    rows = run.play("600", f"1500 move={0.05 / 6},0")
    assert all(row.grounded and abs(row.y) < 1e-9 for row in rows)
    assert rows[-1].x == approx(1.25)


def test_a_drop_onto_a_ramp_does_not_drift(stage):
    rows = stage(FLOOR, ramp(30), spawn=(5, 4.8)).play("660")
    landed = next(row for row in rows if row.grounded)
    assert math.dist((landed.x, landed.y), (rows[-1].x, rows[-1].y)) < 0.01
    assert rows[-1].x == approx(5)


@pytest.mark.parametrize("speed", [1, 6, 20, 50])
@pytest.mark.parametrize("degrees", [10, 35, 45])
@pytest.mark.sweep(every=4)
def test_slopes_and_crests_keep_the_feet_down(stage, speed, degrees):
    length = 2 / math.tan(math.radians(degrees))
    peak = solid(polygon=[[2, 0], [2 + 2 * length, 0], [2 + length, 2]])
    for hill in (peak, ramp(degrees, height=2)):
        ticks = round((4 + 2.5 * length) / speed * 60)
        rows = stage(FLOOR, hill, tune={"walk.speed": speed}).play(
            f"{ticks} right", f"{ticks} left"
        )
        assert all(row.grounded for row in rows)
        assert apex(rows) > 1.4


def test_a_jump_works_on_every_tick_of_a_slope(stage):
    run = stage(FLOOR, ramp(35, height=2), tune={"jump.coyote_time": 0, "jump.buffer_time": 0})
    for direction in ("right", "left"):
        for _ in range(70):
            saved = run.simulation.snapshot()
            assert run.play(f"1 {direction} jump")[0].vy > 9
            run.simulation.restore(saved)
            run.play(f"1 {direction}")


@pytest.mark.parametrize("speed", [0.5, 6, 30])
@pytest.mark.parametrize(("degrees", "climbs"), [(45, True), (46, True), (47, False), (70, False)])
@pytest.mark.sweep(every=2)
def test_slope_limit_decides_who_reaches_the_top(stage, degrees, climbs, speed):
    run = stage(FLOOR, ramp(degrees, start=0.5, height=2), tune={"walk.speed": speed})
    top = apex(run.play(f"{round(240 / speed) + 20} right"))
    assert top == approx(2) if climbs else top <= 0.3


def test_jumping_at_a_steep_slope_gains_no_more_than_a_jump(stage):
    rows = stage(FLOOR, ramp(55, height=20)).play(*["3 right jump", "3 right"] * 60)
    assert apex(rows) < 2.01


@pytest.mark.parametrize("speed", [0.05, 0.5, 6, 40])
@pytest.mark.parametrize(
    ("riser", "mounts"), [(0.05, True), (0.25, True), (0.3, True), (0.31, False), (0.35, False)]
)
@pytest.mark.sweep(every=2)
def test_step_height_decides_what_is_a_step(stage, speed, riser, mounts):
    run = stage(FLOOR, solid(0.35, 0, 100, riser), tune={"walk.speed": speed})
    rows = run.play(f"{round(30 / speed) + 5} right")
    assert rows[-1].y == approx(riser if mounts else 0, abs=1e-4)
    assert all(row.grounded for row in rows)


@pytest.mark.parametrize(("width", "step"), [(0.2, 0.3), (0.6, 0.6), (1.2, 0.3)])
@pytest.mark.parametrize("speed", [0.5, 6])
@pytest.mark.sweep(every=3)
def test_steps_work_for_any_size_of_body(stage, width, step, speed):
    tune = {"body.width": width, "body.step_height": step, "walk.speed": speed}
    for riser, height in ((step - 0.02, step - 0.02), (step + 0.03, 0)):
        rows = stage(FLOOR, solid(1, 0, 99, riser), tune=tune).play("180 right")
        assert rows[-1].y == approx(height, abs=1e-4)


@pytest.mark.parametrize("tread", [0.2, 0.3, 1])
@pytest.mark.parametrize("speed", [0.5, 6, 20])
@pytest.mark.sweep(every=5)
def test_stairs_are_walked_up_and_down_and_stood_on(stage, tread, speed):
    stairs = [solid(1 + tread * i, 0, 50, 0.25 * (i + 1)) for i in range(8)]
    ticks = round((2 + 8 * tread) / speed * 80)
    run = stage(FLOOR, *stairs, tune={"walk.speed": speed})
    half = run.play(f"{ticks // 3} right", "30")
    assert half[-1].x == half[-30].x and half[-1].y == approx(half[-30].y, abs=1e-5)
    rows = half + run.play(f"{ticks} right", f"{2 * ticks} left")
    assert apex(rows) == approx(2) and rows[-1].y == approx(0, abs=1e-6)
    assert air_ticks(rows) == 0


@pytest.mark.parametrize("speed", [0.5, 6])
def test_a_low_sloping_lip_is_a_step(stage, speed):
    rows = stage(FLOOR, ramp(60, start=1, height=0.25), tune={"walk.speed": speed}).play(
        "240 right"
    )
    assert rows[-1].y == approx(0.25)


@pytest.mark.parametrize("lean", [0, 0.5, -0.5])
def test_pushing_at_a_wall_does_not_change_a_jump(stage, lean):
    free = air_ticks(stage(FLOOR).play("90 jump"))
    wall = solid(polygon=[[1, 0], [5, 0], [5, 10], [1 + lean, 10]])
    rows = stage(FLOOR, wall).play("90 right jump")
    assert abs(air_ticks(rows) - free) <= 2
    assert lean < 0 or apex(rows) == approx(2, rel=0.01)  # An overhang does bump the head.


def test_falling_past_stacked_boxes_never_rises_or_sticks(stage):
    boxes = [solid(0.3, y, 1, 1) for y in range(4)]
    rows = stage(FLOOR, *boxes, spawn=(0, 2.9)).play("40 right")
    assert all(b.y <= a.y + 1e-9 for a, b in pairwise(rows))
    assert air_ticks(rows) == air_ticks(stage(FLOOR, spawn=(0, 2.9)).play("40"))


@pytest.mark.parametrize(("left", "right"), [(70, 70), (50, 85), (60, 90), (55, 100)])
@pytest.mark.parametrize("offset", [0, 0.2])
def test_a_steep_v_is_somewhere_to_rest_and_jump_from(stage, left, right, offset):
    a, b = (1.5 / math.tan(math.radians(angle)) for angle in (left, right))
    faces = (
        solid(polygon=[[0, 0], [-a, 1.5], [-9, 1.5], [-9, 0]]),
        solid(polygon=[[0, 0], [9, 0], [9, 1.5], [b, 1.5]]),
    )
    run = stage(*faces, spawn=((b - a) / 2 + offset, 2))
    rest = run.play("120")[-30:]
    assert all(row.grounded and row.y == approx(rest[0].y) and row.vy == 0 for row in rest)
    assert run.play("20 jump", "50 left")[-1].y == approx(1.5)


def test_a_steep_face_is_slid_down_at_the_rate_of_a_frictionless_slope(stage):
    rows = stage(FLOOR, ramp(60, height=40), spawn=(2 + 30 / math.sqrt(3), 30)).play("60")
    assert rows[-1].vy == approx(-25 * 0.75, rel=0.03)


@pytest.mark.parametrize("speed", [20, 50, 200])
@pytest.mark.sweep(every=2)
def test_a_thin_wall_is_never_crossed(stage, speed):
    run = stage(FLOOR, solid(10, 0, 0.1, 9), tune={"walk.speed": speed})
    for offset in OFFSETS:
        for buttons in ("right", "right jump"):
            run.teleport(offset * speed / 60, 0)
            assert max(row.x for row in run.play(f"50 {buttons}")) == approx(9.7)


@pytest.mark.parametrize("rate", [30, 60, 120, 144, 240])
@pytest.mark.parametrize(
    "feel", [{}, {"fall.multiplier": 2, "fall.apex_speed": 3, "fall.apex_gravity": 0.5}]
)
def test_a_jump_is_as_high_at_every_tick_rate(stage, rate, feel):
    assert apex(stage(FLOOR, rate=rate, tune=feel).play(f"{rate} jump")) == approx(2, rel=0.002)


def test_a_ledge_is_level_to_its_very_edge(stage):
    run = stage(solid(-5, -5, 5, 5), spawn=(0.15, 0))
    assert run.play("60")[-1].x == approx(0.15)
    assert run.motor.grounded and run.motor.ground.angle == 0


def test_a_concave_polygon_keeps_its_hollow(stage):
    cup = [[-3, -1], [3, -1], [3, 4], [2, 4], [2, 0], [-2, 0], [-2, 4], [-3, 4]]
    for outline in (cup, cup[::-1]):
        row = stage(solid(polygon=outline), spawn=(0, 6)).play("60", "60 right")[-1]
        assert (row.x, row.y) == approx((1.7, 0), abs=1e-6)
        assert row.wall.angle == approx(90)


def test_a_round_hill_is_walked_over(stage):
    rows = stage(FLOOR, solid(circle=[6, -4, 5])).play("130 right")
    assert air_ticks(rows) == 0 and apex(rows) == approx(1, abs=0.01) and rows[-1].x > 11


@pytest.mark.parametrize(("correction", "height"), [(0, 0.4), (0.4, 2)])
def test_corner_correction_saves_a_jump_that_only_just_catches(stage, correction, height):
    run = stage(FLOOR, solid(-0.05, 2.2, 4, 1), tune={"body.corner_correction": correction})
    assert apex(run.play("40 jump")) == approx(height, abs=0.02)
