"""A level in motion: its things, where they are, and the step that moves them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from sandbox.levels.grid import Grid
from sandbox.levels.model import Blueprint, Bounds, Level, View
from sandbox.levels.polygons import bounds_of
from sandbox.physics.clock import Clock
from sandbox.physics.solver import Solver
from sandbox.physics.things import Platform, Prop, PropMotion, Thing

LOST_BELOW = 50.0  # m under the lowest thing: whatever falls this far is not coming back.


@dataclass(frozen=True, slots=True)
class WorldState:
    level: Level
    props: dict[Hashable, tuple[Blueprint, PropMotion]]
    solver: bytes | None = None


class World:
    gather_margin = 2.0  # m; wider gathers less often, but leaves more hulls to reject on a cast.

    def __init__(self, level: Level, clock: Clock) -> None:
        self.level = level
        self.clock = clock
        self.view = level.view
        self.things = [self._build(plan, index) for index, plan in enumerate(level.things)]
        self.props = [thing for thing in self.things if isinstance(thing, Prop)]
        self.has_props = bool(self.props)
        self.named_movers = [thing for thing in self.things if thing.moves and thing.name]
        self.has_zones = any(thing.is_zone for thing in self.things)
        self.has_harmful_solids = any("hazard" in t.tags and not t.is_zone for t in self.things)
        territories = [thing.territory for thing in self.things]
        self._grid = Grid(territories)
        corners = [corner for box in territories for corner in (box[:2], box[2:])]
        self.bounds: Bounds = bounds_of([level.spawn, *corners])
        self.lost_below = self.bounds.bottom - LOST_BELOW
        if self.view is View.TOP_DOWN:
            self.lost_below = -float("inf")
        self.solver = Solver(self)
        self.props_moved = False

    def _build(self, blueprint: Blueprint, index: int) -> Thing:
        if blueprint.kind == "prop":
            return Prop(blueprint, index)
        if blueprint.path or blueprint.spin:
            return Platform(blueprint, index, self.clock)
        return Thing(blueprint, index)

    def step(self) -> None:
        self.props_moved = self.solver.awake
        if self.props_moved:
            self.solver.step()
        self.clock.tick += 1

    def fixtures_within(self, left: float, bottom: float, right: float, top: float) -> list[Thing]:
        """Return the zones and solids that are in a region, or whose paths lead through it."""
        things = self.things
        found = self._grid.within(left, bottom, right, top)
        return [things[index] for index in found if not things[index].is_prop]

    def props_within(self, left: float, bottom: float, right: float, top: float) -> list[Prop]:
        return [p for p in self.props if p.is_near(left, bottom, right, top) and not p.gone]

    def floor_zone(self, x: float, y: float) -> Thing | None:
        """Return the zone that decides what the top-down floor is like at a point."""
        return floor_zone(self.fixtures_within(x, y, x, y), x, y)

    @cached_property
    def keys(self) -> list[Hashable]:
        """For each thing, a key that finds it again after the level has been edited."""
        seen: Counter[Hashable] = Counter()
        keys: list[Hashable] = []
        for thing in self.things:
            keys.append((thing.identity, seen[thing.identity]))
            seen[thing.identity] += 1
        return keys

    @cached_property
    def _by_key(self) -> dict[Hashable, Thing]:
        return dict(zip(self.keys, self.things, strict=True))

    def key_of(self, thing: Thing) -> Hashable:
        """Return what `find` knows a thing by, or None if it belongs to another world."""
        is_here = 0 <= thing.index < len(self.things) and self.things[thing.index] is thing
        return self.keys[thing.index] if is_here else None

    def find(self, key: Hashable) -> Thing | None:
        return self._by_key.get(key)

    def save(self, exact: bool = True) -> WorldState:
        """Unless `exact`, disturb nothing, and save the solver only if a copy is at hand."""
        props = {self.keys[prop.index]: (prop.blueprint, prop.motion) for prop in self.props}
        return WorldState(self.level, props, self.solver.freeze() if exact else self.solver.frozen)

    def restore(self, state: WorldState) -> None:
        """Put the props back. In an edited level, those that were not edited go back."""
        for prop in self.props:
            blueprint, motion = state.props.get(self.keys[prop.index], (None, prop.motion))
            unedited = blueprint == prop.blueprint
            prop.motion = motion if unedited else PropMotion(prop.home, prop.home)
        if state.solver is not None and (state.level is self.level or state.level == self.level):
            self.solver.thaw(state.solver)
        else:
            self.restart_solver()

    def restart_solver(self) -> None:
        """Go on from the props' poses and velocities alone."""
        self.solver = Solver(self)


def floor_zone(things: list[Thing], x: float, y: float) -> Thing | None:
    """Of the zones that change the floor at a point, return the last, which is drawn on top."""
    for thing in reversed(things):
        if thing.shapes_floor and thing.contains(x, y):
            return thing
    return None
