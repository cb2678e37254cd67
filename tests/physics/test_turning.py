"""`orient`, the stick of a turned body, ramps, impacts and pushes that fade."""

import math
from itertools import pairwise

import pytest
from pytest import approx

from sandbox import Vec2d

from support.rig import (
    COASTING,
    FLOOR,
    UNASSISTED,
    modifier_text,
    module_text,
    prop,
    ramp,
    solid,
    zone,
)

CEILING = solid(-200, 6, 400, 1)
ASKED = {
    "turn": modifier_text("""
        up = None
        def update(self, motor, dt):
            if self.up: motor.orient(self.up)
    """)
}
FOLLOWS = {
    "turn": modifier_text("""
        def update(self, motor, dt):
            if motor.grounded: motor.orient(motor.ground.normal)
    """)
}
BODIES = [("kinematic", {}), ("dynamic", {}), ("dynamic", UNASSISTED)]
every_body = pytest.mark.parametrize(("kind", "keys"), BODIES, ids=str)


@every_body
@pytest.mark.parametrize("degrees", [37, 90, 180])
def test_a_turn_in_the_air_is_about_the_centre_and_keeps_the_velocity(rig, kind, keys, degrees):
    run = rig(FLOOR, body=kind, tune=COASTING | keys, spawn=(0, 20), modules=ASKED)
    up, center = Vec2d(0, 1).rotated_degrees(degrees), run.motor.center
    run.motor.velocity, run.motor.module("turn").up = (3, 4), up
    run.play("30")
    assert run.motor.up == approx(up) and run.motor.velocity == approx((3, 4) - up * 12.5)
    assert run.motor.center == approx(center + Vec2d(1.5, 2) - up * 3.125)
    assert run.motor.position == approx(run.motor.center - up * 0.9)
    assert run.motor.angle == approx(degrees)


@every_body
def test_upside_down_it_lands_walks_and_jumps_on_the_ceiling(rig, kind, keys):
    run = rig(FLOOR, CEILING, body=kind, tune=keys, modules=ASKED)
    run.motor.module("turn").up = (0, -1)
    row = run.play("60", "30 right")[-1]
    assert row.grounded and (row.x, row.y) == approx((3, 6), abs=0.01)
    assert row.facing == approx([1, 0]) and run.motor.facing == (-1, 0)
    assert run.motor.ground.normal == (0, -1) and run.motor.ground.angle == 0
    assert min(row.y for row in run.play("60 jump")) == approx(4, abs=0.02)
    run.motor.module("turn").up = None
    assert run.play("60")[-1].y == approx(0, abs=0.01) and run.motor.up == (0, 1)


def test_coyote_time_and_the_buffer_work_upside_down(rig, body):
    run = rig(FLOOR, solid(-9, 6, 10, 1), body=body, modules=ASKED)
    run.motor.module("turn").up = (0, -1)
    run.play("60")
    while run.now.grounded:
        run.play("1 right")
    assert "jump" in run.play("3", "1 jump")[-1].events
    run.teleport(3, -5.8)
    run.motor.velocity = 0, 0
    assert [row.events for row in run.play("4", "10 jump") if row.events] == [["land"], ["jump"]]


@pytest.mark.parametrize("rate", [30, 240])
def test_a_held_stick_goes_right_round_a_planet_at_its_speed(stage, rate):
    run = stage(solid(circle=[0, -3, 3]), modules=FOLLOWS, rate=rate)
    rows = run.play(f"{round(math.tau * 3.3 / 6 * rate)} right")
    assert all(row.grounded and math.hypot(row.vx, row.vy) == approx(6) for row in rows)
    assert min(row.y for row in rows) == approx(-6, abs=0.01) and abs(rows[-1].x) < 0.15


def test_a_fresh_push_goes_the_way_that_it_points_on_screen(stage):
    run = stage(solid(circle=[0, -3, 3]), modules=FOLLOWS)
    assert run.play("104 right")[-1].vx < -5.9  # Underneath.
    assert run.play("1", "2 right")[-1].vx > 5.9
    assert run.play("45 right", "1", "2 up")[-1].vy > 5.5  # On its side.


def test_after_a_flip_the_stick_goes_the_way_that_it_points(rig, body):
    run = rig(FLOOR, CEILING, body=body, modules=ASKED)
    rows = run.play("10 right")
    run.motor.module("turn").up = (0, -1)
    assert all(row.vx == approx(6) for row in rows + run.play("60 right"))


@every_body
def test_it_turns_only_as_far_as_there_is_room(rig, kind, keys):
    walls = solid(-1.5, 0, 1, 30), solid(0.5, 0, 1, 30)
    run = rig(FLOOR, *walls, body=kind, tune=keys, spawn=(0, 9), modules=ASKED)
    run.motor.module("turn").up = (1, 0)
    run.play("1")
    assert run.motor.angle == approx(-math.degrees(math.asin(0.4 / 1.2)), abs=1.5)
    assert run.motor.fits()


def test_falling_any_way_out_of_the_level_is_a_death(rig):
    run = rig(solid(-1, -1, 2, 1), modules=ASKED)
    run.motor.module("turn").up = (0, -1)
    assert run.play("180").deaths == 1


def test_a_checkpoint_is_returned_to_the_way_up_that_it_was_reached(rig):
    flip = {"flip": modifier_text("def update(self, motor, dt): motor.orient((0, -1))")}
    run = rig(FLOOR, CEILING, zone(2, 4, 2, 2, tags=["checkpoint"]), modules=flip)
    assert sum("checkpoint" in row.events for row in run.play("60", "60 right")) == 1
    run.motor.kill()
    assert all((row.x, row.y) == approx((3, 6)) for row in run.play("5"))


