"""After the world's step: riding what has moved, giving way to it, and being crushed by it."""

from collections.abc import Container, Sequence

from sandbox.physics.collider import CRUSH_DEPTH, PASSES
from sandbox.physics.hull import Hit, hulls_of
from sandbox.physics.mover import BlockedMove, Mover
from sandbox.physics.things import Thing

_LEAST_ESCAPE = 0.2  # A squeeze this close to head-on crushes, rather than squirting the body out.


def is_near_movement(mover: Mover) -> bool:
    """Catch up with the world's step, and say whether anything close by can have moved."""
    state, probe = mover.state, mover.probe
    probe.refresh()
    probe.cover(state.x, state.y, state.x, state.y)
    return bool(probe.moving)


def ride(mover: Mover, blocked: Sequence[BlockedMove], yields_to: Container[Thing]) -> None:
    """Go with the ground, get out of the way of what has come, and follow what has gone.

    Of props, it gives way to those in `yields_to`, and to the one that it stands on.
    """
    state, collider = mover.state, mover.collider
    mover.set_clearance(stepping=True)
    start_x, start_y = state.x, state.y
    ridden = state.support if state.grounded else None
    if ridden and ridden.moves:
        collider.glide(*ridden.drift(state.x, state.y + state.capsule.lift), through=(ridden,))
    disturbed = bool(yield_to_platforms(mover, start_x, start_y))
    for hit in mover.probe.overlaps(state.x, state.y):
        prop = hit.hull.thing
        if prop.is_prop and (prop in yields_to or prop is ridden):
            _yield_to_prop(mover, hit)
            disturbed = True
    if state.grounded and (disturbed or (ridden is not None and ridden.moves)):
        mover.keep_footing()
    for move in blocked:
        mover.follow(move)
        mover.stop_against(move.hit)
    mover.set_clearance(stepping=False)


def _yield_to_prop(mover: Mover, hit: Hit) -> None:
    state, prop = mover.state, hit.hull.thing
    mover.collider.glide(-hit.nx * hit.gap, -hit.ny * hit.gap, through=(prop,))
    if prop.id in state.rammed_by:
        state.crushed |= hit.hull.survey(state.x, state.y).gap < -state.capsule.radius / 3


def yield_to_platforms(mover: Mover, start_x: float, start_y: float) -> list[Hit]:
    """Be pushed by moving solids, or crushed. Return each push."""
    state, probe, pushes = mover.state, mover.probe, []
    platforms = [thing for thing in probe.moving if not thing.is_prop]
    for platform in platforms:
        # Seen from the platform it is the body that moved, so no speed can skip past it.
        drift_x, drift_y = platform.drift(start_x, start_y + state.capsule.lift)
        from_x, from_y = start_x + drift_x, start_y + drift_y
        for hull in hulls_of(platform, state.capsule):
            dx, dy = state.x - from_x, state.y - from_y
            hit = hull.sweep(from_x, from_y, dx, dy)
            if hit and probe.stops(hit, from_x + dx * hit.fraction, from_y + dy * hit.fraction):
                depth = (hit.fraction - 1) * (dx * hit.nx + dy * hit.ny)
                if _give_way(mover, hit, depth) > state.capsule.radius and not platform.one_way:
                    state.crushed = True
                pushes.append(hit)
    for _ in range(PASSES):
        overlaps = mover.collider.solid_overlaps() if platforms else []
        overlaps = [hit for hit in overlaps if hit.hull.thing.moves]
        if not overlaps:
            return pushes
        deepest = min(overlaps, key=lambda hit: hit.gap)
        _give_way(mover, deepest, -deepest.gap)
        pushes.append(deepest)
    state.crushed |= bool(mover.collider.solid_overlaps(CRUSH_DEPTH))
    return pushes


def _give_way(mover: Mover, push: Hit, depth: float) -> float:
    """Get `depth` further along a push, by sliding if need be. Return what is still owed."""
    # A loose prop cannot crush the body against the platform: the solver moves it next tick.
    through = (push.hull.thing, *(thing for thing in mover.probe.moving if thing.is_prop))
    way_x, way_y, progress = push.nx, push.ny, 1.0
    for _ in range(PASSES):
        hit = mover.collider.advance(way_x * depth / progress, way_y * depth / progress, through)
        depth *= 0.0 if hit is None else 1 - hit.fraction
        if hit is None:
            break
        way_x, way_y = -hit.ny, hit.nx
        progress = way_x * push.nx + way_y * push.ny
        if abs(progress) < _LEAST_ESCAPE:
            break
    return mover.after_push(push, depth)
