"""How users' text goes into generated code, as a name, a string or a comment and nothing more."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterable

from sandbox.export import notes
from sandbox.export.sheet import Entry, Sheet
from sandbox.files.problems import printable

_LONGEST_NAME = 200  # C# compilers stop at 512.


class Scope:
    """Hands out names that are not yet taken.

    >>> scope = Scope(["Dash"])
    >>> scope.claim("Dash"), scope.claim("Dash"), scope.claim("Glide")
    ('Dash_2', 'Dash_3', 'Glide')
    """

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name


def words(text: str) -> list[str]:
    """Return at least one ASCII word. Accents go, and other letters become their code points.

    >>> words("My Dash (2)"), words("élan跳"), words("?!")
    (['My', 'Dash', '2'], ['elan', 'u8df3'], ['unnamed'])
    """
    spelt = "".join(
        f" u{ord(letter):x} " if letter.isalnum() and not letter.isascii() else letter
        for letter in unicodedata.normalize("NFKD", text)
        if not unicodedata.combining(letter)
    )
    return re.findall("[A-Za-z0-9]+", spelt[:_LONGEST_NAME]) or ["unnamed"]


def pascal_case(text: str) -> str:
    """Return a name that no keyword can be, since those start in lower case.

    >>> pascal_case("class"), pascal_case("wall_slide"), pascal_case("2d")
    ('Class', 'WallSlide', '_2d')
    """
    name = "".join(word[0].upper() + word[1:] for word in words(text))
    return f"_{name}" if name[0].isdigit() else name


def class_name(character: str) -> str:
    return f"{pascal_case(character)}Movement"


def string_literal(text: str) -> str:
    r"""Quote text in ASCII. JSON's escapes mean the same in GDScript and C#.

    >>> print(string_literal('say "a\\b"\n\u2028'))
    "say \"a\\b\"\n\u2028"
    """
    return json.dumps(re.sub("[\0\ud800-\udfff]", "\ufffd", text))  # Godot's strings hold neither.


def one_line(text: str) -> str:
    r"""Return text that cannot end a line comment, or hide what follows it.

    >>> one_line("a\r\nb\u2028c\x85d\u202ee")
    'a b c d e'
    """
    return " ".join(printable(text).split())


def describe(key: str, entry: Entry) -> str:
    """Return the comment for a constant."""
    parts = [f"{key}, {entry.unit}." if entry.unit else f"{key}.", entry.help]
    if entry.choices:
        parts.append(f"One of: {', '.join(map(str, entry.choices))}.")
    if entry.unconverted:
        parts.append(notes.UNCONVERTED)
    return one_line(" ".join(parts))


def heading(sheet: Sheet) -> list[str]:
    """Return the lines of the comment that opens a file."""
    title = f"{sheet.character}, from Movement Sandbox. Exporting again replaces this file."
    paragraphs = [*(wrap(text) for text in (title, *sheet.notes)), notes.FORMULAS]
    return [line for paragraph in paragraphs for line in ("", *paragraph)][1:]


def about_traces(sheet: Sheet) -> list[str]:
    length, speed = sheet.frame.unit("m"), sheet.frame.unit("m/s")
    units = f"x and y are in {length}, and vx and vy in {speed}."
    return wrap(f"Reference traces at {sheet.tick_rate} Hz. {notes.LEVEL} {units}")


def wrap(text: str) -> list[str]:
    return textwrap.wrap(one_line(text), 96)
