"""The dynamic body against textbook mechanics: momentum, rebounds, rolling and pendulums."""

import gc
import math
from itertools import pairwise

import pytest
from pytest import approx

from support.rig import (
    COASTING,
    FLOOR,
    UNASSISTED,
    air_ticks,
    apex,
    joint,
    modifier_text,
    module_text,
    prop,
    ramp,
    solid,
)

BALL = UNASSISTED | COASTING | {"body.upright": False, "body.width": 1, "body.height": 1}


@pytest.fixture(params=[True, False], ids=["assisted", "unassisted"])
def dynamic(request, rig):
    """A dynamic body with no steering and no brakes, so that only physics acts on it."""

    def build(*things, tune=None, **options):
        tune = COASTING | {"body.assisted": request.param} | (tune or {})
        return rig(*things, body="dynamic", tune=tune, **options)

    return build


def speed_of(rows, name, rate=60):
    return (rows[-1].things[name][0] - rows[-2].things[name][0]) * rate


def peaks(heights):
    return [b for a, b, c in zip(heights, heights[1:], heights[2:], strict=False) if a < b >= c]


def period_of(xs, rate):
    """The mean time between two crossings of zero in the same direction."""
    times = [i + a / (a - b) for i, (a, b) in enumerate(pairwise(xs)) if a < 0 <= b]
    return (times[-1] - times[0]) / (len(times) - 1) / rate


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("view", ["side", "top-down"])
@pytest.mark.parametrize(("mass", "crate"), [(70, 20), (10_000, 20), (70, 500)])
@pytest.mark.sweep(every=2)
def test_a_collision_shares_momentum_by_mass(dynamic, side, view, mass, crate):
    floor, bottom = ([FLOOR], 0) if view == "side" else ([], -0.5)
    for gap in (3, 3.1, 3.2):
        box = prop(gap, bottom, 1, 1, name="crate", mass=crate, friction=0)
        run = dynamic(*floor, box, view=view, side=side, tune={"body.mass": mass})
        run.push(15)
        rows, shared = run.play("40"), 15 * mass / (mass + crate)
        assert (rows[-1].vx, speed_of(rows, "crate")) == approx((shared, shared), rel=0.005)


def test_a_heavy_body_ploughs_on_and_friction_slows_both(dynamic):
    run = dynamic(FLOOR, prop(3, 0, 1, 1, mass=20), tune={"body.mass": 1000})
    run.push(10)
    start = run.play("30")[-1].vx
    assert start - run.play("60")[-1].vx == approx(0.6 * 25 * 20 / 1020, rel=0.1)


def test_a_crate_shares_its_momentum_with_a_body_at_rest(dynamic):
    chute = solid(polygon=[[-12, 0], [-4, 0], [-12, 0.8]], friction=0)
    rows = dynamic(FLOOR, chute, prop(-11, 0.8, 1, 1, name="c", mass=140, friction=0)).play("300")
    strike = next(tick for tick, row in enumerate(rows) if row.vx)
    before = speed_of(rows[: strike - 1], "c")
    assert rows[-1].vx == approx(before * 140 / 210, rel=0.01) and before > 4


@pytest.mark.parametrize("view", ["side", "top-down"])
@pytest.mark.parametrize("force", [0, 300])
def test_legs_add_no_more_than_push_force(rig, view, force):
    floor, bottom = ([FLOOR], 0) if view == "side" else ([], -0.5)
    for tune in ({}, UNASSISTED):
        crate = prop(0.3, bottom, 1, 1, name="crate", mass=500, friction=0)
        run = rig(*floor, crate, view=view, body="dynamic", tune=tune | {"body.push_force": force})
        assert speed_of(run.play("120 right"), "crate") == approx(2 * force / 500, abs=0.04)


@pytest.mark.parametrize("view", ["side", "top-down"])
def test_a_moving_solid_throws_what_it_strikes(dynamic, view):
    floor, bottom = ([FLOOR], 0) if view == "side" else ([], -1)
    ram = solid(-4, bottom, 1, 2, path=[[0, 0], [5, 0]], speed=10)
    row = dynamic(*floor, ram, view=view).play("50")[-1]
    assert row.vx == approx(10, rel=0.01) and row.x > 5


