"""Pushes that fade. Each is taken out of the velocity while the mode steers, and then put back."""

from sandbox.levels.model import Point
from sandbox.motor.core import MotorCore
from sandbox.motor.state import FadingPush, Phase
from sandbox.physics.collider import slide
from sandbox.physics.state import BodyState

MOST_PUSHES = 1000


def add_push(core: MotorCore, push: Point, ticks: int) -> None:
    """`push` is in the body's axes. An upward part is gravity's to slow, if there is gravity."""
    body, (x, y) = core.body_state, push
    if len(core.state.pushes) >= MOST_PUSHES:
        raise ValueError(f"no more than {MOST_PUSHES:,} pushes can be fading at once")
    velocity = (x, 0.0, y * body.weightless) if body.side_view else (x, y, 0.0)
    if body.side_view and y and not body.weightless:
        vx, vy = body.screen_velocity()
        body.set_screen_velocity(vx, vy + y)
    share = 0.0 if core.requests.phase is Phase.MODE else 1.0  # The others are out just now.
    core.state.pushes += (FadingPush(velocity, share, ticks, ticks),)
    _add(body, velocity, share)


def take_out(core: MotorCore) -> None:
    body, kept = core.body_state, []
    for push in core.state.pushes:
        push = push._replace(velocity=_after_contacts(core, push))
        _add(body, push.velocity, -push.share)
        kept += [push] if push.ticks_left else []
    core.state.pushes = tuple(kept)


def put_back(core: MotorCore) -> None:
    """The share is that of the middle of the tick, so that every tick rate goes as far."""
    core.state.pushes = tuple(
        push._replace(share=(push.ticks_left - 0.5) / push.ticks, ticks_left=push.ticks_left - 1)
        for push in core.state.pushes
    )
    for push in core.state.pushes:
        _add(core.body_state, push.velocity, push.share)


def _after_contacts(core: MotorCore, push: FadingPush) -> tuple[float, float, float]:
    """Whatever stopped the body has stopped that part of the push for good."""
    body, (x, y, vertical) = core.body_state, push.velocity
    if push.share < 1 and body.impact:  # One that is new has met nothing yet.
        nx, ny = body.impact.normal
        if not body.side_view:
            x, y = slide(x, y, nx, ny)
        elif abs(nx) > 0.01 and ny < body.rules.walkable and x * nx < 0:
            x = 0.0
        elif vertical * ny < 0:
            vertical = 0.0
    return x, y, vertical


def _add(body: BodyState, velocity: tuple[float, float, float], share: float) -> None:
    body.vx += velocity[0] * share
    body.vy += velocity[1] * share
    body.vertical += velocity[2] * share
