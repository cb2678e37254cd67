"""Draws the art of a Tiled or LDtk map: whichever of its sprites are in sight."""

import math
from collections.abc import Collection, Iterator

import pygame

from sandbox.app.world.pictures import Pictures
from sandbox.levels.art import WHITE, Art, ArtLayer, Frame, Pixel, Rgba, Sprite
from sandbox.levels.grid import Grid
from sandbox.levels.model import Bounds
from sandbox.levels.polygons import bounds_of
from sandbox.overlay.camera import Camera
from sandbox.physics.things import Pose, Thing


class Artwork:
    def __init__(self, art: Art) -> None:
        self._art = art
        self._pictures = Pictures()
        self._layers = [_IndexedLayer(layer) for layer in art.layers]

    def draw_background(self, surface: pygame.Surface) -> None:
        if self._art.background and self._art.saved_at:
            surface.fill(self._art.background[:3])

    def draw_stand_ins(self, surface: pygame.Surface, camera: Camera) -> None:
        """Draw faint patches for the pictures that are missing."""
        self._draw_layers(surface, camera, present=False)

    def draw(self, surface: pygame.Surface, camera: Camera) -> bool:
        """Draw the pictures that are there, and say whether the map has any."""
        self._draw_layers(surface, camera, present=True)
        return bool(self._art.saved_at)

    def draw_rider(self, surface: pygame.Surface, camera: Camera, thing: Thing, pose: Pose) -> bool:
        """Draw what a moving thing carries, and say whether it has anything."""
        sprites = [s for s in self._art.riders.get(thing.name, ()) if self._is_there(s)]
        scale = self._art.metres_per_pixel
        from_home, place = (-thing.home[0] / scale, thing.home[1] / scale), pose[:2]
        for sprite in sprites:
            frame = sprite.frame.moved(from_home).moved((0, 0), -math.degrees(pose[2]))
            self._draw(
                surface, sprite._replace(frame=frame), WHITE, camera, camera.to_screen(place)
            )
        return bool(sprites)

    def _draw_layers(self, surface: pygame.Surface, camera: Camera, present: bool) -> None:
        zoom, (x, y) = camera.zoom * self._art.metres_per_pixel, camera.origin
        seen = Bounds(-x / zoom, -y / zoom, (surface.width - x) / zoom, (surface.height - y) / zoom)
        for layer in self._layers:
            if any(self._pictures.has(path) is present for path in layer.paths):
                for sprite, (left, top) in layer.within(seen):
                    if self._is_there(sprite) is present:
                        at = x + left * zoom, y + top * zoom
                        self._draw(surface, sprite, layer.tint, camera, at)

    def _is_there(self, sprite: Sprite) -> bool:
        return self._pictures.has(sprite.picture.path)

    def _draw(
        self, surface: pygame.Surface, sprite: Sprite, tint: Rgba, camera: Camera, at: Pixel
    ) -> None:
        zoom = camera.zoom * self._art.metres_per_pixel
        (x, y), across, down = ((x * zoom, y * zoom) for x, y in sprite.frame)
        tint = *tint[:3], round(tint[3] * min(max(sprite.opacity, 0), 1))
        frame = Frame((at[0] + x, at[1] + y), across, down)
        self._pictures.draw(surface, sprite.picture, tint, frame)


class _IndexedLayer:
    def __init__(self, layer: ArtLayer) -> None:
        self._layer, self.tint = layer, layer.tint
        stamped = {sprite for sprites in layer.stamps.values() for sprite in sprites}
        self.paths = {sprite.picture.path for sprite in (*stamped, *layer.sprites)}
        # A tile may be larger than its cell, and so be seen when its cell is not.
        self._overhang = bounds_of([(0, 0), *(p for s in stamped for p in s.frame.corners)])
        self._grid = Grid([bounds_of(sprite.frame.corners) for sprite in layer.sprites])

    def within(self, seen: Bounds) -> Iterator[tuple[Sprite, Pixel]]:
        """Yield the sprites in a region from the back, each with the point that it hangs from."""
        cells, stamps, sprites, _ = self._layer
        columns, rows = (
            range(
                math.floor((seen[axis] - self._overhang[axis + 2] - origin) / size),
                math.floor((seen[axis + 2] - self._overhang[axis] - origin) / size) + 1,
            )
            for axis, (origin, size) in enumerate(zip(cells.origin, cells.size, strict=True))
        )
        for row in _shared(rows, cells.rows):
            for column in _shared(columns, line := cells.rows[row]):
                for sprite in stamps.get(line[column], ()):
                    yield sprite, cells.corner(column, row)
        for index in self._grid.within(*seen):
            yield sprites[index], (0, 0)


def _shared(span: range, filled: Collection[int]) -> list[int]:
    """Walk whichever is the shorter, since either may be huge."""
    if len(span) < len(filled):
        return [index for index in span if index in filled]
    return sorted(index for index in filled if index in span)
