"""Random cluttered rooms and random play, judged by Shapely rather than by our own geometry.

For a long run: python tests/support/rooms.py 1000000
"""

import math
import sys
from itertools import count
from random import Random

from shapely import LineString, MultiPoint, Point, Polygon, affinity, box, prepare, union_all

from sandbox import Command, Vec2d
from sandbox.levels.model import Blueprint, JointPlan, Level, View
from sandbox.levels.polygons import tidy_outline
from sandbox.simulation.stage import Stage

DEEPEST = 0.01  # m
HOP = 0.021  # m. An unassisted body counts as grounded through hops of 2 cm.
TICKS = 400
BODIES = "kinematic", "dynamic", "unassisted", "tumbling", "changing"


def _outline(random, x, y, size):
    """Return points and a radius: a box, a circle, a turned plank, or a star with dents."""
    kind = random.randrange(5)
    if kind == 0:
        return ((x, y),), size / 2
    if kind < 3:  # On a coarse grid, so that edges and corners line up exactly.
        x, y = round(x * 2) / 2, round(y * 4) / 4
        shape = box(x, y, x + random.choice([0.1, 0.5, 1, 3]), y + random.choice([0.1, 0.25, 1]))
    elif kind == 3:
        shape = affinity.rotate(box(x - size, y - 0.05, x + size, y + 0.05), random.uniform(0, 180))
    else:
        corners = random.randint(3, 9)
        angles = [math.tau * (i + random.uniform(0, 0.4)) / corners for i in range(corners)]
        reaches = [size * random.uniform(0.2, 1) for _ in angles]
        shape = Polygon(
            [
                (x + r * math.cos(a), y + r * math.sin(a))
                for a, r in zip(angles, reaches, strict=True)
            ]
        )
    return tidy_outline(list(shape.exterior.coords)), 0.0


def random_room(random, view):
    walls = [(-9, -1, 9, 0), (-9, 10, 9, 10.1), (-8.1, -1, -8, 11), (8, -1, 8.1, 11)]
    things = [Blueprint("solid", tidy_outline(list(box(*wall).exterior.coords))) for wall in walls]
    lively = random.random() < 0.5
    for _ in range(random.randint(4, 22)):
        x, y, roll = random.uniform(-8, 8), random.uniform(0, 8) * random.random(), random.random()
        thing = Blueprint("solid", *_outline(random, x, y, random.uniform(0.3, 2.5)))
        if roll < 0.12:
            low = (
                {"tags": frozenset({"one_way"})}
                if view is View.SIDE
                else {"top": random.uniform(0, 1.5)}
            )
            thing = thing._replace(**low)
        elif roll < 0.22:
            thing = thing._replace(
                friction=random.choice([0, 0.1]), conveyor=(random.uniform(-4, 4), 0)
            )
        elif lively and roll < 0.36:
            path = (0, 0), (random.uniform(-4, 4), random.uniform(-3, 3))
            thing = thing._replace(
                path=path, speed=random.uniform(0.5, 8), spin=random.choice([0, 0, 40, -120])
            )
        elif lively and roll < 0.5:
            thing = Blueprint(
                "prop", *_outline(random, x, y + 1, 0.8), mass=random.choice([2, 20, 300])
            )
        things.append(thing)
    spawn, joints = (random.uniform(-6, 6), 8.1), []
    for number, thing in enumerate(things):
        things[number] = thing._replace(name=str(number), bounce=random.choice([0, 0, 0, 0.8]))
        if thing.kind == "prop" and (kind := random.choice([None, "pivot", "rope", "spring"])):
            x, y = thing.points[0]
            joints.append(JointPlan(kind, str(number), at=(x, y + random.choice([0, 2]))))
    return Level(view, spawn, things=tuple(things), joints=tuple(joints))


def body_keys(random, body):
    if body == "changing":
        body = random.choice(BODIES[:-1])
    return {
        "body.physics": "kinematic" if body == "kinematic" else "dynamic",
        "body.assisted": body in ("kinematic", "dynamic"),
        "body.upright": body != "tumbling",
        "body.bounce": random.choice([0, 0, 0.5, 1]),
        "body.friction": random.choice([0, 0.5, 2]),
    }


def random_tuning(random):
    cap = random.choice([math.inf, math.inf, 20, 200])
    tuning = {"walk.speed": random.choice([0.5, 3, 6, 6, 15, 50]), "walk.sprint_speed": 50.0}
    tuning |= {f"walk.{key}": cap for key in ("acceleration", "deceleration", "air_acceleration")}
    tuning |= {"walk.air_control": 1.0, "jump.max_jumps": random.randint(1, 3)}
    tuning |= {
        "body.corner_correction": random.choice([0, 0.3]),
        "jump.height": random.choice([1, 2, 8]),
    }
    return tuning | {
        "body.width": random.choice([0.3, 0.6, 0.6, 1.0]),
        "body.height": random.choice([1.0, 1.8]),
    }


def random_commands(random):
    while True:
        move = random.choice(
            [(0, 0), (1, 0), (-1, 0), (random.uniform(-1, 1), random.uniform(-1, 1))]
        )
        held = [
            name for name, chance in (("jump", 0.35), ("sprint", 0.15)) if random.random() < chance
        ]
        yield from [Command(move, held)] * random.choice([1, 3, 10, 40])


