from sandbox import Decline, Motor, MovementModule, param


# To make this a Modifier: import it and derive from it, delete priority, wants_control and tick,
# and write update(self, motor, dt). That runs on every tick, whoever is in control. In the mud, it
# can ask for motor.scale("walk.speed", self.slowing), which lasts for one tick.
class Mud(MovementModule):
    """Slow going, in a zone tagged mud."""

    priority = 50

    slowing = param(0.65, min=0, max=1, unit="×", help="Multiplies the speed.")

    def wants_control(self, motor: Motor) -> bool | Decline:
        return bool(motor.zone("mud")) or Decline("not in mud")

    def tick(self, motor: Motor, dt: float) -> None:
        motor.planar_velocity = motor.wish * motor.config.walk.speed * self.slowing
        motor.facing = motor.wish
