"""A sheet of choices that works from the keyboard, the mouse or a pad. The game waits behind it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import pygame

from sandbox.app.input.devices import Devices
from sandbox.app.input.pad_events import menu_input
from sandbox.motor.command import DIRECTIONS
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas

_COLUMN, _ROW = 380, 34


class Choice(NamedTuple):
    label: str
    act: Callable[[], object]
    keys: tuple[str, ...] = ()  # Its shortcuts, in SDL's names.


BACK = Choice("Back", lambda: None)


class Sheet(Protocol):
    def handle(self, event: pygame.Event) -> Choice | None:
        """Return what was chosen, if anything, which closes the sheet."""

    def draw(self, canvas: Canvas) -> None: ...


class Menu:
    def __init__(
        self, devices: Devices, title: str, *columns: Sequence[Choice], notes: Sequence[str] = ()
    ) -> None:
        self.title = title
        self.column = self.row = 0
        self.can_go_back = True
        self.has_cursor = True  # Without one, a direction must be pressed before anything else.
        self._devices = devices
        self._columns = columns
        self._notes = notes
        self._places: dict[tuple[int, int], pygame.Rect] = {}

    @property
    def selected(self) -> Choice:
        return self._columns[self.column][self.row]

    def handle(self, event: pygame.Event) -> Choice | None:
        meaning = menu_input(event)
        if event.type == pygame.KEYDOWN and not meaning:
            for key in self._devices.keyboard.shortcuts_of(event):
                meaning = "back" if key in ("h", "f1") else meaning
                for choice in (c for column in self._columns for c in column if key in c.keys):
                    return choice
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            for place, rect in self._places.items():
                if rect.collidepoint(event.pos):
                    (self.column, self.row), self.has_cursor = place, True
                    meaning = "accept" if getattr(event, "button", 0) == pygame.BUTTON_LEFT else ""
        if not self.has_cursor:
            self.has_cursor = meaning in DIRECTIONS
            return None
        self.column = (self.column + {"left": -1, "right": 1}.get(meaning, 0)) % len(self._columns)
        rows = len(self._columns[self.column])
        self.row = (min(self.row, rows - 1) + {"up": -1, "down": 1}.get(meaning, 0)) % rows
        if meaning == "accept":
            return self.selected
        return BACK if meaning == "back" and self.can_go_back else None

    def draw(self, canvas: Canvas) -> None:
        px, devices = canvas.px, self._devices
        width = px(max(_COLUMN * len(self._columns), 640))
        notes = [
            theme.text_image(note, px(17), theme.MUTED, "regular", width - px(24), 4)
            for note in self._notes
        ]
        told = sum(note.get_height() + px(6) for note in notes)
        rows = max(map(len, self._columns))
        body = draw_sheet(canvas, self.title, (width, told + px(_ROW) * rows + px(6)))
        for note in notes:
            body.y += canvas.surface.blit(note, (body.x + px(12), body.y)).height + px(6)
        step = width // len(self._columns)
        self._places = {}
        for column, choices in enumerate(self._columns):
            for row, choice in enumerate(choices):
                at = body.x + step * column, body.y + px(6) + px(_ROW) * row
                self._places[column, row] = rect = pygame.Rect(at, (step - px(8), px(_ROW)))
                lit = self.has_cursor and (column, row) == (self.column, self.row)
                self._draw_choice(canvas, rect, choice, lit)
        hints = [("Up, Down", "move"), (devices.either("return", "a"), "choose")]
        hints += [(devices.either("escape", "b"), "back")] if self.can_go_back else []
        canvas.prompts(hints, body.x + px(12), body.bottom - told + px(24))

    def _draw_choice(self, canvas: Canvas, rect: pygame.Rect, choice: Choice, lit: bool) -> None:
        if lit:
            canvas.box(rect, theme.RAISED, theme.ACCENT, radius=6)
        canvas.text(choice.label, (rect.x + canvas.px(12), rect.centery), 18)
        x = rect.right - canvas.px(112)
        keys = () if self._devices.pad_in_use else choice.keys
        for label in filter(None, map(self._devices.shortcut_label, keys)):
            x = canvas.keycap(label, x, rect.centery).right + canvas.px(6)


def draw_sheet(canvas: Canvas, title: str, size: tuple[int, int]) -> pygame.Rect:
    """Dim the game, and draw a sheet with room for prompts at its foot. Return its body."""
    px = canvas.px
    canvas.surface.fill((110, 110, 120), special_flags=pygame.BLEND_RGB_MULT)
    sheet = pygame.Rect(0, 0, size[0] + px(32), size[1] + px(114))
    sheet.center = canvas.rect.center
    canvas.box(sheet, theme.PANEL, theme.RAISED, radius=14)
    at = sheet.x + px(28), sheet.y + px(36)
    canvas.text(title, at, 24, style="bold", width=sheet.width - px(56))
    return pygame.Rect((sheet.x + px(16), sheet.y + px(64)), size)
