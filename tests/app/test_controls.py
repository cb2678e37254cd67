"""Rebinding in the window, and the file that it writes."""

import pytest

from sandbox.simulation.session import Session
from sandbox.workspace.folder import create_workspace

from support.programs import sandbox
from support.rig import CHECKOUT


def go_to(player, pad, row):
    sheet = player.window.router.sheet
    player.push(pad, *["dpdown"] * ((sheet.rows.index(row) - sheet.row) % len(sheet.rows)))


@pytest.mark.parametrize("files", [{"configs/controls.toml": b"# Mine.\r\n[pad]\r\ncurve = 2\r\n"}])
def test_a_modules_action_is_rebound_from_the_pad_saved_and_its_clash_shown(player, tmp_path):
    pad, controls = player.plug(), player.session.controls
    player.choose(pad, "Controls")
    go_to(player, pad, "dash")
    player.push(pad, "a", "b")
    assert [clash.actions for clash in controls.clashes] == [("crouch", "dash")]
    player.push(pad, "a", "start", "a", "rightstick")  # Start cancels.
    go_to(player, pad, "dead_zone")
    player.push(pad, "dpright", "b", "x")
    assert not controls.clashes and player.motor.mode_name == "walk"
    player.push(pad, "rightstick")
    assert player.motor.mode_name == "dash"
    again = Session(tmp_path).controls
    assert again.bindings["dash"].pad == "rightstick" and again.pad["dead_zone"] == 0.25
    assert again.path.read_bytes().startswith(b"# Mine.\r\n[pad]\r\ncurve = 2\r\n")


def test_keys_are_rebound_unbound_and_put_back(player):
    bindings = lambda: player.window.devices.bindings  # noqa: E731
    player.tap("f11", "return", "q", "down", "down", "down", "down", "delete", "escape")
    assert (bindings()["left"].key, bindings()["jump"].key) == ("q", None)
    player.key("q")
    player.tap("space", "space")
    assert player.motor.grounded and player.motor.velocity.x < 0
    player.tap("f11")
    player.click(player.window.router.sheet.cells[4, 0].center)
    player.tap("escape", "backspace")
    assert bindings()["jump"].key == "space"


@pytest.mark.parametrize("files", [{"configs/controls.toml": b"[pad]\ndead_zone = 2\n"}])
def test_a_broken_file_is_a_card_and_is_not_saved_over(player, tmp_path):
    player.tap("f11", "return", "q")
    (problem,) = player.screen.notices.problems
    assert problem.line == 2 and problem.path.read_bytes() == b"[pad]\ndead_zone = 2\n"
    assert sandbox("run", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 2", "this release reads 1, not 2"),
        ('[actions.jump]\npad = "lefttriger"', "did you mean 'lefttrigger'"),
        ("[actions.jump]\nkey = 4", "must be a name in quotes"),
        ('actions = {jump = "a"}', "must be a table"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, text, cause):
    create_workspace(tmp_path)
    (tmp_path / "configs/controls.toml").write_text(text)
    assert cause in Session(tmp_path).controls.problem.cause


def test_the_first_format_still_opens_whole(tmp_path):
    create_workspace(tmp_path)
    sample = (CHECKOUT / "tests/samples/controls-v1.toml").read_bytes()
    (tmp_path / "configs/controls.toml").write_bytes(sample)
    controls = Session(tmp_path).controls
    assert list(controls.pad.values()) == [0.15, 0.9, 1.5, 0.1, 0.5] and not controls.warnings
    assert (controls.bindings["jump"].key, controls.bindings["glide"].pad) == ("j", None)
    assert controls.rebound["jetpack"] == {"pad": "paddle1"}
