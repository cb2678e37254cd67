"""What a module can ask of the motor, and ask about the world, on both bodies."""

import math

import pytest
from pytest import approx

from support.rig import FLOOR, apex, modifier_text, module_text, peaks, prop, respawned, solid, zone


def on(button, code, priority=0):
    return modifier_text(f"""
        priority = {priority}
        def update(self, motor, dt):
            if motor.input.held("{button}"): {code}
    """)


def mode(code, category="AIRBORNE", enter="pass"):
    return module_text(f"""
        category = LocomotionCategory.{category}
        def wants_control(self, motor): return motor.input.held("m")
        def enter(self, motor): {enter}
        def tick(self, motor, dt): {code}
    """)


def test_the_highest_override_wins_and_then_scales_multiply(rig):
    modules = {
        "a": on("a", 'motor.override("walk.speed", 2.0)', 9),
        "b": on("b", 'motor.override("walk.speed", 3.0)', 1),
        "c": on("c", 'motor.scale("walk.speed", 0.5); motor.scale("walk.speed", 0.5)'),
        "d": on("d", 'motor.scale("wish", 0.5)'),
    }
    rows = rig(FLOOR, modules=modules).play("1 right b", "1 right a b", "1 right a c d", "1 right")
    assert [row.vx for row in rows] == [3, 2, 0.5, 6]


def test_a_request_lasts_its_seconds_and_dies_with_its_module(rig):
    run = rig(FLOOR, modules={"a": on("a", 'motor.override("wish", (-1, 0), seconds=0.1)')})
    assert [row.vx for row in run.play("1 a", "7")] == [-6] * 6 + [0] * 2
    run.play("1 a")
    run.motor.module("a").enabled = False
    assert run.play("1")[0].vx == 0


def test_a_request_from_tick_reaches_the_next_ticks_jump_but_not_its_walk(rig):
    text = mode(
        'motor.override("jump.height", 0.5); motor.override("walk.speed", 1); motor.walk(dt)'
    )
    rows = rig(FLOOR, modules={"a": text}).play("1 right m", "40 right jump")
    assert apex(rows) == approx(0.5) and [row.vx for row in rows[:2]] == [1, 6]


def test_a_request_made_between_steps_lasts_the_next_tick(rig):
    run = rig(FLOOR)
    run.motor.override("walk.speed", 1)
    assert [row.vx for row in run.play("2 right")] == [1, 6]


def test_limit_fall_and_carry(stage):
    modules = {"a": on("a", "motor.limit_fall(2); motor.carry((0, 0.5))")}
    rows = stage(FLOOR, spawn=(0, 30), modules=modules).play("30", "30 a")
    assert rows[-1].y - rows[29].y == approx(-0.75)


def test_carry_is_stopped_by_walls_and_stores_no_speed(rig, body):
    run = rig(FLOOR, solid(2, 0, 1, 3), body=body, modules={"a": on("a", "motor.carry((3, 0))")})
    rows = run.play("20 a", "60 a", "5")
    assert (rows[19].x, rows[-1].x, rows[-1].vx) == approx((1, 1.7, 0))


def test_resize_keeps_the_feet_and_waits_for_room(stage):
    run = stage(FLOOR, solid(1, 1, 3, 1), modules={"a": on("a", "motor.resize(height=0.8)")})
    rows = run.play("20 right a", "10 jump", "10")
    assert run.motor.height == 0.8 and not run.motor.fits(height=1.8) and apex(rows) == approx(0.2)
    assert run.play("40 right")[-1].y == approx(0, abs=1e-9) and run.motor.height == 1.8


def test_a_body_narrower_than_it_is_wide_grows_back_beside_a_wall(stage):
    run = stage(FLOOR, solid(1, 0, 1, 3), modules={"a": on("a", "motor.resize(height=0.3)")})
    assert run.play("30 right a")[-1].x == approx(0.85)
    assert run.play("2")[-1].x == approx(0.7) and run.motor.height == 1.8


