from sandbox import Binding, Decline, LocomotionCategory, Motor, MovementModule


class Lift(MovementModule):
    """Hold X to rise."""

    priority = 10
    category = LocomotionCategory.FLYING
    actions = {"lift": Binding(key="x", pad="x")}

    def wants_control(self, motor: Motor) -> bool | Decline:
        return motor.input.held("lift") or Decline("button not held")

    def tick(self, motor: Motor, dt: float) -> None:
        motor.velocity = 0, 3
