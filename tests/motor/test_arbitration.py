import pytest

from sandbox import Command

from support.rig import FLOOR, modifier_text, module_text


def contender(priority, button="", extra=""):
    wants = f'motor.input.held("{button}") or Decline("no {button}")' if button else "True"
    return module_text(f"""
        priority = {priority}
        log = []
        def wants_control(self, motor): return {wants}
        def enter(self, motor): self.log.append("enter"); motor.watch("entered", self.name)
        def tick(self, motor, dt): motor.walk(dt)
        def exit(self, motor): motor.watch("left", f"{{self.name}} for {{motor.next_mode_name}}")
        {extra}
    """)


def test_every_module_gets_a_verdict_in_arbitration_order(rig):
    modules = {
        "low": contender(-5), "high": contender(9), "shy": contender(20, "x"),
        "off": contender(30, extra="enabled = False"),
        "needy": contender(8, extra='needs = ["off"]'),
        "flat": contender(7, extra='views = "TopDown"'), "broken": "def (",
    }  # fmt: skip
    run = rig(FLOOR, modules=modules)
    row = run.play("1")[0]
    assert [(c["name"], c["verdict"]) for c in run.simulation.trace()[0]["contenders"]] == [
        ("off", "disabled"), ("shy", "declined"), ("high", "active"), ("needy", "unmet"),
        ("flat", "unmet"), ("broken", "failed"), ("low", "outranked"), ("walk", "outranked"),
    ]  # fmt: skip
    assert row.reasons["shy"] == "no x" and row.reasons["high"] is None
    assert "needy needs off, which is disabled" in run.simulation.warnings
    assert not any("flat" in warning and "view" in warning for warning in run.simulation.warnings)


def test_ties_go_to_the_active_mode_and_then_by_name(rig):
    run = rig(FLOOR, modules={"a": contender(5, "a"), "b": contender(5, "b")})
    assert [row.mode for row in run.play("1 a b", "1 b", "1 a b", "1")] == ["a", "b", "b", "walk"]


def test_a_veto_holds_only_while_the_mode_wants_control(rig):
    picky = contender(1, "a", 'def can_transition_to(self, other): return other.name == "mid"')
    run = rig(FLOOR, modules={"a": picky, "mid": contender(5, "m"), "top": contender(9, "t")})
    held, _, passed, _, freed = run.play("1 a", "1 a t", "1 a m t", "1 a", "1 t")[0:5]
    assert (held.mode, passed.mode, freed.mode) == ("a", "mid", "top")
    assert passed.verdicts["top"] == "refused" and passed.watches["left"] == "a for mid"


@pytest.mark.parametrize("ending", ["respawn", "delete", "disable"])
def test_exit_runs_on_every_ending_and_no_veto_is_asked(rig, ending, capsys):
    extra = (
        "def can_transition_to(self, other): return False\n"
        '        def exit(self, motor): print("exit")'
    )
    run = rig(FLOOR, modules={"a": contender(1, extra=extra)})
    run.play("2")
    if ending == "respawn":
        run.simulation.respawn()
    elif ending == "delete":
        (run.folder / "modules/a.py").unlink()
        run.simulation.reload()
    else:
        run.motor.module("a").enabled = False
        run.play("1")
    assert run.motor.mode_name == "walk" and capsys.readouterr().out == "exit\n"


def test_hooks_run_in_the_documented_order(rig, capsys):
    text = module_text("""
        def update(self, motor, dt): print("update")
        def wants_control(self, motor): print("ask"); return True
        def enter(self, motor): print("enter", motor.grounded, motor.mode_time)
        def tick(self, motor, dt):
            print("tick", motor.grounded, motor.ground is not None, motor.position.y)
    """)
    rig(FLOOR, modules={"a": text}).play("1 jump")
    assert capsys.readouterr().out.split("\n")[:4] == [
        "update",
        "ask",
        "enter True 0.0",
        "tick False True 0.0",
    ]


@pytest.mark.parametrize(
    ("extra", "jumps"),
    [
        ("category = LocomotionCategory.AIRBORNE", True),
        ("category = LocomotionCategory.CLIMBING", False),
        ("allows_jump = False", False),
        ('def update(self, motor, dt): motor.input.consume("jump")', False),
    ],
)
def test_what_stops_core_jump(rig, extra, jumps):
    assert (rig(FLOOR, modules={"a": contender(1, extra=extra)}).play("9 jump")[-1].y > 0) is jumps


def test_a_separate_mode_acts_and_each_player_has_their_own(rig):
    top = """
        class Hover(MovementMode):
            category = LocomotionCategory.FLYING
            animator_id = 7
            ticks = 0
            def tick(self, motor, dt): self.ticks += 1; motor.vertical_speed = 1
    """
    text = module_text(
        'mode = Hover()\ndef wants_control(self, m): return m.input.held("jump")', top=top
    )
    run = rig(FLOOR, modules={"a": text})
    sim = type(run.simulation).load(run.folder, players=2)
    for _ in range(60):
        sim.step(Command(held={"jump"}), Command())
    assert [player.module("a").mode.ticks for player in sim.players] == [60, 0]
    row = sim.trace()[0]
    assert (row["category"], row["animator_id"], round(row["y"], 6)) == ("flying", 7, 1)


def test_a_character_sets_priority_and_parameters_and_a_modifier_can_enable(rig):
    modules = {
        "a": contender(1, extra="speed = param(2.0, min=0)"),
        "b": contender(5, extra="enabled = False"),
        "key": modifier_text('def update(self, m, dt): m.module("b").enabled = m.input.held("k")'),
    }
    run = rig(FLOOR, modules=modules, tune={"modules.a.speed": 7})
    assert [row.mode for row in run.play("1", "1 k", "1")] == ["a", "b", "a"]
    run.simulation.set("modules.a.priority", 50)
    assert run.play("1 k")[0].mode == "a" and run.motor.module("a").speed == 7


def test_shared_animator_ids_are_a_warning(rig):
    modules = {name: contender(1, extra="animator_id = 4") for name in "ab"}
    assert rig(FLOOR, modules=modules).simulation.warnings == ["a and b share animator id 4"]
