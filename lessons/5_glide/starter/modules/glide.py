from sandbox import Decline, LocomotionCategory, Motor, MovementModule, param


class Glide(MovementModule):
    """Hold jump while falling to drift down."""

    priority = 10
    category = LocomotionCategory.AIRBORNE  # The motor adds gravity after tick.
    animator_id = 20

    fall_speed = param(2.0, min=0.5, max=10, unit="m/s", help="Fastest descent.")

    def wants_control(self, motor: Motor) -> bool | Decline:
        # Return True when this is its moment. You can read:
        #     motor.grounded, motor.vertical_speed (up is positive), motor.input.held("jump")
        return Decline("not written yet")

    def tick(self, motor: Motor, dt: float) -> None:
        # motor.walk(dt) steers as walking does.
        # motor.limit_fall(speed) caps the descent for this tick.
        pass
