"""A game's space, seen as a world. Only the shapes that a motor asks about are ever read."""

from __future__ import annotations

import math
from collections.abc import Hashable
from itertools import count
from operator import attrgetter
from typing import cast

import pymunk

from sandbox.embedding.host_coupling import HostCoupling
from sandbox.embedding.host_things import HostThing, MovingHostThing
from sandbox.embedding.outlines import blueprint_of, traits_of
from sandbox.levels.model import Blueprint, Bounds, Point, View
from sandbox.physics.clock import Clock
from sandbox.physics.coupling import is_character
from sandbox.physics.things import MovingThing, Thing, ThingId
from sandbox.physics.units import Units
from sandbox.physics.world import World

_TIDY_EVERY = 600  # Ticks.


class HostWorld(World):
    """Owns a thing for each of the game's shapes that a motor has come near."""

    gather_margin = 0.3  # It is looked at again on every tick, so gathering ahead is wasted.

    def __init__(self, space: pymunk.Space, view: View, clock: Clock, units: Units) -> None:
        super().__init__(view, clock)
        self.space, self.units = space, units
        self.bounds = Bounds(0.0, 0.0, 0.0, 0.0)
        self.lost_below = -math.inf
        self.known: dict[pymunk.Shape, HostThing] = {}
        self.coupling = self.host = HostCoupling(space, self, self.known, units)
        self._traits: dict[pymunk.Shape, Hashable] = {}
        self._checked: set[pymunk.Shape] = set()
        self._indexes = count()

    def look_again(self) -> None:
        """The game may have changed anything."""
        self._checked.clear()

    def still_has(self, thing: Thing) -> bool:
        """Say whether a thing has turned up, as it was, since the world last looked again."""
        return cast(HostThing, thing).shape in self._checked and not thing.gone

    def step(self) -> None:
        """The game has stepped the space."""
        self.clock.tick += 1
        if self.clock.tick % _TIDY_EVERY == 0:
            for shape in [shape for shape, thing in self.known.items() if thing.gone]:
                del self.known[shape], self._traits[shape]

    def fixtures_within(self, left: float, bottom: float, right: float, top: float) -> list[Thing]:
        return [thing for thing in self._within(left, bottom, right, top) if not thing.is_prop]

    def props_within(
        self, left: float, bottom: float, right: float, top: float
    ) -> list[MovingThing]:
        return [cast(MovingThing, t) for t in self._within(left, bottom, right, top) if t.is_prop]

    def find(self, id: ThingId) -> Thing | None:
        return next((thing for thing in self.known.values() if thing.id == id), None)

    def named(self, name: str) -> Thing | None:
        raise RuntimeError("thing(name) does not work in a game's own space; ask for things by tag")

    def remove(self, thing: Thing, ticks: int | None) -> None:
        raise RuntimeError("remove does not work in a game's own space; emit an event for the game")

    def spawn_prop(self, blueprint: Blueprint, velocity: Point, ticks: int | None) -> Thing:
        raise RuntimeError("spawn does not work in a game's own space; emit an event for the game")

    def _within(self, left: float, bottom: float, right: float, top: float) -> list[HostThing]:
        (x1, y1), (x2, y2) = self.units.to_space((left, bottom)), self.units.to_space((right, top))
        found = self.space.bb_query(
            pymunk.BB(x1, min(y1, y2), x2, max(y1, y2)), self.host.sensor.filter
        )
        for shape in found:
            if shape not in self._checked and not is_character(shape):
                self._check(shape)
        return sorted(filter(None, map(self.known.get, found)), key=attrgetter("index"))

    def _check(self, shape: pymunk.Shape) -> None:
        if (traits := traits_of(shape)) != self._traits.get(shape):
            if shape in self.known:
                self.known[shape].is_replaced = True
            made = blueprint_of(shape, self.units), next(self._indexes), shape
            is_fixed = shape.body and shape.body.body_type == pymunk.Body.STATIC
            self.known[shape] = (
                HostThing(*made) if is_fixed else MovingHostThing(*made, self.clock, self.units)
            )
            self._traits[shape] = traits
        self._checked.add(shape)
