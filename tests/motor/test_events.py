"""Each tick's list of events."""

import pytest

from sandbox import Simulation
from sandbox.analysis.feel import measure
from sandbox.simulation.session import Session

from support.rig import FLOOR, modifier_text, module_text, solid, zone

HOVER = module_text("""
    category = LocomotionCategory.FLYING
    def wants_control(self, motor): return motor.input.held("hover")
    def enter(self, motor): motor.emit("whoosh")
    def tick(self, motor, dt): motor.walk(dt)
""")


def events(rows):
    return [event for row in rows for event in row.events]


@pytest.mark.parametrize("view", ["side", "top-down"])
def test_a_jump_and_its_landing_come_once_each_on_their_own_ticks(rig, body, view):
    floor = [FLOOR] if view == "side" else []
    rows = rig(*floor, body=body, view=view).play("5", "80 jump")
    assert events(rows) == ["jump", "land"] and rows[5].events == ["jump"]
    assert next(row for row in rows[6:] if row.grounded).events == ["land"]


def test_walking_down_steps_and_respawning_are_not_landings(stage):
    run = stage(FLOOR, solid(-1, 0, 2, 0.25), spawn=(0, 0.25))
    rows = run.play("40 right")
    run.simulation.respawn()
    assert events(rows + run.play("2")) == []


def test_a_hand_over_is_an_exit_and_then_an_entry(rig):
    rows = rig(FLOOR, modules={"hover": HOVER}).play("2 hover", "1")
    assert [row.events for row in rows] == [
        ["exit:walk", "enter:hover", "whoosh"],
        [],
        ["exit:hover", "enter:walk"],
    ]


def test_the_level_makes_checkpoints_the_goal_and_deaths(rig):
    zones = (zone(x, 0, 1, 2, tags=[t]) for x, t in ((1, "checkpoint"), (3, "goal"), (5, "hazard")))
    rows = rig(FLOOR, *zones, modules={"hover": HOVER}).play("90 right hover")
    assert events(rows)[3:8] == ["checkpoint", "goal", "die", "exit:hover", "enter:walk"]
    assert events(rows).count("checkpoint") == events(rows).count("goal") == 1


def test_a_module_reads_the_last_ticks_and_a_rewind_brings_them_back(rig):
    echo = modifier_text('def update(self, motor, dt): motor.watch("heard", motor.events)')
    run = rig(FLOOR, modules={"echo": echo})
    run.play("1 jump")
    saved = run.simulation.snapshot()
    assert [row.watches["heard"] for row in run.play("2")] == [["jump"], []]
    run.simulation.restore(saved)
    assert run.motor.events == run.simulation.trace()[0]["events"] == ["jump"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("motor.emit(3)", "must be text"), ('[motor.emit("a") for _ in range(9999)]', "room for")],
)
def test_a_bad_event_fails_its_module(rig, line, cause):
    run = rig(FLOOR, modules={"a": modifier_text(f"def update(self, motor, dt): {line}")})
    assert cause in run.play("1")[0].reasons["a"]


def test_only_play_is_live(rig):
    text = modifier_text(
        'def update(self, motor, dt): motor.override("walk.speed", 9 if motor.is_live else 2)'
    )
    run = rig(FLOOR, modules={"a": text})
    assert run.play("1 right")[0].vx == 9 and Simulation.load(run.folder).players[0].is_live
    assert measure(Session(run.folder).library, {}).figures["top_speed"] == 2
