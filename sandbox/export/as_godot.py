"""A sheet as GDScript constants, for Godot 4."""

import math
from collections.abc import Iterable, Iterator

from sandbox.export import notes, source
from sandbox.export.reference import Row
from sandbox.export.sheet import Group, Sheet, Value

_TYPES = {bool: "bool", int: "int", str: "String"}


def file_name(character: str) -> str:
    return f"{'_'.join(source.words(character)).lower()}_movement.gd"


def render(sheet: Sheet) -> str:
    return "".join(f"{line}\n" for line in _lines(sheet))


def _lines(sheet: Sheet) -> Iterator[str]:
    yield from _comment(source.heading(sheet))
    yield f"class_name {source.class_name(sheet.character)}"
    yield "extends RefCounted"
    yield ""
    yield _constant("CHARACTER", sheet.character)
    yield _constant("TICK_RATE", sheet.tick_rate)
    yield _constant("UNITS_PER_METRE", sheet.frame.convert(1.0, "m"))
    # The constants are flat and prefixed, since an inner class may not share a name with any of
    # Godot's own, and a module could be called `timer`.
    scope = source.Scope()
    for name, group in sheet.groups.items():
        yield from _constants(name, group, scope)
    for name, group in sheet.modules.items():
        yield from _constants(f"modules.{name}", group, scope)
    yield from _traces(sheet)


def _constants(prefix: str, group: Group, scope: source.Scope) -> Iterator[str]:
    yield ""
    for key, entry in group.items():
        name = scope.claim("_".join(source.words(prefix) + source.words(key)).upper())
        yield from _comment([source.describe(f"{prefix}.{key}", entry)])
        yield _constant(name, entry.value)


def _traces(sheet: Sheet) -> Iterator[str]:
    yield ""
    yield from _comment(source.about_traces(sheet))
    yield f"enum Column {{ {', '.join(Row._fields).upper()} }}"
    for name, rows in sheet.traces.items():
        yield ""
        yield from _comment([notes.TRACES[name]])
        declaration = f"const REFERENCE_{name.upper()}: Array ="
        if name != "core" and rows == sheet.traces["core"]:
            yield f"{declaration} REFERENCE_CORE"
        else:
            yield f"{declaration} ["
            yield from (f"\t[{', '.join(_literal(cell) for cell in row)}]," for row in rows)
            yield "]"


def _comment(lines: Iterable[str]) -> Iterator[str]:
    return (f"# {line}".rstrip() for line in lines)


def _constant(name: str, value: Value) -> str:
    return f"const {name}: {_TYPES.get(type(value), 'float')} = {_literal(value)}"


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return source.string_literal(value)
    if value is None or math.isinf(value):
        return "-INF" if value == -math.inf else "INF"
    return str(value).lower()
