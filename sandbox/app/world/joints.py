"""Draws a level's joints: a pin for a pivot, a line for a rope, and a zigzag for a spring."""

import math
from itertools import pairwise

from pymunk import Vec2d

from sandbox.overlay import theme
from sandbox.overlay.camera import Camera
from sandbox.overlay.canvas import Canvas
from sandbox.physics.joints import Joint
from sandbox.physics.things import MovingThing, Pose, Thing

_COILS = 14


def draw_joint(canvas: Canvas, camera: Camera, joint: Joint, alpha: float) -> None:
    poses = pose_between(joint.a, alpha), pose_between(joint.b, alpha) if joint.b else None
    a, b = (Vec2d(*camera.to_screen(end)) for end in joint.ends(*poses))
    if not canvas.rect.inflate(40, 40).clipline(a, b):
        return
    if joint.plan.kind == "rope":
        # A slack rope droops by about as much as it has to spare.
        spare = (joint.length * camera.zoom) ** 2 - a.get_distance_squared(b)
        middle = (a + b) / 2 + Vec2d(0, math.sqrt(max(spare, 0)) / 2 if spare > 200 else 0)
        points = [a, middle, b]
    elif joint.plan.kind == "spring":
        side = (b - a).perpendicular_normal() * 0.09 * camera.zoom
        coils = (
            a.interpolate_to(b, 0.55 + 0.4 * n / _COILS) + side * (-1) ** n
            for n in range(1, _COILS)
        )
        points = [a, a.interpolate_to(b, 0.55), *coils, a.interpolate_to(b, 0.95), b]
    else:
        points = [a]
    for start, end in pairwise(points):
        canvas.line(start, end, theme.MUTED, 1.5)
    # Props are drawn over it, so a hinge is large enough to show round a plank.
    size = 0.15 if joint.plan.kind == "pivot" else 0.06
    canvas.circle(points[-1], max(size * camera.zoom, 2), theme.MUTED)


def pose_between(thing: Thing, alpha: float) -> Pose:
    """Return its pose `alpha` of the way through the last tick."""
    if not isinstance(thing, MovingThing):
        return thing.pose
    x, y, angle = (a + (b - a) * alpha for a, b in zip(thing.last_pose, thing.pose, strict=True))
    return x, y, angle
