"""Traces: one line of JSON for each player after each tick."""

import json
import math
from typing import Any, TextIO

from sandbox.motor.arbitration import modifier_verdicts
from sandbox.motor.engine import Engine
from sandbox.simulation.stage import Outcome, Stage


def trace_rows(stage: Stage) -> list[dict[str, Any]]:
    things = {
        thing.name: [*thing.pose[:2], math.degrees(thing.pose[2])]
        for thing in stage.world.named_movers
        if not thing.gone
    }
    return [
        _row(engine, stage.outcome(engine.player)) | {"things": things} for engine in stage.playing
    ]


def _row(engine: Engine, outcome: Outcome) -> dict[str, Any]:
    motor = engine.motor
    return {
        "tick": engine.clock.tick,
        "player": engine.player,
        "x": outcome.x,
        "y": outcome.y,
        "z": outcome.z,
        "vx": outcome.vx,
        "vy": outcome.vy,
        "vz": outcome.vz,
        "grounded": engine.mover.grounded,
        "facing": list(engine.facing),
        "state": motor.state,
        "mode": outcome.mode,
        "category": motor.category.value,
        "animator_id": motor.animator_id,
        "contenders": [verdict._asdict() for verdict in motor.contenders],
        "modifiers": [verdict._asdict() for verdict in modifier_verdicts(engine.roster)],
        "watches": dict(engine.watches),
    }


def write_trace(stage: Stage, stream: TextIO) -> None:
    stream.write("".join(json.dumps(row) + "\n" for row in trace_rows(stage)))
