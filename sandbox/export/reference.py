"""A run on a flat floor, tick by tick, for a port to be checked against."""

from typing import NamedTuple

from sandbox.export.units import Frame
from sandbox.files.problems import Problem
from sandbox.levels.model import Blueprint, Level
from sandbox.motor.config import Tuning
from sandbox.physics.clock import Clock
from sandbox.reloading.library import Library
from sandbox.simulation.script import parse_script
from sandbox.simulation.stage import Stage

_FAR = 1e6  # m; further than the fastest body gets.
_FLOOR = Level(things=(Blueprint("solid", ((-_FAR, -100), (_FAR, -100), (_FAR, 0), (-_FAR, 0))),))
_DECIMALS = 6

# Seconds, and what is held. Simplest first, so that the first wrong tick points at one rule.
_ROUTINE = (
    (0.1, ""),
    (0.6, "right"),
    (0.4, ""),
    (0.6, "right sprint"),
    (0.2, "right"),
    (0.6, "left"),
    (0.3, ""),
    (1.2, "jump"),
    (0.1, ""),
    (0.05, "jump"),
    (0.85, ""),
    (0.5, "right sprint"),
    (0.25, "right sprint jump"),
    (0.15, ""),
    (0.6, "left"),
    *((0.05, "jump"), (0.05, "")) * 10,  # Some of these are buffered, and some are air jumps.
    (1.0, ""),
)


class Row(NamedTuple):
    """One tick's input, and where that tick left the body."""

    tick: int
    move: float
    jump: bool
    sprint: bool
    x: float
    y: float
    vx: float
    vy: float
    grounded: bool
    mode: str

    def in_frame(self, frame: Frame) -> "Row":
        def convert(amount: float, unit: str) -> float:
            return round(frame.convert(amount, unit), _DECIMALS) + 0.0

        return self._replace(
            x=convert(self.x, "m"),
            y=convert(self.y * frame.up, "m"),
            vx=convert(self.vx, "m/s"),
            vy=convert(self.vy * frame.up, "m/s"),
        )


def input_script(tick_rate: int) -> list[str]:
    """Return the routine as the lines of an input script."""
    clock = Clock(tick_rate)
    return [f"{clock.ticks(seconds)} {held}".strip() for seconds, held in _ROUTINE]


def run_routine(
    library: Library | None, tuning: Tuning, tick_rate: int
) -> tuple[list[Row], list[Problem]]:
    """Return every tick, and the failures of modules. With no library, the core runs alone."""
    stage = Stage(_FLOOR, tuning, players=1, tick_rate=tick_rate, seed=0)
    if library:
        stage.install(library.modules, library.package, tuning)
    player, rows = stage.players[0], []
    for tick, command in enumerate(parse_script("\n".join(input_script(tick_rate)), None), 1):
        stage.step((command,))
        x, y, _, vx, vy, _, mode = player.outcome()
        buttons = "jump" in command.held, "sprint" in command.held
        rows.append(Row(tick, command.move.x, *buttons, x, y, vx, vy, player.motor.grounded, mode))
    return rows, list(player.failures.values())