def test_ignore_passes_one_ways_hazards_and_tagged_solids(stage):
    things = (
        FLOOR,
        solid(-1, 1.8, 2, 0.2, one_way=True),
        zone(2, 0, 1, 1, tags=["hazard"]),
        solid(4, 0, 1, 3, tags=["Gate"]),
    )
    modules = {"a": on("a", '[motor.ignore(tag) for tag in ("one_way", "hazard", "gate")]')}
    run = stage(*things, spawn=(0, 2), modules=modules)
    rows = run.play("40 a", "45 right a")
    assert (rows[-1].x, rows[-1].y) == approx((4.5, 0), abs=1e-6) and not respawned(rows, (0, 2))
    run.play("1")
    assert run.motor.fits()


def test_a_swing_keeps_its_length_and_its_energy(stage):
    rows = stage(FLOOR, spawn=(-4, 9.1), modules={"a": mode("motor.tether((0, 10), 4)")}).play(
        "600 m"
    )
    assert max(math.dist((row.x, row.y + 0.9), (0, 10)) for row in rows) == approx(4, abs=1e-6)
    assert apex(rows[-180:]) == approx(9.1, abs=0.05)


def test_reeling_a_rope_never_crosses_a_wall(rig, body):
    text = mode("motor.tether((8, 3), max(9 - 20 * motor.mode_time, 0))")
    rows = rig(FLOOR, solid(3, 0, 0.1, 20), body=body, modules={"a": text}).play("120 m")
    assert max(row.x for row in rows) == approx(2.7) and math.hypot(rows[-1].vx, rows[-1].vy) < 2


def test_a_rope_follows_an_anchor_on_a_moving_solid(stage):
    crane = solid(-0.5, 8, 1, 1, tags=["hook"], name="crane", path=[[0, 0], [9, 9]])
    text = mode(
        "motor.tether(self.hook, 7)",
        enter='hook = motor.nearest("hook", 9); self.hook = hook.anchor(hook.position)',
    )
    rows = stage(FLOOR, crane, modules={"a": text}).play("300 m")
    assert rows[-1].y > 5
    assert all(math.dist((r.x, r.y + 0.9), r.things["crane"][:2]) < 7.01 for r in rows[5:])


def test_a_dash_stops_at_a_wall_and_stores_no_speed(stage):
    text = mode("motor.planar_velocity = motor.wish * 30", "FLYING")
    rows = stage(FLOOR, solid(1.3, 0, 0.1, 3), modules={"a": text}).play("10 right m", "5")
    assert all((row.x, row.vx) == approx((1, 0)) for row in rows[2:])


def test_launch_spends_coyote_time_and_the_press_but_no_air_jump(rig):
    modules = {"a": on("a", "motor.launch(5)"), "b": on("b", "motor.refill_jumps()")}
    run = rig(FLOOR, modules=modules, tune={"jump.max_jumps": 2, "jump.buffer_time": 0})
    rows = run.play("1 a jump", "1", "1 jump", "1", "1 jump", "1 b", "1 jump")
    assert [round(row.vy + 25 / 60) for row in rows[::2]] == [5, 10, 9, 10]


def test_sensors_describe_what_is_touched(rig):
    things = (
        solid(-9, -1, 18, 1, friction=0.5, tags=["mud"], conveyor=0),
        solid(0.32, 0, 1, 3, name="post"),
        solid(-2, 1.82, 2, 1),
    )
    motor = rig(*things).motor
    assert motor.ground[1:6] == ((0, 1), 0, 0.5, {"mud"}, (0, 0)) and motor.ground.point == approx(
        (0, 0)
    )
    assert (motor.wall.normal, motor.wall.angle, motor.wall.thing.name) == ((-1, 0), 90, "post")
    assert motor.wall.point == approx((0.32, 0.9)) and motor.ceiling.point == approx((0, 1.82))


