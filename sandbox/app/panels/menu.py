"""A sheet of choices that works from the keyboard, the mouse or a pad. The game waits behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pygame

from sandbox.app.drawing import theme
from sandbox.app.drawing.canvas import Canvas
from sandbox.app.input.devices import button_name


class Choice(NamedTuple):
    label: str
    act: Callable[[], object]
    keys: tuple[str, ...] = ()  # Its shortcuts, in SDL's names.


@dataclass
class Menu:
    title: str
    choices: Sequence[Choice]
    legend: Sequence[tuple[str, str, str]] = ()  # What, by which key, and by which pad control.
    selected: int = 0
    _rows: Sequence[pygame.Rect] = ()
    _stick: int = 0

    def handle(self, event: pygame.Event) -> Choice | None:
        """Return what was chosen, if anything; backing out is a choice that does nothing."""
        pressed = ""
        if event.type == pygame.KEYDOWN:
            pressed = pygame.key.name(event.key, use_compat=False).lower()
            if pressed != "return" and (
                shortcut := next(
                    (choice for choice in self.choices if pressed in choice.keys), None
                )
            ):
                return shortcut
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            pressed = f"pad {button_name(event)}"
        elif (
            event.type == pygame.CONTROLLERAXISMOTION and event.axis == pygame.CONTROLLER_AXIS_LEFTY
        ):
            before, self._stick = self._stick, round(event.value / 36000)
            pressed = ("", "down", "up")[self._stick] if self._stick != before else ""
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            row = pygame.Rect(event.pos, (1, 1)).collidelist(list(self._rows))
            if row >= 0:
                self.selected = row
                pressed = "return" if getattr(event, "button", None) == pygame.BUTTON_LEFT else ""
        step = {"up": -1, "pad dpup": -1, "down": 1, "pad dpdown": 1}.get(pressed, 0)
        self.selected = (self.selected + step) % len(self.choices)
        if pressed in ("return", "space", "pad a"):
            return self.choices[self.selected]
        if pressed in ("escape", "h", "f1", "pad b", "pad start"):
            return Choice("Back", lambda: None)
        return None

    def draw(self, canvas: Canvas) -> None:
        px = canvas.px
        canvas.surface.fill((110, 110, 120), special_flags=pygame.BLEND_RGB_MULT)
        rows = max(len(self.choices), len(self.legend) + 1)
        row_height = min(px(32), (canvas.rect.height - px(130)) // rows)
        sheet = pygame.Rect(0, 0, px(1040 if self.legend else 560), px(112) + row_height * rows)
        sheet.center = canvas.rect.center
        canvas.box(sheet, theme.PANEL, theme.RAISED, radius=14)
        canvas.text(
            self.title,
            (sheet.x + px(28), sheet.y + px(36)),
            24,
            style="bold",
            width=sheet.width - px(56),
        )
        top, width = sheet.y + px(68), px(400) if self.legend else sheet.width - px(32)
        self._rows = [
            pygame.Rect(sheet.x + px(16), top + row_height * i, width, row_height)
            for i in range(len(self.choices))
        ]
        for index, (choice, row) in enumerate(zip(self.choices, self._rows, strict=True)):
            if index == self.selected:
                canvas.box(row, theme.RAISED, theme.ACCENT, radius=6)
            canvas.text(choice.label, (row.x + px(12), row.centery), 17)
            x = row.right - px(150)
            for key in choice.keys:
                x = canvas.keycap(key_label(key), x, row.centery).right + px(6)
        for index, cells in enumerate(
            [("", "KEYBOARD AND MOUSE", "GAMEPAD"), *self.legend] if self.legend else []
        ):
            y = top + row_height * (index + 0.5)
            for x, room, cell in zip((450, 660, 880), (200, 210, 140), cells, strict=True):
                color, style = (theme.TEXT, "regular") if x == 450 else (theme.MUTED, "bold")
                canvas.text(
                    cell, (sheet.x + px(x), y), 17 if index else 12, color, style, width=px(room)
                )
        hint = "Up and down choose.  Enter or A does it.  Esc or B goes back."
        canvas.text(hint, (sheet.x + px(28), sheet.bottom - px(22)), 15, theme.MUTED)


def key_label(name: str) -> str:
    return {"pagedown": "PgDn", "pageup": "PgUp", "backspace": "Bksp", "return": "Enter"}.get(
        name, name.title()
    )
