"""`play` and `run`: one simulation, with a window and without."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.metadata import PackageNotFoundError, version
from itertools import chain, islice, repeat
from pathlib import Path
from typing import IO, TYPE_CHECKING, TextIO

from sandbox.cli.outputs import Outputs
from sandbox.cli.shell import quoted
from sandbox.files.problems import SandboxError
from sandbox.files.text import read_text
from sandbox.motor.command import IDLE
from sandbox.simulation.ending import Ending
from sandbox.simulation.recorder import Recorder
from sandbox.simulation.recording import Step
from sandbox.simulation.replay import Replay
from sandbox.simulation.reporter import Reporter
from sandbox.simulation.script import Script, parse_script
from sandbox.simulation.session import Session
from sandbox.simulation.trace import write_trace

if TYPE_CHECKING:
    from sandbox.app.preferences import Preferences

BORROWED_HINT = (
    "This folder is not a workspace, so the bundled content is playing. "
    "To edit it: movement-sandbox init my-workspace, then start from there."
)


def run(arguments: Namespace) -> int:
    with _opened(arguments) as (session, script, trace, record):
        stage, reporter, ending = session.stage, Reporter(), Ending()
        recorder = record and Recorder(session, record)
        reporter.report(session.problems, session.warnings)
        ticks = len(script) if arguments.inputs else stage.clock.rate
        ticks = ticks if arguments.ticks is None else arguments.ticks
        for command in islice(chain(script, repeat(IDLE)), ticks):
            stage.step((command,))
            ending.note(stage.players[0].motor.events, stage.clock.tick, stage.clock.time)
            if trace:
                write_trace(stage, trace)
            if recorder:
                recorder.add((), (command,))
        reporter.report(session.problems, session.warnings)
        if recorder:
            recorder.close()
            if recorder.fault:
                raise SandboxError(f"cannot be written: {recorder.fault}", arguments.record)
        motor = stage.players[0].motor
        if arguments.trace != "-":
            x, y = (round(value, 3) + 0.0 for value in motor.position)
            doing = f"{motor.state}, mode {motor.mode_name}"
            print(f"{stage.clock.tick} ticks: at ({x:g}, {y:g}), {doing}")
        has_goal = any(thing.is_zone and "goal" in thing.tags for thing in stage.world.things)
        is_unmet = arguments.expect == "goal" and ending.goal_time is None
        if is_unmet or (arguments.trace != "-" and (has_goal or ending.deaths)):
            print(ending.in_words(has_goal))
        return 1 if session.problems or is_unmet else 0


def play(arguments: Namespace) -> int:
    refuse_plain_pygame()
    with _opened(arguments) as (session, script, trace, record):
        show(session, (Step((), (command,)) for command in script), trace, record, arguments)
    return 0


def show(
    session: Session,
    steps: Iterable[Step],
    trace: TextIO | None,
    record: IO[bytes] | None,
    arguments: Namespace,
    pause_at: int | None = None,
    replay: Replay | None = None,
) -> None:
    if arguments.screenshot and not arguments.screenshot.resolve().parent.is_dir():
        raise SandboxError("cannot be written: its folder does not exist", arguments.screenshot)
    from sandbox.app.window import Window  # Only now is pygame wanted.

    with user_window(arguments) as saved, Window(session, steps, trace, record, replay) as window:
        if not (replay or arguments.inputs):
            window.greet(saved)
        window.pause_at, window.screen.text_size = pause_at, arguments.text_size
        window.run(arguments.ticks)
        if arguments.screenshot:
            window.save_screenshot(arguments.screenshot)


def user_window(arguments: Namespace) -> "AbstractContextManager[Preferences]":
    """Open the window that the flags ask for, or else the one that was used last."""
    from sandbox.app.preferences import remembered_window  # Only now is pygame wanted.

    return remembered_window(arguments.window, arguments.fullscreen, arguments.theme)


@contextmanager
def _opened(
    arguments: Namespace,
) -> Iterator[tuple[Session, Script, TextIO | None, IO[bytes] | None]]:
    with Outputs(arguments.trace) as outputs:
        settings = dict(arguments.set)
        if arguments.body:
            settings["body.physics"] = arguments.body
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
        print_notes(session.stage.world.level.notes)
        session.on_level_notes = print_notes
        outputs.spare(*session.files.level_files, session.character.path, arguments.inputs)
        outputs.spare_workspace(session.workspace)
        outputs.claim(getattr(arguments, "screenshot", None))
        yield (
            session,
            script,
            outputs.trace(),
            arguments.record and outputs.open(arguments.record, "w+b"),
        )


def print_notes(notes: Iterable[str]) -> None:
    for line in notes:
        print(line, file=sys.stderr, flush=True)


def _read_script(path: Path, session: Session) -> Script:
    # A module that does not load has actions that cannot be known.
    actions = None if session.library.problems else session.library.actions
    return parse_script(read_text(path), actions, path)


def refuse_plain_pygame() -> None:
    try:
        version("pygame")
    except PackageNotFoundError:
        return
    pip = f"{quoted(sys.executable)} -m pip"
    raise SandboxError(
        "pygame is installed beside pygame-ce, and they overwrite each other. To repair it:\n"
        f"    {pip} uninstall -y pygame pygame-ce\n    {pip} install pygame-ce"
    )
