"""A character's place and motion, and what the two views have in common.

A tick is `move` against the world as it stands, then the world's step, then `settle` against
whatever that step moved. Both bodies use it, which is why they follow the same paths.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Container
from typing import Any, ClassVar, NamedTuple

from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.physics.hull import SLOP, Capsule, Hit
from sandbox.physics.probe import Probe
from sandbox.physics.queries import contact
from sandbox.physics.rope import Rope
from sandbox.physics.things import Contact, Thing
from sandbox.physics.world import World

PASSES = 5  # Surfaces that one move may slide along.
CRUSH_DEPTH = 0.008  # m of overlap that cannot be escaped.
SENSE_REACH = 0.05  # m within which a wall or ceiling is felt.
_LEAST_ESCAPE = 0.2  # A squeeze this close to head-on crushes, rather than squirting the body out.


class Press(NamedTuple):
    """A move that ran into something that moves too, and the part of it that was not made."""

    hit: Hit
    dx: float
    dy: float


class Senses(NamedTuple):
    wall: Contact | None
    ceiling: Contact | None


class Mover(ABC):
    """`vx` and `vy` are planar and `vertical` is up; on the ground all are relative to it."""

    saved: ClassVar[tuple[str, ...]] = (
        "x", "y", "z", "vx", "vy", "vertical", "grounded", "support", "width", "height",
        "_ground", "_senses",
    )  # fmt: skip

    def __init__(self, world: World, width: float, height: float) -> None:
        self.world = world
        self.dt = world.clock.dt
        self.x = self.y = self.z = 0.0
        self.vx = self.vy = self.vertical = 0.0
        self.grounded = False
        self.support: Thing | None = None
        self.width, self.height = width, height
        self.probe = Probe(world, self.capsule_for(width, height), world.gather_margin)

        self.step_height = self.corner_correction = 0.0
        self.hugs_ground = True
        self.weightless = False
        self.carry_x = self.carry_y = 0.0
        self.fall_limit = math.inf
        self.rope: Rope | None = None

        self.presses: list[Press] = []
        self.landing_speed = 0.0
        self.crushed = False
        self.came_from: Point = 0.0, 0.0  # Where this tick's travel began.
        # Most ticks nobody asks for contacts, so they are made when first read.
        self._ground: tuple[Contact | None] | None = None
        self._senses: Senses | None = None

    @abstractmethod
    def capsule_for(self, width: float, height: float) -> Capsule: ...

    @abstractmethod
    def move(self, sag: float, gain: float) -> None:
        """Move for one tick, in which gravity adds `sag` to the height and `gain` to the speed."""

    @abstractmethod
    def find_ground(self) -> None:
        """Look for something to stand on, here and now."""

    @abstractmethod
    def screen_velocity(self) -> Point: ...

    @abstractmethod
    def set_screen_velocity(self, vx: float, vy: float) -> None: ...

    @abstractmethod
    def ground_velocity(self) -> Point: ...

    @abstractmethod
    def ground_friction(self) -> float: ...

    @abstractmethod
    def leave_ground(self) -> None:
        """Become airborne, keeping the ground's velocity."""

    @abstractmethod
    def be_shoved(self, nx: float, ny: float, speed: float) -> None:
        """Go at least this fast along a normal, in the world's frame."""

    @abstractmethod
    def _ground_contact(self) -> Contact | None: ...

    @abstractmethod
    def _is_wall(self, hit: Hit, normal_y: float) -> bool: ...

    @abstractmethod
    def _stop_against(self, hit: Hit) -> None:
        """Take away the velocity that leads into a surface."""

    def drop_through(self) -> bool:
        """Start to fall through the one-way solid underfoot, if that is what is underfoot."""
        return False

    @property
    def center(self) -> Point:
        _, spine, lift = self.probe.capsule
        return self.x, self.y + lift + spine / 2

    def world_velocity(self) -> Point:
        (vx, vy), (ground_x, ground_y) = self.screen_velocity(), self.ground_velocity()
        return vx + ground_x, vy + ground_y

    def travel_velocity(self) -> Point:
        """Return how fast it is seen to go, with whatever carries it."""
        vx, vy = self.world_velocity()
        return vx + self.carry_x, vy + self.carry_y

    def ground(self) -> Contact | None:
        if self._ground is None:
            self._ground = (self._ground_contact(),)
        return self._ground[0]

    def senses(self) -> Senses:
        if self._senses is None:
            wall = ceiling = None
            reach = min(SENSE_REACH, self.probe.capsule.radius / 6)
            for hit in sorted(self.probe.touching(self.x, self.y, reach), key=lambda h: -h.gap):
                normal = hit.face_normal() or (hit.nx, hit.ny)
                if self._is_wall(hit, normal[1]):
                    wall = contact(self.world, hit.hull.thing, self.point_of(hit), normal)
                elif normal[1] < 0:
                    ceiling = contact(self.world, hit.hull.thing, self.point_of(hit), normal)
            self._senses = Senses(wall, ceiling)
        return self._senses

    def hold_senses(self) -> None:
        """Fix what was sensed, before something moves the body between two sensings."""
        self.ground()
        self.senses()

    def sense(self) -> None:
        self._ground = self._senses = None

    def point_of(self, hit: Hit) -> Point:
        """Return the point on a surface that the capsule is touching, or nearest to."""
        radius, spine, lift = self.probe.capsule
        reach = hit.hull.survey(self.x, self.y).gap + radius
        x, y = self.x - hit.nx * reach, self.y + lift - hit.ny * reach
        if hit.ny < -1e-9:
            return x, y + spine
        if hit.ny > 1e-9 or not spine:
            return x, y
        # An upright face is as long as the shape's side plus the spine: find what they share.
        _, _, _, _, start_y, length = hit.hull.faces[hit.face]
        highest = start_y + lift + (length if hit.nx > 0 else 0.0)
        return x, max(min(y + spine / 2, highest), highest - length + spine)

    def zones(self) -> list[Thing]:
        """Return the zones that the body overlaps."""
        return self._zones_since(self.x, self.y)

    def zones_crossed(self) -> list[Thing]:
        """Return those too that it met on this tick's way here: a fast body can pass clean over."""
        return self._zones_since(*self.came_from)

    def _zones_since(self, from_x: float, from_y: float) -> list[Thing]:
        x, y, probe, found = self.x, self.y, self.probe, []
        left, right = (from_x, x) if from_x < x else (x, from_x)
        bottom, top = (from_y, y) if from_y < y else (y, from_y)
        probe.cover(left, bottom, right, top)
        for zone in probe.zones:
            for hull in zone.hulls(probe.capsule) if self.z <= zone.top else ():
                near = (
                    hull.left < right
                    and hull.right > left
                    and hull.bottom < top
                    and hull.top > bottom
                )
                if near and (
                    hull.survey(x, y).gap < -SLOP
                    or hull.sweep(from_x, from_y, x - from_x, y - from_y)
                ):
                    found.append(zone)
                    break
        return found

    def reset(self, width: float, height: float) -> None:
        """Come to rest at full size, ready to be placed."""
        self.z = self.vx = self.vy = self.vertical = self.landing_speed = 0.0
        self.crushed, self.presses = False, []
        self.restore({"width": width, "height": height})

    def teleport(self, x: float, y: float) -> None:
        self.hold_senses()
        self.place(x, y)

    def adapt_to_edit(self) -> None:
        """Get out of whatever has been built on this spot, and see what is underfoot now."""
        self.x, self.y = self.probe.nearest_room(self.x, self.y)
        if self.grounded:
            self.find_ground()
        self.sense()

    def place(self, x: float, y: float) -> None:
        """Go to the nearest free position, keeping the velocity."""
        self.x, self.y = self.probe.nearest_room(x, y)
        self.find_ground()

    def fits(self, width: float, height: float, x: float, y: float) -> bool:
        probe = self.probe.with_capsule(self.capsule_for(width, height))
        # The solver lets props rest slightly inside whatever they touch.
        return not any(
            not hit.hull.thing.is_prop or hit.gap < -CRUSH_DEPTH for hit in probe.overlaps(x, y)
        )

    def resize(self, width: float, height: float) -> None:
        """Take a new size, keeping the feet still. Growing waits until there is room."""
        old, new = self.probe.capsule, self.capsule_for(width, height)
        if new != old and not self.fits(width, height, self.x, self.y):
            # Another radius meets a slope or a wall at another place, and may shift to suit.
            room = self.probe.with_capsule(new).nearest_room(self.x, self.y)
            if math.dist(room, (self.x, self.y)) <= 1.5 * abs(new.radius - old.radius):
                self.x, self.y = room
            elif new.radius != old.radius or new.spine > old.spine:
                return
        self.width, self.height, self.probe.capsule = width, height, new
        self.probe.forget()

    def ignore(self, tags: frozenset[str]) -> None:
        before, self.probe.ignored = self.probe.ignored, tags
        if tags != before:
            self.probe.forget()
        if before - tags and self._solid_overlaps():  # It stopped ignoring while inside.
            self.teleport(self.x, self.y)

    def settle(self, yields_to: Container[int], rammed_by: Container[int]) -> None:
        """Ride, follow and give way to whatever the world's step has moved.

        Of props, by index, it gives way to `yields_to`; those it is `rammed_by` can also crush it.
        """
        probe = self.probe
        probe.refresh()
        if not (probe.moving or self.presses):
            return
        start_x, start_y = self.x, self.y
        ridden = self.support if self.grounded else None
        if ridden and ridden.moves:
            self._glide(*ridden.drift(self.x, self.y + probe.capsule.lift), through=(ridden,))
        disturbed = self._yield_to_platforms(start_x, start_y)
        for hit in probe.overlaps(self.x, self.y):
            prop = hit.hull.thing
            if prop.is_prop and (prop.index in yields_to or prop is ridden):
                self._glide(-hit.nx * hit.gap, -hit.ny * hit.gap, through=(prop,))
                disturbed = True
                if prop.index in rammed_by:
                    self.crushed |= hit.hull.survey(self.x, self.y).gap < -probe.capsule.radius / 3
        if self.grounded and (disturbed or (ridden is not None and ridden.moves)):
            self._keep_footing()
        presses, self.presses = self.presses, []
        for press in presses:
            self._press_on(press)
            self._stop_against(press.hit)
        self.presses = []

    @abstractmethod
    def _keep_footing(self) -> None:
        """Stay on the ground after being moved, or leave it if it is no longer there."""

    def _press_on(self, press: Press) -> None:
        """Follow a thing that has moved out of the way, so that no gap opens."""
        hit, dx, dy = press
        blocked = min(dx * hit.nx + dy * hit.ny, 0.0)
        self._advance(hit.nx * blocked, hit.ny * blocked)

    def _meet(self, hit: Hit, dx: float, dy: float) -> None:
        """Run into a surface. How much a moving one slows the body is known after its step."""
        if hit.hull.thing.moves:
            self.presses.append(Press(hit, dx, dy))
        else:
            self._stop_against(hit)

    def _surface_speed(self, hit: Hit) -> float:
        """Return a surface's speed along its normal. Props shove through the solver alone."""
        thing = hit.hull.thing
        if not thing.moves:
            return 0.0
        vx, vy = thing.velocity_at(*self.point_of(hit))
        speed = vx * hit.nx + vy * hit.ny
        return min(speed, 0.0) if thing.is_prop else speed

    def _advance(self, dx: float, dy: float, through: tuple[Thing, ...] = ()) -> Hit | None:
        """Go in a straight line for as far as the way is free."""
        hit = self.probe.cast(self.x, self.y, dx, dy, through)
        share = 1.0 if hit is None else hit.fraction
        self.x += dx * share
        self.y += dy * share
        return hit

    def _glide(self, dx: float, dy: float, through: tuple[Thing, ...] = ()) -> None:
        """Be moved, sliding along whatever is in the way, with no change of velocity."""
        for _ in range(PASSES):
            hit = self._advance(dx, dy, through)
            if hit is None:
                return
            dx, dy = slide(dx * (1 - hit.fraction), dy * (1 - hit.fraction), hit.nx, hit.ny)

    def _yield_to_platforms(self, start_x: float, start_y: float) -> bool:
        """Be pushed by moving solids, or crushed. Return whether any touched the body."""
        probe, pushed = self.probe, False
        platforms = [thing for thing in probe.moving if not thing.is_prop]
        for platform in platforms:
            # Seen from the platform it is the body that moved, so no speed can skip past it.
            drift_x, drift_y = platform.drift(start_x, start_y + probe.capsule.lift)
            from_x, from_y = start_x + drift_x, start_y + drift_y
            for hull in platform.hulls(probe.capsule):
                dx, dy = self.x - from_x, self.y - from_y
                hit = hull.sweep(from_x, from_y, dx, dy)
                if hit and probe.stops(hit, from_x + dx * hit.fraction, from_y + dy * hit.fraction):
                    depth = (hit.fraction - 1) * (dx * hit.nx + dy * hit.ny)
                    if self._give_way(hit, depth) > probe.capsule.radius and not platform.one_way:
                        self.crushed = True
                    pushed = True
        for _ in range(PASSES):
            overlaps = self._solid_overlaps() if platforms else []
            overlaps = [hit for hit in overlaps if hit.hull.thing.moves]
            if not overlaps:
                return pushed
            deepest = min(overlaps, key=lambda hit: hit.gap)
            self._give_way(deepest, -deepest.gap)
            pushed = True
        self.crushed |= bool(self._solid_overlaps(CRUSH_DEPTH))
        return True

    def _solid_overlaps(self, depth: float = 2 * SLOP) -> list[Hit]:
        hits = self.probe.overlaps(self.x, self.y, depth)
        return [hit for hit in hits if not hit.hull.thing.is_prop]

    def _give_way(self, push: Hit, depth: float) -> float:
        """Get `depth` further along a push, by sliding if need be. Return what is still owed."""
        # A loose crate must not be the anvil: the solver moves it on its next step.
        through = (push.hull.thing, *(thing for thing in self.probe.moving if thing.is_prop))
        way_x, way_y, progress = push.nx, push.ny, 1.0
        for _ in range(PASSES):
            hit = self._advance(way_x * depth / progress, way_y * depth / progress, through)
            depth *= 0.0 if hit is None else 1 - hit.fraction
            if hit is None:
                break
            way_x, way_y = -hit.ny, hit.nx
            progress = way_x * push.nx + way_y * push.ny
            if abs(progress) < _LEAST_ESCAPE:
                break
        return self._after_push(push, depth)

    def _after_push(self, push: Hit, owed: float) -> float:
        if not self.grounded:
            self._stop_against(push)
        return owed

    def _restrain(self, dx: float, dy: float) -> tuple[Vec2d, Vec2d] | None:
        """Return what the rope leaves of a move and of the velocity, or None if it is slack."""
        if self.rope is None:
            return None
        center, velocity = Vec2d(*self.center), Vec2d(*self.screen_velocity())
        return self.rope.restrain(center, Vec2d(dx, dy), velocity, self.dt)

    def _spill_blocked_speed(self, goal: Point) -> None:
        """A body that a rope has hauled against a wall keeps no more speed than it has shown."""
        if math.dist(goal, (self.x, self.y)) > SLOP:
            shown = math.dist(self.came_from, (self.x, self.y)) / self.dt
            velocity = Vec2d(*self.screen_velocity())
            if velocity.length > shown:
                self.set_screen_velocity(*velocity.scale_to_length(shown))

    def save(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.saved}

    def restore(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self.probe.capsule = self.capsule_for(self.width, self.height)
        self.probe.forget()


def slide(x: float, y: float, nx: float, ny: float) -> Point:
    """Return a vector without the part of it that leads into a surface.

    >>> slide(2.0, 4.0, nx=0.0, ny=-1.0)
    (2.0, 0.0)
    """
    into = min(x * nx + y * ny, 0.0)
    return x - nx * into, y - ny * into
