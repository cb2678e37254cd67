"""The loop of a playtest: no overlay, no reloading, and nothing that tells the versions apart."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import pygame
from pymunk import Vec2d

from sandbox.app import display
from sandbox.app.gc_scheduler import GcScheduler
from sandbox.app.input.devices import Devices
from sandbox.app.input.keyboard import is_alt_enter, is_chord
from sandbox.app.input.pad_events import PAD_DOWN, PAD_PLUGGED, PAD_UNPLUGGED, menu_input
from sandbox.app.layout import BAR
from sandbox.app.panels import bars
from sandbox.app.panels.menu import BACK, Choice, Menu, Sheet
from sandbox.app.playtest.note_sheet import NoteSheet
from sandbox.app.playtest.protocol import Ask, Play, Type, protocol
from sandbox.app.speaker import Speaker, decode
from sandbox.app.world.scene import Scene
from sandbox.levels.art import Art
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas, canvas_on
from sandbox.overlay.notices import Notices
from sandbox.playtests.plan import open_frozen
from sandbox.playtests.results import Ending, Results
from sandbox.simulation.level_rules import news_of
from sandbox.simulation.reporter import Reporter

SETTLING_SECONDS = 0.6  # After a lap, a thumb that is still jumping must not answer a question.


class PlaytestWindow:
    def __init__(self, results: Results, workspace: Path, art: Art | None = None) -> None:
        self._art = art
        sessions = [open_frozen(results, name) for name in results.names]  # To fail now, if ever.
        world = sessions[0].stage.world
        self._goal = next(t.position for t in world.things if t.is_zone and "goal" in t.tags)
        self._needs_pointer = not world.level.signs  # A course with signs shows its own way.
        display.open_display()
        self.devices = Devices(sessions[0].controls, workspace)
        self.speaker = Speaker()
        self.finished = False
        self.sheet: Sheet | None = None
        self.playing: Play | None = None
        self._scene: Scene | None = None
        self._notices = Notices()
        self._reporter = Reporter()
        self._reporter.report(filter(None, [sessions[0].controls.problem]), self.devices.warnings)
        self._ticks_owed = self._deaf_for = 0.0
        self._gc_scheduler = GcScheduler()
        self._steps = protocol(results)
        self._go_on(None)

    def __enter__(self) -> PlaytestWindow:
        return self

    def __exit__(self, *error: object) -> None:
        self._gc_scheduler.close()
        self.devices.close()
        self.speaker.close()
        display.close_display()

    def run(self) -> None:
        for dt in display.frames():
            if self.finished:
                return
            self.frame(dt)

    def frame(self, dt: float) -> None:
        self._deaf_for -= dt
        for event in self.devices.events(dt):
            self._handle(event)
        display.allow_typing(isinstance(self.sheet, NoteSheet))
        if self.playing and not self.sheet:
            self._play(self.playing, dt)
        self.draw(min(dt, display.LONGEST_FRAME))
        self._gc_scheduler.tidy(dt, is_idle=self.sheet is not None)

    def _go_on(self, answer: object) -> None:
        self.sheet = self.playing = None
        try:
            step = self._steps.send(answer)
        except StopIteration:
            self.finished = True
            return
        match step:
            case Ask(title, answers, notes, is_opinion, first):
                choices = [
                    Choice(answer, partial(self._go_on, index), (*filter(str.isdigit, answer[0]),))
                    for index, answer in enumerate(answers)
                ]
                self.sheet = menu = Menu(self.devices, title, choices, notes=notes)
                menu.row, menu.can_go_back, menu.has_cursor = first, False, not is_opinion
            case Type(title, text):
                self.sheet = NoteSheet(title, text, self._go_on)
            case Play(lap):
                self.playing, self._ticks_owed = step, 0.0
                stage, assets = lap.session.stage, lap.session.files.assets
                assets.keep_only([lap.session.player.tuning], decode)  # Now, and not in mid-jump.
                self._scene = Scene(stage, theme.OneColor(), assets, self._art)

    def _handle(self, event: pygame.Event) -> None:
        devices = self.devices
        if event.type in (PAD_DOWN, PAD_PLUGGED):
            wanted = event.type == PAD_DOWN or event.pad.is_known
            if wanted and (not devices.pad_of(0) or (self.sheet and event.type == PAD_DOWN)):
                devices.give(event.pad, 0)
                devices.pad_in_use = event.pad
        if news := devices.take(event, playing=not self.sheet):
            self._notices.say(news)
        keys = devices.keyboard.shortcuts_of(event) if event.type == pygame.KEYDOWN else ()
        is_ctrl_q = is_chord(event) and "q" in keys
        if is_alt_enter(event):
            display.toggle_fullscreen()
        elif ("m" if is_chord(event) else "`") in keys and not isinstance(self.sheet, NoteSheet):
            self._notices.say(self.speaker.toggle())
        elif event.type == pygame.QUIT or is_ctrl_q:
            if isinstance(self.sheet, NoteSheet):
                self.sheet.finish()
            self.finished = True
        elif self.sheet:
            if self._deaf_for > 0:
                self._deaf_for = (
                    SETTLING_SECONDS if menu_input(event) == "accept" else self._deaf_for
                )
            elif choice := self.sheet.handle(event):
                self.sheet = None
                choice.act()
        elif event.type == PAD_UNPLUGGED and event.pad.player == 0:
            self._pause("Paused, as the pad was unplugged")
        elif menu_input(event) == "back" and getattr(event, "control", "start") == "start":
            self._pause("Paused")

    def _pause(self, title: str) -> None:
        choices = [BACK._replace(label="Go on")]
        if self.playing and not self.playing.is_timed:
            choices += [Choice("That is enough", partial(self._end, "gave up"))]
        elif self.playing and self.playing.lap.has_begun:
            choices += [
                Choice("Start again", partial(self._end, "restarted")),
                Choice("Give up", partial(self._end, "gave up")),
            ]
        sound = "Turn sound on" if self.speaker.is_muted else "Turn sound off"
        choices += [Choice(sound, self.speaker.toggle)]
        self.sheet, self._deaf_for = Menu(self.devices, title, choices), 0.0

    def _end(self, ending: Ending) -> None:
        assert self.playing
        self.playing.lap.ending = ending
        self._reporter.report(self.playing.lap.session.problems, ())
        self._go_on(None)

    def _play(self, play: Play, dt: float) -> None:
        assert self._scene
        lap, devices, player = play.lap, self.devices, play.lap.session.player
        if lap.has_begun:
            lap.note_frame(dt)
        self._ticks_owed += min(dt, display.LONGEST_FRAME) * player.clock.rate
        while self._ticks_owed >= 1 - 1e-9 and not lap.ending:
            self._ticks_owed -= 1
            command = devices.command(0, self._scene.aim_at(devices.pointer))
            if command.move or command.held or command.pressed:
                pad = None if devices.keyboard_is_playing else devices.pad_of(0)
                lap.devices[pad.name if pad else "keyboard"] = None
            elif not lap.has_begun:
                continue
            lap.step(command)
            self._scene.notice_tick()
            devices.rumble(player)
            self.speaker.play(player, lap.session.files.assets)
            if news := news_of(player.record.events):
                self._notices.say(news, 1.0)
        if lap.ending:
            self._deaf_for = SETTLING_SECONDS
            self._end(lap.ending)

    def draw(self, dt: float) -> None:
        canvas = canvas_on(display.surface())
        free = canvas.rect.inflate(-canvas.px(20), -canvas.px(2 * BAR + 60))
        canvas.surface.fill(theme.SKY)
        if self.playing and self._scene:
            running = self.playing.lap.has_begun and not self.sheet
            self._scene.draw_level(canvas, free, min(max(self._ticks_owed, 0), 1), dt, running)
            self._scene.draw_players(canvas, 0, overlay=False)
            self._point_to_goal(canvas, free, self._scene)
            self._draw_bars(canvas, self.playing)
        if self.sheet:
            self.sheet.draw(canvas)
        self._notices.draw_toast(canvas, free)

    def _point_to_goal(self, canvas: Canvas, free: pygame.Rect, scene: Scene) -> None:
        center, target = Vec2d(*free.center), scene.camera.to_screen(self._goal)
        if self._needs_pointer and not free.collidepoint(target):
            way = (target - center).normalized()
            tail = center + way * free.height * 0.38
            canvas.arrow(tail, tail + way * canvas.px(40), theme.WARNING)
            canvas.text("goal", tail - way * canvas.px(24), 16, theme.WARNING, "bold", "center")

    def _draw_bars(self, canvas: Canvas, play: Play) -> None:
        lap, player = play.lap, play.lap.session.player
        seconds = (
            f"{player.clock.time:.0f} s" if play.is_timed else f"{lap.seconds_left:.0f} s left"
        )
        clock = seconds if lap.has_begun else "Move to begin"
        pause = [(self.devices.either("escape", "start"), "pause")]
        prompts = bars.play_prompts(self.devices, player)
        bars.draw_bars(canvas, ([("", play.heading)], [("", clock)]), (prompts, pause))
