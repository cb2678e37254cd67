"""What a save does to a running game. The watcher's own part is in test_watcher.py."""

import gc
import sys
import weakref

import pytest
from pytest import approx

from sandbox import Command
from sandbox.reloading import hangs

from support.rig import FLOOR, level_text, modifier_text, module_text, prop, solid


def runner(speed, extra="", top=""):
    body = (
        "def wants_control(self, motor): return True\n"
        f"def tick(self, motor, dt): motor.planar_velocity = ({speed}, 0)\n"
        f"{extra}"
    )
    return module_text(body, top=top)


SWING = """
from enum import Enum, auto
from sandbox import *

class Phase(Enum):
    {phases}

class Rope:
    def __init__(self):
        self.anchor = None
        self.length = {length}
        {new}

class Swing(MovementModule):
    category = LocomotionCategory.AIRBORNE
    def __init__(self):
        self.rope, self.entries, self.phase = Rope(), 0, None
    def wants_control(self, motor): return True
    def enter(self, motor):
        hook = motor.nearest("hook", 20)
        self.rope.anchor, self.phase = hook.anchor(hook.position), Phase.HANGING
        self.entries += 1
    def tick(self, motor, dt):
        assert self.phase is Phase.HANGING and isinstance(self.rope, Rope)
        motor.tether(self.rope.anchor, self.rope.length)
"""
HOOK = solid(-0.5, 9.5, 1, 1, tags=["hook"], name="hook")


def test_a_module_is_added_changed_and_removed_where_the_player_stands(rig):
    run = rig(FLOOR)
    run.play("10 right")
    assert run.save("modules/a.py", runner(4)) == ["a.py"]
    assert run.play("15")[-1].x == approx(2)
    run.save("modules/a.py", runner(8))
    assert run.play("15")[-1].x == approx(4)
    (run.folder / "modules/a.py").unlink()
    run.simulation.reload()
    assert run.play("5")[-1].x == approx(4) and run.now.verdicts == {"walk": "active"}


def test_saving_mid_swing_keeps_the_rope(rig):
    first = SWING.format(phases="HANGING = auto()", length=5, new="")
    edited = SWING.format(
        phases="REELING = auto(); HANGING = auto()", length=4, new="self.slack = 1"
    )
    run = rig(FLOOR, HOOK, spawn=(-5, 9.1), modules={"swing": first})
    before = run.play("30")[-1]
    run.save("modules/swing.py", edited)
    assert (run.now.x, run.now.vx, run.now.mode) == (before.x, before.vx, "swing")
    run.play("30")
    swing = run.motor.module("swing")
    assert (swing.entries, swing.rope.slack, run.motor.mode_time) == (
        1,
        1,
        1,
    ) and not run.simulation.problems
    assert run.motor.center.get_distance((0, 10)) == approx(4)


def test_a_level_edit_keeps_the_player_the_rope_and_the_props(rig):
    swing = SWING.format(phases="HANGING = 1", length=5, new="")
    crate = prop(9, 5, 1, 1, name="crate")
    run = rig(FLOOR, HOOK, crate, spawn=(-5, 9.1), modules={"swing": swing})
    before = run.play("20")[-1]
    run.save(
        "configs/levels/playground.toml",
        level_text([solid(20, 0, 1, 1), FLOOR, HOOK, crate], spawn=(9, 9)),
    )
    assert vars(run.now) == vars(before) and run.motor.module("swing").rope.anchor
    run.save("configs/levels/playground.toml", level_text([FLOOR]))
    assert not run.motor.module("swing").rope.anchor
    assert run.play("90")[-1].grounded and not run.simulation.problems


def test_a_solid_built_on_the_player_lifts_them_and_a_new_view_keeps_their_place(rig):
    run = rig(FLOOR)
    run.play("10 right")
    run.save("configs/levels/playground.toml", level_text([FLOOR, solid(-9, 0, 18, 0.5)]))
    assert run.motor.position == approx((1, 0.5)) and run.motor.grounded
    run.save("configs/levels/playground.toml", level_text([], view="top-down"))
    assert run.play("1")[0].x == approx(1) and run.motor.view == "top-down"


@pytest.mark.parametrize(
    ("old", "new", "top"),
    [
        ("self.memory = 5", "self.memory[0]", ""),
        ("self.memory = Gone()", "self.memory[0]", "class Gone: pass"),
    ],
)
def test_state_that_no_longer_fits_is_reset_once(rig, old, new, top):
    run = rig(FLOOR, modules={"a": runner(1, f"def enter(self, motor): {old}", top)})
    run.play("5")
    run.save("modules/a.py", runner(new, "def enter(self, motor): self.memory = [3]"))
    assert [(row.mode, row.vx) for row in run.play("2")] == [
        ("a", 3)
    ] * 2 and not run.simulation.problems


