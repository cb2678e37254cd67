"""The Pymunk space, in which props tumble and bodies meet them.

It holds only the solids that a prop has come near, and is not stepped while every prop is at
rest and left alone. So a level's size costs it nothing, and a resting stack stays exactly put.
"""

from __future__ import annotations

import math
import pickle
from dataclasses import dataclass, field

import pymunk
from pymunk import Vec2d
from pymunk.space import SolverMode

from sandbox.levels.model import Point, View
from sandbox.levels.polygons import signed_area
from sandbox.physics import shapes
from sandbox.physics.coupling import Characters, PropCoupling
from sandbox.physics.hull import Capsule
from sandbox.physics.probe import Probe
from sandbox.physics.things import Platform, Prop, PropMotion, Thing
from sandbox.physics.units import Units
from sandbox.physics.world import World, floor_zone

_ROAM = 1.0  # m that a prop may travel before the solids around it are gathered again.
_STILL = 2e-3  # m/s
_REST_TIME = 0.5  # s of stillness before the space stops being stepped.
_FASTEST = 100.0  # m/s
_LOW_SOLID = 0.05  # m: top-down, props slide over anything flatter.


@dataclass
class _Scene:
    """All that must be copied for the future to repeat exactly. Keys are things' indexes."""

    space: pymunk.Space
    props: dict[int, pymunk.Body] = field(default_factory=dict)
    solids: dict[int, pymunk.Body] = field(default_factory=dict)
    gathered_at: dict[int, Point] = field(default_factory=dict)
    floors: dict[int, tuple[int | None, list[pymunk.Constraint]]] = field(default_factory=dict)
    characters: Characters = field(default_factory=dict)
    still_for: float = 0.0