def test_an_impulse_changes_the_velocity_by_itself_over_the_mass(rig, body):
    for tune in ({}, UNASSISTED):
        run = rig(FLOOR, body=body, tune=COASTING | tune | {"body.mass": 50})
        run.motor.apply_impulse((150, 500), at=(0, 1.8))
        assert run.motor.velocity == approx((3, 10)) and run.motor.spin == 0
        rows = run.play("30")
        assert (apex(rows), rows[-1].vx) == approx((2, 3), rel=0.005)


def test_an_impulse_off_the_centre_spins_a_disc(rig):
    run = rig(body="dynamic", spawn=(0, 50), tune=BALL)
    run.motor.apply_impulse((70, 0), at=(0, 51))
    spin = math.degrees(-70 * 0.5 / (70 * 0.5**2 / 2))
    run.play("30")
    assert (run.motor.spin, run.motor.angle, run.now.vx) == approx((spin, spin / 2, 1))


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("bounce", [0.5, 0.8, 1])
def test_each_rebound_is_the_bounce_squared_of_the_last(rig, rate, bounce):
    run = rig(FLOOR, body="dynamic", spawn=(0, 5), rate=rate, tune=BALL | {"body.bounce": bounce})
    found = peaks([row.y for row in run.play(str(4 * rate))])[:2]
    assert found == approx([5 * bounce**2, 5 * bounce**4], rel=0.015)


@pytest.mark.parametrize("on", ["prop", "solid"])
@pytest.mark.parametrize("bounce", [0.6, 1])
def test_a_levels_bounce_is_on_either_thing(rig, on, bounce):
    floor = FLOOR | {"bounce": bounce * (on == "solid")}
    ball = prop(circle=[5, 4.3, 0.3], name="ball", bounce=bounce * (on == "prop"))
    found = peaks([row.things["ball"][1] - 0.3 for row in rig(floor, ball).play("240")])[:2]
    assert found == approx([4 * bounce**2, 4 * bounce**4], rel=0.03)


def test_only_the_unassisted_body_bounces_and_it_comes_to_rest(rig):
    floor = FLOOR | {"bounce": 0.7}
    assert not peaks([row.y for row in rig(floor, body="dynamic", spawn=(0, 3)).play("99")][:40])
    rows = rig(floor, body="dynamic", spawn=(0, 3), tune=UNASSISTED).play("300")
    assert peaks([row.y for row in rows])[0] == approx(3 * 0.49, rel=0.015)
    assert all(row.grounded and abs(row.y) < 1e-6 for row in rows[-60:])


@pytest.mark.parametrize(("friction", "share"), [(1, 2 / 3), (0, 1)])
def test_a_disc_rolls_down_a_slope_without_slipping(rig, friction, share):
    drop = 60 * math.tan(math.radians(20))
    slope = solid(polygon=[[-30, drop / 2], [30, -drop / 2], [-30, -drop / 2]])
    run = rig(slope, body="dynamic", tune=BALL | {"body.friction": friction})
    rows = run.play("90")
    speed = math.hypot(rows[-1].vx, rows[-1].vy)
    assert speed == approx(share * 25 * math.sin(math.radians(20)) * 1.5, rel=0.01)
    assert -math.radians(run.motor.spin) * 0.5 == approx(speed * friction, rel=0.005, abs=1e-6)
    assert air_ticks(rows) == 0


def test_a_sliding_disc_keeps_two_thirds_of_its_speed_over_tiles(rig):
    tiles = [solid(x / 2, -1, 0.5, 1) for x in range(-4, 120)]
    run = rig(*tiles, body="dynamic", tune=BALL | {"body.friction": 0.5})
    run.push(15)
    rows = run.play("240")
    assert rows[-1].vx == approx(10, rel=0.005) and apex(rows) < 1e-6


def test_a_capsule_that_is_not_upright_topples_and_lies_still(rig):
    tune = UNASSISTED | COASTING | {"body.upright": False, "body.friction": 1}
    run = rig(FLOOR, body="dynamic", tune=tune)
    run.motor.apply_impulse((40, 0), at=(0, 1.8))
    rows = run.play("300")
    assert run.motor.angle == approx(-90, abs=0.5) and run.motor.center.y == approx(0.3, abs=0.005)
    assert min(row.y for row in rows) > -1e-5 and rows[-1].state == "idle"


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.sweep(every=2)
def test_a_body_on_a_rope_is_a_pendulum(dynamic, rate):
    rope = modifier_text("def update(self, motor, dt): motor.tether((0, 10), 4)")
    start = 4 * math.sin(0.3), 10 - 4 * math.cos(0.3) - 0.9
    rows = dynamic(FLOOR, spawn=start, modules={"a": rope}, rate=rate).play(str(12 * rate))
    exact = math.tau * math.sqrt(4 / 25) * (1 + 0.3**2 / 16)
    assert period_of([row.x for row in rows], rate) == approx(exact, rel=0.003)
    assert apex(rows[-3 * rate :]) - 5.1 == approx(start[1] - 5.1, rel=0.02)


