"""What a file in `modules/` is written against."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Protocol

from sandbox.motor.command import Binding
from sandbox.motor.motor import Motor
from sandbox.motor.parameters import HasParameters
from sandbox.motor.pen import Pen
from sandbox.motor.traits import FEELS_GRAVITY, LocomotionCategory


class _Slot(Protocol):
    """What a module knows of the slot that holds it."""

    name: str

    @property
    def active(self) -> bool: ...


class Decline:
    """A "no" from `wants_control`, with a reason for the overlay."""

    __slots__ = ("reason",)

    def __init__(self, reason: str = "") -> None:
        self.reason = reason

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"Decline({self.reason!r})"


class _Derived:
    """A default worked out from the instance, which a class or an instance may replace."""

    def __init__(self, derive: Any) -> None:
        self._derive = derive

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self._derive(instance)


class MovementMode(HasParameters):
    """The part of a module that acts. Most modules are their own mode."""

    category: LocomotionCategory = LocomotionCategory.GROUNDED
    animator_id: int = 0
    allows_jump: bool = _Derived(lambda mode: mode.category in FEELS_GRAVITY)  # type: ignore[assignment]

    def enter(self, motor: Motor) -> None:
        """Run once on taking control, before core jump."""

    def tick(self, motor: Motor, dt: float) -> None:
        """Set the velocity for this tick. The motor adds gravity and does the collision."""
        raise NotImplementedError(f"{type(self).__name__} has no tick(self, motor, dt)")

    def exit(self, motor: Motor) -> None:
        """Run once on losing control, for whatever reason."""

    def can_transition_to(self, other: MovementModule) -> bool:
        """Return False to keep control from a module of higher priority."""
        return True


class Module(HasParameters):
    """What movement modules and modifiers share."""

    priority: float = 0
    enabled: bool = True
    needs: Collection[str] = ()
    views: Collection[str] = ("side", "top-down")
    actions: Mapping[str, Binding] = {}

    _slot: _Slot

    @property
    def name(self) -> str:
        """The name of its file."""
        return self._slot.name

    def update(self, motor: Motor, dt: float) -> None:
        """Run on every tick, in control or not: cooldowns, charges, requests."""

    def draw(self, motor: Motor, pen: Pen) -> None:
        """Draw in the world, with the overlay on or off."""


class MovementModule(Module, MovementMode):
    """A way of moving that detects its own moment and takes control by priority."""

    mode: MovementMode = _Derived(lambda module: module)  # type: ignore[assignment]

    @property
    def active(self) -> bool:
        """Whether it is in control."""
        return self._slot.active

    def wants_control(self, motor: Motor) -> bool | Decline:
        """Say whether this is its moment. It is asked on every tick and must change nothing."""
        raise NotImplementedError(f"{type(self).__name__} has no wants_control(self, motor)")


class Modifier(Module):
    """Never takes control, and stacks with any mode through requests."""
