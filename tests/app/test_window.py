import gc
import weakref
from itertools import pairwise

import pygame
import pytest
from pytest import approx

from support.rig import modifier_text


def test_keys_switch_view_body_character_and_level_and_keep_the_place(player):
    player.key("right")
    player.frames(20)
    player.key("right", down=False)
    player.frames(20)
    place = player.motor.position
    player.tap("b", "n", "v")
    assert (player.motor.config.body.physics, player.motor.view) == ("dynamic", "top-down")
    assert player.session.character.name == "fox"
    player.tap("l", "l", "l")
    assert player.motor.position == approx(place) and place.x > 1
    player.tap("r")
    assert player.motor.position == approx((0, 0))


@pytest.mark.parametrize("ticks", [0, 1, 3])
def test_a_tap_between_two_ticks_is_exactly_one_jump(player, ticks):
    player.session.set("jump.max_jumps", 5)
    player.key("space")
    player.key("space", down=False)
    player.frames(1, dt=ticks / 60)
    player.frames(2)
    assert player.motor.vertical_speed > 0 and player.events().count("jump") == 1


def test_drawing_is_smooth_between_ticks_at_144_hz(player):
    player.key("left")
    player.frames(30, dt=1 / 144)
    seen = []
    for _ in range(40):
        player.frames(1, dt=1 / 144)
        seen.append(player.screen.scene.actors[0].at.x)
    assert all(a - b == approx(6.5 / 144) for a, b in pairwise(seen))


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (700, 900)])
def test_nothing_covers_the_character(player, tmp_path, size):
    pygame.display.set_mode(size, pygame.RESIZABLE)
    for name in "abcdef":
        (tmp_path / f"modules/{name}.py").write_text("raise ValueError('long ' * 200)")
    player.until(lambda: len(player.screen.notices.problems) == 6)
    player.session.set("walk.speed", 60)
    player.tap("tab", "=", "=", "=")
    for keys in (["left"], ["right", "space"], ["v", "down"], ["up", "left"]):
        for key in keys:
            player.key(key)
        for _ in range(15):
            player.frames(1, dt=1 / 30)
            character = player.screen.scene.character_rect
            assert character.height > 10 and character.collidelist(player.screen.covered) < 0
        for key in keys:
            player.key(key, down=False)


def test_a_card_comes_with_a_bad_save_and_goes_with_a_good_one(player, tmp_path, capsys):
    path = tmp_path / "modules/ink.py"
    path.write_text(modifier_text("def draw(self, motor, pen): pen.lnie((0, 0), (1, 1))"))
    player.until(lambda: player.screen.notices.problems)
    (card,) = player.screen.notices.problems
    assert (card.path, card.line) == (path, 4) and "did you mean 'line'" in card.cause
    assert capsys.readouterr().err.count("Traceback") == 1

    wild = "pen.line((0, 0), (1e300, 5)); pen.circle((0, 0), 1e12); pen.arrow((-1e9, 0), (1e9, 1))"
    path.write_text(
        modifier_text(f"def draw(self, motor, pen): {wild}; pen.text((0, 1), '\\0\\u200b')")
    )
    player.until(lambda: not player.screen.notices.problems)
    player.frames(30)
    assert not player.session.problems


def test_a_module_may_take_a_shortcuts_letter(player, tmp_path):
    (tmp_path / "modules/a.py").write_text(
        modifier_text('actions = {"vault": Binding(key="v"), "x": Binding(key="nope")}')
    )
    player.until(lambda: player.motor.module("a"))
    player.key("v")
    player.frames(1)
    assert player.motor.input.held("vault") and player.motor.view == "side"
    assert player.screen.notices.warnings == ["x: there is no key called 'nope'"]


def test_a_click_teleports_but_not_through_a_panel(player):
    player.click(player.screen.contenders.rect.move(0, -5).midbottom)
    assert player.motor.position.x == 0
    player.click([round(v) for v in player.screen.scene.camera.to_screen((2, 0))])
    assert player.motor.position.x == approx(2, abs=0.03)


@pytest.mark.parametrize("view_keys", [(), ("v",)])
def test_every_station_is_a_safe_place_to_stand(player, view_keys):
    player.tap(*view_keys)
    stations = [sign.visit for sign in player.session.stage.world.level.signs if sign.visit]
    for expected in [*stations[1:], stations[0]]:
        player.tap("pagedown")
        player.frames(3, dt=0.1)
        assert player.motor.grounded and player.motor.position == approx(expected, abs=0.01)


def test_a_gauge_is_drawn_over_the_head_in_both_views(player, tmp_path):
    (tmp_path / "modules/fuel.py").write_text(
        modifier_text("level = 1\ndef draw(self, motor, pen): pen.gauge(self.level)")
    )
    player.until(lambda: player.motor.module("fuel"))
    for _ in range(2):
        player.tap("v", "o")
        player.motor.launch(12)
        player.frames(15)
        player.tap("return")
        player.frames(20, dt=0.1)
        pictures = []
        for player.motor.module("fuel").level in (0, 1):
            player.frames(1, dt=0)
            pictures.append(pygame.display.get_surface().copy())
        same = pygame.mask.from_threshold(pictures[0], 0, (1, 1, 1, 255), pictures[1])
        same.invert()
        figure = player.screen.scene.character_rect
        above = pygame.Rect(0, 0, 100, 60).move_to(midbottom=figure.midtop).move(0, 10)
        assert [rect.width for rect in same.get_bounding_rects() if above.contains(rect)] == [52]
        player.tap("return")


def test_changing_level_while_paused_still_says_how_to_go_on(player):
    player.tap("return", "v")
    player.click(player.screen.timeline.buttons["take over"][0].center)
    assert not player.window.playback.paused and player.motor.view == "top-down"


def test_the_collector_has_little_to_search_in_play_and_catches_up_on_a_pause(player):
    class Cycle:
        def __init__(self):
            self.itself = self

    alive = weakref.ref(cycle := Cycle())
    player.frames(12, dt=1)
    del cycle
    player.frames(12, dt=1)
    assert len(gc.get_objects()) < 1000 and alive() is not None
    player.tap("return")
    assert alive() is None
