"""What modules have asked of the motor for a while, and what that comes to."""

import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import inf
from typing import Any

from sandbox.levels.model import Point
from sandbox.physics.clock import Clock
from sandbox.physics.rope import Rope

# Places within a tick. The update of the nth module is place n. A request lapses when its own
# place comes round again, so it is felt by every step of the tick exactly once.
HAND_OVER, MODE, BETWEEN_TICKS = sys.maxsize - 2, sys.maxsize - 1, sys.maxsize
_LARGEST_SCALE = 10_000.0  # Keeps every product finite.

Key = tuple[str, str, Hashable]  # The module that asked, the kind of request, and what about.
Expiry = tuple[int, int]  # A tick, and a place in it.


@dataclass(slots=True)
class Granted:
    overrides: dict[str, Any] = field(default_factory=dict)
    scales: dict[str, float] = field(default_factory=dict)
    size: dict[str, float] = field(default_factory=dict)
    fall_limit: float = inf
    carry: Point = (0.0, 0.0)
    ignored: frozenset[str] = frozenset()
    rope: Rope | None = None
    pose_angle: float = 0.0


class Requests:
    __slots__ = ("_clock", "_owner", "_place", "_until", "changed", "live")

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._until: dict[Key, Expiry] = {}
        self.live: dict[Key, Any] = {}
        self.changed = False
        self.listen_to("", BETWEEN_TICKS)

    def listen_to(self, owner: str, place: int) -> None:
        """Take the requests that follow as this module's, made at this place in the tick."""
        self._owner, self._place = owner, place

    def add(self, kind: str, about: Hashable, value: object, seconds: float | None) -> None:
        key = self._owner, kind, about
        ticks = 1 if seconds is None else max(self._clock.ticks(seconds), 1)
        if self._place == BETWEEN_TICKS:  # The clock has already moved on.
            ticks -= 1
        self._until[key] = self._clock.tick + ticks, self._place
        self.live[key] = value
        self.changed = True

    def lapse(self, place: int) -> None:
        """Drop those whose time is up at this place in the tick."""
        if self.live:
            now = self._clock.tick, place
            self._drop([key for key, until in self._until.items() if until <= now])

    def cancel(self, owner: str | None = None) -> None:
        """Drop one module's requests, or everyone's."""
        self._drop([key for key in self.live if owner in (None, key[0])])

    def _drop(self, keys: list[Key]) -> None:
        for key in keys:
            del self.live[key], self._until[key]
            self.changed = True

    def grant(self, priority_of: Callable[[str], float]) -> Granted:
        """Combine them. Where only one can hold, it is the highest priority's, then by name."""
        granted = Granted()
        by_name = sorted(self.live, key=lambda key: key[0], reverse=True)
        for key in sorted(by_name, key=lambda key: priority_of(key[0])):
            (_, kind, about), value = key, self.live[key]
            match kind:
                case "override":
                    granted.overrides[str(about)] = value
                case "scale":
                    scale = granted.scales.get(str(about), 1.0) * value
                    granted.scales[str(about)] = min(max(scale, -_LARGEST_SCALE), _LARGEST_SCALE)
                case "resize":
                    granted.size[str(about)] = value
                case "limit_fall":
                    granted.fall_limit = min(granted.fall_limit, value)
                case "carry":
                    granted.carry = granted.carry[0] + value[0], granted.carry[1] + value[1]
                case "ignore":
                    granted.ignored |= {str(about)}
                case "tether":
                    granted.rope = value
                case "pose":
                    granted.pose_angle = value
        return granted

    def save(self) -> tuple[dict[Key, Any], dict[Key, Expiry]]:
        return self.live, self._until

    def restore(self, state: tuple[dict[Key, Any], dict[Key, Expiry]]) -> None:
        self.live, self._until = state
        self.changed = True
