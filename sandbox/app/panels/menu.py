"""A sheet of choices that works from the keyboard, the mouse or a pad. The game waits behind it."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

import pygame

from sandbox.app.input.devices import Devices
from sandbox.app.input.pad_events import menu_input
from sandbox.motor.command import DIRECTIONS
from sandbox.overlay import theme
from sandbox.overlay.canvas import LEAST_SCALE, Canvas

_COLUMN, _LEAST_COLUMN, _ROW, _HEADING = 350, 290, 30, 28
_FRAME = 32, 114  # What a sheet has around its body.


class Choice(NamedTuple):
    label: str
    act: Callable[[], object]
    keys: tuple[str, ...] = ()  # Its shortcuts, in SDL's names.
    group: str = ""
    value: Callable[[], bool | str] | None = None  # Whether it is on, or what it is set to.
    applies: Callable[[], object] = lambda: True  # If not, the menu leaves it out.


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
        self.columns = self._given = columns
        self.places: dict[tuple[int, int], pygame.Rect] = {}
        self._devices = devices
        self._notes = notes

    @property
    def selected(self) -> Choice:
        return self.columns[self.column][self.row]

    def handle(self, event: pygame.Event) -> Choice | None:
        meaning = menu_input(event)
        if event.type == pygame.KEYDOWN and not meaning:
            for key in self._devices.keyboard.shortcuts_of(event):
                meaning = "back" if key in ("h", "f1") else meaning
                for choice in (c for column in self.columns for c in column if key in c.keys):
                    return choice
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            for place, rect in self.places.items():
                if rect.collidepoint(event.pos):
                    (self.column, self.row), self.has_cursor = place, True
                    meaning = "accept" if getattr(event, "button", 0) == pygame.BUTTON_LEFT else ""
        if not self.has_cursor:
            self.has_cursor = meaning in DIRECTIONS
            return None
        self.column = (self.column + {"left": -1, "right": 1}.get(meaning, 0)) % len(self.columns)
        rows = len(self.columns[self.column])
        self.row = (min(self.row, rows - 1) + {"up": -1, "down": 1}.get(meaning, 0)) % rows
        if meaning == "accept":
            return self.selected
        return BACK if meaning == "back" and self.can_go_back else None

    def _reflow(self, most: int) -> None:
        """In a narrow window the groups are shared out among fewer columns."""
        columns, selected = self._given, self.selected
        if len(columns) > most:
            shared: list[list[Choice]] = [[] for _ in range(most)]
            for _, group in groupby((c for column in columns for c in column), lambda c: c.group):
                min(shared, key=len).extend(group)
            columns = tuple(shared)
        self.columns = columns
        self.column = next(index for index, column in enumerate(columns) if selected in column)
        self.row = columns[self.column].index(selected)

    def draw(self, canvas: Canvas) -> None:
        room = canvas.rect.width - canvas.px(_FRAME[0] + 8)
        self._reflow(max(int(room / LEAST_SCALE // _LEAST_COLUMN), 1))
        tallest = max(
            _ROW * len(c) + _HEADING * len({*filter(None, (e.group for e in c))})
            for c in self.columns
        )
        canvas = fitted(
            canvas, (_LEAST_COLUMN * len(self.columns), tallest + 28 * len(self._notes))
        )
        px, devices = canvas.px, self._devices
        width = min(px(max(_COLUMN * len(self.columns), 640)), room)
        notes = [
            theme.text_image(note, px(16), theme.MUTED, "regular", width - px(24), 4)
            for note in self._notes
        ]
        told = sum(note.get_height() + px(6) for note in notes)
        body = draw_sheet(
            canvas, self.title, (width, min(told + px(tallest + 6), canvas.rect.h - px(_FRAME[1])))
        )
        hints = [("Up, Down", "move"), (devices.either("return", "a"), "choose")]
        hints += [(devices.either("escape", "b"), "back")] if self.can_go_back else []
        canvas.prompts(hints, body.x + px(12), body.bottom + px(24))
        for note in notes:
            canvas.surface.blit(note, (body.x + px(12), body.y))
            body.y, body.height = (
                body.y + note.get_height() + px(6),
                body.h - note.get_height() - px(6),
            )
        self.places, step = {}, width // len(self.columns)
        with canvas.within(body):
            for column in range(len(self.columns)):
                self._draw_column(
                    canvas,
                    pygame.Rect(body.x + step * column, body.y, step - px(8), body.h),
                    column,
                )

    def _draw_column(self, canvas: Canvas, area: pygame.Rect, column: int) -> None:
        px, choices, y, rects = canvas.px, self.columns[column], area.y + canvas.px(4), []
        starts = [
            c.group if not row or c.group != choices[row - 1].group else ""
            for row, c in enumerate(choices)
        ]
        for heading in starts:
            y += px(_HEADING) * bool(heading)
            rects.append(pygame.Rect(area.x, y, area.width, px(_ROW)))
            y += px(_ROW)
        # In a very low window, the column scrolls to keep the cursor in view.
        lift = max(rects[self.row].bottom - area.bottom, 0) if column == self.column else 0
        for row, (choice, heading, rect) in enumerate(zip(choices, starts, rects, strict=True)):
            rect.y -= lift
            if heading:
                canvas.text(
                    heading.upper(), (rect.x + px(12), rect.y - px(10)), 12, theme.ACCENT, "bold"
                )
            self.places[column, row] = rect.clip(area)
            self._draw_choice(
                canvas, rect, choice, self.has_cursor and (column, row) == (self.column, self.row)
            )

    def _draw_choice(self, canvas: Canvas, rect: pygame.Rect, choice: Choice, lit: bool) -> None:
        px, y, right = canvas.px, rect.centery, rect.right - canvas.px(8)
        if lit:
            canvas.box(rect, theme.RAISED, theme.ACCENT, radius=6)
        if choice.keys and (key := self._devices.free_shortcut(*choice.keys)):
            right = canvas.keycap(key, right - canvas.keycap_width(key), y).x
        left = rect.x + px(12)
        label = canvas.text(choice.label, (left, y), 17, width=right - left)
        value, at = choice.value() if choice.value else "", (label.right + px(8), y)
        if isinstance(value, bool):
            canvas.text(
                "on" if value else "off", at, 15, theme.GOOD if value else theme.MUTED, "bold"
            )
        elif value and right - at[0] > px(30):
            canvas.text(value, at, 15, theme.MUTED, width=right - at[0] - px(6))


def fitted(canvas: Canvas, body: tuple[int, int]) -> Canvas:
    """Return the canvas at a scale at which a sheet's body fits, if that can still be read."""
    fitting = min(
        side / (wanted + frame + 8)
        for side, wanted, frame in zip(canvas.rect.size, body, _FRAME, strict=True)
    )
    return Canvas(canvas.surface, max(min(canvas.scale, int(fitting * 20) / 20), LEAST_SCALE))


def draw_sheet(canvas: Canvas, title: str, size: tuple[int, int]) -> pygame.Rect:
    """Dim the game, and draw a sheet with room for prompts at its foot. Return its body."""
    px = canvas.px
    canvas.surface.fill((110, 110, 120), special_flags=pygame.BLEND_RGB_MULT)
    size = min(size[0], canvas.rect.w - px(_FRAME[0])), min(size[1], canvas.rect.h - px(_FRAME[1]))
    sheet = pygame.Rect(0, 0, size[0] + px(_FRAME[0]), size[1] + px(_FRAME[1]))
    sheet.center = canvas.rect.center
    canvas.box(sheet, theme.PANEL, theme.RAISED, radius=14)
    at = sheet.x + px(28), sheet.y + px(36)
    canvas.text(title, at, 24, style="bold", width=sheet.width - px(56))
    return pygame.Rect((sheet.x + px(16), sheet.y + px(64)), size)
