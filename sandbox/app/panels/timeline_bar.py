"""The timeline on screen: a thin strip while playing, and its controls once paused."""

from collections.abc import Callable
from itertools import groupby

import pygame

from sandbox.app.input.devices import Devices
from sandbox.app.playback import Playback
from sandbox.motor.command import IDLE, Command
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.theme import ModeColors
from sandbox.physics.clock import Clock

LEAST_WIDTH = 1040  # That its controls need, at the usual size of text.
_THIN, _TALL = 10, 98


class TimelineBar:
    """Drag to scrub. Drag with the right button to mark a stretch."""

    def __init__(
        self,
        playback: Playback,
        clock: Clock,
        colors: ModeColors,
        devices: Devices,
        explain: Callable[[], None],
    ) -> None:
        self._explain = explain
        self._devices = devices
        self.rect = self.track = pygame.Rect()
        self.buttons: dict[str, tuple[pygame.Rect, Callable[[], object]]] = {}
        self._playback = playback
        self._clock = clock
        self._colors = colors
        self._span = 0, 1
        self._scrubbing = False
        self._marking_from: int | None = None
        self._runs: list[tuple[str, int, int]] = []
        self._runs_of: object = None

    def height(self, canvas: Canvas) -> int:
        return canvas.px(_TALL if self._playback.paused else _THIN)

    def handle(self, event: pygame.Event) -> Callable[[], object] | None:
        """Return what to do about an event, if it is the timeline's."""
        playback = self._playback
        if event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos):
            for rect, act in self.buttons.values():
                if rect.collidepoint(event.pos) and event.button == pygame.BUTTON_LEFT:
                    return act
            if self.track.inflate(0, 16).collidepoint(event.pos):
                self._scrubbing = event.button == pygame.BUTTON_LEFT
                if event.button == pygame.BUTTON_RIGHT:
                    self._marking_from = self._tick_at(event.pos[0])
        elif event.type == pygame.MOUSEBUTTONUP:
            start, self._marking_from, self._scrubbing = self._marking_from, None, False
            if start is not None:
                return lambda: playback.mark_between(start, self._tick_at(event.pos[0]))
        if self._scrubbing and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            return lambda: playback.seek(self._tick_at(event.pos[0]))
        return None

    def _tick_at(self, x: float) -> int:
        first, last = self._span
        return round(first + (last - first) * (x - self.track.x) / max(self.track.width, 1))

    def x_of(self, tick: int) -> int:
        first, last = self._span
        return round(
            self.track.x + self.track.width * min(max((tick - first) / (last - first), 0), 1)
        )

    def draw(self, canvas: Canvas, rect: pygame.Rect, player: int) -> None:
        px, playback, frames = canvas.px, self._playback, self._playback.timeline.frames
        self.rect, self.buttons = rect, {}
        canvas.surface.fill(theme.PANEL, rect)
        self.track = pygame.Rect(px(12), rect.y + px(3), rect.width - px(24), px(6))
        if playback.paused:
            self.track.update(self.track.x, rect.y + px(34), self.track.width, px(22))
        canvas.surface.fill(theme.RAISED, self.track)
        if not frames:
            if playback.paused:
                at = self.track.x, rect.y + px(14)
                canvas.text("Paused. Nothing has run in this level yet", at, 15, style="bold")
                self._draw_controls(canvas)
            return
        # Going through every frame is too slow to do on each, and a strip this thin hardly moves.
        key = player, id(frames[-1]) if playback.paused else -1 - frames[-1].tick // 15
        if key != self._runs_of:
            self._runs_of, self._runs, tick = key, [], frames[0].tick
            self._span = (
                tick,
                max(frames[-1].tick, tick + (1 if playback.paused else 10 * self._clock.rate)),
            )
            turns = (frame.turns.get(player) for frame in frames)
            for mode, run in groupby(turn and turn.outcome.mode for turn in turns):
                start, tick = tick, tick + len(list(run))
                self._runs += [(mode, start, tick)] if mode else []
        for mode, start, end in self._runs:
            left, right = self.x_of(start - 1), self.x_of(end - 1)
            canvas.surface.fill(
                self._colors[mode], (left, self.track.y, max(right - left, 1), self.track.height)
            )
            if playback.paused and right - left > canvas.measure(mode, 13, "bold") + px(8):
                canvas.text(mode, (left + px(4), self.track.centery), 13, theme.PANEL, "bold")
        if playback.parting and playback.parting.tick >= self._span[0]:
            mark = pygame.Rect(0, 0, px(4), self.track.height + px(8))
            mark.center = self.x_of(playback.parting.tick), self.track.centery
            canvas.surface.fill(theme.PANEL, mark.inflate(px(4), 0))
            canvas.surface.fill(theme.BAD, mark)
        if playback.paused:
            self._draw_marks(canvas, player)
            self._draw_controls(canvas)

    def _draw_marks(self, canvas: Canvas, player: int) -> None:
        px, playback, track = canvas.px, self._playback, self.track
        stretch, ghost, news = playback.stretch, playback.ghost, ""
        if stretch:
            left, right = self.x_of(stretch.frames[0].tick), self.x_of(stretch.frames[-1].tick)
            pygame.draw.rect(
                canvas.surface,
                theme.TEXT,
                (left, track.y - px(3), right - left + 1, track.height + px(6)),
                px(2),
            )
        if stretch and ghost and ghost.differs_at is not None:
            tick = stretch.frames[ghost.differs_at].tick
            canvas.circle((self.x_of(tick), track.bottom + px(4)), px(5), theme.GHOST)
            news = f"Ghost differs from tick {tick}: {ghost.why}"
        elif ghost:
            news = "The ghost takes the same path. Save a module or drag a slider, and it redraws."
        for mark in (playback.mark_start, self._marking_from, self._clock.tick):
            if mark is not None:
                canvas.surface.fill(
                    theme.TEXT,
                    (self.x_of(mark) - px(2), track.y - px(7), px(4), track.height + px(14)),
                )
        frame = playback.timeline.past or playback.timeline.frames[-1]
        y = self.rect.y + px(14)
        command = frame.commands[player] if player in frame.turns else IDLE
        when = canvas.text(
            f"tick {frame.tick}   input: {_described(command)}",
            (track.x, y),
            15,
            style="bold",
            width=px(400),
        )
        left = max(when.right + px(20), track.x + px(330))
        canvas.text(news, (left, y), 15, theme.GHOST, width=track.right - left)

    def _draw_controls(self, canvas: Canvas) -> None:
        px, playback = canvas.px, self._playback
        x, y = self.track.x, self.rect.bottom - px(18)
        slash = "/" if self._devices.shortcut_label("/") else "f10"
        controls: list[tuple[str, str, str, Callable[[], object]]] = [
            ("return", "a", "take over", playback.toggle_pause),
            (",", "lefttrigger", "back", lambda: playback.step(-1)),
            (".", "righttrigger", "forward", lambda: playback.step(1)),
            (slash, "leftshoulder", f"speed {playback.speed:g}×", playback.change_speed),
            ("m", "y", "mark", playback.mark),
            ("u", "x", "stop looping" if playback.looping else "loop", playback.toggle_loop),
            ("i", "b", "explain", self._explain),
            ("k", "rightshoulder", f"ghost: {playback.rival}", playback.next_rival),
        ]
        for key, button, label, act in controls:
            cap = canvas.keycap(self._devices.either(key, button), x, y)
            rect = cap.union(canvas.text(label, (cap.right + px(7), y), 16))
            self.buttons[label], x = (rect, act), rect.right + px(18)


def _described(command: Command) -> str:
    stick = [f"stick {command.move.x:.2g}, {command.move.y:.2g}"] if command.move else []
    return "  ".join([*stick, *sorted(command.held | command.pressed)]) or "none"
