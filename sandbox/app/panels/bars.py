"""The two strips that are always on screen: what is playing, and how to play."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from sandbox.app.input.devices import Devices
from sandbox.app.layout import BAR
from sandbox.files.problems import shorten
from sandbox.motor.command import CORE_ACTIONS
from sandbox.motor.config import body_kind
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.player import Player
from sandbox.simulation.session import Session
from sandbox.workspace.level_reading import level_name

Pairs = Sequence[tuple[str, str]]


def draw_status(
    canvas: Canvas, session: Session, devices: Devices, pad_tools: Pairs, with_bottom: bool
) -> None:
    """Draw the main window's bars."""
    key, unsaved = devices.free_shortcut, " (unsaved)" if session.character.edits else ""
    playing = [
        (key("v", "f2"), f"{session.stage.world.view} view"),
        (key("b", "f3"), f"{body_kind(session.player.motor.config.body)} body"),
        (key("n", "f4"), f"{shorten(session.character.name, 24)}{unsaved}"),
        (key("l", "f5"), shorten(level_name(session.level_path).rpartition("#")[2], 24)),
    ]
    tools = [(key("tab", "f7"), "tune")]
    more = [(key("return", "f9"), "rewind"), (key("h", "f1"), "menu")]
    if canvas.rect.width >= canvas.px(1000):
        stations = any(sign.visit for sign in session.stage.world.level.signs)
        tools = [*[("PgDn", "next station")] * stations, (key("r", "backspace"), "respawn"), *tools]
    if devices.pad_in_use:
        tools, more = (
            [*pad_tools],
            [(devices.label("back"), "pause"), (devices.label("start"), "menu")],
        )
    draw_bars(
        canvas,
        (playing, tools),
        (play_prompts(devices, session.player), more) if with_bottom else None,
    )


def draw_bars(canvas: Canvas, top: tuple[Pairs, Pairs], bottom: tuple[Pairs, Pairs] | None) -> None:
    """Draw each from its left and its right end."""
    for y, ends in ((0, top), (canvas.rect.bottom - int(BAR * canvas.scale), bottom)):
        if ends:
            canvas.surface.blit(
                _render(canvas.rect.w, canvas.style, (*ends[0],), (*ends[1],)), (0, y)
            )


def play_prompts(devices: Devices, player: Player) -> Pairs:
    """Name the controls that do something for this player now."""
    modules = [module for module in player.modules.values() if module.takes_part]
    usable = {*CORE_ACTIONS, *(action for module in modules for action in module.cls.actions)}
    actions = [action for action in devices.bindings if action in usable and devices.prompt(action)]
    move = "Stick" if devices.pad_in_use else "Arrows", "move"
    return [move, *((devices.prompt(action), action) for action in actions)]


@lru_cache(maxsize=4)
def _render(length: int, style: tuple[float, str], left: Pairs, right: Pairs) -> pygame.Surface:
    """Draw pairs of a key and its meaning, from both ends. Those at the right always fit."""
    canvas = Canvas(pygame.Surface((length, int(BAR * style[0]))), style[0])
    px, bar = canvas.px, canvas.rect
    canvas.surface.fill(theme.PANEL)

    width = canvas.prompt_width
    split = bar.right - sum(width(*pair) for pair in right)
    for x, limit, pairs in ((px(12), split, left), (split, bar.right, right)):
        for key, meaning in pairs:
            if x + width(key, meaning) > limit:
                break
            start = canvas.keycap(key, x, bar.centery).right + px(7) if key else x
            canvas.text(meaning, (start, bar.centery), 16)
            x += width(key, meaning)
    return canvas.surface
