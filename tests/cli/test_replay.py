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
from sandbox.simulation.script import parse_script
from sandbox.simulation.script_writer import as_script

from support.programs import PROGRAM, environment, rows_of, sandbox
from support.rig import CHECKOUT, FLOOR, make_workspace, parting, prop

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
    assert len(recording.steps) >= 29 and not parting(recording, folder)


def test_the_first_format_still_opens_whole(tmp_path):
    recording = read_recording(SAMPLE)
    kinds = {act.kind for step in recording.steps for act in step.acts}
    assert len(kinds) == 11 and len(recording.steps) == 70
    assert not parting(recording, make_workspace(tmp_path))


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
        ('"version":1', '"version":3', "version 3, and this release reads 1 to 2"),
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
@given(
    st.dictionaries(
        st.sampled_from(["act", "value", "input", "after", "rewind", "look", "events", "props"]),
        anything,
    )
)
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


def test_the_second_format_still_opens_whole():
    recording = read_recording(SAMPLE.with_name("recording-v2.jsonl"))
    steps = recording.steps
    assert recording.origin.system and {"walk", "dash", "ball"} <= {
        s.outcomes[0].mode for s in steps
    }
    assert all(step.looks[0] for step in steps) and any(step.props for step in steps[1:])
    assert {"jump", "land"} <= {
        event.name for step in steps for each in step.events for event in each
    }


def test_todays_tuning_is_played_only_when_asked_for(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    tuning = 'body.physics = "dynamic"\nwalk.speed = 5\njump.height = {}'
    for height, flags, status in (
        (1, "", 0),
        (2, "--character default", 0),
        (1, "--character default", 1),
        (1, "--character default --set jump.height=2", 0),
        (2, "--set jump.height=2", 0),
        (2, "--set jump.height=1", 1),
    ):
        (folder / "configs/characters/default.toml").write_text(tuning.format(height))
        assert main(f"replay take.jsonl --verify {flags}".split()) == status, flags
    said = capsys.readouterr().out.splitlines()[-1]
    assert said.startswith("tick 131 differs") and said.endswith("the tuning is today's")
    assert main(["replay", "take.jsonl", "--verify", "--set", "jump.hieght=1"]) == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, "no module's file has changed\n"),
        ({"release": "0"}, "likely cause is that it was recorded by another release\n"),
        ({"system": "Amiga"}, "likely cause is that it was recorded on another system (Amiga; "),
    ],
)
def test_verify_names_another_release_or_system(folder, monkeypatch, capsys, change, cause):
    monkeypatch.chdir(folder)
    lines = rows_of((folder / "take.jsonl").read_text())
    lines[0]["origin"] |= change
    lines[50]["after"][0][0] += 0.001
    (folder / "take.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert main(["replay", "take.jsonl", "--verify"]) == 1 and cause in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--start 150 --ticks 20", "--ticks is where it ends, so it must be above --start"),
        ("--start 175", "has 175 ticks"),
    ],
)
def test_a_gif_of_no_ticks_says_why(folder, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(folder)
    assert main(f"replay take.jsonl --gif x.gif {flags}".split()) == 2
    assert message in capsys.readouterr().err
