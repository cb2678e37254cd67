"""How a module fared on one tick."""

from typing import NamedTuple


class Verdict(NamedTuple):
    """`verdict` is active, outranked, refused, declined, disabled, unmet or failed."""

    name: str
    priority: float
    verdict: str
    reason: str | None = None
