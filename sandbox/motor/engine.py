"""One player's tick. Modules never see this class: they get its `Motor`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from sandbox.levels.model import Point, View
from sandbox.motor import requests as places
from sandbox.motor.account import Account
from sandbox.motor.arbitration import arbitrate
from sandbox.motor.config import CORE_KEYS, Config, Tuning
from sandbox.motor.input import Command, InputFeed
from sandbox.motor.jump import Jump
from sandbox.motor.links import packer_for
from sandbox.motor.module import FEELS_GRAVITY, LocomotionCategory
from sandbox.motor.motor import Motor
from sandbox.motor.parameters import Param
from sandbox.motor.pen import Stroke
from sandbox.motor.requests import Granted, Requests
from sandbox.motor.roster import Roster, RosterState, Traits
from sandbox.motor.seat import ModuleCode, module_keys
from sandbox.motor.state import Packed
from sandbox.motor.timer import running_clock
from sandbox.motor.walk import core_walk
from sandbox.physics.bodies import BODIES, KinematicBody
from sandbox.physics.mover import Mover
from sandbox.physics.side import SideMover
from sandbox.physics.top_down import TopDownMover
from sandbox.physics.world import World

_WALK_TRAITS = Traits(LocomotionCategory.GROUNDED, animator_id=0, allows_jump=True)


class EngineState(NamedTuple):
    motor: Packed
    modules: RosterState


class Engine:
    mover: Mover
    body: KinematicBody

    def __init__(self, world: World, player: int, tuning: Tuning, seed: int) -> None:
        self.player = player
        self.clock = world.clock
        self.tuning = tuning
        self.config = Config(tuning)
        self.input = InputFeed(self.clock, self.refuse_if_only_looking)
        self.requests = Requests(self.clock)
        self.granted = Granted()
        self.jump = Jump()
        self.random = Random(f"{seed}/{player}")
        self.facing: Point = 1.0, 0.0
        self.spawn_facing = self.facing
        self.target: Point | None = None  # Core walk's, if it steered on this tick.
        self.watches: dict[str, Any] = {}
        self.rumble: tuple[float, float] | None = None
        self._only_looking = ""  # The hook that is running, if it may change nothing.
        self.traits = _WALK_TRAITS
        self.account: Account | None = None  # If given one, the next tick fills it in.
        self.motor = Motor(self)
        self.packer = packer_for(self)
        self.roster = Roster(self.motor, self.requests, self.clock, self.packer)
        self._adjusted: Tuning = {}
        self.enter_world(world)

    def tick(self, command: Command) -> None:
        """Steps 1 to 6. The world then steps, once for all players, and `sense` is step 7."""
        self._take(command)
        if self.roster.seats:
            self._update_modules()
            self._arbitrate()
        self._core_jump()
        self._run_mode()
        self._fall_and_move()

    def sense(self) -> None:
        self.body.settle()
        self.mover.sense()
        if self.mover.grounded:
            self.jump.stand(self.clock.tick)

    def _take(self, command: Command) -> None:
        self.input.advance(command)
        self.target = None
        if self.watches:
            self.watches = {}
        if self.account:
            self.account.note("start", self)

    def _update_modules(self) -> None:
        running_clock.set(self.clock)
        if self.roster.updaters:
            self.roster.keep_current()
        self.roster.update(self.clock.dt)
        self.settings()  # An update may have overridden a module's `enabled` or `priority`.
        self.roster.keep_current()
        if self.account:
            self.account.note("update", self)

    def _arbitrate(self) -> None:
        roster = self.roster
        if roster.owes_entry:
            roster.hand_over(roster.active)
        self._only_looking = "wants_control"
        winner = arbitrate(roster)
        self._only_looking = ""
        self.requests.lapse(places.HAND_OVER)
        goes_on_walking = winner is roster.walk and roster.active is roster.walk
        if not goes_on_walking:
            roster.hand_over(winner)
            self.publish_traits()
        if self.account:
            self.account.note("arbitrate", self)

    def _core_jump(self) -> None:
        buffer_time = self.settings().jump.buffer_time
        if self.traits.allows_jump and self.input.buffered("jump", buffer_time):
            self.jump.tick(self.mover, self.input, self.config, self.clock, self.wish())
        if self.account:
            self.account.note("jump", self)

    def _run_mode(self) -> None:
        roster = self.roster
        self.requests.lapse(places.MODE)
        if roster.active is not roster.walk:
            roster.run_mode(self.clock.dt)
            self.publish_traits()
        if roster.active is roster.walk:  # It also finishes the tick of a mode that has failed.
            core_walk(self, self.clock.dt)
        self.requests.listen_to("", places.BETWEEN_TICKS)
        if self.account:
            self.account.note("mode", self)

    def _fall_and_move(self) -> None:
        mover, config = self.mover, self.settings()
        if (mover.width, mover.height) != self._size:
            mover.resize(*self._size)
        if mover.grounded and mover.vertical > 0:  # Thrown up, which is not walking off an edge.
            self.jump.stood_at = None
        sag = gain = 0.0
        if mover.weightless:
            mover.vertical = max(mover.vertical, -self.granted.fall_limit)
        elif not mover.grounded or mover.vertical > 0 or self.requests.live:
            limit = min(config.fall.max_speed, self.granted.fall_limit)
            held = self.input.held("jump")
            sag, gain = self.jump.gravity(mover.vertical, held, config, limit, self.clock)
        if self.account:
            self.account.note("gravity", self, gain)
        self.body.drive(sag, gain)
        self.requests.lapse(places.BETWEEN_TICKS)

    def publish_traits(self) -> None:
        """Read the active mode's category, animator id and jump rule, which it may change."""
        roster, mover = self.roster, self.mover
        self.traits = _WALK_TRAITS if roster.active is roster.walk else roster.traits()
        mover.hugs_ground = self.traits.category is LocomotionCategory.GROUNDED
        mover.weightless = self.traits.category not in FEELS_GRAVITY
        if mover.weightless:
            self.jump.launched_at = None

    @property
    def is_drawing(self) -> bool:
        return self._only_looking == "draw"

    def refuse_if_only_looking(self) -> None:
        if hook := self._only_looking:
            raise RuntimeError(f"{hook} must not change the motor; use update, enter or tick")

    # Steering

    def wish(self) -> Point:
        """Return the planar part of the stick in the world's frame, clamped and then scaled."""
        x, y = self.input.move
        granted = self.granted
        if self.side_view:
            y = 0.0
        elif self.steers_locally:
            ahead_x, ahead_y = self.input.aim.normalized() or self.facing
            x, y = ahead_x * y + ahead_y * x, ahead_y * y - ahead_x * x
        if granted.overrides:
            x, y = granted.overrides.get("wish", (x, y))
        if x * x + y * y > 1:
            length = math.hypot(x, y)
            x, y = x / length, y / length
        if granted.scales and (scale := granted.scales.get("wish")) is not None:
            x, y = x * scale, y * scale
        return x, y

    def face(self, x: float, y: float) -> None:
        if self.side_view:
            y = 0.0
        if length := math.hypot(x, y):
            self.facing = x / length, y / length

    # Settings

    def settings(self) -> Config:
        """Return the config with requests applied, having first passed them on to the body."""
        if self.requests.changed:
            self._apply_requests()
        return self.config

    def parameter(self, key: str) -> Param | None:
        name, _, own_key = key.removeprefix("modules.").rpartition(".")
        if key.startswith("modules.") and name in self.roster.seats:
            return module_keys(self.roster.seats[name].cls).get(own_key)
        return CORE_KEYS.get(key)

    def retune(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self._apply_requests(retuned=True)
        self.roster.keep_current()

    def _apply_requests(self, retuned: bool = False) -> None:
        self.requests.changed = False
        self.granted = granted = self.requests.grant(self.roster.priority_of)
        adjusted = {}
        for key in (*granted.overrides, *granted.scales):
            if declared := self.parameter(key):
                value: Any = granted.overrides.get(key, self.tuning.get(key, declared.default))
                if (scale := granted.scales.get(key)) is not None:
                    value = declared.clamp(value * scale if scale else 0.0)
                adjusted[key] = value
        if retuned or adjusted != self._adjusted:
            self._adjusted = adjusted
            tuning = {**self.tuning, **adjusted}
            self.config = Config(tuning)
            self.roster.tune(tuning)
            self._configure_body()
        body, size = self.config.body, granted.size
        self._size = size.get("width", body.width), size.get("height", body.height)
        self.mover.carry_x, self.mover.carry_y = granted.carry
        self.mover.rope, self.mover.fall_limit = granted.rope, granted.fall_limit
        self.mover.ignore(granted.ignored)

    def _configure_body(self) -> None:
        mover, body = self.mover, self.config.body
        if self.body.name != body.physics:  # The mover holds the state, so nothing is lost.
            self.body = BODIES[body.physics](mover, self.player)
        self.body.mass, self.body.push_force = body.mass, body.push_force
        mover.step_height, mover.corner_correction = body.step_height, body.corner_correction
        mover.probe.walkable = math.cos(math.radians(body.max_slope)) - 1e-9
        self.steers_locally = not self.side_view and self.config.walk.steering == "local"

    # Between ticks

    def enter_world(self, world: World) -> None:
        """Get a new body in a new world. `respawn` or `restore` must follow."""
        self.world = world
        self.side_view = world.view is View.SIDE
        body = self.config.body
        self.mover = (SideMover if self.side_view else TopDownMover)(world, body.width, body.height)
        self.body = BODIES[body.physics](self.mover, self.player)
        self.roster.stale = True
        self._apply_requests(retuned=True)

    def install(self, library: Mapping[str, ModuleCode], package: str, tuning: Tuning) -> None:
        running_clock.set(self.clock)
        self.packer.package = package
        self.roster.tuning = tuning
        self.roster.install(library)
        self.retune(tuning)
        self._leave_hooks()

    def respawn(self, position: Point) -> None:
        running_clock.set(self.clock)
        self.roster.start_afresh()
        self.settings()
        self.roster.keep_current()
        self.input.forget_presses()
        self.watches = {}
        self.jump, self.facing, mover = Jump(), self.spawn_facing, self.mover
        mover.reset(*self._size)
        mover.place(*position)
        mover.sense()
        if mover.grounded:
            self.jump.stand(self.clock.tick)
        self._leave_hooks()

    def _leave_hooks(self) -> None:
        self.publish_traits()
        self.requests.listen_to("", places.BETWEEN_TICKS)

    def draw(self) -> dict[str, list[Stroke]]:
        """Return what each module draws."""
        running_clock.set(self.clock)
        self._only_looking = "draw"
        try:
            return self.roster.draw()
        finally:
            self._only_looking = ""

    def save(self) -> EngineState:
        state = (
            self.mover.save(),
            (self.body.shoves, self.body.rammed_by),
            self.input.save(),
            self.requests.save(),
            self.jump,
            self.random.getstate(),
            self.facing,
            self.target,
            self.watches,
        )
        return EngineState(self.packer.pack(state), self.roster.save())

    def restore(self, state: EngineState) -> None:
        running_clock.set(self.clock)
        mover, body, buttons, requests, jump, random, self.facing, self.target, self.watches = (
            self.packer.unpack(state.motor)
        )
        self.input.restore(buttons)
        self.requests.restore(requests)
        self.jump = jump
        self.random.setstate(random)
        self.roster.restore(state.modules)
        self.settings()
        self.mover.restore(mover)  # After the settings, which may have moved it out of a solid.
        self.body.shoves, self.body.rammed_by = body
        self._leave_hooks()
