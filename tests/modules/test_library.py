"""Each mode's own behaviour, alone in a workspace, on both bodies."""

import math
from itertools import groupby, pairwise

import pytest
from pytest import approx

from support.rig import FLOOR, apex, respawned, solid, zone

SKIDDING = {"walk.speed": 10.8} | {
    f"modules.{name}.enabled": True for name in ("heading_walk", "skid", "side_flip")
}
WALL = solid(0.3, 0, 2, 60)


def modes(rows):
    return [mode for mode, _ in groupby(row.mode for row in rows)]


@pytest.fixture(params=["side", "top-down"])
def either_view(request, stage):
    """Build on open ground in each view. The run's `up` names its vertical axis."""

    def build(*things, **options):
        side = request.param == "side"
        run = stage(*([FLOOR] if side else []), *things, view=request.param, **options)
        run.up = "y" if side else "z"
        return run

    return build


def test_side_flip_comes_out_of_a_reversal_only(either_view):
    run = either_view(shipped=["heading_walk", "skid", "side_flip"], tune=SKIDDING)
    rows = run.play("100 right", "4 left", "1 left jump", "90 left")[104:]
    assert (rows[0].mode, rows[0].vx, rows[0].facing) == ("side_flip", -2.7, (-1, 0))
    assert apex(rows, run.up) == approx(5.76, rel=0.01) and rows[-1].mode == "heading_walk"
    rows = run.play("100 left", "4", "60 jump")
    assert rows[103].reasons["side_flip"] == "braking, not reversing"
    assert "side_flip" not in modes(rows) and apex(rows, run.up) == approx(2, rel=0.01)


def test_dash_goes_its_distance_and_cools_down(either_view):
    rows = either_view(shipped=["dash"]).play("1 right dash", "11", "1 dash", "11", "1 dash")
    assert [row.mode == "dash" for row in rows] == [True] * 10 + [False] * 14 + [True]
    assert rows[9].x == approx(22 / 6) and rows[12].reasons["dash"] == "cooling down"


def test_dash_refills_on_landing(either_view):
    run = either_view(shipped=["dash"], tune={"jump.height": 8})
    rows = run.play("30 jump", "1 right dash", "30", "1 dash")
    assert getattr(rows[39], run.up) == getattr(rows[30], run.up)
    assert (rows[-1].mode, rows[-1].reasons["dash"]) == ("walk", "land to refill")
    assert run.play("90", "1 dash")[-1].mode == "dash"


def test_dash_refuses_to_be_interrupted_early(either_view):
    run = either_view(
        zone(1, -5, 9, 10, tags=["water"]),
        shipped=["dash", "swim"],
        tune={"modules.swim.priority": 99},
    )
    verdicts = [row.verdicts["swim"] for row in run.play("1 right dash", "8")]
    assert verdicts == ["declined"] * 3 + ["refused"] * 4 + ["active"] * 2


def test_dash_stops_at_a_wall_with_no_speed_stored(either_view):
    run = either_view(solid(1.3, -5, 0.1, 10), shipped=["dash"], tune={"walk.deceleration": 5})
    assert all((row.x, row.vx) == approx((1, 0)) for row in run.play("1 right dash", "30")[3:])


def test_glide_takes_its_button_or_a_second_press_but_not_a_held_jump(either_view):
    run = either_view(shipped=["glide"])
    assert modes(run.play("60 jump", "1")) == ["walk"]
    for script in (("20 jump", "30 glide"), ("20 jump", "1", "29 jump")):
        row = run.play(*script)[-1]
        assert (row.mode, getattr(row, f"v{run.up}")) == ("glide", -2)
        run.play("60")
    assert modes(run.play("1 jump", "42", "20 jump")) == ["walk"] and not run.now.grounded


