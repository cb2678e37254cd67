"""Presses of jump, at known distances from an edge and from a landing."""

import pytest
from pytest import approx

from sandbox.playtests.jump_log import JumpLog
from sandbox.simulation.script import parse_script
from sandbox.simulation.session import Session

from support.rig import FLOOR, make_workspace, solid

LEDGE = solid(-5, -1, 5.5, 1)


def log_of(tmp_path, thing, script, shipped=(), **settings):
    session = Session(make_workspace(tmp_path, [thing], shipped=shipped), settings=settings)
    log, grounded = JumpLog(session.player), []
    for command in parse_script(script, None):
        grounded.append(session.player.motor.grounded)
        log.before_tick(command)
        session.stage.step((command,))
        log.after_tick()
    log.give_up()
    kinds = ("too_early", "too_late", "saved_by_buffer", "saved_by_coyote")
    found = {k: (p.gap * 60, p.missed_by * 60) for k in kinds for p in getattr(log.jumps, k)}
    return found, grounded


@pytest.mark.parametrize(
    ("ticks", "expected"),
    [
        (0, {}),
        (1, {"saved_by_coyote": (1, 0)}),
        (6, {"saved_by_coyote": (6, 0)}),
        (7, {"too_late": (7, 1)}),
        (21, {"too_late": (21, 15)}),
        (22, {}),
    ],
)
def test_presses_after_an_edge(tmp_path, ticks, expected):
    last_on_it = log_of(tmp_path, LEDGE, "60 right")[1].index(False) - 1
    found, _ = log_of(tmp_path, LEDGE, f"{last_on_it + ticks} right\n40 right jump")
    assert found == {kind: approx(figures) for kind, figures in expected.items()}


@pytest.mark.parametrize(
    ("ticks", "expected"),
    [
        (0, {}),
        (1, {"saved_by_buffer": (1, 0)}),
        (6, {"saved_by_buffer": (6, 0)}),
        (7, {"too_early": (7, 1)}),
        (21, {"too_early": (21, 15)}),
        (22, {}),
    ],
)
def test_presses_before_a_landing(tmp_path, ticks, expected):
    landing = log_of(tmp_path, FLOOR, "1 jump\n60")[1].index(True, 1)
    found, _ = log_of(tmp_path, FLOOR, f"1 jump\n{landing - ticks - 1}\n40 jump")
    assert found == {kind: approx(figures) for kind, figures in expected.items()}


def test_a_press_that_did_something_else_is_no_miss(tmp_path):
    script = "1 jump\n36\n1 jump\n60"
    assert "too_early" in log_of(tmp_path, FLOOR, script)[0]
    assert log_of(tmp_path, FLOOR, script, **{"jump.max_jumps": 2})[0] == {}


@pytest.mark.parametrize("ticks", [9, 13, 17])
def test_a_held_press_that_opens_a_glide_is_as_early_as_it_would_have_been(tmp_path, ticks):
    landing = log_of(tmp_path, FLOOR, "1 jump\n60")[1].index(True, 1)
    script = f"1 jump\n{landing - ticks - 1}\n60 jump"
    found, grounded = log_of(tmp_path, FLOOR, script, shipped=["glide"])
    assert found == {"too_early": approx((ticks, ticks - 6))} and not grounded[landing + 1]


def test_an_early_press_still_counts_when_a_second_one_is_saved(tmp_path):
    found, _ = log_of(tmp_path, FLOOR, "1 jump\n32\n1 jump\n9\n20 jump")
    assert found == {"too_early": approx((15, 9)), "saved_by_buffer": approx((5, 0))}
