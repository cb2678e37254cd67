"""The two bodies. They share the sweep against the level, and differ in what props do to them.

The contract: `move` moves the character and tells the solver about it, the world steps once
for all players, and `settle` takes in what that step did.
"""

from typing import ClassVar

from pymunk import Vec2d

from sandbox.levels.model import View
from sandbox.physics.collider import slide
from sandbox.physics.coupling import ProxyBody
from sandbox.physics.mover import BlockedMove, Mover
from sandbox.physics.probe import MOVING_REACH
from sandbox.physics.riding import is_near_movement, ride
from sandbox.physics.rules import Fall
from sandbox.physics.shapes import CONTACT_MARGIN
from sandbox.physics.state import Shove
from sandbox.physics.things import Thing


class KinematicBody:
    """Pushes props, and cannot be moved by them: to the solver it is a wall."""

    name: ClassVar[str] = "kinematic"

    def __init__(self, mover: Mover, player: int) -> None:
        self.mover = mover
        self.state = mover.state
        self.player = player
        self._blocked: list[BlockedMove] = []
        self._near: list[Thing] = []
        self._pushed: list[Thing] = []

    def move(self, fall: Fall) -> None:
        mover, state = self.mover, self.state
        for nx, ny, speed in state.shoves:  # Legs brace against a shove with the pushing force.
            state.be_shoved(nx, ny, speed - state.rules.push_force / state.rules.mass * mover.dt)
        self._blocked = mover.move(fall)
        if mover.world.has_props:
            self._meet_props()

    def settle(self) -> None:
        mover, state, rammers = self.mover, self.state, []
        if self._near or state.shoves or state.rammed_by:
            self._feel_props()
            rammers = [p for p in self._near if mover.world.coupling.is_rammed(p, state.center)]
            state.rammed_by = tuple(prop.id for prop in rammers)
        if is_near_movement(mover) or self._blocked:
            ride(mover, self._blocked, [*rammers, *self._yields_to()])
        mover.set_clearance(stepping=False)
        self._near, self._pushed = [], []

    def _yields_to(self) -> list[Thing]:
        """Crates that it has pushed together spring apart, and it must not be left inside one."""
        return self._pushed

    def _meet_props(self) -> None:
        mover, solver = self.mover, self.mover.world.coupling
        self._near = self._props_in_reach()
        if not self._near:
            solver.dismiss(self.player)
            return
        self._pushed = self._push()
        # Between a moving solid and an immovable body, the solver would fire a crate off.
        meets = [
            p for p in self._near if p not in self._pushed and p.id not in self.state.rammed_by
        ]
        goal = Vec2d(*self.state.center)
        if self.state.grounded and self.state.support:
            goal += Vec2d(*self.state.support.velocity_at(self.state.x, self.state.y)) * mover.dt
        solver.admit(self.player, self._presence(meets), goal)

    def _props_in_reach(self) -> list[Thing]:
        probe = self.mover.probe
        probe.cover(self.state.x, self.state.y, self.state.x, self.state.y)
        if not probe.moving:
            return []
        (x, y), reach = self.state.center, probe.capsule.radius + MOVING_REACH / 2
        half_height = reach + probe.capsule.spine / 2
        return [
            thing
            for thing in probe.moving
            if thing.is_prop
            and thing.top > probe.clearance
            and thing.is_near(x - reach, y - half_height, x + reach, y + half_height)
        ]

    def _push(self) -> list[Thing]:
        """Push the props that the move ran into. Return those that are not pushing back."""
        mover, yielding = self.mover, []
        presses = {press.hit.hull.thing: press for press in self._blocked}
        presses = {
            t: press
            for t, press in presses.items()
            if t.is_prop and not t.moves_with(self.state.support)
        }
        effort = Vec2d(*self.state.screen_velocity()) + self.state.rules.carry
        for prop, (hit, dx, dy) in presses.items():
            direction = Vec2d(-hit.nx, -hit.ny)
            if mover.world.view is View.SIDE and hit.ny > 0:  # Falling past a crate is no push.
                direction = Vec2d(direction.x, 0.0).normalized()
            point, ground_speed = (
                mover.collider.point_of(hit),
                direction.dot(self.state.ground_velocity()),
            )
            speed = effort.dot(direction)
            if self.state.rules.rope:  # Reeling moves the body without giving it speed.
                speed = max(speed, direction.dot((dx, dy)) / mover.dt)
            if speed > 0:
                limit = self.state.rules.push_force / len(presses)
                mover.world.coupling.push(prop, point, direction, speed + ground_speed, limit)
            if direction.dot(prop.velocity_at(*point)) - ground_speed > -0.05:
                yielding.append(prop)
        return yielding

    def _presence(self, props: list[Thing]) -> ProxyBody:
        meets = [prop for prop in props if not prop.moves_with(self.state.support)]
        # With its own velocity, a kinematic body would push with no limit to the force.
        return ProxyBody(self.state.capsule, None, self.state.ground_velocity(), meets)

    def _feel_props(self) -> None:
        self.state.shoves = ()


class DynamicBody(KinematicBody):
    """A Pymunk body with mass: the solver lets props shove it, and they feel its weight."""

    name = "dynamic"

    def _presence(self, props: list[Thing]) -> ProxyBody:
        mover = self.mover
        support = self.state.support if self.state.grounded else None
        # Pushing at another part of what it stands on must not drive that along.
        meets = [prop for prop in props if prop is support or not prop.moves_with(support)]
        vx, vy = self.state.world_velocity()
        for hit in mover.probe.touching(self.state.x, self.state.y, 2 * CONTACT_MARGIN):
            thing = hit.hull.thing
            if not thing.is_prop:  # So that a crate can pin the body to a wall or the floor.
                mover.world.coupling.include(thing)
                meets.append(thing)
            elif not thing.moves_with(support):  # Its effort reaches a prop only as a limited push.
                vx, vy = slide(vx, vy, hit.nx, hit.ny)
        stands_on = support if mover.world.view is View.SIDE else None
        if stands_on and stands_on.is_prop:
            # The solver cannot pass a heavy landing through a very light prop to the floor.
            share = min(1.0, 4 * stands_on.blueprint.mass / self.state.rules.mass)
            vy = self.state.ground_velocity()[1] - self.state.landing_speed * share
        return ProxyBody(mover.probe.capsule, self.state.rules.mass, (vx, vy), meets, stands_on)

    def _yields_to(self) -> list[Thing]:
        return self._near

    def _feel_props(self) -> None:
        self.state.shoves = tuple(Shove(*s) for s in self.mover.world.coupling.shoves(self.player))
        for shove in self.state.shoves:
            self.state.be_shoved(*shove)


BODIES = {body.name: body for body in (KinematicBody, DynamicBody)}
