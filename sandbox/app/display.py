"""The operating system's window, and the pace at which frames go to it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from sandbox.files.problems import SandboxError
from sandbox.overlay.canvas import USUAL_SIZE, save_png

LONGEST_FRAME = 0.1  # s. After a stall or a breakpoint the game resumes; it does not catch up.

_is_typing = False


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
        pygame.display.set_mode(_first_size(), pygame.RESIZABLE)
        pygame.key.stop_text_input()
    except pygame.error as error:
        raise SandboxError(f"cannot open a window on this display ({error}); {advice}") from None


def _first_size() -> tuple[int, int]:
    """On Windows a size is in the display's own pixels, however small those are."""
    if pygame.display.get_driver() != "windows":
        return USUAL_SIZE
    return size_for(pygame.display.get_desktop_sizes()[0])


def size_for(desktop: tuple[int, int]) -> tuple[int, int]:
    """Return a window's size that is readable on a large desktop, and fits a small one.

    >>> [size_for(desktop) for desktop in ((1920, 1080), (3840, 2160), (1366, 768))]
    [(1280, 720), (2560, 1440), (1161, 653)]
    """
    (width, height), (usual_width, usual_height) = desktop, USUAL_SIZE
    scale = min(max(height / 1080, 1), 0.95 * width / usual_width, 0.85 * height / usual_height)
    return round(usual_width * scale), round(usual_height * scale)


def allow_typing(is_typing: bool) -> None:
    """While text input is on, an input method may keep letters from reaching the game."""
    global _is_typing
    if is_typing != _is_typing:
        _is_typing = is_typing
        (pygame.key.start_text_input if is_typing else pygame.key.stop_text_input)()


@contextmanager
def sdl_setting(name: str, value: str) -> Iterator[None]:
    """Set one of SDL's environment variables for a moment."""
    before, os.environ[name] = os.environ.get(name), value
    try:
        yield
    finally:
        del os.environ[name]
        os.environ.update({name: before} if before else {})


@contextmanager
def without_a_window() -> Iterator[None]:
    """Start just enough of SDL to ask it the names of keys."""
    with sdl_setting("SDL_VIDEODRIVER", "dummy"):
        pygame.display.init()
    try:
        yield
    finally:
        pygame.display.quit()


def close_display() -> None:
    allow_typing(False)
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
