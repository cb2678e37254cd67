"""What one tick did, stage by stage. It is kept only when someone may ask."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from sandbox.motor.module import Module
from sandbox.motor.requests import Key

if TYPE_CHECKING:
    from sandbox.motor.engine import Engine

Phase = Literal["start", "update", "arbitrate", "jump", "mode", "gravity"]
Velocity = tuple[float, float, float]  # Planar x and y, and vertical.


@dataclass(slots=True)
class Account:
    mode_before: str
    after: dict[Phase, Velocity] = field(default_factory=dict)
    requests: dict[Key, Any] | None = None  # Those in force for the move.
    code: type[Module] | None = None  # Of the mode that ran.

    def note(self, phase: Phase, engine: Engine, gain: float = 0.0) -> None:
        mover = engine.mover
        if mover.grounded and mover.vertical <= 0:  # The ground bears its weight.
            gain = 0.0
        self.after[phase] = mover.vx, mover.vy, mover.vertical + gain
        if phase == "gravity":
            self.requests, self.code = dict(engine.requests.live) or None, engine.roster.active.cls
