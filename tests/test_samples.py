"""Characters and levels from the first release. The other samples are tested with their readers."""

import tomllib

from sandbox import Simulation
from sandbox.workspace.level_reading import read_level

from support.rig import CHECKOUT

SAMPLES = CHECKOUT / "tests/samples"


def test_the_first_characters_every_key_still_takes_effect():
    path = SAMPLES / "character-v1.toml"
    motor = Simulation.load(CHECKOUT, character=path).players[0]
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    holders = {name: getattr(motor.config, name) for name in tables.keys() - {"modules"}}
    holders["dash"], tables["dash"] = motor.module("dash"), tables.pop("modules")["dash"]
    for name, table in tables.items():
        assert {key: getattr(holders[name], key) for key in table} == table


def test_the_first_levels_every_key_still_takes_effect():
    level = read_level(SAMPLES / "level-v1.toml").level
    lift, ball, pond = level.things
    assert (level.view, level.spawn, level.gravity) == ("top-down", (1, 2), 20)
    assert (lift.name, lift.friction, lift.conveyor, lift.top) == ("lift", 0.5, (1, 2), 0.8)
    assert (lift.path, lift.speed, lift.spin) == (((0, 0), (0, 6)), 3, 10)
    assert (ball.radius, ball.mass, pond.tags, len(pond.points)) == (0.5, 5, {"water"}, 3)
    assert level.signs == (((0, 4), "Here", (0, 1)),) and not level.warnings
