from sandbox.studies.lessons.grading import Bench

TRIALS = {
    "lift_and_slam": ["5 lift slam"],
    "lift_and_rocket_together": ["5 lift rocket"],
    "rocket_and_then_lift": ["5 rocket", "5 rocket lift"],
    "and_then_rocket_let_go": ["5 rocket", "5 rocket lift", "5 lift"],
}


def goal_predict(bench: Bench) -> None:
    """Predict all four winners"""
    for question, script in TRIALS.items():
        guess, winner = bench.prediction(question), bench.rehearse().play(*script)[-1].mode
        assert guess == winner, f"{question}: not {guess}. Try it, pause, and press I."


def goal_veto(bench: Bench) -> None:
    """A rocket in flight refuses slam"""
    now = bench.rehearse().play("5 rocket", "5 rocket slam")[-1]
    assert now.verdicts["slam"] == "refused", f"Slam is {now.verdicts['slam']}."
    assert bench.rehearse().play("5 rocket slam")[-1].mode == "slam", "Slam must still outrank it."
