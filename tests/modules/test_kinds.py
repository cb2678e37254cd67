"""Seeded properties of the shipped characters and modules, each against a whole kind of fault."""

import ast
import math
from itertools import groupby
from random import Random

import pytest
from pytest import approx

from sandbox import Command, Rehearsal, Simulation
from sandbox.simulation.session import Session
from sandbox.workspace.folder import create_workspace

from support.rig import CHECKOUT, FLOOR, apex, level_text, random_input, solid, zone

CHARACTERS = sorted(path.stem for path in CHECKOUT.glob("configs/characters/*.toml"))
every_character = pytest.mark.parametrize("character", CHARACTERS)


def shipped(character, things, rate=60, settings=None, **level):
    level = level_text(things, **level)
    return Rehearsal(
        level=level, workspace=CHECKOUT, character=character, tick_rate=rate, settings=settings
    )


def valley(random):
    """Still ground that falls away on both sides of the middle, under a hook."""
    things = [solid(-40, -13, 80, 1)]
    for side in (-1, 1):
        foot, width = side * random.uniform(0, 2), side * random.uniform(3, 30)
        things.append(solid(polygon=[[foot, -12], [foot + width, -12], [foot + width, -2]]))
    return [*things, zone(circle=[random.uniform(-6, 6), random.uniform(0, 6), 0.2], tags=["hook"])]


@every_character
@pytest.mark.parametrize("button", ["", "grapple", "glide", "ball", "crouch", "grapple jump"])
@pytest.mark.sweep(every=3)
def test_with_no_steering_no_mode_gains_energy(character, button):
    """Let go at rest, a body must never get back above where it began. Jump is a ship's engine."""
    for seed in range(2):
        random = Random(f"{character} {button} {seed}")
        rate, body = random.choice([30, 60, 75]), random.choice(["kinematic", "dynamic"])
        settings = {} if character == "rigid" else {"body.physics": body}
        run = shipped(character, valley(random), rate, settings, spawn=(random.uniform(-3, 3), 0))
        sim, heights, start = run.simulation, [], run.motor.center.y
        for _ in range(5 * rate):
            sim.step(Command(held=button.split()[: 1 if character == "ship" else 2]))
            heights.append(run.motor.center.y)
        assert max(heights) < start + 0.02 and not sim.problems, seed


def risen(run, rate, before, press):
    start = run.play(*(f"{round(seconds * rate)} {held}" for seconds, held in before))[-1]
    return apex([start, *run.play(f"{rate} {press}")]) - start.y


def covered(run, rate, mode, press):
    rows = [row for row in run.play(f"{rate} {press}") if row.mode == mode]
    return math.hypot(rows[-1].x, rows[-1].y) if rows else 0


WATER = solid(-9, -4, 18, 1), zone(-9, -3, 18, 3, tags=["water"])
LADDER = FLOOR, zone(-0.5, 0, 1, 30, tags=["ladder"])
MOVES = {
    "jump": ([FLOOR], {}, lambda *run: risen(*run, [(0.1, "")], "jump")),
    "running jump": ([FLOOR], {}, lambda *run: risen(*run, [(3, "right")], "right jump")),
    "water leap": (WATER, {"spawn": (0, -1)}, lambda *run: risen(*run, [(3, "")], "jump")),
    "ladder leap": (LADDER, {}, lambda *run: risen(*run, [(0.5, "up"), (0.1, "")], "jump")),
    "ledge leap": (
        [FLOOR, solid(0.3, 0, 4, 9)],
        {"spawn": (-0.1, 8)},
        lambda *run: risen(*run, [(1, "right")], "jump"),
    ),
    "wall jump": (
        [FLOOR, solid(0.3, 0, 4, 90)],
        {"spawn": (-0.1, 60)},
        lambda *run: risen(*run, [(0.6, "right")], "jump"),
    ),
    "side flip": (
        [FLOOR],
        {},
        lambda *run: risen(*run, [(3, "right sprint"), (0.07, "left")], "left jump"),
    ),
    "dash": ([FLOOR], {}, lambda *run: covered(*run, "dash", "right dash")),
    "dash upwards": ([FLOOR], {}, lambda *run: covered(*run, "dash", "up right dash")),
    "roll": ([], {"view": "top-down"}, lambda *run: covered(*run, "dodge_roll", "right roll")),
}


