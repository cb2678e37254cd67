"""What the overlay, the menu and the first hints say."""

import json
import sys

import pygame
import pytest

from sandbox.app.preferences import Preferences

from support.rig import module_text

SHY = module_text("""
    priority = {}
    def wants_control(self, motor):
        if motor.grounded:
            return Decline("on the ground")
        return {}
    def tick(self, motor, dt): pass
""")
CROWD = {f"modules/shy{n}.py": SHY.format(100 + n, False).encode() for n in range(30)}


def labels(player):
    return {choice.label for column in player.window.router.choices for choice in column}


def test_those_that_are_off_or_for_the_other_view_fold_until_a_key_shows_them(player):
    overlay = player.screen.contenders
    assert "dash" in overlay.rows and not {"drift_car", "dodge_roll"} & {*overlay.rows}
    player.tap("y")
    assert {"dash", "drift_car", "dodge_roll"} <= {*overlay.rows}


@pytest.mark.parametrize("files", [CROWD])
def test_the_winner_and_whoever_it_outranks_never_scroll_away(player):
    player.key("space")
    player.frames(30)
    player.key("g")
    player.key("x")
    player.frames(3)
    overlay = player.screen.contenders
    for turn in (0, -99):
        player.point(overlay.rect.center)
        player.post(pygame.MOUSEWHEEL, y=turn, x=0)
        player.frames(1)
        assert player.motor.mode_name == "dash" and {"dash", "glide"} <= {*overlay.rows}
        assert ("shy29" in overlay.rows) == (turn == 0)


@pytest.mark.parametrize("files", [{"modules/shy.py": SHY.format(5, True).encode()}])
def test_any_contender_can_be_explained(player):
    view = player.screen.explanation
    player.frames(5)
    player.tap("i")
    player.click(view.chips["shy"].center)
    ran = [view.listing.lines[number].strip() for number in sorted(view.listing.ran)]
    assert view.listing.title == "modules/shy.py"
    assert 'return Decline("on the ground")' in ran and "return True" not in ran
    player.tap("left")
    assert view.chosen != "shy" and view.listing.title == f"modules/{view.chosen}.py"


def test_the_menu_offers_only_what_applies(player):
    now_and_then = {"Pad monitor", "Follow the next player", "Save the character", "Mark a stretch"}
    assert not labels(player) & now_and_then and "Open a module's file" in labels(player)
    pads = player.plug(), player.plug()
    for pad in pads:
        player.push(pad, "a")
    player.session.edit("walk.speed", 9)
    player.push(pads[0], "back")
    assert now_and_then <= labels(player) and "Open a module's file" not in labels(player)


def test_the_first_hints_lead_on_and_end_by_opening_a_module(player, tmp_path, monkeypatch):
    editor = tmp_path / "my editor.py"
    editor.write_text("import json, sys; open('opened.json', 'w').write(json.dumps(sys.argv[1:]))")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{editor}" --wait')
    player.window.greet(saved := Preferences())

    def hint():
        player.frames(2)
        return " ".join(" ".join(pair) for pair in player.screen.first_steps.hint)

    assert hint() == "Arrows run Space jump"
    player.hold("right", 3)
    player.tap("space")
    assert hint().startswith("X lets dash take control")
    player.tap("x")
    assert hint().startswith("Enter")
    player.tap("return")
    assert hint().startswith("Tab")
    player.session.edit("jump.height", 3)
    assert hint().startswith("Ctrl+E opens dash.py")
    player.tap("e", mod=pygame.KMOD_LCTRL)
    opened = tmp_path / "modules/opened.json"
    player.until(lambda: opened.exists() and opened.read_text())
    assert json.loads(opened.read_text()) == ["--wait", "dash.py"]
    assert hint() == "" and saved.first_steps == 5


def test_an_editor_that_does_not_start_is_named(player):
    player.tap("e", mod=pygame.KMOD_LCTRL)
    assert "no-such-editor did not start" in player.screen.notices.toast
