"""Tells quickly that a module's attributes are as they were, so that they need no new copy.

The window takes a snapshot on every tick, and on most ticks most modules change nothing.
Comparing takes about a tenth of the time of copying.
"""

from enum import Enum
from operator import is_
from typing import Any, NamedTuple, Self

from pymunk import Vec2d

from sandbox.motor.timer import Timer

_IMMUTABLE = {bool, int, float, str, type(None), Vec2d}


class Fingerprint(NamedTuple):
    attributes: dict[str, Any]
    timers: list[tuple[Timer, object]]  # Each with its span, which is all that changes in one.

    @classmethod
    def of(cls, attributes: dict[str, Any]) -> Self | None:
        """Return None if any value could change unseen, as a list can."""
        timers: list[tuple[Timer, object]] = []
        for name, value in attributes.items():
            if type(value) is Timer:
                timers.append((value, value._span))
            elif not (type(value) in _IMMUTABLE or name == "_slot" or isinstance(value, Enum)):
                return None
        return cls(attributes.copy(), timers)

    def matches(self, attributes: dict[str, Any]) -> bool:
        before, timers = self
        for timer, span in timers:
            if timer._span is not span:
                return False
        # By identity, since 1 equals True. Only then is it safe to compare the names too.
        return all(map(is_, before.values(), attributes.values())) and before == attributes