def test_wind_carries_while_walking_and_dies_away(rig, body):
    for view, floor in (("side", [FLOOR]), ("top-down", [])):
        run = rig(
            *floor,
            zone(-30, -5, 35, 10, tags=["wind", "left"]),
            body=body,
            view=view,
            shipped=["wind"],
        )
        assert [run.play(line)[-1].vx for line in ("30", "30 right")] == approx([-5, 1])
        assert run.play("900 right", "30")[-1].vx == 0


def test_an_updraught_lifts_a_glider_higher_than_a_faller(stage):
    def height(buttons):
        return (
            stage(FLOOR, zone(-2, 0, 4, 40, tags=["wind", "up"]), shipped=["wind", "glide"])
            .play(f"120 {buttons}")[-1]
            .y
        )

    assert height("glide") > height("") + 0.5 > 4


def test_wall_slide_slows_a_fall_only_while_pushing(stage):
    run = stage(FLOOR, WALL, spawn=(0, 40), shipped=["wall_slide"])
    assert (run.play("30 right")[-1].vy, run.now.mode) == (-2.5, "wall_slide")
    assert run.play("30")[-1].vy < -10 and run.now.reasons["wall_slide"] == "not pushing"


def test_a_wall_jump_gains_the_same_rising_or_falling_and_is_one_jump(stage):
    gains = []
    for wait in (4, 35):
        run = stage(FLOOR, WALL, shipped=["wall_slide"], tune={"jump.max_jumps": 2})
        start = run.play("1 jump", f"{wait} right")[-1]
        rows = run.play("50 right jump")
        assert rows[0].vx == rows[8].vx == -8
        assert sum(b.vy > a.vy + 1 for a, b in pairwise([start, *rows[:30]])) == 1
        gains.append(apex(rows) - start.y)
    assert gains[0] == approx(gains[1], rel=0.02) == approx(13.125**2 / 50, rel=0.02)


LEDGE = solid(0.3, 0, 4, 3.2)


def test_a_ledge_is_caught_hung_from_and_climbed(stage):
    run = stage(FLOOR, LEDGE, shipped=["ledge_grab"])
    rows = run.play("50 right jump", "60")
    assert modes(rows) == ["walk", "ledge_grab"] and (rows[-1].y, rows[-1].vy) == approx((1.4, 0))
    rows = run.play("1 up", "50")
    assert (
        modes(rows) == ["ledge_grab", "walk"]
        and rows[-1].grounded
        and rows[-1].y == approx(3.2, abs=0.02)
    )


@pytest.mark.parametrize(("buttons", "ends_at"), [("down", 0), ("left", 0), ("right jump", 3.2)])
def test_a_ledge_is_let_go_of_or_leapt_from(stage, buttons, ends_at):
    run = stage(FLOOR, LEDGE, shipped=["ledge_grab"])
    run.play("50 right jump", "5")
    assert run.play(f"40 {buttons}", "40")[-1].y == approx(ends_at, abs=1e-6)


def test_a_moving_ledge_carries_and_a_seam_or_a_low_wall_is_no_ledge(stage):
    ferry = solid(0.3, -5, 4, 8, name="ferry", path=[[0, 0], [9, 3]], speed=1)
    row = stage(FLOOR, ferry, shipped=["ledge_grab"]).play("50 right jump", "200")[-1]
    assert row.mode == "ledge_grab" and row.things["ferry"][0] - row.x == approx(2.3, abs=0.03)
    for wall in ([solid(0.3, y, 1, 1) for y in range(9)], [solid(0.3, 0, 1, 1.8)]):
        run = stage(FLOOR, *wall, shipped=["ledge_grab"], tune={"jump.height": 1.5})
        assert modes(run.play("90 right jump")) == ["walk"]


LADDER = (
    FLOOR,
    zone(-0.5, 0, 1, 6, tags=["ladder"]),
    *(solid(-2, y, 4, 0.2, one_way=True) for y in (2.8, 5.8)),
)


