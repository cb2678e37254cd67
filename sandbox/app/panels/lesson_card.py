"""A lesson on screen: its task, and each goal with a mark or a hint."""

from collections.abc import Iterator

import pygame

from sandbox.lessons.grading import Goal
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas

_MARGIN, _MARK = 14, 28


class LessonCard:
    def __init__(self, heading: str) -> None:
        self.heading = heading
        self.text = self.footer = ""
        self.goals: list[Goal] = []
        self._rendered_for: object = None
        self._images: dict[tuple[int, int, bool], pygame.Surface] = {}

    @property
    def is_done(self) -> bool:
        return bool(self.goals) and all(goal.is_met for goal in self.goals)

    def fits(self, scale: float, size: tuple[int, int]) -> bool:
        """Say whether all of it fits, in type that a class can read."""
        return self._render(scale, size[0], 15, with_text=True).get_height() <= size[1]

    def draw(self, canvas: Canvas, area: pygame.Rect) -> pygame.Rect:
        """Draw as much as fits: the goals matter most."""
        for size, with_text in ((17, True), (15, True), (13, True), (15, False), (12, False)):
            image = self._render(canvas.scale, area.width, size, with_text)
            if image.get_height() <= area.height:
                break
        return canvas.surface.blit(image, area)

    def _render(self, scale: float, width: int, size: int, with_text: bool) -> pygame.Surface:
        if (content := (self.text, self.goals, scale)) != self._rendered_for:
            self._rendered_for, self._images = content, {}
        if (key := (width, size, with_text)) not in self._images:
            canvas = Canvas(pygame.Surface((0, 0)), scale)
            px = canvas.px
            blocks = list(self._blocks(canvas, width - 2 * px(_MARGIN), size, with_text))
            height = sum(image.get_height() + px(7) for image, _ in blocks) + px(14)
            canvas, y = Canvas(pygame.Surface((width, height), pygame.SRCALPHA), scale), px(10)
            canvas.box(canvas.rect, theme.PANEL, theme.GOOD if self.is_done else theme.RAISED, 10)
            for image, is_met in blocks:
                if is_met is not None:
                    _draw_mark(canvas, (px(_MARGIN + 10), y + px(size * 0.7)), is_met)
                left = width - px(_MARGIN) - image.get_width()
                y += canvas.surface.blit(image, (left, y)).height + px(7)
            self._images[key] = canvas.surface
        return self._images[key]

    def _blocks(
        self, canvas: Canvas, width: int, size: int, with_text: bool
    ) -> Iterator[tuple[pygame.Surface, bool | None]]:
        def block(
            text: str, color: theme.Color, style: str, size: int, indent: int = 0
        ) -> pygame.Surface:
            room = width - indent
            words = theme.text_image(text, canvas.px(size), color, style, room, 12)
            image = pygame.Surface((room, words.get_height()), pygame.SRCALPHA)
            image.blit(words)
            return image

        color, mark = theme.GOOD if self.is_done else theme.ACCENT, canvas.px(_MARK)
        yield block(self.heading, color, "bold", size + 3), None
        for paragraph in self.text.split("\n\n") if with_text else ():
            yield block(paragraph, theme.TEXT, "regular", size), None
        first_unmet = next((goal for goal in self.goals if not goal.is_met), None)
        for goal in self.goals:
            color = theme.GOOD if goal.is_met else theme.TEXT
            yield block(goal.label, color, "bold", size, mark), goal.is_met
            if goal is first_unmet:
                yield block(goal.hint, theme.WARNING, "regular", size - 1, mark), None
        if with_text:
            yield block(self.footer, theme.MUTED, "regular", size - 2), None


def _draw_mark(canvas: Canvas, center: tuple[int, int], is_met: bool) -> None:
    px, (x, y) = canvas.px, center
    canvas.circle(center, px(9), theme.GOOD if is_met else theme.MUTED, 0 if is_met else 2)
    if is_met:
        dip = x - px(1), y + px(4)
        canvas.line((x - px(5), y), dip, theme.PANEL)
        canvas.line(dip, (x + px(5), y - px(4)), theme.PANEL)
