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
LOCAL_PLAYERS = 4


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
    tick_rate: int
    world: WorldState
    players: tuple[EngineState | None, ...]  # None for one who was not playing.
    progress: tuple[Progress, ...]

    def rough_size(self) -> int:
        """Return about how many bytes it keeps alive."""
        players = list(filter(None, self.players))
        seats = [seat for player in players for seat in player.modules.seats.values()]
        pickled = sum(len(player.motor.data) for player in players)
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
        self.playing = list(self.engines)  # Those who leave keep their number, and their past.
        self.progress = [Progress() for _ in self.engines]
        self._seed = seed
        self._code: tuple[Mapping[str, ModuleCode], str] = {}, ""
        self.restart()

    def step(self, commands: Sequence[Command]) -> None:
        engines = self.playing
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
            mover.x, mover.y, mover.z, *mover.travel_velocity(), vertical, engine.roster.active.name
        )

    def outcomes(self) -> tuple[Outcome | None, ...]:
        return tuple(self.outcome(e.player) if e in self.playing else None for e in self.engines)

    def is_playing(self, player: int) -> bool:
        return any(engine.player == player for engine in self.playing)

    def join(self, player: int, tuning: Tuning) -> None:
        """Bring in a new player, beside the first."""
        self.leave(player)
        while len(self.engines) <= player:
            self.engines.append(Engine(self.world, len(self.engines), tuning, self._seed))
            self.progress.append(Progress())
        engine = self.engines[player] = Engine(self.world, player, tuning, self._seed)
        engine.install(*self._code, tuning)
        self.progress[player] = Progress(self.progress[0].checkpoint)
        self.playing = [e for e in self.engines if e is engine or e in self.playing]
        host = self.engines[0].motor
        beside = host.position - host.facing * engine.config.body.width * 1.5 * player
        in_the_way = host.raycast(host.center, -host.facing, host.position.get_distance(beside))
        engine.respawn(host.position if in_the_way else beside)

    def leave(self, player: int) -> None:
        self.playing = [engine for engine in self.playing if engine.player != player]
        self.world.solver.dismiss(player)

    def respawn(self, player: int, cause: str) -> None:
        progress = self.progress[player]
        progress.respawns += 1
        progress.last_death, progress.died_at = cause, self.engines[player].motor.position
        self.engines[player].respawn(progress.checkpoint or self.world.level.spawn)

    def restart(self) -> None:
        for engine in self.playing:
            engine.respawn(self.world.level.spawn)

    def install(self, modules: Mapping[str, ModuleCode], package: str, *tunings: Tuning) -> None:
        """Take in the modules, with a tuning for each player."""
        self._code = modules, package
        for engine, tuning in zip(self.engines, tunings, strict=True):
            engine.install(modules, package, tuning)

    def start_level(self, level: Level) -> None:
        self.enter(World(level, self.clock))
        self.progress = [Progress(respawns=progress.respawns) for progress in self.progress]
        self.restart()

    def edit_level(self, level: Level) -> None:
        """Rebuild the level around the players, who keep their place, motion and state."""
        if level.view is not self.world.view:
            places = [engine.motor.position for engine in self.playing]
            self.start_level(level)
            for engine, place in zip(self.playing, places, strict=True):
                engine.respawn(place)
            return
        before = self.snapshot(exact=False)
        self.enter(World(level, self.clock))
        self.restore(before)

    def enter(self, world: World) -> None:
        """Move everyone to another world. A respawn or a restore must follow."""
        self.world = world
        for engine in self.engines:
            engine.enter_world(self.world)

    def snapshot(self, exact: bool = True) -> Snapshot:
        players = tuple(e.save() if e in self.playing else None for e in self.engines)
        progress = tuple(replace(progress) for progress in self.progress)
        return Snapshot(self.clock.tick, self.clock.rate, self.world.save(exact), players, progress)

    def restore(self, snapshot: Snapshot) -> None:
        level = snapshot.world.level
        if len(snapshot.players) > len(self.engines) or level.view is not self.world.view:
            raise ValueError("this snapshot has another view or another number of players")
        self.clock.tick = snapshot.tick
        self.world.restore(snapshot.world)
        self.progress[: len(snapshot.progress)] = map(replace, snapshot.progress)
        edited = level is not self.world.level and level != self.world.level
        self.playing = []
        for engine, state in zip(self.engines, snapshot.players, strict=False):
            if state:
                self.playing.append(engine)
                engine.restore(state)
                if edited:
                    engine.mover.adapt_to_edit()
