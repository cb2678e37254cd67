"""The recent past, tick by tick: to look at, to go back to, and to play again under new rules."""

from collections import deque
from itertools import islice
from typing import NamedTuple

from sandbox.motor.arbitration import Verdict, modifier_verdicts
from sandbox.motor.config import Tuning
from sandbox.motor.input import IDLE, Command
from sandbox.simulation.acts import EDITS, Act
from sandbox.simulation.recording import Recorder
from sandbox.simulation.session import Session
from sandbox.simulation.stage import Outcome, Snapshot

SECONDS = 90
_MOST_BYTES = 120_000_000  # A level full of props, or a hoarding module, gets a shorter past.


class Frame(NamedTuple):
    """One tick: what went in, and how things stood after it."""

    tick: int
    acts: tuple[Act, ...]
    command: Command
    outcome: Outcome
    contenders: list[Verdict]
    modifiers: list[Verdict]
    snapshot: Snapshot
    tuning: Tuning
    hashes: dict[str, str]
    size: int


class Timeline:
    """Runs the session's ticks. Looking at the past puts the stage there, until `take_over`."""

    def __init__(self, session: Session, recorder: Recorder) -> None:
        self.frames: deque[Frame] = deque()
        self.past: Frame | None = None  # The frame on show, if it is not the present.
        self.recorder = recorder
        self._session = session
        self._stage = session.stage
        self._acts: list[Act] = []
        self._size = 0
        session.before_act = self._note
        self._keep(IDLE)

    def step(self, command: Command) -> None:
        self.take_over()
        if self.frames and self.frames[-1].snapshot.world.level.view is not self._stage.world.view:
            self._forget()
        self._stage.step((command,))
        self.recorder.add(self._acts, command, self._stage.outcome())
        self._keep(command)

    def between(self, first: int, last: int) -> list[Frame]:
        start = self.frames[0].tick if self.frames else 0
        return list(islice(self.frames, max(first - start, 0), max(last - start + 1, 0)))

    def show(self, tick: int) -> None:
        if self.frames and self.frames[-1].snapshot.world.level.view is self._stage.world.view:
            first, last = self.frames[0].tick, self.frames[-1].tick
            frame = self.frames[min(max(tick, first), last) - first]
            if frame.tick != self._stage.clock.tick:
                self.past = frame
                self._stage.restore(frame.snapshot)

    def take_over(self) -> None:
        """Make the tick on show the present, and drop what came after it."""
        frame, self.past = self.past, None
        if frame is None:
            return
        while self.frames[-1] is not frame:
            self._size -= self.frames.pop().size
        self.recorder.rewind(frame.tick)
        # Today's rules hold from here on, whatever they were then.
        session = self._session
        self._acts = [Act("modules", session.library.hashes), Act("tuning", session.tuning)]
        if frame.snapshot.world.level != self._stage.world.level:
            self._acts.append(Act("edit_level", session.level_text))
        session.act(Act("settle"))  # Most frames hold the props' poses, but not the solver.

    def _note(self, act: Act) -> None:
        if act.kind not in EDITS:
            self.take_over()
        if act.kind == "start_level":
            self._forget()
        if self._acts and act.kind == self._acts[-1].kind == "tuning":  # A slider in motion.
            self._acts.pop()
        self._acts.append(act)

    def _forget(self) -> None:
        self.frames.clear()
        self._size = 0

    def _keep(self, command: Command) -> None:
        stage, engine, frames = self._stage, self._stage.engines[0], self.frames
        contenders, modifiers = engine.motor.contenders, modifier_verdicts(engine.roster)
        if frames and (contenders, modifiers) == (frames[-1].contenders, frames[-1].modifiers):
            contenders, modifiers = frames[-1].contenders, frames[-1].modifiers
        snapshot, hashes = stage.snapshot(exact=False), self._session.library.hashes
        frame = Frame(
            stage.clock.tick, tuple(self._acts), command, stage.outcome(), contenders, modifiers,
            snapshot, engine.tuning, hashes, snapshot.rough_size(),
        )  # fmt: skip
        self._acts = []
        frames.append(frame)
        self._size += frame.size
        while len(frames) > 1 and (
            len(frames) > SECONDS * stage.clock.rate or self._size > _MOST_BYTES
        ):
            self._size -= frames.popleft().size
