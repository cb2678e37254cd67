from sandbox import Decline, LocomotionCategory, Motor, MovementModule, param


class Glide(MovementModule):
    """Hold jump while falling to drift down."""

    priority = 10
    category = LocomotionCategory.AIRBORNE  # The motor adds gravity after tick.
    animator_id = 20

    fall_speed = param(2.0, min=0.5, max=10, unit="m/s", help="Fastest descent.")

    def wants_control(self, motor: Motor) -> bool | Decline:
        if motor.grounded or motor.vertical_speed > 0:
            return Decline("not falling")
        return motor.input.held("jump") or Decline("jump not held")

    def tick(self, motor: Motor, dt: float) -> None:
        motor.walk(dt)
        motor.limit_fall(self.fall_speed)