def test_raycast_finds_surfaces_and_nothing_else(rig):
    tiles = [solid(x, -1, 1, 1) for x in range(-3, 60)]
    things = (
        *tiles,
        zone(1, 0, 1, 9),
        solid(-1, 3, 2, 0.2, one_way=True),
        prop(50, 0, 1, 1),
        solid(circle=[-5, 1, 1]),
    )
    cast = rig(*things).motor.raycast
    assert cast((2, 5), (0, -3), 5).point == approx((2, 0), abs=1e-9)
    assert cast((0, 0), (1, 0), 40) is None and cast((0, 1), (0, 1), math.inf) is None
    assert cast((0, 0.5), (1, 0), math.inf).point == approx((50, 0.5), abs=1e-9)
    assert cast((0, 9), (0, -1), 20).tags == {"one_way"}
    assert cast((0, 1), (-1, 0), 9).point == approx((-4, 1), abs=1e-6)
    assert cast((0.5, -0.5), (1, 0), 1).point == (0.5, -0.5) and cast((0, 1), (0, 0), 1) is None


def test_zone_nearest_and_fits(rig):
    things = (
        FLOOR,
        zone(0.2, 0, 3, 1, tags=["Water"], name="pond"),
        *(zone(circle=[x, 0.9, 0.5], tags=["hook"], name=str(x)) for x in (-6, 4)),
    )
    motor = rig(*things).motor
    assert (
        motor.zone("water").bounds == (0.2, 0, 3.2, 1) and motor.zone("water", at=(0, 0.5)) is None
    )
    assert motor.nearest("hook", math.inf).name == "4" and motor.nearest("hook", 3) is None
    assert motor.fits(at=(5, 0)) and not motor.fits(at=(5, -0.1))


