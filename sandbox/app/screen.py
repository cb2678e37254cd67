"""Lays out a frame: the panels take their places, and the players get the rest."""

import pygame

from sandbox.app.commands import Commands
from sandbox.app.input.devices import Devices
from sandbox.app.panels import bars, pad_monitor, plots, timeline_bar, tuning
from sandbox.app.panels.explain import ExplainView
from sandbox.app.panels.forecast import Forecast
from sandbox.app.panels.lesson_card import LessonCard
from sandbox.app.panels.plots import Plots
from sandbox.app.panels.timeline_bar import TimelineBar
from sandbox.app.panels.tuning import TuningPanel
from sandbox.app.panels.tuning_cursor import TuningCursor
from sandbox.app.playback import Playback
from sandbox.app.world.ghost_paths import draw_ghost
from sandbox.app.world.scene import Scene
from sandbox.overlay import contenders
from sandbox.overlay.canvas import Canvas, canvas_on
from sandbox.overlay.contenders import ContendersPanel
from sandbox.overlay.notices import Notices
from sandbox.overlay.theme import ModeColors
from sandbox.simulation.session import Session

TEXT_SIZES = 0.7, 2.0
_LEAST_WORLD = 320  # Pixels across, at the usual size.


class Screen:
    def __init__(
        self, session: Session, devices: Devices, commands: Commands, playback: Playback
    ) -> None:
        self._playback = playback
        self._session = session
        self._devices = devices
        colors = ModeColors()
        self.scene = Scene(session.stage, colors)
        self.explanation = ExplainView(session, playback)
        self.timeline = TimelineBar(
            playback, session.stage.clock, colors, devices, self.explanation.toggle
        )
        self.notices = Notices()
        self.forecast = Forecast(session)
        self.plots = Plots(session.player)
        self.tuning = TuningPanel(session, commands, self.notices.say)
        self.cursor = TuningCursor(self.tuning, commands, devices)
        self.contenders = ContendersPanel(colors, self.tuning.show, self._edit)
        self.card: LessonCard | None = None
        self._card_is_right = False
        self.text_size = 1.0
        self.overlay_on = True
        self.plots_on = self.monitor_on = False
        self.covered: list[pygame.Rect] = []  # Every part of the last frame that is not the world.

    def _edit(self, key: str, value: object) -> None:
        self._session.character.remember()
        self._session.edit(key, value)

    def change_text_size(self, steps: int) -> str:
        self.text_size = min(max(self.text_size + 0.1 * steps, TEXT_SIZES[0]), TEXT_SIZES[1])
        return f"Text size {self.text_size:.0%}, or as near as the open panels allow"

    def _canvas_on(self, surface: pygame.Surface) -> Canvas:
        """Text grows only for as long as the open panels leave the character some room."""
        has_two = self._has_side_panel or self.card is not None
        panels = contenders.WIDTH * self.overlay_on + tuning.WIDTH * has_two
        fitting = surface.get_width() / (panels + _LEAST_WORLD) / canvas_on(surface).scale
        is_limited = not self.explanation.is_open
        return canvas_on(surface, min(self.text_size, fitting) if is_limited else self.text_size)

    @property
    def _has_side_panel(self) -> bool:
        return self.tuning.is_open or self.monitor_on or self._card_is_right

    def draw(self, surface: pygame.Surface, alpha: float, dt: float) -> None:
        canvas = self._canvas_on(surface)
        px, paused = canvas.px, self._playback.paused
        # While paused, the timeline's controls take the place of the character's.
        strip = Canvas(surface, min(canvas.scale, canvas.rect.width / timeline_bar.LEAST_WIDTH))
        timeline = pygame.Rect(0, 0, canvas.rect.width, self.timeline.height(strip))
        timeline.bottom = canvas.rect.bottom - (0 if paused else px(bars.HEIGHT))
        inside = canvas.rect.inflate(-px(20), -2 * px(bars.HEIGHT + 10))
        inside.height = timeline.top - px(4) - inside.y
        self.covered = [timeline]
        if self.explanation.is_open:
            self._draw_explanation(canvas, inside, alpha, dt)
        else:
            self._draw_middle(canvas, inside, alpha, dt)
            self._draw_overlay(canvas, inside)
            self._draw_side(canvas, inside, dt)
        tuning_prompts = self.cursor.prompts() if self.tuning.is_open else []
        self.covered += bars.draw_status(canvas, self._session, self._devices, tuning_prompts)
        self.timeline.draw(strip, timeline, self._session.player.number)

    def _draw_explanation(self, canvas: Canvas, area: pygame.Rect, alpha: float, dt: float) -> None:
        self._draw_world(canvas, self.explanation.window or area, alpha, dt)
        self.explanation.draw(canvas, area)
        self.covered.append(area)

    def _draw_middle(self, canvas: Canvas, inside: pygame.Rect, alpha: float, dt: float) -> None:
        """Between the side panels: cards at the top, figures and plots below, and the players."""
        px = canvas.px
        left = px(contenders.WIDTH + 10) if self.overlay_on else 0
        right = px(tuning.WIDTH + 10) if self._has_side_panel else 0
        area = pygame.Rect(inside.x + left, inside.y, inside.width - left - right, inside.height)
        cards = self.notices.render(canvas.scale, area, with_warnings=self.overlay_on)
        forecasting = self.tuning.is_open and not self._playback.paused
        figures = self.forecast.height(canvas, area.width) if forecasting else 0
        plotted = self.plots.rows(canvas, area.width) if self.plots_on or forecasting else 0
        if figures + px(plots.HEIGHT) * plotted > area.height / 2:  # The character comes first.
            plotted = plotted if self.plots_on else 0
            figures = figures if figures + px(plots.HEIGHT) * plotted <= area.height / 2 else 0
        above, below = cards.get_height() if cards else 0, figures + px(plots.HEIGHT) * plotted
        free = pygame.Rect(area.x, area.y + above, area.w, max(area.h - above - below, px(80)))
        foot = pygame.Rect(area.x, area.bottom - below + px(6), area.width, below)

        self._draw_world(canvas, free.inflate(0, -px(40)), alpha, dt)
        if forecasting:
            if not self._playback.is_redrawing:
                self.forecast.work()
            actor = self.scene.actors[self._session.player.number]
            self.forecast.draw_arcs(canvas, self.scene.camera, actor.at)
        if figures:
            self.forecast.draw_figures(canvas, pygame.Rect(foot.topleft, (foot.width, figures)))
        if plotted:
            self.plots.draw(canvas, foot.move(0, figures))
        if cards:
            self.covered.append(canvas.surface.blit(cards, area))
        self.covered.append(foot)
        self.notices.draw_toast(canvas, free)

    def _draw_world(self, canvas: Canvas, free: pygame.Rect, alpha: float, dt: float) -> None:
        scene, playback, player = self.scene, self._playback, self._session.player
        if scene.tick != (tick := player.clock.tick):  # The timeline has been scrubbed.
            scene.notice_jump_cut()
            recent = playback.timeline.between(tick - player.clock.rate, tick)
            turns = [frame.turns[player.number] for frame in recent if player.number in frame.turns]
            scene.actors[player.number].trail.retrace([turn.outcome for turn in turns])
        pace = 0 if playback.paused and not playback.looping else playback.speed
        scene.draw_level(canvas, free, alpha, dt, pace)
        captions = []
        if playback.stretch and playback.stretch.player == player.number:
            captions = draw_ghost(canvas, scene.camera, player, playback.stretch, playback.ghost)
        scene.draw_players(canvas, player.number, self.overlay_on, captions)

    def _draw_overlay(self, canvas: Canvas, area: pygame.Rect) -> None:
        self.contenders.rect = pygame.Rect()
        if self.overlay_on:
            pointer, past = self._devices.pointer, self._playback.timeline.past
            hovering = pointer is not None and pointer[0] < area.x + canvas.px(contenders.WIDTH)
            turn = past.turns.get(self._session.player.number) if past else None
            editing, numbered = (
                hovering or self.tuning.is_open,
                len(self._session.stage.playing) > 1,
            )
            self.contenders.draw(canvas, area, self._session.player, editing, turn, numbered)
            self.covered.append(self.contenders.rect)

    def _draw_side(self, canvas: Canvas, inside: pygame.Rect, dt: float) -> None:
        px, devices = canvas.px, self._devices
        area = pygame.Rect(inside.right - px(tuning.WIDTH), inside.y, px(tuning.WIDTH), inside.h)
        self.tuning.draw(canvas, area, dt)
        self.cursor.draw(canvas)
        self.covered.append(self.tuning.rect)
        if self.monitor_on and not self.tuning.is_open:
            pad = devices.pad_of(self._session.player.number) or next(iter(devices.pads), None)
            monitor = pad_monitor.draw_monitor(canvas, area.topleft, pad, devices.controls.pad)
            self.covered.append(monitor)
        if self.card:  # Under the overlay, it leaves the way ahead clear.
            top = max(self.contenders.rect.bottom + px(8), inside.y)
            under = pygame.Rect(inside.x, top, px(contenders.WIDTH), inside.bottom - top)
            fits = self.overlay_on and self.card.fits(canvas.scale, under.size)
            self._card_is_right = not (fits or self.tuning.is_open or self.monitor_on)
            self.covered.append(self.card.draw(canvas, area if self._card_is_right else under))
