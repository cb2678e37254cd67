"""Moves that a designer must be able to trust, with the default character. See `tests/cases`."""

from itertools import pairwise

import pytest
from pytest import approx

from sandbox import Rehearsal

from support.rig import CHECKOUT, FLOOR, apex, level_text, peaks, solid, zone

CASES = CHECKOUT / "tests/cases"


@pytest.fixture(params=[False, True], ids=["as drawn", "mirrored"])
def default(request, body):
    def build(level, **options):
        options |= {"character": "default", "body": body, "mirrored": request.param}
        return Rehearsal(level=level, workspace=CHECKOUT, **options)

    return build


@pytest.fixture
def case(default):
    return lambda name: default(CASES / f"{name}.toml").play((CASES / f"{name}.txt").read_text())


def test_every_peak_of_a_swing_is_where_it_began(case):
    heights = peaks(case("swing"))
    assert len(heights) > 9 and heights == approx([4.1] * len(heights), abs=0.005)


@pytest.mark.parametrize("offset", [0, 0.21, 0.3, 0.45, 0.499])
@pytest.mark.parametrize(("start", "way", "end"), [(4, "down", 0), (0, "up", 4)])
@pytest.mark.sweep(every=3)
def test_a_ladder_leads_through_a_hole_from_anywhere_over_it(default, offset, start, way, end):
    level = (CASES / "ladder-top.toml").read_text().replace("[0.45, 4]", f"[{offset}, {start}]")
    take = default(level).play("5", f"120 {way}")
    assert take.modes == ["walk", "ladder", "walk"] and take[-1].y == approx(end, abs=1e-3)


def test_a_ladder_that_runs_into_the_floor_is_no_way_down(default):
    take = default(level_text([FLOOR, zone(-0.5, -1, 1, 5, tags=["ladder"])])).play("30 down")
    assert take.modes == ["walk"] and take[-1].reasons["ladder"] == "no way down"


@pytest.mark.parametrize("rate", [30, 47, 60, 240])
@pytest.mark.sweep(every=2)
def test_a_leap_from_water_is_as_high_as_it_says(default, rate):
    run = default(CASES / "water-leap.toml", tick_rate=rate)
    afloat = run.play(str(4 * rate))[-1].y
    assert apex(run.play(f"{rate} jump")) - afloat == approx(2.2, rel=0.005)


def test_a_hop_on_a_raft_lands_where_it_took_off(case):
    take = case("hop-on-raft")
    assert apex(take) > 3 and take[-1].y == approx(1)
    assert all(row.x == approx(row.things["raft"][0], abs=1e-6) for row in take)


def test_a_wall_takes_a_rafts_speed_for_good(default):
    raft = solid(-1.5, 0.6, 3, 0.4, path=[[0, 0], [30, 0]], speed=3)
    take = default(level_text([FLOOR, raft, solid(2, 2, 9, 0.8)], spawn=(0, 1))).play(
        "30", "30 jump"
    )
    assert apex(take) > 3 and take[-1].x < 1.75 and abs(take[-1].vx) < 0.01


@pytest.mark.parametrize(("late", "kicks"), [(3, True), (6, True), (12, False)])
def test_a_wall_jump_has_a_grace_as_long_as_coyote_time(default, late, kicks):
    take = default(CASES / "leave-wall.toml").play("30 right", f"{late} left", "1 left jump")
    assert (take[-1].vy > 10) is kicks


@pytest.mark.parametrize("rate", [60, 240])
def test_the_grace_gives_one_kick(default, rate):
    run = default(CASES / "leave-wall.toml", tick_rate=rate)
    take = run.play(f"{rate // 2} right", "1 jump", f"{rate // 15}", "9 jump")
    assert sum(b.vy > a.vy + 0.1 for a, b in pairwise(take)) == 1


@pytest.mark.parametrize(("spawn", "way"), [("[20, 12.7]", "left"), ("[3, 0.8]", "right")])
def test_a_ground_dash_follows_a_slope_both_ways(default, spawn, way):
    level = (CASES / "dash-downhill.toml").read_text().replace("[20, 12.7]", spawn)
    take = default(level).play(f"30 {way}", f"1 {way} dash", f"30 {way}")
    assert "dash" in take.modes and all(row.grounded for row in take[15:])


def test_a_dash_off_an_edge_stays_level(default):
    take = default(level_text([solid(-5, -1, 6, 1)])).play("10 right dash")
    assert (take[-1].x, take[-1].y) == approx((22 / 6, 0), abs=0.15) and not take[-1].grounded


@pytest.mark.parametrize("early", range(1, 8))
@pytest.mark.parametrize("stick", ["", "right"])
@pytest.mark.sweep(every=3)
def test_a_press_just_before_landing_by_a_wall_is_a_jump_straight_up(default, early, stick):
    run = default(CASES / "hop-by-wall.toml")
    run.play("30 right", "10")
    start = run.simulation.snapshot()
    flight = [row.grounded for row in run.play("20 jump", f"90 {stick}")].index(True) + 1
    run.simulation.restore(start)
    take = run.play("20 jump", f"{flight - early - 20} {stick}", f"30 jump {stick}")
    assert {round(row.x, 3) for row in take} == {0.7} and take[-1].y > 2


def test_crouch_gets_a_swimmer_through_a_tunnel(case):
    take = case("flooded-tunnel")
    assert take.modes == ["swim"] and take[-1].x > 6.3
