"""A game's Pymunk shapes as blueprints, in metres."""

import math
from collections.abc import Hashable

import pymunk
from pymunk import Vec2d

from sandbox.levels.frozen import FrozenDict
from sandbox.levels.model import Blueprint, Kind
from sandbox.levels.polygons import SMALLEST_FEATURE, Outline, corners, signed_area
from sandbox.motor.numbers import finite, not_negative
from sandbox.physics.units import Units

_ROUND_FROM = 0.02  # m. A smaller radius is bevelled.
_ARC_STEP = math.radians(22.5)
_EXTRAS = ("values", "tags", "name", "ground_friction", "top")  # What a game may add to a shape.


def traits_of(shape: pymunk.Shape) -> Hashable:
    """Return all that a blueprint depends on, to tell when one is out of date."""
    body, added = shape.body, vars(shape)
    assert body
    kind = body.body_type
    place = (shape.bb, body.angle) if kind == pymunk.Body.STATIC else None
    extras = [repr(added[name]) if name in added else None for name in _EXTRAS]
    return kind, place, shape.sensor, shape.surface_velocity, *extras


def blueprint_of(shape: pymunk.Shape, units: Units) -> Blueprint:
    assert shape.body
    is_loose = shape.body.body_type == pymunk.Body.DYNAMIC
    kind: Kind = "zone" if shape.sensor else "prop" if is_loose else "solid"
    tags, friction = getattr(shape, "tags", ()), getattr(shape, "ground_friction", None)
    conveyor = units.to_metres(shape.surface_velocity)
    return Blueprint(
        kind,
        *_outline(shape, units),
        name=str(getattr(shape, "name", "")),
        tags=frozenset(str(tag).lower() for tag in ([tags] if isinstance(tags, str) else tags)),
        friction=None if friction is None else max(finite(friction, "ground_friction"), 0.0),
        conveyor=(conveyor.x, conveyor.y),
        top=not_negative(getattr(shape, "top", math.inf), "top") / units.per_metre,
        mass=shape.body.mass,
        values=FrozenDict(getattr(shape, "values", {})),
    )


def _outline(shape: pymunk.Shape, units: Units) -> tuple[Outline, float]:
    assert shape.body and isinstance(shape, pymunk.Circle | pymunk.Segment | pymunk.Poly)
    local = [shape.offset] if isinstance(shape, pymunk.Circle) else []
    local += [shape.a, shape.b] if isinstance(shape, pymunk.Segment) else []
    local += shape.get_vertices() if isinstance(shape, pymunk.Poly) else []
    placed = (units.to_metres(shape.body.local_to_world(point)) for point in local)
    points: Outline = tuple(dict.fromkeys((round(x, 9), round(y, 9)) for x, y in placed))
    radius = shape.radius / units.per_metre
    if len(points) == 1:
        return points, max(radius, SMALLEST_FEATURE)
    area = signed_area(points)
    if abs(area) < SMALLEST_FEATURE**2:  # A line, which needs some thickness.
        return _rounded((min(points), max(points)), max(radius, SMALLEST_FEATURE)), 0.0
    points = points if area > 0 else points[::-1]
    return _rounded(points, radius) if radius > SMALLEST_FEATURE / 10 else points, 0.0


def _rounded(points: Outline, radius: float) -> Outline:
    """Move each edge of an anticlockwise outline out by `radius`, and join them with arcs."""
    outline = []
    for before, corner, after in corners(points):
        arriving, leaving = Vec2d(*corner) - before, Vec2d(*after) - corner
        turn = abs(arriving.get_angle_between(leaving))
        steps = math.ceil(turn / _ARC_STEP) if radius > _ROUND_FROM else 1
        out = -arriving.perpendicular_normal() * radius
        outline += [
            out.rotated(turn * step / steps) + corner for step in range(steps + 1 if steps else 0)
        ]
    return tuple(dict.fromkeys((round(x, 9), round(y, 9)) for x, y in outline))
