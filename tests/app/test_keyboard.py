"""Keyboards that are not American, and what else differs between systems' input."""

import pygame
import pytest

from sandbox.app.panels.controls_sheet import ControlsSheet

from support.pad import sdl_library

# The label at each place where it differs from a US keyboard's.
FRENCH = {"w": "z", "z": "w", "a": "q", "q": "a", "semicolon": "m", "m": ",", "comma": ";"}
RUSSIAN = dict(zip("wadzqvms", "цфвяймьы", strict=True)) | {"period": "ю", "slash": "."}


def press(player, layout, place, down=True, mod=0):
    """Send what SDL sends: the place as a scancode, and the label as a key."""
    player.post(
        pygame.KEYDOWN if down else pygame.KEYUP,
        scancode=getattr(pygame, f"KSCAN_{place.upper()}"),
        key=ord(layout.get(place, place)),
        mod=mod,
    )
    player.frames(1)


def tap(player, layout, *places, mod=0):
    for place in places:
        press(player, layout, place, mod=mod)
        press(player, layout, place, down=False)


@pytest.mark.parametrize("layout", [{}, FRENCH, RUSSIAN], ids=["us", "fr", "ru"])
def test_keys_go_by_place_and_prompts_show_the_label(player, layout):
    for place, move, pounds in (("w", (0, 1), False), ("a", (-1, 0), False), ("z", (0, 0), True)):
        press(player, layout, place)
        assert (player.motor.input.move, player.motor.input.held("pound")) == (move, pounds)
        press(player, layout, place, down=False)
    assert player.window.devices.prompt("pound") == layout.get("z", "z").upper()
    assert not player.screen.notices.warnings


@pytest.mark.parametrize(
    ("layout", "mark", "undo"), [(FRENCH, "semicolon", "w"), (RUSSIAN, "m", "z")]
)
def test_shortcuts_go_by_label_or_by_place_if_no_key_has_it(player, layout, mark, undo):
    tap(player, layout, "s", mark)
    assert player.window.playback.mark_start is not None
    assert player.window.devices.shortcut_label("m") == layout[mark].upper()
    player.session.character.remember()
    player.session.edit("walk.speed", 9)
    tap(player, layout, undo, mod=pygame.KMOD_LCTRL)
    assert not player.session.character.edits


@pytest.mark.parametrize(
    ("layout", "saved", "place"), [(FRENCH, "a", "q"), (RUSSIAN, "й", "q"), (RUSSIAN, "q", "q")]
)
def test_a_saved_binding_keeps_its_label(player, tmp_path, layout, saved, place):
    text = f'version = 1\nactions.pound.key = "{saved}"'
    (tmp_path / "configs/controls.toml").write_text(text, encoding="utf-8")
    player.until(lambda: player.session.controls.rebound)
    press(player, layout, place)
    assert player.motor.input.held("pound") and not player.motor.input.move
    assert not player.session.warnings


@pytest.mark.parametrize(("layout", "saved"), [(FRENCH, "a"), (RUSSIAN, "q")])
def test_a_key_is_rebound_to_the_one_that_was_pressed(player, layout, saved):
    player.tap("f11")
    sheet = player.window.router.sheet
    sheet.row = sheet.rows.index("pound")
    player.tap("return")
    tap(player, layout, "q")
    player.tap("escape")
    press(player, layout, "q")
    assert player.motor.input.held("pound")
    assert player.session.controls.rebound == {"pound": {"key": saved}}


@pytest.mark.parametrize(
    ("layout", "prompt"), [(RUSSIAN, "."), ({"slash": "-"}, "")], ids=["ru", "de"]
)
def test_no_two_shortcuts_claim_one_key(player, layout, prompt):
    tap(player, layout, "s", "slash")
    assert player.window.devices.shortcut_label("/") == prompt
    assert (player.window.playback.speed < 1) is bool(prompt)


def test_text_input_is_on_only_in_a_text_field(player):
    sdl = sdl_library()
    assert not sdl.SDL_IsTextInputActive()
    player.tap("tab")
    entry = player.screen.tuning.rows[0].entry
    assert not sdl.SDL_IsTextInputActive()
    player.click(entry.rect.center)
    assert sdl.SDL_IsTextInputActive()
    player.tap("escape")
    assert not sdl.SDL_IsTextInputActive()


def test_a_small_trackpad_scroll_moves_nothing(player):
    player.tap("f11")
    sheet = player.window.router.sheet
    for y, precise in ((0, 0.3), (0, 0.3), (-1, -0.6)):
        player.post(pygame.MOUSEWHEEL, x=0, y=y, precise_x=0.0, precise_y=precise)
    player.frames(1)
    assert isinstance(sheet, ControlsSheet) and sheet.row == 1
