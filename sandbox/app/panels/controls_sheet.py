"""Rebinding, and the sticks' response, beside the pad monitor. Every change is saved at once."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import pygame

from sandbox.app.commands import Commands, complain
from sandbox.app.input.devices import Devices
from sandbox.app.input.pad_events import PAD_DOWN, menu_input
from sandbox.app.panels import pad_monitor
from sandbox.app.panels.menu import BACK, Choice, draw_sheet, fitted
from sandbox.files.problems import SandboxError, short_path
from sandbox.motor.command import DIRECTIONS
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.workspace.bindings import Device
from sandbox.workspace.controls import PAD_KEYS, Controls

_DEVICES: tuple[Device, Device] = "key", "pad"
_ROW = 27
_CELLS, _CELL = (190, 330), 132  # Where the two devices' columns start, and their width.
_LISTENING_SECONDS = 5  # So that a pad can back out of waiting for a key.
_STEP = 0.05


class ControlsSheet:
    def __init__(self, devices: Devices, commands: Commands) -> None:
        self.row = 0
        self.column = 1 if devices.pad_in_use else 0
        self.cells: dict[tuple[int, int], pygame.Rect] = {}
        self._devices = devices
        self._commands = commands
        self._listening_until = 0.0
        self._first_shown = 0
        self._news = ""

    @property
    def rows(self) -> list[str]:
        return [*self._devices.bindings, *PAD_KEYS]

    @property
    def _on_action(self) -> bool:
        return self.row < len(self._devices.bindings)

    @property
    def _is_listening(self) -> bool:
        return time.monotonic() < self._listening_until

    def handle(self, event: pygame.Event) -> Choice | None:
        self.row = min(self.row, len(self.rows) - 1)  # A module may have been deleted.
        key = self._devices.keyboard.name_of(event) if event.type == pygame.KEYDOWN else ""
        control = event.control if event.type == PAD_DOWN else ""
        if self._is_listening:
            self._listen(key, control)
            return None
        meaning = menu_input(event) or self._point(event)
        if meaning in ("up", "down"):
            self.row, self._news = (self.row - DIRECTIONS[meaning][1]) % len(self.rows), ""
        elif meaning in ("left", "right") and self._on_action:
            self.column = int(meaning == "right")
        elif meaning in ("left", "right"):
            name = self.rows[self.row]
            value = self._devices.controls.pad[name] + _STEP * DIRECTIONS[meaning][0]
            self._save(lambda controls: controls.set(name, PAD_KEYS[name].clamp(round(value, 2))))
        elif meaning == "accept" and self._on_action:
            self._listening_until = time.monotonic() + _LISTENING_SECONDS
        elif (key == "delete" or control == "x") and self._on_action:
            self._rebind("")
        elif (key == "backspace" or control == "y") and self._on_action:
            self._rebind(None)
        elif key == "backspace" or control == "y":
            self._save(lambda controls: controls.set(self.rows[self.row], None))
        return BACK if meaning == "back" else None

    def _point(self, event: pygame.Event) -> str:
        """Select whatever the mouse is on, and return what its click or its wheel means."""
        if event.type == pygame.MOUSEWHEEL:
            return "up" if event.y > 0 else "down"
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            for place, rect in self.cells.items():
                if rect.collidepoint(event.pos):
                    self.row, self.column = place
                    return "accept" if self._on_action else ("left", "right")[self.column]
        return ""

    def _listen(self, key: str, control: str) -> None:
        cancelled, heard = key == "escape" or control == "start", (key, control)[self.column]
        if heard or cancelled:
            self._listening_until = 0.0
        if heard and not cancelled:
            self._rebind(heard)

    def _rebind(self, control: str | None) -> None:
        action, device = self.rows[self.row], _DEVICES[self.column]
        self._save(lambda controls: controls.rebind(action, device, control))

    def _save(self, change: Callable[[Controls], None]) -> None:
        try:
            change(controls := self._commands.saving.own_controls())
            self._news = f"Saved in {short_path(controls.path)}"
        except SandboxError as error:
            self._news = complain(error)
        self._devices.bind()

    def draw(self, canvas: Canvas) -> None:
        canvas = fitted(canvas, (600, _ROW * 12))
        px, devices, rows = canvas.px, self._devices, self.rows
        body = draw_sheet(canvas, "Controls", (px(1180), px(_ROW * (len(rows) + 1) + 30)))
        fitting = max((body.height - px(50)) // px(_ROW), 1)
        monitor = pygame.Rect(
            body.right - px(pad_monitor.WIDTH), body.y, px(pad_monitor.WIDTH), body.h
        )
        monitor.width *= body.width >= px(900)
        for x, heading in zip(_CELLS, ("KEYBOARD", "GAMEPAD"), strict=True):
            canvas.text(heading, (body.x + px(x + 10), body.y + px(8)), 12, theme.MUTED, "bold")
        self._first_shown = min(max(self._first_shown, self.row - fitting + 1), self.row)
        self.cells = {}
        clashes = {(a, c.device): c.actions for c in devices.controls.clashes for a in c.actions}
        for line, row in enumerate(range(self._first_shown, len(rows))[:fitting]):
            rect = pygame.Rect(
                body.x, body.y + px(20 + _ROW * line), body.w - monitor.w - px(8), px(_ROW)
            )
            self._draw_row(canvas, rect, row, clashes)
        hidden = len(rows) - self._first_shown - fitting
        news = self._news or (f"{hidden} more below" if hidden > 0 else "")
        if self._is_listening:
            wanted = ("a key", "a pad button")[self.column]
            news = (
                f"Press {wanted} for {rows[self.row]}. {devices.either('escape', 'start')} cancels"
            )
        at = body.x + px(12), body.bottom - px(14)
        canvas.text(news, at, 17, theme.ACCENT, "bold", width=body.width - px(24))
        pad = devices.pad_in_use or next(iter(devices.pads), None)
        if monitor:
            pad_monitor.draw_monitor(canvas, monitor, pad, devices.controls.pad)
        hints = [
            (devices.either("return", "a"), "rebind"),
            (devices.either("delete", "x"), "unbind"),
        ]
        hints = hints if self._on_action else [("Left", "less"), ("Right", "more")]
        hints += [
            (devices.either("backspace", "y"), "default"),
            (devices.either("escape", "b"), "back"),
        ]
        canvas.prompts(hints, body.x + px(12), body.bottom + px(24))

    def _draw_row(
        self,
        canvas: Canvas,
        rect: pygame.Rect,
        row: int,
        clashes: Mapping[tuple[str, Any], tuple[str, ...]],
    ) -> None:
        px, devices, name = canvas.px, self._devices, self.rows[row]
        is_action, color = row < len(devices.bindings), theme.MUTED
        if is_action:
            binding = devices.bindings[name]
            texts = [
                devices.place_label(binding.key or "none"),
                devices.label(binding.pad or "None"),
            ]
            others = {a: None for d in _DEVICES for a in clashes.get((name, d), ()) if a != name}
            note, color = (f"clashes with {', '.join(others)}" if others else ""), theme.BAD
        else:
            texts, note = ["\u2212", "+"], PAD_KEYS[name].help
        label = f"move {name}" if name in DIRECTIONS else name.replace("_", " ")
        canvas.text(label, (rect.x + px(12), rect.centery), 17, width=px(_CELLS[0] - 20))
        for column, (x, text) in enumerate(zip(_CELLS, texts, strict=True)):
            cell = pygame.Rect(rect.x + px(x), rect.y, px(_CELL), rect.height - px(3))
            self.cells[row, column] = cell
            lit = row == self.row and (column == self.column or not is_action)
            clashing = is_action and (name, _DEVICES[column]) in clashes
            canvas.box(cell, theme.RAISED, theme.ACCENT if lit else None, radius=5)
            text = "press…" if lit and self._is_listening else text
            ink = theme.BAD if clashing else theme.TEXT
            canvas.text(text, cell.center, 15, ink, "bold", "center", cell.width - px(8))
        if not is_action:
            value = pygame.Rect(0, 0, px(90), rect.height - px(3))
            value.midtop = rect.x + px(_CELLS[1] - 4), rect.y
            canvas.box(value, theme.PANEL, radius=0)
            canvas.text(f"{devices.controls.pad[name]:.2f}", value.center, 15, anchor="center")
        left = rect.x + px(_CELLS[1] + _CELL + 12)
        canvas.text(note, (left, rect.centery), 14, color, width=max(rect.right - left, 1))
