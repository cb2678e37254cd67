"""Crates: where the two bodies agree, and where they are meant to differ."""

import math
from itertools import pairwise

import pytest
from pytest import approx

from support.rig import FLOOR, air_ticks, prop, solid


def crate(left=2, bottom=0, size=1, **keys):
    return prop(left, bottom, size, size, **{"name": "crate"} | keys)


def path(rows, name="crate"):
    return [row.things[name][:2] for row in rows]


@pytest.mark.parametrize("mass", [1, 20])
@pytest.mark.sweep(every=4)
def test_a_crate_is_never_squirted_or_sunk(stage, mass):
    for offset in range(20):
        walk_into = stage(FLOOR, crate(mass=mass), spawn=(offset / 200, 0)).play("70 right")
        land_on = stage(FLOOR, crate(mass=mass), spawn=(1.7 + offset / 40, 4)).play("70")
        for places in (path(walk_into), path(land_on)):
            assert min(y for _, y in places) > 0.47
            assert max(math.dist(a, b) * 60 for a, b in pairwise(places)) < 9


@pytest.mark.parametrize("view", ["side", "top-down"])
def test_a_light_crate_moves_freely_and_a_heavy_one_barely(stage, body, view):
    floor, bottom = ([FLOOR], 0) if view == "side" else ([], -0.5)
    light = stage(*floor, crate(bottom=bottom, mass=10), view=view).play("120 right")
    assert light[-1].x > 11.5 and all(row.vx == approx(6, rel=0.02) for row in light[30:])
    assert all(0.79 < row.things["crate"][0] - row.x < 0.83 for row in light[30:])
    heavy = stage(*floor, crate(bottom=bottom, mass=500), view=view).play("120 right")
    # A dynamic body arrives with momentum, and the two slide until friction has taken it.
    slid = (70 * 6 / 570) ** 2 / (2 * (0.6 * 25 * 500 - 1500) / 570) if body == "dynamic" else 0
    assert heavy[-1].things["crate"][0] == approx(2.5 + slid, abs=0.01)
    assert heavy[-1].vx == approx(0, abs=0.01)


@pytest.mark.parametrize("force", [0, 300, 1500])
def test_a_push_is_no_stronger_than_push_force(stage, force):
    rows = stage(
        solid(-9, -1, 99, 1), crate(left=0.3, mass=500, friction=0), tune={"body.push_force": force}
    ).play("60 right")
    (before, _), (after, _) = path(rows)[-2:]
    assert (after - before) * 60 == approx(force / 500, rel=0.03, abs=1e-6)


def test_a_gentle_walker_can_still_push_a_crate(stage):
    rows = stage(FLOOR, crate(left=0.3, mass=40), tune={"walk.acceleration": 5}).play("120 right")
    assert rows[-1].vx == approx(6, rel=0.05)


@pytest.mark.sweep(every=2)
def test_a_crate_is_pushed_over_tiles_without_snagging(stage):
    tiles = [solid(x, -1, 1, 1) for x in range(-2, 70)]
    for speed in (0.7, 6):
        rows = stage(*tiles, crate(left=0.3), tune={"walk.speed": speed}).play("600 right")
        assert rows[-1].x > 9.5 * speed
        assert max(y for _, y in path(rows)) < 0.505


def test_a_sliding_crate_moves_the_dynamic_body_and_not_the_kinematic(stage, body):
    chute = solid(polygon=[[-12, 0], [-4, 0], [-12, 2]], friction=0)
    rows = stage(FLOOR, chute, crate(left=-11, bottom=2, mass=200, friction=0)).play("240")
    assert all(row.x - row.things["crate"][0] > 0.6 for row in rows)
    assert rows[-1].x > 1 if body == "dynamic" else rows[-1].x == 0


def test_a_crate_cannot_push_a_body_through_a_wall(stage):
    belt = solid(-20, -1, 19.5, 1, conveyor=5)
    things = belt, solid(-0.5, -1, 9, 1, friction=0), solid(1, 0, 0.1, 4), crate(left=-6, mass=900)
    rows = stage(*things).play("300")
    assert max(row.x for row in rows) <= 0.7 + 1e-6
    assert all(row.x - row.things["crate"][0] > 0.78 for row in rows[150:])


def test_only_the_dynamic_body_tips_a_see_saw(stage, body):
    pivot = solid(polygon=[[-0.5, 0], [0.5, 0], [0.1, 0.8], [-0.1, 0.8]])
    plank = prop(-3, 0.8, 6, 0.2, name="plank", mass=25, friction=1)
    rows = stage(FLOOR, pivot, plank, spawn=(2.5, 1)).play("120")
    angle = rows[-1].things["plank"][2]
    assert angle < -12 if body == "dynamic" else abs(angle) < 0.1
    assert air_ticks(rows) == 0


@pytest.mark.parametrize("mass", [2, 20, 500])
def test_a_crate_is_stood_on_and_jumped_from(stage, mass):
    run = stage(FLOOR, crate(left=-0.5, mass=mass), spawn=(0.2, 1))
    rows = run.play("300")
    assert air_ticks(rows) == 0 and (rows[-1].x, rows[-1].y) == approx((0.2, 1), abs=0.01)
    assert max(row.y for row in run.play("60 jump")) == approx(3, abs=0.03)


