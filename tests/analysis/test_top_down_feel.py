"""The top-down trials against arithmetic, and their figures in the manual, reports and exports."""

import json
import math
import re

import pytest
from pytest import approx

from sandbox.analysis.feel import PATIENCE, SIDE_FIGURES, TOP_DOWN_FIGURES, measure, shown
from sandbox.analysis.top_down_trials import TopDownTrials
from sandbox.cli import main
from sandbox.playtests.plan import Rules, draft
from sandbox.playtests.report.page import page
from sandbox.reloading.library import Library
from sandbox.workspace.character import Character
from sandbox.workspace.folder import Workspace

from support.rig import CHECKOUT, FLOOR, make_workspace, module_text, zone

GOAL = zone(9, 0, 1, 1, tags=["goal"])
CAR = {"modules.drift_car.enabled": True}


@pytest.fixture(scope="module")
def library():
    return Library(CHECKOUT / "modules")


def figures(library, tuning, rate=30):
    return TopDownTrials(library, tuning, rate, PATIENCE).run()


def own(folder, body):
    return Library(make_workspace(folder, modules={"own": module_text(body)}) / "modules")


@pytest.mark.parametrize(("steering", "rate"), [("world", 30), ("world", 120), ("local", 30)])
def test_a_walkers_circle_is_set_by_its_acceleration(library, body, steering, rate):
    tuning = {"walk.speed": 6, "walk.acceleration": 30, "walk.steering": steering}
    found = figures(library, tuning | {"body.physics": body}, rate)
    assert found["turning_circle"] == approx(2 * (0.99 * 6) ** 2 / 30, rel=0.005)
    assert found["diagonal_speed"] == approx(6)


def test_a_heading_walkers_circle_is_set_by_its_turn_rate(library):
    tuning = {"modules.heading_walk.enabled": True, "modules.heading_walk.turn_rate": 90}
    assert figures(library, tuning)["turning_circle"] == approx(2 * 4 / (math.pi / 2))


def test_a_car_is_driven_by_its_pedal_and_its_circle_is_set_by_its_grip(library):
    coasting = 0.3 * 14
    assert figures(library, CAR) == approx(
        {
            "top_down_speed": 16,
            "top_down_time_to_speed": math.ceil(0.99 * 16 / 14 * 30) / 30,
            "top_down_stopping_distance": 16**2 / (2 * coasting) - 16 / 30 / 2,
            "diagonal_speed": 16,
            "turning_circle": 2 * 16**2 / 20,
        },
        rel=0.005,
    )


def test_a_car_on_rails_turns_at_full_lock_and_one_with_no_grip_never_does(library):
    on_rails = figures(library, CAR | {"modules.drift_car.grip": 120})
    assert on_rails["turning_circle"] == approx(2 * 16 / math.radians(170))
    adrift = figures(library, CAR | {"modules.drift_car.grip": 0})
    assert (adrift["turning_circle"], adrift["diagonal_speed"]) == (None, approx(16))


def test_characters_that_turn_at_once_cannot_move_or_cannot_stop(library):
    assert figures(library, {})["turning_circle"] == 0
    still = figures(library, {"walk.speed": 0})
    assert (still["top_down_speed"], still["turning_circle"]) == (0, None)
    assert figures(library, {"walk.deceleration": 0})["top_down_stopping_distance"] is None


def test_a_module_that_is_faster_on_the_diagonal_is_found_out(tmp_path):
    square = """
        def wants_control(self, motor): return True
        def tick(self, motor, dt): motor.planar_velocity = motor.input.move * 5
    """
    found = figures(own(tmp_path, square), {})
    assert (found["top_down_speed"], found["diagonal_speed"]) == approx((5, 5 * math.sqrt(2)))


def test_a_car_whose_only_pedal_is_the_trigger_is_driven(tmp_path):
    kart = """
        actions = {"gas": Binding(pad="righttrigger")}
        def wants_control(self, motor): return True
        def tick(self, motor, dt):
            motor.facing = motor.facing.rotated(-2 * motor.input.move.x * dt)
            motor.planar_velocity = motor.facing * 7 * motor.input.value("gas")
    """
    found = figures(own(tmp_path, kart), {})
    assert (found["diagonal_speed"], found["turning_circle"]) == approx((7, 2 * 7 / 2))


def test_a_module_that_fails_from_above_is_only_a_warning(tmp_path):
    broken = """
        views = ("top-down",)
        def wants_control(self, motor): return motor.input.move.x < 0  # Only in a turn.
        def tick(self, motor, dt): 1 / 0
    """
    feel = measure(own(tmp_path, broken), {}, 30)
    assert "ZeroDivisionError" in feel.warnings[0] and not feel.problems
    assert feel.figures["top_speed"] == 4 and feel.figures["turning_circle"] is None
    make_workspace(tmp_path, (FLOOR, GOAL))
    plan = draft(Workspace(tmp_path), ["default"] * 2, "playground", Rules(tick_rate=30)).plan
    assert plan.candidates[0].feel.keys() == SIDE_FIGURES.keys()


def test_a_top_down_playtests_report_and_an_export_describe_a_car(tmp_path):
    make_workspace(tmp_path, (GOAL,), "top-down", shipped=["drift_car"])
    car = "[modules.drift_car]\nenabled = true\ngrip = 120\n"
    (tmp_path / "configs/characters/car.toml").write_text(car)
    circle = 2 * 16 / math.radians(170)

    wanted = draft(Workspace(tmp_path), ["default", "car"], "playground", Rules(tick_rate=30))
    words = " ".join(re.sub("<.*?>", " ", page(wanted.freeze(tmp_path / "test"))).split())
    assert "top-down speed m/s 4.00 16.00" in words
    assert f"turning circle m 0.00 {circle:.2f}" in words

    flags = ["--format", "json", "--tick-rate", "30", "--pixels-per-metre", "10"]
    main(["export", "car", "--workspace", str(tmp_path), "--out", str(tmp_path), *flags])
    entry = json.loads((tmp_path / "car.json").read_text("utf-8"))["feel"]["turning_circle"]
    assert (entry["value"], entry["unit"]) == (approx(10 * circle), "px")


def test_the_manuals_table_is_what_is_measured(library):
    paths = [CHECKOUT / f"configs/characters/{n}.toml" for n in ("default", "skidder", "racer")]
    columns = [figures(library, Character(path, library).values, 60) for path in paths]
    manual = (CHECKOUT / "docs/feel.md").read_text(encoding="utf-8")
    for key in TOP_DOWN_FIGURES:
        cells = " | ".join(shown(column[key]) for column in columns)
        assert re.search(rf"\| `{key}` .*{re.escape(f'| {cells} |')}", manual), key
