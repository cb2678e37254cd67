"""Carries a module's state into a new version of its code."""

from enum import Enum
from typing import Any

from sandbox.motor.module import MovementMode
from sandbox.motor.timer import Timer
from sandbox.reloading.failure import PACKAGE_PREFIX


def is_helper(value: object) -> bool:
    """Say whether a value is an object of the user's own, or a timer, with state inside it."""
    own = type(value).__module__.startswith(PACKAGE_PREFIX) and not isinstance(value, Enum | tuple)
    # A module in another's state is a reference to it. It has a slot, and its own state.
    has_state = hasattr(value, "__dict__") and "_slot" not in vars(value)
    return (own or isinstance(value, Timer | MovementMode)) and has_state


def merge(first: dict[str, Any], current: dict[str, Any], fresh: dict[str, Any]) -> dict[str, Any]:
    """Return the `current` state, but with what is new or was never changed taken from `fresh`.

    >>> merge({"a": 1, "b": 1}, {"a": 1, "b": 5}, {"a": 2, "b": 2, "c": 2})
    {'a': 2, 'b': 5, 'c': 2}
    """
    return _merge(first, current, fresh, set())


def _merge(
    first: dict[str, Any], current: dict[str, Any], fresh: dict[str, Any], seen: set[int]
) -> dict[str, Any]:
    merged = dict(fresh)
    for name, value in current.items():
        if name in first and _same(first[name], value, set()):
            continue
        merged[name] = value
        if is_helper(value) and type(fresh.get(name)) is type(value) and id(value) not in seen:
            was = vars(first[name]) if type(first.get(name)) is type(value) else {}
            inside = _merge(was, vars(value), vars(fresh[name]), seen | {id(value)})
            vars(value).clear()
            vars(value).update(inside)
    return merged


def _same(a: Any, b: Any, seen: set[int]) -> bool:
    if a is b or id(a) in seen:
        return True
    if type(a) is not type(b):
        return False
    if is_helper(a):
        return _same(vars(a), vars(b), seen | {id(a)})
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key], seen | {id(a)}) for key in a)
    if isinstance(a, list | tuple):
        inner = seen | {id(a)}
        return len(a) == len(b) and all(_same(x, y, inner) for x, y in zip(a, b, strict=True))
    return (a == b) is True
