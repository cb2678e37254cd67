from sandbox import Contact, Decline, LocomotionCategory, Motor, MovementModule, Timer, Vec2d, param


class WallSlide(MovementModule):
    """Push at a wall to slide down it slowly. Jump beside one, rising or falling, to kick off."""

    priority = 14
    category = LocomotionCategory.AIRBORNE
    animator_id = 14
    views = ("side",)
    allows_jump = False

    slide_speed = param(2.5, min=0, max=20, unit="m/s", help="Fastest descent.")
    jump_up = param(13.125, min=0, max=40, unit="m/s", help="The kick, upwards.")
    jump_out = param(8.0, min=0, max=40, unit="m/s", help="The kick, away from the wall.")
    steering_lock = param(0.16, min=0, max=1, unit="s", help="Short lets one wall be climbed.")

    coyote = Timer()

    def update(self, motor: Motor, dt: float) -> None:
        if motor.grounded:
            self.coyote.start(motor.config.jump.coyote_time + dt)
        elif motor.vertical_speed > 0:
            self.coyote.stop()

    def wants_control(self, motor: Motor) -> bool | Decline:
        if self.coyote.running:  # A late jump off an edge must go on, and not be kicked back.
            return Decline("on the ground" if motor.grounded else "in coyote time")
        if not (wall := self.wall(motor)):
            return Decline("no wall")
        if self.jumping(motor):
            return True
        if motor.wish.dot(wall.normal) >= 0:
            return Decline("not pushing")
        return motor.vertical_speed <= 0 or Decline("still rising")

    def tick(self, motor: Motor, dt: float) -> None:
        if not (wall := self.wall(motor)):
            return
        away = Vec2d(wall.normal.x, 0).normalized()
        if self.jumping(motor):
            motor.launch(self.jump_up, shaped=True)
            motor.planar_velocity = away * self.jump_out + wall.velocity
            motor.override("wish", away, seconds=self.steering_lock)
            motor.override("walk.air_acceleration", 0, seconds=self.steering_lock)
        else:
            motor.walk(dt)
            motor.limit_fall(self.slide_speed)
        motor.facing = away

    def wall(self, motor: Motor) -> Contact | None:
        wall = motor.wall
        # The edge of a ledge just walked off is beside the feet, and a late jump there is no kick.
        beside = wall and wall.point.y > motor.position.y + motor.height / 3
        return wall if wall and beside and 80 < wall.angle < 100 else None

    def jumping(self, motor: Motor) -> bool:
        return motor.input.buffered("jump", motor.config.jump.buffer_time)
