"""What a character learns by touching a thing."""

import math
from typing import NamedTuple

from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.physics.things import Thing


class Contact(NamedTuple):
    """A surface that was touched, or struck by a ray."""

    point: Vec2d
    normal: Vec2d
    angle: float  # Degrees from level: 0 for a floor, 90 for a wall, 180 for a ceiling.
    friction: float
    tags: frozenset[str]
    velocity: Vec2d
    thing: Thing | None  # None only for the open floor of the top-down view.


def contact_with(thing: Thing, point: Point, normal: Point, side_view: bool) -> Contact:
    nx, ny = normal
    vx, vy = thing.velocity_at(*point)
    angle = 90.0
    if side_view:
        angle = math.degrees(math.atan2(abs(nx), ny))
        if ny > 0:
            vx, vy = vx + ny * thing.conveyor[0], vy - nx * thing.conveyor[0]
    return Contact(
        Vec2d(*point), Vec2d(nx, ny), angle, thing.friction, thing.tags, Vec2d(vx, vy), thing
    )
