"""Plays the sounds of live play. Nothing else in the program can make one."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from sandbox.app import display
from sandbox.presentation.assets import Assets
from sandbox.presentation.sounds import sounds_of
from sandbox.presentation.synthesis import BUILT_IN, built_in_wav
from sandbox.simulation.player import Player

MUTE_KEYS = "`", "ctrl+m"
_LONGEST = 30  # s
_AGAIN_AFTER = 0.05  # s. A sound on every tick would be a buzz.


class Speaker:
    is_muted = False  # Like the theme, it is the user's, and so outlasts any one window.

    def __init__(self) -> None:
        self.has_device = open_mixer(is_wanted=pygame.display.get_driver() != "dummy")
        self._built_in = {name: decode(built_in_wav(name)) for name in BUILT_IN}
        self._played_at: dict[tuple[int, str], float] = {}

    def close(self) -> None:
        pygame.mixer.quit()

    def toggle(self) -> str:
        Speaker.is_muted = not self.is_muted
        pygame.mixer.stop()
        if not self.has_device:
            return "There is no audio device"
        return "Sound off" if self.is_muted else "Sound on"

    def play(self, player: Player, assets: Assets) -> None:
        """Sound a player's last tick."""
        if self.is_muted or not (events := player.record.events):
            return
        for name, volume in sounds_of(events, player.tuning).items():
            sound = self._built_in.get(name) or assets.sound(name, decode)
            since = player.clock.time - self._played_at.get((player.number, name), -1)
            if sound and not 0 <= since < _AGAIN_AFTER:
                self._played_at[player.number, name] = player.clock.time
                # A channel starts at full volume, and the mixer may play before it is turned down.
                copy = pygame.mixer.Sound(buffer=sound.get_raw())
                copy.set_volume(volume)
                pygame.mixer.find_channel(force=True).play(copy)


def open_mixer(is_wanted: bool) -> bool:
    """Return whether there is a device. With none, SDL still decodes files, and so checks them."""
    try:
        if is_wanted or os.environ.get("SDL_AUDIODRIVER"):
            with _terminal_hushed():
                pygame.mixer.init(buffer=512)  # 12 ms, so that a jump is heard as it is seen.
            return True
    except pygame.error:
        pass
    with display.sdl_setting("SDL_AUDIODRIVER", "dummy"):
        pygame.mixer.init()
    return False


def decode(data: bytes) -> pygame.mixer.Sound:
    try:
        sound = pygame.mixer.Sound(file=io.BytesIO(data))
    except pygame.error as error:
        raise ValueError(f"is damaged, or is not a WAV or OGG file ({error})") from None
    if sound.get_length() > _LONGEST:
        raise ValueError(f"is longer than the limit of {_LONGEST} s")
    return sound


@contextmanager
def decoding() -> Iterator[None]:
    """Start just enough of SDL to `decode`."""
    with display.sdl_setting("SDL_AUDIODRIVER", "dummy"):
        pygame.mixer.init()
    try:
        yield
    finally:
        pygame.mixer.quit()


@contextmanager
def _terminal_hushed() -> Iterator[None]:
    """With no sound card, ALSA writes a page of complaints straight to the terminal."""
    if os.name == "nt":
        yield
        return
    terminal = os.dup(2)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
