"""Pausing, scrubbing, ghosts and recordings, through the window."""

import pygame
import pytest
from pytest import approx

from sandbox.simulation import timeline
from sandbox.simulation.recording import read_recording
from sandbox.simulation.trace import trace_rows

from support.rig import module_text, parting

HOP = module_text("""
    priority = 60
    def wants_control(self, motor): return motor.position.x < -2 and motor.grounded
    def tick(self, motor, dt): motor.launch(9)
""")


@pytest.fixture
def playback(player):
    return player.window.playback


def hold(player, key, frames):
    player.key(key)
    player.frames(frames)
    player.key(key, down=False)


def into_the_crates(player):
    """Push the light crate, jump, and go on: every frame's trace row, by tick."""
    rows = {}
    player.key("left")
    for frame in range(200):
        player.key("space", down=140 < frame < 160)
        player.frames(1)
        rows[player.session.stage.clock.tick] = trace_rows(player.session.stage)[0]
    player.key("left", down=False)
    return rows


def ghost_of(player, playback):
    player.frames(1)
    player.until(lambda: not playback.is_redrawing)
    return playback.ghost


def first_difference(player, tmp_path):
    player.tap("f12")
    recording = read_recording(
        sorted((tmp_path / "recordings").iterdir(), key=lambda p: p.stat().st_mtime_ns)[-1]
    )
    assert len(recording.steps) > 100
    return parting(recording, tmp_path) or None


def test_pause_steps_and_slow_motion(player, playback):
    clock = player.session.stage.clock
    player.frames(29)
    player.tap("return")
    player.frames(10)
    ticks = [clock.tick]
    for key in ",,...":
        player.tap(key)
        ticks.append(clock.tick)
    assert ticks == [30, 29, 28, 29, 30, 31]
    hold(player, ",", 60)
    assert clock.tick == 0
    player.tap("/", "/", "return")
    player.frames(38)
    assert clock.tick == 10


def test_scrubbing_shows_each_tick_as_it_was_even_after_edits(player, playback, tmp_path):
    rows = into_the_crates(player)
    (tmp_path / "modules/hop.py").write_text(HOP)
    player.tap("return")
    player.until(lambda: player.motor.module("hop"))
    player.session.edit("walk.speed", 1)
    for tick in (150, 30, 199, 121):
        playback.seek(tick)
        shown, frame = trace_rows(player.session.stage)[0], playback.timeline.past
        assert (
            shown | {"contenders": [v._asdict() for v in frame.turns[0].contenders]} == rows[tick]
        )
        assert frame.commands[0].move == (-1, 0)


def test_the_mouse_scrubs_and_marks(player, playback):
    player.frames(100)
    player.tap("return")
    bar = player.screen.timeline
    player.click((bar.x_of(80), bar.track.centery), drag_to=[(bar.x_of(40), bar.track.centery)])
    assert player.session.stage.clock.tick == 40
    player.post(pygame.MOUSEBUTTONDOWN, pos=(bar.x_of(20), bar.track.centery), button=3)
    player.post(pygame.MOUSEBUTTONUP, pos=(bar.x_of(50), bar.track.centery), button=3)
    player.click(bar.buttons["loop"][0].center)
    seen = set()
    for _ in range(70):
        player.frames(1)
        seen.add(player.session.stage.clock.tick)
    assert seen == set(range(20, 51))


@pytest.mark.parametrize("body", ["kinematic", "dynamic"])
@pytest.mark.parametrize("start", [0, 70, 135])
@pytest.mark.sweep(every=3)
def test_with_no_edit_the_ghost_is_the_same_bits_among_crates(player, playback, body, start):
    player.session.set("body.physics", body)
    into_the_crates(player)
    player.tap("return")
    playback.mark_between(start + 2, 200)
    assert ghost_of(player, playback).path == playback.stretch.path


def test_the_ghost_redraws_on_tuning_module_and_level_edits_and_says_why(
    player, playback, tmp_path
):
    into_the_crates(player)
    player.tap("return")
    here = player.motor.position

    player.session.edit("jump.height", 4)
    ghost = ghost_of(player, playback)
    assert (
        playback.stretch.frames[ghost.differs_at].tick == 143
        and "jump.height was 2.4, is 4" in ghost.why
    )
    assert max(at.y for at in ghost.path) > max(at.y for at in playback.stretch.path) + 1

    (tmp_path / "modules/hop.py").write_text(HOP)
    player.until(lambda: "hop won instead of walk" in playback.ghost.why)
    assert "hop.py is new" in playback.ghost.why

    with (tmp_path / "configs/levels/playground.toml").open("a") as level:
        level.write("[[solid]]\nbox = [-1.5, 0, 0.5, 9]\n")
    player.until(lambda: "the level has changed" in playback.ghost.why)
    assert min(at.x for at in playback.ghost.path) == approx(-0.7) and player.motor.position == here


def test_a_ghost_that_is_still_in_the_air_runs_on_to_its_landing(player, playback):
    hold(player, "space", 45)
    player.tap("return")
    player.session.edit("jump.height", 6)
    path = ghost_of(player, playback).path
    assert path[len(playback.stretch.frames) - 1].y > 3 and path[-1].y == approx(0, abs=1e-6)


def test_the_ghost_compares_bodies_and_characters(player, playback):
    hold(player, "right", 30)
    player.tap("k")
    assert playback.rival == "the other body" and ghost_of(player, playback).differs_at is None
    player.tap("k")
    assert playback.rival == "classic" and ghost_of(player, playback).path[-1].x == approx(2)


def test_a_recording_of_rewinds_edits_and_jumps_about_verifies(player, playback, tmp_path):
    into_the_crates(player)
    player.session.edit("walk.speed", 3)
    player.tap("b")
    hold(player, "right", 30)
    playback.seek(100)
    with (tmp_path / "configs/levels/playground.toml").open("a") as level:
        level.write("[[solid]]\nbox = [-11, 0, 0.5, 9]\n")
    player.session.reload()
    player.tap("return")
    assert player.session.stage.clock.tick == 102
    hold(player, "left", 90)
    player.click((800, 200))
    player.tap("pagedown", "n", "r", "v", "space")
    hold(player, "left", 90)
    playback.seek(0)
    player.tap("r", "return")
    hold(player, "up", 20)
    assert first_difference(player, tmp_path) is None


def test_the_past_is_bounded(player, playback, monkeypatch):
    monkeypatch.setattr(timeline, "SECONDS", 1)
    player.frames(20, dt=0.1)
    assert [frame.tick for frame in playback.timeline.frames] == list(range(62, 122))
