"""Traces: one line of JSON for each player after each tick."""

import json
import math
from typing import Any, TextIO

from sandbox.simulation.player import Player
from sandbox.simulation.stage import Stage


def trace_rows(stage: Stage) -> list[dict[str, Any]]:
    things = thing_poses(stage)
    return [_row(player) | {"things": things} for player in stage.playing]


def thing_poses(stage: Stage) -> dict[str, list[float]]:
    return {
        thing.name: [*thing.pose[:2], math.degrees(thing.pose[2])]
        for thing in (*stage.world.named_movers, *stage.world.spawned)
        if thing.name and not thing.gone
    }


def _row(player: Player) -> dict[str, Any]:
    motor, outcome, record = player.motor, player.outcome(), player.record
    return {
        "tick": player.clock.tick,
        "player": player.number,
        "x": outcome.x,
        "y": outcome.y,
        "z": outcome.z,
        "vx": outcome.vx,
        "vy": outcome.vy,
        "vz": outcome.vz,
        "grounded": motor.grounded,
        "facing": list(motor.to_world(motor.facing)),
        "up": list(motor.up),
        "state": motor.state,
        "mode": outcome.mode,
        "category": record.category.value,
        "animator_id": record.animator_id,
        "contenders": [verdict._asdict() for verdict in motor.contenders],
        "modifiers": [verdict._asdict() for verdict in player.modifiers],
        "watches": dict(record.watches),
        "events": motor.events,
    }


def write_trace(stage: Stage, stream: TextIO) -> None:
    stream.write("".join(json.dumps(row) + "\n" for row in trace_rows(stage)))
