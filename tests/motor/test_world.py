"""Acting on the world: things, shove, hold, remove, spawn, kill, other players and the mouse."""

import math
from random import Random

import pytest
from pytest import approx

from sandbox import Command, SandboxError, Simulation, Vec2d
from sandbox.cli import main
from sandbox.simulation.recording import read_recording
from sandbox.simulation.replay import Replay

from support.rig import FLOOR, level_text, make_workspace, modifier_text, parting, prop, solid, zone

DOOR = solid(2, 0, 0.5, 4, name="door", tags=["door"])
CRATE = prop(1, 0, 0.6, 0.6, name="crate", tags=["crate"])


def named(motor, name):
    return next(thing for thing in motor.things(within=99) if thing.name == name)


def test_things_are_nearest_first_and_ignoring_hides_none(rig):
    pad = zone(-4, 0, 1, 1, name="pad", tags=["pad"], values={"strength": 14, "way": [0, 1]})
    motor = rig(solid(-9, -1, 18, 1, name="floor"), DOOR, CRATE, pad).motor
    motor.ignore("door")
    assert [thing.name for thing in motor.things()] == ["floor"]
    assert [thing.name for thing in motor.things(within=2.7)] == ["floor", "crate", "door", "pad"]
    assert not motor.things("door", 1.69) and motor.things("DOOR", at=(2.2, 3))
    pad, crate = named(motor, "pad"), named(motor, "crate")
    assert pad.values == {"strength": 14, "way": (0, 1)} and (pad.mass, crate.mass) == (None, 20)
    assert pad.points == ((-4, 0), (-3, 0), (-3, 1), (-4, 1))
    with pytest.raises(TypeError, match="read only"):
        pad.values["strength"] = 1


@pytest.mark.parametrize("mass", [1, 500])
def test_a_shove_wakes_a_prop_and_changes_its_velocity_whatever_its_mass(rig, mass):
    run = rig(FLOOR, prop(3, 0, 1, 1, name="crate", mass=mass))
    run.play("120")
    run.motor.shove(crate := named(run.motor, "crate"), (2, 8))
    run.play("1")
    assert crate.velocity == approx((2, 8 - 25 / 60), abs=0.01)


@pytest.mark.parametrize("view", ["side", "top-down"])
def test_a_held_prop_follows_is_stopped_by_walls_and_keeps_its_velocity(rig, body, view):
    run = rig(FLOOR, CRATE, solid(6, 0, 0.1, 9), body=body, view=view, spawn=(0, 0.5))
    crate = named(run.motor, "crate")
    run.motor.hold(crate, (3, 3), seconds=1)
    run.play("60")
    assert crate.position == approx((3, 3), abs=0.01)
    run.motor.hold(crate, (9, 3), seconds=1)
    run.play("60")
    assert crate.position == approx((5.7, 3), abs=0.02)
    for tick in range(30):
        run.motor.hold(crate, (5.7 - tick / 10, 3))
        run.play("1")
    run.play("1")
    assert crate.velocity.x == approx(-6, abs=0.3)


def test_holding_the_prop_underfoot_is_no_way_to_fly(rig, body):
    run = rig(FLOOR, prop(-0.5, 0, 1, 1, name="crate"), spawn=(0, 1), body=body)
    run.motor.hold(named(run.motor, "crate"), (0, 9), seconds=1)
    assert run.play("60")[-1].y == approx(0)


@pytest.mark.parametrize("assisted", [True, False])
def test_a_removed_solid_is_passed_and_comes_back_only_when_there_is_room(rig, body, assisted):
    run = rig(FLOOR, DOOR, body=body, tune={"body.assisted": assisted})
    run.motor.remove(door := named(run.motor, "door"), seconds=0.5)
    assert door and run.play("22 right", "60")[-1].x == approx(2.2, abs=0.01) and not door
    assert run.play("30 right", "60 left")[-1].x == approx(2.8, abs=0.01) and door


def test_what_stood_on_a_removed_solid_falls_and_a_prop_keeps_it_away(rig, body):
    shelf = solid(-2, 0, 5, 0.5, name="shelf")
    run = rig(FLOOR, shelf, prop(1, 0.5, 1, 1, name="crate"), spawn=(-1, 0.5), body=body)
    run.play("120")
    run.motor.remove(shelf := named(run.motor, "shelf"), seconds=1)
    row = run.play("30", "90 left")[-1]
    assert (row.y, row.things["crate"][1]) == approx((0, 0.5), abs=0.01) and not shelf
    run.motor.remove(named(run.motor, "crate"), seconds=0.5)
    assert "crate" not in run.play("2")[-1].things and shelf
    assert run.play("40")[-1].things["crate"][:2] == approx((1.5, 1), abs=0.01)


