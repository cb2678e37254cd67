"""Moving in the side view: slopes, steps, ledges, one-way solids and free flight."""

from __future__ import annotations

import math
from typing import NamedTuple

from sandbox.levels.model import Point
from sandbox.physics.hull import SLOP, Capsule, Face, Hit
from sandbox.physics.mover import PASSES, Mover, Press, slide
from sandbox.physics.probe import ONE_WAY_DEPTH
from sandbox.physics.queries import contact, raycast
from sandbox.physics.things import Contact
from sandbox.physics.world import World

_TOUCH = 4 * SLOP  # m: arriving exactly at the floor is landing on it.
_RESTING = 1e-4  # m within which a surface can be holding the body up.
_CEILING = -0.7  # Normals that point further down than this belong to ceilings.
_SLIDING_REACH = 0.03  # m; a round surface falls away by less than this in a tick.
_MOST_STRIDES = 32


class Footing(NamedTuple):
    """How the body stands: the ground's own normal, and the one at which the foot touches it."""

    nx: float
    ny: float
    touch_x: float
    touch_y: float
    face: Face | None = None  # Set when the foot is flat on a face that never moves.


class SideMover(Mover):
    """On the ground `vx` runs along the surface. `vy` and `z` stay zero."""

    saved = (*Mover.saved, "footing", "_sliding")

    def __init__(self, world: World, width: float, height: float) -> None:
        super().__init__(world, width, height)
        self.footing: Footing | None = None
        self._sliding = False

    def capsule_for(self, width: float, height: float) -> Capsule:
        radius = min(width, height) / 2
        return Capsule(radius, spine=height - 2 * radius, lift=radius)

    def move(self, sag: float, gain: float) -> None:
        self.landing_speed = 0.0
        if self.grounded and self.support is not None:
            distance = (self.vx + self.carry_x + self.support.conveyor[0]) * self.dt
            # An updraught that gravity would outrun does not lift: the body would only bounce.
            lifted = self.vertical > 0 or self.carry_y > (0 if self.weightless else self.fall_limit)
            if not (lifted or ((self.rope or self.probe.ignored) and self._is_unfooted(distance))):
                self.vertical = 0.0
                if beyond_edge := self._walk(distance):
                    self._fly(beyond_edge, 0.0)
                return
            self.leave_ground()
        self.footing = self.support = None
        if self._sliding:
            self._follow_steep_face()
        dx = (self.vx + self.carry_x) * self.dt
        dy = (self.vertical + self.carry_y) * self.dt + sag
        self.vertical += gain
        if taut := self.rope and self._restrain(dx, dy):
            (dx, dy), (self.vx, self.vertical) = taut
        goal = self.x + dx, self.y + dy
        if after_landing := self._fly(dx, dy):
            self._walk(after_landing)
        if taut:
            self._spill_blocked_speed(goal)

    def _is_unfooted(self, distance: float) -> bool:
        """Say whether the ground is being ignored, or a rope is pulling the body off it."""
        ignored = self.support is not None and self.probe.passes(self.support)
        return ignored or self._restrain(distance, 0.0) is not None

    # On the ground

    def _walk(self, distance: float) -> float:
        """Follow the ground. Return what is left of the distance if the ground runs out."""
        # Short strides find every step and dip, however fast the body goes.
        longest = max(self.probe.capsule.radius / 2, abs(distance) / _MOST_STRIDES)
        while True:
            stride = (
                distance if -longest <= distance <= longest else math.copysign(longest, distance)
            )
            distance -= stride
            blocker = self._stride(stride) if stride else None
            if not self._is_still_on_face():
                self._keep_footing(abs(stride))
            if blocker:
                hit, unspent = blocker
                self._meet(hit, unspent + distance, 0.0)
                return 0.0
            if not (distance and self.grounded):
                return distance

    def _stride(self, stride: float) -> tuple[Hit, float] | None:
        """Go a short way along the ground. Return what blocked it, and the distance unspent."""
        assert self.footing
        nx, ny = self.footing[:2]
        for _ in range(PASSES):
            hit = self._advance(ny * stride, -nx * stride)
            if hit is None:
                return None
            stride *= 1 - hit.fraction
            if hit.ny >= self.probe.walkable:
                nx, ny = hit.nx, hit.ny
                self._stand_on(hit, Footing(nx, ny, nx, ny))
            elif self.hugs_ground and self._step_up(stride, hit):
                return None
            else:
                return hit, stride
        return None

    def _is_still_on_face(self) -> bool:
        """Most ticks end on the face where they began, and need no search for the ground."""
        if self.footing is None or self.footing.face is None:
            return False
        nx, ny, offset, ax, ay, length = self.footing.face
        x, y = self.x, self.y
        return 0 <= nx * (y - ay) - ny * (x - ax) <= length and nx * x + ny * y - offset < SLOP

    def _keep_footing(self, stride: float = 0.0) -> None:
        reach = _RESTING
        if self.hugs_ground:  # Far enough for a step, or a crest between the steepest slopes.
            crest = 2 * stride / max(self.probe.walkable, 0.3)
            reach += max(self.step_height, crest, ONE_WAY_DEPTH)
        if not self._drop_to_ground(reach):
            self.leave_ground()
            self.footing = self.support = None

    def _drop_to_ground(self, reach: float, highest: float = math.inf) -> bool:
        """Stand on what is within `reach` below, if it holds and is no higher than `highest`."""
        start = self.y
        if hit := self._advance(0.0, -reach):
            found = self._foothold(hit)
            if found and (highest == math.inf or self.point_of(found[0])[1] <= highest):
                self._stand_on(*found)
                return True
        self.y = start
        return False

    def _stand_on(self, hit: Hit, footing: Footing) -> None:
        self.support, self.footing = hit.hull.thing, footing

    def _foothold(self, hit: Hit) -> tuple[Hit, Footing] | None:
        """Decide whether the body can stand where it has just touched something."""
        if footing := self._footing_on(hit):
            return hit, footing
        hits = self.probe.touching(self.x, self.y, _RESTING)
        for other in hits:
            if footing := self._footing_on(other):
                return other, footing
        for left in hits:  # Wedged between two steep faces is standing too.
            for right in hits:
                if left.nx > 0 > right.nx and left.nx * right.ny - left.ny * right.nx > 1e-6:
                    lower = left if left.ny > right.ny else right
                    return lower, Footing(0.0, 1.0, lower.nx, lower.ny)
        return None

    def _footing_on(self, hit: Hit) -> Footing | None:
        hull, walkable = hit.hull, self.probe.walkable
        if hit.ny >= walkable:
            if not hit.corner:
                face = None if hull.thing.moves else hull.faces[hit.face]
                return Footing(hit.nx, hit.ny, hit.nx, hit.ny, face)
            return Footing(*(hit.face_normal(walkable) or (hit.nx, hit.ny)), hit.nx, hit.ny)
        # The side of a round foot holds on the edge of a step, but not on the edge of a cliff.
        if hit.corner and hit.ny > 0 and (tread := hit.face_normal(walkable)):
            x, y = self.point_of(hit)
            beside = x + math.copysign(0.01, hit.nx)
            if any(
                self._floor_below(at, y, self.step_height) is not None for at in (beside, self.x)
            ):
                return Footing(*tread, hit.nx, hit.ny)
        return None

    def _floor_below(self, x: float, y: float, within: float) -> float | None:
        floor = raycast(self.probe, (x, y), (0.0, -1.0), within + _RESTING)
        found = floor is not None and floor.normal.y >= self.probe.walkable and floor.point.y < y
        return floor.point.y if floor and found else None

    def _step_up(self, stride: float, riser: Hit) -> bool:
        """Rise, go forward and come down on a step. If it is no step, stay put."""
        if not (self.step_height and self.footing and stride) or riser.ny < _CEILING:
            return False
        start, radius = (self.x, self.y), self.probe.capsule.radius
        # A step is measured from the floor at its foot, which on a slope is not where the body is.
        base = self.y + radius * (1 - self.footing.touch_y)
        x, y = self.point_of(riser)
        if self.footing.touch_y < 1:
            floor = self._floor_below(x + math.copysign(0.01, riser.nx), y, y - base)
            base = base if floor is None else max(base, floor)
        highest = base + self.step_height + _RESTING
        if y > highest:
            return False
        strides = [stride]
        if riser.ny > 0 and abs(stride) < radius and not riser.hull.thing.is_prop:
            # A slow foot never clears a sloping lip, so it hops the least that does.
            strides += [math.copysign(radius * share, stride) for share in (0.25, 0.5, 1.0)]
        for forward in strides:
            self._advance(0.0, highest - start[1])
            self._advance(forward, 0.0)
            blocked = abs(self.x - start[0]) < min(abs(forward) / 2, _RESTING)
            if not blocked and self._drop_to_ground(self.y - start[1] + _RESTING, highest):
                return True
            self.x, self.y = start
            if blocked:
                break
        return False

    # In the air

    def _fly(self, dx: float, dy: float) -> float:
        """Sweep and slide. Return how far there still is to walk if the body lands."""
        feeler = _TOUCH if dy <= 0 else 0.0
        for _ in range(PASSES):
            hit = self.probe.cast(self.x, self.y, dx, dy - feeler)
            if hit is None:
                self.x += dx
                self.y += dy
                return 0.0
            self.x += dx * hit.fraction
            self.y += (dy - feeler) * hit.fraction
            dx, dy, feeler = dx * (1 - hit.fraction), dy * (1 - hit.fraction), 0.0
            if self._land(hit):
                assert self.support
                return dx - self.support.velocity_at(self.x, self.y)[0] * self.dt
            if hit.ny < 0 < dy and self.corner_correction and self._dodge_corner(hit, dx, dy):
                continue
            self._sliding |= 0 < hit.ny < self.probe.walkable
            self._meet(hit, dx, dy)
            dx, dy = self._deflect(dx, dy, hit)
        if self.weightless or self.vertical > 0:  # Jammed in a crease.
            self.vx = self.vertical = 0.0
        return 0.0

    def _deflect(self, x: float, y: float, hit: Hit) -> Point:
        """Slide a move or a velocity, without ever turning steering into climbing or falling."""
        nx, ny = hit.nx, hit.ny
        if x * nx + y * ny >= 0:
            return x, y
        if self.weightless or ny < _CEILING:
            return slide(x, y, nx, ny)
        if ny >= self.probe.walkable:
            return x, -x * nx / ny
        if y * ny >= 0:
            return -y * ny / nx, y
        return slide(x if x * nx > 0 else 0.0, y, nx, ny)

    def _follow_steep_face(self) -> None:
        """Walk resets `vx` every tick. On a steep face that would act as a brake on falling."""
        near = self.probe.touching(self.x, self.y, _SLIDING_REACH)
        face = next((hit for hit in near if 0 < hit.ny < self.probe.walkable), None)
        self._sliding = face is not None
        if face and self.vertical < 0 and not self.weightless:
            into = self._surface_speed(face) - self.vx * face.nx - self.vertical * face.ny
            self.vx += max(into, 0.0) / face.nx

    def _land(self, hit: Hit) -> bool:
        thing = hit.hull.thing
        rising = self.vertical + self.carry_y
        if rising > (thing.velocity_at(*self.point_of(hit))[1] if thing.moves else 0.0) + 1e-9:
            return False
        found = self._foothold(hit)
        if found is None:
            return False
        self._stand_on(*found)
        self.grounded, self._sliding = True, False
        ground_x, ground_y = self.ground_velocity()
        self.landing_speed = ground_y - self.vertical
        self.vx -= ground_x
        self.vertical = 0.0
        return True

    def _dodge_corner(self, hit: Hit, dx: float, dy: float) -> bool:
        """Shift sideways round an edge that the head only just caught."""
        start, rise = self.x, dy + self.probe.capsule.radius
        first = math.copysign(1.0, hit.nx or dx)
        for step in range(1, 17):
            for side in (first, -first):
                shift = side * self.corner_correction * step / 16
                if shift * dx < 0 and abs(dx) > _RESTING:  # Never against the steering.
                    continue
                if not self._advance(shift, 0.0) and not self.probe.cast(self.x, self.y, 0.0, rise):
                    return True
                self.x = start
        return False

    # Between the two

    def find_ground(self) -> None:
        self.grounded = self.vertical <= 0 and self._drop_to_ground(ONE_WAY_DEPTH)
        self._sliding = False
        if self.grounded:
            self.vertical = 0.0
        else:
            self.footing = self.support = None

    def leave_ground(self) -> None:
        if self.grounded:
            ground_x, ground_y = self.ground_velocity()
            self.vx += ground_x
            self.vertical += ground_y
            self.grounded = False

    def drop_through(self) -> bool:
        if not (self.grounded and self.support and self.support.one_way and self.footing):
            return False
        self.hold_senses()
        underfoot = [hit.hull.thing for hit in self.probe.nearby(self.x, self.y, ONE_WAY_DEPTH)]
        sink = 2 * ONE_WAY_DEPTH / max(self.footing.touch_y, 0.2)
        sink += max(self.ground_velocity()[1], 0) * self.dt  # It will rise with a rising lift.
        if self.probe.cast(self.x, self.y, 0.0, -sink, tuple(t for t in underfoot if t.one_way)):
            return False
        self.y -= sink
        self.leave_ground()
        return True

    def screen_velocity(self) -> Point:
        if self.grounded and self.footing and self.vertical <= 0:
            nx, ny = self.footing[:2]
            return ny * self.vx + nx * self.vertical, ny * self.vertical - nx * self.vx
        return self.vx, self.vertical

    def set_screen_velocity(self, vx: float, vy: float) -> None:
        self.vx, self.vertical = vx, vy
        if self.grounded and self.footing:
            nx, ny = self.footing[:2]
            away = vx * nx + vy * ny
            if away > 1e-9 >= vy and not self.hugs_ground:  # Level, off a downward slope.
                self.leave_ground()
            elif min(away, vy) < 1e-9:
                self.vx, self.vertical = vx * ny - vy * nx, away if away < -1e-9 else 0.0

    def ground_velocity(self) -> Point:
        thing = self.support
        if not self.grounded or thing is None or not (thing.moves or thing.conveyor[0]):
            return 0.0, 0.0
        ground = self._ground_contact()
        return ground.velocity if ground else (0.0, 0.0)

    def ground_friction(self) -> float:
        return 1.0 if self.support is None else self.support.friction

    def be_shoved(self, nx: float, ny: float, speed: float) -> None:
        vx, vy = self.world_velocity()
        missing = max(speed - vx * nx - vy * ny, 0.0)
        if not self.grounded:
            self.vx += nx * missing
            self.vertical += ny * missing
        elif abs(nx) > 0.3:  # What bears down from above is held, not fled.
            self.vx += missing / nx

    def _ground_contact(self) -> Contact | None:
        if self.footing is None or self.support is None:
            return None
        nx, ny, touch_x, touch_y, _ = self.footing
        radius = self.probe.capsule.radius
        point = self.x - touch_x * radius, self.y + (1 - touch_y) * radius
        return contact(self.world, self.support, point, (nx, ny))

    def _is_wall(self, hit: Hit, normal_y: float) -> bool:
        perched_on = self.footing is not None and hit.corner and hit.hull.thing is self.support
        return _CEILING <= normal_y < self.probe.walkable and not (perched_on and hit.ny > 0.01)

    def _stop_against(self, hit: Hit) -> None:
        speed = self._surface_speed(hit)
        if self.grounded and self.footing:
            closing = self.footing.ny * hit.nx - self.footing.nx * hit.ny
            if self.vx * closing < 0:
                ground_x, ground_y = self.ground_velocity()
                allowed = (speed - ground_x * hit.nx - ground_y * hit.ny) / closing
                self.vx *= min(max(allowed / self.vx, 0.0), 1.0)
        elif hit.ny < self.probe.walkable or self.weightless:  # A jump may skim up a slope.
            push_x, push_y = hit.nx * speed, hit.ny * speed
            vx, vy = self._deflect(self.vx - push_x, self.vertical - push_y, hit)
            self.vx, self.vertical = vx + push_x, vy + push_y

    def _press_on(self, press: Press) -> None:
        if not self.grounded:
            super()._press_on(press)
        elif press.dx * press.hit.nx < 0:
            self._walk(press.dx)

    def _after_push(self, push: Hit, owed: float) -> float:
        if not self.grounded:
            if not (push.ny > 0 and self._land(push)):
                self._stop_against(push)
        elif owed and abs(push.nx) > 0.5:  # A kerb is no anvil: step over it.
            kerb = self.probe.cast(self.x, self.y, owed / push.nx, 0.0)
            if kerb and self._step_up(owed / push.nx, kerb):
                return 0.0
        return owed
