"""The motor as a game sees it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pymunk
from pymunk import Vec2d

from sandbox.embedding.host_world import HostWorld
from sandbox.files.problems import Problem, SandboxError, unknown
from sandbox.files.text import find_name
from sandbox.levels.model import Point, View
from sandbox.motor.input import IDLE, Binding, Command
from sandbox.motor.motor import Motor
from sandbox.motor.numbers import finite_pair
from sandbox.physics.shapes import capsule_core
from sandbox.physics.units import Units
from sandbox.simulation.course import Progress, judge
from sandbox.simulation.reporter import Reporter
from sandbox.simulation.session import Session
from sandbox.workspace.watcher import Watcher

if TYPE_CHECKING:
    from sandbox.embedding.host_overlay import Overlay

_REPORT_EVERY = 15  # Ticks.
_DRIFT_ALLOWED = 0.2  # Of the time that the space should have been stepped by.


class EmbeddedMotor:
    """A character in your own `pymunk.Space`, with the space's shapes as its level.

    Once a tick, call `step` and then step the space by `dt`, in one step or several.
    Everything here is in your units, except `motor`, which is in metres with y up.
    """

    def __init__(
        self,
        space: pymunk.Space,
        position: Point = (0.0, 0.0),
        workspace: str | Path = ".",
        character: str | Path = "default",
        *,
        units_per_metre: float = 1.0,
        y_down: bool = False,
        view: str = "side",
        tick_rate: int = 60,
        settings: Mapping[str, object] | None = None,
        hot_reload: bool = True,
    ) -> None:
        if not 0 < units_per_metre < math.inf:
            raise SandboxError(f"units_per_metre must be above 0, not {units_per_metre}")
        if (seen_from := find_name(view, View)) is None:
            raise SandboxError(unknown("view", view, map(str, View)))
        finite_pair(position, "position")
        self._units = Units(units_per_metre, -1.0 if y_down else 1.0)
        # The session's own level is empty, and no file is watched for it.
        nowhere, empty = Path(workspace) / "configs" / "<the game>", f'view = "{seen_from}"'
        self._session = session = Session(
            workspace, nowhere, character, settings, tick_rate=tick_rate, level_text=empty
        )
        self._engine = session.engine
        self.motor: Motor = session.engine.motor
        self.dt: float = session.stage.clock.dt
        self.hurt_by: str | None = None
        self.body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        self.body.position_func = self._on_space_step
        self.shape = pymunk.Poly(self.body, capsule_core(self._engine.mover.probe.capsule, 1.0))
        self.shape.sensor = self.shape.is_sandbox_character = True
        space.add(self.body, self.shape)
        self._world = HostWorld(self.shape, View(seen_from), session.stage.clock, self._units)
        session.stage.enter(self._world)
        self._watcher = Watcher(session.folders) if hot_reload else None
        self._reporter = Reporter()
        self._overlay: Overlay | None = None
        self._is_mid_tick = self._space_is_locked = False
        self._deferred: list[Callable[[], None]] = []
        self._unknown_actions: dict[str, None] = {}
        self._stepped_for = 0.0  # Of the space, since the last tick began.
        self._pace = 1.0  # The space's time for each of ours, lately.
        self._sized_for: object = None
        self.respawn(position)
        self._reporter.report(self.problems, self.warnings)

    @property
    def position(self) -> Vec2d:
        """From the side, the feet. Top-down, the centre."""
        return self._units.to_space(self.motor.position)

    @property
    def velocity(self) -> Vec2d:
        return self._units.to_space(self._engine.mover.travel_velocity())

    @property
    def actions(self) -> dict[str, Binding]:
        """Every action that the motor and the modules read, with its default key and button."""
        return self._session.library.actions

    @property
    def problems(self) -> list[Problem]:
        return self._session.problems

    @property
    def warnings(self) -> list[str]:
        advice = f"step the space by 1/{self._engine.clock.rate} s after each step of the motor"
        is_in_step = abs(self._pace - 1) <= _DRIFT_ALLOWED
        actions = self.actions
        strays = [unknown("action", a, actions) for a in self._unknown_actions if a not in actions]
        return [*self._session.warnings, *strays, *([] if is_in_step else [advice])]

    def step(self, command: Command = IDLE) -> None:
        """Begin a tick. It ends by itself once the space has been stepped by `dt`."""
        if not isinstance(command, Command):
            raise TypeError(f"step takes a Command, not {command!r}")
        if self._space_is_locked:
            raise RuntimeError("step comes before the space's own, not from inside a handler")
        if self.shape.space is None:
            raise RuntimeError("this motor is closed, or its body and shape have left the space")
        self._end_tick()
        if self._engine.clock.tick:
            self._pace += (min(self._stepped_for / self.dt, 2) - self._pace) * 0.02
        saved = self._watcher.saved() if self._watcher else None
        self._look_again()
        if saved:
            self._session.reload(saved)
        if saved or self._engine.clock.tick % _REPORT_EVERY == 0:
            self._reporter.report(self.problems, self.warnings)
        if names := command.held | command.pressed | command.values.keys():
            self._unknown_actions |= dict.fromkeys(sorted(names - self.actions.keys()))
        self._engine.tick(command)
        self._is_mid_tick, self._stepped_for = True, 0.0
        self._place_shape()

    def set(self, key: str, value: object) -> None:
        """Change a character key from now on. Its value is in metres, as in the file."""
        self._session.set(key, value)

    def respawn(self, position: Point) -> None:
        """Start afresh at rest, here or at the nearest place with room."""
        self._move_by(self._engine.respawn, position)

    def teleport(self, position: Point) -> None:
        """Go there, keeping the velocity and every module's state."""
        self._move_by(self.motor.teleport, position)

    def _move_by(self, move: Callable[[Point], None], position: Point) -> None:
        place = self._units.to_metres(finite_pair(position, "position"))
        if self._space_is_locked:  # In a collision handler, where Pymunk would abort the process.
            self._deferred.append(partial(self._move_by, move, position))
            return
        self._end_tick()
        self._world.look_again()
        self._engine.mover.probe.forget()
        move(place)
        self.hurt_by = None
        self._place_shape()
        if self._overlay:
            self._overlay.notice_jump_cut()

    def draw_overlay(
        self,
        surface: Any,
        offset: Point = (0.0, 0.0),
        zoom: float = 1.0,
        *,
        panel: bool = True,
        arrows: bool = True,
    ) -> None:
        """Draw on a pygame surface that shows `zoom` pixels for each of your units.

        `offset` is the point at its top left corner, or its bottom left if your y points up.
        With no `panel` and no `arrows`, only what the modules draw is left.
        """
        from sandbox.embedding.host_overlay import Overlay  # Only now is pygame wanted.

        self._overlay = self._overlay or Overlay(self._session)
        left, y = -offset[0] * zoom, offset[1] * zoom
        origin = left, surface.get_height() + y if self._units.up > 0 else -y
        self._overlay.draw_world(surface, origin, self._units.per_metre * zoom, arrows)
        if panel:
            self._overlay.draw_panel(surface, self.warnings)

    def close(self) -> None:
        """Leave the space, and stop watching the files."""
        self._is_mid_tick = False
        self._world.solver.dismiss(0)
        if self.shape.space:
            self.shape.space.remove(self.shape, self.body)
        if self._watcher:
            self._watcher.close()

    def _on_space_step(self, body: pymunk.Body, dt: float) -> None:
        """Pymunk calls this early in each step, in place of moving the body."""
        self._world.keep_pushing()
        self._stepped_for += dt
        self._space_is_locked = True
        self._world.space.add_post_step_callback(self._after_space_step, self)

    def _after_space_step(self, space: pymunk.Space, key: object) -> None:
        self._space_is_locked = False
        if self._stepped_for > 0.99 * self.dt:
            self._end_tick()
        while self._deferred:
            self._deferred.pop(0)()

    def _end_tick(self) -> None:
        if self._is_mid_tick:
            self._is_mid_tick = False
            self._world.step()
            self._engine.sense()
            self.hurt_by = judge(self._engine.mover, Progress())
            self._engine.mover.crushed = False
            self._place_shape()
            if self._overlay:
                self._overlay.notice_tick()

    def _look_again(self) -> None:
        mover = self._engine.mover
        self._world.look_again()
        mover.probe.forget()
        buried = any(not hit.hull.thing.moves for hit in mover.probe.overlaps(mover.x, mover.y))
        if buried or (mover.support is not None and not self._world.has_seen(mover.support)):
            mover.adapt_to_edit()

    def _place_shape(self) -> None:
        mover, scale = self._engine.mover, self._units.per_metre
        if (capsule := mover.probe.capsule) != self._sized_for:
            self._sized_for = capsule
            self.shape.unsafe_set_vertices(capsule_core(capsule, scale))
            self.shape.unsafe_set_radius(capsule.radius * scale)
        self.body.position, self.body.velocity = self._units.to_space(mover.center), self.velocity
        if self.body.space:
            self.body.space.reindex_shapes_for_body(self.body)
