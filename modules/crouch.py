from sandbox import Binding, LocomotionCategory, Modifier, Motor, View, param


class Crouch(Modifier):
    """Hold crouch, or down from the side, to get low and slow. It stacks with any mode."""

    actions = {"crouch": Binding(key="c", pad="b")}

    height = param(0.9, min=0.2, max=3, unit="m", help="Height while crouching.")
    speed_scale = param(0.5, min=0, max=1, unit="×", help="Share of the usual speed.")

    crouching = False

    def update(self, motor: Motor, dt: float) -> None:
        standing = motor.config.body.height
        # In water or on a ladder, down already means "go down".
        on_foot = motor.category in (LocomotionCategory.GROUNDED, LocomotionCategory.AIRBORNE)
        down = motor.view == View.SIDE and motor.grounded and motor.stick.y < -0.5
        wanted = motor.input.held("crouch") or (on_foot and down)
        self.crouching = wanted or (self.crouching and not motor.fits(height=standing))
        if self.crouching:
            motor.resize(height=min(self.height, standing))
            motor.scale("walk.speed", self.speed_scale)
            motor.scale("walk.sprint_speed", self.speed_scale)
