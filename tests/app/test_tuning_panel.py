import math

import pygame
import pytest

from sandbox.app.commands import Commands
from sandbox.simulation.session import Session

from support.rig import modifier_text


@pytest.fixture
def panel(player):
    player.tap("tab")
    return player.screen.tuning


def row(panel, key):
    return next(row for row in panel.rows if row.key == key)


def test_a_drag_is_felt_marked_and_undone_in_one_step(player, panel):
    slider = row(panel, "walk.speed").slider
    x, y = slider.sliding_button.rect.center
    player.click((x, y), drag_to=[(x + 20, y), (x + 60, y)])
    assert 10 < player.motor.config.walk.speed < 14 and panel.mark("walk.speed") == "changed"
    player.key("right")
    player.frames(20)
    assert player.motor.velocity.x == player.motor.config.walk.speed
    player.tap("z", mod=pygame.KMOD_LCTRL)
    assert player.motor.config.walk.speed == 6.5 and not player.session.character.edits


def test_a_typed_value_is_checked_and_typing_does_not_play(player, panel):
    entry = row(panel, "walk.acceleration").entry
    player.type_into(entry, "inf")
    assert player.motor.config.walk.acceleration == math.inf
    player.type_into(entry, "4,5")
    assert "decimals with a point" in player.screen.notices.toast and entry.get_text() == "inf"
    player.click(entry.rect.center)
    player.tap("v", "space", "escape")
    assert player.motor.view == "side" and player.motor.grounded and not panel.is_typing


def test_reset_goes_to_the_saved_value_and_then_to_the_default(player, panel):
    player.type_into(row(panel, "walk.speed").entry, "9")
    for expected in (6.5, 4):
        player.click(row(panel, "walk.speed").reset.rect.center)
        assert player.motor.config.walk.speed == expected


def test_a_new_parameter_appears_and_a_saved_value_that_hides_a_new_default_is_marked(
    player, panel, tmp_path
):
    text = (
        'gust = param({}, unit="m/s")\n'
        'way = param("up", choices=["up", "down"])\n'
        'def update(self, m, dt): m.watch("gust", self.gust)'
    )
    (tmp_path / "modules/wind.py").write_text(modifier_text(text.format(1.0)))
    player.until(lambda: hasattr(player.motor.module("wind"), "way"))
    player.click(panel.buttons["modules"].rect.center)  # It opens on the one saved last.
    player.type_into(row(panel, "modules.wind.gust").entry, "3")
    player.click(row(panel, "modules.wind.way").button.rect.center)
    assert (
        player.motor.module("wind").way == "down" and player.screen.plots.series["gust"][-1][1] == 3
    )
    player.click(panel.buttons["Save"].rect.center)
    (tmp_path / "modules/wind.py").write_text(modifier_text(text.format(2.0)))
    player.until(lambda: panel.mark("modules.wind.gust") == "hides new 2")
    assert player.motor.module("wind").gust == 3


def test_the_contenders_list_switches_modules_and_changes_priority(player, panel):
    overlay = player.screen.contenders

    def click(button):
        player.point(overlay.rows["dash"].move(overlay.list_at).center)
        player.click(overlay.buttons[button][0].move(overlay.list_at).center)

    player.tap("y")  # Or it would fold away once it is off.
    click("dash +1")
    click("dash on")
    assert player.motor.contenders[1][:3] == ("dash", 41, "disabled")
    click("dash")
    assert panel.group == "modules.dash"


def test_save_as_makes_a_new_character_and_never_replaces_one(player, panel, tmp_path):
    folder = tmp_path / "configs/characters"
    before = {path: path.read_bytes() for path in folder.iterdir()}
    player.type_into(row(panel, "walk.speed").entry, "9")
    for name in ("classic", "../escape", "nul", "quick one"):
        player.type_into(panel.name_entry, name)
    assert player.session.character.path == folder / "quick one.toml"
    assert "speed = 9.0" in player.session.character.path.read_text()
    assert all(path.read_bytes() == data for path, data in before.items())
    assert len(list(folder.iterdir())) == len(before) + 1 and not list(folder.parent.glob("*.toml"))


def test_quitting_with_unsaved_changes_asks(player, panel):
    player.type_into(row(panel, "walk.speed").entry, "9")
    path = player.session.character.path
    player.tap("n")
    for answer, finished in (("escape", False), ("return", True)):
        player.post(pygame.QUIT)
        player.tap(answer)
        assert player.window.router.finished is finished
    assert "speed = 9.0" in path.read_text()


def test_typing_survives_a_reload_and_is_taken_by_save(player, panel, tmp_path):
    entry = row(panel, "walk.speed").entry
    player.click(entry.rect.center)
    player.tap("end")
    player.post(pygame.TEXTINPUT, text="5")
    (tmp_path / "modules/new.py").write_text(modifier_text("pass"))
    player.until(lambda: player.motor.module("new"))
    player.tap("s", mod=pygame.KMOD_LCTRL)
    assert "speed = 6.55" in player.session.character.path.read_text()


def test_the_figures_and_the_predicted_arc_follow_a_change(player, panel):
    forecast = player.screen.forecast
    player.click(panel.buttons["jump"].rect.center)
    player.type_into(row(panel, "jump.height").entry, "4")
    player.until(lambda: forecast.is_current)
    assert forecast.feel.figures["held_jump_height"] == pytest.approx(4, rel=0.01)
    assert max(y for _, y in forecast.feel.arcs["held"]) == pytest.approx(4, rel=0.01)
    assert player.motor.position == pytest.approx((0, 0))


def test_saving_the_bundled_content_makes_a_workspace_and_leaves_the_bundle_alone(tmp_path):
    session = Session(tmp_path)
    bundled = session.character.path
    before = bundled.read_bytes()
    session.edit("walk.speed", 9)
    Commands(session).saving.save()
    assert bundled.read_bytes() == before
    assert Session(tmp_path / "my-workspace").tuning["walk.speed"] == 9


def test_the_widgets_type_grows_with_the_window(player, panel):
    pygame.display.set_mode((1920, 1080))
    player.frames(2)
    assert panel.buttons["Save"].font.get_point_size() == 18  # From 14.


def test_a_press_on_the_track_brings_the_thumb_there_and_drags_it(player, panel):
    slider = row(panel, "walk.speed").slider
    x, y = slider.sliding_button.rect.center
    player.click((x + 60, y))
    pressed = player.motor.config.walk.speed
    assert 10 < pressed < 14 and slider.sliding_button.rect.collidepoint(x + 60, y)
    player.click((x + 20, y), drag_to=[(x, y), (x - 20, y)])
    assert player.motor.config.walk.speed < 6
    player.tap("z", mod=pygame.KMOD_LCTRL)
    assert player.motor.config.walk.speed == pressed
