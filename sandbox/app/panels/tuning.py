"""The tuning panel. It lists whatever keys there are, so a new `param` appears by itself."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame
import pygame_gui
from pygame_gui.core import UIElement
from pygame_gui.elements import UIButton, UITextEntryLine

from sandbox.app.commands import Commands, complain
from sandbox.app.panels import tuning_row
from sandbox.app.panels.tuning_row import Row, show, stepped
from sandbox.files.problems import SandboxError
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.session import Session
from sandbox.workspace.character import all_keys, check_setting

WIDTH = 380
_FOOTER = 116


class TuningPanel:
    def __init__(self, session: Session, commands: Commands, say: Callable[[str], None]) -> None:
        self.is_open = False
        self.rect = self.tabs_rect = pygame.Rect()
        self.group = "walk"
        self.rows: list[Row] = []
        self.buttons: dict[str, UIButton] = {}
        self.name_entry: UITextEntryLine | None = None
        self._session = session
        self._commands = commands
        self._say = say
        self._manager: pygame_gui.UIManager | None = None
        self._on_press: dict[UIElement, Callable[[], object]] = {}
        self._keys = all_keys(session.library)
        self._keys_from: object = None
        self._built_for: object = None
        self._styled_for: object = None
        self._scroll = self._hidden = 0
        self._dragging = False
        self._pointed: str | None = None  # The key whose help is shown.

    @property
    def is_typing(self) -> bool:
        entries = (self.name_entry, *(row.entry for row in self.rows))
        return self.is_open and any(entry and entry.is_focused for entry in entries)

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(key.rpartition(".")[0] for key in self._keys))

    @property
    def group_keys(self) -> list[str]:
        return [key for key in self._keys if key.rpartition(".")[0] == self.group]

    def point_at(self, key: str | None) -> None:
        """Show a key's help, and scroll to its row."""
        self._pointed = key
        if key:
            index = self.group_keys.index(key)
            self._scroll = min(max(self._scroll, index - len(self.rows) + 1), index)

    def step(self, key: str, steps: int, is_new_edit: bool) -> None:
        if is_new_edit:  # A whole hold is one step of undo.
            self._session.character.remember()
        self._session.edit(key, stepped(self._keys[key], self.value(key), steps))

    def toggle(self) -> None:
        self.is_open = not self.is_open

    def show(self, group: str) -> None:
        self.is_open, self.group, self._scroll, self._built_for = True, group, 0, None

    def value(self, key: str) -> Any:
        return self._session.player.tuning.get(key, self._keys[key].default)

    def mark(self, key: str) -> str:
        """Say in a word or two what is notable about a key's value."""
        character, default = self._session.character, self._keys[key].default
        if key in self._session.settings:
            return "this run only"
        if key in character.edits:
            return "changed"
        hides = key.startswith("modules.") and character.saved.get(key, default) != default
        if hides and key in self._session.library.superseded_defaults:
            return f"hides new {show(default)}"
        return f"code has {show(default)}" if hides else ""

    # Events

    def handle(self, event: pygame.Event) -> bool:
        """Return whether the event was the panel's alone."""
        if not (self.is_open and self._manager):
            return False
        typing, pointer = self.is_typing, getattr(event, "pos", pygame.mouse.get_pos())
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.commit_typing(unless_at=pointer)
        if event.type in (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT) and not typing:
            return False  # A focused slider would take the arrow keys from the character.
        self._manager.process_events(event)
        inside = self.rect.collidepoint(pointer)
        if event.type == pygame.MOUSEMOTION and not self._dragging:
            self._pointed = next((r.key for r in self.rows if r.rect.collidepoint(pointer)), None)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        elif event.type == pygame.MOUSEWHEEL and inside:
            self._scroll = min(max(self._scroll - 3 * event.y, 0), self._hidden)
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_ESCAPE, pygame.K_TAB):
            self.commit_typing() if event.key == pygame.K_TAB else self._stop_typing()
        elif element := getattr(event, "ui_element", None):
            self._attempt(partial(self._handle_widget, event, element))
        return event.type == pygame.KEYDOWN or (
            inside and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)
        )

    def _handle_widget(self, event: pygame.Event, element: UIElement) -> object:
        row = next((row for row in self.rows if element in row.widgets), None)
        if event.type == pygame_gui.UI_BUTTON_PRESSED and element in self._on_press:
            return self._on_press[element]()
        if event.type == pygame_gui.UI_HORIZONTAL_SLIDER_MOVED and row:
            if not self._dragging:  # A whole drag is one step of undo.
                self._session.character.remember()
            self._dragging = bool(row.slider and row.slider.grabbed_slider)
            self._session.edit(row.key, row.value_at(event.value))
        elif event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED:
            self.commit_typing()
            return self._save_as() if element is self.name_entry else None
        return None

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            if isinstance(news := act(), str):
                self._say(news)
        except SandboxError as error:
            self._say(complain(error))

    def commit_typing(self, unless_at: tuple[int, int] = (-1, -1)) -> None:
        for row in self.rows:
            if row.entry and row.entry.is_focused:
                if row.entry.rect.collidepoint(unless_at):
                    return
                if (typed := row.entry.get_text()) != show(self.value(row.key)):
                    self._attempt(partial(self._set, row.key, typed))
        self._stop_typing()

    def _stop_typing(self) -> None:
        if self._manager and self.is_typing:
            self._manager.set_focus_set(None)
            for row in self.rows:
                row.display(self.value(row.key), force=True)

    def _set(self, key: str, value: object) -> None:
        checked = None if value is None else check_setting(self._session.library, key, value)[1]
        self._session.character.remember()
        self._session.edit(key, checked)

    def reset(self, key: str) -> None:
        """Go back to the saved value, and from there to the default."""
        character = self._session.character
        changed = character.edits.get(key) is not None or key in self._session.settings
        self._set(key, character.saved.get(key) if changed else None)

    def _save_as(self) -> str:
        assert self.name_entry
        if not self.name_entry.get_text().strip():
            return "Type a name beside Save as"
        return self._commands.saving.save_as(self.name_entry.get_text())

    # Drawing

    def draw(self, canvas: Canvas, rect: pygame.Rect, dt: float) -> None:
        self.rect = rect if self.is_open else pygame.Rect()
        if not self.is_open:
            return
        # New rows wait for the end of any typing, which rebuilding would lose.
        if (classes := self._session.library.classes) != self._keys_from and not self.is_typing:
            self._keys_from, self._keys = classes, all_keys(self._session.library)
        if (wanted := (self._keys, self.group, self._scroll, rect.copy())) != self._built_for:
            self._built_for = wanted
            self._build(canvas)
        assert self._manager
        px = canvas.px
        canvas.box(rect, theme.PANEL, theme.RAISED, radius=10)
        for row in self.rows:
            row.display(self.value(row.key))
            mark, y = self.mark(row.key), row.rect.y + px(11 if row.slider else 26)
            name = canvas.text(
                row.key.rpartition(".")[2],
                (row.rect.x, y),
                15,
                theme.WARNING if row.key in self._session.character.edits else theme.TEXT,
                "bold",
                width=px(190),
            )
            unit = canvas.text(
                row.declared.unit, (name.right + px(5), y), 13, theme.MUTED, width=px(60)
            )
            if mark:
                color = theme.MUTED if mark.startswith("code") else theme.WARNING
                room = row.rect.right - px(172 if row.button else 132) - unit.right - px(4)
                canvas.text(
                    mark if canvas.measure(mark, 13) < room else "*",
                    (unit.right + px(5), y),
                    13,
                    color,
                )
        self._draw_help(
            canvas,
            pygame.Rect(rect.x + px(14), rect.bottom - px(_FOOTER), rect.width - px(28), px(70)),
        )
        self._manager.update(dt)
        self._manager.draw_ui(canvas.surface)

    def _draw_help(self, canvas: Canvas, area: pygame.Rect) -> None:
        canvas.surface.fill(theme.RAISED, (area.x, area.y, area.width, 1))
        facts, text = "", "Point at a row for its help. Click a contender's name to tune it."
        if self._hidden:
            facts = f"{self._hidden} more rows: scroll"
        if (key := self._pointed) and key in self.group_keys:
            declared, text = self._keys[key], self._keys[key].help
            span = (
                f"{show(declared.min)} to {show(declared.max)} {declared.unit}"
                if declared.is_number
                else ""
            )
            facts = "  ·  ".join(
                filter(None, (self.mark(key), f"default {show(declared.default)}", span))
            )
        canvas.text(facts, (area.x, area.y + canvas.px(14)), 14, theme.ACCENT, width=area.width)
        canvas.text(
            text,
            (area.x, area.y + canvas.px(25)),
            14,
            theme.MUTED,
            anchor="topleft",
            width=area.width,
            lines=2,
        )

    def _build(self, canvas: Canvas) -> None:
        self.commit_typing()
        name = self.name_entry.get_text() if self.name_entry else ""
        px, area = canvas.px, self.rect.inflate(-canvas.px(28), -canvas.px(24))
        if self._manager is None or self._styled_for != (canvas.rect.size, canvas.scale):
            self._styled_for = canvas.rect.size, canvas.scale
            self._manager = pygame_gui.UIManager(
                canvas.rect.size, theme.widget_theme(px(14)), enable_live_theme_updates=False
            )
        self._manager.clear_and_reset()  # type: ignore[no-untyped-call]
        self._on_press, self.buttons = {}, {}
        self.group = self.group if self.group in self.groups else "walk"
        top = self._add_tabs(canvas, area, self.groups)
        self.tabs_rect = pygame.Rect(area.topleft, (area.width, top - area.y - px(3)))

        keys = self.group_keys
        height = px(tuning_row.HEIGHT)
        fitting = max((self.rect.bottom - px(_FOOTER) - top) // height, 1)
        self._hidden = max(len(keys) - fitting, 0)
        self.rows = [
            Row(
                key,
                self._keys[key],
                pygame.Rect(area.x, top + index * height, area.width, height),
                canvas,
                self._manager,
            )
            for index, key in enumerate(keys[min(self._scroll, self._hidden) :][:fitting])
        ]
        for row in self.rows:
            self._on_press[row.reset] = partial(self.reset, row.key)
            if row.button:
                self._on_press[row.button] = partial(self.step, row.key, 1, is_new_edit=True)

        x, y = area.x, area.bottom - px(28)
        for label, width, act in (
            ("Undo", 58, self._commands.undo),
            ("Save", 58, self._commands.saving.save),
            ("Save as", 76, self._save_as),
        ):
            x = self._add_button(label, pygame.Rect(x, y, px(width), px(28)), act).right + px(4)
        self.name_entry = UITextEntryLine(
            pygame.Rect(x, y, area.right - x, px(28)),
            self._manager,
            initial_text=name,
            placeholder_text="new name",
        )

    def _add_tabs(self, canvas: Canvas, area: pygame.Rect, groups: list[str]) -> int:
        """Add a tab for each of the motor's groups, and one that steps through the modules."""
        px = canvas.px
        modules = [group for group in groups if group.startswith("modules.")]
        core = [group for group in groups if group not in modules]
        tabs = [
            (group, group, index * area.width // len(core), area.width // len(core), 0)
            for index, group in enumerate(core)
        ]
        if modules:
            at = modules.index(self.group) if self.group in modules else 0
            name = modules[at].removeprefix("modules.")[:24].replace("%", "\uff05")
            tabs += [
                ("<", modules[at - 1], 0, px(44), px(31)),
                (
                    name if self.group in modules else "modules…",
                    modules[at],
                    px(44),
                    area.width - px(88),
                    px(31),
                ),
                (
                    ">",
                    modules[(at + (self.group in modules)) % len(modules)],
                    area.width - px(44),
                    px(44),
                    px(31),
                ),
            ]
        for label, group, x, width, y in tabs:
            self._add_button(
                label,
                pygame.Rect(area.x + x, area.y + y, width - px(3), px(28)),
                partial(self.show, group),
            )
            if group == self.group and label not in "<>":
                self.buttons[label].select()  # type: ignore[no-untyped-call]
        return area.y + px(62)

    def _add_button(self, label: str, rect: pygame.Rect, act: Callable[[], object]) -> pygame.Rect:
        self.buttons[label] = UIButton(rect, label, self._manager)
        self._on_press[self.buttons[label]] = act
        return rect
