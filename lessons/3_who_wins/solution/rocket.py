from sandbox import Binding, Decline, LocomotionCategory, Motor, MovementModule


class Rocket(MovementModule):
    """Hold C to fly ahead."""

    priority = 5
    category = LocomotionCategory.FLYING
    actions = {"rocket": Binding(key="c", pad="y")}

    def wants_control(self, motor: Motor) -> bool | Decline:
        return motor.input.held("rocket") or Decline("button not held")

    def tick(self, motor: Motor, dt: float) -> None:
        motor.velocity = motor.facing * 5 + (0, 1)

    def can_transition_to(self, other: MovementModule) -> bool:
        """The veto. It is asked only while this mode is active and still wants control."""
        return False
