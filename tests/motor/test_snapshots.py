import pytest

from sandbox import Command, Simulation

from support.rig import FLOOR, level_text, modifier_text, prop, solid

DICE = modifier_text("""
    def __init__(self): self.rolls, self.timer = [], Timer()
    def update(self, motor, dt):
        if not self.timer.running:
            self.timer.start(motor.random.random())
            self.rolls.append(motor.random.random())
            motor.scale("walk.speed", 1 + self.rolls[-1], seconds=0.3)
        motor.watch("rolls", self.rolls)
""")


@pytest.mark.parametrize("view", ["side", "top-down"])
@pytest.mark.sweep(every=2)
def test_restoring_repeats_the_same_bits(rig, body, view):
    pile = [prop(2 + i % 3 * 0.9, i // 3 * 0.9, 0.8, 0.8, name=str(i), mass=4) for i in range(9)]
    things = solid(-30, -2, 60, 1), solid(-4, 0, 2, 0.3, name="lift", path=[[0, 0], [9, 1]]), *pile
    run = rig(*things, body=body, view=view, modules={"dice": DICE})
    script = "40 right", "30 right jump", "40 left", "60 right"
    for _ in range(3):
        run.play("25 right")
        saved = run.simulation.snapshot()
        first = [vars(row) | {"wall": None} for row in run.play(*script)]
        for _ in range(2):
            run.simulation.restore(saved)
            assert [vars(row) | {"wall": None} for row in run.play(*script)] == first
        run.simulation.restore(saved)


def test_code_and_tuning_are_not_rewound(rig):
    counter = (
        "count = 0\nstep = param(1)\ndef update(self, motor, dt): self.count += self.step * {}"
    )
    run = rig(FLOOR, modules={"a": modifier_text(counter.format(1))})
    run.play("5")
    saved = run.simulation.snapshot()
    run.play("5")
    run.save("modules/a.py", modifier_text(counter.format(10)))
    run.simulation.set("modules.a.step", 2)
    run.simulation.restore(saved)
    run.play("1")
    assert (run.motor.module("a").count, run.simulation.tick) == (25, 6)


def test_state_starts_afresh_on_respawn(rig):
    run = rig(FLOOR, modules={"dice": DICE})
    run.play("90 right")
    run.simulation.respawn()
    assert run.motor.module("dice").rolls == [] and run.motor.position == (0, 0)


def test_state_that_cannot_be_copied_is_kept_and_named(rig):
    text = modifier_text(
        "def __init__(self): self.stream = (n for n in range(9)); self.f = lambda: 1"
    )
    run = rig(FLOOR, modules={"a": text})
    run.simulation.restore(run.simulation.snapshot())
    assert run.simulation.warnings == ["a.stream cannot be copied, so it is not rewound"]
    assert next(run.motor.module("a").stream) == 0 and run.motor.module("a").f() == 1


def test_a_command_is_an_immutable_value():
    command = Command(move=(1, 0), held=["jump"], values={"gas": 0.7})
    assert command == Command((1.0, 0.0), {"jump", "gas"}, values={"gas": 0.7}) and hash(command)
    with pytest.raises(AttributeError):
        command.move = (0, 0)
    with pytest.raises(TypeError):
        command.values["gas"] = 1
    with pytest.raises(ValueError, match="move must be finite"):
        Command(move=(float("nan"), 0))


def test_a_tap_is_a_press_and_players_pass_through_each_other(rig):
    sim = Simulation.load(rig(FLOOR).folder, players=2, body="dynamic")
    sim.step(Command(pressed={"jump"}), Command(move=(1, 0)))
    assert sim.players[0].vertical_speed > 9 and sim.players[1].position.x == pytest.approx(4 / 60)
    with pytest.raises(ValueError, match="3 commands"):
        sim.step(Command(), Command(), Command())


def test_a_snapshot_from_another_tick_rate_is_refused(rig):
    with pytest.raises(ValueError, match="tick rate"):
        rig(FLOOR, rate=240).simulation.restore(rig(FLOOR).simulation.snapshot())


FRAGILE = modifier_text("""
    limit = param(3.0)
    def update(self, motor, dt):
        assert motor.position.x < self.limit
        motor.scale("walk.speed", 2)
""")


def test_a_failure_is_rewound_like_the_rest(rig):
    run = rig(FLOOR, modules={"a": FRAGILE})
    before = run.simulation.snapshot()
    first = run.play("40 right")
    after = run.simulation.snapshot()
    run.simulation.restore(before)
    assert not run.simulation.problems and run.play("40 right") == first

    run.simulation.set("a.limit", 99)
    run.simulation.restore(before)
    assert run.play("40 right")[-1].x == pytest.approx(8) and not run.simulation.problems
    run.simulation.restore(after)
    assert run.play("1")[0].verdicts["a"] == "failed"


def test_a_failure_does_not_come_back_once_the_code_is_mended(rig):
    run = rig(FLOOR, modules={"a": FRAGILE})
    run.play("40 right")
    failed = run.simulation.snapshot()
    run.save("modules/a.py", FRAGILE.replace("3.0", "99.0"))
    run.simulation.restore(failed)
    assert run.play("1 right")[0].vx == 12 and not run.simulation.problems


def test_a_thing_in_a_modules_state_is_found_again_after_others_are_edited_in(rig):
    text = modifier_text("""
        post = None
        def update(self, motor, dt): self.post = self.post or motor.nearest("post", 99)
    """)
    post = solid(5, 0, 1, 1, tags=["post"])
    run = rig(FLOOR, post, modules={"a": text})
    run.play("1")
    things = solid(2, 0, 1, 1, tags=["post"]), FLOOR, post
    run.save("configs/levels/playground.toml", level_text(things))
    assert run.motor.module("a").post is run.motor.raycast((9, 0.5), (-1, 0), 9).thing