def test_a_removed_hazard_does_no_harm(rig):
    run = rig(FLOOR, zone(2, 0, 1, 1, name="fire", tags=["hazard"]))
    run.play("1")
    run.motor.remove(named(run.motor, "fire"))
    assert not run.play("60 right").deaths


def test_a_spawned_prop_flies_blocks_and_ends(rig, body):
    run = rig(FLOOR, body=body)
    ball = run.motor.spawn(circle=(0, 9, 0.2), name="ball", velocity=(3, 0), seconds=0.5)
    wall = run.motor.spawn(box=(1, 0, 1, 2), mass=5000, values={"by": (1, 2)})
    assert ball and run.play("29 right")[-1].things["ball"][0] == approx(3 * 29 / 60)
    assert "ball" not in run.play("1 right")[-1].things and not ball
    assert run.now.x == approx(0.7, abs=0.01) and wall.values["by"] == (1, 2)
    run.motor.shove(ball, (1, 1))  # It is gone, so nothing happens.


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("spawn(mass=3)", "exactly one of box"),
        ("spawn(circle=(0, 0, -1))", "circle radius must be"),
        ("spawn(circle=(0, float('nan'), 1))", "circle"),
        ("spawn(circle=(0, 0, 1), mas=3)", "did you mean 'mass'"),
        ("spawn(circle=(0, 0, 1), seconds=float('nan'))", "seconds must be a number"),
        ("spawn(circle=(motor.time * 60, 30, 0.1), drag=99)", "no more than 200 spawned props"),
        ("shove(motor.ground.thing, (1, 0))", "shove takes a prop"),
        ("hold(None, (1, 0))", "hold takes a prop"),
        ("remove(motor.ground.thing, seconds=-1)", "seconds must not be negative"),
        ("push((1, 0), fade=-1)", "fade must not be negative"),
        ("things(within=-1)", "within must not be negative"),
        ("things(5)", "a tag must be text"),
        ("spawn(circle=(0, 0, 1), name='Door')", "already has something named"),
        ("emit('goal')", "only the level can emit"),
        ("remove('door')", "remove takes a solid"),
    ],
)
def test_a_bad_call_fails_its_module_with_the_cause(rig, call, words):
    text = modifier_text(f"def update(self, motor, dt): [motor.{call} for _ in range(201)]")
    run = rig(FLOOR, DOOR, modules={"bad": text})
    run.play("1")
    assert words in run.simulation.problems[0].cause


def test_wants_control_may_not_act_on_the_world(rig):
    text = "from sandbox import *\nclass M(MovementModule):\n  def tick(self, m, dt): pass\n"
    text += "  def wants_control(self, m): m.remove(m.ground.thing)"
    run = rig(FLOOR, modules={"bad": text})
    assert run.play("3")[-1].grounded and "must not change" in run.simulation.problems[0].cause


def test_kill_does_what_a_hazard_does(rig):
    run = rig(FLOOR)
    run.play("30 right")
    run.motor.kill()
    assert [row.events for row in run.play("2")] == [["die"], []] and run.now.x == 0


MEDDLER = modifier_text("""
    made = None
    def update(self, motor, dt):
        random, near = motor.random, motor.things(within=6)
        props = [thing for thing in near if thing.mass]
        roll = random.random()
        if roll < 0.06:
            at = motor.center + (random.uniform(-2, 2), 2)
            self.made = motor.spawn(circle=(*at, 0.3), name="made", seconds=random.choice([0.3, 2]))
        elif roll < 0.1 and (loose := [thing for thing in near if thing.name]):
            motor.remove(random.choice(loose), seconds=random.choice([0.2, 1]))
        elif roll < 0.15 and props:
            motor.shove(random.choice(props), (random.uniform(-5, 5), 4))
        elif roll < 0.2 and props:
            motor.hold(random.choice(props), motor.center + (1, 2), seconds=0.3)
        motor.watch("made", self.made and self.made.position or None)
""")
ROOM = FLOOR, DOOR, CRATE, solid(-4, 1, 2, 0.3, name="lift", path=[[0, 0], [0, 2]])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sweep(every=2)
def test_all_of_it_is_rewound_exactly(tmp_path, body, seed):
    make_workspace(tmp_path, ROOM, modules={"meddler": MEDDLER})
    keys = {"body.solid_to_players": True}
    sims = [Simulation.load(tmp_path, body=body, players=2, seed=seed, settings=keys) for _ in "ab"]
    (plain, rewound), random = sims, Random(seed)
    for tick in range(150):
        if tick % 10 == 0:
            commands = [Command((random.choice([-1, 1]), 0), ["jump"] * (tick % 3)) for _ in "ab"]
            saved = rewound.snapshot()
            for _ in range(random.randint(1, 25)):
                rewound.step(*commands[::-1])
            rewound.restore(saved)
        for sim in sims:
            sim.step(*commands)
        assert rewound.trace() == plain.trace(), tick
    assert not plain.problems and plain.players[0].module("meddler").made is not None


