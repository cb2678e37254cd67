"""The contract that every kind of body keeps, and the choice between them."""

from collections.abc import Callable
from typing import Protocol

from sandbox.physics.dynamic import DynamicBody
from sandbox.physics.kinematic import KinematicBody
from sandbox.physics.mover import Mover
from sandbox.physics.rigid import RigidBody
from sandbox.physics.rules import BodyKind, Fall


class Body(Protocol):
    """Joins a `BodyState` to its `pymunk.Body`. It keeps nothing from one tick to the next."""

    @property
    def kind(self) -> BodyKind: ...

    def move(self, fall: Fall) -> None:
        """Move for one tick, and tell the solver. The world then steps, once for all players."""

    def settle(self) -> None:
        """Take in what that step did."""


BODIES: dict[BodyKind, Callable[[Mover, int], Body]] = {
    "kinematic": KinematicBody,
    "dynamic": DynamicBody,
    "unassisted": RigidBody,
}
