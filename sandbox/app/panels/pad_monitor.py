"""Shows what a pad is sending, and what the character gets from it."""

import time
from collections.abc import Mapping

import pygame
from pymunk import Vec2d

from sandbox.app.input.pads import Pad, shape_stick
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.workspace.bindings import PAD_BUTTONS, PAD_TRIGGERS

WIDTH = 340
_RADIUS = 52


def draw_monitor(
    canvas: Canvas, rect: pygame.Rect, pad: Pad | None, response: Mapping[str, float]
) -> None:
    px = canvas.px
    left, width = rect.x + px(14), rect.width - px(28)
    if pad is None:
        canvas.text("No gamepad. Plug one in.", rect.center, 17, theme.MUTED, anchor="center")
        return
    whose = "not playing" if pad.player is None else f"player {pad.player + 1}"
    canvas.text(pad.name, (left, rect.y + px(20)), 17, style="bold", width=width)
    layout = "" if pad.is_known else ", layout guessed"
    canvas.text(whose + layout, (left, rect.y + px(41)), 14, theme.MUTED)
    for index, side in enumerate(("left", "right")):
        middle = rect.x + rect.width * (1 + 2 * index) / 4
        _draw_stick(canvas, Vec2d(middle, rect.y + px(110)), pad.stick(side), response)
        bar = pygame.Rect(middle - px(32), rect.y + px(214), px(96), px(12))
        _draw_trigger(canvas, bar, pad, PAD_TRIGGERS[index], response)
    bottom = _draw_buttons(canvas, pygame.Rect(left, rect.y + px(236), width, 0), pad)
    if rect.bottom - bottom > px(70):
        _draw_recent(canvas, pygame.Rect(left, bottom, width, rect.bottom - bottom), pad)


def _draw_stick(canvas: Canvas, center: Vec2d, raw: Vec2d, response: Mapping[str, float]) -> None:
    px, radius, shaped = canvas.px, canvas.px(_RADIUS), shape_stick(raw, response)
    canvas.circle(center, radius, theme.RAISED)
    canvas.circle(center, radius * response["full_tilt"], theme.MUTED, 1)
    canvas.circle(center, radius * response["dead_zone"], theme.mix(theme.RAISED, theme.BAD, 0.35))
    tip = center + Vec2d(shaped.x, -shaped.y) * radius
    canvas.line(center, tip, theme.GOOD)
    canvas.circle(tip, px(5), theme.GOOD)
    canvas.circle(center + Vec2d(raw.x, -raw.y) * radius, px(9), theme.WARNING, 2)
    for row, (name, (x, y), color) in enumerate(
        (("raw", raw, theme.WARNING), ("shaped", shaped, theme.GOOD))
    ):
        line = center.y + radius + px(18 + 19 * row)
        canvas.text(name, (center.x - px(68), line), 14, color)
        canvas.text(f"{x:+.2f} {y:+.2f}", (center.x + px(68), line), 14, color, anchor="midright")


def _draw_trigger(
    canvas: Canvas, bar: pygame.Rect, pad: Pad, control: str, response: Mapping[str, float]
) -> None:
    canvas.text(pad.labels[control], (bar.x - canvas.px(34), bar.centery), 14, style="bold")
    canvas.surface.fill(theme.RAISED, bar)
    canvas.surface.fill(
        theme.GOOD, (*bar.topleft, bar.width * pad.pull(control, response), bar.height)
    )
    x = bar.x + bar.width * pad.values.get(control, 0.0)
    canvas.line((x, bar.top - 2), (x, bar.bottom + 2), theme.WARNING)


def _draw_buttons(canvas: Canvas, area: pygame.Rect, pad: Pad) -> int:
    px, (x, y) = canvas.px, area.topleft
    for control in (
        name for index, name in enumerate(PAD_BUTTONS) if index < 15 or name in pad.down
    ):
        label, is_down = pad.labels[control].removeprefix("Button "), control in pad.down
        cap = pygame.Rect(x, y, canvas.measure(label, 14, "bold") + px(14), px(22))
        if cap.right > area.right:
            cap.topleft = area.x, y + px(26)
        canvas.box(cap, theme.GOOD if is_down else theme.RAISED, radius=5)
        canvas.text(
            label, cap.center, 14, theme.PANEL if is_down else theme.MUTED, "bold", "center"
        )
        x, y = cap.right + px(4), cap.y
    return y + px(40)


def _draw_recent(canvas: Canvas, area: pygame.Rect, pad: Pad) -> None:
    px, now = canvas.px, time.monotonic()
    canvas.text("RECENT PRESSES, AND HOW LONG HELD", area.topleft, 12, theme.MUTED, "bold")
    for index, (control, since, until) in enumerate(pad.recent):
        x, y = area.x + area.width // 2 * (index // 3), area.y + px(20 + 19 * (index % 3))
        canvas.text(pad.labels[control], (x, y), 14, style="bold")
        held = f"{((until or now) - since) * 1000:.0f} ms"
        canvas.text(held, (x + px(130), y), 14, theme.MUTED, anchor="midright")
