"""The two strips that are always on screen: what is playing, and how to play."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from sandbox.app.drawing import theme
from sandbox.app.drawing.canvas import Canvas

HEIGHT = 36

Pairs = Sequence[tuple[str, str]]


def draw_bar(canvas: Canvas, top: int, left: Pairs, right: Pairs) -> None:
    canvas.surface.blit(
        _render(canvas.rect.width, canvas.scale, tuple(left), tuple(right)), (0, top)
    )


@lru_cache(maxsize=4)
def _render(length: int, scale: float, left: Pairs, right: Pairs) -> pygame.Surface:
    """Draw pairs of a key and its meaning, from both ends. Those at the right always fit."""
    canvas = Canvas(pygame.Surface((length, round(HEIGHT * scale))), scale)
    px, bar = canvas.px, canvas.rect
    canvas.surface.fill(theme.PANEL)

    def width(key: str, meaning: str) -> int:
        return canvas.measure(key, 14, "bold") + canvas.measure(meaning, 16) + px(34)

    split = bar.right - sum(width(*pair) for pair in right)
    for x, limit, pairs in ((px(12), split, left), (split, bar.right, right)):
        for key, meaning in pairs:
            if x + width(key, meaning) > limit:
                break
            start = canvas.keycap(key, x, bar.centery).right + px(7) if key else x
            canvas.text(meaning, (start, bar.centery), 16)
            x += width(key, meaning)
    return canvas.surface
