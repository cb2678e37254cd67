"""Who is in control, and why each of the others is not."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from sandbox.motor.seat import Seat

if TYPE_CHECKING:
    from sandbox.motor.roster import Roster


class Verdict(NamedTuple):
    """`verdict` is active, outranked, refused, declined, disabled, unmet or failed."""

    name: str
    priority: float
    verdict: str
    reason: str | None = None


def arbitrate(roster: Roster) -> Seat:
    """Ask every contender. The highest that wants control wins, unless the active one refuses."""
    active, motor, willing = roster.active, roster.motor, []
    for seat in roster.contenders:
        try:
            seat.answer = seat.module.wants_control(motor)
            if seat.answer:
                seat.answer, seat.refused_by = True, None
                willing.append(seat)
        except BaseException as error:
            roster.fail(seat, error, "wants_control")
    if len(willing) > 1 and active in willing:
        for seat in sorted(willing, key=lambda seat: rank(seat, active)):
            if seat is active or _lets_go(roster, seat):
                return seat
            seat.refused_by = active.name
    return willing[0] if willing else roster.walk


def rank(seat: Seat, active: Seat | None = None) -> tuple[float, bool, str]:
    """Falling priority; of equals, the active one and then by name."""
    return -seat.priority, seat is not active, seat.name


def _lets_go(roster: Roster, other: Seat) -> bool:
    try:
        return bool(roster.active.hook("can_transition_to")(other.module))
    except BaseException as error:
        roster.fail(roster.active, error, "can_transition_to")
        return True


def verdicts(roster: Roster) -> list[Verdict]:
    """Report the last arbitration in its own order, from the answers given then."""
    seats = [seat for seat in roster.seats.values() if seat.contends]
    found = [
        _verdict(seat, roster.active)
        for seat in sorted(seats, key=lambda s: rank(s, roster.active))
    ]
    found += [
        Verdict(name, 0, "failed", problem.cause) for name, problem in roster.unloaded.items()
    ]
    found.sort(key=lambda verdict: -verdict.priority)
    return [*found, _verdict(roster.walk, roster.active)]


def modifier_verdicts(roster: Roster) -> list[Verdict]:
    seats = sorted((seat for seat in roster.seats.values() if not seat.contends), key=rank)
    return [_verdict(seat, active=seat) for seat in seats]


def _verdict(seat: Seat, active: Seat) -> Verdict:
    verdict: tuple[str, str | None]
    if seat.failure:
        verdict = "failed", seat.failure.cause
    elif seat.sits_out:
        verdict = seat.sits_out
    elif seat is active:
        verdict = "active", None
    elif seat.answer is not True:
        verdict = "declined", seat.reason or None
    elif seat.refused_by:
        verdict = "refused", f"{seat.refused_by}'s veto"
    elif active.code.path is None:  # It has been edited since it was asked.
        verdict = "declined", "not asked yet"
    else:
        verdict = "outranked", f"by {active.name}"
    return Verdict(seat.name, seat.priority, *verdict)
