"""The motor in a space that it does not own."""

import math
import runpy
import subprocess
import sys
import time

import pygame
import pymunk
import pytest
from pytest import approx

from sandbox import Command, EmbeddedMotor, SandboxError, Vec2d
from sandbox.simulation.script import parse_script

from support.rig import (
    CHECKOUT,
    COASTING,
    FLOOR,
    SCENARIO,
    make_workspace,
    module_text,
    ramp,
    solid,
    zone,
)

HOVER = module_text("""
    category = LocomotionCategory.FLYING
    def wants_control(self, motor): return True
    def tick(self, motor, dt): motor.vertical_speed = 1
""")


class Game:
    """A host at its own scale. Its tests speak in metres, with y up."""

    def __init__(self, folder, body, scale, up, substeps):
        self.folder, self.body = folder, body
        self.scale, self.up, self.substeps = scale, up, substeps
        self.space = pymunk.Space()
        self.space.gravity = self.at(0, -25)
        self.space.collision_slop = 0.003 * scale
        self.players = []

    def at(self, x, y):
        return Vec2d(x * self.scale, y * self.scale * self.up)

    def metres(self, point):
        return Vec2d(point[0] / self.scale, point[1] / self.scale * self.up)

    def polygon(self, points, body=None, radius=0, **attributes):
        body = body or self.space.static_body
        shape = pymunk.Poly(body, [self.at(*p) for p in points], radius=radius * self.scale)
        for name, value in ({"friction": 0.8} | attributes).items():
            setattr(shape, name, value)
        self.space.add(*([] if body.space else [body]), shape)
        return shape

    def box(self, left, bottom, width, height, **options):
        right, top = left + width, bottom + height
        return self.polygon([(left, bottom), (right, bottom), (right, top), (left, top)], **options)

    def crate(self, x, y, mass, width=1, height=1):
        body = pymunk.Body(mass, pymunk.moment_for_box(mass, abs_size(self.at(width, height))))
        body.position = self.at(x, y)
        self.box(-width / 2, -height / 2, width, height, body=body)
        return body

    def join(self, x=0, y=0, tune=None, **options):
        self.player = EmbeddedMotor(
            self.space,
            self.at(x, y),
            self.folder,
            units_per_metre=self.scale,
            y_down=self.up < 0,
            settings=SCENARIO | {"body.physics": self.body} | (tune or {}),
            **{"hot_reload": False} | options,
        )
        self.players.append(self.player)
        return self.player

    def play(self, *lines, each_tick=lambda: None):
        path = []
        for command in parse_script("\n".join(lines), None):
            each_tick()
            self.player.step(command)
            for _ in range(self.substeps):
                self.space.step(self.player.dt / self.substeps)
            path.append(self.metres(self.player.position))
        return path


def abs_size(vector):
    return abs(vector.x), abs(vector.y)


@pytest.fixture(params=[(1, 1, 1), (32, -1, 1), (100, 1, 3)], ids=["metres", "y down", "substeps"])
def game(request, tmp_path, body):
    make_workspace(tmp_path / "game", shipped=["swim", "crouch", "grapple"])
    game = Game(tmp_path / "game", body, *request.param)
    yield game
    for player in game.players:
        player.close()


def test_it_takes_the_same_path_as_in_the_sandbox(game, rig, body):
    slope, shelf, pool = ramp(30, height=2), (8, 3.2, 3, 0.2), (16, 2, 30, 5)
    things = FLOOR, slope, solid(*shelf, one_way=True), zone(*pool, tags=["water"])
    script = "75 right", "30 right jump", "20 right crouch", "20 down jump", "120 right", "30 up"
    rows = rig(*things, body=body, shipped=["swim", "crouch"]).play(*script)
    game.box(*FLOOR["box"], friction=0)  # Pymunk's default, which must not be ice.
    game.polygon(slope["polygon"])
    game.box(*shelf, tags="one_way")
    game.box(*pool, sensor=True, tags={"water"})
    game.join()
    assert game.play(*script) == [approx((row.x, row.y), abs=1e-5) for row in rows]
    assert game.player.motor.mode_name == "swim" and not game.player.warnings


@pytest.mark.parametrize("radius", [0, 0.1])
def test_segments_circles_and_rounded_polygons_are_where_pymunk_has_them(game, radius):
    space, ground = game.space, game.space.static_body
    points = [game.at(*p) for p in ((-5, 0), (3, 0), (6, 1), (9, 1), (9, 9))]
    space.add(*(pymunk.Segment(ground, *points[i : i + 2], radius * game.scale) for i in range(4)))
    space.add(pymunk.Circle(ground, game.scale, game.at(-20, 0)))
    game.box(-31, -1, 2, 1, radius=radius)
    player = game.join(0, 1)
    assert game.play("150 right")[-1] == approx((8.7 - radius, 1 + radius), abs=0.002)
    for x, top in ((-20, 1), (-30, radius)):
        player.respawn(game.at(x, 3))
        assert game.play("40")[-1] == approx((x, top), abs=1e-6)


