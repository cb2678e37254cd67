"""A character's body in a game's space, which may be stepped several times in a tick."""

from collections.abc import Callable, Mapping

import pymunk
from pymunk import Vec2d

from sandbox.embedding.host_things import HostThing, MovingHostThing
from sandbox.files.problems import SandboxError
from sandbox.levels.model import Point
from sandbox.physics.character_body import CharacterBody, capsule_core, handle_characters
from sandbox.physics.coupling import PropCoupling, hold_force, is_rammed, push_force
from sandbox.physics.proxy import Build, Drive, ProxyBody, StepResult
from sandbox.physics.things import Thing, ThingId
from sandbox.physics.units import Units
from sandbox.physics.world import World

CHARACTER_TYPE = 0x5A9DB0  # A collision type that no game is likely to use.


class HostCoupling(PropCoupling):
    """Owns the body and the sensor that the game sees, and takes them through its steps."""

    def __init__(
        self,
        space: pymunk.Space,
        world: World,
        known: Mapping[pymunk.Shape, HostThing],
        units: Units,
    ) -> None:
        self._space = space
        self._world = world
        self._units = units
        self._character = CharacterBody(known.get, world.clock.dt, units)
        self.body = self._character.body
        self.body.position_func, self.body.velocity_func = self._move, self._accelerate
        self.sensor = pymunk.Poly(self.body, capsule_core(1.0, 0.0))
        self.sensor.sensor = self.sensor.is_sandbox_character = True
        self.on_space_step: Callable[[float], None] = lambda dt: None
        self._pushes: list[tuple[pymunk.Body, Vec2d, Vec2d]] = []  # A force, and where on the body.
        self._way: tuple[Vec2d, Vec2d] | None = None  # This tick's start and end.
        self._progress = 0.0
        self._shown = Vec2d.zero(), 0.0  # The velocity and spin that the game was last shown.
        space.add(self.body, self.sensor)
        handle_characters(space, CHARACTER_TYPE)

    @property
    def gravity(self) -> Vec2d:
        return self._units.to_metres(self._space.gravity)

    def show(self, build: Build, center: Point, velocity: Point, angle: float, spin: float) -> None:
        """Between ticks, the body is where the character is, for the game to read and to strike."""
        body, units = self.body, self._units
        self._take_build(build)
        self._way, self._pushes = None, []
        body.position, body.angle = units.to_space(center), angle * units.up
        body.velocity, body.angular_velocity = self._shown = (
            units.to_space(velocity),
            spin * units.up,
        )
        if body.space:
            body.space.reindex_shapes_for_body(body)

    def kick(self) -> tuple[Vec2d, float]:
        """Return the velocity and spin that the game has given a dynamic body since `show`."""
        body, (velocity, spin) = self.body, self._shown
        self._shown = body.velocity, body.angular_velocity
        if body.body_type != pymunk.Body.DYNAMIC:
            return Vec2d.zero(), 0.0
        change = self._units.to_metres(body.velocity - velocity)
        return change, (body.angular_velocity - spin) * self._units.up

    def _take_build(self, build: Build) -> None:
        body = self.body
        if build.mass is None and body.body_type == pymunk.Body.DYNAMIC:
            self._character.tie(None)
            ends = (end for joint in self._character.joints for end in (joint.a, joint.b))
            if any(end.body_type != pymunk.Body.DYNAMIC for end in ends):
                raise SandboxError("a body that is jointed to a solid cannot become kinematic")
        if self._character.rebuild(build):
            radius, spine = (size * self._units.per_metre for size in (build.radius, build.spine))
            self.sensor.unsafe_set_vertices(capsule_core(radius, spine))
            self.sensor.unsafe_set_radius(radius)

    def submit(self, player: int, proxy: ProxyBody) -> None:
        character, body, units, dt = self._character, self.body, self._units, self._world.clock.dt
        self._take_build(proxy.build)
        character.take(proxy)
        shape = character.shape
        assert shape
        # The solid shape is in the space only while it has something to meet, so that it
        # troubles the game's own handlers as little as it can.
        if proxy.meets:
            shape.collision_type, shape.filter = CHARACTER_TYPE, self.sensor.filter
        if bool(proxy.meets) != bool(shape.space):
            (self._space.add if proxy.meets else self._space.remove)(shape)
        character.tie(self._body_of(proxy.tow.prop) if proxy.tow else None)

        end, velocity = units.to_space(proxy.center), units.to_space(proxy.velocity)
        # A joint must pull from where the tick ends. From part of the way, it would add energy.
        start = end if character.joints else end - velocity * dt
        self._way, self._progress = (start, end), 0.0
        body.position, body.angle = end, proxy.angle * units.up
        body.velocity, body.angular_velocity = velocity, proxy.spin * units.up
        self._space.reindex_shapes_for_body(body)
        self._pushes = []
        for push in proxy.pushes:
            if prop := self._body_of(push.prop):
                force, at = push_force(
                    push, prop, self._drag(prop), dt, units, self._world.side_view
                )
                prop.activate()
                self._pushes.append((prop, force, prop.world_to_local(at)))

    def drive(self, drive: Drive) -> None:
        if not (prop := self._body_of(drive.prop)):
            return
        prop.activate()
        if drive.kind == "shove":
            prop.velocity += self._units.to_space(drive.vector)
        else:
            dt, prop.angular_velocity = self._world.clock.dt, 0.0
            force = hold_force(prop, drive.vector, self._space.gravity, dt, self._units)
            self._pushes.append((prop, force, prop.center_of_gravity))

    def _move(self, body: pymunk.Body, dt: float) -> None:
        """Pymunk calls this early in each step. The body goes where the sweep has found room."""
        if self._way:
            start, end = self._way
            self._progress += dt / self._world.clock.dt
            body.position = start.interpolate_to(end, min(self._progress, 1.0))
        for prop, force, at in self._pushes:  # Pymunk forgets forces after each step.
            prop.apply_force_at_world_point(force, prop.local_to_world(at))
        self.on_space_step(dt)

    def _accelerate(self, body: pymunk.Body, gravity: Vec2d, damping: float, dt: float) -> None:
        """An assisted body has had the motor's gravity already, and the air does not slow it."""
        proxy = self._character.proxy
        damping = 1.0 if proxy.build.assisted else damping
        felt = self._units.turned(proxy.up.to_world(self._units.turned(gravity)))
        pymunk.Body.update_velocity(body, felt * proxy.weight, damping, dt)

    def result(self, player: int) -> StepResult | None:
        if not self._progress and self._character.proxy.build.assisted:
            return None  # The game did not step its space.
        return self._character.result(self.gravity * min(self._progress, 1.0))

    def is_rammed(self, prop: Thing, towards: Point) -> bool:
        body = self._body_of(prop.id)
        return body is not None and is_rammed(body, towards, self._units, self._world.side_view)

    def close(self) -> None:
        self._character.remove_extras()
        self._way, self._pushes = None, []
        if space := self.body.space:
            sensors = [self.sensor] if self.sensor.space else []
            space.remove(*self._character.joints, *sensors, self.body)

    def _body_of(self, id: ThingId) -> pymunk.Body | None:
        prop = self._world.find(id)
        return prop.body if isinstance(prop, MovingHostThing) and not prop.gone else None

    def _drag(self, prop: pymunk.Body) -> float:
        """Return how fast the floor will slow a prop, in the space's units."""
        gravity, frictions = self._space.gravity, [0.0]

        def note_floor(arbiter: pymunk.Arbiter) -> None:
            if arbiter.normal.dot(gravity) > gravity.length / 2:
                frictions.append(arbiter.friction)

        prop.each_arbiter(note_floor)
        return min(max(frictions), 1.0) * gravity.length
