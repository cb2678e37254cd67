"""What a player asks for on one tick."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pymunk import Vec2d

from sandbox.levels.model import Point
from sandbox.motor.numbers import finite, finite_pair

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
