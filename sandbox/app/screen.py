"""Lays out a frame: the panels take their places, and the character gets the rest."""

import pygame

from sandbox.app.commands import Commands
from sandbox.app.drawing.canvas import Canvas
from sandbox.app.drawing.theme import ModeColors
from sandbox.app.input.devices import Devices
from sandbox.app.panels import bars, contenders, plots, tuning
from sandbox.app.panels.contenders import ContendersPanel
from sandbox.app.panels.forecast import Forecast
from sandbox.app.panels.notices import Notices
from sandbox.app.panels.plots import Plots
from sandbox.app.panels.timeline_bar import TimelineBar
from sandbox.app.panels.tuning import TuningPanel
from sandbox.app.transport import Transport
from sandbox.app.world.scene import Scene
from sandbox.files.problems import shorten
from sandbox.simulation.session import Session


class Screen:
    def __init__(
        self, session: Session, devices: Devices, commands: Commands, transport: Transport
    ) -> None:
        self._transport = transport
        self._session = session
        self._devices = devices
        self._engine = session.stage.engines[0]
        colors = ModeColors()
        colors[self._engine.roster.walk.name]
        self.scene = Scene(session.stage, colors, transport)
        self.timeline = TimelineBar(transport, session.stage.clock, colors)
        self.notices = Notices()
        self.forecast = Forecast(session)
        self.plots = Plots(self._engine)
        self.tuning = TuningPanel(session, commands, self.notices.say)
        self.contenders = ContendersPanel(session, colors, self.tuning.show)
        self.overlay_on = True
        self.plots_on = False
        self.covered: list[pygame.Rect] = []  # Every part of the last frame that is not the world.

    def draw(self, canvas: Canvas, alpha: float, dt: float) -> None:
        px = canvas.px
        inside = canvas.rect.inflate(-px(20), -2 * px(bars.HEIGHT + 10))
        # While paused, the timeline's controls take the place of the character's.
        paused = self._transport.paused
        timeline = pygame.Rect(0, 0, canvas.rect.width, self.timeline.height(canvas))
        timeline.bottom = canvas.rect.bottom - (0 if paused else px(bars.HEIGHT))
        inside.height = timeline.top - px(4) - inside.y
        left = px(contenders.WIDTH + 10) if self.overlay_on else 0
        right = px(tuning.WIDTH + 10) if self.tuning.is_open else 0
        middle = pygame.Rect(inside.x + left, inside.y, inside.width - left - right, inside.height)
        cards = self.notices.render(canvas.scale, middle, with_warnings=self.overlay_on)
        above = cards.get_height() if cards else 0
        below = (
            px(plots.HEIGHT) * self.plots.rows(canvas, middle.width)
            if self.plots_on or (self.tuning.is_open and not paused)
            else 0
        )
        forecasting = self.tuning.is_open and not paused
        figures = self.forecast.height(canvas, middle.width) if forecasting else 0
        below += figures
        free = pygame.Rect(
            middle.x, middle.y + above, middle.width, max(middle.height - above - below, px(80))
        )

        self.scene.draw(canvas, free.inflate(0, -px(40)), alpha, dt, self.overlay_on)
        if forecasting:
            if not self._transport.is_haunting:
                self.forecast.work()
            self.forecast.draw_arcs(canvas, self.scene.camera, self.scene.drawn_at)
        self._draw_bars(canvas)
        self.timeline.draw(canvas, timeline, self._devices.using_pad)
        self.contenders.rect = pygame.Rect()
        if self.overlay_on:
            hovering = self._devices.pointer is not None and self._devices.pointer[0] < middle.x
            self.contenders.draw(
                canvas, inside, hovering or self.tuning.is_open, self._transport.timeline.past
            )
        if cards:
            canvas.surface.blit(cards, middle)
        strip = pygame.Rect(middle.x, middle.bottom - below + px(6), middle.width, below)
        if figures:
            self.forecast.draw_figures(canvas, pygame.Rect(strip.topleft, (strip.width, figures)))
        if below:
            self.plots.draw(canvas, strip.move(0, figures))
        self.notices.draw_toast(canvas, free)
        self.tuning.draw(
            canvas,
            pygame.Rect(inside.right - px(tuning.WIDTH), inside.y, px(tuning.WIDTH), inside.height),
            dt,
        )
        self.covered = [
            pygame.Rect(0, 0, canvas.rect.width, px(bars.HEIGHT)),
            pygame.Rect(
                0, canvas.rect.bottom - px(bars.HEIGHT), canvas.rect.width, px(bars.HEIGHT)
            ),
            pygame.Rect(middle.topleft, (middle.width, above)),
            self.contenders.rect,
            self.tuning.rect,
            strip,
            timeline,
        ]

    def _draw_bars(self, canvas: Canvas) -> None:
        session, devices = self._session, self._devices
        unsaved = " (unsaved)" if session.character.edits else ""
        playing = [
            (self._key("v", "F2"), f"{session.stage.world.view} view"),
            (self._key("b", "F3"), f"{self._engine.body.name} body"),
            (self._key("n", "F4"), f"character: {shorten(session.character.name, 24)}{unsaved}"),
            (self._key("l", "F5"), f"level: {shorten(session.level_path.stem, 24)}"),
        ]
        tools = [
            ("PgDn", "station"),
            (self._key("r", "Bksp"), "respawn"),
            (self._key("o", "F6"), "overlay"),
            (self._key("tab", "F7"), "tune"),
        ]
        bars.draw_bar(canvas, 0, playing, [] if devices.using_pad else tools)

        seats = self._engine.roster.seats.values()
        usable = {
            "jump",
            "sprint",
            *(action for seat in seats if not seat.sits_out for action in seat.cls.actions),
        }
        controls = [("Stick" if devices.using_pad else "Arrows", "move")]
        controls += [
            (devices.prompt(action), action)
            for action in devices.actions
            if action in usable and devices.prompt(action)
        ]
        more = [("Enter", "pause and rewind"), (self._key("h", "F1"), "help")]
        if devices.using_pad:
            more = [("Back", "pause"), ("Start", "menu")]
        bars.draw_bar(canvas, canvas.rect.bottom - canvas.px(bars.HEIGHT), controls, more)

    def _key(self, letter: str, spare: str) -> str:
        """Name a shortcut. A module may have taken its letter, and a pad has the menu instead."""
        if self._devices.using_pad:
            return ""
        return spare if self._devices.uses_key(pygame.key.key_code(letter)) else letter.title()
