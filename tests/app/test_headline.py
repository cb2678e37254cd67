"""Miss a jump, pause, and tune it until it lands: with keys and the mouse, as a newcomer does."""

from itertools import combinations

import pygame
import pytest
from pytest import approx

from sandbox.simulation.acts import Act

SIZES = [(700, 800), (1024, 768), (1280, 720), (1920, 1080)]


def miss(player, late=0):
    """Fall short of the last of the gaps, and be put back."""
    player.session.act(Act("place", (57.0, 0.0)))
    player.frames(5)
    player.key("right")
    while player.motor.position.x < 60.6:
        player.frames(1)
    player.hold("space", 40)
    while "die" not in player.motor.events:
        player.frames(1)
    player.frames(late)
    player.key("right", down=False)
    player.frames(20)


def settle(player):
    player.frames(1)
    player.until(lambda: not player.window.playback.is_redrawing)
    player.frames(6, dt=0.5)
    return player.window.playback.ghost


def drag(player, handles, name, by):
    x, y = map(round, handles.shown[name].at)
    player.click((x, y), drag_to=[(x + by[0] // 2, y + by[1] // 2), (x + by[0], y + by[1])])
    return x + by[0], y + by[1]


def is_framed(player, path):
    camera, stage = player.screen.scene.camera, player.screen.layout.stage
    return all(stage.collidepoint(camera.to_screen(at[:2])) for at in path if at.y > -3)


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.sweep(every=2)
def test_the_miss_and_its_ghost_stay_framed_and_the_ghost_says_what_came_of_it(player, size):
    miss(player)
    player.resize(size)
    player.tap("return", "tab")
    ghost, playback = settle(player), player.window.playback
    assert ghost.outcome.endswith("m short") and player.screen.tuning.group == "jump"
    assert is_framed(player, playback.stretch.run.life)
    player.session.edit("jump.height", 2.8)
    assert "m short; it was" in settle(player).outcome
    player.session.edit("jump.height", 7)
    ghost = settle(player)
    assert ghost.outcome.startswith("Now lands, with") and "jump.height was" in ghost.why
    assert is_framed(player, [*playback.stretch.run.life, *ghost.life])


def test_a_direction_that_is_still_held_after_the_death_is_not_the_attempt(player):
    player.session.act(Act("place", (44.5, 0.0)))  # A checkpoint, close to the first pit.
    player.frames(5)
    miss(player, late=100)
    assert player.events().count("die") > 1 or "enter:ledge_grab" in player.events()
    player.tap("return")
    assert settle(player).outcome.endswith("m short") and player.window.playback.stretch.run.first(
        "jump"
    )


def test_beside_an_editor_the_keys_take_a_second_row(player):
    one_row = player.screen.layout.bottom_bar.height / player.screen.layout.scale
    player.resize((700, 800))
    assert player.screen.layout.bottom_bar.height / player.screen.layout.scale > 1.5 * one_row


@pytest.mark.parametrize("start", [44.5, 45.0, 59.0])
def test_running_off_an_edge_falls_short_and_is_not_too_low(player, start):
    player.session.act(Act("place", (start, 0.0)))
    player.frames(5)
    player.hold("right", 78)
    player.tap("return")
    assert settle(player).outcome.endswith("m short")


def test_dragging_the_arc_puts_it_under_the_pointer_and_is_one_undo(player):
    miss(player)
    player.tap("return", "tab")
    settle(player)
    handles, camera = player.screen.view.handles, player.screen.scene.camera
    for name, by in (("apex", (0, -30)), ("landing", (50, 0))):
        other = {"apex": "landing", "landing": "apex"}[name]
        before = camera.to_world(handles.shown[other].at)
        player.screen.scene.camera.pan(0, 0)  # Hold it, so that pixels can be compared.
        wanted = camera.to_world(drag(player, handles, name, by))
        settle(player)
        assert camera.to_world(handles.shown[name].at) == approx(wanted, abs=0.2)
        kept = other == "apex"  # The apex keeps its height, and the landing its distance.
        assert camera.to_world(handles.shown[other].at)[kept] == approx(before[kept], abs=0.2)
    player.tap("z", "z", mod=pygame.KMOD_LCTRL)
    assert not player.session.character.edits


def test_dragging_the_speed_curves_corners_sets_the_speed_and_the_braking(player):
    player.tap("tab")
    player.until(lambda: player.screen.forecast.is_current)
    player.frames(1)
    handles, before = player.screen.tuning.curve.handles, player.motor.config.walk
    drag(player, handles, "stop", (40, 0))
    assert set(player.session.character.edits) == {"walk.deceleration"}
    assert player.motor.config.walk.deceleration < before.deceleration / 2
    drag(player, handles, "top", (0, -14))
    assert player.motor.config.walk.speed == approx(before.speed * 1.32, rel=0.05)


def test_keys_step_between_the_jump_and_the_death(player):
    miss(player)
    player.tap("return", "[")
    while player.motor.position.y > -1:  # It may have landed since it was put back.
        player.tap("[")
    player.tap("[")
    assert "jump" in player.motor.events
    player.tap("]", ".")
    assert "die" in player.motor.events


def test_paused_a_drag_pans_the_wheel_zooms_and_a_key_frames_it_again(player):
    miss(player)
    player.tap("return")
    settle(player)
    camera, here = player.screen.scene.camera, player.motor.position
    origin, zoom = camera.origin, camera.zoom
    player.click((700, 200), drag_to=[(730, 210), (800, 240)])
    assert camera.origin == (origin[0] + 100, origin[1] + 40) and player.motor.position == here
    under = camera.to_world((800, 240))
    player.post(pygame.MOUSEWHEEL, y=2, x=0)
    player.frames(1)
    assert camera.zoom > zoom and camera.to_world((800, 240)) == approx(under, abs=0.05)
    player.tap("\\")
    settle(player)
    assert camera.origin == approx(origin, abs=2) and camera.zoom == zoom


@pytest.mark.parametrize("size", [SIZES[0], SIZES[2]], ids=str)
def test_every_station_shows_its_sign_and_no_label_covers_anything(player, size):
    player.resize(size)
    scene, world = player.screen.scene, player.session.stage.world
    for _ in (sign for sign in world.level.signs if sign.visit):
        player.tap("page down")
        player.frames(3, dt=0.1)
        stage = player.screen.layout.stage
        assert stage.contains(scene.character_rect) and scene.sign_rects
        player.key("right")
        for key in ("space", "x"):
            player.tap(key)
            rects = [*scene.label_rects, scene.character_rect]
            assert not any(a.colliderect(b) for a, b in combinations(rects, 2))
            assert all(stage.contains(rect) for rect in rects)
        player.key("right", down=False)
