"""One player's modules: who takes part, who is in control, and what happens when one breaks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sandbox.files.problems import Problem, did_you_mean
from sandbox.motor.arbitration import rank
from sandbox.motor.config import Tuning
from sandbox.motor.failure import Hang, describe_failure
from sandbox.motor.module import Decline, LocomotionCategory, Module, MovementModule
from sandbox.motor.numbers import finite
from sandbox.motor.pen import Pen, Stroke
from sandbox.motor.requests import HAND_OVER, MODE, Requests
from sandbox.motor.seat import ModuleCode, Seat, SeatState
from sandbox.motor.state import Packer
from sandbox.physics.clock import Clock

if TYPE_CHECKING:
    from sandbox.motor.motor import Motor

WALK = "walk"


class Traits(NamedTuple):
    category: LocomotionCategory
    animator_id: int
    allows_jump: bool


class RosterState(NamedTuple):
    seats: dict[str, SeatState]
    answers: Mapping[str, tuple[bool | str, str | None]]  # True or why not; and who refused it.
    active: str
    entered_at: int


class Walk(MovementModule):
    """Core walk, as the contender that is always last and always willing."""

    def tick(self, motor: Motor, dt: float) -> None:
        motor.walk(dt)


class Roster:
    def __init__(self, motor: Motor, requests: Requests, clock: Clock, packer: Packer) -> None:
        self.motor = motor
        self.tuning: Tuning = {}
        self.seats: dict[str, Seat] = {}
        self.unloaded: dict[str, Problem] = {}  # Files that have never had a good version.
        self.contenders: list[Seat] = []
        self.updaters: list[Seat] = []
        self.missing_needs: list[str] = []
        self.walk = self.active = Seat(WALK, ModuleCode(None, Walk), packer)
        self.walk.active = self.walk.answer = True
        self.entered_at = clock.tick
        self.next_name: str | None = None
        self.stale = False
        self._reenter: Seat | None = None
        self._requests = requests
        self._clock = clock
        self._packer = packer

    # The line-up

    def install(self, library: Mapping[str, ModuleCode]) -> None:
        """Take in new, changed and deleted modules, between ticks."""
        for name, seat in list(self.seats.items()):
            code = library.get(name)
            contends = code and code.cls and issubclass(code.cls, MovementModule)
            if seat.active and not contends:
                self.hand_over(self.walk)
            if not (code and code.cls):
                self._requests.cancel(name)
                del self.seats[name]
        for name, code in library.items():
            if code.cls and name not in self.seats:
                self.seats[name] = Seat(name, code, self._packer)
                self._start_afresh(self.seats[name])
            elif code.cls:
                self._reload(self.seats[name], code)
        self.seats = dict(sorted(self.seats.items()))
        self.unloaded = {n: c.problem for n, c in library.items() if c.problem and not c.cls}
        self.draw_up()

    def _reload(self, seat: Seat, code: ModuleCode) -> None:
        seat.code = code
        if code.cls and code.cls is not seat.cls:
            state = seat.save()
            seat.cls, seat.failure, seat.uncopied = code.cls, None, []
            if self._start_afresh(seat):
                self._restore(seat, state)

    def _start_afresh(self, seat: Seat) -> bool:
        try:
            seat.start_afresh(self.tuning)
        except BaseException as error:
            self.fail(seat, error, "__init__")
        return seat.failure is None

    def _restore(self, seat: Seat, state: SeatState) -> None:
        try:
            seat.restore(state)
        except BaseException as error:  # A class or an enum member that it held is gone.
            seat.on_probation = True
            self.fail(seat, error, "its saved state")

    def tune(self, tuning: Tuning) -> None:
        self.tuning = tuning
        for seat in self.seats.values():
            seat.tune(tuning)

    def keep_current(self) -> None:
        """Notice any `enabled` or `priority` that has been set since the line-up was drawn."""
        for seat in self.seats.values():
            if seat.module.enabled is not seat.enabled or seat.module.priority != seat.priority:
                self.stale = True
        if self.stale:
            self.draw_up()

    def draw_up(self) -> None:
        """Decide who takes part."""
        for seat in self.seats.values():
            self._take_attendance(seat)
        self.missing_needs = []
        while unmet := next(filter(None, map(self._unmet_need, self.seats.values())), None):
            seat, reason = unmet
            seat.sits_out = "unmet", reason
            self.missing_needs.append(f"{seat.name} {reason}")
        for seat in self.seats.values():
            if seat.sits_out:
                self._requests.cancel(seat.name)
        playing = sorted((seat for seat in self.seats.values() if not seat.sits_out), key=rank)
        self.contenders = [seat for seat in playing if seat.contends]
        self.updaters = [seat for seat in playing if seat.cls.update is not Module.update]
        self._requests.changed = True  # Priorities decide between them.
        self.stale = False

    def _take_attendance(self, seat: Seat) -> None:
        module = seat.module
        try:
            finite(module.priority, "priority")
            seat.priority = module.priority
        except (TypeError, ValueError) as error:
            module.priority = seat.priority
            self.fail(seat, error, "its attributes")
        seat.enabled, seat.sits_out = module.enabled, None
        if seat.failure:
            seat.sits_out = "failed", None
        elif not seat.enabled:
            seat.sits_out = "disabled", None
        elif self.motor.view not in seat.views:
            seat.sits_out = "unmet", f"{' or '.join(seat.views) or 'no'} view only"

    def _unmet_need(self, seat: Seat) -> tuple[Seat, str] | None:
        for name in () if seat.sits_out else seat.needs:
            need = self.seats.get(name)
            if need is None and name != WALK:
                state = "failed" if name in self.unloaded else "missing"
                return seat, f"needs {name}, which is {state}{did_you_mean(name, self.seats)}"
            if need and need.sits_out:
                return seat, f"needs {name}, which is {need.sits_out[0]}"
        return None

    @property
    def failures(self) -> dict[str, Problem]:
        return {name: seat.failure for name, seat in self.seats.items() if seat.failure}

    def priority_of(self, name: str) -> float:
        return self.seats[name].priority if name in self.seats else float("inf")

    # Running hooks

    def update(self, dt: float) -> None:
        requests = self._requests
        for place, seat in enumerate(self.updaters):
            requests.lapse(place)
            requests.listen_to(seat.name, place)
            try:
                seat.module.update(self.motor, dt)
            except BaseException as error:
                self.fail(seat, error, "update")

    def run_mode(self, dt: float) -> None:
        """Tick the active mode. One that is reset tries again, and one that fails leaves walk."""
        while (seat := self.active) is not self.walk:
            self._requests.listen_to(seat.name, MODE)
            try:
                seat.module.mode.tick(self.motor, dt)
                return
            except BaseException as error:
                self.fail(seat, error, "tick")
                self.hand_over(seat)

    def hand_over(self, winner: Seat) -> None:
        if winner is not self.active:
            leaving, self.next_name = self.active, winner.name
            self._reenter = None
            self.run(leaving, "exit")
            if leaving.failure or leaving.sits_out:
                self._requests.cancel(leaving.name)
            leaving.active, winner.active = False, True
            self.active, self.entered_at, self.next_name = winner, self._clock.tick, None
            self._reenter = winner
        while self._reenter:
            seat, self._reenter = self._reenter, None
            self.run(seat, "enter")
        if self.active.failure:
            self.hand_over(self.walk)

    @property
    def owes_entry(self) -> bool:
        return self._reenter is not None

    def run(self, seat: Seat, hook: str) -> None:
        self._requests.listen_to(seat.name, HAND_OVER)
        self._guard(seat, hook, lambda: seat.hook(hook)(self.motor))

    def _guard(self, seat: Seat, hook: str, call: Callable[[], object]) -> None:
        try:
            call()
        except BaseException as error:
            self.fail(seat, error, hook)

    def traits(self) -> Traits:
        seat = self.active
        try:
            category, animator_id = seat.trait("category"), seat.trait("animator_id")
            if type(category) is not LocomotionCategory or type(animator_id) is not int:
                category = LocomotionCategory(category)
                animator_id = int(finite(animator_id, "animator_id"))
            return Traits(category, animator_id, bool(seat.trait("allows_jump")))
        except BaseException as error:
            self.fail(seat, error, "its attributes")
            self.hand_over(self.walk)
            return self.traits()

    def draw(self) -> dict[str, list[Stroke]]:
        strokes: dict[str, list[Stroke]] = {}
        for seat in self.seats.values():
            if not (seat.sits_out or seat.failure) and seat.cls.draw is not Module.draw:
                pen = Pen(strokes.setdefault(seat.name, []), self.motor.elevation)
                self._guard(seat, "draw", partial(seat.module.draw, self.motor, pen))
        return strokes

    def fail(self, seat: Seat, error: BaseException, where: str) -> None:
        """Take a module out until its next save; or, if its state is suspect, reset it once."""
        problem = describe_failure(error, seat.code.path, f"in {where}")
        self._requests.cancel(seat.name)
        seat.answer, self.stale = False, True
        if seat.on_probation and not isinstance(error, Hang):
            if self._start_afresh(seat) and seat.active and where != "exit":
                self._reenter = seat
        elif seat.failure is None:
            seat.failure = problem

    # State

    def start_afresh(self) -> None:
        self.hand_over(self.walk)
        self.entered_at = self._clock.tick
        self._requests.cancel()
        for seat in self.seats.values():
            seat.answer = False
            if not seat.failure:
                self._start_afresh(seat)
        self.stale = True

    def save(self) -> RosterState:
        seats = self.seats.items()
        answers = {name: (s.answer is True or s.reason, s.refused_by) for name, s in seats}
        states = {name: seat.save() for name, seat in seats}
        return RosterState(states, answers, self.active.name, self.entered_at)

    def restore(self, state: RosterState) -> None:
        seats, answers, active, self.entered_at = state
        self.active.active, self._reenter = False, None
        seat = self.seats.get(active, self.walk)
        self.active = seat if seat.contends and not seat.failure else self.walk
        self.active.active = True
        for name, seat in self.seats.items():
            if name in seats:
                answer, seat.refused_by = answers[name]
                seat.answer = answer is True or Decline(str(answer))
                self._restore(seat, seats[name])
            elif not seat.failure:
                self._start_afresh(seat)
        for owner in {key[0] for key in self._requests.live} - {"", *self.seats}:
            self._requests.cancel(owner)
        self.draw_up()
