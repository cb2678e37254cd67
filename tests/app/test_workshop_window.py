"""The window's part in turning over and acting on the world."""

import pygame
import pytest
from pytest import approx

from sandbox.overlay import theme

from support.rig import modifier_text

GUN = modifier_text("""
    actions = {"fire": Binding(mouse="left")}
    shots = []
    def update(self, motor, dt):
        if motor.input.pressed("fire"): self.shots.append(motor.input.pointer)
""")


@pytest.mark.parametrize("files", [{"modules/gun.py": GUN.encode()}])
def test_a_mouse_binding_wins_over_teleporting_but_not_over_a_panel(player):
    player.frames(60, dt=0.1)
    at = player.screen.scene.camera.to_world((900, 200))
    player.click((900, 200))
    player.click((150, 650))
    assert player.motor.module("gun").shots == [approx(at, abs=0.05)]
    assert player.motor.position.x == 0
    player.session.edit("modules.gun.enabled", False)
    player.click((900, 200))
    assert player.motor.position.x == approx(at[0], abs=0.05)


def test_a_removed_solid_is_not_drawn_until_it_is_back_or_rewound(player):
    def is_drawn():
        at = player.screen.scene.camera.to_screen((0.3, -0.6))
        return pygame.display.get_surface().get_at((int(at[0]), int(at[1])))[:3] == theme.ROCK

    player.frames(5)
    assert is_drawn()
    player.motor.teleport((0, 3))
    player.motor.remove(player.motor.things(at=(0.3, -0.6))[0])
    player.frames(2)
    assert not is_drawn()
    player.tap(",", ",", ",", ",", ",")
    assert is_drawn()


def test_the_camera_turns_if_asked_and_the_stick_still_points_on_screen(player):
    pad, camera = player.plug(), player.screen.scene.camera
    player.motor.teleport((0, 8))
    player.motor.orient((0, -1), seconds=9)
    player.session.edit("fall.gravity", 0.1)
    player.frames(2)
    player.choose(pad, "Camera turns")
    player.frames(10, dt=0.1)
    feet, middle = map(camera.to_screen, (player.motor.position, player.motor.center))
    assert feet[1] > middle[1] and camera.to_world(feet) == approx(player.motor.position)
    player.hold("right", 5)
    assert camera.way(player.motor.velocity).x > 1
