from sandbox.lessons.grading import Bench

TRIALS = {
    "lift_and_slam": ["5 lift slam"],
    "lift_and_rocket_together": ["5 lift rocket"],
    "rocket_and_then_lift": ["5 rocket", "5 rocket lift"],
    "and_then_rocket_let_go": ["5 rocket", "5 rocket lift", "5 lift"],
}


def goal_predict(bench: Bench) -> None:
    """Predict all four winners"""
    for question, script in TRIALS.items():
        guess = bench.prediction(question)
        winner = bench.rehearse(unedited=True).play(*script)[-1].mode
        assert guess == winner, f"{question}: not {guess}. Try it, pause, and press I."


def goal_veto(bench: Bench) -> None:
    """A rocket in flight refuses slam"""
    run = bench.rehearse()
    priorities = {verdict.name: verdict.priority for verdict in run.motor.contenders}
    assert priorities == {"slam": 20, "lift": 10, "rocket": 5, "walk": 0}, (
        "Put the priorities back."
    )
    now = run.play("5 rocket", "5 rocket slam")[-1]
    assert now.verdicts["slam"] == "refused", f"Slam is {now.verdicts['slam']}."
    lifted = bench.rehearse().play("5 rocket", "5 rocket lift")[-1]
    assert lifted.mode == "rocket", "It must go on refusing lift as well."
