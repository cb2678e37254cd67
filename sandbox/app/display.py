"""The operating system's window, and the pace at which frames go to it."""

import os
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pygame

from sandbox.files.problems import SandboxError
from sandbox.overlay.canvas import USUAL_SIZE, save_png

LONGEST_FRAME = 0.1  # s. After a stall or a breakpoint the game resumes; it does not catch up.
SMALLEST, LARGEST = (640, 480), 16384  # Pixels.

_is_typing = False
_users = 0  # Of the window. It stays open for as long as there are any.
_windowed: pygame.Rect | None = None  # Where it was, while it is full screen.


def open_display(
    size: tuple[int, int] | None = None,
    last_size: tuple[int, int] | None = None,
    last_place: tuple[int, int] | None = None,
) -> None:
    """Open the window, unless it is open already. Each call needs its own `close_display`."""
    global _users
    if _users and pygame.display.get_surface():
        _users += 1
        return
    advice = "`run` simulates without a window"
    try:
        pygame.display.init()
        # With no display SDL falls back on a driver that shows nothing, and says nothing.
        unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        if unseen and not os.environ.get("SDL_VIDEODRIVER"):
            raise SandboxError(f"there is no display to play on; {advice}")
        pygame.font.init()
        pygame.display.set_caption("Movement Sandbox")
        desktops = [] if unseen else pygame.display.get_desktop_sizes()
        pygame.display.set_mode(size or _first_size(last_size, desktops), pygame.RESIZABLE)
        _window().minimum_size = SMALLEST
        if last_place and is_on_a_desktop(last_place, desktops):
            pygame.display.set_window_position(last_place)
        pygame.key.stop_text_input()
    except pygame.error as error:
        raise SandboxError(f"cannot open a window on this display ({error}); {advice}") from None
    _users = 1


def _window() -> pygame.Window:
    """`set_mode` may make a new window to change one. This changes the one that there is."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        return pygame.Window.from_display_module()


def _first_size(last: tuple[int, int] | None, desktops: list[tuple[int, int]]) -> tuple[int, int]:
    if last and (not desktops or any(w >= last[0] and h >= last[1] for w, h in desktops)):
        return max(last[0], SMALLEST[0]), max(last[1], SMALLEST[1])
    # On Windows a size is in the display's own pixels, however small those are.
    fits = not desktops or all(a >= b for a, b in zip(desktops[0], USUAL_SIZE, strict=True))
    return (
        USUAL_SIZE if fits and pygame.display.get_driver() != "windows" else size_for(desktops[0])
    )


def is_on_a_desktop(place: tuple[int, int], desktops: list[tuple[int, int]]) -> bool:
    """A projector may have been unplugged. SDL gives the desktops' sizes, but not their places.

    >>> [is_on_a_desktop((2000, 50), [(1920, 1080)] * count) for count in (1, 2)]
    [False, True]
    """
    return bool(desktops) and all(
        -sum(sides[1:]) <= at < sum(sides) - 100
        for at, sides in zip(place, zip(*desktops, strict=True), strict=True)
    )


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
    global _users, _windowed
    _users = max(_users - 1, 0)
    if pygame.display.get_init():
        allow_typing(False)
    if not _users:
        _windowed = None
        pygame.quit()


def is_fullscreen() -> bool:
    return _windowed is not None


def toggle_fullscreen() -> None:
    global _windowed
    if _windowed is None:
        _windowed = windowed_frame()
        _window().set_fullscreen(desktop=True)
    else:
        _windowed = None
        _window().set_windowed()


def windowed_frame() -> pygame.Rect:
    return _windowed or pygame.Rect(pygame.display.get_window_position(), surface().get_size())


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
