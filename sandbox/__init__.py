"""A 2D sandbox for inventing how a game character moves. These names are the whole public API."""

from pymunk import Vec2d

from sandbox.embedding.embedded import EmbeddedMotor
from sandbox.files.problems import SandboxError
from sandbox.levels.model import View
from sandbox.motor.input import Binding, Command
from sandbox.motor.module import (
    Decline,
    LocomotionCategory,
    Modifier,
    MovementMode,
    MovementModule,
)
from sandbox.motor.motor import Motor
from sandbox.motor.parameters import param
from sandbox.motor.pen import Pen
from sandbox.motor.timer import Timer
from sandbox.physics.things import Anchor, Contact, Thing
from sandbox.simulation.rehearsal import Moment, Rehearsal, Take
from sandbox.simulation.simulation import Simulation

__all__ = [
    "Anchor",
    "Binding",
    "Command",
    "Contact",
    "Decline",
    "EmbeddedMotor",
    "LocomotionCategory",
    "Modifier",
    "Moment",
    "Motor",
    "MovementMode",
    "MovementModule",
    "Pen",
    "Rehearsal",
    "SandboxError",
    "Simulation",
    "Take",
    "Thing",
    "Timer",
    "Vec2d",
    "View",
    "param",
]
