"""How a run ended, and what the commands do with the names and paths that people type."""

import pytest
from pytest import approx

from sandbox import Rehearsal
from sandbox.cli import main

from support.rig import FLOOR, make_workspace, modifier_text, zone

COURSE = FLOOR, zone(4.3, 0, 1, 3, tags=["goal"]), zone(-3, 0, 1, 3, tags=["hazard"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(make_workspace(tmp_path, COURSE))
    return tmp_path


@pytest.mark.parametrize(
    ("script", "status", "said"),
    [
        ("26 left\n90 right", 0, "Reached the goal at 1.45 s (tick 87); 1 death."),
        ("60 left", 1, "Did not reach the goal; 2 deaths."),
    ],
)
def test_run_and_a_take_say_how_it_ended(folder, capsys, script, status, said):
    (folder / "in.txt").write_text(script)
    assert main(["run", "--inputs", "in.txt"]) == 0
    assert capsys.readouterr().out.splitlines()[1] == said
    assert main(["run", "--inputs", "in.txt", "--expect", "goal"]) == status
    take = Rehearsal(level="playground").play(script)
    facts = take.reached_goal, take.goal_tick, take.goal_time, take.deaths
    assert facts == ((False, None, None, 2) if status else (True, 87, approx(1.45), 1))


def test_a_goal_cannot_be_expected_of_a_level_with_none(folder, capsys):
    make_workspace(folder)
    assert main(["run", "--expect", "goal", "--trace", "-"]) == 1
    assert "The level has no goal" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "hint"),
    [("mouse1", "try a key such as"), ("shift", "'left shift'"), ("spcae", "'space'")],
)
def test_check_refuses_a_key_that_does_not_exist(folder, capsys, key, hint):
    text = modifier_text(f'actions = {{"fire": Binding(key="{key}")}}')
    (folder / "modules/gun.py").write_text(text)
    assert main(["check"]) == 1
    said = capsys.readouterr().err
    assert f"gun.py: fire: there is no key called {key!r}" in said and hint in said


def test_a_tilde_is_home_whatever_the_shell_does(folder, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder / "home"))
    assert main(["init", "~/x"]) == 0
    assert main(["run", "--workspace", "~/x", "--record", "~/take", "--trace", "~/trace"]) == 0
    assert main(["replay", "~/take", "--workspace", "~/x", "--script", "~/in.txt"]) == 0
    assert {path.name for path in (folder / "home").iterdir()} == {"x", "take", "trace", "in.txt"}
    assert not (folder / "~").exists()


@pytest.mark.parametrize("name", ["con", "NUL", "com1", "aux.py"])
def test_a_name_that_windows_reserves_is_refused(folder, capsys, name):
    assert main(["new", name]) == 2 and "Windows reserves" in capsys.readouterr().err
    assert not list((folder / "modules").iterdir())