@pytest.mark.parametrize("kind", ["rope", "pivot"])
@pytest.mark.parametrize("angle", [0.3, 1.2])
def test_a_prop_on_a_joint_is_a_pendulum(rig, kind, angle):
    bob = prop(circle=[20 + 4 * math.sin(angle), 10 - 4 * math.cos(angle), 0.1], name="bob")
    rows = rig(FLOOR, bob, joint(kind, a="bob", at=[20, 10])).play("720")
    places = [row.things["bob"] for row in rows]
    exact = math.tau * math.sqrt(4 / 25) * (1 + angle**2 / 16 + 11 * angle**4 / 3072)
    assert period_of([x - 20 for x, _, _ in places], 60) == approx(exact, rel=0.01)
    assert max(y for _, y, _ in places[-180:]) - 6 == approx(4 - 4 * math.cos(angle), rel=0.05)


def test_a_spring_has_its_period_and_its_sag(rig):
    spring = {"a": "bob", "at": [20, 10], "stiffness": 800}
    bob = prop(circle=[20, 7, 0.2], name="bob")
    rows = rig(FLOOR, bob, joint("spring", damping=0, **spring)).play("400")
    heights = [row.things["bob"][1] - (7 - 20 * 25 / 800) for row in rows]
    assert period_of(heights, 60) == approx(math.tau * math.sqrt(20 / 800), rel=0.01)
    rows = rig(FLOOR, bob, joint("spring", damping=200, **spring)).play("200")
    assert rows[-1].things["bob"][1] == approx(7 - 20 * 25 / 800, abs=0.05)


TOW = modifier_text("""
    anchor = None
    def update(self, motor, dt):
        crate = motor.nearest("load", 99)
        if crate and not self.anchor:
            self.anchor = crate.anchor(crate.position)
            self.length = self.anchor.get_distance(motor.center)
        if self.anchor:
            motor.tether(self.anchor, self.length)
""")


def test_a_body_that_hangs_from_a_loose_crate_takes_it_along(dynamic):
    ledge, crate = solid(-9, 19, 9, 1), prop(-1.5, 20, 1, 1, mass=1, name="c", tags=["load"])
    rows = dynamic(FLOOR, ledge, crate, spawn=(3, 17), modules={"a": TOW}).play("150")
    assert rows[-1].things["c"][1] < 5 and rows[-1].grounded


def test_a_body_hangs_still_from_a_crate_that_a_shelf_holds_up(dynamic):
    shelf, crate = solid(-3, 19, 6, 1), prop(-0.5, 20, 1, 1, mass=5, name="c", tags=["load"])
    row = dynamic(shelf, crate, spawn=(0, 14), modules={"a": TOW}).play("200")[-1]
    assert (row.y, row.vy, row.things["c"][1]) == approx((14, 0, 20.5), abs=0.02)


def test_a_taut_rope_shares_momentum(dynamic):
    crate = prop(-3, -0.5, 1, 1, mass=30, friction=0, name="c", tags=["load"])
    run = dynamic(crate, view="top-down", modules={"a": TOW})
    run.push(10)
    rows = run.play("60")
    assert 70 * rows[-1].vx + 30 * speed_of(rows, "c") == approx(700, rel=0.005)
    assert rows[-1].vx == approx(7, abs=0.4)


@pytest.mark.parametrize(("mass", "moves"), [(20, True), (500, False)])
def test_legs_tow_with_no_more_than_push_force(rig, mass, moves):
    crate = prop(-3, 0, 1.8, 1.8, mass=mass, name="c", tags=["load"])
    row = rig(FLOOR, crate, body="dynamic", modules={"a": TOW}).play("120 right")[-1]
    assert row.x - row.things["c"][0] == approx(2.1, abs=0.1)
    assert row.x > 9 if moves else row.x < 0.05


