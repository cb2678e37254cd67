"""Pads, through SDL's virtual ones."""

import math

import pygame
import pytest
from pytest import approx

from support.rig import modifier_text

# A bare joystick with USB ids 1234:5678, whose right stick is on axes 5 and 0.
ODD_PAD = "ff000000341200007856000000007600,Odd Pad,a:b3,leftx:a1,lefty:a2,rightx:a5,righty:a0"
RUMBLER = modifier_text("""
    def update(self, motor, dt):
        if motor.input.pressed("jump"): motor.rumble(0.5, 0.1)
""")


def test_a_pad_works_on_each_of_twenty_returns_and_goes_neutral_when_pulled(player):
    for _ in range(20):
        player.tap("r")
        pad = player.plug()
        pad.move("leftx", 1)
        pad.press("a")
        player.frames(2, dt=0.085)
        assert player.motor.velocity.x > 5 and player.motor.position.y > 1
        pad.unplug()
        player.frames(1)
        assert player.motor.input.move == (0, 0) and not player.motor.input.held("jump")
    assert len(player.session.stage.players) == 1


@pytest.mark.parametrize("ticks", [0, 1, 3])
def test_a_tap_between_two_ticks_is_exactly_one_jump(player, ticks):
    player.session.set("jump.max_jumps", 5)
    pad = player.plug()
    for down in (True, False):
        pad.press("a", down)
        pygame.event.pump()
    player.frames(1, dt=ticks / 60)
    player.frames(3)
    assert player.motor.vertical_speed > 0 and player.events().count("jump") == 1


