"""Draws what modules have drawn with their pens."""

import math

import pygame
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.motor.motor import Motor
from sandbox.motor.pen import Stroke
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.sprite import transformed
from sandbox.overlay.theme import Color
from sandbox.presentation.sheet import Picture


def draw_stroke(
    canvas: Canvas, camera: Camera, stroke: Stroke, color: Color, motor: Motor, shift: Vec2d
) -> pygame.Rect | None:
    """Points on the character move with it between ticks. Return the place of any text."""
    ends, on_character = (stroke.start, stroke.end), (motor.position, motor.center)
    a, b = (camera.to_screen(shift + end if end in on_character else end) for end in ends)
    match stroke.kind:
        case "line":
            canvas.line(a, b, color)
        case "arrow":
            canvas.arrow(a, b, color, 2)
        case "circle":
            canvas.circle(a, stroke.size * camera.zoom, color, 2)
        case "text":
            return canvas.text(stroke.text, a, 16, color, "bold", "center")
    return None


def draw_image(
    canvas: Canvas, camera: Camera, stroke: Stroke, picture: Picture, at: Point, density: float
) -> None:
    """`density` is its pixels a metre, unless the stroke has a width."""
    width, height = picture.image.size
    scale = camera.zoom * (stroke.size / width if stroke.size else 1 / density)
    x, y = camera.to_screen(at)
    reach = scale * (width + height) / 2
    if -reach < x < canvas.rect.right + reach and -reach < y < canvas.rect.bottom + reach:
        turn = stroke.angle - math.degrees(camera.angle)
        image = transformed(picture, (0, 0, width, height), Vec2d(scale, scale), turn, stroke.flip)
        canvas.surface.blit(image, image.get_rect(center=(x, y)))


def draw_gauge(canvas: Canvas, over: Point, gauge: Stroke, color: Color) -> pygame.Rect:
    px = canvas.px
    if not canvas.rect.collidepoint(over):
        return pygame.Rect()
    bar = pygame.Rect(0, 0, px(56), px(10)).move_to(midbottom=(over[0], over[1] - px(4)))
    canvas.box(bar, theme.PANEL, theme.MUTED, radius=3)
    inside = bar.inflate(-px(4), -px(4))
    canvas.surface.fill(color, (*inside.topleft, inside.width * gauge.size, inside.height))
    if not gauge.text:
        return bar
    return bar.union(canvas.text(gauge.text, bar.midtop, 13, color, "bold", "midbottom"))
