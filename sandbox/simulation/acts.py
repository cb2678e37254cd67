"""Whatever is done to a stage between ticks, as data, so that it can be recorded and done again."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from sandbox.levels.model import Level
from sandbox.levels.toml_level import parse_level
from sandbox.motor.engine import Engine
from sandbox.simulation.stage import Stage

Kind = Literal[
    "tuning",
    "modules",
    "edit_level",
    "start_level",
    "respawn",
    "visit",
    "place",
    "teleport",
    "settle",
    "join",
    "leave",
]
EDITS = ("tuning", "modules", "edit_level")  # These change the rules; the rest move the player.


class Act(NamedTuple):
    kind: Kind
    value: Any = None  # The tuning, the modules' hashes, a level's text, or a point.
    player: int = 0
    level: Level | None = None  # That text, if it has been parsed already. It keeps a map's art.


@lru_cache(maxsize=1)
def level_from(text: str) -> Level:
    """Parse a level, but not twice running: a large one takes most of a second."""
    return parse_level(text)


def perform(stage: Stage, act: Act) -> None:
    if act.kind == "join":
        stage.join(act.player, act.value)
    elif act.player < len(stage.engines):
        _perform(stage, stage.engines[act.player], act)


def _perform(stage: Stage, engine: Engine, act: Act) -> None:
    match act.kind:
        case "tuning":
            engine.retune(act.value)
        case "leave":
            stage.leave(act.player)
        case "edit_level":
            stage.edit_level(act.level or level_from(act.value))
        case "start_level":
            stage.start_level(act.level or level_from(act.value))
        case "respawn":
            stage.respawn(act.player, "asked")
        case "visit":
            stage.progress[act.player].checkpoint = act.value
            engine.respawn(act.value)
        case "place":
            engine.respawn(act.value)
        case "teleport":
            engine.motor.planar_velocity, engine.motor.vertical_speed = (0, 0), 0
            engine.motor.teleport(act.value)
        case "settle":
            stage.world.restart_solver()
