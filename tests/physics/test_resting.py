"""Props that rest: sleeping, waking, stacks, and squeezes."""

import math
from itertools import pairwise

import pymunk
import pytest
from pytest import approx

from support.rig import FLOOR, UNASSISTED, joint, level_text, prop, solid


@pytest.fixture
def steps(monkeypatch):
    """The bodies that can move in each step that Pymunk takes."""
    taken, step = [], pymunk.Space.step

    def counting(space, dt):
        step(space, dt)
        taken.append([body for body in space.bodies if body.body_type != pymunk.Body.STATIC])

    monkeypatch.setattr(pymunk.Space, "step", counting)
    return taken


@pytest.mark.parametrize("kind", ["kinematic", "dynamic", "unassisted"])
def test_a_character_is_one_body_that_is_stepped_on_every_tick(rig, steps, kind):
    physics = "kinematic" if kind == "kinematic" else "dynamic"
    run = rig(FLOOR, body=physics, tune=UNASSISTED if kind == "unassisted" else {})
    for line in ["1 right"] * 99 + ["1 left jump"] * 99:
        run.play(line)
        (body,) = steps[-1]
        assert body.position == approx(run.motor.center, abs=1e-9)
        assert body.velocity == approx((run.now.vx, run.now.vy), abs=1e-9)
    assert len(steps) == 198 and {body} == {each for (each,) in steps}
    assert body.body_type == getattr(pymunk.Body, physics.upper())


def test_resting_props_are_not_in_the_step_while_another_rides_a_lift(rig, steps):
    crates = [prop(3 + n * 1.1, 0, 1, 1) for n in range(100)]
    lift = solid(-60, 1, 3, 0.3, path=[[0, 0], [0, 4]])
    rig(FLOOR, *crates, lift, prop(-59, 1.3, 1, 1)).play("300")
    assert len(steps[0]) == 103 and {len(step) for step in steps[40:]} == {3}


@pytest.mark.parametrize("by", ["a prop", "a platform", "the body"])
def test_what_strikes_the_foot_of_a_sleeping_stack_wakes_all_of_it(rig, by):
    stack = [prop(8, n, 1, 1, name=str(n), mass=5) for n in range(3)]
    striker = {
        "a prop": [
            solid(polygon=[[-9, 0], [-1, 0], [-9, 3]]),
            prop(circle=[-8, 3.4, 0.45], mass=300),
        ],
        "a platform": [solid(1, 0.1, 1, 0.5, path=[[0, 0], [30, 0]], speed=4)],
        "the body": [],
    }[by]
    run = rig(FLOOR, *stack, *striker, spawn=(0 if by == "the body" else -30, 0))
    assert run.play("60")[-1].things["2"][:2] == approx((8.5, 2.5), abs=0.01)
    assert (
        math.dist(run.play("200 right" if not striker else "200")[-1].things["2"][:2], (8.5, 2.5))
        > 1
    )


def test_a_plank_sleeps_under_a_still_body_and_springs_back_when_it_leaves(rig, steps):
    plank = prop(-1, 2, 2, 0.2, name="plank", drag=4)
    springs = [
        joint("spring", a="plank", at=[x, 5], damping=200, **{"from": [x, 2.1]}) for x in (-1, 1)
    ]
    run = rig(FLOOR, plank, *springs, body="dynamic", spawn=(0, 2.2))
    loaded = run.play("420")[-1].things["plank"][1]
    assert len(steps[-1]) == 1
    run.motor.teleport((9, 0))
    assert run.play("300")[-1].things["plank"][1] - loaded == approx(70 * 25 / 4000, rel=0.1)


@pytest.mark.parametrize("view", ["side", "top-down"])
def test_a_ball_that_is_nudged_stops(rig, body, steps, view):
    floor, y = ([FLOOR], 0.5) if view == "side" else ([], 0)
    run = rig(*floor, prop(circle=[1, y, 0.5], name="ball"), body=body, view=view)
    rows = run.play("10 right", "900")
    assert rows[-1].things == rows[-60].things and rows[-1].things["ball"][0] > 1.5
    assert len(steps[-1]) == 1


@pytest.mark.parametrize("speed", [1, 8])
@pytest.mark.parametrize("wall", [0.05, 0.5])
@pytest.mark.parametrize("shape", [{"box": [7, 0, 1, 1]}, {"circle": [7, 0.4, 0.4]}])
def test_a_piston_never_drives_a_prop_through_a_wall_or_the_floor(rig, speed, wall, shape):
    piston = solid(4, 0, 2, 2, path=[[0, 0], [4, 0]], speed=speed)
    rows = rig(FLOOR, piston, solid(10, 0, wall, 9), prop(name="c", **shape)).play(
        str(900 // speed)
    )
    places = [row.things["c"][:2] for row in rows]
    assert all(x < 9.62 and y > 0.38 for x, y in places)
    assert max(math.dist(a, b) * 60 for a, b in pairwise(places)) < 30


# Twenty at 30 Hz sway by a few centimetres, which is a limit that the manual states.
@pytest.mark.parametrize(
    ("masses", "rate"),
    [*(([1, 100], rate) for rate in (30, 60, 240)), ([20] * 20, 60), ([20] * 20, 240)],
)
def test_a_stack_rests(rig, masses, rate):
    stack = [prop(4, n, 1, 1, name=str(n), mass=mass) for n, mass in enumerate(masses)]
    run = rig(FLOOR, *stack, rate=rate)
    run.play(str(rate * 4))
    for n in range(len(masses)):
        assert run.now.things[str(n)][:2] == approx((4.5, n + 0.5), abs=0.03)


def test_props_fall_when_their_floor_is_edited_away(rig):
    crate = prop(4, 3, 1, 1, name="c")
    run = rig(FLOOR, solid(3, 2, 3, 1), crate)
    run.play("90")
    run.save("configs/levels/playground.toml", level_text([FLOOR, crate]))
    assert run.play("90")[-1].things["c"][1] == approx(0.5, abs=0.01)
