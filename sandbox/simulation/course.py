"""What a level means for one player: hazards, pits, checkpoints and the goal."""

from dataclasses import dataclass

from sandbox.levels.model import Point, View
from sandbox.physics.mover import Mover
from sandbox.physics.things import Thing

PIT_DEPTH = 1.0  # m that a top-down body is seen to fall before it respawns.
_DEATHS = {"crushed": "Crushed", "fell": "Fell", "hazard": "Touched a hazard"}


@dataclass(slots=True)
class Progress:
    checkpoint: Point | None = None
    finished_at: float | None = None
    respawns: int = 0
    last_death: str = ""
    died_at: Point = 0.0, 0.0


def news_between(before: Progress, now: Progress) -> str:
    if now.respawns != before.respawns:
        return _DEATHS[now.last_death]
    if now.finished_at != before.finished_at:
        return "Goal!"
    return "Checkpoint" if now.checkpoint != before.checkpoint else ""


def judge(mover: Mover, progress: Progress) -> str | None:
    """Note checkpoints and the goal. Return what has killed the player, if anything has."""
    if mover.crushed:
        return "crushed"
    if mover.y < mover.world.lost_below or mover.z < -PIT_DEPTH:
        return "fell"
    if mover.world.has_harmful_solids and "hazard" not in mover.probe.ignored:
        touched = mover.probe.nearby(mover.x, mover.y, 1e-3)
        if any("hazard" in h.hull.thing.tags and mover.z <= h.hull.thing.top for h in touched):
            return "hazard"
    for zone in mover.zones_crossed() if mover.world.has_zones else ():
        if "hazard" in zone.tags:
            return "hazard"
        if "pit" in zone.tags and mover.world.view is View.SIDE:
            return "fell"
        if "checkpoint" in zone.tags:
            progress.checkpoint = _standing_place(zone, mover.world.view)
        if "goal" in zone.tags and progress.finished_at is None:
            progress.finished_at = mover.world.clock.time
    return None


def _standing_place(zone: Thing, view: View) -> Point:
    x, y = zone.position
    return x, zone.bounds.bottom if view is View.SIDE else y
