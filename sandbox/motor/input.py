"""What a player asks for on one tick, and what modules can learn from a run of those."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.motor.numbers import finite, finite_pair
from sandbox.physics.clock import Clock

HELD_FROM = 0.5  # An analogue action counts as held from this value up.

_NONE: frozenset[str] = frozenset()
_ZERO = Vec2d(0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Binding:
    """An action's default key and pad button, in SDL's names: `Binding(key="x", pad="x")`."""

    key: str | None = None
    pad: str | None = None


CORE_ACTIONS = {
    "jump": Binding(key="space", pad="a"),
    "sprint": Binding(key="left shift", pad="rightshoulder"),
}
DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class _Values(dict[str, float]):
    """A dict that stays as it was made, so that a command can be hashed and shared."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _Values, (dict(self),)

    def _refuse(self, *args: object, **kwargs: object) -> Any:
        raise TypeError("a Command cannot be changed")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


_NO_VALUES = _Values()


@dataclass(frozen=True, init=False)
class Command:
    """One tick of input. A new hold is a press; `pressed` adds taps too short to be held."""

    move: Vec2d = _ZERO
    held: frozenset[str] = _NONE
    aim: Vec2d = _ZERO
    values: Mapping[str, float] = _NO_VALUES
    pressed: frozenset[str] = _NONE

    def __init__(
        self,
        move: Point = _ZERO,
        held: Iterable[str] = (),
        aim: Point | None = None,
        values: Mapping[str, float] | None = None,
        pressed: Iterable[str] = (),
    ) -> None:
        fields = vars(self)
        fields["move"] = Vec2d(*finite_pair(move, "move"))
        if aim is not None:
            fields["aim"] = Vec2d(*finite_pair(aim, "aim"))
        if held:
            fields["held"] = _names(held)
        if pressed:
            fields["pressed"] = _names(pressed)
        if values:
            fields["values"] = _Values({name: finite(v, name) for name, v in values.items()})
            fields["held"] = self.held | {name for name, v in values.items() if v >= HELD_FROM}


def _names(actions: Iterable[str]) -> frozenset[str]:
    return frozenset((actions,) if isinstance(actions, str) else actions)


IDLE = Command()


class Input:
    """`motor.input`: the stick and the buttons on this tick."""

    __slots__ = ("_clock", "_command", "_may_change", "_pressed", "_pressed_at", "_released")

    def __init__(self, clock: Clock, may_change: Callable[[], None]) -> None:
        self._clock = clock
        self._may_change = may_change  # It raises if not.
        self._command = IDLE
        self._pressed = self._released = _NONE
        self._pressed_at: dict[str, int] = {}

    @property
    def move(self) -> Vec2d:
        """The stick as it is, both axes, in either view."""
        return self._command.move

    @property
    def aim(self) -> Vec2d:
        """Where the player is pointing; zero if nowhere."""
        return self._command.aim

    def held(self, action: str) -> bool:
        return action in self._command.held

    def pressed(self, action: str) -> bool:
        """Whether the button went down on this tick, and nothing has consumed that."""
        return action in self._pressed

    def released(self, action: str) -> bool:
        return action in self._released

    def value(self, action: str) -> float:
        """How far a trigger is pulled; 0 or 1 for a button."""
        return self._command.values.get(action, float(action in self._command.held))

    def buffered(self, action: str, seconds: float) -> bool:
        """Whether the button went down now or within `seconds`, and nothing has consumed that."""
        pressed_at = self._pressed_at.get(action)
        return pressed_at is not None and self._clock.tick - pressed_at <= self._clock.ticks(
            seconds
        )

    def consume(self, action: str) -> None:
        """Hide the press from everything that asks later. The hold stays."""
        self._may_change()
        self._pressed -= {action}
        self._pressed_at.pop(action, None)


class InputFeed(Input):
    """The motor's side of the input, which modules have no use for."""

    __slots__ = ()

    def advance(self, command: Command) -> None:
        before, self._command = self._command, command
        if command.pressed or command.held != before.held:
            self._pressed = command.pressed | (command.held - before.held)
            self._released = (before.held | command.pressed) - command.held
            self._pressed_at.update(dict.fromkeys(self._pressed, self._clock.tick))
        else:
            self._pressed = self._released = _NONE

    def forget_presses(self) -> None:
        self._pressed_at.clear()

    def save(self) -> tuple[Any, ...]:
        return self._command, self._pressed, self._released, dict(self._pressed_at)

    def restore(self, state: tuple[Any, ...]) -> None:
        self._command, self._pressed, self._released, self._pressed_at = state
