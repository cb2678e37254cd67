"""Explain this tick: its stages and their real values, beside the active mode's source."""

from textwrap import wrap

import pygame

from sandbox.analysis.explanation import TickStage, explain
from sandbox.analysis.listing import Lister, Listing
from sandbox.app.input.pad_events import menu_input
from sandbox.app.playback import Playback
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.simulation.session import Session

_STAGES_SHARE = 0.42  # Of the width.
_WINDOW_SHARE = 0.25  # Of the height, at least, is left for the world.
_SCROLL = 60
_TALLEST = 8000  # Pixels.


class ExplainView:
    def __init__(self, session: Session, playback: Playback) -> None:
        self.is_wanted = False
        self.stages: list[TickStage] = []
        self.listing = Listing("", {}, set())
        self._session = session
        self._playback = playback
        self._lister = Lister(session)
        self._about: object = None
        self._drawn_for: object = None
        self._columns: list[pygame.Surface] = []
        self._scrolls = [0, 0]
        self.window = pygame.Rect()  # Where the world shows through.

    @property
    def is_open(self) -> bool:
        return self.is_wanted and self._playback.paused and bool(self._playback.timeline.frames)

    def toggle(self) -> None:
        self.is_wanted = not self.is_open
        self._playback.pause()

    def handle(self, event: pygame.Event) -> bool:
        way = -event.y if event.type == pygame.MOUSEWHEEL else 0
        way = {"up": -1, "down": 1}.get(menu_input(event), way)
        if self.is_open:
            self._scrolls = [scroll + way * _SCROLL for scroll in self._scrolls]
        return self.is_open and bool(way)

    def draw(self, canvas: Canvas, area: pygame.Rect) -> None:
        px, timeline, player = canvas.px, self._playback.timeline, self._session.player
        frame = timeline.past or timeline.frames[-1]
        if (
            about := (frame.tick, id(frame), player)
        ) != self._about and player.number in frame.turns:
            before = next(iter(timeline.between(frame.tick - 1, frame.tick - 1)), None)
            self._about, self.stages = about, explain(frame, player)
            self.listing = self._lister.listing(before, frame, player.number)
        left = pygame.Rect(area.topleft, (area.width * _STAGES_SHARE, area.height))
        right = pygame.Rect(left.right + px(8), area.y, area.right - left.right - px(8), 0)
        tallest = area.height * (1 - _WINDOW_SHARE)
        if (drawn_for := (self._about, area.size, canvas.scale)) != self._drawn_for:
            source, last_run = _render_source(self.listing, right.width - px(12), canvas.scale)
            self._columns = [_render_stages(self.stages, left.width - px(12), canvas.scale), source]
            self._drawn_for, self._scrolls[1] = drawn_for, round(last_run + px(70) - tallest)
        right.height = round(min(self._columns[1].get_height() + px(46), tallest))
        self.window = pygame.Rect(right.bottomleft, (right.width, area.bottom - right.bottom))
        self._draw_column(canvas, 0, left, f"Tick {frame.tick}", "velocity, in m/s")
        note = "the lit lines ran" if self.listing.ran else ""
        self._draw_column(canvas, 1, right, self.listing.title, note)

    def _draw_column(
        self, canvas: Canvas, index: int, panel: pygame.Rect, title: str, note: str
    ) -> None:
        px, image = canvas.px, self._columns[index]
        room = pygame.Rect(panel.x + px(6), panel.y + px(38), panel.w - px(12), panel.h - px(44))
        hidden, y = max(image.get_height() - room.height, 0), panel.y + px(20)
        self._scrolls[index] = scroll = min(max(self._scrolls[index], 0), hidden)
        canvas.box(panel, theme.PANEL, theme.RAISED, radius=10)
        canvas.surface.blit(image, room, (0, scroll, *room.size))
        noted = canvas.text(note, (panel.right - px(14), y), 14, theme.MUTED, anchor="midright")
        canvas.text(title, (panel.x + px(14), y), 19, style="bold", width=noted.x - room.x - px(14))
        if hidden:
            share = room.height / image.get_height()
            thumb = panel.right - px(5), room.y + scroll * share, px(3), room.height * share
            canvas.surface.fill(theme.MUTED, thumb)


def _render_stages(stages: list[TickStage], width: int, scale: float) -> pygame.Surface:
    canvas = Canvas(pygame.Surface((width, round(1500 * scale))), scale)
    canvas.surface.fill(theme.PANEL)
    px, y = canvas.px, canvas.px(2)
    if not stages:
        y = canvas.text("Nothing has run yet. Step forward.", (px(8), y + px(14)), 17).bottom
    for number, (title, lines, velocity) in enumerate(stages, start=1):
        canvas.circle((px(18), y + px(12)), px(11), theme.RAISED)
        canvas.text(str(number), (px(18), y + px(12)), 14, theme.ACCENT, "bold", "center")
        heading = canvas.text(title, (px(38), y + px(12)), 17, style="bold", width=width - px(44))
        if velocity:
            y += px(22) * (heading.right + canvas.measure(velocity, 16, "bold") + px(16) > width)
            canvas.text(velocity, (width - px(8), y + px(12)), 16, theme.GOOD, "bold", "midright")
        y += px(24)
        for line in lines:
            color = theme.TEXT if ": active" in line else theme.MUTED
            y = canvas.text(
                line, (px(38), y), 16, color, "regular", "topleft", width - px(44), 3
            ).bottom
        y += px(7)
    return canvas.surface.subsurface(0, 0, width, min(y, canvas.rect.height))


def _render_source(listing: Listing, width: int, scale: float) -> tuple[pygame.Surface, int]:
    """Return it, and how far down the last line that ran is."""
    canvas = Canvas(
        pygame.Surface((width, min(round(45 * scale * len(listing.lines)) + 1, _TALLEST))), scale
    )
    canvas.surface.fill(theme.PANEL)
    px, y, last_run = canvas.px, 0, 0
    columns = max((width - px(48)) * 10 // canvas.measure("m" * 10, 14, "code"), 20)
    for number, line in listing.lines.items():
        ran = number in listing.ran
        rows = wrap(line, columns, subsequent_indent=" " * 12, drop_whitespace=False) or [""]
        height = px(19) * len(rows) if line.strip() else px(8)
        if ran:
            canvas.surface.fill(theme.mix(theme.PANEL, theme.ACCENT, 0.2), (0, y, width, height))
            last_run = y + height
        for index, row in enumerate(rows if line.strip() else ()):
            at = px(42), y + px(19) * index + px(10)
            canvas.text(row, at, 14, theme.TEXT if ran or not listing.ran else theme.MUTED, "code")
            if not index:
                canvas.text(str(number), (px(32), at[1]), 12, theme.MUTED, "code", "midright")
        y += height
    return canvas.surface.subsurface(0, 0, width, min(y, canvas.rect.height)), last_run
