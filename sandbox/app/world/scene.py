"""The world as the window shows it, between one tick and the next."""

import pygame
from pymunk import Vec2d

from sandbox.app.drawing.canvas import Canvas
from sandbox.app.drawing.theme import ModeColors
from sandbox.app.transport import Transport
from sandbox.app.world import vectors
from sandbox.app.world.camera import Camera
from sandbox.app.world.figure import RISE, Figure
from sandbox.app.world.ghost_paths import draw_ghost
from sandbox.app.world.scenery import Scenery
from sandbox.simulation.stage import Stage
from sandbox.simulation.timeline import Frame

_LEAD_SECONDS = 0.3  # The camera looks this far ahead.


class Scene:
    def __init__(self, stage: Stage, colors: ModeColors, transport: Transport) -> None:
        self._transport = transport
        self._tick = stage.clock.tick
        self.camera = Camera()
        self.character_rect = pygame.Rect()
        self.drawn_at = Vec2d.zero()
        self._stage = stage
        self._engine = stage.engines[0]
        self._colors = colors
        self._scenery = Scenery(stage.world)
        self._figure = Figure(self._engine)
        self._trail = vectors.Trail(stage.clock.rate)
        self._before = self._after = self._place()

    def _place(self) -> tuple[float, float, float]:
        mover = self._engine.mover
        return mover.x, mover.y, mover.z

    def notice_tick(self) -> None:
        self._before, self._after = self._after, self._place()
        self._tick = self._stage.clock.tick
        self._figure.notice_tick()
        self._trail.extend(self._engine)

    def notice_jump_cut(self) -> None:
        """The character is somewhere else, and did not travel there."""
        self._before = self._after = self._place()
        self._trail.clear()

    def draw(
        self, canvas: Canvas, free: pygame.Rect, alpha: float, dt: float, overlay: bool
    ) -> None:
        engine, camera, motor = self._engine, self.camera, self._engine.motor
        if self._scenery.world is not self._stage.world:
            self._scenery = Scenery(self._stage.world)
        transport = self._transport
        if self._tick != self._stage.clock.tick:  # The timeline has been scrubbed.
            self._tick = tick = self._stage.clock.tick
            self.notice_jump_cut()
            recent = transport.timeline.between(tick - self._stage.clock.rate, tick)
            moved = max(
                (i for i, frame in enumerate(recent[1:], 1) if _leapt(recent[i - 1], frame)),
                default=0,
            )
            self._trail.retrace(frame.outcome for frame in recent[moved:])
        x, y, z = (a + (b - a) * alpha for a, b in zip(self._before, self._after, strict=True))
        self.drawn_at = Vec2d(x, y)
        shift = self.drawn_at - motor.position
        self._aim_camera(Vec2d(x, y + max(z, 0) * RISE), free, canvas.scale, dt)
        self._figure.animate(
            dt, 0 if transport.paused and not transport.looping else transport.speed
        )

        self._scenery.draw(canvas, camera, alpha)
        if transport.stretch:
            draw_ghost(canvas, camera, engine, transport.stretch, transport.ghost)
        labels = []
        if overlay:
            trail_labels = self._trail.draw(canvas, camera, self._colors, (x, y + z * RISE))
            labels = vectors.draw_vectors(canvas, camera, engine, shift) + trail_labels
            vectors.draw_collider(canvas, camera, engine, (x, y))
        for name, strokes in engine.draw().items():
            vectors.draw_strokes(canvas, camera, strokes, self._colors[name], motor, shift)
        color = self._colors[motor.mode_name]
        self.character_rect = self._figure.draw(canvas, camera, (x, y), z, color)
        if z <= 0:
            self._scenery.tint_with_water(canvas, camera, self.character_rect)
        vectors.place_labels(canvas, labels, self.character_rect)

    def _aim_camera(self, at: Vec2d, free: pygame.Rect, scale: float, dt: float) -> None:
        engine, body = self._engine, self._engine.config.body
        lead = engine.motor.planar_velocity * (0 if self._transport.paused else _LEAD_SECONDS)
        size = 2.6 * body.width
        if engine.side_view:  # Jumps need more sky than floor.
            at, lead, size = (
                at + Vec2d(0, body.height / 2),
                lead + Vec2d(0, 1.2),
                max(body.height, body.width),
            )
        self.camera.follow(at, lead, size, free, scale, dt)


def _leapt(before: Frame, frame: Frame) -> bool:
    return abs(frame.outcome.x - before.outcome.x) + abs(frame.outcome.y - before.outcome.y) > 3