class Solver(PropCoupling):
    def __init__(self, world: World, things: list[Thing], gravity: float) -> None:
        self._world = world
        self._things = things
        self._props = [thing for thing in things if isinstance(thing, Prop)]
        self._gravity = gravity
        super().__init__(world.clock, world.view is View.SIDE, Units())
        self.frozen: bytes | None = None  # A copy of the space, until the space next changes.
        space = pymunk.Space()
        space.solver_mode = SolverMode.BASELINE  # The default is due to change, and the bits too.
        space.gravity = 0.0, -gravity if self._side_view else 0.0
        space.iterations = 60  # Enough to pass 70 kg through a 2 kg crate to the floor.
        space.collision_slop = shapes.SOLVER_SLOP
        space.collision_bias = 0.7**60
        shapes.add_collision_rules(space)
        self._scene = _Scene(space)
        for prop in self._props:
            if not prop.gone:
                self._add_prop(prop)
        self.awake = bool(self._scene.props)

    def _add_prop(self, prop: Prop) -> None:
        mass = prop.blueprint.mass
        body = pymunk.Body(mass, _moment(prop))
        body.position, body.angle = prop.pose[:2], prop.pose[2]
        body.velocity, body.angular_velocity = prop.motion.velocity, prop.motion.spin
        self._scene.space.add(body, *shapes.thing_shapes(prop, body, self._side_view))
        self._scene.props[prop.index] = body

    def include(self, solid: Thing) -> None:
        if solid.index not in self._scene.solids:
            space = self._scene.space
            body = space.static_body
            if solid.moves:
                body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
                space.add(body)
            for shape in shapes.thing_shapes(solid, body, self._side_view):
                if not solid.moves:
                    shapes.mark_seams(shape, self._is_fixed_solid)
                space.add(shape)
            self._scene.solids[solid.index] = body

    def _is_fixed_solid(self, x: float, y: float) -> bool:
        things = self._world.fixtures_within(x, y, x, y)
        return any(_stops_props(t) and not t.moves and t.contains(x, y) for t in things)

    @property
    def _space(self) -> pymunk.Space:
        return self._scene.space

    @property
    def _characters(self) -> Characters:
        return self._scene.characters

    def _body_of(self, prop: Thing) -> pymunk.Body:
        return self._scene.props[prop.index]

    def _drag(self, prop: Thing) -> float:
        return min(prop.friction, 1.0) * self._gravity

    def _is_shove(self, arbiter: pymunk.Arbiter) -> bool:
        character, other = arbiter.shapes
        is_beside = other.collision_type == shapes.PROP and other.thing_index != character.stands_on
        return is_beside and bool(arbiter.total_impulse)

    def is_rammed(self, prop: Thing, towards: Point) -> bool:
        things = self._things
        if prop.gone or not any(things[index].moves for index in self._scene.solids):
            return False
        return super().is_rammed(prop, towards)

    def _wake(self) -> None:
        self.awake = True
        self._scene.still_for = 0.0
        self.frozen = None

    def step(self) -> None:
        world, scene = self._world, self._scene
        self.frozen = None
        props = [prop for prop in self._props if not prop.gone]
        for prop in props:
            self._prepare(prop, scene.props[prop.index])
        for index, body in scene.solids.items():
            if isinstance(platform := self._things[index], Platform):
                self._drive(platform, body)
        scene.space.step(world.clock.dt)
        fastest = max([self._read_back(prop, scene.props[prop.index]) for prop in props], default=0)
        scene.still_for = scene.still_for + world.clock.dt if fastest < _STILL else 0.0
        if scene.still_for > _REST_TIME:
            if any(self._is_in_a_platforms_way(prop) for prop in props):
                scene.still_for = 0.0
            else:
                self.awake = False
                for prop in props:
                    prop.motion = PropMotion(prop.pose, prop.pose)

    def _drive(self, platform: Platform, body: pymunk.Body) -> None:
        """A step moves, and then solves for the next move. So the body is given the velocity of
        that next move, and is placed so as to arrive where the platform will be."""
        clock = self._world.clock
        (x, y, angle), after = platform.pose_at(clock.tick + 1), platform.pose_at(clock.tick + 2)
        dx, dy, turn = after[0] - x, after[1] - y, after[2] - angle
        body.position, body.angle = (x - dx, y - dy), angle - turn
        body.velocity, body.angular_velocity = (dx * clock.rate, dy * clock.rate), turn * clock.rate

    def _prepare(self, prop: Prop, body: pymunk.Body) -> None:
        x, y, _ = prop.pose
        vx, vy = prop.motion.velocity
        dt = self._world.clock.dt
        travel = math.hypot(vx, vy) * dt
        gathered_at = self._scene.gathered_at.get(prop.index)
        if gathered_at is None or math.dist(gathered_at, (x, y)) + travel > _ROAM:
            self._scene.gathered_at[prop.index] = x, y
            reach = prop.reach + _ROAM + travel + 0.1
            for thing in self._world.fixtures_within(x - reach, y - reach, x + reach, y + reach):
                if _stops_props(thing):
                    self.include(thing)
        if travel > 0.05:
            self._keep_from_tunnelling(prop, body, travel)
        if not self._side_view:
            self._grip_floor(prop, body)

    def _keep_from_tunnelling(self, prop: Prop, body: pymunk.Body, travel: float) -> None:
        """Pymunk has no continuous collision, so stop a prop's core short of any solid."""
        thickness = prop.blueprint.radius or min(map(shapes.inner_radius, prop.parts))
        if travel > thickness / 4:
            dx, dy = body.velocity * self._world.clock.dt
            probe = Probe(self._world, Capsule(0.9 * thickness, 0.0, 0.0))
            probe.clearance = _LOW_SOLID
            hit = probe.cast(*prop.pose[:2], dx, dy, tuple(self._props))
            if hit and not hit.hull.thing.moves:
                body.position -= (
                    Vec2d(hit.nx, hit.ny) * (dx * hit.nx + dy * hit.ny) * (1 - hit.fraction)
                )
        if travel > _FASTEST * self._world.clock.dt:
            body.velocity = body.velocity.scale_to_length(_FASTEST)

    def _grip_floor(self, prop: Prop, body: pymunk.Body) -> None:
        """Top-down, the floor's friction is a pair of joints that slip under enough force."""
        zone = self._floor_under(prop)
        index = None if zone is None else zone.index
        scene = self._scene
        old_index, joints = scene.floors.get(prop.index, (-1, []))
        if index == old_index:
            return
        scene.space.remove(*joints)
        floor = scene.space.static_body
        if zone is not None and (zone.moves or any(zone.conveyor)):
            if zone.index not in scene.solids:
                scene.solids[zone.index] = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
                scene.solids[zone.index].velocity = zone.conveyor
                scene.space.add(scene.solids[zone.index])
            floor = scene.solids[zone.index]
        grip = prop.friction * (1.0 if zone is None else zone.friction) * self._gravity
        slide = pymunk.PivotJoint(floor, body, (0, 0), (0, 0))
        twist = pymunk.GearJoint(floor, body, 0.0, 1.0)
        slide.max_bias = twist.max_bias = 0.0
        slide.max_force = body.mass * grip
        twist.max_force = body.mass * grip * prop.reach / 2
        scene.space.add(slide, twist)
        scene.floors[prop.index] = index, [slide, twist]

    def _floor_under(self, prop: Prop) -> Thing | None:
        x, y, _ = prop.pose
        for thing in self._world.fixtures_within(x, y, x, y):
            if not thing.is_zone and thing.top <= _LOW_SOLID and thing.contains(x, y):
                return thing
        return floor_zone(self._world.fixtures_within(x, y, x, y), x, y)

    def _read_back(self, prop: Prop, body: pymunk.Body) -> float:
        """Copy a prop's motion out of the space, and return the speed of its fastest point."""
        (x, y), velocity, spin = body.position, body.velocity, body.angular_velocity
        prop.motion = PropMotion((x, y, body.angle), prop.pose, velocity, spin)
        floor, joints = self._scene.floors.get(prop.index, (None, []))
        in_pit = floor is not None and "pit" in self._things[floor].tags
        if in_pit or not y > self._world.lost_below:
            prop.motion = PropMotion(prop.last_pose, prop.last_pose, gone=True)
            self._scene.space.remove(*joints, *body.shapes, body)
            self._scene.floors.pop(prop.index, None)
            del self._scene.props[prop.index]
        return velocity.length + abs(spin) * prop.reach

    def _is_in_a_platforms_way(self, prop: Prop) -> bool:
        (x, y, _), reach = prop.pose, prop.reach + 0.1
        near = self._world.fixtures_within(x - reach, y - reach, x + reach, y + reach)
        return any(thing.moves for thing in near)

    def freeze(self) -> bytes:
        """Copy the space, and carry on from that copy.

        A copy lacks some of the solver's scratch data and does not continue like its original,
        but any two copies continue alike.
        """
        if self.frozen is None:
            self.thaw(pickle.dumps((self._scene, self.awake), pickle.HIGHEST_PROTOCOL))
        assert self.frozen is not None
        return self.frozen

    def thaw(self, frozen: bytes) -> None:
        if frozen is not self.frozen:
            self._scene, self.awake = pickle.loads(frozen)
            self.frozen = frozen


def _stops_props(thing: Thing) -> bool:
    return not thing.is_zone and thing.top > _LOW_SOLID


def _moment(prop: Prop) -> float:
    mass, radius = prop.blueprint.mass, prop.blueprint.radius
    if radius:
        return pymunk.moment_for_circle(mass, 0, radius)
    area, offset = signed_area(prop.blueprint.points), -Vec2d(*prop.home[:2])
    return sum(
        pymunk.moment_for_poly(mass * signed_area(part) / area, part, offset) for part in prop.parts
    )
