"""`replay`: watch a recording, verify it, or convert it."""

import math
import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from sandbox.cli.outputs import Outputs
from sandbox.cli.playing import refuse_plain_pygame, show
from sandbox.files.problems import SandboxError
from sandbox.files.text import write_atomically
from sandbox.simulation.recording import Recording, read_recording
from sandbox.simulation.replaying import as_script, changed_files, open_session, verify
from sandbox.simulation.reporter import Reporter
from sandbox.simulation.trace import write_trace
from sandbox.workspace.folder import Workspace


def replay(arguments: Namespace) -> int:
    recording = read_recording(arguments.recording)
    recording = replace(recording, steps=recording.steps[: arguments.ticks])
    only_converts = (arguments.script or arguments.gif) and not arguments.verify
    if (only_converts and arguments.trace) or (
        arguments.screenshot and (only_converts or arguments.verify)
    ):
        raise SandboxError("--screenshot needs the window, and --trace the window or --verify")
    guard = Outputs(trace=None)
    guard.spare(recording.path)
    guard.spare_workspace(Workspace(arguments.workspace))
    trace = Path(arguments.trace) if arguments.trace not in (None, "-") else None
    guard.claim(arguments.script, arguments.gif, arguments.screenshot, trace)
    if arguments.script:
        write_atomically(arguments.script, as_script(recording).encode())
    if arguments.gif:
        _film(recording, arguments.workspace, arguments.gif, arguments.start)
    if arguments.verify:
        return _verify(recording, arguments)
    if not (arguments.script or arguments.gif):
        refuse_plain_pygame()
        with Outputs(arguments.trace) as outputs:
            session = open_session(recording, arguments.workspace)
            end = len(recording.steps) if arguments.ticks is None else None
            show(session, recording.steps, outputs.trace(), None, arguments, end)
    return 0


def _verify(recording: Recording, arguments: Namespace) -> int:
    with Outputs(arguments.trace) as outputs:
        session, account = open_session(recording, arguments.workspace), None
        trace = outputs.trace()
        for account in verify(recording, session):  # noqa: B007
            if trace:
                write_trace(session.stage, trace)
        Reporter().report(session.problems, ())
        files = changed_files(recording.modules, session.library.hashes)
        print(account or f"All {len(recording.steps)} ticks match{files and ', although '}{files}.")
    return 1 if account else 0


def _film(recording: Recording, workspace: str, path: Path, start: int) -> None:
    refuse_plain_pygame()
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    # Only now is pygame wanted.
    from sandbox.app.film import FRAME_SECONDS, MAX_SECONDS, Film
    from sandbox.app.window import Window

    end, rate = len(recording.steps), recording.tick_rate
    if not 0 < end - start <= MAX_SECONDS * rate:
        limits = f"a GIF takes from 1 to {MAX_SECONDS * rate} of them: use --start and --ticks"
        raise SandboxError(f"has {end} ticks, and {limits}", recording.path)
    film, count = Film(), math.ceil((end - start) / rate / FRAME_SECONDS)
    with Window(open_session(recording, workspace), recording.steps) as window:
        window.frame(start / rate, start)
        for number in range(1, count + 1):
            window.frame(FRAME_SECONDS, end)
            film.shoot(number / count)
            done = 30 * number // count
            if done != 30 * (number - 1) // count:
                bar = f"[{'#' * done:30}] {100 * number // count:3}%"
                print(f"\r{path.name} {bar}", end="", file=sys.stderr, flush=True)
    print(file=sys.stderr)
    film.save(path)
