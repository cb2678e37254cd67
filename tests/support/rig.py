"""A real workspace on disk and a simulation of it."""

import math
import shutil
import textwrap
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import tomlkit

from sandbox import Command, Rehearsal, Vec2d
from sandbox.physics.axes import axes_for
from sandbox.simulation.replay import Replay

CHECKOUT = Path(__file__).resolve().parents[2]
SCENARIO = {"walk.speed": 6, "walk.air_control": 1}
UNASSISTED = {"body.assisted": False}
COASTING = {f"walk.{cap}": 0 for cap in ("acceleration", "deceleration", "air_acceleration")}


def solid(*box, **keys):
    return {"kind": "solid", **({"box": list(box)} if box else {}), **keys}


def prop(*box, **keys):
    return solid(*box, **keys) | {"kind": "prop"}


def zone(*box, **keys):
    return solid(*box, **keys) | {"kind": "zone"}


def joint(kind, **keys):
    return {"kind": "joint", "joint_kind": kind, **keys}


FLOOR = solid(-200, -1, 400, 1)


def ramp(degrees, start=2, height=4):
    """A slope up to a level top, as one polygon."""
    crest = start + height / math.tan(math.radians(degrees))
    return solid(polygon=[[start, 0], [crest + 40, 0], [crest + 40, height], [crest, height]])


def level_text(things, view="side", spawn=(0, 0)):
    level = {"view": view, "spawn": list(spawn)}
    for thing in things:
        keys = dict(thing)
        table = level.setdefault(keys.pop("kind"), [])
        table.append({key.removeprefix("joint_"): value for key, value in keys.items()})
    return tomlkit.dumps(level)


def module_text(body, base="MovementModule", top=""):
    lines = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"from sandbox import *\n{textwrap.dedent(top)}\nclass Test({base}):\n{lines}\n"


def modifier_text(body):
    return module_text(body, "Modifier")


def make_workspace(folder, things=(FLOOR,), view="side", spawn=(0, 0), modules=None, shipped=()):
    for part in ("modules", "configs/levels", "configs/characters"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "configs/levels/playground.toml").write_text(level_text(things, view, spawn))
    (folder / "configs/characters/default.toml").write_text("")
    for name, text in (modules or {}).items():
        (folder / "modules" / f"{name}.py").write_text(text, encoding="utf-8")
    for name in shipped:
        shutil.copy(CHECKOUT / "modules" / f"{name}.py", folder / "modules")
    return folder


class Rig(Rehearsal):
    """A rehearsal in a workspace of its own, whose files can be saved over and may break."""

    def __init__(self, folder, things, *, body, side=1, tune=None, rate=60, **more):
        self.side = side
        self.folder = make_workspace(folder, things, **more)
        super().__init__(
            level="playground",
            workspace=folder,
            character="default",
            body=body,
            settings=SCENARIO | (tune or {}),
            tick_rate=rate,
            mirrored=side < 0,
        )

    def _actions(self):
        """Any word is one."""

    def _check(self):
        """Failure is what many of these tests are about."""

    @property
    def now(self):
        last_death = self._session.player.progress.last_death
        return SimpleNamespace(**vars(super().now), wall=self.motor.wall, last_death=last_death)

    def push(self, x, y=0):
        self.motor.push(self.motor.to_world((x * self.side, y)))

    def teleport(self, x, y):
        self.motor.teleport(self.motor.to_world((x * self.side, y)))

    def save(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.simulation.reload()


class TurnedRig(Rig):
    """The level, the input and which way is up are all turned, and the results turned back."""

    def __init__(self, *args, degrees, **options):
        super().__init__(*args, **options)
        self.up = up = axes_for(Vec2d(0, 1).rotated_degrees(degrees))
        stage, self._session.player.spawn_up = self._session.stage, up
        level = stage.world.level
        things = [
            each._replace(
                points=tuple(map(up.to_world, each.points)), path=tuple(map(up.to_world, each.path))
            )
            for each in level.things
        ]
        stage.start_level(replace(level, things=tuple(things), spawn=up.to_world(level.spawn)))

    def _as_played(self, command):
        world, command = self._session.stage.world, super()._as_played(command)
        self.motor.orient(self.up)
        for prop in world.props.by_id.values():  # Props know only the level's gravity.
            self.motor.shove(prop, (Vec2d(0, 1) - self.up) * world.level.gravity * world.clock.dt)
        # Exactly along the turned ground, as a stick can point and the arrow keys cannot.
        return replace(command, move=self.up.to_world(command.move))

    @property
    def now(self):
        row = super().now

        def back(x, y):
            x, y = self.up.to_body((x * self.side, y))
            return round(x, 10) * self.side, round(y, 10)

        (row.x, row.y), (row.vx, row.vy) = back(row.x, row.y), back(row.vx, row.vy)
        row.things = {name: (*back(x, y), turn) for name, (x, y, turn) in row.things.items()}
        return row


def apex(rows, axis="y"):
    return max(getattr(row, axis) for row in rows)


def air_ticks(rows):
    return sum(not row.grounded for row in rows)


def respawned(rows, spawn=(0, 0)):
    """Say whether any tick ended back at the spawn, from somewhere else."""
    away = [math.dist((row.x, row.y), spawn) for row in rows]
    return any(before > 0.3 and after < 1e-6 for before, after in pairwise(away))


def peaks(rows):
    """Return the height of each top of the path."""
    return [b.y for a, b, c in zip(rows, rows[1:], rows[2:], strict=False) if a.y < b.y >= c.y]


def random_input(random, actions):
    while True:
        move = random.choice([-1, 0, 1, 1]), random.choice([-1, 0, 0, 0, 1])
        held = [
            action for action in actions if random.random() < (0.35 if action == "jump" else 0.1)
        ]
        yield from [Command(move, held)] * random.randint(6, 40)


def parting(recording, workspace):
    """Play a recording again, and return the account of where it differs; "" if nowhere."""
    again = Replay(recording, workspace)
    list(again.verify())
    return str(again.parting or "")
