"""The public helper for testing a module."""

import pytest

from sandbox import Rehearsal, SandboxError

from support.rig import CHECKOUT, make_workspace, module_text


def test_only_the_named_modules_and_their_needs_take_part():
    now = Rehearsal("side_flip", workspace=CHECKOUT).play("1")[0]
    playing = {name for name, verdict in now.verdicts.items() if verdict != "disabled"}
    assert playing == {"side_flip", "skid", "heading_walk", "walk"}


def test_a_level_and_a_character_can_be_named():
    take = Rehearsal(level="arena", character="racer", workspace=CHECKOUT).play("30 up")
    assert take.modes == ["drift_car"]


@pytest.mark.parametrize("line", ["def tick(self, motor, dt): 1 / 0", "1 / 0"])
def test_a_module_that_breaks_fails_the_test_and_one_that_is_not_named_does_not(tmp_path, line):
    body = f"def wants_control(self, motor): return True\n{line}"
    make_workspace(tmp_path, modules={"bad": module_text(body)}, shipped=["dash"])
    assert Rehearsal("dash", workspace=tmp_path).play("1 dash").modes == ["dash"]
    with pytest.raises(AssertionError, match=r"bad\.py:5: ZeroDivisionError"):
        Rehearsal("bad", workspace=tmp_path).play("1")


def test_misspellings_are_errors():
    with pytest.raises(SandboxError, match="did you mean 'dash'"):
        Rehearsal("dsah", workspace=CHECKOUT)
    with pytest.raises(SandboxError, match="did you mean 'jump'"):
        Rehearsal(workspace=CHECKOUT).play("1 jmup")


def test_a_mirror_starts_facing_the_other_way():
    plain, flipped = (Rehearsal("dash", workspace=CHECKOUT, mirrored=m) for m in (False, True))
    assert plain.play("20 dash") == flipped.play("20 dash") and flipped.motor.position.x < -3
