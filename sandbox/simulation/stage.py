"""A world and its players, stepped together. It knows nothing of files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sandbox.levels.model import Level
from sandbox.motor.config import Tuning
from sandbox.motor.engine import Engine, EngineState
from sandbox.motor.input import Command
from sandbox.motor.seat import ModuleCode
from sandbox.physics.clock import Clock
from sandbox.physics.world import World, WorldState
from sandbox.simulation.course import Progress, judge

KEYFRAME_SECONDS = 2


class Outcome(NamedTuple):
    """Where a tick left a player: enough to tell whether two runs are the same."""

    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    mode: str


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A moment that `restore` can return to, any number of times. It lives in memory only."""

    tick: int
    world: WorldState
    players: tuple[EngineState, ...]
    progress: tuple[Progress, ...]

    def rough_size(self) -> int:
        """Return about how many bytes it keeps alive."""
        seats = [seat for player in self.players for seat, _, _ in player.modules[0].values()]
        pickled = sum(len(player.motor.data) for player in self.players)
        return (
            2000
            + pickled
            + sum(400 + len(s.current.data) for s in seats)
            + 400 * len(self.world.props)
        )


class Stage:
    def __init__(
        self, level: Level, tuning: Tuning, players: int, tick_rate: int, seed: int
    ) -> None:
        self.clock = Clock(tick_rate)
        self.world = World(level, self.clock)
        self.engines = [Engine(self.world, player, tuning, seed) for player in range(players)]
        self.progress = [Progress() for _ in self.engines]
        self.restart()

    def step(self, commands: Sequence[Command]) -> None:
        engines = self.engines
        for engine in engines:
            engine.tick(commands[engine.player])
        self.world.step()
        for engine in engines:
            engine.sense()
            if death := judge(engine.mover, self.progress[engine.player]):
                self.respawn(engine.player, death)
        # Copying the solver nudges props, so every run does it on the same ticks, whether or not
        # it wants the copy. Then the window, `run`, a replay and a program all agree to the bit.
        if self.world.props and self.clock.tick % (KEYFRAME_SECONDS * self.clock.rate) == 0:
            self.world.solver.freeze()

    def outcome(self, player: int = 0) -> Outcome:
        engine, mover = self.engines[player], self.engines[player].mover
        vertical = 0.0 if engine.side_view else mover.vertical
        return Outcome(
            mover.x, mover.y, mover.z, *mover.world_velocity(), vertical, engine.roster.active.name
        )

    def respawn(self, player: int, cause: str) -> None:
        progress = self.progress[player]
        progress.respawns += 1
        progress.last_death = cause
        self.engines[player].respawn(progress.checkpoint or self.world.level.spawn)

    def restart(self) -> None:
        for engine in self.engines:
            engine.respawn(self.world.level.spawn)

    def install(self, modules: Mapping[str, ModuleCode], package: str, tuning: Tuning) -> None:
        for engine in self.engines:
            engine.install(modules, package, tuning)

    def retune(self, tuning: Tuning) -> None:
        for engine in self.engines:
            engine.retune(tuning)

    def start_level(self, level: Level) -> None:
        self._build_world(level)
        self.progress = [Progress(respawns=progress.respawns) for progress in self.progress]
        self.restart()

    def edit_level(self, level: Level) -> None:
        """Rebuild the level around the players, who keep their place, motion and state."""
        if level.view is not self.world.view:
            places = [engine.motor.position for engine in self.engines]
            self.start_level(level)
            for engine, place in zip(self.engines, places, strict=True):
                engine.respawn(place)
            return
        before = self.snapshot(exact=False)
        self._build_world(level)
        self.restore(before)

    def _build_world(self, level: Level) -> None:
        self.world = World(level, self.clock)
        for engine in self.engines:
            engine.enter_world(self.world)

    def snapshot(self, exact: bool = True) -> Snapshot:
        players = tuple(engine.save() for engine in self.engines)
        progress = tuple(replace(progress) for progress in self.progress)
        return Snapshot(self.clock.tick, self.world.save(exact), players, progress)

    def restore(self, snapshot: Snapshot) -> None:
        level = snapshot.world.level
        if len(snapshot.players) != len(self.engines) or level.view is not self.world.view:
            raise ValueError("this snapshot has another view or another number of players")
        self.clock.tick = snapshot.tick
        self.world.restore(snapshot.world)
        self.progress = [replace(progress) for progress in snapshot.progress]
        edited = level is not self.world.level and level != self.world.level
        for engine, state in zip(self.engines, snapshot.players, strict=True):
            engine.restore(state)
            if edited:
                engine.mover.adapt_to_edit()
