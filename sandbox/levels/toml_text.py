"""Writes a level in the sandbox's own format, so that `parse_level` gives an equal one back.

Recordings and playtests keep an editor's map this way, and so need none of its files.
"""

from collections import defaultdict
from typing import Any

import msgspec
import rtoml

from sandbox.levels.model import Blueprint, JointPlan, Level

_PLAIN_KEYS = (
    "name",
    "friction",
    "conveyor",
    "top",
    "path",
    "speed",
    "spin",
    "mass",
    "bounce",
    "drag",
)


def level_as_toml(level: Level) -> str:
    """The things must be in the order that the reader gives them: solids, props, zones."""
    tables: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for thing in level.things:
        tables[thing.kind].append(_thing_table(thing))
    for sign in level.signs:
        tables["sign"].append(sign._asdict())
    for joint in level.joints:
        given = {k: v for k, v in joint._asdict().items() if v != JointPlan._field_defaults.get(k)}
        tables["joint"].append({"from" if k == "start" else k: v for k, v in given.items()})
    start = {"view": level.view, "spawn": level.spawn, "gravity": level.gravity}
    # rtoml is far quicker on a large map than a writer in Python, but takes only built-in types.
    return rtoml.dumps(msgspec.to_builtins({**start, **tables}), none_value=None)


def _thing_table(thing: Blueprint) -> dict[str, Any]:
    table: dict[str, Any] = (
        {"circle": (*thing.points[0], thing.radius)} if thing.radius else {"polygon": thing.points}
    )
    if thing.tags:
        table["tags"] = sorted(thing.tags)
    for key in _PLAIN_KEYS:
        if (value := getattr(thing, key)) != Blueprint._field_defaults[key]:
            table[key] = value
    return table
