"""What is heard. SDL's disk driver writes all that the mixer plays to a file."""

import io
import json
import os
import wave
from array import array

import pygame
import pytest
from pytest import approx

from sandbox.app.preferences import remembered_window
from sandbox.presentation.synthesis import BUILT_IN, built_in_wav

from support.art import FLAT, playing, write_wav


@pytest.fixture
def loudest(tmp_path, monkeypatch):
    """Return a function that gives the highest sample since it was last called."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(path := tmp_path / "heard.raw"))
    heard = 0

    def listen():
        nonlocal heard
        if os.name == "nt":
            pytest.skip("SDL lets nobody read its file there until the mixer has stopped")
        while pygame.mixer.get_busy():
            pygame.time.wait(2)
        written = path.stat().st_size
        while path.stat().st_size < written + 16384:  # The file is written through a buffer.
            pygame.time.wait(2)
        data = path.read_bytes()
        fresh, heard = data[heard : len(data) // 2 * 2], len(data) // 2 * 2
        return max(map(abs, array("h", fresh)))

    return listen


def test_a_jump_is_heard_quietly_but_not_its_ghost_or_its_scrubbing(tmp_path, loudest):
    with playing(tmp_path, "") as player:
        player.frames(3)
        assert loudest() == 0
        player.hold("space", 3)
        assert 1000 < loudest() < 8000
        player.frames(55)
        assert loudest() > 1000
        player.tap("return", "tab", "[", "[", "u")
        player.session.edit("jump.height", 3)
        player.frames(40)
        assert player.window.playback.ghost and loudest() == 0


def test_a_landing_is_as_loud_as_it_is_hard(tmp_path, loudest):
    write_wav(tmp_path / "audio/land.wav")
    with playing(tmp_path, 'sounds.LAND = "audio\\\\land.wav"') as player:
        peaks = []
        for height in (0.02, 0.72, 4.5):  # These land at 1, 6 and 15 m/s.
            player.motor.teleport((0, height))
            player.frames(8, dt=0.1)
            peaks.append(loudest() / 20000)
        assert peaks == approx([0, 0.2, 0.6], abs=0.1) and peaks[0] == 0


def test_any_event_can_have_a_sound_or_none(tmp_path, loudest):
    module = """
from sandbox import MovementModule
class Duck(MovementModule):
    def wants_control(self, motor): return motor.input.move.y < 0
    def tick(self, motor, dt): pass
"""
    write_wav(tmp_path / "quack.wav")
    with playing(tmp_path, '[sounds]\njump = ""\nduck = "quack.wav"', FLAT, duck=module) as player:
        player.hold("space", 3)
        assert loudest() == 0
        player.hold("down", 2)
        assert loudest() >= 19000


def test_one_key_mutes_and_that_is_remembered(tmp_path, loudest, own_preferences, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    for keys, is_heard in ((["`"], False), ([], False), (["`"], True)):
        with remembered_window(None, False, None), playing(tmp_path, "") as player:
            player.tap(*keys, "space")
            pygame.time.wait(60)
        assert any((tmp_path / "heard.raw").read_bytes()) is is_heard
        assert json.loads((own_preferences / "window.json").read_text())["muted"] is not is_heard


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_bytes(b"RIFF" + bytes(50)), "not a WAV or OGG"),
        (lambda path: path.write_bytes(b""), "not a WAV or OGG"),
        (lambda path: path.write_bytes(bytes(5 << 20)), "limit of 4 MB"),
        (lambda path: write_wav(path, seconds=31), "limit of 30 s"),
    ],
)
def test_with_no_device_it_plays_on_and_a_bad_file_is_a_card(tmp_path, monkeypatch, make, cause):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no such driver")
    make(tmp_path / "hop.wav")
    with playing(tmp_path, 'sounds.jump = "hop.wav"') as player:
        player.hold("space", 3)
        assert player.motor.position.y > 0 and not player.window.speaker.has_device
        assert cause in player.screen.notices.problems[0].cause
        write_wav(tmp_path / "hop.wav")
        player.until(lambda: not player.screen.notices.problems)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_sound_is_short_and_quiet_and_does_not_click(name):
    with wave.open(io.BytesIO(built_in_wav(name))) as file:
        samples = array("h", file.readframes(file.getnframes()))
        assert len(samples) < 0.6 * file.getframerate()
    assert 2000 < max(map(abs, samples)) < 32768 / 3
    assert max(abs(samples[0]), abs(samples[-1])) < 20
