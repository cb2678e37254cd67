import json
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sandbox import Command, SandboxError
from sandbox.cli import main
from sandbox.simulation.recording import Recording, Step, read_recording
from sandbox.simulation.replaying import as_script, open_session, verify
from sandbox.simulation.script import parse_script

from support.programs import PROGRAM, environment, sandbox
from support.rig import CHECKOUT, FLOOR, make_workspace, prop

SAMPLE = CHECKOUT / "tests/samples/recording-v1.jsonl"


@pytest.fixture
def folder(tmp_path):
    """A workspace with `take.jsonl` recorded in it, and that run's trace."""
    make_workspace(tmp_path, [FLOOR, prop(2, 0, 1, 1, name="crate")], shipped=["dash", "swim"])
    (tmp_path / "in.txt").write_text("130 right\n5 +jump\n20 left dash\n20 move=0.3,0.1 sprint=0.2")
    flags = "--inputs in.txt --record take.jsonl --trace first --body dynamic --set walk.speed=5"
    assert sandbox("run", *flags.split(), cwd=tmp_path).returncode == 0
    return tmp_path


def test_verify_needs_only_the_modules_and_names_the_tick_and_the_file(folder):
    (folder / "configs/levels/playground.toml").write_text("broken")
    (folder / "configs/characters/default.toml").write_text("broken")
    done = sandbox("replay", "take.jsonl", "--verify", cwd=folder)
    assert (done.returncode, done.stdout) == (0, "All 175 ticks match.\n")
    dash = folder / "modules/dash.py"
    dash.write_text(dash.read_text(encoding="utf-8").replace("22.0", "23.0"), encoding="utf-8")
    done = sandbox("replay", "take.jsonl", "--verify", cwd=folder)
    assert done.returncode == 1 and done.stdout.startswith("tick 136 differs: in dash, x is")
    assert done.stdout.endswith("; dash.py has changed\n")


def test_the_window_and_the_script_both_repeat_the_run(folder):
    sandbox("replay", "take.jsonl", "--script", "out.txt", cwd=folder)
    flags = "--inputs out.txt --trace - --body dynamic --set walk.speed=5"
    first = (folder / "first").read_text()
    assert sandbox("run", *flags.split(), cwd=folder).stdout == first
    shown = sandbox(
        "replay", "take.jsonl", "--ticks", 175, "--trace", "-", cwd=folder, SDL_VIDEODRIVER="dummy"
    )
    assert shown.stdout == first


def test_a_gif_is_made_with_a_progress_bar(folder):
    done = sandbox("replay", "take.jsonl", "--gif", "out.gif", "--start", 115, cwd=folder)
    with Image.open(folder / "out.gif") as gif:
        assert (done.returncode, gif.n_frames) == (0, 20) and "100%" in done.stderr


def test_a_killed_game_leaves_a_recording_that_verifies(folder):
    path = folder / "killed.jsonl"
    command = [*PROGRAM, "--inputs", "in.txt", "--record", path]
    with subprocess.Popen(command, cwd=folder, env=environment(SDL_VIDEODRIVER="dummy")) as game:
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and not (
            path.exists() and path.read_bytes().count(b"\n") > 30
        ):
            time.sleep(0.02)
        game.kill()
    path.write_bytes(path.read_bytes()[:-9])
    recording = read_recording(path)
    assert len(recording.steps) >= 29 and not any(
        verify(recording, open_session(recording, folder))
    )


def test_the_first_format_still_opens_whole(tmp_path):
    recording = read_recording(SAMPLE)
    kinds = {act.kind for step in recording.steps for act in step.acts}
    assert len(kinds) == 11 and len(recording.steps) == 70
    assert not any(verify(recording, open_session(recording, make_workspace(tmp_path))))


