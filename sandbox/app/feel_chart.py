"""The picture that `measure --plot` writes. It needs no window."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import pygame

from sandbox.analysis.feel import Feel
from sandbox.levels.model import Point
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas, save_png
from sandbox.overlay.theme import Color

Curve = tuple[str, Color, Sequence[Point]]


def save_chart(feels: Mapping[str, Feel], path: Path) -> None:
    canvas = Canvas(pygame.Surface((1280, 720)), 1.0)
    # Steps of the golden angle keep any number of hues apart.
    colors = {
        name: theme.hue_color((32 + 137.5 * n) % 360, theme.name) for n, name in enumerate(feels)
    }
    canvas.surface.fill(theme.SKY)
    speeds: list[Curve] = []
    arcs: list[Curve] = []
    x = 70
    for number, (name, feel) in enumerate(feels.items(), start=1):
        x = canvas.text(f"{number}  {name}", (x, 30), 20, colors[name], "bold").right + 36
        speeds.append((str(number), colors[name], feel.speed_curve))
        arcs += [(f"{number} {kind}", colors[name], arc) for kind, arc in feel.arcs.items()]
    _plot(
        canvas, pygame.Rect(70, 110, 530, 540), "Setting off and letting go: m/s against s", speeds
    )
    _plot(canvas, pygame.Rect(710, 110, 530, 540), "Jumps at top speed: m against m", arcs)
    save_png(canvas.surface, path)


def _plot(canvas: Canvas, area: pygame.Rect, title: str, curves: list[Curve]) -> None:
    canvas.text(title, (area.x, area.y - 30), 18, style="bold")
    xs, ys = (_marks(max(p[axis] for _, _, points in curves for p in points)) for axis in (0, 1))

    def place(x: float, y: float) -> Point:
        return area.x + area.width * x / xs[-1], area.bottom - area.height * y / ys[-1]

    for x in xs:
        canvas.line(place(x, 0), place(x, ys[-1]), theme.GRID_BOLD, 1)
        canvas.text(f"{x:g}", (place(x, 0)[0], area.bottom + 18), 15, theme.MUTED, anchor="center")
    for y in ys:
        canvas.line(place(0, y), place(xs[-1], y), theme.GRID_BOLD, 1)
        canvas.text(f"{y:g}", (area.x - 10, place(0, y)[1]), 15, theme.MUTED, anchor="midright")
    labels: list[pygame.Rect] = []
    for label, color, points in curves:
        for a, b in pairwise(points):
            canvas.line(place(*a), place(*b), color)
        rect = pygame.Rect(0, 0, canvas.measure(label, 15, "bold") + 6, 18)
        left, top = place(*max(points, key=lambda point: round(point[1], 3)))
        rect.midbottom = round(left), round(top) - 3
        while rect.collidelist(labels) >= 0:
            rect.x += 10
        labels.append(rect)
        canvas.text(label, rect.center, 15, color, "bold", "center")


def _marks(largest: float) -> list[float]:
    """Return round numbers from 0 to just past `largest`.

    >>> _marks(11.25)
    [0, 2, 4, 6, 8, 10, 12]
    """
    largest = max(largest * 1.05, 0.1)
    power = 10 ** math.floor(math.log10(largest / 8))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= largest / 8)
    return [index * step for index in range(math.ceil(largest / step) + 1)]
