"""A stage behind the scenes, on which the past is played again without disturbing the player."""

from collections.abc import Sequence

from sandbox.motor.config import Tuning
from sandbox.simulation.session import Session
from sandbox.simulation.stage import Stage


class ScratchSimulation:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._stage: Stage | None = None

    def stage(self, tunings: Sequence[Tuning]) -> Stage:
        """Return it with today's level and modules, ready to have a snapshot restored."""
        live, library, stage = self._session.stage, self._session.library, self._stage
        level = live.world.level
        if stage is None or stage.world.level is not level or len(stage.players) != len(tunings):
            stage = self._stage = Stage(level, {}, len(tunings), live.clock.rate, seed=0)
        stage.install(library.modules, library.package, *tunings)
        return stage