@pytest.mark.parametrize("by", ["velocity", "position"])
def test_it_rides_a_platform_however_that_is_moved_with_no_lag(game, by):
    lift = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    game.box(-2, -0.5, 4, 0.5, body=lift)
    game.join()

    def move():
        setattr(
            lift, by, game.at(2, -3) if by == "velocity" else lift.position + game.at(2, -3) / 60
        )

    assert game.play("60", each_tick=move)[-1] == approx(game.metres(lift.position), abs=1e-6)
    assert game.player.velocity == approx(game.at(2, -3)) and game.player.motor.grounded


@pytest.mark.parametrize(("mass", "moves"), [(20, True), (500, False)])
def test_it_pushes_the_games_crates_with_limited_force(game, body, mass, moves):
    game.box(*FLOOR["box"])
    crate = game.crate(2, 0.5, mass)
    game.join()
    x = game.play("120 right")[-1].x
    assert game.metres(crate.position).x == approx(x + 0.8, abs=0.03)
    # A dynamic body arrives with momentum, and the two slide until friction has taken it.
    slid = (70 * 6 / 570) ** 2 / (2 * (0.64 * 25 * 500 - 1500) / 570) if body == "dynamic" else 0
    assert x > 8 if moves else x == approx(1.2 + slid, abs=0.02)


def test_only_a_dynamic_body_is_shoved_and_tips_a_hinged_plank(game, body):
    game.box(*FLOOR["box"], friction=0)
    game.crate(-3, 0.5, 200).velocity = game.at(8, 0)
    player = game.join()
    assert (game.play("40")[-1].x > 0.5) is (body == "dynamic")
    plank = game.crate(50, 1, 30, width=6, height=0.2)
    game.space.add(pymunk.PivotJoint(plank, game.space.static_body, plank.position))
    player.respawn(game.at(52, 1.1))
    game.play("90")
    assert (plank.angle * game.up < -0.2) is (body == "dynamic") and player.motor.grounded


def test_it_notices_shapes_come_go_change_and_be_filtered_out(game):
    game.box(-9, -6, 18, 1)
    floor = game.box(-9, -1, 18, 1)
    player = game.join()
    game.play("5")
    game.space.remove(floor)
    assert game.play("60")[-1].y == approx(-5)
    step = game.box(-1, -5, 2, 0.5)
    assert game.play("1")[-1].y == approx(-4.5)
    step.tags = {"hazard"}
    game.play("1")
    assert player.hurt_by == "hazard"
    step.filter = player.shape.filter = pymunk.ShapeFilter(group=7)
    assert game.play("30")[-1].y == approx(-5) and player.hurt_by is None


def test_the_games_handlers_see_it_and_players_pass_each_other(game):
    game.box(*FLOOR["box"])
    game.box(4, 1.5, 0.2, 0.2, sensor=True, collision_type=2)
    game.join(2)
    player, met = game.join(), []
    player.shape.collision_type = 1
    game.space.on_collision(1, 2, begin=lambda *_: met.append(game.metres(player.position).x))
    game.play("20 right", "100 right crouch")
    assert not met  # Its shape crouches too.
    game.play("60 left")
    assert met == [approx(4.5, abs=0.25)]
    before = len(game.space.shapes)
    player.close()
    assert len(game.space.shapes) == before - 1


def test_top_down_has_walls_and_low_ones(game):
    game.space.gravity = 0, 0
    game.box(-5, 3, 10, 1, top=0.5 * game.scale)
    game.box(-5, 8, 10, 1)
    game.join(view="top-down")
    assert game.play("60 up")[-1].y == approx(2.7)
    assert game.play("120 up jump")[-1].y == approx(7.7)


def test_a_save_mid_swing_keeps_the_rope_and_a_new_module_joins(tmp_path, capsys):
    game = Game(make_workspace(tmp_path, shipped=["grapple"]), "kinematic", 32, -1, 1)
    game.box(2.9, 5.9, 0.2, 0.2, tags={"hook"})
    player, path = game.join(hot_reload=True), tmp_path / "modules/grapple.py"

    def until(condition, line):
        deadline = time.monotonic() + 10
        while not condition() and time.monotonic() < deadline:
            game.play(line)
            time.sleep(0.005)
        assert condition()

    game.play("20 grapple")
    path.write_text(path.read_text(encoding="utf-8") + "    saved = True\n", encoding="utf-8")
    until(lambda: hasattr(player.motor.module("grapple"), "saved"), "1 grapple")
    assert (
        math.dist(game.play("60 grapple")[-1], (3, 6)) < 8 and player.motor.mode_name == "grapple"
    )
    (tmp_path / "modules/hover.py").write_text("broken(")
    until(lambda: player.problems, "1")
    (tmp_path / "modules/hover.py").write_text(HOVER)
    until(lambda: player.motor.mode_name == "hover", "1")
    assert "hover.py:1" in capsys.readouterr().err
    player.close()


