"""The workshop's modules, played on the workshop's own stations."""

import math

import pytest
from pytest import approx

from sandbox import Rehearsal, Vec2d

from support.rig import CHECKOUT, FLOOR, TurnedRig, apex, level_text, ramp, solid, zone


@pytest.fixture
def at(body):
    def start(place, character="inventor", rate=60):
        run = Rehearsal(
            level="workshop", workspace=CHECKOUT, character=character, body=body, tick_rate=rate
        )
        run.motor.teleport(place)
        return run

    return start


def events(take):
    return [event for row in take for event in row.events if ":" not in event]


def test_a_gravity_zone_carries_it_over_the_pit_on_the_ceiling(at):
    take = at((119, 0)).play("190 right")
    assert any(row.grounded and row.up == (0, -1) and row.y == approx(6) for row in take)
    assert not take.deaths and take[-1].grounded and take[-1].x > 136 and take[-1].up == (0, 1)


def test_planets_are_walked_round_and_jumped_between(at):
    run = at((147.5, 5.5))
    lap = run.play("5", "190 right")
    assert all(math.dist((row.x, row.y), (147.5, 3)) == approx(2.5, abs=0.01) for row in lap[5:])
    assert min(row.y for row in lap) == approx(0.5, abs=0.01)
    while abs(run.motor.up.get_angle_degrees_between((9.5, 3))) > 2:
        run.play("1 right")
    row = run.play("10", "40 jump", "60")[-1]
    assert row.grounded and math.dist((row.x, row.y), (157, 6)) == approx(3, abs=0.01)


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize(("start", "way", "end"), [(92, "right", 109), (113, "left", 97)])
@pytest.mark.sweep(every=3)
def test_a_sprint_goes_round_the_loop_and_out_at_the_other_side(at, rate, start, way, end):
    take = at((start, 0), rate=rate).play(f"{round(4.3 * rate)} {way} sprint")
    assert take.modes == ["walk", "surface_run", "walk"] and all(row.grounded for row in take)
    assert apex(take) == approx(7, abs=0.03) and (take[-1].x - end) * (end - start) > 0


def test_too_slow_it_falls_off_the_loop(at):
    run = at((95, 0))
    while run.motor.up.y > -0.9:
        run.play("1 right sprint")
    take = run.play("90")
    assert take[10].up == (0, 1) and not take[10].grounded and take[-1].grounded


def momentum(*things, **level):
    return Rehearsal(level=level_text(things, **level), workspace=CHECKOUT, character="momentum")


def test_momentum_jumps_along_the_normal():
    run = momentum(FLOOR, ramp(30, height=20), spawn=(12, 5.9))
    run.play("30")
    run.motor.planar_velocity = 0, 0
    row = run.play("1 jump")[-1]
    assert Vec2d(row.vx, row.vy).angle_degrees == approx(120, abs=0.1)


@pytest.mark.parametrize(("way", "pull"), [(1, 8.79), (-1, 35.16)])
def test_momentum_rolls_with_the_pull_of_its_game(way, pull):
    run = momentum(FLOOR, ramp(30, height=60), spawn=(52, 28.9))
    run.play("20")
    run.motor.planar_velocity = 10 * way, 0
    first, *_, last = run.play("2 down", "31")[2:]
    gain = (math.hypot(last.vx, last.vy) - math.hypot(first.vx, first.vy)) * 2
    assert gain == approx(-way * pull / 2 - 2.64, rel=0.01) and run.motor.height == 0.6


def test_momentum_flies_off_the_hills_and_clears_the_loop(at):
    take = at((44, 0), "momentum").play("490 right")
    assert any(not row.grounded and row.vy > 1 for row in take if 55 < row.x < 85)
    assert any(row.up[1] < -0.99 for row in take) and take[-1].x > 110


@pytest.mark.parametrize(("name", "start", "mass"), [("light", -5, 8), ("heavy", -7.5, 50)])
def test_a_prop_is_carried_slows_its_carrier_and_is_thrown(at, name, start, mass):
    run = at((start, 0))
    row = run.play("1 grab", "30", "20 right jump", "30 right")[-1]
    assert row.vx == approx(6.5 / (1 + mass / 60)) and row.things[name][0] == approx(row.x, abs=0.1)
    load = next(thing for thing in run.motor.things(within=1) if thing.name == name)
    run.play("60", "1 grab")
    thrown = Vec2d(2, 1).scale_to_length(10 / (1 + mass / 60))
    assert load.velocity == approx(thrown - (0, 25 / 60), abs=0.01)


def test_spikes_throw_back_and_are_then_safe_for_a_moment(at):
    take = at((6, 0)).play("80 right")
    hurt = [row for row in take if row.mode == "knockback"]
    assert not take.deaths and events(take).count("hurt") == 1
    assert hurt[-1].x < hurt[0].x - 1.5 and apex(hurt) > 0.9


