"""A playtest's folder, which holds data only. The format is in docs/playtesting.md.

Every file is written whole and atomically, so a kill leaves each one old or new.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from sandbox.files.listing import visible_files
from sandbox.files.problems import SandboxError
from sandbox.files.text import read_text, write_atomically
from sandbox.physics.clock import FASTEST_RATE, SLOWEST_RATE

VERSION = 1
PLAN_FILE = "playtest.json"
_MAY_BE_ABSENT = ("assets",)  # From a playtest that has none.
NOT_BLIND = (
    "testers may tell the versions apart by their looks or their prompts, since these differ"
)

Number = Annotated[float, Meta(ge=-1e12, le=1e12)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Count = Annotated[int, Meta(ge=0, le=10**12)]
TesterId = Annotated[str, Meta(pattern=r"^T[0-9]{2,6}\Z")]
Ending = Literal["goal", "restarted", "gave up", "out of time"]


class Stored(Struct, kw_only=True):
    version: int = VERSION


class Candidate(Struct):
    """One of the characters compared."""

    name: str
    sha256: str  # Of its file's text.
    values: dict[str, bool | int | float | str]  # Every key, defaults too. Infinity is "inf".
    feel: dict[str, Number | None]  # As `measure` gives it; top-down only on such a level.
    moved: dict[str, str] = {}  # Keys that name a file which has another name in `frozen/`.


class Plan(Stored):
    created: str  # ISO 8601.
    note: str
    level_name: str
    level: str  # Its text, in TOML.
    level_sha256: str
    modules: dict[str, str]  # File name to SHA-256.
    controls: str  # The text of controls.toml.
    candidates: Annotated[list[Candidate], Meta(min_length=2)]
    units: dict[str, str]  # Of the keys that have one.
    orders: Annotated[list[list[str]], Meta(min_length=1)]  # Testers take these in turn.
    tick_rate: Annotated[int, Meta(ge=SLOWEST_RATE, le=FASTEST_RATE)]
    warm_up: Seconds
    time_limit: Seconds
    assets: dict[str, str] = {}  # Each image's and sound's path in `frozen/`, to its SHA-256.


def giveaways(plan: Plan) -> list[str]:
    """Return the keys by which a tester could tell the characters apart without moving."""
    values = [candidate.values for candidate in plan.candidates]
    keys = dict.fromkeys(key for each in values for key in each)
    seen = "body.width", "body.height", "look.sheet"
    visible = (key for key in keys if key in seen or key.endswith(".enabled"))
    return [key for key in visible if len({each.get(key) for each in values}) > 1]


class Death(Struct):
    tick: Count
    x: Number
    y: Number
    cause: str


class Press(Struct):
    """A press of jump that was not made on the ground."""

    tick: Count
    x: Number
    y: Number
    gap: Seconds  # Before the landing, or after the edge: the forgiveness that it needed.
    missed_by: Seconds = 0.0  # How much more that is than the character gives.


class Jumps(Struct):
    presses: Count = 0
    too_early: list[Press] = []
    too_late: list[Press] = []
    saved_by_buffer: list[Press] = []
    saved_by_coyote: list[Press] = []


class Trial(Stored):
    """One timed run."""

    tester: TesterId
    candidate: str
    position: Count  # In this tester's order, from 1.
    attempt: Count  # From 1.
    ending: Ending
    seconds: Seconds
    deaths: list[Death]
    jumps: Jumps
    mode_seconds: dict[str, Seconds]
    paths: list[list[tuple[Number, Number]]]  # One for each life.
    pad: str  # Its model, or "keyboard".
    frames: Count
    hitches: list[Seconds]  # The length of each frame that came late.
    failures: list[str] = []  # Of modules, which make it a run of something else.

    @property
    def name(self) -> str:
        return f"{self.tester}-{self.position}-{self.attempt}"


class Tester(Stored):
    id: TesterId
    order: list[str]
    ratings: dict[str, Annotated[int, Meta(ge=1, le=5)]] = {}
    has_chosen: bool = False
    preference: str | None = None  # None, once chosen, is no preference.
    note: str = ""


S = TypeVar("S", bound=Stored)


class Results:
    def __init__(self, folder: Path) -> None:
        if not (folder / PLAN_FILE).is_file():
            raise SandboxError(f"is not a playtest's folder: it has no {PLAN_FILE}", folder)
        self.folder = folder
        self.plan = read_plan(folder)
        self.names = [candidate.name for candidate in self.plan.candidates]
        if len(set(self.names)) < len(self.names) or not all(map(self._is_order, self.plan.orders)):
            raise SandboxError("is damaged: its orders do not match", folder / PLAN_FILE)
        testers = map(self._read_tester, visible_files(folder / "testers", ".json"))
        self.testers = sorted(testers, key=lambda tester: int(tester.id[1:]))
        trials = map(self._read_trial, visible_files(folder / "trials", ".json"))
        self.trials = sorted(trials, key=lambda t: (int(t.tester[1:]), t.position, t.attempt))

    @property
    def frozen(self) -> Path:
        """The workspace that the trials are played in."""
        return self.folder / "frozen"

    def trials_of(self, tester: Tester, candidate: str) -> list[Trial]:
        return [t for t in self.trials if (t.tester, t.candidate) == (tester.id, candidate)]

    def recording_of(self, trial: Trial) -> Path:
        return self.folder / "trials" / f"{trial.name}.jsonl"

    def save_tester(self, tester: Tester) -> None:
        write_stored(self.folder / "testers" / f"{tester.id}.json", tester)
        if tester not in self.testers:
            self.testers.append(tester)

    def save_trial(self, trial: Trial, recording: bytes) -> None:
        write_atomically(self.recording_of(trial), recording)  # First, so that no trial lacks it.
        write_stored(self.folder / "trials" / f"{trial.name}.json", trial)
        self.trials.append(trial)

    def _is_order(self, names: list[str]) -> bool:
        return sorted(names) == sorted(self.names)

    def _read_tester(self, path: Path) -> Tester:
        tester = _read(path, Tester)
        named = {*tester.ratings, tester.preference} - {None}
        if not (self._is_order(tester.order) and named <= set(self.names)):
            raise SandboxError("names a character that is not in this playtest", path)
        _refuse_copy(path, tester.id)
        return tester

    def _read_trial(self, path: Path) -> Trial:
        trial = _read(path, Trial)
        order = next((tester.order for tester in self.testers if tester.id == trial.tester), None)
        if order is None:
            raise SandboxError(f"is {trial.tester}'s, whose file is not in testers/", path)
        if order[trial.position - 1 : trial.position] != [trial.candidate]:
            raise SandboxError(f"names a character that is not in {trial.tester}'s order", path)
        _refuse_copy(path, trial.name)
        return trial


def _refuse_copy(path: Path, name: str) -> None:
    if path.stem != name:
        raise SandboxError(f"holds {name}, which would count twice; move it elsewhere", path)


def read_plan(folder: Path) -> Plan:
    return _read(folder / PLAN_FILE, Plan)


def write_stored(path: Path, stored: Stored) -> None:
    indent = 0 if isinstance(stored, Trial) else 2  # A trial is mostly its paths.
    write_atomically(path, msgspec.json.format(msgspec.json.encode(stored), indent=indent) + b"\n")


def _read(path: Path, kind: type[S]) -> S:
    try:
        data: Any = msgspec.json.decode(read_text(path))
        if isinstance(data, dict) and data.get("version") != VERSION:
            versions = f"version {data.get('version')!r}, and this release reads version {VERSION}"
            raise SandboxError(f"is of {versions}", path)
        stored = msgspec.convert(data, kind)
        for key in kind.__struct_fields__:  # Or a lost preference would pass for none.
            if key not in data and key not in _MAY_BE_ABSENT:
                raise SandboxError(f"is damaged: it has no {key!r}", path)
        return stored
    except (msgspec.MsgspecError, RecursionError) as error:
        raise SandboxError(f"is damaged: {error}", path) from None
