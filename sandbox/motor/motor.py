"""All that a module can read of its character, and do to it. `WorldAccess` has the rest."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any, NoReturn, Protocol

from pymunk import Vec2d

from sandbox.files.problems import unknown
from sandbox.levels.model import Point, View
from sandbox.motor import jump, pushes
from sandbox.motor.config import CORE_KEYS, Config
from sandbox.motor.core import MotorCore
from sandbox.motor.input import Input
from sandbox.motor.numbers import FASTEST, at_least_zero, finite, finite_pair, not_negative
from sandbox.motor.parameters import Param
from sandbox.motor.presentation import PRESENTATION_KEYS
from sandbox.motor.stick import body_stick
from sandbox.motor.traits import LocomotionCategory
from sandbox.motor.verdict import Verdict
from sandbox.motor.walk import core_walk
from sandbox.motor.world_access import WorldAccess, body_size
from sandbox.physics.axes import axes_for
from sandbox.physics.contacts import Contact
from sandbox.physics.proxy import capsule_moment
from sandbox.physics.record import copy_of
from sandbox.physics.rope import Rope
from sandbox.physics.things import Anchor

_STANDING_STILL = 0.01  # m/s
_MOST_EVENTS = 1000
_FASTEST_SPIN = 36_000.0  # degrees a second


class Motor(WorldAccess):
    """One player's character. Metres, seconds and degrees, with y up."""

    __slots__ = ("_modules",)

    def __init__(self, core: MotorCore, modules: "ModuleDirectory") -> None:
        self._core = core
        self._modules = modules

    # Read

    @property
    def position(self) -> Vec2d:
        """From the side, the feet. Top-down, the centre."""
        body = self._core.body_state
        return Vec2d(*body.axes.to_world((body.x, body.y)))

    @property
    def up(self) -> Vec2d:
        """From the feet to the head: (0, 1), unless `orient` has turned the body."""
        return Vec2d(*self._core.body_state.axes)

    @property
    def elevation(self) -> float:
        """Top-down, the height above the floor. From the side it is always 0."""
        return self._core.body_state.z

    @property
    def height(self) -> float:
        """The body's height now, which `resize` may have changed."""
        return self._core.body_state.height

    @property
    def grounded(self) -> bool:
        return self._core.body_state.grounded

    @property
    def ground(self) -> Contact | None:
        return self._core.senses.ground

    @property
    def wall(self) -> Contact | None:
        """A surface within 5 cm that is too steep to stand on, pushed at or not."""
        return self._core.senses.wall_and_ceiling[0]

    @property
    def ceiling(self) -> Contact | None:
        return self._core.senses.wall_and_ceiling[1]

    @property
    def impact(self) -> Contact | None:
        """The last tick's hardest collision. Its `speed` is how fast the two were closing."""
        return self._core.senses.impact

    @property
    def stick(self) -> Vec2d:
        """`input.move` in the body's own axes: x is along the ground, and y towards the head."""
        return body_stick(self._core.state)

    @property
    def input(self) -> Input:
        return self._core.input

    @property
    def wish(self) -> Vec2d:
        """The planar part of the stick: no longer than 1, unless a request scales it."""
        return Vec2d(*self._core.wish())

    @property
    def view(self) -> View:
        return self._core.world.view

    @property
    def time(self) -> float:
        return self._core.clock.time

    @property
    def state(self) -> str:
        """One of idle, walking, jumping and falling."""
        body = self._core.body_state
        if not body.grounded:
            return "jumping" if body.vertical > 0 else "falling"
        return "walking" if math.hypot(body.vx, body.vy) > _STANDING_STILL else "idle"

    @property
    def mode_name(self) -> str:
        return self._core.state.mode

    @property
    def mode_time(self) -> float:
        """Seconds since the active mode was entered."""
        clock = self._core.clock
        return (clock.tick - self._core.state.entered_at) / clock.rate

    @property
    def next_mode_name(self) -> str | None:
        """During `exit`, the mode that is taking over."""
        return self._modules.next_name

    @property
    def category(self) -> LocomotionCategory:
        return self._core.state.traits.category

    @property
    def animator_id(self) -> int:
        return self._core.state.traits.animator_id

    @property
    def contenders(self) -> list[Verdict]:
        """Every movement module's verdict from the last tick, in arbitration order."""
        return self._modules.verdicts()

    @property
    def config(self) -> Config:
        return self._core.settings.in_force.config

    @property
    def random(self) -> Random:
        """Seeded, and rewound with time."""
        # Frames are not ticks, so drawing must not advance it.
        return Random() if self._core.read_only_hook == "draw" else self._core.random

    @property
    def events(self) -> list[str]:
        """The names of what happened on the last tick, in order."""
        return [event.name for event in self._core.state.events]

    @property
    def is_live(self) -> bool:
        """False in a ghost, a measurement or a check, which nobody is playing."""
        return self._core.is_live

    @property
    def player(self) -> int:
        """Its number, from 0."""
        return self._core.player

    @property
    def others(self) -> list["Motor"]:
        """The other players' motors, which are read only."""
        return list(self._modules.others)

    def module(self, name: str) -> Any:
        """Return this player's instance of another module, or None if there is no such file."""
        return self._modules.instance(name)

    # Read and write

    @property
    def velocity(self) -> Vec2d:
        """On screen, relative to the ground stood on."""
        body = self._core.body_state
        return Vec2d(*body.axes.to_world(body.screen_velocity()))

    @velocity.setter
    def velocity(self, value: Point) -> None:
        body = self._act()
        body.set_screen_velocity(*body.axes.to_body(finite_pair(value, "velocity", FASTEST)))

    @property
    def planar_velocity(self) -> Vec2d:
        """Along the ground. From the side its y is 0."""
        body = self._core.body_state
        return Vec2d(body.vx, body.vy)

    @planar_velocity.setter
    def planar_velocity(self, value: Point) -> None:
        body, (x, y) = self._act(), finite_pair(value, "planar_velocity", FASTEST)
        body.vx, body.vy = x, 0.0 if self._core.world.side_view else y

    @property
    def vertical_speed(self) -> float:
        return self._core.body_state.vertical

    @vertical_speed.setter
    def vertical_speed(self, value: float) -> None:
        self._act().vertical = finite(value, "vertical_speed", FASTEST)

    @property
    def facing(self) -> Vec2d:
        return Vec2d(*self._core.state.facing)

    @facing.setter
    def facing(self, value: Point) -> None:
        self._act()
        self._core.face(*finite_pair(value, "facing"))

    @property
    def angle(self) -> float:
        """How far the body has turned, by tumbling or by `orient`, in degrees anticlockwise."""
        body = self._core.body_state
        return math.degrees(body.angle + body.axes.angle)

    @property
    def spin(self) -> float:
        """Degrees a second, anticlockwise. A body that cannot turn loses it when it moves."""
        return math.degrees(self._core.body_state.spin)

    @spin.setter
    def spin(self, value: float) -> None:
        self._act().spin = math.radians(finite(value, "spin", _FASTEST_SPIN))

    # Act once

    def walk(self, dt: float) -> None:
        """Steer as core walk does."""
        self._act()
        core_walk(self._core, max(finite(dt, "dt"), 0.0))

    def launch(self, vertical_speed: float, shaped: bool = False) -> None:
        """Leave the ground. It spends coyote time and the jump press, but no air jump.

        If `shaped`, holding and releasing jump change the arc as they change core jump's.
        """
        speed = finite(vertical_speed, "the launch speed", FASTEST)
        self._act()
        jump.launch(self._core, speed, shaped)

    def push(self, delta_velocity: Point, fade: float | None = None) -> None:
        """With `fade`, in seconds, steering cannot erase it: it dies away evenly instead."""
        change = finite_pair(delta_velocity, "a push", FASTEST)
        seconds = 0.0 if fade is None else at_least_zero(finite(fade, "fade"), "fade")
        if ticks := self._core.clock.ticks(seconds):
            pushes.add_push(self._core, self._act().axes.to_body(change), ticks)
        else:
            self.velocity += change

    def apply_impulse(self, impulse: Point, at: Point | None = None) -> None:
        """Strike the body, in N·s. Off its centre, that also spins one that can turn."""
        body, rules = self._act(), self._core.settings.in_force.body_rules
        blow = Vec2d(*finite_pair(impulse, "an impulse", 1e12))
        arm = Vec2d(*finite_pair(at, "at")) - self.center if at is not None else Vec2d.zero()
        before = body.world_velocity()
        self.velocity += blow / rules.mass
        # It is momentum that the body has, and not an effort that its legs are making.
        body.coasting = Vec2d(*body.world_velocity()) - before + body.coasting
        if rules.rotates:
            moment = capsule_moment(rules.mass, body.build.radius, body.build.spine)
            self.spin += math.degrees(arm.cross(blow) / moment)

    def kill(self) -> None:
        """Die at the end of the tick, as if by a hazard."""
        self._act()
        self._core.state.is_killed = True

    def refill_jumps(self) -> None:
        """Give the air jumps back."""
        self._act()
        self._core.state.air_jumps_used = 0

    def teleport(self, position: Point) -> None:
        """Go to `position`, or the nearest place with room. The velocity is kept."""
        self._act()
        mover, rules = self._core.mover, self._core.body_state.rules
        # What it has just asked to ignore takes up no room.
        mover.obey(copy_of(rules, ignored=self._core.settings.in_force.body_rules.ignored))
        mover.place(*self.to_body(finite_pair(position, "a teleport's position")))
        if not self.grounded:
            self._core.state.stood_at = None
        self._core.state.floor_velocity = 0.0, 0.0

    def rumble(self, strength: float, seconds: float) -> None:
        self._act()
        strength, seconds = finite(strength, "strength", 1.0), finite(seconds, "seconds", 10.0)
        self._core.state.new_rumble = max(strength, 0.0), max(seconds, 0.0)

    def watch(self, label: str, value: object) -> None:
        """Show a value in the overlay, the plots and the trace, for this tick."""
        state = self._core.state
        state.watches = {**state.watches, str(label): _plain(value)}

    def emit(self, name: str) -> None:
        """Add an event to this tick's."""
        self._act()
        if not (isinstance(name, str) and name):
            raise TypeError(f"an event's name must be text, not {name!r}")
        if name in ("die", "goal"):  # Runs and playtests are scored by these.
            raise ValueError(f"only the level can emit {name!r}; use kill(), or a goal zone")
        if len(self._core.state.new_events) >= _MOST_EVENTS:
            raise ValueError(f"a tick has room for {_MOST_EVENTS} events")
        self._core.emit(name)

    # Request: each lasts one whole tick, or `seconds`

    def override(self, key: str, value: Any, seconds: float | None = None) -> None:
        """Replace a character key, "wish" or "facing". The highest priority's override wins."""
        if key in ("wish", "facing"):
            x, y = finite_pair(value, key)
            value = x, 0.0 if self._core.world.side_view else y
        else:
            declared = self._parameter(key)
            try:
                in_range = (
                    declared.is_number and type(value) in (int, float) and math.isfinite(value)
                )
                value = declared.check(declared.clamp(value) if in_range else value)
            except ValueError as error:
                raise ValueError(f"{key} {error}") from None
        self._request("override", key, value, seconds)

    def scale(self, key: str, factor: float, seconds: float | None = None) -> None:
        """Multiply a character key, or "wish", after any override."""
        if key != "wish" and not self._parameter(key).is_number:
            raise TypeError(f"{key} is not a number, so it cannot be scaled")
        self._request("scale", key, finite(factor, f"the scale of {key}"), seconds)

    def limit_fall(self, speed: float, seconds: float | None = None) -> None:
        self._request("limit_fall", None, not_negative(abs(speed), "the fall limit"), seconds)

    def carry(self, velocity: Point, seconds: float | None = None) -> None:
        """Move the body as wind or a current does, on top of its own velocity."""
        self._request("carry", None, finite_pair(velocity, "carry", FASTEST), seconds)

    def resize(
        self, height: float | None = None, width: float | None = None, seconds: float | None = None
    ) -> None:
        """Change size with the feet still. The body grows back only when there is room."""
        for name, value in (("height", height), ("width", width)):
            if value is not None:
                self._request("resize", name, body_size(name, value), seconds)

    def ignore(self, tag: str, seconds: float | None = None) -> None:
        """Pass through solids, props and zones with this tag, such as "one_way".

        Ignoring "hazard" disarms a solid, which stays solid.
        """
        self._request("ignore", tag.lower(), None, seconds)

    def tether(self, anchor: Anchor | Point, length: float, seconds: float | None = None) -> None:
        """Keep `center` within `length` of an anchor or a point."""
        point = anchor if isinstance(anchor, Anchor) else Vec2d(*finite_pair(anchor, "anchor"))
        rope = Rope(point, max(finite(length, "a rope's length"), 0.0))
        self._request("tether", None, rope, seconds)

    def orient(self, up: Point, seconds: float | None = None) -> None:
        """Turn the body, and its gravity, so that this way is up. It needs the side view."""
        direction = finite_pair(up, "up")
        if not math.hypot(*direction) > 1e-12:
            raise ValueError("up must point somewhere, and (0, 0) does not")
        if not self._core.world.side_view:
            raise ValueError('orient needs the side view; give the module views = ("side",)')
        self._request("orient", None, axes_for(direction), seconds)

    def pose(self, angle: float = 0.0, seconds: float | None = None) -> None:
        """Draw the character turned anticlockwise by this many degrees. Only the look changes."""
        self._request("pose", None, finite(angle, "a pose's angle"), seconds)

    def _parameter(self, key: str) -> Param:
        declared = self._core.settings.parameter(key)
        if declared is None:
            raise ValueError(unknown("key", key, [*CORE_KEYS, *PRESENTATION_KEYS, "wish"]))
        return declared


class OtherMotor(Motor):
    """Another player's character, which can be read but not changed."""

    __slots__ = ()

    @property
    def input(self) -> Input:
        return Input(self._core.state, self._core.clock, self._act)

    @property
    def random(self) -> Random:
        return Random()

    def watch(self, label: str, value: object) -> None:
        self._act()

    def _act(self) -> NoReturn:
        raise RuntimeError("another player's motor is read only")


class ModuleDirectory(Protocol):
    """What a motor can tell a module about the others."""

    next_name: str | None
    others: Sequence[Motor]

    def instance(self, name: str) -> Any: ...

    def verdicts(self) -> list[Verdict]: ...


def _plain(value: object) -> Any:
    """Return a copy of a watched value that JSON can hold."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if value is None or type(value) in (bool, int, str):
        return value
    if isinstance(value, list | tuple | Anchor):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return str(value)
