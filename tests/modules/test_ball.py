"""The ball module, the `rigid` character, and the station that shows the bodies off."""

import math

import pytest
from pytest import approx

from sandbox import Command, Rehearsal, Simulation

from support.rig import CHECKOUT, FLOOR, apex, solid

STATION = -42.1, 0


def test_it_curls_up_in_mid_air_bounces_and_stands_again(stage):
    run = stage(FLOOR, spawn=(0, 5), shipped=["ball"])
    plain, rows = (
        stage(FLOOR, spawn=(0, 5), shipped=["ball"]).play("20"),
        run.play("10", "110 ball"),
    )
    assert [(row.y, row.vy) for row in rows[:20]] == [approx((row.y, row.vy)) for row in plain]
    assert apex(rows[45:]) == approx(5 * 0.6**2, rel=0.02) and run.motor.height == 0.8
    assert run.play("60")[-1].mode == "walk" and (run.motor.height, run.motor.angle) == (1.8, 0)


def test_it_keeps_a_runs_speed_and_rolls_without_slipping(stage):
    run = stage(FLOOR, shipped=["ball"])
    rows = run.play("10 right", "90 right ball")
    assert min(row.vx for row in rows) >= 6 and rows[-1].vx == approx(12, rel=0.02)
    assert abs(math.radians(run.motor.spin)) * 0.4 == approx(rows[-1].vx, rel=0.001)


def test_it_stays_curled_in_a_tunnel_and_can_jump(stage):
    run = stage(FLOOR, solid(2, 0.9, 9, 1), shipped=["ball"])
    rows = run.play("50 right ball", "10")
    assert rows[-1].mode == "ball" and 2 < rows[-1].x < 11
    assert run.play("90 right")[-1].mode == "walk"
    assert apex(run.play("5 ball", "50 ball jump")) == approx(2, rel=0.01)


@pytest.mark.parametrize("level", ["playground", "arena"])
def test_the_rigid_character_runs_and_jumps_in_both_views(level):
    run = Rehearsal(workspace=CHECKOUT, level=level, character="rigid")
    start, rows = run.now, run.play("10 right", "70 jump")
    assert not run.motor.config.body.assisted and rows[-1].grounded and rows[-1].x > start.x + 0.5
    assert max(row.y - start.y + row.z for row in rows) == approx(2.4, rel=0.01)


def test_on_the_stations_bridge_the_swap_shows_within_two_seconds():
    sim = Simulation.load(CHECKOUT)
    (motor,) = sim.players
    motor.teleport(STATION)

    def wait():
        for _ in range(120):
            sim.step(Command())
        return motor.position.y

    assert wait() == approx(0, abs=0.005)
    sim.set("body.physics", "dynamic")
    assert wait() < -0.5 and motor.grounded
    sim.set("body.physics", "kinematic")
    assert wait() == approx(0, abs=0.1)


@pytest.mark.parametrize("character", ["default", "classic", "rigid"])
@pytest.mark.sweep(every=2)
def test_the_bridge_can_be_crossed_both_ways(body, character):
    run = Rehearsal(workspace=CHECKOUT, level="playground", character=character, body=body)
    run.motor.teleport((-38.6, 0))
    for way, arrived in (("left", lambda x: x < -45.6), ("right", lambda x: x > -38.8)):
        rows = (run.play(f"1 {way}")[0] for _ in range(150))
        assert any(arrived(row.x) for row in rows), way
