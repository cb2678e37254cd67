"""A level's joints, as its file gives them."""

import re

import pytest
from pytest import approx

from sandbox import Rehearsal, SandboxError
from sandbox.levels.toml_level import parse_level
from sandbox.levels.toml_text import level_as_toml

from support.rig import CHECKOUT, FLOOR, joint, level_text, prop, solid

THINGS = """
solid = [{name = "post", box = [0, -1, 9, 1]}]
prop = [{name = "Crate", box = [3, 2, 1, 1]}]

[[joint]]
"""


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (
            'kind = "hinge"\na = "Crate"',
            ":6: joint 1.kind: unknown kind 'hinge'; choose from pivot",
        ),
        ('kind = "pivot"\na = "crates"', ":7: joint 1.a: unknown solid or prop 'crates'; did you"),
        ('kind = "pivot"', ":5: joint 1: needs both kind and a"),
        ('kind = "rope"\na = "Crate"', "a rope needs at, or b"),
        ('kind = "pivot"\na = "post"', "one end must be a prop"),
        ('kind = "pivot"\na = "Crate"\nb = "crate"', "cannot be joined to itself"),
        ('kind = "pivot"\na = "Crate"\nlength = 2', ":8: joint 1.length: a pivot has no length"),
        ('kind = "spring"\na = "Crate"\nb = "post"\nstiffness = -1', "must be from 0 to"),
        ('kind = "rope"\na = "Crate"\nat = [nan, 1]', "must be from"),
    ],
)
def test_a_bad_joint_is_refused_with_its_line_and_cause(tmp_path, lines, cause):
    with pytest.raises(SandboxError, match=re.escape(cause)):
        parse_level(THINGS + lines, tmp_path / "level.toml")


def test_kinds_and_names_may_be_in_any_case():
    take = Rehearsal(level=THINGS + 'kind = "Rope"\na = "CRATE"\nat = [3.5, 6]').play("90")
    assert take[-1].things["Crate"][:2] == approx((3.5, 2.5), abs=0.01)


def test_a_level_with_joints_is_written_and_read_back_the_same():
    level = parse_level((CHECKOUT / "configs/levels/playground.toml").read_text(encoding="utf-8"))
    assert level.joints and parse_level(level_as_toml(level)) == level


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("kind", ["pivot", "rope", "spring"])
def test_a_joint_rides_a_moving_solid(rig, side, kind):
    crane = solid(3, 6, 1, 1, name="crane", path=[[0, 0], [40, 0]], speed=1)
    load = prop(3, 3, 1, 1, name="load", mass=2, drag=2)
    row = rig(FLOOR, crane, load, joint(kind, a="load", b="crane"), side=side).play("400")[-1]
    assert row.things["load"][:2] == approx((row.things["crane"][0], 3.5), abs=0.3)


@pytest.mark.parametrize(("mass", "stiffness"), [(0.001, 1e9), (1e6, 1e9), (20, 0)])
def test_no_spring_is_stiff_enough_to_fling_its_load_away(rig, mass, stiffness):
    spring = joint("spring", a="c", at=[5, 9], length=2, stiffness=stiffness, damping=0)
    rows = rig(FLOOR, prop(4, 6, 1, 1, name="c", mass=mass), spring).play("300")
    assert all(0.4 < row.things["c"][1] < 9 for row in rows)


def test_a_joint_that_is_edited_out_lets_go_and_a_lost_prop_takes_its_joints(rig):
    chain = [prop(4, y, 1, 0.5, name=f"link{y}") for y in (3, 5)]
    link, hook = joint("rope", a="link3", b="link5"), joint("rope", a="link5", at=[4.5, 9])
    floor = solid(-1, -1, 2, 1)
    run = rig(floor, *chain, link, hook)
    assert run.play("60")[-1].things["link3"][1] == approx(3.25, abs=0.01)
    run.save("configs/levels/playground.toml", level_text([floor, *chain, link]))
    assert run.play("200")[-1].things == {}
