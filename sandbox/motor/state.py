"""All that a controller remembers from one tick to the next."""

from collections.abc import Hashable, Mapping
from enum import IntEnum
from types import MappingProxyType
from typing import Any, NamedTuple

from sandbox.levels.model import Point
from sandbox.motor.command import IDLE, Command
from sandbox.motor.traits import WALK, WALK_TRAITS, Traits
from sandbox.physics.record import Record

NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Phase(IntEnum):
    """The points of a tick at which a request can be made, in order."""

    UPDATE = 0
    HAND_OVER = 1
    MODE = 2
    BETWEEN_TICKS = 3


class RequestKey(NamedTuple):
    owner: str  # The module that asked, or "" for a program.
    kind: str
    about: Hashable


class Request(NamedTuple):
    value: Any
    lapses_at: tuple[int, Phase]  # A tick, and a point in it.


class Event(NamedTuple):
    """Something that happened on a tick."""

    name: str
    detail: Any = None  # A jump's footing, a landing's speed or a death's cause.


class FadingPush(NamedTuple):
    """A part of the body's velocity that steering cannot touch."""

    velocity: tuple[float, float, float]  # At its fullest: planar x and y, and vertical.
    share: float  # Of that, in the body's velocity now.
    ticks_left: int
    ticks: int


class ControllerState(Record):
    """A controller's whole state, apart from its body's and its modules' own attributes."""

    # Input
    command: Command = IDLE
    pressed: frozenset[str] = frozenset()
    released: frozenset[str] = frozenset()
    pressed_at: Mapping[str, int] = NOTHING  # The tick of each press that is not yet consumed.
    stick_pushed: Point | None = None  # Once the body has turned: how the stick was first pushed,
    stick_turn: float = 0.0  # and the radians by which it has been read ever since.

    # The mode
    mode: str = WALK
    entered_at: int = 0
    must_enter: bool = False  # Its `enter` has yet to run.
    traits: Traits = WALK_TRAITS
    requests: Mapping[RequestKey, Request] = NOTHING

    # Core walk and core jump
    facing: Point = (1.0, 0.0)
    target: Point | None = None  # Core walk's, if it steered on this tick.
    stood_at: int | None = None  # The last tick on the ground, until a jump spends it.
    air_jumps_used: int = 0
    launched_at: int | None = None  # When an arc began that the button still shapes.
    is_core_jump: bool = False
    let_go: bool = False
    left_ground_at: int | None = None  # The tick of the last launch, shaped or not.
    weightless_launch: float | None = None  # Its speed, if that was the last tick's, in no gravity.
    floor_velocity: Point = (0.0, 0.0)  # Of the ground that it last stood on.
    pushes: tuple[FadingPush, ...] = ()

    # What the last tick reported, and what this one has so far.
    watches: Mapping[str, Any] = NOTHING
    events: tuple[Event, ...] = ()
    new_events: tuple[Event, ...] = ()
    rumble: tuple[float, float] | None = None  # A strength, and seconds.
    is_killed: bool = False  # By a module. It dies at the end of the tick.
    new_rumble: tuple[float, float] | None = None