@pytest.mark.parametrize(("known", "axis"), [(True, "righttrigger"), (False, 5)])
def test_a_trigger_is_zero_before_it_is_touched_and_after_and_analogue_between(player, known, axis):
    pad, values = player.plug(known=known), []
    player.push(pad, 1)
    for pull in (None, 0.3, 1, 0 if known else -1):
        if pull is not None:
            pad.move(axis, pull)
        player.frames(2)
        values.append(player.motor.input.value("grapple"))
    assert values == approx([0, 0.3, 1, 0], abs=1e-3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_pads_with_different_raw_axes_give_the_same_aim(tmp_path, request, encoding):
    text = f"# Extra pads\r\n{ODD_PAD}\r\nnonsense\r\n"
    (tmp_path / "gamecontrollerdb.txt").write_bytes(text.encode(encoding))
    player, aims = request.getfixturevalue("player"), []
    odd = {"known": False, "vendor": 0x1234, "product": 0x5678}
    for model, (x, y) in (({}, (2, 3)), (odd, (5, 0)), ({"known": False}, (3, 4))):
        pad = player.plug(**model)
        player.push(pad, 1)
        pad.move(x, 0.6)
        pad.move(y, -0.8)
        player.frames(2)
        aims.append(player.motor.input.aim)
        pad.unplug()
    assert aims == [approx((0.6, 0.8), abs=1e-3)] * 3
    assert "gamecontrollerdb.txt:3" in player.window.devices.warnings[0]


def test_the_mouse_aims_until_the_pad_is_used(player):
    pad = player.plug()
    player.point((1270, 60))
    assert min(player.motor.input.aim) > 0.3
    player.push(pad, "b")
    assert player.motor.input.aim == (0, 0)


def test_the_pad_works_while_another_window_has_the_focus(player):
    pad = player.plug()
    pygame.Window().destroy()  # It takes the focus, and does not hand it back.
    pad.press("dpright")
    player.frames(5)
    assert not pygame.key.get_focused() and player.motor.velocity.x > 1


def test_the_dead_zone_is_round(player):
    pad = player.plug()
    for (x, y), lean in (((0.1, -0.9), 6.3), ((0.1, -0.1), 0)):
        pad.move("leftx", x)
        pad.move("lefty", y)
        player.frames(2)
        assert math.degrees(math.atan2(*player.motor.input.move)) == approx(lean, abs=0.05)


def test_saving_the_controls_changes_the_curve_at_once(player, tmp_path):
    player.plug().move("leftx", 0.7)
    (tmp_path / "configs/controls.toml").write_text("[pad]\ndead_zone = 0.4\ncurve = 2\n")
    player.until(lambda: player.motor.input.move.x == approx(0.25, abs=1e-3))


def test_an_unknown_joystick_plays_and_works_the_menu_once_it_is_pressed(player):
    pad = player.plug(known=False)
    pad.move(0, 1)
    player.frames(5)
    assert player.motor.position.x == 0
    player.push(pad, 0)
    assert min(player.motor.velocity) > 0 and player.window.devices.prompt("jump") == "Button 1"
    pad.move(0, 0)
    player.push(pad, 7)
    pad.hat(4)
    player.frames(1)
    player.push(pad, 0)
    assert player.motor.view == "top-down"


@pytest.mark.parametrize(
    ("model", "prompts"),
    [
        ({}, ["A", "RB"]),
        ({"name": "Wireless Controller", "vendor": 0x054C, "product": 1}, ["Cross", "R1"]),
        ({"name": "Nintendo Switch Pro Controller"}, ["A", "R"]),
    ],
)
def test_prompts_follow_the_device_in_use(player, model, prompts):
    devices = player.window.devices
    player.push(player.plug(**model), "b")
    assert [devices.prompt("jump"), devices.prompt("sprint")] == prompts
    player.tap("left")
    assert devices.prompt("jump") == "Space"


@pytest.mark.parametrize("files", [{"modules/rumbler.py": RUMBLER.encode()}])
def test_rumble_reaches_only_that_players_pad(player):
    first, second = player.plug(), player.plug()
    player.push(second, "a", "a")
    assert first.rumbles == [] and second.rumbles == [approx(32767, abs=1)]


def test_the_timeline_works_from_the_pad_alone(player):
    pad, playback = player.plug(), player.window.playback
    player.frames(59)
    player.push(pad, "back", "y", "dpleft", "dpleft", "dpleft", "y")
    assert [frame.tick for frame in playback.stretch.frames] == [58, 59, 60, 61]
    player.push(pad, "a")
    assert not playback.paused and player.motor.time == approx(1) and player.motor.grounded


def test_the_menu_works_from_the_pad_alone(player):
    pad = player.plug()
    player.choose(pad, "Switch view")
    assert player.motor.view == "top-down" and player.motor.grounded
    player.push(pad, "start", "dpup", "a")
    assert player.window.router.finished


def test_tuning_works_from_the_pad_alone_while_the_stick_plays(player, tmp_path):
    pad, config = player.plug(), lambda: player.motor.config
    player.choose(pad, "Tuning panel")
    player.push(pad, "dpdown", "dpright", "dpright")
    assert config().walk.speed == 6.7 and player.motor.position.x == 0
    pad.move("leftx", -1)
    pad.press("dpright")
    player.frames(15, dt=0.1)
    pad.press("dpright", False)
    assert config().walk.speed > 8 and player.motor.position.x < -3
    player.push(pad, "dpup", "dpup", "a")  # The whole hold is one step of undo.
    assert config().walk.speed == 6.7
    player.push(pad, "dpup", "a")  # Onto "more", which opens the other rows.
    player.push(pad, *["dpdown"] * (len(player.screen.tuning.group_keys) - 6))
    assert player.screen.tuning.rows[-1].key == "walk.steering"  # It scrolled.
    player.push(pad, "dpright", "rightstick", "dpdown", "dpdown", "dpright", "dpright", "a", "b")
    saved = (tmp_path / "configs/characters/default-2.toml").read_text(encoding="utf-8")
    assert "speed = 6.7" in saved and "steering" not in saved and not player.screen.tuning.is_open


def test_the_monitor_shows_the_stick_and_recent_presses(player):
    pad = player.plug()
    player.choose(pad, "Pad monitor")

    def monitor():
        area = player.screen.layout.panels["monitor"]
        return pygame.image.tobytes(pygame.display.get_surface().subsurface(area), "RGB")

    at_rest = monitor()
    pad.move("leftx", 0.1)  # Inside the dead zone, so only the raw stick moves.
    player.frames(1)
    assert monitor() != at_rest and player.motor.input.move == (0, 0)
    player.push(pad, "x", "y")
    assert [control for control, *_ in player.window.devices.pad_of(0).recent][:2] == ["y", "x"]
