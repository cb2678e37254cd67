import math
import os

import pygame
import pytest
from pytest import approx

from support.pad import VirtualPad

pytestmark = pytest.mark.skipif(os.name == "nt", reason="SDL is found through the dynamic linker")


def tap(player, pad, *buttons):
    for button in buttons:
        for down in (True, False):
            pad.press(button, down)
            player.frames(1)


def test_a_pad_plugged_in_while_playing_runs_and_jumps_and_goes_neutral_when_pulled(player):
    for _ in range(5):
        player.tap("r")
        pad = VirtualPad()
        player.frames(1)
        pad.move(pygame.CONTROLLER_AXIS_LEFTX, 1)
        pad.press(pygame.CONTROLLER_BUTTON_A)
        player.frames(10)
        assert player.motor.velocity.x > 5 and player.motor.position.y > 1
        assert player.window.devices.prompt("jump") == "A"
        pad.unplug()
        player.frames(1)
        assert player.motor.input.move == (0, 0) and not player.motor.input.held("jump")


def test_the_dead_zone_is_round(player):
    pad = VirtualPad()
    for (x, y), lean in (((0.1, -0.9), 6.3), ((0.1, -0.1), 0)):
        pad.move(pygame.CONTROLLER_AXIS_LEFTX, x)
        pad.move(pygame.CONTROLLER_AXIS_LEFTY, y)
        player.frames(2)
        assert math.degrees(math.atan2(*player.motor.input.move)) == approx(lean, abs=0.05)
    pad.unplug()


def test_the_timeline_works_from_the_pad_alone(player):
    pad, transport = VirtualPad(), player.window.transport
    player.frames(60)
    left, y = pygame.CONTROLLER_BUTTON_DPAD_LEFT, pygame.CONTROLLER_BUTTON_Y
    tap(player, pad, pygame.CONTROLLER_BUTTON_BACK, y, left, left, left, y)
    assert [frame.tick for frame in transport.stretch.frames] == [58, 59, 60, 61]
    tap(player, pad, pygame.CONTROLLER_BUTTON_A)
    assert not transport.paused and player.motor.time == approx(1) and player.motor.grounded
    pad.unplug()


def test_the_menu_works_from_the_pad_alone(player):
    pad = VirtualPad()
    player.frames(1)
    down, a = pygame.CONTROLLER_BUTTON_DPAD_DOWN, pygame.CONTROLLER_BUTTON_A
    tap(player, pad, pygame.CONTROLLER_BUTTON_START, down, a)
    assert player.motor.view == "top-down" and player.motor.grounded
    tap(player, pad, pygame.CONTROLLER_BUTTON_START, pygame.CONTROLLER_BUTTON_DPAD_UP, a)
    assert player.window.interface.finished
    pad.unplug()
