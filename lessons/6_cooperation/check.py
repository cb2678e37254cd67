from sandbox.studies.lessons.grading import Bench


def goal_chain(bench: Bench) -> None:
    """Run, skid and side flip on dry ground"""
    take = bench.rehearse(flat=True).play("120 right", "4 left", "10 left jump")
    reason = take[-1].reasons.get("side_flip") if take[-1].mode != "side_flip" else None
    assert take.modes == ["heading_walk", "skid", "side_flip"], f"Side flip: {reason}."


def goal_mud_slows(bench: Bench) -> None:
    """Mud slows you, while another mode is in control"""
    dry, wet = (bench.rehearse(flat).play("180 right")[-1] for flat in (True, False))
    assert wet.mode != "mud", "Mud is in control."
    assert 0 < wet.vx < 0.8 * dry.vx, (
        f"You run at {wet.vx:.1f} m/s in it, and {dry.vx:.1f} outside."
    )


def goal_flip_in_mud(bench: Bench) -> None:
    """Side flip in the mud"""
    take = bench.rehearse().play("180 right", "4 left", "10 left jump")
    assert take[-1].mode == "side_flip", f"Skid is {take[181].verdicts.get('skid')} there."
