"""A level in motion: its things, where they are, and the step that moves them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from sandbox.levels.grid import Grid
from sandbox.levels.model import Blueprint, Bounds, Level, View
from sandbox.levels.polygons import bounds_of
from sandbox.physics.clock import Clock
from sandbox.physics.solver import Solver
from sandbox.physics.things import MovingThing, Platform, Prop, PropMotion, Thing, ThingId
from sandbox.physics.world import World

LOST_BELOW = 50.0  # m under the lowest thing: whatever falls this far is not coming back.


@dataclass(frozen=True, slots=True)
class WorldState:
    level: Level
    props: dict[ThingId, tuple[Blueprint, PropMotion]]
    solver: bytes | None = None


class LevelWorld(World):
    """A level's things, and the solver that moves its props. A `Stage` steps it."""

    gather_margin = 2.0  # m; wider gathers less often, but leaves more hulls to reject on a cast.

    def __init__(self, level: Level, clock: Clock) -> None:
        self.level = level
        self.spawn = level.spawn
        super().__init__(level.view, clock)
        plans = zip(level.things, _stable_ids(level), count())
        self.things = [self._build(*plan) for plan in plans]
        self._by_id = {thing.id: thing for thing in self.things}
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
        self.restart_solver()
        self.props_moved = False

    def _build(self, blueprint: Blueprint, id: ThingId, index: int) -> Thing:
        if blueprint.kind == "prop":
            return Prop(blueprint, id, index)
        if blueprint.path or blueprint.spin:
            return Platform(blueprint, id, index, self.clock)
        return Thing(blueprint, id, index)

    def step(self) -> None:
        self.props_moved = self.solver.awake
        if self.props_moved:
            self.solver.step()
        self.clock.tick += 1

    def fixtures_within(self, left: float, bottom: float, right: float, top: float) -> list[Thing]:
        things = self.things
        found = self._grid.within(left, bottom, right, top)
        return [things[index] for index in found if not things[index].is_prop]

    def props_within(
        self, left: float, bottom: float, right: float, top: float
    ) -> list[MovingThing]:
        return [p for p in self.props if p.is_near(left, bottom, right, top) and not p.gone]

    def find(self, id: ThingId) -> Thing | None:
        return self._by_id.get(id)

    def save(self, exact: bool = True) -> WorldState:
        """Unless `exact`, disturb nothing, and save the solver only if a copy is at hand."""
        props = {prop.id: (prop.blueprint, prop.motion) for prop in self.props}
        return WorldState(self.level, props, self.solver.freeze() if exact else self.solver.frozen)

    def restore(self, state: WorldState) -> None:
        """Put the props back. In an edited level, those that were not edited go back."""
        for prop in self.props:
            blueprint, motion = state.props.get(prop.id, (None, prop.motion))
            unedited = blueprint == prop.blueprint
            prop.motion = motion if unedited else PropMotion(prop.home, prop.home)
        if state.solver is not None and (state.level is self.level or state.level == self.level):
            self.solver.thaw(state.solver)
        else:
            self.restart_solver()

    def restart_solver(self) -> None:
        """Go on from the props' poses and velocities alone."""
        self.coupling = self.solver = Solver(self, self.things, self.level.gravity)


def _stable_ids(level: Level) -> Iterator[ThingId]:
    """A thing is known by its name, or else by its outline. Twins are told apart by counting."""
    seen: Counter[ThingId] = Counter()
    for blueprint in level.things:
        identity = blueprint.kind, blueprint.name or blueprint.points
        seen[identity] += 1
        yield *identity, seen[identity]
