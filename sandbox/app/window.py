"""The window's loop: take in events and saves, run the ticks that are due, and draw."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TextIO

import pygame
from pymunk import Vec2d

from sandbox.app.commands import Commands
from sandbox.app.drawing import theme
from sandbox.app.drawing.canvas import Canvas, save_png
from sandbox.app.input.devices import Devices
from sandbox.app.interface import Interface
from sandbox.app.screen import Screen
from sandbox.app.transport import Transport
from sandbox.files.problems import SandboxError
from sandbox.simulation.acts import EDITS
from sandbox.simulation.recording import Recorder, Step
from sandbox.simulation.reporter import Reporter
from sandbox.simulation.session import Session
from sandbox.simulation.timeline import Timeline
from sandbox.simulation.trace import write_trace
from sandbox.workspace.watcher import Watcher

SIZE = 1280, 720
_LONGEST_FRAME = 0.1  # s. After a stall or a breakpoint the game resumes; it does not catch up.
_GHOST_SHARE = 0.6  # Of a frame.
_NOTICE_INTERVAL = 0.25  # s
_DEATHS = {"crushed": "Crushed", "fell": "Fell", "hazard": "Touched a hazard"}


class Window:
    def __init__(
        self,
        session: Session,
        script: Iterable[Step] = (),
        trace: TextIO | None = None,
        record: IO[bytes] | None = None,
    ) -> None:
        _open_display()
        self.session = session
        self.devices = Devices()
        self.devices.bind(session.library.actions)
        commands = Commands(session)
        # Play is always spooled to a file, so that a key can save it all at no cost in memory.
        self._record = record or tempfile.TemporaryFile()  # noqa: SIM115
        self.transport = Transport(session, Timeline(session, Recorder(session, self._record)))
        self.screen = Screen(session, self.devices, commands, self.transport)
        self.interface = Interface(session, self.devices, commands, self.screen, self.transport)
        self.pause_at: int | None = None
        self._engine = session.stage.engines[0]
        self._script = iter(script)
        self._script_tick = 0
        self._trace = trace
        self._watcher = Watcher(session.folders)
        self._reporter = Reporter()
        self._ticks_owed = self._notices_due = 0.0
        if session.workspace.is_borrowed:
            self.screen.notices.say(
                "Playing the bundled content. To edit it: movement-sandbox init my-workspace", 10
            )

    def __enter__(self) -> Window:
        return self

    def __exit__(self, *error: object) -> None:
        if not self.interface.finished:  # It was not asked, as after Ctrl+C.
            for character in self.session.characters:
                for key, value in character.edits.items():
                    print(f"not saved in {character.name}: {key} = {value}", file=sys.stderr)
        self._watcher.close()
        self._record.close()
        self.devices.close()
        theme.forget_fonts()
        pygame.quit()

    def run(self, ticks: int | None = None) -> None:
        """Play until the user quits or the simulation reaches `ticks`."""
        last = due = time.perf_counter()
        clock = self.session.stage.clock
        while not self.interface.finished and (ticks is None or clock.tick < ticks):
            now = time.perf_counter()
            self.frame(min(now - last, _LONGEST_FRAME), ticks)
            pygame.display.flip()
            last = now
            # pygame's Clock rounds to whole milliseconds, which turns 144 Hz into 167.
            due = max(due + _frame_seconds(), now)
            time.sleep(max(due - time.perf_counter(), 0))

    def frame(self, dt: float, last_tick: int | None = None) -> None:
        clock = self.session.stage.clock
        for event in pygame.event.get():
            self.interface.handle(event)
        self._take_in_saves()
        transport = self.transport
        if transport.paused:
            transport.advance(dt)
            self._ticks_owed, transport.steps_wanted = transport.steps_wanted, 0
        elif self.interface.menu is None:
            self._ticks_owed += dt * clock.rate * transport.speed
        while self._ticks_owed >= 1 - 1e-9 and clock.tick != last_tick:
            self._ticks_owed -= 1
            self._tick()
            if clock.tick == self.pause_at:
                self.pause_at, self._ticks_owed = None, 0
                transport.pause()
        transport.haunt(_GHOST_SHARE * _frame_seconds())
        self._record.flush()
        if self._trace:
            self._trace.flush()
        self._notices_due -= dt
        if self._notices_due <= 0:
            self._gather_notices()
        self.draw(dt)

    def draw(self, dt: float) -> None:
        surface = pygame.display.get_surface()
        assert surface
        scale = min(surface.get_width() / SIZE[0], surface.get_height() / SIZE[1])
        canvas = Canvas(surface, round(max(scale, 0.25) * 20) / 20)
        alpha = 1 if self.transport.paused else min(max(self._ticks_owed, 0), 1)
        self.screen.draw(canvas, alpha, dt)
        if self.interface.menu:
            self.interface.menu.draw(canvas)

    def _tick(self) -> None:
        stage, screen, engine = self.session.stage, self.screen, self._engine
        self.transport.timeline.take_over()
        # A script goes on only for as long as no one has gone back and taken over.
        step = next(self._script, None) if stage.clock.tick == self._script_tick else None
        self._script_tick = stage.clock.tick + 1 if step else -1
        for act in step.acts if step else ():
            self.session.repeat(act)
            if act.kind not in EDITS:
                screen.scene.notice_jump_cut()
        progress = stage.progress[0]
        respawns, checkpoint, finished_at = (
            progress.respawns,
            progress.checkpoint,
            progress.finished_at,
        )
        played = self.devices.command(self._mouse_aim())
        self.transport.timeline.step(step.command if step else played)
        if self._trace:
            write_trace(stage, self._trace)
        if progress.respawns != respawns:
            screen.scene.notice_jump_cut()
            screen.notices.say(_DEATHS[progress.last_death], 1.5)
        elif progress.finished_at != finished_at:
            screen.notices.say("Goal!")
        elif progress.checkpoint != checkpoint:
            screen.notices.say("Checkpoint", 1.0)
        screen.scene.notice_tick()
        screen.plots.sample()
        if engine.rumble:
            self.devices.rumble(*engine.rumble)
            engine.rumble = None

    def _mouse_aim(self) -> Vec2d:
        if self.devices.pointer is None:
            return Vec2d.zero()
        pointer = self.screen.scene.camera.to_world(self.devices.pointer)
        return (pointer - self._engine.motor.center).normalized()

    def _take_in_saves(self) -> None:
        for folder in self.session.folders:
            self._watcher.add(folder)
        if saved := self._watcher.saved():
            changed = self.session.reload(saved)
            self.devices.bind(self.session.library.actions)
            self._gather_notices()
            broken = {problem.path.name for problem in self.session.problems if problem.path}
            if taken := [name for name in changed if name not in broken]:
                gone = {path.name for path in saved if not path.exists()}
                self.screen.notices.say(
                    ", ".join(f"{'Removed' if n in gone else 'Loaded'} {n}" for n in taken)
                )

            if self.session.character.path in saved and (keys := self.session.character.displaced):
                news = f"The file replaced your unsaved {', '.join(keys)}. Ctrl+Z brings it back"
                self.screen.notices.say(news, 8)

    def _gather_notices(self) -> None:
        notices, self._notices_due = self.screen.notices, _NOTICE_INTERVAL
        notices.problems = self.session.problems
        notices.warnings = [*self.session.warnings, *self.devices.warnings]
        self._reporter.report(notices.problems, notices.warnings)

    def save_screenshot(self, path: Path) -> None:
        self._gather_notices()
        self.draw(0.0)
        surface = pygame.display.get_surface()
        assert surface
        save_png(surface, path)


def _frame_seconds() -> float:
    return 1 / max(pygame.display.get_current_refresh_rate(), 60)


def _open_display() -> None:
    advice = "`run` simulates without a window"
    try:
        pygame.display.init()
        # With no display SDL falls back on a driver that shows nothing, and says nothing.
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get(
            "SDL_VIDEODRIVER"
        ):
            raise SandboxError(f"there is no display to play on; {advice}")
        pygame.font.init()
        pygame.joystick.init()
        pygame.display.set_caption("Movement Sandbox")
        pygame.display.set_mode(SIZE, pygame.RESIZABLE)
    except pygame.error as error:
        raise SandboxError(f"cannot open a window on this display ({error}); {advice}") from None
