"""Things that stand for a game's shapes, and follow them."""

import math

import pymunk
from pymunk import Vec2d

from sandbox.levels.model import Blueprint, Point
from sandbox.physics.clock import Clock
from sandbox.physics.things import ClockedThing, Pose, Thing
from sandbox.physics.units import Units

_TELEPORT_SPEED = 100.0  # m/s. Whatever seems to go faster was put there, and carries no one.


class HostThing(Thing):
    def __init__(self, blueprint: Blueprint, index: int, shape: pymunk.Shape) -> None:
        super().__init__(blueprint, id=index, index=index)
        self.shape = shape
        self.is_replaced = False

    @property
    def gone(self) -> bool:  # type: ignore[override]
        return self.is_replaced or self.shape.space is None


class MovingHostThing(HostThing, ClockedThing):
    """On a kinematic or a dynamic body, which is read at most once a tick."""

    def __init__(
        self, blueprint: Blueprint, index: int, shape: pymunk.Shape, clock: Clock, units: Units
    ) -> None:
        super().__init__(blueprint, index, shape)
        assert shape.body
        self.is_prop = blueprint.kind == "prop"
        self.body = shape.body
        self._clock = clock
        self._units = units
        self._centroid = self.body.world_to_local(units.to_space(self.home[:2]))
        self._first_angle = self.body.angle

    def moves_with(self, other: Thing | None) -> bool:
        return isinstance(other, MovingHostThing) and other.body is self.body

    def velocity_at(self, x: float, y: float) -> Point:
        if self.is_prop:
            units = self._units
            return units.to_metres(self.body.velocity_at_world_point(units.to_space((x, y))))
        # Games often move a kinematic body by setting its position, which leaves no velocity.
        before, after = self._current_poses()
        vx, vy, spin = ((b - a) * self._clock.rate for a, b in zip(before, after, strict=True))
        return vx - spin * (y - after[1]), vy + spin * (x - after[0])

    def _find_poses(self, tick: int) -> tuple[Pose, Pose]:
        body, units, dt = self.body, self._units, self._clock.dt
        center = body.local_to_world(self._centroid)
        x, y = units.to_metres(center)
        pose = x, y, (body.angle - self._first_angle) * units.up
        if self._tick == tick - 1 and math.dist((x, y), self._poses[1][:2]) <= _TELEPORT_SPEED * dt:
            return self._poses[1], pose
        back = Vec2d(x, y) - units.to_metres(body.velocity_at_world_point(center)) * dt
        return (back.x, back.y, pose[2] - body.angular_velocity * units.up * dt), pose