def test_mistakes_are_named(tmp_path):
    game = Game(make_workspace(tmp_path), "kinematic", 0, 1, 1)
    with pytest.raises(SandboxError, match="units_per_metre"):
        game.join()
    game.scale = 1
    player = game.join()
    for _ in range(60):
        player.step(Command())
        game.space.step(1 / 30)
    assert player.warnings == ["step the space by 1/60 s after each step of the motor"]
    player.step(Command(held=["jmup"]))
    assert "did you mean 'jump'" in player.warnings[0]
    player.close()
    with pytest.raises(RuntimeError, match="closed"):
        player.step()


def test_the_overlay_is_drawn_where_the_game_draws_the_player(game):
    game.box(*FLOOR["box"])
    player, surface = game.join(5), pygame.Surface((1280, 720))
    game.play("2")
    zoom = 50 / game.scale
    offset = player.position - Vec2d(900, 400 if game.up < 0 else 320) / zoom
    player.draw_overlay(surface, offset, zoom)
    pygame.quit()  # A game may do so between scenes, which kills fonts.
    player.draw_overlay(surface, offset, zoom)
    assert surface.get_at((900, 400))[:3] == (255, 205, 96)  # The ground contact's dot.
    assert surface.get_at((30, 70))[:3] != (0, 0, 0) == surface.get_at((1200, 100))[:3]


def test_embedding_does_not_import_pygame():
    code = (
        "import sys, pymunk, sandbox;"
        "space = pymunk.Space(); player = sandbox.EmbeddedMotor(space);"
        "player.step(); space.step(player.dt); assert player.position.y < 0;"
        "assert 'pygame' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, check=True, timeout=60)


def test_the_example_game_is_short_and_can_be_played(monkeypatch):
    path, frames = CHECKOUT / "docs/example_game.py", iter(range(1000))

    class Player:
        def tick(self, rate):
            frame = next(frames)
            for key in {0: [pygame.K_RIGHT, pygame.K_TAB]}.get(frame, ()):
                pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))
            if frame == 60:
                pygame.event.post(pygame.Event(pygame.QUIT))

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pygame, "Clock", Player)
    assert runpy.run_path(str(path))["main"]() == 1
    assert len(path.read_text(encoding="utf-8").splitlines()) < 100


@pytest.mark.parametrize(("how", "speed"), [("respawn", 0), ("teleport", 6)])
def test_a_collision_handler_may_move_it(game, how, speed):
    game.box(*FLOOR["box"])
    game.box(1, 0, 1, 1, sensor=True, collision_type=2)
    player = game.join()
    player.shape.collision_type = 1
    game.space.on_collision(1, 2, begin=lambda *_: getattr(player, how)(game.at(-9, 0)))
    for _ in range(20):
        if game.play("1 right")[0].x < 0:
            break
    assert (game.metres(player.position).x, game.metres(player.velocity).x) == approx((-9, speed))


def test_it_cannot_push_the_cart_that_it_stands_in(game):
    game.box(*FLOOR["box"])
    cart = game.crate(0, 0.1, 20, width=4, height=0.2)
    game.box(1.8, 0.1, 0.2, 1.5, body=cart)
    game.join(0, 0.2)
    assert game.play("120 right")[-1].x == approx(1.5, abs=0.1)


dynamic_only = pytest.mark.parametrize("body", ["dynamic"])
either_way = pytest.mark.parametrize("assisted", [True, False])


def test_the_games_impulses_act_on_a_dynamic_body_alone(game, body):
    game.box(*FLOOR["box"])
    player = game.join(tune=COASTING)
    assert player.body.body_type == getattr(pymunk.Body, body.upper())
    player.body.apply_impulse_at_local_point(game.at(140, 700))
    path = game.play("60")
    flight = (2, 2) if body == "dynamic" else (0, 0)
    assert (path[-1].x, max(y for _, y in path)) == approx(flight, abs=0.005)