def test_a_helper_reloads_its_importers_and_theirs(rig):
    modules = {
        "_a": "SPEED = 2",
        "_b": "from . import _a\nSPEED = _a.SPEED",
        "m": runner("SPEED", top="from ._b import SPEED"),
    }
    run = rig(FLOOR, modules=modules)
    assert run.play("1")[0].vx == 2
    assert run.save("modules/_a.py", "SPEED = 5") == ["_a.py", "_b.py", "m.py"]
    assert run.play("1")[0].vx == 5
    run.save("modules/_a.py", "SPEED = (")
    assert run.play("1")[0].vx == 5 and [p.path.name for p in run.simulation.problems] == ["_a.py"]
    run.save("modules/_a.py", "SPEED = 7")
    assert run.play("1")[0].vx == 7 and not run.simulation.problems


@pytest.mark.parametrize("name", ["random", "My Dash (2)", "sandbox", "café.v2"])
def test_any_file_name_loads_and_breaks_nothing(rig, name):
    run = rig(FLOOR, modules={name: runner("random.choice([3])", top="import random")})
    run.simulation.set(f"modules.{name}.priority", 4)
    run.simulation.restore(run.simulation.snapshot())
    assert (run.play("1")[0].mode, run.now.vx) == (name, 3)


BROKEN_FILES = {
    "def (": "SyntaxError",
    "": "is empty",
    "x = 1": "defines no MovementModule",
    "import sys; sys.exit(3)": "may not end the program",
    "from sandbox import MovementModul": "did you mean 'MovementModule'",
    "from ._nothing import x": "No module named 'modules._nothing'",
    runner(1, "__slots__ = ('a',)"): "it has __slots__",
    runner(1, "x = param(1, unit=1)"): "must be text",
    runner(1, "animator_id = 'x'"): "must be a whole number",
    runner(1, "@abstractmethod\ndef f(self): pass", "from abc import *").replace(
        "Module)", "Module, ABC)"
    ): "abstract",
    "import a": "write: from .a import",
    "x = \0": "not a text file",
    runner(1) + "class Other(Modifier): pass": "defines Test and Other",
    runner(1).replace("wants_control", "wants_contol"): "did you mean 'wants_control'",
    runner(1).replace("motor, dt", "motor"): "write it as tick(self, motor, dt)",
    runner(1, 'priority = "high"'): "priority must be a number",
    runner(1, 'views = ["sied"]'): "did you mean 'side'",
    runner(1, 'actions = ["dash"]'): "actions must look like",
    runner(1, "x = param(5, max=1)"): "must be at most 1",
}


@pytest.mark.parametrize(("text", "cause"), BROKEN_FILES.items(), ids=BROKEN_FILES.values())
def test_a_file_that_does_not_load_keeps_its_last_good_version(rig, text, cause):
    run = rig(FLOOR, modules={"a": runner(2)})
    run.save("modules/a.py", text)
    (problem,) = run.simulation.problems
    assert cause in problem.cause and problem.path.name == "a.py"
    assert run.play("1")[0].vx == 2
    run.save("modules/a.py", runner(3))
    assert run.play("1")[0].vx == 3 and not run.simulation.problems


BAD_CODE = {
    "1 / 0": "ZeroDivisionError",
    "raise SystemExit": "may not end the program",
    "self.sped": "did you mean 'speed'",
    "motor.velocty = (1, 0)": "did you mean 'velocity'",
    "moter.grounded": "did you mean 'motor'",
    "motor.velocity = (float('nan'), 0)": "must be finite",
    "motor.vertical_speed = float('inf')": "must be finite",
    "motor.teleport((0, float('inf')))": "must be finite",
    "motor.override('walk.speed', float('nan'))": "walk.speed must be",
    "motor.scale('walk.sped', 2)": "did you mean 'walk.speed'",
    "motor.tether((0, 0), float('nan'))": "must be finite",
    "motor.config.walk.speed = 9": "motor.override",
    "motor.facing = 1": "must be a pair",
}


@pytest.mark.parametrize(("code", "cause"), BAD_CODE.items(), ids=BAD_CODE)
def test_a_tick_that_goes_wrong_names_its_line_and_walk_finishes_the_tick(rig, code, cause):
    text = module_text(
        "speed = 1\n"
        "def wants_control(self, motor): return True\n"
        "def tick(self, motor, dt):\n"
        f"    {code}"
    )
    run = rig(FLOOR, modules={"a": text})
    row = run.play("1 right")[0]
    assert (row.mode, row.x, row.verdicts["a"]) == ("walk", approx(0.1), "failed")
    (problem,) = run.simulation.problems
    assert cause in problem.cause and (problem.line, problem.source) == (7, code)
    assert code in problem.traceback


@pytest.mark.parametrize(
    "hook", ["__init__", "update", "wants_control", "enter", "tick", "exit", "can_transition_to"]
)
def test_any_hook_may_fail_and_the_next_save_clears_it(rig, hook):
    modules = {
        "a": runner(1, f"def {hook}(self, *args): raise KeyError"),
        "b": runner(2, "priority = 5").replace("True", "motor.time > 0"),
    }
    run = rig(FLOOR, modules=modules)
    assert run.play("3")[-1].verdicts == {"b": "active", "a": "failed", "walk": "outranked"}
    assert f"in {hook}" in run.simulation.problems[0].cause
    run.save("modules/a.py", runner(1))
    assert run.play("1")[0].verdicts["a"] == "outranked" and not run.simulation.problems


