import math

from sandbox.lessons.grading import Bench

# The same crates with no boulder and no run-up, since either would join in the pushing.
CRATES = """
solid = [{box = [-9, -1, 99, 1]}]
prop = [{box = [0.3, 0, 1, 1], mass = 20}, {name = "heavy", box = [1.3, 0, 1.4, 1.4], mass = 120}]
"""


def goal_predict(bench: Bench) -> None:
    """Predict where the two bodies differ"""
    for question, level, script in (
        (
            "running_and_jumping_on_open_ground",
            bench.flat,
            ["30 right", "60 right jump", "30 left"],
        ),
        ("standing_in_the_boulders_way", None, ["200"]),
    ):
        ends = [bench.rehearse(level, body).play(*script)[-1] for body in ("kinematic", "dynamic")]
        apart = math.dist(*((end.x, end.y) for end in ends))
        truth = "same" if apart < 0.05 else "different"
        assert bench.prediction(question) == truth, f"{question}: try it, then Enter and K."


def goal_shoved(bench: Bench) -> None:
    """The boulder shoves you along"""
    carried = bench.rehearse().play("200")[-1].x
    assert carried > 0.2, "It stops dead. Which body has mass, and is it saved?"


def goal_push(bench: Bench) -> None:
    """Push both crates 3 m, unaided"""
    take = bench.rehearse(CRATES).play("900 right")
    moved = take[-1].things["heavy"][0] - take[0].things["heavy"][0]
    assert moved >= 3, f"It moves {abs(moved):.1f} m. The two crates need over 2100 N."