def test_unassisted_it_flies_off_a_crest_and_catches_on_a_step(rig):
    def run(*things, assisted):
        return rig(FLOOR, *things, body="dynamic", tune={"body.assisted": assisted}).play(
            "99 right"
        )

    hill, step = ramp(30, height=2), solid(2, 0, 30, 0.25)
    assert apex(run(hill, assisted=True)) == approx(2, abs=1e-6)
    assert apex(run(hill, assisted=False)) > 2.1
    assert run(step, assisted=True)[-1].x > 9 and run(step, assisted=False)[-1].x < 1.75


@pytest.mark.parametrize("rate", [30, 240])
def test_unassisted_it_falls_by_the_levels_gravity_and_a_jump_keeps_its_height(rig, rate):
    tune = UNASSISTED | {"fall.gravity": 60, "fall.multiplier": 3}
    rows = rig(FLOOR, body="dynamic", tune=tune, rate=rate).play(f"{rate} jump")
    assert apex(rows) == approx(2, rel=0.002) and air_ticks(rows) / rate == approx(0.8, abs=0.04)


@pytest.mark.parametrize("upright", [True, False])
@pytest.mark.parametrize("speed", [30, 300, 5000])
def test_unassisted_it_never_tunnels(rig, upright, speed):
    tune = UNASSISTED | COASTING | {"body.upright": upright, "body.bounce": 1}
    walls = solid(4, 0, 0.01, 500), solid(-4, 0, 0.01, 500), solid(-4, 9, 8, 0.01)
    run = rig(solid(-9, -0.01, 18, 0.01), *walls, body="dynamic", spawn=(0, 3), tune=tune)
    run.motor.velocity, run.motor.spin = (speed, speed / 3), 900
    assert all(abs(row.x) < 4 and -1e-5 < row.y < 9 for row in run.play("120"))


MORPH = modifier_text("""
    def update(self, motor, dt):
        if motor.input.held("dynamic"): motor.override("body.physics", "dynamic")
        if motor.input.held("bare"): motor.override("body.assisted", False)
        if motor.input.held("loose"): motor.override("body.upright", False)
""")


@pytest.mark.parametrize("view", ["side", "top-down"])
def test_overrides_swap_the_body_in_mid_air_with_no_jump(rig, view):
    def flight(*script):
        run = rig(*[FLOOR] * (view == "side"), view=view, tune=COASTING, modules={"a": MORPH})
        run.push(5)
        run.motor.launch(20)
        return [(row.x, row.y, row.z, row.vx, row.vy, row.vz) for row in run.play(*script)]

    swaps = ["5", "5 dynamic", "5 dynamic bare", "5 dynamic bare loose"] * 2 + [
        "9 dynamic bare",
        "9",
    ]
    assert flight(*swaps) == [approx(row, abs=1e-9) for row in flight("58")]


def test_a_tumbling_body_stands_up_where_it_is(rig):
    run = rig(FLOOR, spawn=(0, 9), tune=COASTING, modules={"a": MORPH})
    run.motor.spin = 200
    before = run.play("25 dynamic bare loose")[-1]
    after = run.play("1")[-1]
    assert (after.x, after.y) == approx((before.x, before.y + (before.vy + after.vy) / 120))
    assert (run.motor.angle, run.motor.spin, run.motor.height) == (0, 0, 1.8)


@pytest.mark.parametrize("line", ["motor.spin = float('nan')", "motor.apply_impulse((1, 2), at=3)"])
def test_a_bad_blow_fails_only_its_module(rig, line):
    text = module_text(
        f"def wants_control(self, motor): return True\ndef tick(self, motor, dt): {line}"
    )
    assert rig(FLOOR, body="dynamic", modules={"a": text}).play("2")[-1].verdicts["a"] == "failed"


def test_it_can_become_kinematic_after_it_has_towed(rig):
    crate = prop(-3, 0, 1, 1, mass=20, name="c", tags=["load"])
    run = rig(FLOOR, crate, body="dynamic", modules={"a": TOW})
    gc.disable()  # Pymunk remembers a removed joint for as long as Python does.
    try:
        run.play("90 right")
        run.simulation.set("modules.a.enabled", False)
        start = run.play("70")[-1].x
        run.simulation.set("body.physics", "kinematic")
        assert run.play("60 right")[-1].x > start + 5
    finally:
        gc.enable()