def test_changes_outlast_a_level_edit_and_a_reload(rig):
    keeper = modifier_text("ball = None\ndef update(self, motor, dt): pass")
    run = rig(FLOOR, DOOR, modules={"keeper": keeper})
    run.motor.remove(named(run.motor, "door"), seconds=2)
    run.motor.module("keeper").ball = run.motor.spawn(box=(-3, 0, 1, 1), name="made")
    run.play("30")
    run.save("configs/levels/playground.toml", level_text([solid(-9, 9, 1, 1), CRATE, DOOR, FLOOR]))
    run.save("modules/keeper.py", keeper + "    speed = 1")
    assert run.play("1")[-1].things["made"][:2] == approx((-2.5, 0.5), abs=0.01)
    assert run.motor.module("keeper").ball is named(run.motor, "made")
    assert not run.motor.things("door", 9) and run.play("90") and run.motor.things("door", 9)


def test_a_recording_shows_it_all_even_when_the_module_is_missing(tmp_path):
    turner = modifier_text("def update(self, m, dt): m.orient((m.time / 5, 1))")
    make_workspace(tmp_path, ROOM, modules={"meddler": MEDDLER, "turner": turner})
    (tmp_path / "in.txt").write_text("60 right pointer=3,1.5\n120 left jump")
    flags = "--workspace", tmp_path, "--inputs", tmp_path / "in.txt", "--record", tmp_path / "r"
    assert main(["run", *map(str, flags)]) == 0
    recording = read_recording(tmp_path / "r")
    assert not parting(recording, tmp_path) and recording.steps[0].commands[0].pointer == (3, 1.5)

    def shown():
        replay, seen = Replay(recording, tmp_path), []
        motor = replay.session.player.motor
        for step in replay.steps():
            replay.session.stage.step(step.commands)
            replay.keep_to(step)
            things = sorted(motor.things(within=99), key=lambda thing: thing.index)
            seen += [*motor.up, *(n for thing in things for n in thing.position)]
        return seen, replay.parting

    played, differs = shown()
    assert not differs and any(step.removed for step in recording.steps)
    for path in tmp_path.glob("modules/*.py"):
        path.unlink()
    assert shown()[0] == approx(played, abs=0.01)


def pair(tmp_path, body, things=(FLOOR,), view="side", **keys):
    make_workspace(tmp_path, things, view)
    settings = {"body.solid_to_players": True} | {f"body.{key}": v for key, v in keys.items()}
    sim = Simulation.load(tmp_path, body=body, players=2, settings=settings)
    sim.players[1].teleport((3, 0))
    sim.players[0].teleport((0, 0))
    return sim, *sim.players


def play(sim, ticks, *moves):
    for _ in range(ticks):
        sim.step(*(Command(move) for move in moves))


@pytest.mark.parametrize("view", ["side", "top-down"])
@pytest.mark.parametrize("assisted", [True, False])
def test_solid_players_block_each_other(tmp_path, body, view, assisted):
    sim, a, b = pair(tmp_path, body, [FLOOR] * (view == "side"), view, assisted=assisted)
    play(sim, 90, (1, 0), (-1, 0))
    assert b.position.x - a.position.x == approx(0.6, abs=0.01) and "player" in a.wall.tags
    sim.set("body.solid_to_players", False)
    play(sim, 60, (1, 0), (-1, 0))
    assert a.position.x > b.position.x + 5


@pytest.mark.parametrize("top", [0, 1])
def test_a_solid_player_is_stood_on_and_carries_even_on_a_lift(tmp_path, body, top):
    sim, *motors = pair(tmp_path, body, [solid(-9, -1, 30, 1, path=[[0, 0], [3, 2]])])
    upper, lower = motors[top], motors[1 - top]
    play(sim, 5, (0, 0), (0, 0))
    upper.teleport(lower.position + Vec2d(0, 1.81))
    play(sim, 10, (0, 0), (0, 0))
    start = upper.position - lower.position
    for _ in range(200):
        play(sim, 1, *[(0, 0), (0.5, 0)][:: -1 if top else 1])
        assert upper.position - lower.position == approx((start.x, 1.8), abs=0.1) and upper.grounded


