from sandbox import Modifier, Motor, param


class Mud(Modifier):
    """Slow going, in a zone tagged mud."""

    slowing = param(0.65, min=0, max=1, unit="×", help="Multiplies the speed.")

    def update(self, motor: Motor, dt: float) -> None:
        if motor.zone("mud"):
            motor.scale("walk.speed", self.slowing)