def test_teleport_finds_room(stage):
    run = stage(FLOOR, solid(-3, 5, 6, 1))
    run.motor.teleport((0, 5.5))
    assert run.play("1")[0].y == approx(6) and run.now.grounded


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_a_timer_runs_for_whole_ticks(rig, rate):
    text = module_text("""
        timer = Timer()
        def wants_control(self, motor): return motor.input.pressed("a") or self.timer.running
        def enter(self, motor): self.timer.start(0.2)
        def tick(self, motor, dt): motor.watch("progress", self.timer.progress)
    """)
    rows = [
        row for row in rig(FLOOR, modules={"a": text}, rate=rate).play("99 a") if row.mode == "a"
    ]
    assert [row.watches["progress"] for row in rows] == approx(
        [i * 5 / rate for i in range(rate // 5)]
    )


def test_a_weak_updraught_leaves_the_feet_on_the_ground(rig):
    rows = rig(FLOOR, modules={"a": on("a", "motor.carry((0, 1))")}, rate=240).play("99 a")
    assert all(row.grounded for row in rows)


def test_a_flying_mode_leaves_a_downward_slope_level(stage):
    slope = solid(polygon=[[-9, 4.5], [9, -4.5], [-9, -4.5]])
    rows = stage(slope, modules={"a": mode("motor.velocity = motor.wish * 10", "FLYING")}).play(
        "9 right m"
    )
    assert (rows[-1].x, rows[-1].y) == approx((1.5, rows[0].y))


def test_a_reeling_rope_drags_a_crate_along(rig, body):
    modules = {"a": on("a", "motor.tether((9, 0.9), max(9 - 3 * motor.time, 1))")}
    assert rig(FLOOR, prop(2, 0, 1, 1, mass=10), body=body, modules=modules).play("180 a")[-1].x > 7


def test_being_thrown_up_leaves_no_coyote_time(rig):
    run = rig(FLOOR)
    run.push(0, 25)
    assert apex(run.play("2", "90 jump")) == approx(12.5)


def test_an_ignored_solid_hazard_is_safe_to_stand_on(rig):
    things = solid(-1, -1, 2, 1), solid(1, -1, 9, 1, tags=["hazard"])
    row = rig(*things, modules={"a": on("a", 'motor.ignore("hazard")')}).play("60 right a")[-1]
    assert row.grounded and row.x == approx(6)


@pytest.mark.parametrize(
    ("hook", "line"),
    [
        ("draw(self, motor, pen)", 'motor.input.consume("jump")'),
        ("update(self, motor, dt)", "motor.config.walk = None"),
    ],
)
def test_a_change_that_is_not_allowed_fails_only_its_module(rig, hook, line):
    run = rig(FLOOR, modules={"meddler": modifier_text(f"def {hook}: {line}")})
    assert run.play("1", "10 right jump")[-1].vx == 6 and run.now.verdicts["meddler"] == "failed"


def test_switching_a_module_off_by_request_holds_on_that_very_tick(rig):
    warden = modifier_text(
        'def update(self, motor, dt): motor.override("modules.dash.enabled", False)'
    )
    run = rig(FLOOR, modules={"warden": warden}, shipped=["dash"])
    assert run.play("1 dash")[0].verdicts["dash"] == "disabled"


def test_a_whole_parameter_is_always_an_int(rig):
    text = modifier_text("""
        count = param(3, whole=True)
        def update(self, motor, dt): motor.scale("modules.many.count", 1.4)
    """)
    run = rig(FLOOR, modules={"many": text})
    run.play("2")
    assert repr(run.motor.module("many").count) == "4"
    with pytest.raises(ValueError, match="whole number"):
        run.simulation.set("many.count", 2.5)


SHAPED = {"fall.multiplier": 2, "fall.apex_speed": 3, "fall.apex_gravity": 0.4}
SHAPED |= {"jump.release_gravity": 3, "jump.hold_time": 0.2, "jump.release_speed": 2}


@pytest.mark.parametrize("button", ["", "jump"])
@pytest.mark.parametrize("slack", [0, 1])
@pytest.mark.sweep(every=2)
def test_anyones_tether_swings_with_plain_gravity_whatever_shapes_the_jump(stage, button, slack):
    rope = module_text(f"""
        category = LocomotionCategory.AIRBORNE
        def wants_control(self, motor): return True
        def enter(self, motor): motor.launch(0, shaped={not slack})
        def tick(self, motor, dt): motor.tether((0, 9.9), {5 + slack})
    """)
    run = stage(FLOOR, spawn=(4, 6), modules={"rope": rope}, tune=SHAPED)
    heights = peaks(run.play(f"900 {button}"))
    assert len(heights) > 8 and heights == approx([heights[0]] * len(heights), abs=0.01)
    assert heights[0] < 6 if slack else heights[0] == approx(6, abs=0.01)


def test_a_slack_leash_leaves_a_jump_its_shape(stage):
    leash = modifier_text("def update(self, motor, dt): motor.tether((0, 0), 9)")
    free, tied = (
        stage(FLOOR, modules=m, tune=SHAPED).play("70 jump") for m in ({}, {"leash": leash})
    )
    assert [row.y for row in tied] == [row.y for row in free]


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.parametrize("assisted", [True, False])
@pytest.mark.parametrize("view", ["side", "top-down"])
@pytest.mark.parametrize("category", ["SWIMMING", "CLIMBING", "FLYING", "AIRBORNE"])
def test_a_launch_is_as_high_from_any_mode(rig, category, view, assisted, rate):
    leap = module_text(f"""
        category = LocomotionCategory.{category}
        def wants_control(self, motor): return motor.input.pressed("leap")
        def tick(self, motor, dt): motor.launch(10)
    """)
    things, tune = [FLOOR] * (view == "side"), {"body.assisted": assisted}
    run = rig(*things, view=view, body="dynamic", modules={"leap": leap}, tune=tune, rate=rate)
    assert apex(run.play(f"{rate} leap"), "y" if things else "z") == approx(2, rel=0.002)


def test_a_weightless_mode_that_keeps_control_keeps_its_launch_speed(stage):
    rocket = module_text("""
        category = LocomotionCategory.FLYING
        def wants_control(self, motor): return True
        def enter(self, motor): motor.launch(10)
        def tick(self, motor, dt): pass
    """)
    assert stage(FLOOR, modules={"rocket": rocket}).play("60")[-1].y == approx(10)