def test_others_can_be_read_but_not_changed(tmp_path):
    _, a, b = pair(tmp_path, "kinematic")
    (other,) = a.others
    assert (other.player, other.position, b.others[0].player) == (1, (3, 0), 0)
    for act in (other.kill, lambda: other.push((1, 0)), lambda: other.input.consume("jump")):
        with pytest.raises(RuntimeError, match="read only"):
            act()


def test_a_script_gives_the_pointer(stage):
    run = stage(FLOOR)
    assert run.play("1 pointer=0,0") and run.motor.input.pointer == (0, 0)
    assert run.play("1 pointer=3,1.5") and run.motor.input.pointer == (3 * run.side, 1.5)
    assert run.play("1") and run.motor.input.pointer is None


def test_an_arc_and_a_curve_are_the_surfaces_that_they_say(rig):
    hill = solid(curve=[[0, 0], [4, 0], [10, 2], [16, 0]], base=-1)
    rows = rig(solid(-5, -1, 40, 1), hill).play("200 right")
    top = max(rows, key=lambda row: row.y)
    assert all(row.grounded for row in rows) and (top.x, top.y) == approx((10, 2), abs=0.1)
    motor = rig(solid(arc=[0, 5, 5, 180, 360], thickness=1)).motor
    for degrees in range(185, 360, 17):
        way = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        assert motor.raycast((0, 5), way, 9).point.get_distance((0, 5)) == approx(5, abs=0.01)
    assert motor.raycast((0, -9), (0, 1), 9).point.y == approx(-1)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"arc": [0, 0, 3, 0, 360]}, "a ring is two arcs"),
        ({"line": [[1, 1], [1, 1]]}, "at least two points"),
        ({"curve": [[0, 0], [4, 2]], "base": 1}, "base must be below"),
        ({"box": [0, 0, 1, 1], "thickness": 1}, "only a line"),
        ({"box": [0, 0, 1, 1], "values": 3}, "must be a table"),
    ],
)
def test_a_bad_line_or_value_is_refused(rig, keys, words):
    with pytest.raises(SandboxError, match=words):
        rig(solid(**keys))


def test_where_a_spawned_prop_ended_outlasts_a_rewind(rig):
    grenade = modifier_text("""
        shell = None
        def update(self, motor, dt):
            if self.shell is None:
                self.shell = motor.spawn(circle=(2, 9, 0.2), velocity=(6, 0), seconds=0.5)
            motor.watch("x", self.shell.position.x)
    """)
    run = rig(FLOOR, modules={"grenade": grenade})
    run.play("10")
    early = run.simulation.snapshot()
    run.play("30")
    late = run.simulation.snapshot()
    run.simulation.restore(early)
    run.simulation.restore(late)
    run.play("1")
    assert run.simulation.trace()[0]["watches"]["x"] == approx(5, abs=0.11)


@pytest.mark.parametrize("height", [2, 3, 8])
def test_the_unassisted_body_has_an_impact_even_if_it_lands_exactly_on_a_tick(rig, height):
    run = rig(FLOOR, body="dynamic", spawn=(0, height), tune={"body.assisted": False})
    speeds = [run.motor.impact.speed for _ in range(60) if run.play("1") and run.motor.impact]
    assert speeds == [approx(math.sqrt(2 * 25 * height), abs=25 / 60 + 1e-6)]


@pytest.mark.parametrize(
    ("degrees", "shape"),
    [
        (180, {"box": [-2, -0.5, 4, 0.5]}),
        (0, {"line": [[-2, 0], [2, 0]]}),
        (0, {"arc": [0, 3, 3, 200, 340]}),
    ],
)
def test_whatever_crumbles_lets_the_player_fall_freely(rig, body, degrees, shape):
    platform, ground = solid(**shape, tags=["crumble"]), solid(-20, -31, 40, 1)
    on = {"modules.crumble.enabled": True}
    run = rig(platform, ground, body=body, degrees=degrees, shipped=["crumble"], tune=on)
    rows = run.play("70")
    assert not run.simulation.problems and max(row.y for row in rows[20:]) < 0.01
    assert rows[-1].y == approx(-25 * (39 / 60) ** 2 / 2, abs=0.001)  # It goes on tick 31.
