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
from sandbox.simulation.differences import changed_files
from sandbox.simulation.recording import Recording, read_recording
from sandbox.simulation.replay import Replay
from sandbox.simulation.reporter import Reporter
from sandbox.simulation.script_writer import as_script
from sandbox.simulation.trace import write_trace
from sandbox.workspace.folder import Workspace

_LONGEST_GIF = 60  # s. Every frame is held in memory until the end.


def replay(arguments: Namespace) -> int:
    recording = read_recording(arguments.recording)
    length = len(recording.steps)
    recording = replace(recording, steps=recording.steps[: arguments.ticks])
    if arguments.gif:
        _check_span(recording, length, arguments.start)
    only_converts = (arguments.script or arguments.gif) and not arguments.verify
    if (only_converts and arguments.trace) or (
        arguments.screenshot and (only_converts or arguments.verify)
    ):
        raise SandboxError("--screenshot needs the window, and --trace the window or --verify")
    if (arguments.character or arguments.set) and only_converts and not arguments.gif:
        raise SandboxError("a script holds only input, so --character and --set would do nothing")
    guard = Outputs(trace=None)
    guard.spare(recording.path)
    guard.spare_workspace(Workspace(arguments.workspace))
    trace = Path(arguments.trace) if arguments.trace not in (None, "-") else None
    guard.claim(arguments.script, arguments.gif, arguments.screenshot, trace)
    if arguments.script:
        write_atomically(arguments.script, as_script(recording).encode())
    if arguments.gif:
        _film(_open(recording, arguments), arguments.gif, arguments.start, arguments.theme)
    if arguments.verify:
        return _verify(recording, arguments)
    if not (arguments.script or arguments.gif):
        refuse_plain_pygame()
        with Outputs(arguments.trace) as outputs:
            again = _open(recording, arguments)
            end = len(recording.steps) if arguments.ticks is None else None
            show(again.session, again.steps(), outputs.trace(), None, arguments, end, again)
    return 0


def _open(recording: Recording, arguments: Namespace) -> Replay:
    return Replay(recording, arguments.workspace, arguments.character, dict(arguments.set))


def _verify(recording: Recording, arguments: Namespace) -> int:
    with Outputs(arguments.trace) as outputs:
        again = _open(recording, arguments)
        session, trace = again.session, outputs.trace()
        for _ in again.verify():
            if trace:
                write_trace(session.stage, trace)
        Reporter().report(session.problems, ())
        files = changed_files(recording.modules, session.library.hashes)
        same = f"All {len(recording.steps)} ticks match{files and ', although '}{files}."
        print(again.parting or same)
    return 1 if again.parting else 0


def _check_span(recording: Recording, length: int, start: int) -> None:
    end, most = len(recording.steps), _LONGEST_GIF * recording.tick_rate
    if start >= length:
        raise SandboxError(f"has {length} ticks, so --start must be below that", recording.path)
    if start >= end:
        advice = f"for {end} ticks from there, write --ticks {start + end}"
        raise SandboxError(f"--ticks is where it ends, so it must be above --start; {advice}")
    if end - start > most:
        limit = f"a GIF takes at most {most} of them: --start is where it begins, --ticks its end"
        raise SandboxError(f"has {length} ticks, and {limit}", recording.path)


def _film(again: Replay, path: Path, start: int, theme_name: str | None) -> None:
    refuse_plain_pygame()
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    # Only now is pygame wanted.
    from sandbox.app.film import FRAME_SECONDS, Film
    from sandbox.app.window import Window
    from sandbox.overlay import theme

    theme.use(theme_name or "dark")
    end, rate = len(again.recording.steps), again.recording.tick_rate
    film, count = Film(), math.ceil((end - start) / rate / FRAME_SECONDS)
    with Window(again.session, again.steps(), replay=again) as window:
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
