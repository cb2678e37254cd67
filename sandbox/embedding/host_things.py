"""Things that stand for a game's shapes, and follow them."""

import math

import pymunk
from pymunk import Vec2d

from sandbox.levels.model import Blueprint, Point
from sandbox.physics.clock import Clock
from sandbox.physics.things import MovingThing, Pose, Thing
from sandbox.physics.units import Units

_TELEPORT_SPEED = 100.0  # m/s. Whatever seems to go faster was put there, and carries no one.


class HostThing(Thing):
    def __init__(self, blueprint: Blueprint, index: int, shape: pymunk.Shape) -> None:
        super().__init__(blueprint, index)
        self.shape = shape
        self.is_replaced = False

    @property
    def gone(self) -> bool:  # type: ignore[override]
        return self.is_replaced or self.shape.space is None


class MovingHostThing(HostThing, MovingThing):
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
        self._tick = -2
        self._poses = self.home, self.home

    @property
    def pose(self) -> Pose:
        return self._current_poses()[1]

    @property
    def last_pose(self) -> Pose:
        return self._current_poses()[0]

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

    def _current_poses(self) -> tuple[Pose, Pose]:
        clock, body, units = self._clock, self.body, self._units
        if self._tick != clock.tick:
            center = body.local_to_world(self._centroid)
            x, y = units.to_metres(center)
            pose, last = (x, y, (body.angle - self._first_angle) * units.up), self._poses[1]
            if (
                self._tick != clock.tick - 1
                or math.dist((x, y), last[:2]) > _TELEPORT_SPEED * clock.dt
            ):
                back = (
                    Vec2d(x, y) - units.to_metres(body.velocity_at_world_point(center)) * clock.dt
                )
                last = back.x, back.y, pose[2] - body.angular_velocity * units.up * clock.dt
            self._tick, self._poses = clock.tick, (last, pose)
        return self._poses