@pytest.mark.parametrize(
    ("up", "words"), [((0, 0), "must point"), ((math.nan, 1), "finite"), (3, "a pair")]
)
def test_a_bad_up_is_refused(rig, up, words):
    with pytest.raises((ValueError, TypeError), match=words):
        rig(FLOOR).motor.orient(up)
    with pytest.raises(ValueError, match="side view"):
        rig(view="top-down").motor.orient((1, 0))


COAST = module_text("""
    category = LocomotionCategory.AIRBORNE
    def wants_control(self, motor): return True
    def tick(self, motor, dt): pass
""")


@pytest.mark.parametrize("modules", [{"coast": COAST}, {}], ids=["airborne", "grounded"])
def test_a_ramp_launches_in_its_own_direction(stage, modules):
    lip = solid(polygon=[[2, 0], [6, 0], [6, 2.31]])
    for launches, degrees in ((True, 30), (False, 0)):
        tune = COASTING | {"walk.ramp_launch": launches}
        run = stage(FLOOR, lip, modules=modules, tune=tune)
        run.push(15)
        row = next(row for row in run.play("40") if not row.grounded)
        assert Vec2d(row.vx, row.vy).angle_degrees == approx(degrees, abs=0.1)
        assert math.hypot(row.vx, row.vy) == approx(15)


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.parametrize(("share", "flies"), [(0.9, False), (1.1, True)])
def test_a_round_crest_is_left_when_gravity_cannot_hold_the_speed(rig, rate, share, flies):
    run = rig(solid(circle=[0, -9.7, 9.7]), tune=COASTING | {"walk.ramp_launch": True}, rate=rate)
    run.push(share * math.sqrt(25 * 10))
    assert any(not row.grounded for row in run.play(str(rate // 10))) == flies


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_landing_keeps_its_share_of_the_fall_along_a_slope(stage, share):
    run = stage(
        FLOOR, ramp(30, height=9), spawn=(12, 9), tune=COASTING | {"walk.landing_slide": share}
    )
    while not run.now.grounded:
        run.play("1")
    falling = run.motor.impact.speed / math.cos(math.radians(30))
    assert falling > 12 and run.motor.planar_velocity.x * run.side == approx(-share * falling / 2)


@every_body
def test_an_impact_is_the_hardest_collision_and_lasts_one_tick(rig, kind, keys):
    run = rig(FLOOR, solid(3, 0, 1, 9, name="wall"), body=kind, tune=COASTING | keys)
    run.play("5")
    run.push(12)
    hits = [run.play("1") and run.motor.impact for _ in range(40)]
    (hit,) = filter(None, hits)
    assert (hit.thing.name, hit.normal, hit.angle) == ("wall", (-1, 0), 90)
    assert (hit.speed, hit.point.x) == approx((12, 3))


@every_body
@pytest.mark.parametrize("striker", ["solid", "prop"])
def test_being_struck_is_an_impact(rig, kind, keys, striker):
    ram = solid(-3, 0.1, 1, 1, path=[[0, 0], [9, 0]], speed=7)
    run = rig(
        FLOOR, ram if striker == "solid" else prop(-3, 0, 1, 1, friction=0), body=kind, tune=keys
    )
    if striker == "prop":
        run.motor.shove(run.motor.things(at=(-2.5, 0.5))[0], (7, 0))
    hit = next(hit for _ in range(40) if run.play("1") and (hit := run.motor.impact))
    assert hit.speed == approx(7, rel=0.01) and hit.normal.x == approx(1)


def test_a_top_down_landing_is_an_impact(rig):
    run = rig(view="top-down")
    run.play("1 jump")
    while not run.now.grounded:
        run.play("1 jump")
    assert run.motor.impact.speed == approx(10, rel=0.05) and run.motor.impact.angle == 0


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("view", ["side", "top-down"])
@pytest.mark.parametrize(("stick", "own"), [("", 0), ("left", -6)])
def test_steering_cannot_erase_a_push_that_fades(rig, body, rate, view, stick, own):
    run = rig(*[FLOOR] * (view == "side"), view=view, body=body, rate=rate)
    run.motor.push((10, 0), fade=1)
    assert run.motor.velocity == (10, 0)
    rows = run.play(f"{rate + 1} {stick}")
    assert all(b.vx - a.vx == approx(-10 / rate) for a, b in pairwise(rows[:-1]))
    assert (rows[-2].x, rows[-1].vx) == approx((5 + own, own))


@pytest.mark.parametrize("hook", ["update", "enter", "tick"])
def test_a_fading_push_is_the_same_from_any_hook(rig, hook):
    pusher = module_text(f"""
        def wants_control(self, motor): return True
        def tick(self, motor, dt): motor.walk(dt)
        def {hook}(self, motor, dt=0):
            if not motor.time: motor.push((10, 0), fade=1)
            if "{hook}" == "tick": motor.walk(dt)
    """)
    assert rig(FLOOR, modules={"pusher": pusher}).play("90")[-1].x == approx(5)


def test_a_wall_ends_a_fading_push(stage):
    run = stage(FLOOR, solid(1, 0, 1, 1))
    run.motor.push((10 * run.side, 0), fade=2)
    assert run.play("20", "30 jump")[-1].x == approx(0.7)
