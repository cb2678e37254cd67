"""Core jump and its kinds of forgiveness; and gravity, which shapes the arc."""

import math
from dataclasses import dataclass

from sandbox.levels.model import Point
from sandbox.motor.config import Config, FallConfig
from sandbox.motor.input import Input
from sandbox.physics.clock import Clock
from sandbox.physics.mover import Mover

DOWN = -0.5  # The stick below this is "down".


def launch_speed(height: float, fall: FallConfig, hold: float = 0.0) -> float:
    """Return the upward speed, in m/s, that peaks at `height` with the button held.

    That speed is kept for `hold` seconds, and gravity is lighter below the apex speed.

    >>> launch_speed(2.0, Config({}).fall)
    10.0
    """

    def solve(gravity: float, rise: float) -> float:  # rise = speed * hold + speed² / 2g
        return math.sqrt((gravity * hold) ** 2 + 2 * gravity * max(rise, 0)) - gravity * hold

    gentle = solve(fall.gravity * fall.apex_gravity, height)
    if gentle <= fall.apex_speed:
        return gentle
    gained_at_apex = fall.apex_speed**2 * (1 / fall.apex_gravity - 1) / (2 * fall.gravity)
    return solve(fall.gravity, height - gained_at_apex)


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
    launched_at: int | None = None  # When an arc began that the button still shapes.
    let_go: bool = False
    took_off: tuple[int, str] | None = (
        None  # Core jump's last tick, and "ground", "coyote" or "air".
    )

    def stand(self, tick: int) -> None:
        self.stood_at, self.air_jumps_used, self.launched_at = tick, 0, None

    def tick(self, mover: Mover, buttons: Input, config: Config, clock: Clock, wish: Point) -> None:
        """Answer a buffered press: drop through, jump from the ground, or jump in the air."""
        jump, fall = config.jump, config.fall
        if not jump.enabled or jump.max_jumps < 1:
            return
        if buttons.move.y < DOWN and mover.drop_through():
            self.spend(buttons)
            return
        footing = "ground" if mover.grounded else "coyote"
        if not (mover.grounded or self._in_coyote_time(clock, jump.coyote_time)):
            if self.air_jumps_used >= jump.max_jumps - 1:  # The first is from the ground.
                return
            self.air_jumps_used += 1
            footing = "air"
        self.took_off = clock.tick, footing
        speed = launch_speed(jump.height, fall, clock.ticks(jump.hold_time) * clock.dt)
        speed += jump.run_bonus * max(math.hypot(mover.vx, mover.vy) - jump.run_bonus_from, 0)
        mover.vx += wish[0] * jump.forward_boost
        mover.vy += wish[1] * jump.forward_boost
        self.launch(mover, buttons, speed, shaped_from=clock.tick)

    def launch(self, mover: Mover, buttons: Input, speed: float, shaped_from: int | None) -> None:
        mover.vertical = speed
        mover.leave_ground()
        self.spend(buttons)
        self.launched_at, self.let_go = shaped_from, False

    def gravity(
        self, speed: float, held: bool, config: Config, limit: float, clock: Clock
    ) -> tuple[float, float]:
        """Return what this tick adds to the height and to the vertical speed."""
        if self.launched_at is None:
            return free_fall(speed, clock.dt, config.fall, limit)
        jump, age = config.jump, clock.tick - self.launched_at
        self.let_go = self.let_go or (not held and age > 0)
        if speed > 0 and not self.let_go and age < clock.ticks(jump.hold_time):
            return 0.0, 0.0
        if held:
            return free_fall(speed, clock.dt, config.fall, limit, hangs=True)
        cut = min(jump.release_speed - speed, 0.0)
        sag, gain = free_fall(speed + cut, clock.dt, config.fall, limit, jump.release_gravity)
        return sag + cut * clock.dt, gain + cut

    def spend(self, buttons: Input) -> None:
        """Use up the press and coyote time."""
        buttons.consume("jump")
        self.stood_at = self.launched_at = None

    def _in_coyote_time(self, clock: Clock, seconds: float) -> bool:
        return self.stood_at is not None and clock.tick - self.stood_at <= clock.ticks(seconds)
