"""`measure`, and the presets against the figures of the games that they follow."""

import json
import math
import re

import pygame
import pytest
from pytest import approx

from sandbox import Command, Simulation
from sandbox.analysis.feel import FIGURES, measure
from sandbox.simulation.session import Session

from support.programs import sandbox
from support.rig import CHECKOUT, FLOOR, apex, make_workspace, ramp

GAMES = {
    "retro_platformer": {
        "top_speed": 5.625, "sprint_speed": 9.375, "held_jump_height": 4.125,
        "running_jump_height": 5.16, "time_to_top_speed": 0.674, "turning_time": 0.337,
    },
    "modern_platformer": {
        "top_speed": 10.8, "held_jump_height": 2.72, "running_jump_height": 3.8,
        "time_to_top_speed": 1.37, "turning_time": 0.267,
    },
    "precision": {
        "top_speed": 11.25, "held_jump_height": 3.34, "tapped_jump_height": 0.875,
        "time_to_top_speed": 0.1,
    },
    "momentum": {
        "top_speed": 11.25, "held_jump_height": 3.12, "time_to_top_speed": 2.13,
        "turning_time": 0.2,
    },
}  # fmt: skip


def feel_of(character, **settings):
    session = Session(CHECKOUT, character=character, settings=settings)
    return measure(session.library, session.tuning).figures


@pytest.fixture
def flat(tmp_path, body):
    """Play a shipped character on open ground."""
    level = make_workspace(tmp_path) / "configs/levels/playground.toml"

    def play(character, *steps):
        sim, rows = Simulation.load(CHECKOUT, level, character, body), []
        for ticks, x, *held in steps:
            for _ in range(ticks):
                sim.step(Command((x, 0), held))
                rows += sim.trace()
        return rows

    return play


@pytest.mark.parametrize("preset", GAMES)
def test_a_preset_matches_its_game_and_the_manuals_table(body, preset):
    figures = feel_of(preset, **{"body.physics": body})
    manual = (CHECKOUT / "docs/feel.md").read_text(encoding="utf-8")
    for key, wanted in GAMES[preset].items():
        assert figures[key] == approx(wanted, rel=0.1 if "time" in key else 0.03), key
        row = rf"\| `{preset}` \| {FIGURES[key].label}.* \| {wanted:g} \| {figures[key]:.2f} \|"
        assert re.search(row, manual), key


def test_the_retro_run_builds_and_skids_at_the_games_rates(flat):
    speeds = [row["vx"] for row in flat("retro_platformer", (90, 1, "sprint"), (40, -1))]
    assert (speeds.index(9.375) + 1) / 60 == approx(9.375 / 12.52, rel=0.1)
    assert sum(speed > 0 for speed in speeds[90:]) / 60 == approx(9.375 / 22.85, rel=0.1)


def test_the_modern_side_flip_and_the_precision_dash_match(flat):
    flip = flat("modern_platformer", (100, 1), (4, -1), (70, -1, "jump"))
    assert max(row["y"] for row in flip) == approx(5.76, rel=0.03)
    dash = flat("precision", (11, 1, "dash"))
    assert (dash[9]["x"], dash[10]["vx"]) == approx((5, 20 - 50 / 60))


def test_slopes_pull(stage):
    tune = {"walk.slope_pull": 14, "walk.acceleration": 5, "walk.overspeed_deceleration": 0}
    run = stage(FLOOR, ramp(30, start=6, height=9), tune=tune)
    assert math.hypot(run.play("130 right")[-1].vx, run.now.vy) < 5
    assert min(row.vx for row in run.play("200 left")) < -7


def test_release_speed_and_hold_time_shape_a_jump_without_changing_its_height(rig):
    cut = rig(FLOOR, tune={"jump.release_speed": 5})
    assert apex(cut.play("1 jump", "60")) == approx(0.163 + 0.5, abs=0.01)
    for rate in (30, 60, 240):
        assert apex(rig(FLOOR, rate=rate, tune={"jump.hold_time": 0.15}).play("99 jump")) == approx(
            2, rel=0.003
        )


def test_the_figures_agree_with_arithmetic():
    """The gap is the flight, plus how far off an edge a round foot holds at 30°."""
    caps = {"walk.acceleration": 8, "walk.deceleration": 16, "walk.air_control": 1}
    figures = feel_of("classic", **caps, **{"body.max_slope": 30, "body.step_height": 0.5})
    assert figures == approx(
        {
            "top_speed": 4, "sprint_speed": 8, "time_to_top_speed": 0.5, "turning_time": 0.25,
            "stopping_distance": 0.5 - 2 / 60, "turning_distance": 0.5 - 2 / 60,
            "held_jump_height": 2, "tapped_jump_height": 2, "running_jump_height": 2,
            "time_to_apex": 0.4, "widest_gap": 6.4 + 0.3 / 2,
            "steepest_slope": 30, "tallest_step": 0.5,
            "top_down_speed": 4, "top_down_time_to_speed": 0.5, "diagonal_speed": 4,
            "top_down_stopping_distance": 0.5 - 2 / 60, "turning_circle": 2 * (0.99 * 4) ** 2 / 8,
        },
        rel=0.01,
    )  # fmt: skip


def test_a_character_that_cannot_stop_move_or_jump_is_still_measured():
    assert feel_of("classic", **{"walk.deceleration": 0})["stopping_distance"] is None
    figures = feel_of("classic", **{"walk.speed": 0, "jump.enabled": False})
    assert (figures["top_speed"], figures["held_jump_height"]) == approx((0, 0))


def test_measure_compares_side_by_side_as_text_json_and_a_plot(tmp_path):
    table = sandbox("measure", "classic", "precision", "--plot", cwd=tmp_path).stdout
    assert re.search(r"classic +precision\ntop speed +m/s +4.00 +11.25\n", table)
    assert pygame.image.load(tmp_path / "feel.png").size == (1280, 720)
    done = sandbox("measure", "--body", "both", "--set", "walk.speed=3", "--json", cwd=tmp_path)
    rows = [(row["character"], row["body"], row["top_speed"]) for row in json.loads(done.stdout)]
    assert rows == [("default", "kinematic", 3), ("default", "dynamic", 3)]
