"""A level's signs. Each is shown whole and large enough to read, or else not at all."""

from functools import lru_cache

import pygame

from sandbox.levels.grid import Grid
from sandbox.levels.model import Bounds, Point, Sign
from sandbox.levels.polygons import bounds_of
from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.physics.level_world import LevelWorld

_FADE = 24  # Pixels from the stage's edge, over which a sign fades in.
_WIDEST = 340
_LEAST_ZOOM = 11  # Pixels a metre. Further out, signs would bury the level.
_AT_STATION = 2.5  # m
_ANCHORS_WITHIN = 14.0  # m of a station's sign.


class Signs:
    def __init__(self, world: LevelWorld) -> None:
        self._world = world
        self._signs = world.level.signs
        self._grid = Grid([bounds_of([sign.at]) for sign in self._signs])
        self._stations = [sign for sign in self._signs if sign.visit]
        self._views: dict[Sign, Bounds] = {}

    def draw(self, canvas: Canvas, camera: Camera) -> list[pygame.Rect]:
        """Return what they cover."""
        near = self._grid.within(*camera.region(canvas.rect)) if camera.zoom >= _LEAST_ZOOM else ()
        middle, stage, drawn = camera.to_world(canvas.rect.center), canvas.rect, list[pygame.Rect]()
        signs = sorted(
            (self._signs[index] for index in near), key=lambda s: abs(s.at[0] - middle[0])
        )
        for sign in signs[:20]:
            image = _lettering(sign.text, *canvas.style)
            x, y = camera.to_screen(sign.at)
            rect = image.get_rect(midtop=(round(x), round(y) - canvas.px(14)))
            room = min(rect.x - stage.x, stage.right - rect.right, rect.y - stage.y + _FADE // 2)
            if room > 0 and rect.bottom <= stage.bottom and rect.collidelist(drawn) < 0:
                image.set_alpha(255 * min(room, _FADE) // _FADE)
                drawn.append(canvas.surface.blit(image, rect))
        return drawn

    def station_around(self, position: Point) -> Bounds | None:
        """Return what to show someone who stands at a station: its sign, and what to swing from."""
        for sign in self._stations:
            if (
                sign.visit
                and max(abs(a - b) for a, b in zip(sign.visit, position, strict=True)) < _AT_STATION
            ):
                if sign not in self._views:
                    self._views[sign] = self._view_of(sign, sign.visit)
                return self._views[sign]
        return None

    def _view_of(self, sign: Sign, visit: Point) -> Bounds:
        (x, y), far = sign.at, _ANCHORS_WITHIN
        near = self._world.fixtures_within(x - far, y - far, x + far, y + far)
        hooks = [
            thing.position for thing in near if "hook" in thing.tags and thing.position.x > visit[0]
        ]
        corners = (
            (x - 5.5, y + 0.8),
            (x + 5.5, y - 1),
            (visit[0] - 1, visit[1] - 1),
            (visit[0] + 1, visit[1] + 2),
        )
        return bounds_of([*corners, *hooks])


@lru_cache(maxsize=64)
def _lettering(text: str, scale: float, theme_name: str) -> pygame.Surface:
    title, *notes = text.split("\n")[:6]
    width = round(_WIDEST * scale)
    lines = [theme.text_image(title, round(21 * scale), theme.TEXT, "bold", width)]
    lines += [
        theme.text_image(line, round(15 * scale), theme.MUTED, "regular", width)
        for note in notes
        for line in theme.wrapped(note, round(15 * scale), width)[:3]
    ]
    size = max(line.get_width() for line in lines), sum(line.get_height() for line in lines)
    image, y = pygame.Surface(size, pygame.SRCALPHA), 0
    for line in lines:
        y += image.blit(line, ((size[0] - line.get_width()) // 2, y)).height
    return image
