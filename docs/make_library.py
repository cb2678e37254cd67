"""Makes docs/library.md from the shipped modules' declarations: python docs/make_library.py"""

import inspect
from collections.abc import Iterator
from pathlib import Path

from sandbox import Modifier
from sandbox.files.text import write_atomically
from sandbox.files.toml import describe
from sandbox.motor.module import Module
from sandbox.motor.parameters import parameters_of
from sandbox.reloading.library import Library

DOCS = Path(__file__).resolve().parent
INTRODUCTION = """\
# The library

These ship in `modules/`, and any of the files can be deleted. Each parameter is a key under
`[modules.NAME]` in a character. The defaults of `heading_walk`, `skid` and `side_flip` are
Super Mario 64's figures. `make_library.py` writes this page.
"""


def page() -> str:
    classes = Library(DOCS.parent / "modules").classes
    ranked = sorted(classes, key=lambda name: -classes[name].priority)
    return "\n".join([INTRODUCTION, *(line for n in ranked for line in _section(n, classes[n]))])


def _section(name: str, cls: type[Module]) -> Iterator[str]:
    facts = ["A Modifier" if issubclass(cls, Modifier) else f"Priority {cls.priority:g}"]
    facts += [f"{view} view only" for view in cls.views if len(cls.views) == 1]
    facts += [] if cls.enabled else ["off by default"]
    facts += [f"needs `{need}`" for need in cls.needs]
    facts += [f"declares the action `{action}`" for action in cls.actions]
    yield f"## `{name}`\n\n{inspect.getdoc(cls)}\n\n{'; '.join(facts)}.\n"
    yield "| parameter | default | range | meaning |\n|---|---|---|---|"
    for key, declared in parameters_of(cls).items():
        span = ", ".join(map(str, declared.choices))
        if declared.is_number:
            span = f"{declared.min:g} to {declared.max:g} {declared.unit}".strip()
        default = declared.default
        shown = describe(round(default, 4) if isinstance(default, float) else default)
        yield f"| `{key}` | {shown} | {span} | {declared.help} |"
    yield ""


if __name__ == "__main__":
    write_atomically(DOCS / "library.md", page().encode())
