"""One go at the course, recorded and measured as it is played."""

import io
from collections import Counter

from sandbox.motor.command import Command
from sandbox.playtests.jump_log import JumpLog
from sandbox.playtests.results import Death, Ending, Results, Tester, Trial
from sandbox.simulation.recorder import Recorder
from sandbox.simulation.session import Session

HITCH = 1 / 30  # s. A longer frame is felt.
_PATH_RATE = 20  # Points a second.


class Lap:
    def __init__(self, session: Session, seconds: float) -> None:
        self.session = session
        self.ending: Ending | None = None
        self.devices: dict[str, None] = {}  # Each that was played on, in order.
        self._stage = session.stage
        self._last_tick = session.stage.clock.ticks(seconds)
        self._recorder = Recorder(session, io.BytesIO())
        self._jumps = JumpLog(session.player)
        self.jumps = self._jumps.jumps
        self._deaths: list[Death] = []
        self._modes: Counter[str] = Counter()
        self._paths = [[self._rounded(session.player.motor.position)]]
        self._frames = 0
        self._hitches: list[float] = []

    @property
    def has_begun(self) -> bool:
        return self._stage.clock.tick > 0

    @property
    def seconds_left(self) -> float:
        return (self._last_tick - self._stage.clock.tick) / self._stage.clock.rate

    def note_frame(self, dt: float) -> None:
        self._frames += 1
        self._hitches += [round(dt, 4)] if dt > HITCH else []

    def step(self, command: Command) -> None:
        stage, motor, progress = (
            self._stage,
            self.session.player.motor,
            self._stage.players[0].progress,
        )
        self._jumps.before_tick(command)
        stage.step((command,))
        self._recorder.add((), (command,))
        self._modes[motor.mode_name] += 1
        tick, died = stage.clock.tick, progress.respawns > len(self._deaths)
        if died:
            self._jumps.give_up()
            self._deaths.append(Death(tick, *self._rounded(progress.died_at), progress.last_death))
            self._paths[-1].append(self._rounded(progress.died_at))
            self._paths.append([])
        self._jumps.after_tick()
        if progress.finished_at is not None:
            self.ending = "goal"
        elif tick >= self._last_tick:
            self.ending = "out of time"
        if died or self.ending or tick % (stage.clock.rate // _PATH_RATE) == 0:
            self._paths[-1].append(self._rounded(motor.position))

    def save(self, results: Results, tester: Tester, candidate: str) -> Trial:
        assert self.ending
        clock, earlier = self._stage.clock, results.trials_of(tester, candidate)
        self._jumps.give_up()
        trial = Trial(
            tester=tester.id,
            candidate=candidate,
            position=tester.order.index(candidate) + 1,
            attempt=max((trial.attempt for trial in earlier), default=0) + 1,
            ending=self.ending,
            seconds=clock.time,
            deaths=self._deaths,
            jumps=self.jumps,
            mode_seconds={mode: ticks / clock.rate for mode, ticks in self._modes.items()},
            paths=self._paths,
            pad=" and ".join(self.devices),
            frames=self._frames,
            hitches=self._hitches,
            failures=[f"{p.path and p.path.name}: {p.cause}" for p in self.session.problems],
        )
        results.save_trial(trial, self._recorder.contents())
        return trial

    @staticmethod
    def _rounded(point: tuple[float, float]) -> tuple[float, float]:
        return round(point[0], 2), round(point[1], 2)
