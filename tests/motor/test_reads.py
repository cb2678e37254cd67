"""No read changes anything, wherever in a hook it is placed."""

import pytest
from pytest import approx

from support.rig import FLOOR, modifier_text, module_text, prop, solid, zone

READS = [
    "motor.config",
    "motor.wish",
    'motor.zone("key")',
    "motor.fits(height=3, at=(30, 9))",
    "motor.raycast((40, 5), (0, -1), 9)",
    "motor.wall, motor.ceiling, motor.ground",
    'motor.nearest("door", 99), motor.contenders, motor.events',
]
THINGS = (
    FLOOR,
    solid(2, 0, 2, 3, tags=["door"]),
    zone(-1, 0, 6, 3, tags=["key"]),
    solid(5, 1, 2, 0.2, path=[[0, 0], [3, 1]]),
    prop(9, 0, 1, 1, name="crate"),
)


def modules(read):
    return {
        "ghost": modifier_text(f"""
            def update(self, motor, dt):
                {read}
                if motor.input.held("pass"):
                    motor.ignore("door")
                    motor.override("body.physics", "dynamic")
                    motor.override("modules.duck.low", 0.7)
                {read}
        """),
        "duck": module_text(f"""
            low = param(1.2)
            def wants_control(self, motor):
                {read}
                return motor.input.held("duck")
            def tick(self, motor, dt):
                {read}
                motor.resize(height=self.low)
                motor.override("body.max_slope", 10)
                {read}
                motor.walk(dt)
                motor.watch("felt", [motor.height, motor.wall and motor.wall.point])
        """),
    }


@pytest.mark.parametrize("read", READS)
@pytest.mark.sweep(every=2)
def test_a_read_anywhere_leaves_the_run_as_it_was(rig, body, read):
    script = "25 right duck", "12 right pass duck", "20 right", "30 right pass", "90 right duck"
    plain, reading = (rig(*THINGS, body=body, modules=modules(line)) for line in ("pass", read))
    for row, wanted in zip(reading.play(*script), plain.play(*script), strict=True):
        assert vars(row) | {"wall": None} == vars(wanted) | {"wall": None}
    assert not reading.simulation.problems


def test_a_key_opens_a_door(stage):
    text = modifier_text(
        'def update(self, motor, dt):\n    if motor.zone("key"): motor.ignore("door")'
    )
    assert stage(*THINGS[:3], modules={"a": text}).play("60 right")[-1].x == approx(6)
