"""`export`: a character's numbers, for another engine."""

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path

from sandbox.export import notes
from sandbox.export.formats import FORMATS, Format
from sandbox.export.sheet import make_sheet
from sandbox.export.survey import Survey, survey
from sandbox.export.units import Frame, is_known
from sandbox.files.listing import visible_files
from sandbox.files.problems import SandboxError, short_path, shorten, unknown
from sandbox.files.text import find_name, user_path, write_atomically
from sandbox.physics.clock import check_tick_rate
from sandbox.reloading.library import Library
from sandbox.simulation.reporter import Reporter
from sandbox.workspace.character import Character, check_setting
from sandbox.workspace.folder import Workspace

_FEWEST_PIXELS, _MOST_PIXELS = 0.01, 100_000


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="?", metavar="CHARACTER", help="a name or a path; default: default")
    add("--character", help="the same, as a flag")
    add("--body", help="kinematic or dynamic")
    add("--format", action="append", help="json, godot, unity or all; repeatable; default: all")
    add("--out", type=user_path, default=Path("exports"), metavar="DIR", help="default: exports")
    add(
        "--pixels-per-metre",
        "--pixels-per-meter",
        metavar="N",
        help="write lengths in pixels; default: 100 for Godot, and metres for the others",
    )
    add("--y", metavar="up|down", help="default: down for Godot, and up for the others")


def export(arguments: Namespace) -> int:
    check_tick_rate(arguments.tick_rate)
    formats = _formats(arguments.format or ["all"])
    scale = _pixels_per_metre(arguments.pixels_per_metre)
    y = None if arguments.y is None else _choice("y direction", arguments.y, ("up", "down"))
    workspace = Workspace(arguments.workspace)
    path = workspace.find("character", _character_name(arguments))
    targets = {arguments.out / form.file_name(path.stem): form for form in formats}
    _check_targets(targets, inputs=[path, *visible_files(workspace.modules, ".py")])

    with redirect_stdout(sys.stderr):  # Modules' prints must not get into the list of files.
        found = _survey(arguments, path, Library(workspace.modules))
    for target, form in targets.items():
        frame = Frame(scale or form.usual_frame.pixels_per_metre, y or form.usual_frame.y)
        write_atomically(target, form.render(make_sheet(found, frame)).encode())
        print(f"wrote {short_path(target)} in {frame}")
    print(notes.NOT_PORTED)
    return 1 if found.problems else 0


def _survey(arguments: Namespace, path: Path, library: Library) -> Survey:
    character = Character(path, library)
    body = [] if arguments.body is None else [("body.physics", arguments.body)]
    settings = dict(check_setting(library, key, value) for key, value in [*arguments.set, *body])
    found = survey(character.name, library, character.values | settings, arguments.tick_rate)
    unconverted = [
        f"modules.{name}.{key} is not converted: its unit {shorten(declared.unit)!r} is unknown"
        for name, keys in found.modules.items()
        for key, declared in keys.items()
        if not is_known(declared.unit)
    ]
    Reporter().report(found.problems, [*character.warnings, *unconverted])
    return found


def _character_name(arguments: Namespace) -> str:
    names: set[str] = {arguments.name, arguments.character} - {None}
    if len(names) > 1:
        raise SandboxError(f"export takes one character, not {' and '.join(sorted(names))}")
    return names.pop() if names else "default"


def _formats(written: Iterable[str]) -> list[Format]:
    names = {_choice("format", word, (*FORMATS, "all")) for word in written}
    return [form for name, form in FORMATS.items() if names & {name, "all"}]


def _choice(what: str, word: str, choices: tuple[str, ...]) -> str:
    if name := find_name(word, choices):
        return name
    raise SandboxError(unknown(what, word, choices))


def _pixels_per_metre(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        scale = float(text)
    except ValueError:
        scale = math.nan
    if not _FEWEST_PIXELS <= scale <= _MOST_PIXELS:
        span = f"from {_FEWEST_PIXELS} to {_MOST_PIXELS}"
        raise SandboxError(f"pixels per metre must be a number {span}, not {shorten(text)!r}")
    return scale


def _check_targets(targets: Iterable[Path], inputs: list[Path]) -> None:
    """Refuse before anything is written, so that the files are never of two different exports."""
    for target in targets:
        try:
            if target.parent.exists() and not target.parent.is_dir():
                raise SandboxError("is a file; --out takes a folder", target.parent)
            if target.is_dir():
                raise SandboxError("is a folder, so it cannot be written", target)
            if target.exists() and any(map(target.samefile, inputs)):
                raise SandboxError("is an input of this export, which would overwrite it", target)
        except OSError as error:
            raise SandboxError(f"cannot be written: {error.strerror}", target) from None
