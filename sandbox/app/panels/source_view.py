"""Draws a listing of Python, in colour, with the lines that ran lit."""

from functools import lru_cache
from typing import Any

import pygame
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from sandbox.analysis.listing import Listing
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas

_LINE, _BLANK, _GUTTER, _HANG = 19, 8, 42, 12
_TALLEST = 16000  # Pixels.
# Each kind of token, and the name of its colour in the theme.
_COLORS: tuple[tuple[Any, str], ...] = (
    (Comment, "MUTED"), (String, "GOOD"), (Keyword, "STICK"), (Operator.Word, "STICK"),
    (Number, "WARNING"), (Name.Function, "ACCENT"), (Name.Class, "ACCENT"),
    (Name.Builtin, "ACCENT"),
)  # fmt: skip

Span = tuple[str, str]  # Some text, and the name of its colour.


@lru_cache(maxsize=8)
def coloured(source: str) -> list[list[Span]]:
    """
    >>> coloured("x = 1")
    [[('x = ', 'TEXT'), ('1', 'WARNING')]]
    """
    lines: list[list[Span]] = [[]]
    for kind, text in PythonLexer(stripnl=False, ensurenl=False).get_tokens(source):
        color = next((name for family, name in _COLORS if kind in family), "TEXT")
        for index, part in enumerate(text.split("\n")):
            lines += [[]] if index else []
            if lines[-1] and lines[-1][-1][1] == color:
                part = lines[-1].pop()[0] + part
            lines[-1] += [(part, color)] if part else []
    return lines


def render_source(
    listing: Listing, width: int, scale: float
) -> tuple[pygame.Surface, dict[int, int]]:
    """Return the picture, and how far down it each line is."""
    ruler = Canvas(pygame.Surface((0, 0)), scale)
    px, letter = ruler.px, ruler.measure("m" * 20, 14, "code") / 20
    columns = max(int((width - px(_GUTTER + 6)) / letter), 2 * _HANG)
    spans = coloured("\n".join(line.expandtabs(4) for line in listing.lines.values()))
    rows = {n: _wrapped(line, columns) for n, line in zip(listing.lines, spans, strict=False)}
    heights = {number: px(_LINE) * len(each) or px(_BLANK) for number, each in rows.items()}
    canvas = Canvas(pygame.Surface((width, min(sum(heights.values()) + 1, _TALLEST))), scale)
    canvas.surface.fill(theme.PANEL)
    tops, y = {}, 0
    for number, wrapped in rows.items():
        tops[number], ran = y, number in listing.ran
        if ran:
            canvas.surface.fill(
                theme.mix(theme.PANEL, theme.ACCENT, 0.16), (0, y, width, heights[number])
            )
            canvas.surface.fill(theme.ACCENT, (0, y, px(3), heights[number]))
        for index, row in enumerate(wrapped if y < _TALLEST else ()):
            middle, column = y + px(_LINE) * index + px(10), _HANG * bool(index)
            for text, name in row:
                color = theme.mix(
                    getattr(theme, name), theme.PANEL, 0.25 * (not ran and bool(listing.ran))
                )
                canvas.text(text, (px(_GUTTER) + column * letter, middle), 14, color, "code")
                column += len(text)
            if not index:
                canvas.text(
                    str(number), (px(_GUTTER - 8), middle), 12, theme.MUTED, "code", "midright"
                )
        y += heights[number]
    return canvas.surface, tops


def _wrapped(spans: list[Span], columns: int) -> list[list[Span]]:
    """Break a long line into rows, at spaces where there are any."""
    text, rows, start = "".join(part for part, _ in spans), list[list[Span]](), 0
    while text[start:].strip():
        end = start + columns - _HANG * bool(rows)
        if end < len(text) and (space := text.rfind(" ", (start + end) // 2, end)) > 0:
            end = space + 1
        row, at = [], 0
        for part, color in spans:
            row += (
                [(piece, color)] if (piece := part[max(start - at, 0) : max(end - at, 0)]) else []
            )
            at += len(part)
        rows.append(row)
        start = end
    return rows
