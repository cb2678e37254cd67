"""`play` and `run`: one simulation, with a window and without."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib.metadata import PackageNotFoundError, version
from itertools import chain, islice, repeat
from pathlib import Path
from typing import TextIO

from sandbox.files.problems import SandboxError
from sandbox.files.text import read_text
from sandbox.motor.input import IDLE
from sandbox.simulation.reporter import Reporter
from sandbox.simulation.script import Script, parse_script
from sandbox.simulation.session import Session
from sandbox.simulation.trace import write_trace

BORROWED_HINT = (
    "This folder is not a workspace, so the bundled content is playing. "
    "To edit it: movement-sandbox init my-workspace, then start from there."
)


def run(arguments: Namespace) -> int:
    with _opened(arguments) as (session, script, trace):
        stage, reporter = session.stage, Reporter()
        reporter.report(session.problems, session.warnings)
        ticks = len(script) if arguments.inputs else stage.clock.rate
        for command in islice(
            chain(script, repeat(IDLE)), ticks if arguments.ticks is None else arguments.ticks
        ):
            stage.step((command,))
            if trace:
                write_trace(stage, trace)
        reporter.report(session.problems, session.warnings)
        motor = stage.engines[0].motor
        if arguments.trace != "-":
            x, y = (round(value, 3) + 0.0 for value in motor.position)
            doing = f"{motor.state}, mode {motor.mode_name}"
            print(f"{stage.clock.tick} ticks: at ({x:g}, {y:g}), {doing}")
        return 1 if session.problems else 0


def play(arguments: Namespace) -> int:
    _refuse_plain_pygame()
    if arguments.screenshot and not arguments.screenshot.resolve().parent.is_dir():
        raise SandboxError("cannot be written: its folder does not exist", arguments.screenshot)
    with _opened(arguments) as (session, script, trace):
        from sandbox.app.window import Window  # Only now is pygame wanted.

        with Window(session, script, trace) as window:
            window.run(arguments.ticks)
            if arguments.screenshot:
                window.save_screenshot(arguments.screenshot)
    return 0


@contextmanager
def _opened(arguments: Namespace) -> Iterator[tuple[Session, Script, TextIO | None]]:
    stdout, to_stdout = sys.stdout, arguments.trace == "-"
    with redirect_stdout(sys.stderr) if to_stdout else nullcontext():
        settings = dict(arguments.set) | (
            {"body.physics": arguments.body} if arguments.body else {}
        )
        session = Session(
            arguments.workspace,
            arguments.level,
            arguments.character,
            settings,
            tick_rate=arguments.tick_rate,
        )
        script = _read_script(arguments.inputs, session) if arguments.inputs else Script()
        if session.workspace.is_borrowed:
            print(BORROWED_HINT, file=sys.stderr)
        if to_stdout or not arguments.trace:
            yield session, script, stdout if to_stdout else None
            return
        path = Path(arguments.trace)
        sources = session.level_path, session.character.path, arguments.inputs
        if any(source and source.resolve() == path.resolve() for source in sources):
            raise SandboxError("is one of this run's inputs; the trace would overwrite it", path)
        try:
            trace = path.open("w", encoding="utf-8", newline="\n")
        except OSError as error:
            raise SandboxError(f"cannot be written: {error.strerror}", path) from None
        with trace:
            yield session, script, trace


def _read_script(path: Path, session: Session) -> Script:
    # A module that does not load has actions that cannot be known.
    actions = None if session.library.problems else session.library.actions
    return parse_script(read_text(path), actions, path)


def _refuse_plain_pygame() -> None:
    try:
        version("pygame")
    except PackageNotFoundError:
        return
    pip = f'"{sys.executable}" -m pip' if " " in sys.executable else f"{sys.executable} -m pip"
    raise SandboxError(
        "pygame is installed beside pygame-ce, and they overwrite each other. To repair it:\n"
        f"    {pip} uninstall -y pygame pygame-ce\n    {pip} install pygame-ce"
    )
