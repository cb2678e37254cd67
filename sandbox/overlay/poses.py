"""The character's poses. An `animator_id` picks one; any other id gets its category's.

Lengths are for a figure 1.8 m tall that faces along x. Feet are measured from the ground under
it, and hands from its shoulders.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from sandbox.levels.model import Point
from sandbox.motor.traits import LocomotionCategory


class Pose(NamedTuple):
    hip: float = 0.78
    lean: float = 0.0  # Degrees forward.
    front_foot_x: float = 0.13
    front_foot_y: float = 0.0
    back_foot_x: float = -0.13
    back_foot_y: float = 0.0
    front_hand_x: float = 0.1
    front_hand_y: float = -0.5
    back_hand_x: float = -0.1
    back_hand_y: float = -0.5
    dust: float = 0.0  # Puffs a second at the feet.

    @property
    def feet(self) -> tuple[Point, Point]:
        return (self.front_foot_x, self.front_foot_y), (self.back_foot_x, self.back_foot_y)

    @property
    def hands(self) -> tuple[Point, Point]:
        return (self.front_hand_x, self.front_hand_y), (self.back_hand_x, self.back_hand_y)


class Motion(NamedTuple):
    state: str
    speed: float
    stride: float  # Radians through the walking cycle, which goes with distance.
    time: float


def _on_foot(motion: Motion) -> Pose:
    if motion.state == "jumping":
        return Pose(0.8, 6, 0.28, 0.34, -0.2, 0.04, 0.3, 0.36, -0.34, -0.3)
    if motion.state == "falling":
        return Pose(0.8, -3, 0.2, 0.06, -0.22, 0.2, 0.42, 0.16, -0.42, 0.2)
    if motion.state == "idle":
        return Pose(hip=0.77 + 0.012 * math.sin(2.4 * motion.time))
    effort = min(motion.speed / 8, 1.2)
    swing, lift = (
        math.sin(motion.stride) * (0.2 + 0.32 * effort),
        math.cos(motion.stride) * (0.1 + 0.26 * effort),
    )
    hang = -0.46 + 0.16 * effort
    return Pose(
        0.76 - 0.08 * effort + 0.12 * abs(lift), 15 * effort,
        swing, max(lift, 0), -swing, max(-lift, 0),
        0.08 - 0.8 * swing, hang, 0.08 + 0.8 * swing, hang,
        dust=10 if motion.speed > 7.5 else 0,
    )  # fmt: skip


def _charge(motion: Motion) -> Pose:
    pose = _on_foot(motion)
    return pose._replace(lean=pose.lean * 1.7)


def _swim(motion: Motion) -> Pose:
    beat, effort = 6 * motion.time, min(motion.speed / 3, 1)
    kick, reach = 0.16 * math.sin(1.5 * beat), 0.22 * math.cos(beat)
    return Pose(
        0.85, 8 + 50 * effort,
        kick - 0.55 * effort, 0.14 + 0.36 * effort + kick,
        -kick - 0.55 * effort, 0.14 + 0.36 * effort - kick,
        0.3 + reach, 0.16 * math.sin(beat) - 0.08, 0.3 - reach, -0.16 * math.sin(beat) - 0.08,
    )  # fmt: skip


def _climb(motion: Motion) -> Pose:
    reach = 0.16 * math.sin(motion.stride)
    return Pose(0.78, 0, 0.2, 0.2 + reach, 0.18, 0.2 - reach, 0.28, 0.3 - reach, 0.28, 0.3 + reach)


def _soar(motion: Motion) -> Pose:
    tilt = min(motion.speed / 8, 1)
    return Pose(
        0.84,
        40 * tilt,
        -0.4 * tilt,
        0.08 + 0.2 * tilt,
        -0.14 - 0.4 * tilt,
        0.3,
        0.2 + 0.3 * tilt,
        0.48 - 0.2 * tilt,
        -0.24,
        -0.4,
    )


def _held(*values: float) -> Callable[[Motion], Pose]:
    return lambda motion: Pose(*values)


# Each row has `Pose`'s fields in order: hip, lean, two feet, two hands, and dust.
_TUCK = _held(0.62, 38, 0.26, 0.34, 0.16, 0.3, 0.14, -0.36, 0.06, -0.36)
_BY_ID: dict[int, Callable[[Motion], Pose]] = {
    0: _on_foot,
    1: _charge,
    2: _charge,
    10: _swim,
    11: _held(0.58, -12, 0.4, 0, -0.12, 0, 0.46, 0.06, -0.46, 0.1, 30),  # Surfing.
    12: _held(0.56, -26, 0.5, 0, 0.08, 0, 0.36, 0.26, -0.48, -0.04, 60),  # Heels dug in.
    13: _TUCK,
    14: _held(0.7, -8, 0.12, 0.1, -0.24, 0.3, 0.36, -0.2, -0.26, 0.42, 14),  # Back to a wall.
    21: _held(0.8, 2, 0.2, 0.16, 0.04, 0.02, 0.36, 0.5, 0.3, 0.5),  # Hands on an edge.
    23: _held(0.8, 0, 0.22, 0.14, -0.2, 0.1, 0.1, 0.54, -0.36, -0.24),  # One hand on a rope.
    24: _held(0.8, -8, 0.3, 0.3, 0.2, 0.22, 0.1, 0.6, 0.04, 0.6),  # Both hands on a line.
    31: _TUCK,
    32: _TUCK,
    33: _held(0.4, -6, 0.5, 0.1, 0.5, 0.1, 0.46, -0.9, 0.46, -0.9),  # At the wheel.
    20: _held(0.82, 4, -0.04, 0.05, -0.2, 0.14, 0.26, 0.48, -0.26, 0.48),  # Hanging from the hands.
}
_BY_CATEGORY = {
    LocomotionCategory.SWIMMING: _swim,
    LocomotionCategory.CLIMBING: _climb,
    LocomotionCategory.FLYING: _soar,
}


def choose_pose(animator_id: int, category: LocomotionCategory, motion: Motion) -> Pose:
    if animator_id in _BY_ID and (animator_id or category not in _BY_CATEGORY):
        return _BY_ID[animator_id](motion)
    if category in _BY_CATEGORY:
        return _BY_CATEGORY[category](motion)
    arms = math.radians(animator_id % 7 * 20 - 40)  # Each new id holds its arms its own way.
    x, y = 0.5 * math.cos(arms), 0.5 * math.sin(arms)
    return _on_foot(motion)._replace(front_hand_x=x, front_hand_y=y, back_hand_x=-x, back_hand_y=y)
