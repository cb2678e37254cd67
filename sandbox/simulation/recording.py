"""Recordings: JSON Lines that hold data and nothing else. The format is in docs/rewind.md.

A file only ever grows, a line at a time, so whatever was flushed before a kill can be read.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, cast, get_args

from msgspec import ValidationError, convert
from msgspec.structs import asdict

from sandbox.files.problems import SandboxError
from sandbox.files.text import decode, read_bytes
from sandbox.motor.command import IDLE, Command
from sandbox.motor.config import CORE_KEYS
from sandbox.motor.numbers import finite_pair
from sandbox.physics.clock import check_tick_rate
from sandbox.simulation.acts import Act, Kind, level_from
from sandbox.simulation.readout import Outcome
from sandbox.simulation.recording_lines import (
    ACT_VALUES,
    ActLine,
    Header,
    RewindLine,
    TickLine,
    Tuning,
)
from sandbox.simulation.session import Session
from sandbox.simulation.stage import LOCAL_PLAYERS

FORMAT = "movement-sandbox recording"
VERSION = 1
MAX_RECORDING_BYTES = 256 * 1024 * 1024


class Step(NamedTuple):
    acts: tuple[Act, ...]  # Done before the tick.
    commands: tuple[Command, ...]
    outcomes: tuple[Outcome | None, ...] = ()


@dataclass(frozen=True)
class Recording:
    path: Path
    tick_rate: int
    level: str
    tuning: dict[str, Any]
    modules: dict[str, str]
    steps: list[Step]


class Recorder:
    """Writes a session from its first tick."""

    def __init__(self, session: Session, stream: IO[bytes]) -> None:
        self.stream = stream
        self._commands: Sequence[Command] = ()
        self._write(
            format=FORMAT,
            version=VERSION,
            tick_rate=session.stage.clock.rate,
            level=session.level_text,
            tuning=plain_tuning(session.tuning),
            modules=session.library.hashes,
        )

    def add(self, step: Step) -> None:
        for kind, value, player, _ in step.acts:
            plain = plain_tuning(value) if kind in ("tuning", "join") else value
            self._write(act=kind, value=plain, **{"player": player} if player else {})
        commands = step.commands[: len(step.outcomes)]
        changed = {} if commands == self._commands else {"input": [*map(_plain_command, commands)]}
        self._commands = commands
        after = [at and [*(round(n, 7) for n in at[:-1]), at.mode] for at in step.outcomes]
        self._write(**changed, after=after)

    def rewind(self, tick: int) -> None:
        self._write(rewind=tick)

    def contents(self) -> bytes:
        self.stream.seek(0)
        return self.stream.read()

    def _write(self, **fields: object) -> None:
        self.stream.write(json.dumps(fields, separators=(",", ":")).encode() + b"\n")


def plain_tuning(tuning: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has no infinity and no enums, so those go as text."""
    return {
        key: value if type(value) in (bool, int, float) and math.isfinite(value) else str(value)
        for key, value in tuning.items()
    }


def _plain_command(command: Command) -> dict[str, Any]:
    fields = {"move": command.move, "aim": command.aim, "values": command.values}
    fields |= {"held": sorted(command.held), "pressed": sorted(command.pressed)}
    return {name: value for name, value in fields.items() if value}


def read_recording(path: Path) -> Recording:
    lines = decode(read_bytes(path, MAX_RECORDING_BYTES), path).split("\n")
    first = _json(lines[0])
    if not isinstance(first, dict) or first.get("format") != FORMAT:
        raise SandboxError("is not a recording; `play --record FILE` makes one", path)
    if first.get("version") != VERSION:
        versions = f"version {first.get('version')!r}, and this release reads version {VERSION}"
        raise SandboxError(f"is a recording of {versions}", path)
    if _json(lines[-1]) is None:  # Only the last line can have been cut short by a kill.
        lines.pop()
    number, steps = 1, _Steps()
    try:
        header = convert(first, Header, strict=False)  # So that 60.0 is a whole number.
        check_tick_rate(header.tick_rate)
        level_from(header.level)
        tuning = _checked_tuning(header.tuning)
        for number in range(2, len(lines) + 1):
            if (line := lines[number - 1]).strip():
                steps.take(_json(line))
    except (ValidationError, ValueError, OverflowError, RecursionError) as error:
        raise SandboxError(f"this line is damaged: {error}", path, number) from None
    return Recording(path, header.tick_rate, header.level, tuning, header.modules, steps.steps)


def _json(line: str) -> object:
    """Return None for what is not JSON.

    msgspec's own parser would refuse the escape that stands for a stray byte in a file's name.
    """
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


class _Steps:
    """Gathers the lines after the first into steps."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._acts: list[Act] = []
        self._commands = (IDLE,) * LOCAL_PLAYERS

    def take(self, entry: object) -> None:
        if not isinstance(entry, dict):
            raise ValueError("it is not a JSON object")
        if "rewind" in entry:
            self._rewind(convert(entry, RewindLine).rewind)
        elif "act" in entry:
            self._acts.append(_act(convert(entry, ActLine, strict=False)))
        else:
            self._tick(convert(entry, TickLine))

    def _rewind(self, tick: int) -> None:
        if tick > len(self.steps):
            raise ValueError("it rewinds to a tick that has not happened")
        del self.steps[tick:]

    def _tick(self, line: TickLine) -> None:
        if line.input is not None:
            given = [Command(**asdict(fields)) for fields in line.input]
            self._commands = (*given, *(IDLE,) * LOCAL_PLAYERS)[:LOCAL_PLAYERS]
        outcomes = tuple(None if at is None else Outcome(*at) for at in line.after)
        if not (outcomes and outcomes[0]):
            raise ValueError("it does not say where the first player is")
        self.steps.append(Step(tuple(self._acts), self._commands, outcomes))
        self._acts = []


def _act(line: ActLine) -> Act:
    if line.act not in get_args(Kind):
        raise ValueError(f"there is no act called {line.act!r}")
    kind = cast(Kind, line.act)
    first = 1 if kind in ("join", "leave") else 0  # Player 0 is always there.
    if line.player not in range(first, LOCAL_PLAYERS):
        raise ValueError(f"there is no player {line.player} to {kind}")
    if kind not in ACT_VALUES:
        return Act(kind, None, line.player)
    value = convert(line.value, ACT_VALUES[kind])
    match kind:
        case "tuning" | "join":
            value = _checked_tuning(value)
        case "edit_level" | "start_level":
            level_from(value)
        case "visit" | "place" | "teleport":
            value = finite_pair(value, "a place")  # Also brings it within the world's limits.
    return Act(kind, value, line.player)


def _checked_tuning(values: Tuning) -> Tuning:
    """Check the motor's keys now. Modules' keys are checked against whatever modules there are."""
    tuning = {key: math.inf if value == "inf" else value for key, value in values.items()}
    for key in tuning.keys() & CORE_KEYS.keys():
        try:
            tuning[key] = CORE_KEYS[key].check(tuning[key])
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
    return tuning
