"""A game's space, seen as a world. Only the shapes that a motor asks about are ever read."""

from __future__ import annotations

import math
from collections.abc import Hashable
from itertools import count
from operator import attrgetter
from typing import Any, cast

import pymunk
from pymunk import Vec2d

from sandbox.embedding.host_things import HostThing, MovingHostThing
from sandbox.embedding.outlines import blueprint_of, traits_of
from sandbox.levels.model import Bounds, View
from sandbox.physics import shapes
from sandbox.physics.clock import Clock
from sandbox.physics.coupling import Characters, PropCoupling
from sandbox.physics.hull import Capsule
from sandbox.physics.things import MovingThing, Thing, ThingId
from sandbox.physics.units import Units
from sandbox.physics.world import World

CHARACTER_TYPE = 0x5A9DB0  # A collision type that no game is likely to use.
_TIDY_EVERY = 600  # Ticks.


class HostWorld(World):
    gather_margin = 0.3  # It is looked at again on every tick, so gathering ahead is wasted.

    def __init__(self, marker: pymunk.Shape, view: View, clock: Clock, units: Units) -> None:
        """`marker` is the character's own shape in the space, whose filter says what it meets."""
        super().__init__(view, clock)
        assert marker.space
        self.space, self.marker, self.units = marker.space, marker, units
        self.bounds = Bounds(0.0, 0.0, 0.0, 0.0)
        self.lost_below = -math.inf
        self.known: dict[pymunk.Shape, HostThing] = {}
        self.coupling = _HostPropCoupling(self)
        self.pushes: list[tuple[pymunk.Body, Vec2d, Vec2d]] = []  # Force, and where on the body.
        self._traits: dict[pymunk.Shape, Hashable] = {}
        self._checked: set[pymunk.Shape] = set()
        self._indexes = count()

    def look_again(self) -> None:
        """The game may have changed anything."""
        self._checked.clear()

    def still_has(self, thing: Thing) -> bool:
        """Say whether a thing has turned up, as it was, since the world last looked again."""
        return cast(HostThing, thing).shape in self._checked and not thing.gone

    def keep_pushing(self) -> None:
        """Pymunk forgets forces after each step, and a game may take several in a tick."""
        for body, force, at in self.pushes:
            body.apply_force_at_world_point(force, body.local_to_world(at))

    def step(self) -> None:
        """The game has stepped the space."""
        self.pushes = []
        self.clock.tick += 1
        if self.clock.tick % _TIDY_EVERY == 0:
            self.known = {shape: thing for shape, thing in self.known.items() if not thing.gone}
            self._traits = {shape: self._traits[shape] for shape in self.known}

    def fixtures_within(self, left: float, bottom: float, right: float, top: float) -> list[Thing]:
        return [thing for thing in self._within(left, bottom, right, top) if not thing.is_prop]

    def props_within(
        self, left: float, bottom: float, right: float, top: float
    ) -> list[MovingThing]:
        return [cast(MovingThing, t) for t in self._within(left, bottom, right, top) if t.is_prop]

    def find(self, id: ThingId) -> Thing | None:
        return next((thing for thing in self.known.values() if thing.id == id), None)

    def _within(self, left: float, bottom: float, right: float, top: float) -> list[HostThing]:
        (x1, y1), (x2, y2) = self.units.to_space((left, bottom)), self.units.to_space((right, top))
        found = self.space.bb_query(pymunk.BB(x1, min(y1, y2), x2, max(y1, y2)), self.marker.filter)
        for shape in found:
            if shape not in self._checked and not shapes.is_character(shape):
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


class _HostPropCoupling(PropCoupling):
    def __init__(self, world: HostWorld) -> None:
        super().__init__(world.clock, world.view is View.SIDE, world.units)
        self._world = world
        self._admitted: Characters = {}
        world.space.on_collision(CHARACTER_TYPE, None, pre_solve=_meet, post_solve=_note_press)

    @property
    def _space(self) -> pymunk.Space:
        return self._world.space

    @property
    def _characters(self) -> Characters:
        return self._admitted

    def include(self, solid: Thing) -> None:
        """It is the game's own shape, so it is there already."""

    def _wake(self) -> None:
        for _, shape in self._admitted.values():
            shape.filter, shape.pressed_by = self._world.marker.filter, set()

    def _new_shape(self, body: pymunk.Body, capsule: Capsule) -> pymunk.Shape:
        shape = super()._new_shape(body, capsule)
        shape.collision_type, shape.filter = CHARACTER_TYPE, self._world.marker.filter
        shape.world, shape.pressed_by = self._world, set()
        return shape

    def _body_of(self, prop: Thing) -> pymunk.Body:
        return cast(MovingHostThing, prop).body

    def _drag(self, prop: Thing) -> float:
        gravity, frictions = self._space.gravity, [0.0]

        def note_floor(arbiter: pymunk.Arbiter) -> None:
            if arbiter.normal.dot(gravity) > gravity.length / 2:
                frictions.append(arbiter.friction)

        self._body_of(prop).each_arbiter(note_floor)
        return min(max(frictions), 1.0) * gravity.length

    def _exert(self, body: pymunk.Body, force: Vec2d, point: Vec2d) -> None:
        body.activate()
        self._world.pushes.append((body, force, body.world_to_local(point)))

    def _is_shove(self, arbiter: pymunk.Arbiter) -> bool:
        character, other = arbiter.shapes
        thing = self._world.known.get(other)
        underfoot = (
            self._world.find(character.stands_on) if character.stands_on is not None else None
        )
        is_beside = thing is not None and thing.is_prop and not thing.moves_with(underfoot)
        return is_beside and other in character.pressed_by


def _meet(arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
    character, other = arbiter.shapes
    thing = character.world.known.get(other)
    shapes.shape_contact(arbiter, -1 if thing is None else thing.index, character.world.units)


def _note_press(arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
    if arbiter.total_impulse:
        arbiter.shapes[0].pressed_by.add(arbiter.shapes[1])
