"""Moving in the top-down view: a circle on a floor, with real height above it."""

from __future__ import annotations

import math
from collections.abc import Container

from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.physics.hull import SLOP, Capsule, Hit
from sandbox.physics.mover import PASSES, Mover, slide
from sandbox.physics.things import Contact, Thing
from sandbox.physics.world import floor_zone

_UP = Vec2d(0.0, 1.0)  # The floor's normal, as it would be from the side.
_RESTING = 1e-4  # m
_MOST_STRIDES = 32


class TopDownMover(Mover):
    """`support` is the low solid or the special zone underfoot, or None on the open floor."""

    def capsule_for(self, width: float, height: float) -> Capsule:
        return Capsule(width / 2, spine=0.0, lift=0.0)

    def move(self, sag: float, gain: float) -> None:
        self.landing_speed = 0.0
        if self.vertical > 0:
            self.leave_ground()
        dx, dy = self.vx + self.carry_x, self.vy + self.carry_y
        if self.grounded and self.support is not None:
            dx, dy = dx + self.support.conveyor[0], dy + self.support.conveyor[1]
        dx, dy = dx * self.dt, dy * self.dt
        if taut := self.rope and self._restrain(dx, dy):
            (dx, dy), (self.vx, self.vy) = taut
        goal = self.x + dx, self.y + dy

        was_grounded = self.grounded
        # Short strides find every pit and low wall, however fast the body goes.
        strides = min(int(math.hypot(dx, dy) / self.probe.capsule.radius) + 1, _MOST_STRIDES)
        for _ in range(strides):
            self._stride(dx / strides, dy / strides)
            if self.grounded:
                self._keep_footing()
        if taut:
            self._spill_blocked_speed(goal)
        if not was_grounded:
            self._fall(sag, gain)

    def _stride(self, dx: float, dy: float) -> None:
        stepping = self.grounded and self.hugs_ground
        self.probe.clearance = self.z + (self.step_height if stepping else 0.0) + SLOP
        start, first = (self.x, self.y), None
        for _ in range(PASSES):
            hit = self._advance(dx, dy)
            if hit is None:
                break
            dx, dy = dx * (1 - hit.fraction), dy * (1 - hit.fraction)
            self._meet(hit, dx, dy)
            dx, dy = slide(dx, dy, hit.nx, hit.ny)
            if first and dx * first.nx + dy * first.ny < -1e-9:  # Into a corner.
                if not (hit.hull.thing.moves or first.hull.thing.moves):
                    self.vx = self.vy = 0.0
                break
            first = hit
        if self.z < 0 and self._floor()[0] == 0:  # From inside a pit, its rim is a wall.
            self.x, self.y = start
            self.vx = self.vy = 0.0

    def _floor(self) -> tuple[float, Thing | None]:
        """Return the height of what is under the body, and the thing that it belongs to."""
        x, y, probe = self.x, self.y, self.probe
        probe.cover(x, y, x, y)
        highest = None
        for hull in probe.hulls:
            thing = hull.thing
            if (
                thing.top <= probe.clearance
                and (highest is None or thing.top >= highest.top)
                and hull.survey(x, y).gap < -SLOP
            ):
                highest = thing
        if highest is not None:
            return highest.top, highest
        zone = floor_zone(probe.zones, x, y) if probe.zones else None
        return (-math.inf, None) if zone and "pit" in zone.tags else (0.0, zone)

    def _keep_footing(self) -> None:
        floor, thing = self._floor()
        if floor >= self.z - (self.step_height if self.hugs_ground else 0.0) - _RESTING:
            self.z, self.vertical, self.support = floor, 0.0, thing
            return
        self.leave_ground()
        self.support = None
        self.probe.clearance = self.z + SLOP
        if floor == -math.inf and self.z == 0 and not self.weightless:
            self.z = -_RESTING  # Walking into a pit is falling in, at any speed.

    def _fall(self, sag: float, gain: float) -> None:
        floor, thing = self._floor()
        self.z += self.vertical * self.dt + sag
        self.vertical += gain
        self.support = None
        if self.z <= floor + SLOP and self.vertical <= 0:
            self.z, self.grounded, self.support = floor, True, thing
            ground_x, ground_y = self.ground_velocity()
            self.vx, self.vy = self.vx - ground_x, self.vy - ground_y
            self.landing_speed, self.vertical = -self.vertical, 0.0
        self.probe.clearance = self.z + SLOP

    def place(self, x: float, y: float) -> None:
        self.z = max(self.z, 0.0)
        self.probe.clearance = self.z + self.step_height + SLOP
        super().place(x, y)

    def find_ground(self) -> None:
        floor, thing = self._floor()
        self.z = max(self.z, floor)
        self.grounded = self.z <= floor + _RESTING and self.vertical <= 0
        self.support = thing if self.grounded else None
        self.probe.clearance = self.z + SLOP

    def leave_ground(self) -> None:
        if self.grounded:
            self.vx, self.vy = self.world_velocity()
            self.grounded = False

    def screen_velocity(self) -> Point:
        return self.vx, self.vy

    def set_screen_velocity(self, vx: float, vy: float) -> None:
        self.vx, self.vy = vx, vy

    def ground_velocity(self) -> Point:
        return self._floor_velocity() if self.grounded else (0.0, 0.0)

    def _floor_velocity(self) -> Point:
        if self.support is None:
            return 0.0, 0.0
        vx, vy = self.support.velocity_at(self.x, self.y)
        return vx + self.support.conveyor[0], vy + self.support.conveyor[1]

    def ground_friction(self) -> float:
        return 1.0 if self.support is None else self.support.friction

    def be_shoved(self, nx: float, ny: float, speed: float) -> None:
        vx, vy = self.world_velocity()
        missing = max(speed - vx * nx - vy * ny, 0.0)
        self.vx, self.vy = self.vx + nx * missing, self.vy + ny * missing

    def sense(self) -> None:
        # The open floor has no thing to remember it by, so note now that it was not there.
        self._ground, self._senses = None if self.grounded else (None,), None

    def _ground_contact(self) -> Contact | None:
        tags = frozenset() if self.support is None else self.support.tags
        point, velocity = Vec2d(self.x, self.y), Vec2d(*self._floor_velocity())
        return Contact(point, _UP, 0.0, self.ground_friction(), tags, velocity, self.support)

    def _is_wall(self, hit: Hit, normal_y: float) -> bool:
        return True

    def _stop_against(self, hit: Hit) -> None:
        ground_x, ground_y = self.ground_velocity()
        speed = self._surface_speed(hit) - ground_x * hit.nx - ground_y * hit.ny
        if self.grounded:  # Feet on the floor are stopped by a wall, never launched by it.
            speed = min(speed, 0.0)
        missing = max(speed - self.vx * hit.nx - self.vy * hit.ny, 0.0)
        self.vx, self.vy = self.vx + hit.nx * missing, self.vy + hit.ny * missing

    def restore(self, state: dict[str, object]) -> None:
        super().restore(state)
        self.probe.clearance = self.z + SLOP

    def settle(self, yields_to: Container[int], rammed_by: Container[int]) -> None:
        stepping = self.grounded and self.hugs_ground
        self.probe.clearance = self.z + (self.step_height if stepping else 0.0) + SLOP
        super().settle(yields_to, rammed_by)
        self.probe.clearance = self.z + SLOP