def test_a_crate_on_a_lift_carries_the_body_too(stage):
    lift = solid(-2, -0.4, 4, 0.4, name="lift", path=[[0, 0], [3, 3]], speed=1)
    for row in stage(lift, crate(left=-0.5), spawn=(0, 1)).play("600"):
        assert row.grounded and row.y - row.things["lift"][1] == approx(1.2, abs=0.05)


def test_a_crate_on_the_head_pushes_no_one_into_the_floor(stage):
    rows = stage(FLOOR, crate(left=-0.5, bottom=5, mass=300)).play("200")
    assert all(abs(row.y) < 1e-6 for row in rows)


def test_a_stack_stays_put_through_snapshots(stage):
    run = stage(FLOOR, *(crate(bottom=i, name=str(i)) for i in range(5)), spawn=(1.3, 0))
    settled = run.play("120")[-1].things
    for _ in range(30):
        run.simulation.snapshot()
        run.play("30")
    for name, pose in run.now.things.items():
        assert pose[:2] == approx(settled[name][:2], abs=0.005)


def test_a_fast_crate_does_not_pass_through_a_thin_floor(rig):
    for drop in (30, 30.2, 30.4, 45):
        thin = solid(-9, -0.05, 18, 0.05)
        row = rig(thin, crate(bottom=drop, size=0.3)).play("240")[-1]
        assert row.things["crate"][1] == approx(0.15, abs=0.01)


def test_props_land_on_one_ways_and_are_gone_once_lost(rig):
    things = (
        solid(-1, -1, 2, 1),
        solid(2, 1, 3, 0.2, one_way=True),
        crate(3, 3),
        crate(9, name="lost"),
    )
    run = rig(*things, prop(20, 0, 1, 1, tags=["mark"]))
    anchor = run.motor.nearest("mark", 50).anchor((20, 0))
    assert anchor
    row = run.play("200")[-1]
    assert row.things.keys() == {"crate"} and row.things["crate"][1] == approx(1.7, abs=0.01)
    assert not anchor


def test_swapping_the_body_at_any_tick_changes_nothing_away_from_props(rig):
    things = FLOOR, solid(3, 0, 2, 0.25), solid(polygon=[[6, 0], [12, 0], [12, 3]])
    script = ["20 right", "30 right jump", "40 right", "20 left jump"] * 5 + ["50"]
    steady, swapped = rig(*things).play(*script), rig(*things)
    for index, line in enumerate(script):
        swapped.simulation.set("body.physics", ("dynamic", "character")[index % 2])
        swapped.play(line)
    assert vars(swapped.now) | {"wall": None} == vars(steady[-1]) | {"wall": None}
    assert [(r.x, r.y) for r in rig(*things, body="dynamic").play(*script)] == [
        (r.x, r.y) for r in steady
    ]


def test_swapping_the_body_mid_push_keeps_pushing(rig):
    run = rig(FLOOR, crate(mass=10))
    for body in ("dynamic", "kinematic") * 6:
        before = run.play("10 right")[-1]
        run.simulation.set("body.physics", body)
        assert (run.now.x, run.now.vx, run.now.mode) == (before.x, before.vx, before.mode)
    assert run.now.x > 11.5


@pytest.mark.parametrize("crates", [1, 2])
def test_a_crate_driven_by_a_moving_solid_moves_either_body_and_can_crush_it(stage, crates):
    ram = solid(-5, 0, 1, 2, path=[[0, 0], [12, 0]], speed=2)
    row_of = [crate(left=-2 - 1.2 * i, name=f"crate{i or ''}") for i in range(crates)]
    rows = stage(FLOOR, ram, solid(4, 0, 1, 3), *row_of).play(str(240 - 30 * crates))
    assert max(row.x for row in rows) == approx(3.7, abs=0.05) and rows[-1].last_death == "crushed"
    places = path([row for row in rows if not row.last_death])
    assert min(y for _, y in places) > 0.47
    assert max(math.dist(a, b) * 60 for a, b in pairwise(places)) < 3


def test_a_crate_is_pushed_against_a_platforms_travel(stage):
    ferry = solid(-50, -1, 100, 1, name="ferry", path=[[0, 0], [-90, 0]], speed=3)
    row = stage(ferry, crate(mass=10), tune={"walk.speed": 2}).play("60", "240 right")[-1]
    assert row.x - row.things["ferry"][0] == approx(8, abs=0.2)


def test_crates_pushed_together_do_not_leave_the_body_inside_one(stage):
    row = stage(FLOOR, crate(), crate(3.5, name="far"), solid(9, 0, 1, 4)).play(
        "240 right sprint", "60"
    )[-1]
    assert row.things["crate"][0] - row.x == approx(0.8, abs=0.01)


def test_a_crate_does_not_sink_into_a_lift_that_reverses(rig):
    lift = solid(1, -0.4, 4, 0.4, name="lift", path=[[0, 0], [0, 3]], speed=3)
    rows = rig(solid(-1, -1, 2, 1), lift, crate()).play("400")[30:]
    assert min(row.things["crate"][1] - row.things["lift"][1] for row in rows[80:100]) > 0.69


def test_no_one_can_push_the_cart_that_they_stand_in(stage):
    cart = prop(polygon=[[-2, 0], [2, 0], [2, 1.7], [1.8, 1.7], [1.8, 0.2], [-2, 0.2]])
    assert stage(FLOOR, cart, spawn=(0, 0.2)).play("120 right")[-1].x == approx(1.5, abs=0.1)
