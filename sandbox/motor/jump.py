"""Core jump and its kinds of forgiveness; and gravity, which shapes the arc."""

import math
from dataclasses import dataclass

from sandbox.motor.config import Config, FallConfig
from sandbox.motor.input import Input
from sandbox.physics.clock import Clock
from sandbox.physics.mover import Mover

DOWN = -0.5  # The stick below this is "down".


def launch_speed(height: float, gravity: float, apex_speed: float = 0, apex: float = 1) -> float:
    """Return the upward speed, in m/s, that peaks at `height`.

    Below `apex_speed`, gravity is multiplied by `apex`.

    >>> launch_speed(height=2.0, gravity=25.0)
    10.0
    """
    energy = 2 * gravity * height
    if energy * apex <= apex_speed**2:
        return math.sqrt(energy * apex)
    return math.sqrt(energy - apex_speed**2 / apex + apex_speed**2)


def free_fall(
    speed: float, dt: float, fall: FallConfig, limit: float, rising: float = 1, hangs: bool = False
) -> tuple[float, float]:
    """Return what gravity adds in `dt`, to the height and to the vertical speed.

    Gravity changes at certain speeds. Each stretch between them is an exact parabola, so the
    tick rate makes no difference. `rising` multiplies it on the way up.

    >>> free_fall(10.0, 0.5, Config({}).fall, limit=40)
    (-3.125, -12.5)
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
            return height - start * dt, speed - gravity * left - start
        time = (speed - until) / gravity
        height, left, speed = height + (speed + until) / 2 * time, left - time, until
    return height - limit * left - start * dt, -limit - start


@dataclass(slots=True)
class Jump:
    stood_at: int | None = None  # The last tick on the ground, until a jump spends it.
    air_jumps_used: int = 0
    in_flight: bool = False  # Whether the button still shapes this arc.

    def stand(self, tick: int) -> None:
        self.stood_at, self.air_jumps_used, self.in_flight = tick, 0, False

    def tick(self, mover: Mover, buttons: Input, config: Config, clock: Clock) -> None:
        """Answer a buffered press: drop through, jump from the ground, or jump in the air."""
        jump, fall = config.jump, config.fall
        if not jump.enabled or jump.max_jumps < 1:
            return
        if buttons.move.y < DOWN and mover.drop_through():
            self.spend(buttons)
            return
        if not (mover.grounded or self._in_coyote_time(clock, jump.coyote_time)):
            if self.air_jumps_used + 2 > jump.max_jumps:
                return
            self.air_jumps_used += 1
        speed = launch_speed(jump.height, fall.gravity, fall.apex_speed, fall.apex_gravity)
        self.launch(mover, buttons, speed)
        self.in_flight = True

    def launch(self, mover: Mover, buttons: Input, speed: float) -> None:
        mover.vertical = speed
        mover.leave_ground()
        self.spend(buttons)

    def spend(self, buttons: Input) -> None:
        """Use up the press and coyote time."""
        buttons.consume("jump")
        self.stood_at, self.in_flight = None, False

    def _in_coyote_time(self, clock: Clock, seconds: float) -> bool:
        return self.stood_at is not None and clock.tick - self.stood_at <= clock.ticks(seconds)
