"""The operating system's window, and the pace at which frames go to it."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import pygame

from sandbox.files.problems import SandboxError
from sandbox.overlay.canvas import USUAL_SIZE, save_png

LONGEST_FRAME = 0.1  # s. After a stall or a breakpoint the game resumes; it does not catch up.


def open_display() -> None:
    advice = "`run` simulates without a window"
    try:
        pygame.display.init()
        # With no display SDL falls back on a driver that shows nothing, and says nothing.
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise SandboxError(f"there is no display to play on; {advice}")
        pygame.font.init()
        pygame.display.set_caption("Movement Sandbox")
        pygame.display.set_mode(USUAL_SIZE, pygame.RESIZABLE)
    except pygame.error as error:
        raise SandboxError(f"cannot open a window on this display ({error}); {advice}") from None


def close_display() -> None:
    pygame.quit()


def window_frame() -> pygame.Rect:
    return pygame.Rect(pygame.display.get_window_position(), surface().get_size())


def place_window(frame: pygame.Rect) -> None:
    pygame.display.set_mode(frame.size, pygame.RESIZABLE)
    pygame.event.pump()
    pygame.display.set_window_position(frame.topleft)


def surface() -> pygame.Surface:
    shown = pygame.display.get_surface()
    assert shown
    return shown


def save_screenshot(path: Path) -> None:
    save_png(surface(), path)


def frame_seconds() -> float:
    return 1 / max(pygame.display.get_current_refresh_rate(), 60)


def frames() -> Iterator[float]:
    """Yield the time since the last frame; then show what has been drawn, and wait for the next."""
    last = due = time.perf_counter()
    while True:
        now = time.perf_counter()
        yield now - last
        pygame.display.flip()
        last = now
        # pygame's Clock rounds to whole milliseconds, which turns 144 Hz into 167.
        due = max(due + frame_seconds(), now)
        time.sleep(max(due - time.perf_counter(), 0))
