"""The figures that an engine's controller asks for, which a character holds only implicitly."""

import math
from typing import NamedTuple

from sandbox.motor.config import Config
from sandbox.motor.jump import launch_speed
from sandbox.motor.walk import smoothing
from sandbox.physics.clock import Clock


class Derived(NamedTuple):
    amount: float
    unit: str
    help: str


def derive(config: Config, tick_rate: int, up: int) -> dict[str, Derived]:
    """Return them in metres. Velocities and gravities are along y, on which `up` is 1 or -1."""
    clock = Clock(tick_rate)
    body, walk, jump, fall = config.body, config.walk, config.jump, config.fall
    hold_ticks = clock.ticks(jump.hold_time)
    take_off = launch_speed(jump.height, fall, hold_ticks * clock.dt)
    gravity = -up * fall.gravity
    in_air = walk.air_control if jump.enabled else 1.0
    figures = {
        "up": (up, "", "The sign of y upwards."),
        "jump_velocity": (up * take_off, "m/s", "Signed. Take-off from standing."),
        "release_velocity": (up * jump.release_speed, "m/s", "Signed. Fastest rise once let go."),
        "max_fall_velocity": (-up * fall.max_speed, "m/s", "Signed. Fastest fall."),
        "gravity": (gravity, "m/s²", "Signed. Rising with the button held."),
        "released_gravity": (gravity * jump.release_gravity, "m/s²", "Signed. Rising, let go."),
        "falling_gravity": (gravity * fall.multiplier, "m/s²", "Signed. On the way down."),
        "air_speed": (walk.speed * in_air, "m/s", "The speed aimed for in the air."),
        "air_sprint_speed": (walk.sprint_speed * in_air, "m/s", "The same, with sprint held."),
        "smoothing": (smoothing(walk.accel_lerp, clock.dt), "", "walk.accel_lerp for one tick."),
        "coyote_ticks": (clock.ticks(jump.coyote_time), "ticks", "jump.coyote_time, as it acts."),
        "buffer_ticks": (clock.ticks(jump.buffer_time), "ticks", "jump.buffer_time, as it acts."),
        "hold_ticks": (hold_ticks, "ticks", "jump.hold_time, as it acts."),
        "capsule_radius": (min(body.width, body.height) / 2, "m", "Of the upright collider."),
        "max_slope_radians": (math.radians(body.max_slope), "rad", "The steepest floor."),
    }
    return {key: Derived(*figure) for key, figure in figures.items()}
