"""One player as they are drawn: between two ticks, with a figure and a trail."""

from pymunk import Vec2d

from sandbox.app.world.figure import RISE, Figure
from sandbox.app.world.vectors import Trail
from sandbox.motor.engine import Engine


class Actor:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.figure = Figure(engine)
        self.trail = Trail(engine.clock.rate)
        self.at, self.z = Vec2d.zero(), 0.0  # Where it is drawn.
        self.respawns = 0
        self._before = self._after = self._place()

    def _place(self) -> tuple[float, float, float]:
        mover = self.engine.mover
        return mover.x, mover.y, mover.z

    def notice_tick(self, respawns: int) -> None:
        if respawns != self.respawns:
            self.respawns = respawns
            self.notice_jump_cut()
        self._before, self._after = self._after, self._place()
        self.figure.notice_tick()
        self.trail.extend(self.engine)

    def notice_jump_cut(self) -> None:
        """It is somewhere else, and did not travel there."""
        self._before = self._after = self._place()
        self.trail.clear()

    def interpolate(self, alpha: float) -> None:
        x, y, z = (a + (b - a) * alpha for a, b in zip(self._before, self._after, strict=True))
        self.at, self.z = Vec2d(x, y), z

    @property
    def shift(self) -> Vec2d:
        """From where it is to where it is drawn."""
        return self.at - self.engine.motor.position

    @property
    def middle(self) -> Vec2d:
        """Where its middle is seen."""
        engine = self.engine
        rise = engine.config.body.height / 2 if engine.side_view else max(self.z, 0) * RISE
        return self.at + Vec2d(0, rise)

    @property
    def size(self) -> float:
        body = self.engine.config.body
        return max(body.height, body.width) if self.engine.side_view else 2.6 * body.width
