"""Names for the parts of a running simulation that a module's state may refer to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sandbox.levels.model import Blueprint
from sandbox.motor.input import Input
from sandbox.motor.module import Module
from sandbox.motor.motor import Motor
from sandbox.motor.state import Link, Packer
from sandbox.physics.clock import Clock
from sandbox.physics.things import Thing

if TYPE_CHECKING:
    from sandbox.motor.engine import Engine


def packer_for(engine: Engine) -> Packer:
    def link_to(value: object) -> Link | None:
        if isinstance(value, Thing):
            return "thing", engine.world.key_of(value), value.blueprint
        if isinstance(value, Module) and "_seat" in vars(value):
            return "module", value.name
        if value is engine.random:
            return ("random",)
        for name, kind in (("clock", Clock), ("motor", Motor), ("input", Input)):
            if isinstance(value, kind):
                return (name,)
        return None

    def follow(kind: str, *link: Any) -> object:
        if kind == "thing":
            thing = engine.world.find(link[0])
            return _gone(link[1]) if thing is None else thing
        if kind == "module":
            return engine.motor.module(link[0])
        return getattr(engine, kind)

    return Packer(link_to, follow)


def _gone(blueprint: Blueprint) -> Thing:
    """Stand in for a thing that was edited out of the level."""
    thing = Thing(blueprint, index=-1)
    thing.gone = True
    return thing
