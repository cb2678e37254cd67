"""How the candidates differ: in their keys, and in the feel that was measured."""

from collections.abc import Mapping
from typing import NamedTuple

from sandbox.analysis.feel import Figure, shown
from sandbox.playtests.results import Plan

ABSENT = "not set"


class Row(NamedTuple):
    label: str
    unit: str
    values: list[str]  # One for each candidate.

    @property
    def differs(self) -> bool:
        return len(set(self.values)) > 1


def key_rows(plan: Plan) -> list[Row]:
    keys = dict.fromkeys(key for candidate in plan.candidates for key in candidate.values)
    return [
        Row(key, plan.units.get(key, ""), [setting(c.values.get(key)) for c in plan.candidates])
        for key in keys
    ]


def feel_rows(plan: Plan, figures: Mapping[str, Figure]) -> list[Row]:
    return [
        Row(label, unit, [shown(c.feel[key]) if key in c.feel else ABSENT for c in plan.candidates])
        for key, (label, unit) in figures.items()
        if any(key in candidate.feel for candidate in plan.candidates)
    ]


def setting(value: bool | float | str | None) -> str:
    """Write a value as a character's file would, with the digits needed to copy it.

    >>> setting(8), setting(8.0), setting(0.1 + 0.2), setting(True), setting("inf")
    ('8', '8', '0.3', 'true', 'inf')
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}"
    return ABSENT if value is None else str(value)
