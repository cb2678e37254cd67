"""Chooses the overlay's rows: who must be seen, who can wait, and who folds into one line."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sandbox.motor.verdict import Verdict

LOUD = "active", "outranked", "refused", "failed"


class Rows(NamedTuple):
    shown: list[Verdict]
    folded: str  # As "4 off, 1 top-down only".
    hidden: int  # Quiet ones for which there was no room.


def choose_rows(verdicts: Sequence[Verdict], room: int, is_full: bool, scroll: int = 0) -> Rows:
    """Keep the order of arbitration. Only quiet rows scroll, so the loud ones are always there.

    >>> rows = [Verdict("a", 3, "declined"), Verdict("b", 2, "disabled"), Verdict("c", 1, "active")]
    >>> shown, folded, hidden = choose_rows(rows, room=1, is_full=False)
    >>> [row.name for row in shown], folded, hidden
    (['c'], '1 off', 1)
    """
    folds = Counter(fold for each in verdicts if not is_full and (fold := _fold(each)))
    listed = [each for each in verdicts if is_full or not _fold(each)]
    loud = sorted((v for v in listed if v.verdict in LOUD), key=lambda v: v.verdict != "active")
    quiet = [each for each in listed if each.verdict not in LOUD]
    spare = max(room - len(loud), 0)
    first = min(scroll, max(len(quiet) - spare, 0))
    kept = [*loud[: max(room, 1)], *quiet[first : first + spare]]
    folded = ", ".join(f"{count} {why}" for why, count in folds.items())
    return Rows([each for each in listed if each in kept], folded, len(listed) - len(kept))


def _fold(verdict: Verdict) -> str:
    """Return why a module is of no interest in this view, or "" if it is of some."""
    if verdict.verdict == "disabled":
        return "off"
    is_elsewhere = verdict.verdict == "unmet" and (verdict.reason or "").endswith("view only")
    return "for the other view" if is_elsewhere else ""


def in_words(verdict: Verdict) -> str:
    """Say how a contender fared. For one that declined, its own reason says it all."""
    match verdict.verdict:
        case "active":
            return "in control"
        case "outranked":
            return f"outranked {verdict.reason}"
        case "refused":
            return f"refused: {verdict.reason}"
        case "disabled":
            return "off"
        case "failed":
            return "failed"
    return verdict.reason or "declined"
