"""The two bodies. They share the sweep against the level, and differ in what props do to them.

The contract: `drive` moves the character and tells the solver about it, the world steps once
for all players, and `settle` takes in what that step did.
"""

from typing import ClassVar

from pymunk import Vec2d

from sandbox.levels.model import View
from sandbox.physics.encounters import Presence, Shove
from sandbox.physics.mover import Mover, slide
from sandbox.physics.probe import MOVING_REACH
from sandbox.physics.shapes import CONTACT_MARGIN
from sandbox.physics.things import Thing


class KinematicBody:
    """Pushes props, and cannot be moved by them: to the solver it is a wall."""

    name: ClassVar[str] = "kinematic"

    def __init__(self, mover: Mover, player: int) -> None:
        self.mover = mover
        self.player = player
        self.mass = 1.0
        self.push_force = 0.0
        self.shoves: list[Shove] = []
        self.rammed_by: list[int] = []  # Props that a moving solid is driving at it.
        self._near: list[Thing] = []
        self._pushed: list[Thing] = []

    def drive(self, sag: float, gain: float) -> None:
        mover = self.mover
        for nx, ny, speed in self.shoves:  # Legs brace against a shove with the pushing force.
            mover.be_shoved(nx, ny, speed - self.push_force / self.mass * mover.dt)
        mover.came_from = mover.x, mover.y
        mover.move(sag, gain)
        if mover.world.has_props:
            self._meet_props()

    def settle(self) -> None:
        if not (self._near or self.shoves or self.rammed_by):
            self.mover.settle((), ())
            return
        self._feel_props()
        solver, center = self.mover.world.solver, self.mover.center
        self.rammed_by = [prop.index for prop in self._near if solver.is_rammed(prop, center)]
        self.mover.settle([*self.rammed_by, *(p.index for p in self._yields_to())], self.rammed_by)
        self._near, self._pushed = [], []

    def _yields_to(self) -> list[Thing]:
        """Crates that it has pushed together spring apart, and it must not be left inside one."""
        return self._pushed

    def _meet_props(self) -> None:
        mover, solver = self.mover, self.mover.world.solver
        self._near = self._props_in_reach()
        if not self._near:
            solver.dismiss(self.player)
            return
        self._pushed = self._push()
        # Between a moving solid and an immovable body, the solver would fire a crate off.
        meets = [p for p in self._near if p not in self._pushed and p.index not in self.rammed_by]
        goal = Vec2d(*mover.center)
        if mover.grounded and mover.support:
            goal += Vec2d(*mover.support.velocity_at(mover.x, mover.y)) * mover.dt
        solver.admit(self.player, self._presence(meets), goal)

    def _props_in_reach(self) -> list[Thing]:
        mover, probe = self.mover, self.mover.probe
        probe.cover(mover.x, mover.y, mover.x, mover.y)
        if not probe.moving:
            return []
        (x, y), reach = mover.center, probe.capsule.radius + MOVING_REACH / 2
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
        presses = {press.hit.hull.thing: press for press in mover.presses}
        presses = {
            t: press
            for t, press in presses.items()
            if t.is_prop and not t.moves_with(mover.support)
        }
        effort = Vec2d(*mover.screen_velocity()) + Vec2d(mover.carry_x, mover.carry_y)
        for prop, (hit, dx, dy) in presses.items():
            direction = Vec2d(-hit.nx, -hit.ny)
            if mover.world.view is View.SIDE and hit.ny > 0:  # Falling past a crate is no push.
                direction = Vec2d(direction.x, 0.0).normalized()
            point, ground_speed = mover.point_of(hit), direction.dot(mover.ground_velocity())
            speed = effort.dot(direction)
            if mover.rope:  # Reeling moves the body without giving it speed.
                speed = max(speed, direction.dot((dx, dy)) / mover.dt)
            if speed > 0:
                limit = self.push_force / len(presses)
                mover.world.solver.push(prop, point, direction, speed + ground_speed, limit)
            if direction.dot(prop.velocity_at(*point)) - ground_speed > -0.05:
                yielding.append(prop)
        return yielding

    def _presence(self, props: list[Thing]) -> Presence:
        mover = self.mover
        meets = [prop for prop in props if not prop.moves_with(mover.support)]
        # With its own velocity, a kinematic body would push with no limit to the force.
        return Presence(mover.probe.capsule, None, mover.ground_velocity(), meets)

    def _feel_props(self) -> None:
        self.shoves = []


class DynamicBody(KinematicBody):
    """A Pymunk body with mass: the solver lets props shove it, and they feel its weight."""

    name = "dynamic"

    def _presence(self, props: list[Thing]) -> Presence:
        mover = self.mover
        support = mover.support if mover.grounded else None
        # Pushing at another part of what it stands on must not drive that along.
        meets = [prop for prop in props if prop is support or not prop.moves_with(support)]
        vx, vy = mover.world_velocity()
        for hit in mover.probe.touching(mover.x, mover.y, 2 * CONTACT_MARGIN):
            thing = hit.hull.thing
            if not thing.is_prop:  # So that a crate can pin the body to a wall or the floor.
                mover.world.solver.include(thing)
                meets.append(thing)
            elif not thing.moves_with(support):  # Its effort reaches a prop only as a limited push.
                vx, vy = slide(vx, vy, hit.nx, hit.ny)
        stands_on = support if mover.world.view is View.SIDE else None
        if stands_on and stands_on.is_prop:
            # The solver cannot pass a heavy landing through a very light prop to the floor.
            share = min(1.0, 4 * stands_on.blueprint.mass / self.mass)
            vy = mover.ground_velocity()[1] - mover.landing_speed * share
        return Presence(mover.probe.capsule, self.mass, (vx, vy), meets, stands_on)

    def _yields_to(self) -> list[Thing]:
        return self._near

    def _feel_props(self) -> None:
        self.shoves = self.mover.world.solver.shoves(self.player)
        for shove in self.shoves:
            self.mover.be_shoved(*shove)


BODIES = {body.name: body for body in (KinematicBody, DynamicBody)}


def other_body(body: KinematicBody) -> str:
    return next(name for name in BODIES if name != body.name)
