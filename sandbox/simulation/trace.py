"""Traces: one line of JSON for each player after each tick."""

import json
import math
from typing import Any, TextIO

from sandbox.motor.arbitration import modifier_verdicts
from sandbox.motor.engine import Engine
from sandbox.simulation.stage import Stage


def trace_rows(stage: Stage) -> list[dict[str, Any]]:
    things = {
        thing.name: [*thing.pose[:2], math.degrees(thing.pose[2])]
        for thing in stage.world.named_movers
        if not thing.gone
    }
    return [_row(engine) | {"things": things} for engine in stage.playing]


def _row(engine: Engine) -> dict[str, Any]:
    motor, mover = engine.motor, engine.mover
    vx, vy = mover.travel_velocity()
    return {
        "tick": engine.clock.tick,
        "player": engine.player,
        "x": mover.x,
        "y": mover.y,
        "z": mover.z,
        "vx": vx,
        "vy": vy,
        "vz": 0.0 if engine.side_view else mover.vertical,
        "grounded": mover.grounded,
        "facing": list(engine.facing),
        "state": motor.state,
        "mode": motor.mode_name,
        "category": motor.category.value,
        "animator_id": motor.animator_id,
        "contenders": [verdict._asdict() for verdict in motor.contenders],
        "modifiers": [verdict._asdict() for verdict in modifier_verdicts(engine.roster)],
        "watches": dict(engine.watches),
    }


def write_trace(stage: Stage, stream: TextIO) -> None:
    stream.write("".join(json.dumps(row) + "\n" for row in trace_rows(stage)))
