"""Writes a level in the sandbox's own format, so that `parse_level` gives an equal one back.

Recordings and playtests keep an editor's map this way, and so need none of its files.
"""

import json
import re
from collections.abc import Iterator

from sandbox.levels.model import Blueprint, Level

_PLAIN_KEYS = "name", "tags", "friction", "conveyor", "top", "path", "speed", "spin", "mass"
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=sorted)


def level_as_toml(level: Level) -> str:
    """The things must be in the order that the reader gives them: solids, props, zones."""
    lines = [toml_line(key, getattr(level, key)) for key in ("view", "spawn", "gravity")]
    for thing in level.things:
        lines += f"[[{thing.kind}]]", *_thing_lines(thing)
    for sign in level.signs:
        given = {key: value for key, value in sign._asdict().items() if value is not None}
        lines += "[[sign]]", *(toml_line(key, value) for key, value in given.items())
    return "\n".join(lines) + "\n"


def toml_line(key: str, value: object) -> str:
    """Numbers, text and lists are spelt in JSON as in TOML, and JSON is far quicker to write.

    >>> toml_line("Tile Layer 1", (0.1, "a"))
    '"Tile Layer 1" = [0.1, "a"]'
    """
    key = key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _ENCODER.encode(key)
    return f"{key} = {_ENCODER.encode(value)}".replace("\x7f", "\\u007f")


def _thing_lines(thing: Blueprint) -> Iterator[str]:
    if thing.radius:
        yield toml_line("circle", (*thing.points[0], thing.radius))
    else:
        yield toml_line("polygon", thing.points)
    for key in _PLAIN_KEYS:
        if (value := getattr(thing, key)) != Blueprint._field_defaults[key]:
            yield toml_line(key, value)