@pytest.mark.parametrize(
    "character", [name for name in CHARACTERS if name not in ("ship", "inventor")]
)
@pytest.mark.parametrize("move", MOVES)
@pytest.mark.sweep(every=7)
def test_heights_and_distances_agree_at_every_tick_rate(character, move):
    """The ship makes none of these moves, and the inventor makes the default character's."""
    things, level, measure = MOVES[move]
    rates = 60, 30, Random(character + move).randint(31, 120), 240
    at_60, *others = (measure(shipped(character, things, rate, **level), rate) for rate in rates)
    assert others == approx([at_60] * 3, rel=0.01, abs=1e-3), rates


def flickers(modes):
    """Two modes that trade control back and forth, a few ticks at a time."""
    spans = [(mode, len(list(ticks))) for mode, ticks in groupby(modes)]
    windows = zip(*(spans[i:] for i in range(5)), strict=False)
    return any(len({m for m, _ in w}) == 2 and max(n for _, n in w) <= 3 for w in windows)


def held_from_anywhere(character, level, seed, tries):
    """Start near each thing in a level, and hold one input. Yield each start that flickers."""
    session, random = Session(CHECKOUT, level, character), Random(seed)
    stage, player = session.stage, session.player
    things = [thing for thing in stage.world.things if thing.is_zone]
    things += random.sample(stage.world.things, len(things))
    for _ in range(tries):
        box = random.choice(things).bounds
        x, y = random.choice([box.left, box.right]), random.choice([box.bottom, box.top])
        start = x + random.uniform(-0.7, 0.7), y + random.choice([0, random.uniform(-2, 1)])
        stick = random.choice([-1, 0, 0, 1]), random.choice([-1, 0, 1])
        command = Command(
            stick, random.sample(sorted(session.library.actions), random.randint(0, 1))
        )
        player.start_at(start)
        modes = [stage.step([command]) or player.motor.mode_name for _ in range(50)]
        if flickers(modes) or session.problems:
            yield start, command, modes


@every_character
@pytest.mark.parametrize("level", ["playground", "arena", "workshop"])
@pytest.mark.sweep(every=5)
def test_no_mode_flickers_from_any_starting_offset(character, level):
    assert not list(held_from_anywhere(character, level, seed=0, tries=40))


READS = [
    "motor.config.walk.speed",
    "motor.wish",
    "motor.zone('water')",
    "motor.zone('ladder', at=motor.center)",
    "motor.nearest('hook', 30)",
    "motor.fits(height=3, at=motor.position + (20, 5))",
    "motor.raycast(motor.center, (1, -1), 30)",
    "motor.wall, motor.ceiling, motor.ground",
    "motor.contenders, motor.events, motor.state, motor.velocity",
    "motor.things(within=3), motor.impact, motor.others, motor.stick",
    "motor.input.buffered('jump', 1)",
]


def with_reads(source, random):
    """Put a read before each statement of every function that has the motor."""
    tree = ast.parse(source)
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        if any(argument.arg == "motor" for argument in function.args.args):
            for block in [node for node in ast.walk(function) if hasattr(node, "body")]:
                if isinstance(block.body, list):
                    pairs = ((ast.parse(random.choice(READS)).body[0], s) for s in block.body)
                    block.body = [statement for pair in pairs for statement in pair]
    return ast.unparse(tree)


@pytest.mark.parametrize(
    ("character", "level"),
    [
        ("default", "playground"),
        ("rigid", "playground"),
        ("skidder", "arena"),
        ("inventor", "workshop"),
    ],
)
@pytest.mark.sweep(every=2)
def test_a_read_placed_anywhere_in_any_shipped_hook_changes_nothing(tmp_path, character, level):
    create_workspace(tmp_path)
    random = Random(character + level)
    for path in tmp_path.glob("modules/*.py"):
        path.write_text(with_reads(path.read_text(encoding="utf-8"), random), encoding="utf-8")
    plain, reading = sims = [Simulation.load(f, level, character) for f in (CHECKOUT, tmp_path)]
    session = Session(CHECKOUT, level)
    commands = random_input(random, session.library.actions)
    for place in (sign.visit for sign in session.stage.world.level.signs if sign.visit):
        for sim in sims:
            sim.players[0].teleport(place)
        for _, command in zip(range(50), commands, strict=False):
            for sim in sims:
                sim.step(command)
            assert reading.trace() == plain.trace()
    assert not reading.problems
