"""The two strips that are always on screen: what is playing, and how to play."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from sandbox.app.input.devices import Devices
from sandbox.files.problems import shorten
from sandbox.motor.command import CORE_ACTIONS
from sandbox.motor.config import body_kind
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.player import Player
from sandbox.simulation.session import Session
from sandbox.workspace.level_reading import level_name

HEIGHT = 36

Pairs = Sequence[tuple[str, str]]


def draw_status(
    canvas: Canvas, session: Session, devices: Devices, pad_tools: Pairs
) -> list[pygame.Rect]:
    """Draw the main window's two bars."""

    def key(letter: str, spare: str) -> str:
        """A module may have taken a shortcut's letter, and a pad has the menu instead."""
        place = devices.keyboard.place_of_shortcut(letter)
        taken = place is None or devices.uses_key(place)
        return "" if devices.pad_in_use else spare if taken else devices.shortcut_label(letter)

    unsaved = " (unsaved)" if session.character.edits else ""
    playing = [
        (key("v", "F2"), f"{session.stage.world.view} view"),
        (key("b", "F3"), f"{body_kind(session.player.motor.config.body)} body"),
        (key("n", "F4"), f"character: {shorten(session.character.name, 24)}{unsaved}"),
        (
            key("l", "F5"),
            f"level: {shorten(level_name(session.level_path).rpartition('#')[2], 24)}",
        ),
    ]
    tools = [("PgDn", "station")] * any(sign.visit for sign in session.stage.world.level.signs)
    tools += [
        (key("r", "Bksp"), "respawn"),
        (key("o", "F6"), "overlay"),
        (key("tab", "F7"), "tune"),
    ]
    more = [(key("return", "F9"), "pause and rewind"), (key("h", "F1"), "help")]
    if devices.pad_in_use:
        tools, more = (
            [*pad_tools],
            [(devices.label("back"), "pause"), (devices.label("start"), "menu")],
        )
    return draw_bars(canvas, (playing, tools), (play_prompts(devices, session.player), more))


def draw_bars(
    canvas: Canvas, top: tuple[Pairs, Pairs], bottom: tuple[Pairs, Pairs]
) -> list[pygame.Rect]:
    """Draw both, each from its left and its right end, and return what they cover."""
    return [
        canvas.surface.blit(_render(canvas.rect.width, canvas.scale, (*left,), (*right,)), (0, y))
        for y, (left, right) in ((0, top), (canvas.rect.bottom - canvas.px(HEIGHT), bottom))
    ]


def play_prompts(devices: Devices, player: Player) -> Pairs:
    """Name the controls that do something for this player now."""
    modules = [module for module in player.modules.values() if module.takes_part]
    usable = {*CORE_ACTIONS, *(action for module in modules for action in module.cls.actions)}
    actions = [action for action in devices.bindings if action in usable and devices.prompt(action)]
    move = "Stick" if devices.pad_in_use else "Arrows", "move"
    return [move, *((devices.prompt(action), action) for action in actions)]


@lru_cache(maxsize=4)
def _render(length: int, scale: float, left: Pairs, right: Pairs) -> pygame.Surface:
    """Draw pairs of a key and its meaning, from both ends. Those at the right always fit."""
    canvas = Canvas(pygame.Surface((length, round(HEIGHT * scale))), scale)
    px, bar = canvas.px, canvas.rect
    canvas.surface.fill(theme.PANEL)

    def width(key: str, meaning: str) -> int:
        return canvas.measure(key, 14, "bold") + canvas.measure(meaning, 16) + px(34)

    split = bar.right - sum(width(*pair) for pair in right)
    for x, limit, pairs in ((px(12), split, left), (split, bar.right, right)):
        for key, meaning in pairs:
            if x + width(key, meaning) > limit:
                break
            start = canvas.keycap(key, x, bar.centery).right + px(7) if key else x
            canvas.text(meaning, (start, bar.centery), 16)
            x += width(key, meaning)
    return canvas.surface
