"""Watches every press of jump, and says which ones missed and which were forgiven."""

import math
from typing import NamedTuple

from sandbox.levels.model import Point
from sandbox.motor.command import Command
from sandbox.motor.gravity import free_fall
from sandbox.playtests.results import Jumps, Press
from sandbox.simulation.player import Player

NEAR_MISS = 0.35  # s. A press further than this from an edge or a landing was meant for neither.


class _Waiting(NamedTuple):
    tick: int
    at: Point
    since_edge: int | None  # Ticks since walking off one, if that is how the ground was left.


class JumpLog:
    """Call `before_tick` and `after_tick` around each tick."""

    def __init__(self, player: Player) -> None:
        self.jumps = Jumps()
        self._player = player
        self._clock = player.clock
        self._held = False
        self._mode = ""
        self._falling_at = 0.0
        self._waiting: list[_Waiting] = []  # Only the last can still become a jump.

    def before_tick(self, command: Command) -> None:
        player, tick, was_held = self._player, self._clock.tick, self._held
        self._held, self._mode = "jump" in command.held, player.motor.mode_name
        self._falling_at = -player.motor.vertical_speed
        if "jump" in command.pressed or (self._held and not was_held):
            stood_at = player.record.stood_at
            since_edge = None if stood_at is None or player.motor.grounded else tick - stood_at
            self._waiting.append(_Waiting(tick, player.motor.position, since_edge))
            self.jumps.presses += 1

    def after_tick(self) -> None:
        if not self._waiting:
            return
        player, now, last = self._player, self._clock.tick, self._waiting[-1]
        took_off_at, footing = now - 1, player.record.detail_of("jump")
        taken_over = player.motor.mode_name != self._mode and not player.motor.grounded
        is_spent = not player.motor.input.buffered("jump", math.inf)
        if footing:
            self._waiting.pop()
            if footing == "coyote" and last.since_edge is not None:
                self._file(self.jumps.saved_by_coyote, last, last.since_edge)
            elif footing == "ground" and took_off_at > last.tick:
                self._file(self.jumps.saved_by_buffer, last, took_off_at - last.tick)
            self.give_up()
        elif is_spent or (
            (taken_over or not player.record.allows_jump) and now - last.tick == 1
        ):  # A module has answered it.
            self._waiting.pop()
            self.give_up()
        elif player.motor.grounded:
            self._land(now, keep_buffered=True)
        elif taken_over and self._falling_at > 0:  # Such as a glide, which puts the landing off.
            self._land(now + self._ticks_to_land(), keep_buffered=False)

    def give_up(self) -> None:
        """No landing will answer the presses that are waiting."""
        self._land(math.inf, keep_buffered=False)

    def _land(self, tick: float, keep_buffered: bool) -> None:
        jump, ticks = self._player.motor.config.jump, self._clock.ticks
        coyote, buffer, near = ticks(jump.coyote_time), ticks(jump.buffer_time), ticks(NEAR_MISS)
        waiting, self._waiting = self._waiting, []
        for press in waiting:
            if tick - press.tick <= buffer:
                self._waiting += [press] * (keep_buffered and press is waiting[-1])
            elif press.since_edge is not None and coyote < press.since_edge <= near:
                self._file(self.jumps.too_late, press, press.since_edge, coyote)
            elif tick - press.tick <= near:
                self._file(self.jumps.too_early, press, tick - press.tick, buffer)

    def _ticks_to_land(self) -> float:
        """Estimate how long a free fall straight down would have had left."""
        player, motor = self._player, self._player.motor
        height, fall = motor.elevation, player.motor.config.fall
        if player.side_view:
            floor = motor.raycast(
                motor.center, -motor.up, fall.max_speed * NEAR_MISS + motor.height
            )
            height = (motor.position - floor.point).dot(motor.up) if floor else math.inf
        # This tick's own fall was the new mode's, so start again from where it began.
        height, speed = height - motor.vertical_speed * self._clock.dt, -self._falling_at
        for ticks in range(self._clock.ticks(NEAR_MISS)):
            dy, dv = free_fall(speed, self._clock.dt, fall, fall.max_speed)
            height, speed = height + speed * self._clock.dt + dy, speed + dv
            if height <= 1e-6:
                return ticks
        return math.inf

    def _file(
        self, presses: list[Press], press: _Waiting, gap: float, forgiven: float = math.inf
    ) -> None:
        (x, y), rate = press.at, self._clock.rate
        missed_by = max(gap - forgiven, 0) / rate
        presses.append(Press(press.tick + 1, round(x, 3), round(y, 3), gap / rate, missed_by))
