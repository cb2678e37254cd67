"""Makes the README's GIF from scripted keys and a scripted mouse, with the window left to itself.

It misses a jump at the Gaps station, presses Enter and Tab, and drags the arc until it lands.
Run it from the checkout: python docs/make_demo.py
"""

import os
from collections.abc import Iterator
from pathlib import Path

import pygame

from sandbox.app import display
from sandbox.app.film import FRAME_SECONDS, Film
from sandbox.app.preferences import Preferences
from sandbox.app.window import Window
from sandbox.simulation.acts import Act
from sandbox.simulation.session import Session

DOCS = Path(__file__).resolve().parent
SECONDS = 11


def key(name: str, is_down: bool = True) -> None:
    kind = pygame.KEYDOWN if is_down else pygame.KEYUP
    pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(name), mod=0, unicode=""))


def wait(seconds: float) -> Iterator[None]:
    yield from [None] * round(seconds / FRAME_SECONDS)


def drag(start: pygame.Vector2, by: tuple[int, int], seconds: float) -> Iterator[pygame.Vector2]:
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=1))
    steps = round(seconds / FRAME_SECONDS)
    for step in range(1, steps + 1):
        at = start + pygame.Vector2(by) * step / steps
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(1, 0, 0)))
        yield at
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=at, button=1))


def newcomer(window: Window) -> Iterator[pygame.Vector2 | None]:
    """Yield once a frame: where the pointer is, if it is in use."""
    motor = window.session.player.motor
    yield from wait(0.5)
    key("right")
    while motor.position.x < 60.4:
        yield None
    key("space")
    while motor.position.x > 60:  # Until it has fallen, and been put back.
        yield None
    for name in ("space", "right"):
        key(name, is_down=False)
    for name in ("return", "tab"):
        yield from wait(1)
        key(name)
        key(name, is_down=False)
    yield from wait(1.2)
    for handle, by in (("apex", (0, -30)), ("landing", (75, 0))):
        yield from drag(pygame.Vector2(window.screen.view.handles.shown[handle].at), by, 1.3)
        yield from wait(0.4)


def main() -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    session, film, frames = Session(DOCS.parent), Film(), round(SECONDS / FRAME_SECONDS)
    session.act(Act("place", (57.0, 0.0)))
    with Window(session) as window:
        window.greet(Preferences(first_steps=2))
        hands = newcomer(window)
        for frame in range(frames):
            pointer = next(hands, None)
            window.frame(FRAME_SECONDS)
            while window.playback.is_redrawing:
                window.frame(0)
            if pointer:  # A screenshot has no pointer of its own.
                arrow = [pointer + corner for corner in ((0, 0), (0, 24), (7, 18), (17, 17))]
                pygame.draw.polygon(display.surface(), "white", arrow)
            film.shoot((frame + 1) / frames)
        window.router.finished = True
    film.save(DOCS / "demo.gif")


if __name__ == "__main__":
    main()
