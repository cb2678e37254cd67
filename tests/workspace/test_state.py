"""A module's state is treated alike whatever it is made of, and its helpers may be a package."""

import sys

import pytest

from sandbox import Command, Simulation
from sandbox.simulation.recorder import Recorder
from sandbox.simulation.session import Session
from sandbox.simulation.timeline import Timeline

from support.rig import FLOOR, make_workspace, modifier_text

TOP = "import array\nimport numpy as np\nimport pygame"
KINDS = ["list({})", "np.array({})", "array.array('d', {})", "pygame.Vector2({})"]
KINDS += ["np.array([{}] * 3)[0]"]


def holder(value, where, update="pass"):
    state = f"def __init__(self): self.a = {value}" if where == "init" else f"a = {value}"
    return modifier_text(f"{state}\ndef update(self, motor, dt): {update}").replace(
        "\n", f"\n{TOP}\n", 1
    )


@pytest.mark.parametrize("where", ["init", "class"])
@pytest.mark.parametrize("kind", KINDS)
def test_an_edit_to_a_value_that_never_changed_is_taken(rig, kind, where):
    run = rig(FLOOR, modules={"m": holder(kind.format([1.0, 0]), where)})
    run.play("3")
    run.save("modules/m.py", holder(kind.format([2.0, 0]), where))
    assert run.motor.module("m").a[0] == 2


@pytest.mark.parametrize("where", ["init", "class"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_value_that_changes_is_each_players_own_rewound_and_kept(tmp_path, kind, where):
    text = holder(kind.format([1.0, 0]), where, "self.a[0] += motor.wish.x")
    sim = Simulation.load(make_workspace(tmp_path, modules={"m": text}), players=2)
    saved = sim.snapshot()
    for _ in range(2):
        sim.restore(saved)
        sim.step(Command((1, 0)))
    (tmp_path / "modules/m.py").write_text(text + "# A comment.")
    assert sim.reload() and [player.module("m").a[0] for player in sim.players] == [2, 1]


def test_an_array_that_has_grown_survives_a_save(rig):
    text = holder("np.zeros(2)", "init", "self.a = np.append(self.a, 1)")
    run = rig(FLOOR, modules={"m": text})
    run.play("3")
    run.save("modules/m.py", text + "# A comment.")
    assert len(run.motor.module("m").a) == 5 and not run.simulation.warnings


def timeline_after(tmp_path, text, ticks):
    session = Session(make_workspace(tmp_path, modules={"m": text}))
    timeline = Timeline(session, Recorder(session))
    for _ in range(ticks):
        timeline.step((Command(),))
    timeline.recorder.close()
    return timeline


@pytest.mark.parametrize("update", ["pass", "self.now = motor.time"])
@pytest.mark.parametrize("table", ["np.ones((256, 256))", "[n / 2 for n in range(30_000)]"])
def test_a_large_constant_table_is_kept_once(tmp_path, table, update):
    timeline = timeline_after(tmp_path, holder(table, "init", update), 300)
    pieces = {
        id(piece): len(piece)
        for frame in timeline.frames
        for piece in frame.snapshot.players[0].modules["m"].current.pieces
    }
    assert len(timeline.frames) == 301 and not timeline.warnings
    assert sum(pieces.values()) < 2_000_000 and timeline.frames[-1].size < 20_000


def test_a_large_table_that_keeps_changing_shortens_the_past_with_a_warning(tmp_path):
    timeline = timeline_after(tmp_path, holder("np.ones((256, 256))", "init", "self.a += 1"), 300)
    assert len(timeline.frames) < 301 and "rewind reaches back less" in timeline.warnings[0]


PACKAGE = {
    "_lib/__init__.py": "from .maths import double",
    "_lib/maths.py": "from .deep.two import TWO\ndef double(x): return TWO * x",
    "_lib/deep/two.py": "from ..._one import ONE\nTWO = 2 * ONE",
    "_one.py": "ONE = 1",
}


def with_package(tmp_path, line, call):
    text = line + "\n" + modifier_text(f"def update(self, motor, dt): self.got = {call}(3)")
    make_workspace(tmp_path, modules={"m": text})
    for name, source in PACKAGE.items():
        (path := tmp_path / "modules" / name).parent.mkdir(exist_ok=True)
        path.write_text(source)
    return Simulation.load(tmp_path)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("from ._lib import double", "double"),
        ("from ._lib.maths import double", "double"),
        ("from . import _lib", "_lib.maths.double"),
    ],
)
def test_a_helper_package_loads_and_a_save_anywhere_in_it_reloads(tmp_path, line, call):
    sim = with_package(tmp_path, line, call)
    for name, old, new, wanted in (
        ("_one.py", "1", "1", 6),
        ("_lib/deep/two.py", "2 *", "3 *", 9),
        ("_one.py", "1", "2", 18),
    ):
        (tmp_path / "modules" / name).write_text(PACKAGE[name].replace(old, new))
        sim.reload()
        sim.step()
        assert (sim.players[0].module("m").got, sim.problems, sim.warnings) == (wanted, [], [])
    assert not list(tmp_path.rglob("__pycache__")) and "_lib" not in sys.modules


@pytest.mark.parametrize("broken", ["x = 1\nx = (", "x = 1\nx = nothing"])
def test_a_fault_in_a_helper_package_names_its_line_and_the_last_version_plays(tmp_path, broken):
    sim = with_package(tmp_path, "from ._lib import double", "double")
    (tmp_path / "modules/_lib/maths.py").write_text(broken)
    sim.reload()
    sim.step()
    (problem,) = sim.problems
    assert (problem.path.name, problem.line, sim.players[0].module("m").got) == ("maths.py", 2, 6)


def test_a_module_in_a_folder_gets_a_warning(tmp_path):
    (make_workspace(tmp_path) / "modules/air").mkdir()
    (tmp_path / "modules/air/hover.py").write_text(modifier_text("pass"))
    (warning,) = Simulation.load(tmp_path).warnings
    assert warning.startswith("air/hover.py is not loaded: a module goes directly in modules/")


def test_a_module_renamed_to_another_case_is_one_module(rig):
    run = rig(FLOOR, shipped=["swim"])
    # In two steps, since some systems ignore a rename that changes only the case.
    (run.folder / "modules/swim.py").rename(run.folder / "x").rename(run.folder / "modules/Swim.py")
    run.simulation.reload()
    assert [verdict.name for verdict in run.motor.contenders] == ["Swim", "walk"]


@pytest.mark.parametrize("on", [0, 1, 2])
def test_modules_clash_only_if_both_are_switched_on(rig, on):
    text = 'enabled = False\nactions = {{"{}": Binding(key="q", pad="y")}}'
    modules = {name: modifier_text(text.format(name)) for name in "ab"}
    run = rig(FLOOR, modules=modules, tune={f"modules.{n}.enabled": True for n in "ab"[:on]})
    assert len(run.simulation.warnings) == (2 if on == 2 else 0)