@pytest.mark.parametrize(("x", "strength"), [(15.6, 14), (20.1, 24)])
def test_each_spring_has_its_own_strength(at, x, strength):
    assert apex(at((x, 0.2)).play("45")) == approx(0.2 + strength**2 / 76, rel=0.01)


def test_a_platform_crumbles_and_comes_back(at):
    run = at((33, 0))
    platform = run.motor.things("crumble")[0]
    assert run.play("28")[-1].y == approx(0) and platform
    assert run.play("90").deaths == 1 and not platform
    assert run.play("100") and platform


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.sweep(every=2)
def test_the_zipline_is_ridden_along_its_curve_and_left_at_speed(at, rate):
    run = at((24, 6), rate=rate)
    take = run.play(f"{rate // 5} right", f"{rate // 4} right jump", f"{3 * rate}")
    ride = [row for row in take if row.mode == "zipline"]
    for row in ride[rate // 3 : -1]:
        assert run.motor.things("zipline", 0.05, at=(row.x, row.y + 1.95))
    assert ride[-1].x == approx(51, abs=0.5) and ride[-1].vx == approx(13.4, rel=0.1)
    assert take[take.index(ride[-1]) + rate // 10].vx == approx(ride[-1].vx)


def test_the_ship_turns_and_thrusts(at):
    run = at((0, 30), "ship")
    run.play("15 right", "1")
    assert run.motor.angle == approx(-60) and not run.motor.config.body.assisted
    run.motor.velocity = 0, 0
    row = run.play("1 jump")[-1]
    assert (row.vx * 60, row.vy * 60) == approx((42 * math.sin(math.pi / 3), 21 - 25))


@pytest.mark.parametrize("rate", [30, 240])
def test_the_ship_lifts_off_at_once(at, rate):
    take = at((0, 0), "ship", rate).play(str(rate), f"{rate} jump")
    assert not take[rate].grounded
    assert take[-1].vy == approx((42 - 25) / 0.8 * (1 - math.exp(-0.8)), rel=0.02)


WALL = solid(1, 0, 4, 3.5)
SCENES = {
    "dash": ([FLOOR], "5", "20 right dash", "30 up right jump", "20 up right dash"),
    "wall_slide": ([FLOOR, solid(1, 0, 1, 30)], "50 right jump", "5 right", "30 right jump"),
    "ledge_grab": ([FLOOR, WALL], "60 right jump", "40 up", "10 right"),
    "ladder": ([FLOOR, zone(-0.5, 0, 1, 4, tags=["ladder"])], "40 up", "10 down", "30 jump"),
    "swim": (
        [solid(-9, -4, 18, 1), zone(-9, -3, 18, 2, tags=["water"])],
        "90",
        "30 down",
        "90 jump",
    ),
    "slide": ([solid(polygon=[[-3, -9], [3, -9], [3, 1.4]]), solid(-30, -10, 60, 1)], "90"),
    "grapple": ([zone(circle=[3, 4, 0.2], tags=["hook"])], "60 grapple", "30 up grapple", "20"),
    "glide": ([FLOOR], "25 jump", "60 right glide"),
    "ground_pound": ([FLOOR], "20 jump", "50 pound"),
    "crouch": ([FLOOR, solid(1, 1, 3, 1)], "60 right crouch", "30 right", "20 down"),
    "ball": ([FLOOR, ramp(20, height=1)], "60 right ball", "30"),
    "side_flip": ([FLOOR], "60 right sprint", "3 left", "60 left jump"),
}


@pytest.mark.parametrize("name", SCENES)
def test_a_shipped_module_plays_the_same_any_way_up(tmp_path, name):
    (things, *script), paths = SCENES[name], []
    shipped = [name, *["skid", "heading_walk"] * (name == "side_flip")]
    tune = {f"modules.{each}.enabled": True for each in shipped} | {"walk.sprint_speed": 9}
    for degrees in (0, 180, 90):
        folder = tmp_path / str(degrees)
        run = TurnedRig(folder, things, body="dynamic", shipped=shipped, tune=tune, degrees=degrees)
        take = run.play(*script)
        assert (name in take.modes or name == "crouch") and not run.simulation.problems
        paths.append([n for row in take for n in (row.x, row.y)])
    assert paths[1] == approx(paths[0], abs=1e-3) and paths[2] == approx(paths[0], abs=1e-3)


def test_momentum_comes_to_rest_in_a_bowl_without_a_flicker(body):
    bowl = level_text([solid(arc=[0, 5, 5, 180, 360])])
    run = Rehearsal(level=bowl, workspace=CHECKOUT, character="momentum", body=body)
    run.play("12 right", "70 down")
    assert len(run.play("120").modes) <= 3
