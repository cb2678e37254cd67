import math

from sandbox.studies.lessons.grading import Bench


def goal_predict(bench: Bench) -> None:
    """Predict where the two bodies differ"""
    for question, flat, script in (
        ("running_and_jumping_on_open_ground", True, ["30 right", "60 right jump", "30 left"]),
        ("standing_in_the_boulders_way", False, ["200"]),
    ):
        ends = [bench.rehearse(flat, body).play(*script)[-1] for body in ("kinematic", "dynamic")]
        apart = math.dist(*((end.x, end.y) for end in ends))
        truth = "same" if apart < 0.05 else "different"
        assert bench.prediction(question) == truth, f"{question}: try it, then Enter and K."


def goal_shoved(bench: Bench) -> None:
    """The boulder carries you 2 m"""
    carried = bench.rehearse().play("200")[-1].x
    assert carried >= 2, f"It carries you {abs(carried):.1f} m."


def goal_push(bench: Bench) -> None:
    """Push the heavy crate 3 m"""
    take = bench.rehearse().play("400 right")
    moved = take[-1].things["heavy"][0] - take[0].things["heavy"][0]
    assert moved >= 3, f"It moves {abs(moved):.1f} m. The two crates need 2100 N."
