"""Where characters meet props: their shapes in a Pymunk space, their pushes, and the shoves back.

Callers speak in metres with y up. The space may be ours or a game's, in any `Units`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

import pymunk
from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.physics import shapes
from sandbox.physics.clock import Clock
from sandbox.physics.hull import Capsule
from sandbox.physics.things import Thing
from sandbox.physics.units import Units

Characters = dict[int, tuple[object, pymunk.Shape]]  # By player: what it was built for, and it.
Shove = tuple[float, float, float]  # A normal, and the speed along it.


class ProxyBody(NamedTuple):
    """A character as the solver is to see it for one step."""

    capsule: Capsule
    mass: float | None  # None is a wall.
    velocity: Point
    meets: Iterable[Thing]
    stands_on: Thing | None = None


class PropCoupling(ABC):
    def __init__(self, clock: Clock, side_view: bool, units: Units) -> None:
        self._clock = clock
        self._side_view = side_view
        self._units = units

    @property
    @abstractmethod
    def _space(self) -> pymunk.Space: ...

    @property
    @abstractmethod
    def _characters(self) -> Characters: ...

    @abstractmethod
    def _body_of(self, prop: Thing) -> pymunk.Body: ...

    @abstractmethod
    def _drag(self, prop: Thing) -> float:
        """Return how fast the floor will slow a prop, in the space's units."""

    @abstractmethod
    def _is_shove(self, arbiter: pymunk.Arbiter) -> bool:
        """Say whether a character's contact was a prop pressing on it."""

    @abstractmethod
    def include(self, solid: Thing) -> None:
        """Make sure that a solid has its shapes in the space."""

    @abstractmethod
    def _wake(self) -> None: ...

    def _new_shape(self, body: pymunk.Body, capsule: Capsule) -> pymunk.Shape:
        return shapes.character_shape(body, capsule, self._units.per_metre)

    def _exert(self, body: pymunk.Body, force: Vec2d, point: Vec2d) -> None:
        body.apply_force_at_world_point(force, point)

    def admit(self, player: int, presence: ProxyBody, goal: Point) -> None:
        """Put a character in the space, so that the next step leaves its centre at `goal`."""
        self._wake()
        capsule, mass, velocity, meets, stands_on = presence
        build, shape = self._characters.get(player, (None, None))
        if shape is None or build != (capsule, mass):
            self.dismiss(player)
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            shape = self._new_shape(body if mass is None else pymunk.Body(mass, math.inf), capsule)
            assert shape.body
            self._space.add(shape.body, shape)
            self._characters[player] = (capsule, mass), shape
        shape.meets = tuple(thing.index for thing in meets)
        shape.stands_on = stands_on.index if stands_on else None
        assert shape.body
        shape.body.velocity = velocity = self._units.to_space(velocity)
        # A step moves bodies before it looks for contacts, so start one step back from the goal.
        shape.body.position = self._units.to_space(goal) - velocity * self._clock.dt

    def dismiss(self, player: int) -> None:
        if player in self._characters:
            self._wake()
            _, shape = self._characters.pop(player)
            assert shape.body
            self._space.remove(shape, shape.body)

    def shoves(self, player: int) -> list[Shove]:
        """Return what props did to a character's velocity in the last step."""
        found: list[Shove] = []

        def feel(arbiter: pymunk.Arbiter) -> None:
            speed = arbiter.bodies[0].velocity.dot(-arbiter.normal) / self._units.per_metre
            if speed > 0 and self._is_shove(arbiter):
                found.append((*self._units.turned(-arbiter.normal), speed))

        _, shape = self._characters.get(player, (None, None))
        if shape and shape.body:
            shape.body.each_arbiter(feel)
        return found

    def push(self, prop: Thing, point: Point, direction: Vec2d, speed: float, limit: float) -> None:
        """Bring a point of a prop up to `speed`, with a force of at most `limit`."""
        self._wake()
        body, units = self._body_of(prop), self._units
        center = body.local_to_world(body.center_of_gravity)
        if self._side_view:  # Hands go low, so that a crate slides rather than topples.
            point = point[0], min(point[1], units.to_metres(center).y)
        at, way = units.to_space(point), units.turned(direction)
        mass = 1 / (1 / body.mass + (at - center).cross(way) ** 2 / body.moment)
        closing = speed * units.per_metre - body.velocity_at_world_point(at).dot(way)
        force = mass * closing * self._clock.rate + body.mass * self._drag(prop)
        if (force := min(force, limit * units.per_metre)) > 0:
            self._exert(body, way * force, at)

    def is_rammed(self, prop: Thing, towards: Point) -> bool:
        """Say whether a moving solid is driving a prop at a point, directly or through others."""
        first, units = self._body_of(prop), self._units
        way = (units.to_space(towards) - first.position).normalized()
        if self._side_view and abs(way.x) > 0.3:  # Or a lift under a crate would count.
            way = Vec2d(way.x, 0.0).normalized()
        chain, pushers = [first], list[pymunk.Body]()

        def look_behind(arbiter: pymunk.Arbiter) -> None:
            other, is_character = arbiter.bodies[1], shapes.is_character(arbiter.shapes[1])
            if arbiter.normal.dot(way) < -0.5 and other not in chain and not is_character:
                (chain if other.body_type == pymunk.Body.DYNAMIC else pushers).append(other)

        for body in chain:
            body.each_arbiter(look_behind)
        return any(pusher.velocity.dot(way) > 0.01 * units.per_metre for pusher in pushers)
