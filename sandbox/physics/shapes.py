"""Pymunk's shapes for things and characters, and the rules for which of them collide.

Shapes carry plain numbers and the callbacks read nothing else, so a space can be pickled.
"""

import math
from collections.abc import Callable
from typing import Any

import pymunk
from pymunk import Vec2d

from sandbox.levels.polygons import Outline, centroid, edges, turn
from sandbox.physics.hull import Capsule
from sandbox.physics.things import Thing
from sandbox.physics.units import Units

PLAIN, SEAMED, ONE_WAY, PROP, CHARACTER = range(5)  # Collision types.
_SOLIDS, _PROPS, _CHARACTERS = 1, 2, 4  # Filter bits.

SOLVER_SLOP = 0.002  # m; Pymunk's default would be ten centimetres.
# The sweep leaves a character exactly touching, which the solver may not count. Its shape is
# this much larger, and each contact is then moved back.
CONTACT_MARGIN = 0.01  # m
_SKIN = SOLVER_SLOP / 2  # m; a prop that is drawn exactly on the floor starts in contact with it.
_CORE = 1e-3  # m
_SEAM = 0.005  # m; surfaces that meet this closely are one.


def thing_shapes(thing: Thing, body: pymunk.Body, side_view: bool) -> list[pymunk.Shape]:
    """Make a thing's shapes: about its centroid if it moves, in the world's frame if not."""
    origin = Vec2d(*thing.home[:2]) if thing.moves else Vec2d.zero()
    skin = _SKIN if thing.is_prop else 0.0
    shapes: list[pymunk.Shape] = []
    for part in thing.parts:
        local = tuple(point - origin for point in part)
        if thing.blueprint.radius:
            shapes.append(pymunk.Circle(body, thing.blueprint.radius + skin, local[0]))
        else:
            shapes.append(pymunk.Poly(body, local, radius=skin))
    for shape in shapes:
        shape.thing_index = thing.index
        shape.friction = thing.friction if side_view else 0.1
        shape.collision_type = PROP if thing.is_prop else ONE_WAY if thing.one_way else PLAIN
        shape.filter = pymunk.ShapeFilter(categories=_PROPS if thing.is_prop else _SOLIDS)
        if side_view:
            shape.surface_velocity = thing.conveyor[0], 0.0
        if not thing.is_prop:
            shape.filter = shape.filter._replace(mask=_PROPS | _CHARACTERS)
    return shapes


def mark_seams(shape: pymunk.Shape, is_solid: Callable[[float, float], bool]) -> None:
    """Note each corner of a fixed shape at which another solid carries a face straight on."""
    seams = []
    for a, b in edges(shape.get_vertices()) if isinstance(shape, pymunk.Poly) else ():
        along = (Vec2d(*b) - a).normalized()
        normal = -along.perpendicular()
        for corner, onward in ((a, -along), (b, along)):
            beyond = corner + onward * _SEAM
            if is_solid(*beyond - normal * _SEAM) and not is_solid(*beyond + normal * _SEAM):
                seams.append((corner, onward, normal))
    if seams and shape.collision_type == PLAIN:
        shape.collision_type = SEAMED
        shape.seams = seams


def character_shape(body: pymunk.Body, capsule: Capsule, scale: float) -> pymunk.Shape:
    radius = capsule.radius + CONTACT_MARGIN
    shape: pymunk.Shape = pymunk.Circle(body, radius * scale)
    if capsule.spine >= 2 * _CORE:
        shape = pymunk.Poly(body, capsule_core(capsule, scale), radius=(radius - _CORE) * scale)
    meets = _PROPS | (_SOLIDS if body.body_type == pymunk.Body.DYNAMIC else 0)
    shape.filter = pymunk.ShapeFilter(categories=_CHARACTERS, mask=meets)
    shape.collision_type = CHARACTER
    shape.is_sandbox_character = True
    shape.meets = ()
    shape.stands_on = None
    return shape


def is_character(shape: pymunk.Shape) -> bool:
    return hasattr(shape, "is_sandbox_character")


def capsule_core(capsule: Capsule, scale: float) -> list[tuple[float, float]]:
    """A `Segment` exactly in line with a box's edge gets wrong contacts; a thin `Poly` does not."""
    x, y = _CORE * scale, max(capsule.spine / 2, _CORE) * scale
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


def add_collision_rules(space: pymunk.Space) -> None:
    space.on_collision(CHARACTER, None, pre_solve=_meet_character)
    space.on_collision(ONE_WAY, PROP, begin=_hold_from_above)
    space.on_collision(SEAMED, PROP, pre_solve=_skip_seams)


def _skip_seams(arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
    """A prop rests slightly inside the floor, and would trip on the side of the next tile."""
    solid, _ = arbiter.shapes
    push = arbiter.normal
    arbiter.process_collision = not any(
        push.dot(onward) > 0.02
        and (arbiter.bodies[1].position - corner).dot(normal) > 0
        and abs((arbiter.contact_point_set.points[0].point_a - corner).dot(onward)) < _SEAM
        for corner, onward, normal in solid.seams
    )


def _meet_character(arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
    shape_contact(arbiter, arbiter.shapes[1].thing_index, Units())


def shape_contact(arbiter: pymunk.Arbiter, thing_index: int, units: Units) -> None:
    """Turn a character's contact with a thing into the one that its true shape would have."""
    character = arbiter.shapes[0]
    arbiter.process_collision = thing_index in character.meets
    contacts = arbiter.contact_point_set
    first = min(contacts.points, key=lambda point: point.distance)
    depth = -first.distance - CONTACT_MARGIN * units.per_metre
    if thing_index == character.stands_on:
        # It can no more push the side of a cart that it stands in than lift itself.
        arbiter.process_collision &= contacts.normal.y * units.up < -0.5
        # Feet grip: weight goes straight down, and does not squirt a crate out by its corner.
        contacts.normal = Vec2d(0.0, -units.up)
    first.point_a = first.point_b + contacts.normal * depth
    contacts.points = (first,) * len(contacts.points)
    arbiter.contact_point_set = contacts


def _hold_from_above(arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
    platform, prop = arbiter.bodies
    rising = (prop.velocity - platform.velocity).dot(arbiter.normal) > 0.5
    if arbiter.normal.y < 0.2 or rising:
        arbiter.process_collision = False


def inner_radius(part: Outline) -> float:
    """Return the distance from a convex part's centroid to its nearest edge.

    >>> inner_radius(((0, 0), (4, 0), (4, 1), (0, 1)))
    0.5
    """
    center = centroid(part)
    return min(turn(a, b, center) / math.dist(a, b) for a, b in edges(part))