@dynamic_only
@either_way
def test_the_games_forces_and_crates_give_it_momentum(game, assisted):
    game.box(*FLOOR["box"], friction=0)
    crate = game.crate(6, 0.5, 20)
    player = game.join(tune=COASTING | {"body.assisted": assisted})

    def blow():
        player.body.force = game.at(70 * 30 * game.substeps, 0)  # Pymunk keeps it for one step.

    game.play("30", each_tick=blow)
    assert game.metres(player.velocity).x == approx(15, rel=0.001)
    game.play("30")
    speeds = [game.metres(each.velocity).x for each in (player, crate)]
    assert speeds == approx([15 * 70 / 90] * 2, rel=0.01)


@dynamic_only
@either_way
def test_the_games_joint_swings_it_and_holds_it_back(game, assisted):
    game.box(-9, -7, 18, 1)
    player = game.join(1, -0.9, tune=COASTING | {"body.assisted": assisted})
    rope = pymunk.SlideJoint(player.body, game.space.static_body, (0, 0), game.at(0, 4), 0, 0)
    rope.max = math.hypot(1, 4) * game.scale
    game.space.add(rope)
    path = game.play("160")
    assert all(math.dist(place, (0, 3.1)) == approx(math.hypot(1, 4), abs=0.05) for place in path)
    assert min(x for x, _ in path) == approx(-1, abs=0.05) and path[-1].x > 0.9

    rope.max = 10 * game.scale
    player.set("walk.acceleration", math.inf)
    player.set("walk.deceleration", math.inf)
    end = game.play("60", "200 right")[-1]
    assert end.x > 4 and math.dist(end, (0, 3.1)) == approx(10, rel=0.01)
    with pytest.raises(SandboxError, match="jointed"):
        player.set("body.physics", "kinematic")
    game.space.remove(rope)
    player.set("body.physics", "kinematic")
    game.play("2")
    assert player.body.body_type == pymunk.Body.KINEMATIC


@dynamic_only
@either_way
def test_a_swing_on_the_games_joint_gains_no_energy(game, assisted):
    shaped = {"fall.multiplier": 1.6, "body.assisted": assisted}
    player = game.join(0, 0, tune=COASTING | shaped)
    pivot = player.body.position + game.at(3, 1)
    game.space.add(pymunk.PinJoint(player.body, game.space.static_body, (0, 0), pivot))
    heights = [place.y for place in game.play("400")]
    assert max(heights) < 0.01 and max(heights[200:]) > -0.4


@dynamic_only
def test_unassisted_it_falls_by_the_games_gravity_bounces_and_rolls(game):
    game.space.gravity = game.at(0, -10)
    game.box(*FLOOR["box"])
    ball = {"assisted": False, "upright": False, "bounce": 0.5, "friction": 1, "height": 0.6}
    player = game.join(0, 5, tune=COASTING | {f"body.{key}": value for key, value in ball.items()})
    player.motor.push((3, 0))
    path = game.play("300")
    assert path[59].y == approx(0, abs=1e-5)
    assert max(y for _, y in path[60:]) == approx(1.25, rel=0.01)
    assert game.metres(player.velocity).x == approx(2, rel=0.01)
    assert player.body.angular_velocity * game.up == approx(-2 / 0.3, rel=0.01)


def test_its_body_stays_the_same_one_through_every_change(game):
    game.box(*FLOOR["box"])
    game.crate(3, 0.5, 10)
    player = game.join()
    body, bodies = player.body, len(game.space.bodies)
    for key, value in [("physics", "dynamic"), ("assisted", False), ("physics", "kinematic")] * 2:
        player.set(f"body.{key}", value)
        game.play("15 right crouch", "15 right")
        assert player.body is body and len(game.space.bodies) == bodies
        assert game.metres(body.position) == approx(player.motor.center)
    assert player.motor.position.x > 12


def test_a_turned_character_walks_on_a_hosts_ceiling(game):
    game.box(*FLOOR["box"])
    game.box(-20, 5, 40, 1)
    player = game.join(0)
    player.motor.orient((0, -1), seconds=9)
    game.play("60", "30 right")
    assert player.motor.grounded and player.motor.position == approx((3, 5), abs=0.01)


def test_a_hosts_prop_can_be_held_and_shoved_but_not_removed(game):
    game.box(*FLOOR["box"])
    body, motor = game.crate(1.5, 0.5, mass=10), game.join(0).motor
    crate = next(thing for thing in motor.things(within=2) if thing.mass)
    motor.hold(crate, (0, 4), seconds=1)
    game.play("60")
    assert game.metres(body.position) == approx((0, 4), abs=0.02)
    motor.shove(crate, (5, 0))
    assert game.metres(body.velocity).x == approx(5, abs=0.05)
    for act in (lambda: motor.remove(crate), lambda: motor.spawn(circle=(0, 5, 1))):
        with pytest.raises(RuntimeError, match="game's own space"):
            act()
    motor.kill()
    game.play("1")
    assert game.player.hurt_by == "hazard"