@pytest.mark.parametrize(
    "code",
    [
        "self.priority = float('nan')",
        "self.category = 'floaty'",
        "self.animator_id = None",
        "self.mode = None",
    ],
)
def test_a_bad_value_in_its_own_attributes_fails_only_the_module(rig, code):
    run = rig(FLOOR, modules={"a": runner(1, f"def enter(self, motor): {code}")})
    assert run.play("3 right")[-1].verdicts["a"] == "failed" and run.now.vx == 6


def test_asking_may_change_nothing(rig):
    run = rig(FLOOR, modules={"a": runner(1).replace("return True", "motor.launch(5)")})
    assert (
        run.play("1")[0].grounded
        and "wants_control must not change" in run.simulation.problems[0].cause
    )


def test_an_endless_loop_in_a_hook_is_broken(rig):
    loop = (
        "def update(self, motor, dt):\n"
        "    while True:\n"
        "        try: sum(range(99))\n"
        "        except Exception: pass"
    )
    run = rig(FLOOR, modules={"a": modifier_text(loop)})
    assert (
        run.play("2 right")[-1].x == approx(0.2)
        and "endless loop" in run.simulation.problems[0].cause
    )


def test_misspelt_hooks_attributes_and_actions_are_warned_of(rig):
    extra = (
        'priorty = 5\nticks = 0\ndef updat(self, motor, dt): self.ticks += motor.input.held("jupm")'
    )
    assert rig(FLOOR, modules={"a": runner(1, extra)}).simulation.warnings == [
        "a: nothing uses 'priorty'; did you mean 'priority'?",
        "a: nothing uses 'updat'; did you mean 'update'?",
        "a reads the action 'jupm', which no module declares; did you mean 'jump'?",
    ]


def test_walk_is_a_reserved_name(rig):
    run = rig(FLOOR, modules={"walk": runner(1)})
    assert run.play("1")[0].verdicts == {"walk.py": "failed", "walk": "active"}


def test_a_character_edit_is_felt_at_once_and_a_bad_one_changes_nothing(rig):
    run = rig(FLOOR)
    run.save("configs/characters/default.toml", "[walk]\nspeed = 9")
    assert run.play("1 right")[0].vx == 9
    run.save("configs/characters/default.toml", "[walk]\nspeed = 4,5")
    assert run.play("1 right")[0].vx == 9 and run.simulation.problems[0].line == 2
    run.save("configs/characters/default.toml", "")
    assert run.play("1 right")[0].vx == 4 and not run.simulation.problems


def test_a_parameter_that_leaves_the_code_is_kept_for_its_return(rig):
    run = rig(FLOOR, modules={"a": runner("self.speed", "speed = param(1.0)")})
    run.save("configs/characters/default.toml", "[modules.a]\nspeed = 9")
    run.save("modules/a.py", runner(2))
    assert run.play("1")[0].vx == 2 and "unknown key 'speed'" in run.simulation.warnings[0]
    run.save("modules/a.py", runner("self.speed", "speed = param(1.0)"))
    assert run.play("1")[0].vx == 9 and not run.simulation.warnings


def test_old_code_is_freed(rig):
    run = rig(FLOOR, modules={"a": runner(1)})
    classes = []
    for speed in range(20):
        run.save("modules/a.py", runner(speed + 2))
        run.simulation.step(Command())
        classes.append(weakref.ref(type(run.motor.module("a"))))
    gc.collect()
    assert [cls() is not None for cls in classes] == [False] * 19 + [True]


def test_flags_and_oddly_named_classes_survive_a_reload(rig):
    top = "import enum, collections\nF = enum.Flag('F', 'A B')\n"
    top += "P = collections.namedtuple('Point', 'x')"
    extra = "def enter(self, motor): self.kept = F.A | F.B, P(motor.time)"
    run = rig(FLOOR, modules={"a": runner(1, extra, top)})
    run.play("5")
    run.save("modules/a.py", runner(2, extra, top))
    run.play("1")
    assert run.motor.module("a").kept[1].x == 0


def test_an_emptied_level_does_not_drop_the_player(rig):
    run = rig(FLOOR)
    run.save("configs/levels/playground.toml", "")
    assert run.play("9")[-1].grounded and "is empty" in run.simulation.problems[0].cause


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="it collects only between instructions")
def test_the_hang_guard_reads_frames_with_the_collector_paused(monkeypatch):
    """Otherwise a finalizer can let their thread run on and free them, which corrupts memory."""
    collecting = []
    monkeypatch.setattr(hangs, "_call_into_module", lambda top: collecting.append(gc.isenabled()))
    hangs._calls_now()
    assert collecting and not any(collecting)
