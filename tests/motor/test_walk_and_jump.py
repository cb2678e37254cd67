import math

import pytest
from pytest import approx

from support.rig import FLOOR, air_ticks, apex, solid

LEDGE = solid(-9, -1, 9, 1)


def test_an_empty_character_has_the_documented_values(rig):
    run = rig(FLOOR, tune={"walk.speed": 4, "walk.air_control": 0.3})
    assert [
        run.play(line)[-1].vx for line in ("1 right", "1 right sprint", "1", "5 left jump")
    ] == approx([4, 8, 0, -1.2])
    assert run.now.facing == (-1, 0)


def test_states_follow_a_jump(rig):
    states = [row.state for row in rig(FLOOR).play("2", "2 right", "60 jump")]
    assert list(dict.fromkeys(states)) == ["idle", "walking", "jumping", "falling"]


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_smoothing_is_one_curve_at_every_tick_rate(rig, rate):
    row = rig(FLOOR, rate=rate, tune={"walk.accel_lerp": 0.1}).play(f"{rate // 6} right")[-1]
    assert row.vx == approx(6 * (1 - 0.9**10))


def test_each_cap_governs_its_own_case(rig):
    caps = {
        "acceleration": 12,
        "deceleration": 30,
        "air_acceleration": 6,
        "overspeed_deceleration": 3,
    }
    run = rig(FLOOR, tune={f"walk.{key}": cap for key, cap in caps.items()})
    assert run.play("30 right")[-1].vx == approx(6)
    assert run.play("6")[-1].vx == approx(3)
    assert run.play("6 left", "5 left")[-1].vx == approx(-1)
    assert run.play("10 left jump")[-1].vx == approx(-2)
    run.play("60")
    run.push(10)
    assert run.play("20 right")[-1].vx == approx(9)


def test_a_push_is_braked_over_the_expected_distance(stage):
    run = stage(FLOOR, tune={"walk.deceleration": 40, "walk.overspeed_deceleration": 40})
    run.push(10)
    assert run.play("60")[-1].x == approx(1.25, rel=0.1)


def test_air_control_needs_the_jump_enabled(rig):
    rows = rig(LEDGE, tune={"jump.enabled": False, "walk.air_control": 0.3}).play("30 right jump")
    assert rows[-1].vx == 6 and apex(rows) <= 1e-9


def test_local_steering_faces_the_aim_and_strafes(rig):
    run = rig(view="top-down", tune={"walk.steering": "local"})
    ahead, aside = run.play("1 up aim=-2,0", "1 right")
    assert (ahead.vx, ahead.vy, aside.vx, aside.vy) == approx((-6, 0, 0, 6))
    assert aside.facing == (-1, 0)


def test_from_the_side_up_and_down_take_nothing_from_the_run(rig):
    assert rig(FLOOR).play("5 right up")[-1].vx == 6


def test_a_tap_is_a_hop_only_with_release_gravity(rig):
    assert apex(rig(FLOOR).play("1 jump", "60")) == approx(2)
    run = rig(FLOOR, tune={"jump.release_gravity": 4})
    assert apex(run.play("1 jump", "60")) == approx(0.62, abs=0.01)
    assert apex(run.play("60 jump")) == approx(2)


@pytest.mark.parametrize(("late", "jumps"), [(5, True), (6, False)])
def test_coyote_time_is_six_ticks_in_the_air(stage, late, jumps):
    run = stage(LEDGE)
    while run.motor.grounded:
        run.play("1 right")
    assert (run.play(f"{late} right", "1 jump")[-1].vy > 9) is jumps


@pytest.mark.parametrize(("early", "jumps"), [(6, True), (7, False)])
def test_a_press_is_buffered_for_six_ticks(rig, early, jumps):
    fall = air_ticks(rig(FLOOR, spawn=(0, 3)).play("60")) + 1
    rows = rig(FLOOR, spawn=(0, 3)).play(str(fall - early), "1 jump", "30")
    assert (rows[-1].y > 1) is jumps


@pytest.mark.parametrize("allowed", [1, 2, 3])
def test_air_jumps_are_counted_and_a_hold_is_one_press(rig, allowed):
    run = rig(FLOOR, tune={"jump.max_jumps": allowed, "jump.buffer_time": 0})
    assert sum(row.vy > 9.5 for row in run.play(*["2 jump", "2"] * 5)) == allowed
    run.play("200")
    assert sum(row.vy > 9.5 for row in run.play("200 jump")) == 1


def test_falling_is_capped_and_may_be_heavier_than_rising(rig):
    assert rig(FLOOR, spawn=(0, 500)).play("200")[-1].vy == -40
    assert air_ticks(rig(FLOOR, tune={"fall.multiplier": 4}).play("60 jump")) == 24 + 12 - 1


def test_free_flight_is_the_exact_parabola(stage):
    for row in stage(FLOOR).play("40 right jump"):
        time = row.tick / 60
        assert (row.x, row.y) == approx((6 * time, 10 * time - 12.5 * time**2), abs=1e-9)


def test_on_a_slope_the_speed_runs_along_it(rig):
    run = rig(solid(polygon=[[-9, -9], [9, -9], [9, 9]]))
    run.play("20 right")
    assert run.motor.planar_velocity == (6, 0) and run.motor.vertical_speed == 0
    run.motor.velocity = run.motor.velocity
    assert run.motor.velocity == approx((6 / math.sqrt(2),) * 2) and run.motor.vertical_speed == 0
