"""One line at the foot of the stage, which leads a newcomer on and then goes for good."""

from collections.abc import Callable

import pygame

from sandbox.app.commands import Commands
from sandbox.app.input.devices import Devices
from sandbox.app.playback import Playback
from sandbox.app.preferences import Preferences
from sandbox.motor.module import MovementModule
from sandbox.motor.traits import WALK
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.session import Session

Hint = list[tuple[str, str]]  # Controls, each with what it does. Empty if the step is done.

_PATIENCE = 40.0  # s of play after which a hint that is not taken gives way to the next.


class FirstSteps:
    def __init__(
        self,
        saved: Preferences,
        session: Session,
        devices: Devices,
        playback: Playback,
        commands: Commands,
    ) -> None:
        self.hint: Hint = []
        self.is_tuning = False
        self._saved = saved
        self._session = session
        self._devices = devices
        self._playback = playback
        self._commands = commands
        self._seen: set[str] = set()
        self._waited = 0.0
        self._steps: list[Callable[[], Hint]] = [
            self._move, self._take_over, self._rewind, self._tune, self._open_file,
        ]  # fmt: skip

    def notice_tick(self) -> None:
        motor = self._session.player.motor
        self._seen |= {*motor.events, *["move"] * bool(motor.input.move)}
        self._seen |= {"mode"} if motor.mode_name != WALK else set()

    def advance(self, dt: float) -> None:
        self._waited += dt * ("move" in self._seen)
        self.hint = []
        if self._playback.paused:  # Whoever has found that key is past the first hints.
            self._saved.first_steps = max(self._saved.first_steps, self._steps.index(self._tune))
        while self._saved.first_steps < len(self._steps):
            if self._waited < _PATIENCE and (hint := self._steps[self._saved.first_steps]()):
                self.hint = hint
                return
            self._saved.first_steps, self._waited = self._saved.first_steps + 1, 0.0

    def _move(self) -> Hint:
        stick = "Stick" if self._devices.pad_in_use else "Arrows"
        hint = [(stick, "run"), (self._devices.prompt("jump"), "jump")]
        return [] if {"move", "jump"} <= self._seen else hint

    def _take_over(self) -> Hint:
        player = self._session.player
        for name, *_ in [] if "mode" in self._seen else player.motor.contenders:
            module = player.modules.get(name)
            if module and module.takes_part and issubclass(module.cls, MovementModule):
                for key in filter(None, map(self._devices.prompt, module.cls.actions)):
                    return [(key, f"lets {name} take control. Watch the list")]
        return []

    def _rewind(self) -> Hint:
        key = self._devices.either("return", "back")
        words = "Missed? Rewind it" if "die" in self._seen else "after any jump, to rewind it"
        return [(key, words)]

    def _tune(self) -> Hint:
        if self._session.character.edits:
            return []
        if self.is_tuning:
            return [
                ("D-pad" if self._devices.pad_in_use else "Drag", "change the jump, and it redraws")
            ]
        if not self._playback.paused:
            return [(self._devices.either("tab", "start"), "tune how it moves")]
        where = "the tuning panel" if self._devices.pad_in_use else "tune that same jump"
        return [(self._devices.either("tab", "start"), where)]

    def _open_file(self) -> Hint:
        name, is_own = self._commands.module_in_mind(), not self._session.workspace.is_borrowed
        if self._devices.pad_in_use or self._commands.has_opened_a_file or not (name and is_own):
            return []
        return [("Ctrl+E", f"opens {name}.py. Save it, and the game changes")]

    def draw(self, canvas: Canvas, area: pygame.Rect) -> pygame.Rect:
        if not self.hint:
            return pygame.Rect()
        px = canvas.px
        width = sum(canvas.prompt_width(key, words) for key, words in self.hint) + px(8)
        rect = pygame.Rect(0, 0, width, px(36)).move_to(midbottom=area.midbottom).clamp(area)
        canvas.box(rect, theme.PANEL, theme.ACCENT, radius=18)
        canvas.prompts(self.hint, rect.x + px(14), rect.centery, theme.TEXT)
        return rect