def test_a_script_keeps_taps_and_odd_names_stay_one_word(tmp_path):
    commands = [
        Command(held={"jump"}),
        Command(held={"jump"}, pressed={"jump"}),
        Command(held={"wall run"}),
    ]
    script = as_script(
        Recording(tmp_path, 60, "", {}, {}, [Step((), (command,)) for command in commands])
    )
    assert list(parse_script(script, ["jump", "wall run"])) == commands


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format"', '"formats"', "is not a recording"),
        ('"version":1', '"version":2', "version 2, and this release reads version 1"),
        ('"tick_rate":60', '"tick_rate":0', ":1: this line is damaged: the tick rate"),
        ('"body.mass":50.0', '"body.mass":-1', "body.mass must be from"),
        ('{"after"', '{"afte', ":3: this line is damaged"),
        ('"act":"settle"', '"act":"exec"', "no act called 'exec'"),
        ('"modules":', '"module":', ":1: this line is damaged: .*missing .*`modules`"),
        ('{"after"', '{"before"', ":3: this line is damaged: .*missing .*`after`"),
        ("[[0.2,", "[[NaN,", r":4: this line is damaged: .*after\[0\]\[0\]"),
        ("[[0.2,", "[[1e999,", r":4: this line is damaged: .*after\[0\]\[0\]"),
        ("[[0.2,", "[[", ":4: this line is damaged: .*length 7"),
        ('"move":', '"mov":', ":2: this line is damaged: .*unknown field `mov`"),
        ('"move":', '"held":', ":2: this line is damaged: Expected `str`.*held"),
        ('"act":"settle"', '"act":"leave"', "no player 0 to leave"),
        ('"act":"settle"', '"act":"visit"', "damaged: Expected `array`, got `null`"),
        ('"act":"settle"', '"rewind":999', "rewinds to a tick that has not happened"),
        ('"act":"settle"', '"rewind":-1', "damaged: .*>= 0.*rewind"),
    ],
)
def test_a_damaged_recording_is_refused_with_its_line(tmp_path, old, new, message):
    (tmp_path / "bad").write_text(SAMPLE.read_text().replace(old, new, 1))
    with pytest.raises(SandboxError, match=message):
        read_recording(tmp_path / "bad")


def test_a_whole_number_may_have_a_point(tmp_path):
    (tmp_path / "odd").write_text(SAMPLE.read_text().replace('"tick_rate":60', '"tick_rate":60.0'))
    assert repr(read_recording(tmp_path / "odd").tick_rate) == "60"


def test_a_module_whose_file_name_is_not_unicode_can_be_named(tmp_path):
    text = SAMPLE.read_text() + json.dumps({"act": "modules", "value": {"caf\udce9.py": "0"}})
    (tmp_path / "odd").write_text(text + "\n")
    assert read_recording(tmp_path / "odd").steps == read_recording(SAMPLE).steps


anything = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.sampled_from(["", "tuning", "visit", "edit_level"]),
    lambda inner: (
        st.lists(inner, max_size=7)
        | st.dictionaries(st.sampled_from(["move", "held", "values", "x"]), inner)
    ),
    max_leaves=8,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.dictionaries(st.sampled_from(["act", "value", "input", "after", "rewind"]), anything))
def test_any_line_is_refused_or_read(tmp_path_factory, entry):
    path = tmp_path_factory.getbasetemp() / "fuzzed.jsonl"
    path.write_text(SAMPLE.read_text() + json.dumps(entry) + "\n")
    try:
        assert len(read_recording(path).steps) <= 71
    except SandboxError as error:
        assert error.problem.line


def test_no_output_may_overwrite_a_module_and_no_flag_is_ignored(folder, monkeypatch):
    monkeypatch.chdir(folder)
    before = (folder / "modules/dash.py").read_bytes()
    for command in (
        "run --trace modules/dash.py",
        "play --screenshot modules/dash.py",
        "replay take.jsonl --script modules/dash.py",
        "replay take.jsonl --script take.jsonl",
        "replay take.jsonl --script out.txt --trace ignored",
        "playtest --resume . --warm-up 3",
    ):
        assert main(command.split()) == 2, command
    assert (folder / "modules/dash.py").read_bytes() == before and not (folder / "out.txt").exists()
