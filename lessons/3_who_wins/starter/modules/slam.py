from sandbox import Binding, Decline, LocomotionCategory, Motor, MovementModule


class Slam(MovementModule):
    """Hold Z to go straight down."""

    priority = 20
    category = LocomotionCategory.FLYING
    actions = {"slam": Binding(key="z", pad="b")}

    def wants_control(self, motor: Motor) -> bool | Decline:
        return motor.input.held("slam") or Decline("button not held")

    def tick(self, motor: Motor, dt: float) -> None:
        motor.velocity = 0, -8
