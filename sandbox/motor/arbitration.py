"""The one rule for who is in control, and why each of the others is not."""

from collections.abc import Callable

from sandbox.motor.slot import ModuleSlot
from sandbox.motor.verdict import Verdict


def rank(slot: ModuleSlot, active: ModuleSlot | None = None) -> tuple[float, bool, str]:
    """Falling priority; of equals, the active one and then by name."""
    return -slot.priority, slot is not active, slot.name


def arbitrate(
    willing: list[ModuleSlot], active: ModuleSlot, lets_go: Callable[[ModuleSlot], bool]
) -> ModuleSlot | None:
    """The highest of the willing wins, unless the active one is willing too and refuses it.

    They come in order of rank. With none, core walk has control.
    """
    if active not in willing:
        return willing[0] if willing else None
    for slot in sorted(willing, key=lambda slot: rank(slot, active)):
        if slot is active or lets_go(slot):
            break
        slot.refused_by = active.name
    return slot


def verdict_of(slot: ModuleSlot, active: ModuleSlot) -> Verdict:
    """Report how a module fared in the last arbitration, from the answer that it gave then."""
    verdict: tuple[str, str | None]
    if slot.failure:
        verdict = "failed", slot.failure.cause
    elif slot.inactive_reason:
        verdict = slot.inactive_reason
    elif slot is active:
        verdict = "active", None
    elif slot.answer is not True:
        verdict = "declined", slot.reason or None
    elif slot.refused_by:
        verdict = "refused", f"{slot.refused_by}'s veto"
    elif active.code.path is None:  # It has been edited since it was asked.
        verdict = "declined", "not asked yet"
    else:
        verdict = "outranked", f"by {active.name}"
    return Verdict(slot.name, slot.priority, *verdict)
