import math
from functools import partial

import pytest
from pytest import approx

from support.rig import FLOOR, solid, zone

TUNE = {"walk.speed": 10.8, "modules.heading_walk.enabled": True, "modules.skid.enabled": True}


@pytest.fixture(params=["side", "top-down"])
def runner(request, rig, body):
    def build(friction=1, **tune):
        side = request.param == "side"
        floor = (
            solid(-200, -1, 400, 1, friction=friction)
            if side
            else zone(-200, -99, 400, 198, friction=friction)
        )
        tuning = TUNE | {f"modules.skid.{key}": value for key, value in tune.items()}
        return rig(
            floor, body=body, view=request.param, shipped=["heading_walk", "skid"], tune=tuning
        )

    return build


@pytest.fixture
def from_above(rig):
    return partial(rig, view="top-down", shipped=["heading_walk", "skid"], tune=TUNE)


def skidding(rows):
    return [row for row in rows if row.mode == "skid"]


def test_it_sets_off_at_start_speed_and_takes_the_games_time_to_top_speed(runner):
    rows = runner().play("100 right")
    assert rows[0].vx == 2.7 and rows[-1].vx == 10.8 and rows[-1].mode == "heading_walk"
    assert next(row.tick for row in rows if row.vx == 10.8) / 60 == approx(1.37, rel=0.03)


def test_the_heading_turns_at_turn_rate(from_above):
    rows = from_above().play("100 right", "20 up")[100:]
    headings = [math.degrees(math.atan2(row.vy, row.vx)) for row in rows]
    assert headings == approx([min(337.5 / 60 * tick, 90) for tick in range(1, 21)])


def test_brushing_a_wall_keeps_most_of_the_speed(from_above):
    assert from_above(solid(-9, 1, 99, 1)).play("150 move=1,0.3")[-1].vx > 10


def test_a_reversal_skids_facing_forward_and_then_turns_round(runner):
    run = runner()
    start = run.play("100 right")[-1]
    rows = run.play("20 left")
    *braking, turn = skidding(rows)
    assert len(braking) + 1 == 16 and turn.x - start.x == approx(1.3, abs=0.05)
    assert all(row.facing == (1, 0) for row in braking)
    assert (turn.facing, turn.vx) == ((-1, 0), -2.7) and rows[-1].mode == "heading_walk"


def test_letting_go_skids_to_a_stop_and_ice_takes_ten_times_as_long(runner):
    for friction, ticks in ((1, 16), (0.1, 160)):
        rows = runner(friction).play("100 right", "200")
        assert len(skidding(rows)) == ticks and (rows[-1].vx, rows[-1].facing) == (0, (1, 0))


def test_the_stick_coming_back_ends_the_skid_with_the_speed_that_is_left(runner):
    *_, skid, resumed = runner().play("100 right", "10 left", "1 right")
    assert resumed.mode == "heading_walk" and resumed.vx == approx(skid.vx, abs=0.2)


@pytest.mark.parametrize("speed", [1, 8])
def test_turnaround_speed_is_the_speed_it_leaves_at(runner, speed):
    rows = runner(turnaround_speed=speed).play("100 right", "17 left")
    assert rows[-2].vx == -speed and rows[-1].vx == approx(-speed, abs=0.2)


def test_there_is_no_skid_when_slow_or_in_the_air(runner):
    rows = runner().play("10 right", "60 left")
    assert not skidding(rows) and rows[-1].vx < 0
    assert not skidding(runner().play("100 right", "1 right jump", "30 left"))


@pytest.mark.parametrize(("degrees", "skids"), [(99, False), (100, True), (-135, True)])
def test_reversal_angle_decides(from_above, degrees, skids):
    stick = f"move={math.cos(math.radians(degrees))},{math.sin(math.radians(degrees))}"
    assert bool(skidding(from_above().play("100 right", f"3 {stick}"))) is skids


def test_skid_sits_out_with_a_warning_without_heading_walk(rig):
    run = rig(FLOOR, shipped=["heading_walk", "skid"], tune={"modules.heading_walk.enabled": False})
    assert run.play("30 right", "1")[-1].verdicts["skid"] == "unmet"
    assert run.simulation.warnings == ["skid needs heading_walk, which is disabled"]
