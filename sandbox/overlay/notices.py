"""What the window has to say: error cards, warnings, and news that fades."""

import time

import pygame

from sandbox.files.problems import Problem
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas

_TOAST_SECONDS = 3.0
_MOST_OF_HEIGHT = 0.4  # The rest is for the character.


class Notices:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.warnings: list[str] = []
        self._toast = ""
        self._toast_until = 0.0
        self._shown: object = None
        self._image: pygame.Surface | None = None

    @property
    def toast(self) -> str:
        return self._toast if time.monotonic() < self._toast_until else ""

    def say(self, news: str, seconds: float = _TOAST_SECONDS) -> None:
        self._toast, self._toast_until = news, time.monotonic() + seconds

    def render(self, scale: float, area: pygame.Rect, with_warnings: bool) -> pygame.Surface | None:
        """Return the cards and warnings as one image, to go at the top of `area`."""
        shown = self.problems, self.warnings if with_warnings else [], scale, area.size
        if (shown, theme.name) != self._shown:
            self._shown, self._image = (shown, theme.name), _render(*shown)
        return self._image

    def draw_toast(self, canvas: Canvas, area: pygame.Rect) -> pygame.Rect:
        """Return what it covers."""
        rect = pygame.Rect()
        if self.toast:
            image = theme.text_image(
                self.toast, canvas.px(17), theme.TEXT, "bold", area.width - canvas.px(40), 3
            )
            rect = image.get_rect(midbottom=(area.centerx, area.bottom - canvas.px(6)))
            canvas.box(rect.inflate(canvas.px(28), canvas.px(12)), theme.RAISED, radius=14)
            canvas.surface.blit(image, rect)
        return rect


def _render(
    problems: list[Problem], warnings: list[str], scale: float, size: tuple[int, int]
) -> pygame.Surface | None:
    notices: list[Problem | str] = [*problems, *warnings]
    if not notices:
        return None
    canvas = Canvas(pygame.Surface(size, pygame.SRCALPHA), scale)
    y = 0
    for index, notice in enumerate(notices):
        if index and y > size[1] * _MOST_OF_HEIGHT - canvas.px(
            110 if isinstance(notice, Problem) else 50
        ):
            y = _draw_card(
                canvas,
                y,
                theme.MUTED,
                [(f"and {len(notices) - index} more, in the terminal", theme.MUTED, "regular", 1)],
            )
            break
        if isinstance(notice, Problem):
            lines = [
                (f"Error in {_place(notice)}", theme.BAD, "bold", 3),
                (notice.cause, theme.TEXT, "regular", 6),
            ]
            lines += [(notice.source, theme.WARNING, "code", 1)] if notice.source else []
            y = _draw_card(canvas, y, theme.BAD, lines)
        else:
            y = _draw_card(
                canvas, y, theme.WARNING, [(f"Warning: {notice}", theme.WARNING, "regular", 4)]
            )
    return canvas.surface.subsurface(0, 0, size[0], min(y, size[1]))


def _place(problem: Problem) -> str:
    if problem.path is None:
        return "the settings"
    return f"{problem.path.parent.name}/{problem.path.name}" + (
        f", line {problem.line}" if problem.line else ""
    )


def _draw_card(
    canvas: Canvas, top: int, edge: theme.Color, lines: list[tuple[str, theme.Color, str, int]]
) -> int:
    px = canvas.px
    images = [
        theme.text_image(text, px(16), color, style, canvas.rect.width - px(28), most)
        for text, color, style, most in lines
    ]
    rect = pygame.Rect(
        0, top, canvas.rect.width, sum(image.get_height() + px(2) for image in images) + px(12)
    )
    canvas.box(rect, theme.mix(theme.PANEL, edge, 0.1), edge)
    y = top + px(7)
    for image in images:
        y += canvas.surface.blit(image, (px(14), y)).height + px(2)
    return rect.bottom + px(6)
