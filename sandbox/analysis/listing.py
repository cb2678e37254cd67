"""The source of any contender, with the lines that it ran on a tick."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from sandbox.analysis.scratch import ScratchSimulation
from sandbox.analysis.unobserved import unobserved
from sandbox.motor.module import Module
from sandbox.motor.traits import WALK
from sandbox.motor.walk import core_walk
from sandbox.reloading.failure import SOURCE_LINES
from sandbox.simulation.session import Session
from sandbox.simulation.tick import tick
from sandbox.simulation.timeline import Frame


class Listing(NamedTuple):
    title: str
    lines: dict[int, str]  # By number.
    ran: set[int]  # Empty if the tick can no longer be repeated.
    focus: int = 0  # The line to show first.


class Lister:
    """Finds the lines by playing the tick again, on a stage of its own."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._scratch = ScratchSimulation(session)

    def listing(self, before: Frame | None, frame: Frame, number: int, name: str) -> Listing:
        """Return one contender's source, as it was on that tick."""
        player = frame.snapshot.players[number]
        saved = player.modules.get(name) if player else None
        code = saved.cls if saved else None
        if code is None and name != WALK:
            return Listing(f"modules/{name}.py does not load", {}, set())
        file, lines = _source(code)
        title = "core walk, in the motor" if code is None else f"modules/{Path(file).name}"
        is_current = code is None or code in self._session.library.classes.values()
        ran = self._lines_run(before, frame, number, file) if before and is_current else set()
        # The question is what a winner did, and why any other did not win.
        hook = "def tick(" if name == frame.turns[number].outcome.mode else "def wants_control("
        focus = next((at for at, line in lines.items() if hook in line), 0)
        return Listing(title if is_current else f"{title}, as it was then", lines, ran, focus)

    def _lines_run(self, before: Frame, frame: Frame, number: int, file: str) -> set[int]:
        tunings = [
            frame.turns.get(e.number, frame.turns[number]).tuning
            for e in self._session.stage.players
        ]
        with unobserved():
            stage = self._scratch.stage(tunings)
            stage.restore(before.snapshot)
            player = stage.players[number]
            with _tracing(file) as ran:
                next(tick([player], frame.commands))  # As far as the space's step.
        repeated = player.motor.mode_name == frame.turns[number].outcome.mode
        return ran if repeated and number in before.turns else set()


def _source(code: type[Module] | None) -> tuple[str, dict[int, str]]:
    """A module's functions keep the text that they were made from, whatever is saved later."""
    for member in (
        value for base in (code.__mro__ if code else ()) for value in vars(base).values()
    ):
        if lines := getattr(member, "__globals__", {}).get(SOURCE_LINES):
            return member.__code__.co_filename, dict(enumerate(lines, start=1))
    lines, first = inspect.getsourcelines(core_walk)
    return core_walk.__code__.co_filename, dict(enumerate(map(str.rstrip, lines), start=first))


@contextmanager
def _tracing(file: str) -> Iterator[set[int]]:
    ran: set[int] = set()

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename != file:
            return None
        ran.add(frame.f_lineno)
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield ran
    finally:
        sys.settrace(previous)
