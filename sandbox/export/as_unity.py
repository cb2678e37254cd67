"""A sheet as C# constants, for Unity. The file needs no library, not even Unity's."""

import html
import math
from collections.abc import Iterable, Iterator
from typing import get_type_hints

from sandbox.export import notes, source
from sandbox.export.reference import Row
from sandbox.export.sheet import Group, Sheet, Value

_TYPES = {bool: "bool", int: "int", str: "string"}
_LARGEST_FLOAT = 3.4e38
_MEMBERS_OF_OBJECT = (
    "Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"
)  # fmt: skip


def file_name(character: str) -> str:
    return f"{source.class_name(character)}.cs"


def render(sheet: Sheet) -> str:
    lines = [
        *_comment(source.heading(sheet)),
        "",
        *_static_class(source.class_name(sheet.character), _members(sheet)),
    ]
    return "".join(f"{line}\n" for line in lines)


def _members(sheet: Sheet) -> Iterator[str]:
    yield _constant("Character", sheet.character)
    yield _constant("TickRate", sheet.tick_rate)
    yield _constant("UnitsPerMetre", sheet.frame.convert(1.0, "m"))
    for name, group in sheet.groups.items():
        yield ""
        yield from _group(source.pascal_case(name), name, group)
    yield ""
    yield from _static_class("Modules", _modules(sheet))
    yield ""
    yield from _comment(source.about_traces(sheet))
    yield from _static_class("Reference", _traces(sheet))


def _modules(sheet: Sheet) -> Iterator[str]:
    scope = _scope_within("Modules")
    for index, (name, group) in enumerate(sheet.modules.items()):
        if index:
            yield ""
        yield from _group(scope.claim(source.pascal_case(name)), f"modules.{name}", group)


def _group(class_name: str, prefix: str, group: Group) -> Iterator[str]:
    scope, lines = _scope_within(class_name), []
    for key, entry in group.items():
        lines.append(_summary(source.describe(f"{prefix}.{key}", entry)))
        lines.append(_constant(scope.claim(source.pascal_case(key)), entry.value))
    return _static_class(class_name, lines)


def _scope_within(class_name: str) -> source.Scope:
    """A member may not have its class's name, and should not hide one that it inherits."""
    return source.Scope((class_name, *_MEMBERS_OF_OBJECT))


def _traces(sheet: Sheet) -> Iterator[str]:
    yield from _block("public struct Row", _row_members())
    for name, rows in sheet.traces.items():
        yield ""
        yield _summary(notes.TRACES[name])
        declaration = f"public static readonly Row[] {source.pascal_case(name)} ="
        if name != "core" and rows == sheet.traces["core"]:
            yield f"{declaration} Core;"
        else:
            items = (f"new Row({', '.join(_literal(cell) for cell in row)})," for row in rows)
            yield from _block(declaration, items, end="};")


def _row_members() -> Iterator[str]:
    types = {column: _TYPES.get(kind, "float") for column, kind in get_type_hints(Row).items()}
    yield from (f"public readonly {kind} {column.title()};" for column, kind in types.items())
    yield ""
    yield from _block(
        f"public Row({', '.join(f'{kind} {column}' for column, kind in types.items())})",
        (f"{column.title()} = {column};" for column in types),
    )


def _static_class(name: str, members: Iterable[str]) -> Iterator[str]:
    return _block(f"public static class {name}", members)


def _block(head: str, lines: Iterable[str], end: str = "}") -> Iterator[str]:
    yield from (head, "{", *(f"    {line}".rstrip() for line in lines), end)


def _comment(lines: Iterable[str]) -> Iterator[str]:
    return (f"// {line}".rstrip() for line in lines)


def _summary(line: str) -> str:
    return f"/// <summary>{html.escape(line, quote=False)}</summary>"


def _constant(name: str, value: Value) -> str:
    return f"public const {_TYPES.get(type(value), 'float')} {name} = {_literal(value)};"


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return source.string_literal(value)
    if isinstance(value, int):
        return str(value).lower()
    if value is None or abs(value) > _LARGEST_FLOAT:  # Such a literal would not compile.
        return "float.NegativeInfinity" if (value or math.inf) < 0 else "float.PositiveInfinity"
    return f"{value}f"
