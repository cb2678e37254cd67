"""A sheet as JSON, in which every figure has its unit."""

import json
import math
import re
from typing import Any

from sandbox.export import notes
from sandbox.export.reference import Row
from sandbox.export.sheet import Entry, Group, Sheet, Value

VERSION = 1


def file_name(character: str) -> str:
    return f"{character}.json"


def render(sheet: Sheet) -> str:
    length, speed = sheet.frame.unit("m"), sheet.frame.unit("m/s")
    document = {
        "format": "movement-sandbox-export",
        "version": VERSION,
        "character": sheet.character,
        "length_unit": length,
        "pixels_per_metre": sheet.frame.pixels_per_metre,
        "y": sheet.frame.y,
        "tick_rate": sheet.tick_rate,
        "notes": [*sheet.notes, 'Infinity is the string "Infinity" or "-Infinity".'],
        "core": {name: _group(group) for name, group in sheet.core.items()},
        "derived": _group(sheet.derived),
        "feel": _group(sheet.feel),
        "camera": _group(sheet.camera),
        "modules": {name: _group(group) for name, group in sheet.modules.items()},
        "formulas": notes.FORMULAS,
        "reference": {
            "level": notes.LEVEL,
            "script": sheet.script,
            "columns": Row._fields,
            "units": {"x": length, "y": length, "vx": speed, "vy": speed},
            "traces": {
                name: {"help": notes.TRACES[name], "rows": rows}
                for name, rows in sheet.traces.items()
            },
        },
    }
    # A file name that is not UTF-8 brings lone surrogates, which strict readers refuse.
    return re.sub("[\ud800-\udfff]", "\ufffd", _laid_out(document)) + "\n"


def _group(group: Group) -> dict[str, Any]:
    return {key: _entry(entry) for key, entry in group.items()}


def _entry(entry: Entry) -> dict[str, Any]:
    fields: dict[str, Any] = {"value": _value(entry.value), "unit": entry.unit, "help": entry.help}
    if entry.choices:
        fields["choices"] = tuple(map(_value, entry.choices))
    if entry.unconverted:
        fields["unconverted"] = True
    return fields


def _value(value: Value) -> Value:
    if isinstance(value, float) and math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return value


def _laid_out(node: object, margin: str = "\n") -> str:
    """Indent as `json.dumps` does, but keep each tuple on one line: a trace is then a table."""
    inner = f"{margin}  "
    if node and isinstance(node, dict):
        pairs = (f"{inner}{_laid_out(key)}: {_laid_out(item, inner)}" for key, item in node.items())
        return f"{{{','.join(pairs)}{margin}}}"
    if node and isinstance(node, list):
        return f"[{','.join(inner + _laid_out(item, inner) for item in node)}{margin}]"
    return json.dumps(node, ensure_ascii=False, allow_nan=False)
