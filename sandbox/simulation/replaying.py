"""Playing a recording again, with today's modules, and turning it into an input script."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from pathlib import Path

from sandbox.motor.command import Command
from sandbox.simulation.acts import Act
from sandbox.simulation.readout import Outcome
from sandbox.simulation.recording import Recording
from sandbox.simulation.session import Session

TOLERANCE = 1e-6  # m and m/s. Recordings hold seven decimals, and machines' sines differ.


def open_session(recording: Recording, workspace: str | Path) -> Session:
    """Return a session at the recording's first tick. Only the modules come from the workspace."""
    session = Session(
        workspace, recording.path, None, tick_rate=recording.tick_rate, level_text=recording.level
    )
    session.repeat(Act("tuning", recording.tuning))
    session.stage.restart()  # Spawn again, now as the recorded character.
    return session


def verify(recording: Recording, session: Session) -> Iterator[str | None]:
    """Yield None after each tick that matches, and an account of the first that does not."""
    hashes = recording.modules
    for tick, (acts, commands, recorded) in enumerate(recording.steps, start=1):
        for act in acts:
            session.repeat(act)
            hashes = act.value if act.kind == "modules" else hashes
        session.stage.step(commands)
        if what := next(_differences(recorded, session.stage.outcomes()), None):
            files = changed_files(hashes, session.library.hashes) or "no module's file has changed"
            yield f"tick {tick} differs: {what}; {files}"
            return
        yield None


def _differences(
    recorded: Sequence[Outcome | None], played: Sequence[Outcome | None]
) -> Iterator[str]:
    for number, (before, now) in enumerate(zip_longest(recorded, played), start=1):
        who = f"for player {number}, " if len(recorded) > 1 else ""
        if bool(before) != bool(now):
            yield f"player {number} is {'extra' if now else 'missing'}"
        elif before and now and (what := difference(before, now, TOLERANCE)):
            yield who + what


def difference(before: Outcome, now: Outcome, tolerance: float) -> str | None:
    """Say how a tick has come out differently, if it has."""
    if now.mode != before.mode:
        return f"{now.mode} won instead of {before.mode}"
    for name, old, new in zip(Outcome._fields, before[:-1], now[:-1], strict=False):
        if abs(new - old) > tolerance:
            digits = 2 if abs(new - old) > 0.02 else 7
            return f"in {now.mode}, {name} is {round(new, digits)} instead of {round(old, digits)}"
    return None


def changed_files(before: dict[str, str], now: dict[str, str]) -> str:
    """Describe how two sets of hashes differ.

    >>> changed_files({"a.py": "1", "b.py": "1"}, {"a.py": "2", "c.py": "1"})
    'a.py has changed, b.py is gone, c.py is new'
    """
    return ", ".join(
        f"{name} {'is new' if name not in before else 'has changed' if name in now else 'is gone'}"
        for name in sorted(before | now)
        if before.get(name) != now.get(name)
    )


def as_script(recording: Recording) -> str:
    """Return the first player's input alone. What a script cannot say is left as a comment."""
    lines = [f"# Recorded at {recording.tick_rate} Hz."]
    words: list[str] = []
    held: frozenset[str] = frozenset()
    for acts, (command, *_), _ in recording.steps:
        words += [f"# Left out here: {act.kind}" for act in acts]
        words.append(_words(command, held))
        held = command.held
    for text, run in groupby(words):
        lines.append(text if text.startswith("#") else f"{len(list(run))} {text}".rstrip())
    return "\n".join(lines) + "\n"


def _words(command: Command, held_before: frozenset[str]) -> str:
    words = [
        f"{name}={x!r},{y!r}"
        for name, (x, y) in (("move", command.move), ("aim", command.aim))
        if x or y
    ]
    words += [_safe(action) for action in sorted(command.held)]
    words += [f"{_safe(action)}={value!r}" for action, value in sorted(command.values.items())]
    taps = command.pressed - (command.held - held_before)  # A new hold is a press by itself.
    return " ".join(words + [f"+{_safe(action)}" for action in sorted(taps)])


def _safe(action: str) -> str:
    """Keep an action's name to one word. Scripts match names whatever their separators."""
    return "".join(c if c.isalnum() or c in "-." else "_" for c in action)
