"""A real workspace on disk and a simulation of it, which can be played through a mirror."""

import math
import shutil
import textwrap
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import tomlkit

from sandbox import Command, Simulation
from sandbox.simulation.script import parse_script

CHECKOUT = Path(__file__).resolve().parents[2]
SCENARIO = {"walk.speed": 6, "walk.air_control": 1}


def solid(*box, **keys):
    return {"kind": "solid", **({"box": list(box)} if box else {}), **keys}


def prop(*box, **keys):
    return solid(*box, **keys) | {"kind": "prop"}


def zone(*box, **keys):
    return solid(*box, **keys) | {"kind": "zone"}


FLOOR = solid(-200, -1, 400, 1)


def ramp(degrees, start=2, height=4):
    """A slope up to a level top, as one polygon."""
    crest = start + height / math.tan(math.radians(degrees))
    return solid(polygon=[[start, 0], [crest + 40, 0], [crest + 40, height], [crest, height]])


def level_text(things, view="side", spawn=(0, 0)):
    level = {"view": view, "spawn": list(spawn)}
    for thing in things:
        keys = dict(thing)
        level.setdefault(keys.pop("kind"), []).append(keys)
    return tomlkit.dumps(level)


def _mirrored(thing):
    thing = dict(thing)
    if "box" in thing:
        left, bottom, width, height = thing["box"]
        thing["box"] = [-left - width, bottom, width, height]
    for key in thing.keys() & {"polygon", "path"}:
        thing[key] = [[-x, y] for x, y in thing[key]]
    for key in thing.keys() & {"circle", "conveyor", "spin"}:
        value = thing[key]
        thing[key] = [-value[0], *value[1:]] if isinstance(value, list) else -value
    return thing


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


class Rig:
    """With `side` -1 the level and the input are mirrored, and the rows are mirrored back."""

    def __init__(self, folder, things, *, body, side=1, spawn=(0, 0), tune=None, rate=60, **more):
        self.side = side
        things = [_mirrored(thing) if side < 0 else thing for thing in things]
        self.folder = make_workspace(folder, things, spawn=(spawn[0] * side, spawn[1]), **more)
        settings = SCENARIO | (tune or {})
        self.sim = Simulation.load(folder, body=body, settings=settings, tick_rate=rate)
        self.motor = self.sim.players[0]

    def play(self, *lines):
        """Play lines of an input script, and return a row for each tick."""
        rows = []
        for command in parse_script("\n".join(lines), None):
            move, aim = ((x * self.side, y) for x, y in (command.move, command.aim))
            self.sim.step(Command(move, command.held, aim, command.values))
            rows.append(self.row)
        return rows

    @property
    def row(self):
        row = SimpleNamespace(**self.sim.trace()[0], wall=self.motor.wall)
        row.x, row.vx, row.facing[0] = (v * self.side for v in (row.x, row.vx, row.facing[0]))
        row.things = {
            name: (x * self.side, y, a * self.side) for name, (x, y, a) in row.things.items()
        }
        row.verdicts = {c["name"]: c["verdict"] for c in (*row.contenders, *row.modifiers)}
        row.reasons = {c["name"]: c["reason"] for c in (*row.contenders, *row.modifiers)}
        row.last_death = self.sim._stage.progress[0].last_death
        return row

    def push(self, x, y=0):
        self.motor.push((x * self.side, y))

    def save(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.sim.reload()


def apex(rows, axis="y"):
    return max(getattr(row, axis) for row in rows)


def air_ticks(rows):
    return sum(not row.grounded for row in rows)


def respawned(rows, spawn=(0, 0)):
    """Say whether any tick ended back at the spawn, from somewhere else."""
    away = [math.dist((row.x, row.y), spawn) for row in rows]
    return any(before > 0.3 and after < 1e-6 for before, after in pairwise(away))