def test_a_ladder_leads_up_and_down_through_one_way_floors(stage):
    run = stage(*LADDER, shipped=["ladder"])
    assert run.play("30 up", "30")[-1].y == approx(2)
    for buttons, height in (("up", 6), ("down", 0)):
        rows = run.play(f"150 {buttons}")
        assert (
            modes(rows) == ["ladder", "walk"]
            and rows[-1].grounded
            and rows[-1].y == approx(height, abs=1e-4)
        )


def test_a_ladder_is_left_by_jumping_or_sideways_and_a_bare_top_is_held(stage):
    run = stage(*LADDER[:2], shipped=["ladder"])
    assert modes(run.play("200 up")) == ["ladder"] and run.now.y == approx(6)
    assert apex(run.play("20 down", "50 left jump")) > 6.5 and run.now.mode == "walk"


@pytest.mark.parametrize("hook", [zone(circle=[4, 13, 0.2], tags=["hook"]), solid(-9, 14, 30, 1)])
def test_grapple_swings_and_keeps_its_momentum_on_release(rig, body, hook):
    run = rig(FLOOR, hook, body=body, spawn=(0, 10), shipped=["grapple"])
    swing = run.play("40 grapple")
    assert modes(swing) == ["grapple"] and swing[-1].vx > 3
    assert all(row.vx == approx(swing[-1].vx) for row in run.play("20"))


def test_grapple_reels_and_follows_a_moving_anchor(stage):
    trolley = solid(
        circle=[0, 8, 0.3], tags=["hook"], name="trolley", path=[[0, 0], [9, 0]], speed=1
    )
    run = stage(FLOOR, trolley, shipped=["grapple"])
    row = run.play("36 grapple up", "200 grapple")[-1]
    assert (
        math.dist((row.x, row.y + 0.9), row.things["trolley"][:2]) == approx(4.1, abs=0.02)
        and row.x > 3
    )


def test_grapple_needs_something_in_reach_and_in_sight(stage):
    assert (
        stage(FLOOR, zone(circle=[0, 30, 1], tags=["hook"]), shipped=["grapple"])
        .play("2 grapple")[-1]
        .reasons["grapple"]
        == "nothing in reach"
    )


def test_ground_pound_hangs_drops_and_recovers(stage):
    rows = stage(FLOOR, shipped=["ground_pound"]).play("20 right jump", "40 right pound")
    pound = [row for row in rows if row.mode == "ground_pound"]
    assert {row.x for row in pound} == {rows[19].x} and pound[11].y == rows[19].y
    assert min(row.vy for row in pound) == -28 and pound[-1].grounded and rows[-1].vx == 6


def test_dodge_roll_passes_a_hazard_but_not_a_pit(stage):
    for tag, dies in (("hazard", False), ("pit", True)):
        rows = stage(zone(1, -3, 2, 6, tags=[tag]), view="top-down", shipped=["dodge_roll"]).play(
            "1 right roll", "50"
        )
        assert respawned(rows) is dies and (dies or rows[-1].x == approx(4))


def test_drift_car_follows_the_triggers_and_slips_in_a_fast_turn(rig, body):
    run = rig(body=body, view="top-down", shipped=["drift_car"])
    assert not type(run.motor.module("drift_car")).enabled
    assert [run.play(line)[-1].vx for line in ("90 throttle=0.25", "90 up", "200 brake")] == approx(
        [4, 16, -16 / 3]
    )
    assert run.play("120 up", "40 up left")[-1].watches["slip angle"] < -20
    assert run.play("120 up")[-1].watches["slip angle"] == 0


def test_a_jump_in_coyote_time_goes_on_and_is_no_wall_jump(stage):
    run = stage(solid(-5, -1, 5, 1), solid(0.9, -9, 1, 10), shipped=["wall_slide"])
    while not run.motor.wall or run.motor.grounded:
        run.play("1 right")
    take = run.play("30 right jump")
    assert take.modes == ["walk"] and take[-1].x > 1
