"""The sweep: what moving from the side and moving from above have in common."""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.physics.axes import UPRIGHT
from sandbox.physics.collider import Collider
from sandbox.physics.coupling import PropCoupling, TurnedCoupling
from sandbox.physics.hull import SLOP, Hit
from sandbox.physics.rules import BodyRules, Fall
from sandbox.physics.state import BodyState, Impact
from sandbox.physics.world import World

RESTING = 1e-4  # m within which a surface can be holding the body up.
MOST_STRIDES = 32
_SOFTEST = 1e-3  # m/s. Anything slower is a touch, and no collision.


class BlockedMove(NamedTuple):
    """A move that ran into something that moves too, and the part of it that was not made."""

    hit: Hit
    dx: float
    dy: float


class Mover(ABC):
    """Turns a body's velocity into travel through the level as it stands. Each view has its own.

    A body calls `move` once a tick. The kinematic and the dynamic body share it, which is why
    they follow the same paths.
    """

    def __init__(self, world: World, state: BodyState) -> None:
        self.world = world
        self.dt = world.clock.dt
        self.state = state
        self.collider = Collider(world, state)
        self.probe = self.collider.probe
        self._blocked: tuple[BlockedMove, ...] = ()

    @property
    def coupling(self) -> PropCoupling:
        """The way to the solver, in the body's own axes."""
        axes, coupling = self.state.axes, self.world.coupling
        return coupling if axes is UPRIGHT else TurnedCoupling(coupling, axes)

    def move(self, fall: Fall) -> tuple[BlockedMove, ...]:
        """Move for one tick, and return where props and moving solids were in the way."""
        self.begin_move()
        self.state.spin, self._blocked = 0.0, ()
        self._move(fall)
        return self._blocked

    def begin_move(self) -> None:
        state = self.state
        state.came_from, state.landing_speed, state.impact = (state.x, state.y), 0.0, None
        state.was_airborne = not state.grounded or state.vertical > 0

    @abstractmethod
    def _move(self, fall: Fall) -> None: ...

    @abstractmethod
    def find_ground(self) -> None:
        """Look for something to stand on, here and now."""

    @abstractmethod
    def keep_footing(self) -> None:
        """Stay on the ground after being moved, or leave it if it is no longer there."""

    @abstractmethod
    def stop_against(self, hit: Hit) -> None:
        """Take away the velocity that leads into a surface."""

    def drop_through(self) -> bool:
        """Start to fall through the one-way solid underfoot, if that is what is underfoot."""
        return False

    def set_clearance(self, stepping: bool) -> None:  # noqa: B027
        """Top-down, decide how tall a thing is passed over. From the side, none is."""

    def settle_height(self, fall: Fall) -> None:  # noqa: B027
        """Top-down, rise, fall or land after a move that Pymunk made, since it has no height."""

    def follow(self, blocked: BlockedMove) -> None:
        """Follow a thing that has moved out of the way, so that no gap opens."""
        hit, dx, dy = blocked
        unmade = min(dx * hit.nx + dy * hit.ny, 0.0)
        self.collider.advance(hit.nx * unmade, hit.ny * unmade)

    def after_push(self, push: Hit, owed: float) -> float:
        """React to a moving solid's push, of which `owed` metres could not be made.

        Return how much still cannot be.
        """
        if not self.state.grounded:
            self.stop_against(push)
        return owed

    def place(self, x: float, y: float) -> None:
        """Go to the nearest free position, keeping the velocity."""
        self.collider.find_room(x, y)
        self.find_ground()

    def put(
        self, place: tuple[float, float, float], velocity: Point, vz: float, grounded: bool | None
    ) -> None:
        """Be exactly where a recording says. If it does not say `grounded`, feel for the ground."""
        state = self.state
        (state.x, state.y, state.z), state.vertical = place, 0.0
        self.collider.refresh()
        self.find_ground()
        has_moved = math.dist(place, (state.x, state.y, state.z)) > RESTING
        if grounded is False or (grounded is None and has_moved):
            state.grounded, state.footing, state.support = False, None, None
        state.x, state.y, state.z = place
        state.vertical, state.came_from = vz, place[:2]
        state.set_world_velocity(*velocity)

    def adapt_to_edit(self) -> None:
        """Get out of whatever has been built on this spot, and see what is underfoot now."""
        self.collider.find_room(self.state.x, self.state.y)
        if self.state.grounded:
            self.find_ground()

    def obey(self, rules: BodyRules) -> None:
        """Move by these rules from now on. A body that may no longer be in a solid leaves it."""
        state = self.state
        before, state.rules = state.rules, rules
        state.build, state.carry = state.build_now(), state.axes.to_body(rules.carry)
        if before.kind != rules.kind:
            state.shove, state.is_held, state.drift = None, False, 0.0
            if before.kind == "kinematic":
                state.coasting = state.world_velocity()
        if before.rotates and not rules.rotates:
            self.collider.stand_upright()
        if (rules.ignored, rules.walkable) != (before.ignored, before.walkable):
            self.collider.refresh()
            if before.ignored - rules.ignored and self.collider.solid_overlaps():
                self.place(state.x, state.y)

    def _meet(self, hit: Hit, dx: float, dy: float) -> None:
        """Run into a surface. How much a moving one slows the body is known after its step."""
        self.note_impact(hit, self.state.travel_velocity())
        if hit.hull.thing.moves:
            self._blocked += (BlockedMove(hit, dx, dy),)
        else:
            self.stop_against(hit)

    def note_impact(self, hit: Hit, velocity: Point, surface: Point | None = None) -> None:
        """Remember a collision, if it is the tick's hardest. Call it before anything is slowed."""
        state, (vx, vy) = self.state, surface or self.surface_velocity(hit)
        speed = (vx - velocity[0]) * hit.nx + (vy - velocity[1]) * hit.ny
        if speed > (state.impact.speed if state.impact else _SOFTEST):
            state.impact = Impact(hit.hull.thing, (state.x, state.y), (hit.nx, hit.ny), speed)

    def surface_velocity(self, hit: Hit) -> Point:
        """Return the velocity of a surface, where the body touches it."""
        thing = hit.hull.thing
        if thing.is_at_rest:
            return 0.0, 0.0
        return self.state.velocity_of(thing, self.collider.point_of(hit))

    def surface_speed(self, hit: Hit) -> float:
        """Return a surface's speed along its normal. Props shove through the solver alone."""
        vx, vy = self.surface_velocity(hit)
        speed = vx * hit.nx + vy * hit.ny
        return min(speed, 0.0) if hit.hull.thing.is_prop else speed

    def restrain(self, dx: float, dy: float) -> tuple[Vec2d, Vec2d] | None:
        """Return what the rope leaves of a move and of the velocity, or None if it is slack."""
        state, rope = self.state, self.state.rules.rope
        if rope is None:
            return None
        center, velocity = Vec2d(*state.center), Vec2d(*state.screen_velocity())
        return rope.restrain(center, Vec2d(dx, dy), velocity, self.dt, state.axes)

    def _spill_blocked_speed(self, goal: Point) -> None:
        """A body that a rope has hauled against a wall keeps no more speed than it has shown."""
        state = self.state
        if math.dist(goal, (state.x, state.y)) > SLOP:
            shown = math.dist(state.came_from, (state.x, state.y)) / self.dt
            velocity = Vec2d(*state.screen_velocity())
            if velocity.length > shown:
                state.set_screen_velocity(*velocity.scale_to_length(shown))
