from sandbox.lessons.grading import Bench


def goal_takes_control(bench: Bench) -> None:
    """It takes control while falling with jump held"""
    held = [now for now in bench.rehearse(bench.flat).play("45 jump") if now.mode == "glide"]
    assert held, "It never wants control."
    assert held[-1].tick == 45, "It is not in control on the way down. Up is positive."


def goal_slows(bench: Bench) -> None:
    """It falls, at no more than 3 m/s"""
    fall = bench.rehearse(bench.flat).play("400 jump")
    fastest = max(-now.vy for now in fall)
    assert fastest <= 3, f"It falls at {fastest:.1f} m/s."
    assert fall[-1].y < 1, "It never comes down."


def goal_lets_go(bench: Bench) -> None:
    """It declines at every other time"""
    held = [now for now in bench.rehearse(bench.flat).play("400 jump") if now.mode == "glide"]
    assert held, "It never wants control."
    assert all(now.vy <= 0 for now in held), "It takes control while rising."
    assert sum(now.grounded for now in held) <= 1, "It keeps control on the ground."
    let_go = bench.rehearse(bench.flat).play("30 jump", "2")[-1]
    assert let_go.mode == "walk", "It keeps control after jump is let go."


def goal_crosses(bench: Bench) -> None:
    """It steers, and crosses the chasm"""
    take = bench.rehearse().play("38 right", "200 right jump")
    assert any(now.x > 14 and now.y > -2.01 for now in take), "It falls short."
    turned = bench.rehearse(bench.flat).play("28 right jump", "20 left jump")[-1]
    assert turned.mode == "glide" and turned.vx < 0, "The stick does nothing while it glides."
