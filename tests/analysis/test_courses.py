"""The playtest courses, played by a scripted bot: they can be finished, whatever the feel."""

import math
import tomllib
from typing import NamedTuple

import pytest
from pytest import approx

from sandbox import Command, Simulation, Vec2d
from sandbox.playtests.lap import Lap
from sandbox.simulation.session import Session

from support.rig import CHECKOUT

CHARACTERS = [
    "default", "classic", "skidder", "retro_platformer", "modern_platformer", "precision",
    "momentum",
]  # fmt: skip
GAITS = {"walk", "heading_walk", "skid", "surface_run"}  # No other mode may help.
TIME_LIMIT = 80  # s
BRAKING = 7  # m/s² that every character can manage.


class Run(NamedTuple):
    """Run to a point, arriving no faster than `speed`. From the side, only x counts."""

    x: float
    y: float = 0
    speed: float = math.inf


class Jump(NamedTuple):
    """Jump at once, and steer to land on a point. From the side, y is the height of the floor."""

    x: float
    y: float


class Drop(NamedTuple):
    """Let go, and wait to land below."""


def through_trench(far_side):
    ledge = far_side - 0.7
    return [
        Run(far_side - 3.2, speed=1), Drop(), Run(ledge - 0.3, speed=1), Drop(),
        Jump(ledge, -3), Jump(ledge, -1.5), Jump(far_side + 0.5, 0),
    ]  # fmt: skip


ROUTES = {
    "course": [
        *through_trench(-16), *through_trench(-6),
        Run(19.8), Jump(25, 0.4), Run(29.2, speed=4), Jump(32, 0.8), Run(33.6, speed=4),
        Jump(38, 1.2),
        Run(45, speed=4), Jump(47, 2.1), Run(48), Jump(50, 3), Run(51), Jump(53, 3.9),
        Run(54), Jump(56, 4.8), Run(57), Jump(59, 5.7),
        Run(81.8, speed=4), Jump(84.4, 2.4), Run(85.6, speed=4), Jump(88.2, 2),
        Run(89.2, speed=4), Jump(91.7, 2.4), Run(92.6, speed=4), Jump(95.2, 2),
        Run(96.2, speed=4), Jump(99, 2.4),
        Run(113, speed=4), Run(92.4, speed=5), Jump(88.5, -7.5), Run(86.9, speed=5),
        Jump(83, -7.5), Run(81.4, speed=5), Jump(77, -7.5), Run(72.2), Jump(67, -7.1), Run(54),
    ],
    "course_top_down": [
        Run(13.7, 0), Jump(19, 0), Run(22.7, 0, 4), Jump(25.6, 0), Run(27, 0, 4), Jump(31, 0),
        Run(36.5, 1, 6), Run(38, 3.5, 6), Run(36, 7, 6),
        Run(28.2, 7, 5), Jump(25, 7), Run(23.7, 7, 5), Jump(20.5, 7), Run(19.2, 7, 5),
        Jump(16, 7), Run(14.7, 7, 5), Jump(11.5, 7),
        Run(1.5, 8, 6), Run(0, 10.5, 6), Run(2, 14, 6),
        Run(10.7, 14.3, 4), Jump(13.5, 14.6), Run(14.9, 15.1, 3), Jump(17.5, 15.6),
        Run(18.9, 15.1, 3), Jump(21.5, 14.6), Run(22.9, 14.9, 3), Jump(25.5, 15.6),
        Run(27, 15.7, 3), Jump(30, 16),
        Run(36.5, 17, 6), Run(38, 19.5, 6), Run(36, 23, 6),
        Run(26.5, 24.5, 5), Run(20, 22.5, 5), Run(13.5, 24.5, 5), Run(6.6, 24.5), Jump(2, 24),
        Run(-2, 24),
    ],
}  # fmt: skip


