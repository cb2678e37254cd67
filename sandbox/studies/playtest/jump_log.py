"""Watches every press of jump, and says which ones missed and which were forgiven."""

import math
from typing import NamedTuple

from sandbox.levels.model import Point
from sandbox.motor.engine import Engine
from sandbox.motor.input import Command
from sandbox.studies.playtest.results import Jumps, Press

NEAR_MISS = 0.35  # s. A press further than this from an edge or a landing was meant for neither.


class _Waiting(NamedTuple):
    tick: int
    at: Point
    since_edge: int | None  # Ticks since walking off one, if that is how the ground was left.


class JumpLog:
    """Call `before_tick` and `after_tick` around each tick."""

    def __init__(self, engine: Engine) -> None:
        self.jumps = Jumps()
        self._engine = engine
        self._clock = engine.clock
        self._held = False
        self._mode = ""
        self._waiting: _Waiting | None = None

    def before_tick(self, command: Command) -> None:
        engine, tick, was_held = self._engine, self._clock.tick, self._held
        self._held, self._mode = "jump" in command.held, engine.motor.mode_name
        if "jump" in command.pressed or (self._held and not was_held):
            self.give_up()
            stood_at = engine.jump.stood_at
            since_edge = None if stood_at is None or engine.mover.grounded else tick - stood_at
            self._waiting = _Waiting(tick, engine.motor.position, since_edge)
            self.jumps.presses += 1

    def after_tick(self) -> None:
        engine, press, now = self._engine, self._waiting, self._clock.tick
        if press is None:
            return
        tick, footing = engine.jump.took_off or (-1, "")
        waited, buffer = now - press.tick, self._clock.ticks(engine.config.jump.buffer_time)
        if tick == now - 1:
            if footing == "coyote" and press.since_edge is not None:
                self._file(self.jumps.saved_by_coyote, press.since_edge)
            elif footing == "ground" and tick > press.tick:
                self._file(self.jumps.saved_by_buffer, tick - press.tick)
            self._waiting = None
        elif self._was_taken_by_a_module(waited):
            self._waiting = None
        elif engine.mover.grounded and waited > buffer and not self._was_late(press):
            self._file(self.jumps.too_early, waited, buffer)
        elif waited >= max(self._clock.ticks(NEAR_MISS), buffer + 1):
            self.give_up()

    def give_up(self) -> None:
        """No jump will come of the last press: there is a newer one, or the life is over."""
        press = self._waiting
        if press and press.since_edge is not None and self._was_late(press):
            self._file(self.jumps.too_late, press.since_edge, self._coyote_ticks())
        self._waiting = None

    def _was_taken_by_a_module(self, waited: int) -> bool:
        engine = self._engine
        is_spent = not engine.input.buffered("jump", math.inf)
        began_a_mode = waited == 1 and engine.motor.mode_name != self._mode
        return is_spent or (began_a_mode and not engine.mover.grounded) or not engine.traits[2]

    def _was_late(self, press: _Waiting) -> bool:
        return self._coyote_ticks() < (press.since_edge or 0) <= self._clock.ticks(NEAR_MISS)

    def _coyote_ticks(self) -> int:
        return self._clock.ticks(self._engine.config.jump.coyote_time)

    def _file(self, presses: list[Press], gap: int, forgiven: float = math.inf) -> None:
        assert self._waiting
        (tick, (x, y), _), rate, self._waiting = self._waiting, self._clock.rate, None
        missed_by = max(gap - forgiven, 0) / rate
        presses.append(Press(tick + 1, round(x, 3), round(y, 3), gap / rate, missed_by))
