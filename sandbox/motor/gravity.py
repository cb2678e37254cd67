"""Gravity, and the ways in which the jump button shapes an arc."""

from sandbox.motor.config import FallConfig
from sandbox.motor.core import MotorCore
from sandbox.physics.rules import NO_FALL, Fall


def gravity(core: MotorCore) -> Fall:
    """Return what gravity adds on this tick, to the height and to the vertical speed."""
    state, body, config, clock = (
        core.state,
        core.body_state,
        core.settings.in_force.config,
        core.clock,
    )
    if body.rules.kind == "unassisted" and body.side_view:  # Pymunk makes it fall.
        if state.launched_at is not None and not core.input.held("jump"):
            body.vertical = min(body.vertical, config.jump.release_speed)
        return NO_FALL
    limit = min(config.fall.max_speed, body.rules.fall_limit)
    if state.launched_at is None:
        return free_fall(body.vertical, clock.dt, config.fall, limit)

    held, age = core.input.held("jump"), clock.tick - state.launched_at
    state.let_go = state.let_go or (not held and age > 0)
    if body.vertical > 0 and not state.let_go and age < clock.ticks(config.jump.hold_time):
        return NO_FALL
    if held:
        return free_fall(body.vertical, clock.dt, config.fall, limit, hangs=True)
    cut = min(config.jump.release_speed - body.vertical, 0.0)
    dy, dv = free_fall(
        body.vertical + cut, clock.dt, config.fall, limit, config.jump.release_gravity
    )
    return Fall(dy + cut * clock.dt, dv + cut)


def free_fall(
    speed: float, dt: float, fall: FallConfig, limit: float, rising: float = 1, hangs: bool = False
) -> Fall:
    """Return what gravity adds in `dt`, to the height and to the vertical speed.

    Gravity changes at certain speeds. Each stretch between them is an exact parabola, so the
    tick rate makes no difference. `rising` multiplies it on the way up.

    >>> from sandbox import Config
    >>> free_fall(10.0, 0.5, Config({}).fall, limit=40)
    Fall(gravity_dy=-3.125, gravity_dv=-12.5)
    """
    apex = fall.apex_speed if hangs else 0.0
    start, height, left = speed, 0.0, dt
    while speed > -limit:
        gravity = fall.gravity * (rising if speed > 0 else fall.multiplier)
        until = apex if speed > apex else -limit
        if -apex < speed <= apex:
            gravity, until = gravity * fall.apex_gravity, 0.0 if speed > 0 else max(-apex, -limit)
        if speed - gravity * left >= until:
            height += (speed - gravity * left / 2) * left
            return Fall(height - start * dt, speed - gravity * left - start)
        time = (speed - until) / gravity
        height, left, speed = height + (speed + until) / 2 * time, left - time, until
    return Fall(height - limit * left - start * dt, -limit - start)
