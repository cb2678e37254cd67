"""Finds the line on which a value is written in valid TOML. No parser that we use keeps lines."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator

from sandbox.files.text import spelling

# The way down to a value: ("solid", 2, "box") is `box` in the third solid.
Address = tuple[str | int, ...]

STRING = r"|".join(
    [r'"""(?:[^\\]|\\[\s\S])*?"{3,5}', r"'''[\s\S]*?'{3,5}", r'"(?:[^"\\\n]|\\.)*+"', r"'[^'\n]*+'"]
)
_KEY = rf"(?:{STRING}|[\w. \t-])++"
_TOKEN = re.compile(rf"#.*|(?P<key>{_KEY})=|{_KEY}|\S")
_HEADER = re.compile(rf"\[(?P<array>\[)?(?P<key>{_KEY})\]\]?")


def line_of(text: str, address: Address) -> int | None:
    """Return the line of a value, or else that of the nearest table or array that holds it.

    >>> line_of("solid = [\\n  {box = 1},\\n  {name = 'a', box = 2},\\n]", ("solid", 1, "box"))
    3
    """
    wanted = tuple(spelling(part) if isinstance(part, str) else part for part in address)
    best, best_depth = None, 0
    for found, offset in _places(text):
        depth = min(len(found), len(wanted))
        if depth > best_depth and found[:depth] == wanted[:depth]:
            best, best_depth = offset, depth
            if depth == len(wanted):
                break
    return None if best is None else text.count("\n", 0, best) + 1


def _places(text: str) -> Iterator[tuple[Address, int]]:
    """Yield the address of each table, key and array element, and where it starts."""
    entries: Counter[Address] = Counter()  # How many of each [[name]] there have been.
    inside: list[Address] = [()]  # The table, and then each open bracket.
    value: Address | None = None  # Of the value that comes next, if one does.
    at = 0
    while token := _TOKEN.search(text, at):
        word, at = token[0].strip(), token.end()
        start = at - len(token[0].lstrip())
        if not word or word.startswith("#"):
            continue
        if word == "[" and value is None and (header := _HEADER.match(text, start)):
            name, at = _names(header["key"]), header.end()
            entries[name] += bool(header["array"])
            inside = [(*name, entries[name] - 1) if header["array"] else name]
            yield inside[0], start
        elif token["key"]:
            value = (*inside[-1], *_names(token["key"]))
            yield value, start
        elif word in "]}":
            inside.pop()
            value = None
        elif word == ",":
            if inside[-1] and isinstance(index := inside[-1][-1], int) and _is_array(inside):
                value = inside[-1] = (*inside[-1][:-1], index + 1)
        elif value is not None:
            yield value, start
            inside += [(*value, 0)] if word == "[" else [value] if word == "{" else []
            value = inside[-1] if word == "[" else None


def _is_array(inside: list[Address]) -> bool:
    """An inline table in an array has the same address as the array's present element."""
    return len(inside) > 1 and inside[-1] != inside[-2]


def _names(key: str) -> tuple[str, ...]:
    if "'" not in key and '"' not in key:
        return tuple(map(spelling, key.split(".")))
    names, table = [], tomllib.loads(f"{key} = 0")
    while isinstance(table, dict):
        ((name, table),) = table.items()
        names.append(spelling(name))
    return tuple(names)
