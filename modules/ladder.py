from sandbox import Decline, LocomotionCategory, Motor, MovementModule, Thing, Timer, param


class Ladder(MovementModule):
    """Up or down takes hold in a zone tagged "ladder", which leads through one-way floors."""

    priority = 22
    category = LocomotionCategory.CLIMBING
    animator_id = 22
    views = ("side",)

    speed = param(4.0, min=0.5, max=15, unit="m/s", help="Up and down.")
    side_speed = param(2.0, min=0, max=10, unit="m/s", help="Sideways, and so off it.")
    jump_speed = param(10.0, min=0, max=30, unit="m/s", help="Leaping off.")

    let_go = Timer()

    def wants_control(self, motor: Motor) -> bool | Decline:
        if not (ladder := self.ladder(motor)):
            return Decline("no ladder")
        if self.let_go.running:
            return Decline("just let go")
        if self.active and not motor.grounded:
            return True
        stick, ground = motor.input.move.y, motor.ground if motor.grounded else None
        if stick > 0.5 and motor.position.y < ladder.bounds.top - 0.05:
            return True
        below = motor.zone("ladder", at=motor.position - (0, 0.1))
        way_down = ground is None or bool(below and "one_way" in ground.tags)
        return (stick < -0.5 and way_down) or Decline("press up or down")

    def enter(self, motor: Motor) -> None:
        motor.refill_jumps()

    def tick(self, motor: Motor, dt: float) -> None:
        if not (ladder := self.ladder(motor)):
            return
        if motor.input.buffered("jump", motor.config.jump.buffer_time):
            motor.launch(self.jump_speed, shaped=True)
            self.let_go.start(0.3)
            return
        climb, above = motor.input.move.y * self.speed, ladder.bounds.top - motor.position.y
        if climb < 0 and motor.zone("ladder", at=motor.position - (0, 0.1)):
            motor.ignore("one_way")
        motor.planar_velocity = motor.wish * self.side_speed
        motor.vertical_speed = min(climb, above / dt)  # Stop level with the top, to step off.
        motor.facing = motor.wish

    def ladder(self, motor: Motor) -> Thing | None:
        if not motor.zone("ladder") and not (self.active or motor.input.move.y < 0):
            return None
        feet = motor.position - (0, 0.05)
        return motor.zone("ladder", at=motor.center) or motor.zone("ladder", at=feet)