class Bot:
    """Follows waypoints with the stick, sprint and jump, and notes the checkpoints it passes."""

    def __init__(self, course, character, **options):
        self.simulation = Simulation.load(CHECKOUT, course, character, **options)
        self.motor = self.simulation.players[0]
        self.side = self.motor.view == "side"
        self.checkpoints = {}  # By name, a snapshot from the first touch.

    def play(self, route):
        for self.waypoint in route:
            {Run: self.run, Jump: self.jump, Drop: self.drop}[type(self.waypoint)](self.waypoint)

    def drop(self, _):
        while not self.motor.grounded or self.motor.position.y > -1:
            self.step(Vec2d(0.3 * self.motor.grounded, 0))

    def run(self, to):
        line = self.offset(to).normalized()
        while (offset := self.offset(to)).dot(line) > 0:
            limit = math.sqrt(to.speed**2 + 2 * BRAKING * offset.length)
            speed = min(limit, self.motor.config.walk.sprint_speed)
            self.step(self.stick(offset.normalized() * speed))

    def jump(self, to):
        motor, floor = self.motor, to.y if self.side else 0
        self.step(self.offset(to).normalized(), "jump")
        while not motor.grounded:
            height = (motor.position.y if self.side else motor.elevation) - floor
            rise, gravity = motor.vertical_speed, motor.config.fall.gravity
            time_left = (rise + math.sqrt(rise**2 + 2 * gravity * max(height, 0))) / gravity
            stick = self.stick(self.offset(to) / max(time_left, 0.1))
            self.step(stick, *(["jump"] if rise > 0 and height < 1.8 else []))

    def offset(self, to):
        x, y = self.motor.position
        return Vec2d(to.x - x, 0 if self.side else to.y - y)

    def stick(self, velocity):
        """Return the stick that brings the body towards this velocity."""
        motor, walk = self.motor, self.motor.config.walk
        error = velocity - motor.planar_velocity
        if motor.grounded:
            if walk.reverse_braking > 1:  # It coasts, so every change has to be steered.
                return error.normalized()
            too_fast = motor.planar_velocity.length > velocity.length + 1
            return Vec2d(0, 0) if too_fast else velocity.normalized()
        if error.length > 0.5 and math.isfinite(walk.air_acceleration):
            return error.normalized()
        stick = velocity / (walk.sprint_speed * walk.air_control)
        return stick / max(stick.length, 1)

    def step(self, stick, *held):
        before = self.motor.position
        self.simulation.step(Command(move=tuple(stick), held={"sprint", *held}))
        assert self.motor.position.get_distance(before) < 1, f"died at {before}: {self.waypoint}"
        assert self.motor.mode_name in GAITS, self.waypoint
        assert self.simulation.time < TIME_LIMIT, f"stuck at {before}: {self.waypoint}"
        if (zone := self.motor.zone("checkpoint")) and zone.name not in self.checkpoints:
            self.checkpoints[zone.name] = self.simulation.snapshot()


def checkpoints_of(course):
    level = tomllib.loads((CHECKOUT / f"configs/levels/{course}.toml").read_text("utf-8"))
    return {zone["name"]: zone["box"] for zone in level["zone"] if "checkpoint" in zone["tags"]}


@pytest.mark.parametrize("character", CHARACTERS)
@pytest.mark.parametrize("course", ROUTES)
@pytest.mark.sweep(every=2)
def test_a_course_is_finished_by_way_of_checkpoints_that_are_safe(course, character):
    bot = Bot(course, character)
    sim, motor = bot.simulation, bot.motor
    bot.play(ROUTES[course])
    print(f"{course}, {character}: {sim.time:.1f} s of scripted play")
    assert motor.zone("goal")
    assert not sim.problems and not sim.warnings
    boxes = checkpoints_of(course)
    assert list(bot.checkpoints) == list(boxes)

    for name, (left, bottom, width, height) in boxes.items():
        sim.restore(bot.checkpoints[name])
        sim.respawn()
        place = left + width / 2, bottom if bot.side else bottom + height / 2
        for _ in range(30):
            sim.step(Command())
            assert motor.grounded and tuple(motor.position) == approx(place, abs=0.02), name


@pytest.mark.parametrize("course", ROUTES)
def test_the_weakest_character_finishes_with_every_module_off(course):
    modules = (CHECKOUT / "modules").glob("[!_]*.py")
    bot = Bot(course, "classic", settings={f"modules.{m.stem}.enabled": False for m in modules})
    bot.play(ROUTES[course])
    assert bot.motor.zone("goal")


@pytest.mark.parametrize("course", ROUTES)
def test_every_checkpoint_reaches_from_solid_to_solid(course):
    motor = Simulation.load(CHECKOUT, course).players[0]
    for name, (left, bottom, width, height) in checkpoints_of(course).items():
        middle = left + width / 2, bottom + height / 2
        for way in (1, -1):
            assert motor.raycast(middle, (0, way), height / 2 + 0.01), name


@pytest.mark.parametrize("character", ["default", "precision"])
def test_the_first_trench_tells_a_forgiven_jump_from_a_late_one(character):
    def presses(ticks_after_the_edge):
        lap = Lap(session := Session(CHECKOUT, "course", character), 60)
        while session.player.motor.grounded:
            lap.step(Command((1, 0)))
        for tick in range(1, 40):
            lap.step(Command((1, 0), ["jump"] * (tick == ticks_after_the_edge)))
        return len(lap.jumps.saved_by_coyote), len(lap.jumps.too_late)

    assert [presses(ticks) for ticks in (1, 6, 7, 8)] == [(1, 0), (1, 0), (0, 1), (0, 1)]