def random_ups(random, motor):
    """For a while each: no request, one way up, a steady spin, or whatever is underfoot."""
    while True:
        kind, up = random.randrange(5), Vec2d(0, 1).rotated(random.uniform(0, math.tau))
        square, spin = random.choice([(1, 0), (-1, 0), (0, -1)]), random.uniform(-0.1, 0.1)
        for tick in range(random.choice([2, 20, 80])):
            touched = motor.wall or motor.ground
            yield (None, up, square, up.rotated(spin * tick), touched and touched.normal)[kind]


def _shape(thing):
    """Return a thing's geometry from its blueprint and its pose."""
    points, radius = thing.blueprint.points, thing.blueprint.radius
    shape = Point(points[0]).buffer(radius, 64) if radius else Polygon(points)
    if thing.moves:
        (x, y, angle), home = thing.pose, shape.centroid
        shape = affinity.translate(
            affinity.rotate(shape, angle, home, use_radians=True), x - home.x, y - home.y
        )
    return shape


def play_room(seed, view, body, ticks=TICKS, rewinding=False, turning=False):
    """Play one random room, asserting on every tick. Return the path, bit for bit.

    If `rewinding`, it often plays a little ahead and goes back, which must leave no trace.
    """
    random = Random(seed)
    level, tuning = random_room(random, view), random_tuning(random) | body_keys(random, body)
    stage = Stage(level, tuning, players=1, tick_rate=random.choice([30, 60, 60, 144]), seed=0)
    player, things, side = stage.players[0], stage.world.things, view is View.SIDE
    motor, radius = player.motor, tuning["body.width"] / 2
    walls = [t for t in things if not (t.is_prop or t.one_way or t.top < math.inf)]
    fixed = union_all([_shape(t) for t in walls if not t.moves])
    prepare(fixed)
    movers, still = [t for t in walls if t.moves], not any(t.moves for t in things)
    everything = union_all([_shape(t) for t in things])

    def spine():
        half = Vec2d(0, motor.height / 2 - radius if side else 0).rotated_degrees(motor.angle)
        return MultiPoint([motor.center + half, motor.center - half]).convex_hull

    def region(center):
        """Which part of the free space it is in. Going through a solid can change that."""
        return min(range(len(rooms)), key=lambda i: rooms[i].distance(Point(center)))

    free = box(-30, -30, 30, 30).difference(fixed.buffer(radius - DEEPEST))
    rooms = list(getattr(free, "geoms", [free]))
    path, hung, ups = [], 0, random_ups(Random(seed), motor) if side and turning else None
    for tick, command in zip(range(ticks), random_commands(random), strict=False):
        if body == "changing" and tick % 23 == 0:
            player.retune(tuning | body_keys(random, body))
        if tick % 50 == 0 and body != "kinematic":
            blow = random.uniform(-700, 700), random.uniform(-700, 700)
            motor.apply_impulse(blow, at=motor.center + Vec2d(0.1, 0.3))
        if ups and (up := next(ups)):
            motor.orient(up)
        if rewinding and tick % 37 == 0:
            saved = stage.snapshot()
            for _ in range(9):
                stage.step([Command((1, 0), {"jump"})])
            stage.restore(saved)
        before, respawns = motor.center, player.progress.respawns
        stage.step([command])
        x, y = player.motor.position
        where = f"seed {seed}, {view}, {body}, tick {tick}, at ({x:.3f}, {y:.3f})"
        path.append(player.outcome()[:-1])
        where += ", turning" * bool(ups)
        assert all(map(math.isfinite, path[-1])), f"not finite: {where}"
        assert fixed.distance(spine()) > radius - DEEPEST, f"inside a solid: {where}"
        assert all(_shape(t).distance(spine()) > radius - DEEPEST for t in movers), (
            f"inside a platform: {where}"
        )
        if player.progress.respawns != respawns:
            assert movers, f"died with nothing to crush it: {where}"
            continue
        if fixed.intersects(LineString([before, motor.center])):
            assert region(before) == region(motor.center), f"through a solid: {where}"
        if side and still:
            hop = DEEPEST if motor.config.body.assisted else HOP
            if player.motor.grounded:
                assert everything.distance(spine()) < radius + hop, f"standing on air: {where}"
            hung = (
                hung + 1
                if not player.motor.grounded and math.dist(before, motor.center) < 1e-5
                else 0
            )
            assert hung < 5, f"hanging in the air: {where}"
    return path


if __name__ == "__main__":
    wanted, first = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
    played = faults = 0
    for seed in count(first):
        if played >= wanted:
            break
        try:
            view = View.TOP_DOWN if seed % 4 == 0 else View.SIDE
            play_room(seed, view, BODIES[seed // 4 % len(BODIES)], turning=seed % 2)
        except AssertionError as fault:
            faults += 1
            print(fault)
        played += TICKS
    print(f"{played:,} ticks in {played // TICKS:,} rooms: {faults} faults")
    sys.exit(bool(faults))
