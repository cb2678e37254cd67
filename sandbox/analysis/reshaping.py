"""From a jump's shape back to its keys: what a drag of its apex or its landing should change."""

from collections.abc import Callable

from sandbox.motor.config import CORE_KEYS, Config, Tuning
from sandbox.motor.gravity import free_fall
from sandbox.motor.jump import launch_speed

_LONGEST = 20.0  # s


def air_times(tuning: Tuning) -> tuple[float, float]:
    """Return how long a held jump takes to rise, and to fall back.

    >>> [round(time, 3) for time in air_times({"jump.height": 2.0, "fall.gravity": 25.0})]
    [0.4, 0.4]
    """
    jump, fall = (config := Config(tuning)).jump, config.fall
    speed, limit = launch_speed(jump.height, fall, jump.hold_time), fall.max_speed
    rise = _when(lambda t: speed + free_fall(speed, t, fall, limit, hangs=True).gravity_dv <= 0)
    drop = _when(lambda t: free_fall(0.0, t, fall, limit, hangs=True).gravity_dy <= -jump.height)
    return jump.hold_time + rise, drop


def _when(has_happened: Callable[[float], bool]) -> float:
    early, late = 0.0, _LONGEST
    for _ in range(20):
        middle = (early + late) / 2
        early, late = (early, middle) if has_happened(middle) else (middle, late)
    return late


def reshaped(tuning: Tuning, height: float, rise: float, drop: float) -> dict[str, float]:
    """Return the keys that multiply a jump's height, its time to rise and its time to fall.

    >>> reshaped({}, height=1, rise=2, drop=2)
    {'fall.gravity': 6.25}
    """
    before = {key: tuning.get(key, CORE_KEYS[key].default) for key in _KEYS}
    keys = before | {"jump.height": _within("jump.height", before["jump.height"] * height)}
    wanted_rise, wanted_drop = (a * b for a, b in zip(air_times(tuning), (rise, drop), strict=True))
    # A time goes as one over the root of gravity, but for the hang at the apex. So home in.
    for _ in range(5):
        slow = air_times({**tuning, **keys})[0] / wanted_rise
        keys["fall.gravity"] = _within("fall.gravity", keys["fall.gravity"] * slow**2)
        slow = air_times({**tuning, **keys})[1] / wanted_drop
        keys["fall.multiplier"] = _within("fall.multiplier", keys["fall.multiplier"] * slow**2)
    rounded = {key: rounded_key(key, value) for key, value in keys.items()}
    return {
        key: value for key, value in rounded.items() if abs(value - before[key]) > 0.004 * value
    }


_KEYS = "jump.height", "fall.gravity", "fall.multiplier"


def _within(key: str, value: float) -> float:
    """Keep to a range from which the handle can be dragged back."""
    low, high = {"jump.height": (0.1, 50), "fall.gravity": (1, 1000)}.get(key, (0.1, 10))
    return min(max(value, low), high)


def rounded_key(key: str, value: float) -> float:
    return CORE_KEYS[key].clamp(float(f"{value:.3g}"))
