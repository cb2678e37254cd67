from sandbox.lessons.grading import Bench


def once_installed(bench: Bench) -> None:
    """Float, with swim.py in modules/"""
    now = bench.rehearse().play("60 right", "300")[-1]
    assert now.mode != "walk" and now.y > -2, "You sink to the bottom."


def goal_removed(bench: Bench) -> None:
    """Sink again, with the file gone"""
    now = bench.rehearse().play("60 right", "300")[-1]
    assert set(now.verdicts) == {"walk"}, "There is still a module in modules/."
