"""Recordings: JSON Lines that hold data and nothing else. The format is in docs/rewind.md.

A file only ever grows, a line at a time, so whatever was flushed before a kill can be read.
"""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, get_args

from sandbox.files.problems import SandboxError
from sandbox.files.text import decode, read_bytes
from sandbox.motor.command import IDLE, Command
from sandbox.motor.config import CORE_KEYS
from sandbox.motor.numbers import finite, finite_pair
from sandbox.physics.clock import check_tick_rate
from sandbox.simulation.acts import Act, Kind, level_from
from sandbox.simulation.readout import Outcome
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
    try:
        header = json.loads(lines[0])
        known = header["format"] == FORMAT
    except (ValueError, KeyError, TypeError, RecursionError):
        known = False
    if not known:
        raise SandboxError("is not a recording; `play --record FILE` makes one", path)
    if header.get("version") != VERSION:
        versions = f"version {header.get('version')!r}, and this release reads version {VERSION}"
        raise SandboxError(f"is a recording of {versions}", path)
    number = 1
    try:
        check_tick_rate(header["tick_rate"])
        start = _level(header["level"]), _tuning(header["tuning"]), _hashes(header["modules"])
        steps = _Steps()
        for number, entry in _entries(lines):  # noqa: B007
            steps.take(entry)
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise SandboxError(f"this line is damaged: {cause}", path, number) from None
    return Recording(path, int(header["tick_rate"]), *start, steps.steps)


def _entries(lines: list[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines[1:], start=2):
        try:
            if line.strip():
                yield number, json.loads(line)
        except ValueError:
            if number < len(lines):  # Only the last line can have been cut short by a kill.
                yield number, None


class _Steps:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._acts: list[Act] = []
        self._commands = (IDLE,) * LOCAL_PLAYERS

    def take(self, entry: Any) -> None:
        if not isinstance(entry, dict):
            raise ValueError("it is not a JSON object")
        if "rewind" in entry:
            if entry["rewind"] not in range(len(self.steps) + 1):
                raise ValueError("it rewinds to a tick that has not happened")
            del self.steps[entry["rewind"] :]
        elif "act" in entry:
            self._acts.append(_act(entry))
        else:
            if "input" in entry:
                given = (*map(_command, entry["input"]), *(IDLE,) * LOCAL_PLAYERS)
                self._commands = given[:LOCAL_PLAYERS]
            outcomes = tuple(None if at is None else _outcome(*at) for at in entry["after"])
            if not (outcomes and outcomes[0]):
                raise ValueError("it does not say where the first player is")
            self.steps.append(Step(tuple(self._acts), self._commands, outcomes))
            self._acts = []


def _act(entry: dict[str, Any]) -> Act:
    kind, player = entry["act"], entry.get("player", 0)
    if kind not in get_args(Kind):
        raise ValueError(f"there is no act called {kind!r}")
    first = 1 if kind in ("join", "leave") else 0  # Player 0 is always there.
    if player not in range(first, LOCAL_PLAYERS):
        raise ValueError(f"there is no player {player!r} to {kind}")
    read = _ACT_VALUES.get(kind)
    return Act(kind, read and read(entry["value"]), int(player))


def _command(fields: dict[str, Any]) -> Command:
    command = Command(**fields)
    if not all(isinstance(name, str) for name in command.held | command.pressed):
        raise ValueError("an action's name must be text")
    return command


def _outcome(*fields: Any) -> Outcome:
    x, y, z, vx, vy, vz = (finite(number, "a position or speed") for number in fields[:-1])
    return Outcome(x, y, z, vx, vy, vz, str(fields[-1]))


def _level(text: str) -> str:
    level_from(text)
    return text


def _tuning(values: dict[str, Any]) -> dict[str, Any]:
    """Check the motor's keys now. Modules' keys are checked against whatever modules there are."""
    tuning = {key: math.inf if value == "inf" else value for key, value in values.items()}
    for key in tuning.keys() & CORE_KEYS.keys():
        try:
            tuning[key] = CORE_KEYS[key].check(tuning[key])
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
    return tuning


def _hashes(values: dict[str, Any]) -> dict[str, str]:
    return {name: str(digest) for name, digest in values.items()}


_ACT_VALUES: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("tuning", "join"), _tuning),
    "modules": _hashes,
    **dict.fromkeys(("edit_level", "start_level"), _level),
    **dict.fromkeys(("visit", "place", "teleport"), lambda value: finite_pair(value, "a place")),
}
