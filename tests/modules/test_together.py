"""The shipped modules as a set."""

import ast
import sys
from itertools import groupby
from random import Random

import pytest

from sandbox import Command, Simulation
from sandbox.simulation.session import Session
from sandbox.workspace.folder import create_workspace

from support.rig import CHECKOUT, random_input

FILES = sorted((CHECKOUT / "modules").glob("*.py"))
NAMES = [path.stem for path in FILES]
LONGEST_WITHOUT_INPUT = 6  # s
# These rightly wait for the player: on their feet, afloat, or holding on.
PATIENT = {"walk", "heading_walk", "drift_car", "swim", "ladder", "ledge_grab"}


@pytest.mark.parametrize("path", FILES, ids=NAMES)
def test_a_module_imports_only_the_public_api(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            name = node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
            assert name == "sandbox" or name in sys.stdlib_module_names
        assert not (isinstance(node, ast.Attribute) and node.attr.startswith("_"))


def test_the_core_never_names_a_module():
    for source in (CHECKOUT / "sandbox").rglob("*.py"):
        nodes = ast.walk(ast.parse(source.read_bytes()))
        named = {node.value for node in nodes if isinstance(node, ast.Constant)} & {*NAMES}
        # The map readers make tags for whichever module wants them, and a joint may be a spring.
        words = {"maps": {"ladder", "wind"}}.get(source.parent.name, set())
        assert named <= words | ({"spring"} if source.stem in ("toml_level", "joints") else set())


def test_deleting_any_file_leaves_the_rest_working(tmp_path):
    create_workspace(tmp_path)
    for name in NAMES:
        path = tmp_path / f"modules/{name}.py"
        aside = path.rename(tmp_path / "aside")
        sim = Simulation.load(tmp_path, character="modern_platformer")
        for tick in range(80):
            sim.step(Command((1 if tick < 50 else -1, 0), {"jump"} if tick > 55 else ()))
        assert not sim.problems and sim.players[0].position.y > 1
        aside.rename(path)


def play_every_station(level, body, seed, car):
    """Return the modes that took control."""
    off = ["thruster"] if car else ["thruster", "drift_car"]  # These two never let go.
    settings = {f"modules.{name}.enabled": name not in off for name in NAMES}
    session = Session(CHECKOUT, level, settings=settings | {"body.physics": body})
    stage, player = session.stage, session.stage.players[0]
    commands, seen = random_input(Random(seed), session.library.actions), set()
    for sign in (sign for sign in stage.world.level.signs if sign.visit):
        where, modes = f"{sign.text!r}, seed {seed}", []
        player.start_at(sign.visit)
        for _ in range(300):
            stage.step([next(commands)])
            modes.append(player.motor.mode_name)
        player.draw()
        # Flicker: two modes trading control back and forth, a tick or two at a time.
        spans = [(mode, len(list(ticks))) for mode, ticks in groupby(modes)]
        for window in zip(*(spans[i:] for i in range(5)), strict=False):
            assert len({mode for mode, _ in window}) > 2 or max(n for _, n in window) > 2, (
                where,
                window,
            )
        for _ in range(LONGEST_WITHOUT_INPUT * 60):
            stage.step([Command()])
            if player.motor.mode_name in PATIENT:
                break
        assert player.motor.mode_name in PATIENT and not session.problems, where
        seen.update(modes)
    return seen


@pytest.mark.parametrize(
    ("level", "car"),
    [("playground", False), ("workshop", False), ("arena", False), ("arena", True)],
)
@pytest.mark.sweep(every=4)
def test_random_play_with_everything_on_never_fails_sticks_or_flickers(body, level, car):
    seen = set().union(*(play_every_station(level, body, seed, car) for seed in range(2)))
    assert len(seen) >= {"playground": 11, "workshop": 7, "arena": 4 if car else 7}[level]
