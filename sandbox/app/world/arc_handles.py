"""The handles on a jump's arc: drag its apex or its landing, and the keys follow."""

from collections.abc import Sequence
from itertools import pairwise

from pymunk import Vec2d

from sandbox.analysis.reshaping import reshaped
from sandbox.app.dragging import Handle
from sandbox.levels.model import Point
from sandbox.motor.config import body_kind
from sandbox.simulation.player import Player

_SHORTEST = 12  # Pixels. A flatter or a narrower arc has too little to take hold of.


def arc_handles(arc: Sequence[Point], player: Player) -> dict[str, Handle]:
    """`arc` is in pixels, from the take-off. Each handle leaves the other where it is."""
    start, apex, tuning = Vec2d(*arc[0]), _apex(arc), player.tuning
    height = start.y - apex.y
    if height < _SHORTEST:
        return {}
    landing = _level_again(arc)
    out, across = apex.x - start.x, landing.x - start.x
    # An unassisted body falls by the level's gravity, so only its jump's height is its own.
    is_timed = abs(across - out) > _SHORTEST < abs(out) and not (
        player.side_view and body_kind(player.motor.config.body) == "unassisted"
    )

    def apex_to(pixel: Point) -> dict[str, float]:
        taller = max(start.y - pixel[1], _SHORTEST) / height
        if not is_timed:
            keys = reshaped(tuning, taller, 1, 1)
            return {key: keys[key] for key in keys if key == "jump.height"}
        share = min(max((pixel[0] - start.x) / across, 0.2), 0.8)
        return reshaped(tuning, taller, share * across / out, (1 - share) * across / (across - out))

    def landing_to(pixel: Point) -> dict[str, float]:
        longer = max((pixel[0] - start.x) / across, 0.2)
        return reshaped(tuning, 1, longer, longer)

    handles = {"apex": Handle(apex, apex_to)}
    return handles | {"landing": Handle(landing, landing_to)} if is_timed else handles


def _apex(arc: Sequence[Point]) -> Vec2d:
    return Vec2d(*min(arc, key=lambda point: point[1]))


def _level_again(arc: Sequence[Point]) -> Vec2d:
    """Return where it comes down through the height that it left from, or else where it ends."""
    level = arc[0][1]
    for a, b in pairwise(arc):
        if a[1] < level <= b[1]:
            return Vec2d(*a).interpolate_to(b, (level - a[1]) / (b[1] - a[1]))
    return Vec2d(*arc[-1])
