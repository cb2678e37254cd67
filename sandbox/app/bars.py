"""The two strips that are always on screen: what is playing, and how to play."""

import pygame

from sandbox.app import theme
from sandbox.app.canvas import Canvas

HEIGHT = 36


def draw_bar(
    canvas: Canvas, top: int, left: list[tuple[str, str]], right: list[tuple[str, str]]
) -> None:
    """Draw pairs of a key and its meaning, from both ends. Those at the right always fit."""
    px = canvas.px
    bar = pygame.Rect(0, top, canvas.rect.width, px(HEIGHT))
    canvas.surface.fill(theme.PANEL, bar)

    def width(key: str, meaning: str) -> int:
        return canvas.measure(key, 14, "bold") + canvas.measure(meaning, 16) + px(42)

    split = bar.right - sum(width(*pair) for pair in right)
    for x, limit, pairs in ((px(12), split, left), (split, bar.right, right)):
        for key, meaning in pairs:
            if x + width(key, meaning) > limit:
                break
            start = canvas.keycap(key, x, bar.centery).right + px(7) if key else x
            canvas.text(meaning, (start, bar.centery), 16)
            x += width(key, meaning)
