"""Timing that is fair on a busy machine: contenders take turns, and ratios are per round."""

import platform
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median

import pymunk

Trial = Callable[[], int]  # Does some work, and returns how many units of it.


def bare_pymunk(ticks: int = 600) -> Trial:
    """Return the yardstick: set one capsule's velocity on a floor, and step."""
    space = pymunk.Space()
    space.gravity = 0, -25
    body = pymunk.Body(70, float("inf"))
    floor = pymunk.Poly(space.static_body, [(-99, -1), (99, -1), (99, 0), (-99, 0)])
    space.add(floor, body, pymunk.Segment(body, (0, 0.3), (0, 1.5), 0.3))

    def trial() -> int:
        body.position = 0, 0
        for _ in range(ticks):
            body.velocity = 6, body.velocity.y
            space.step(1 / 60)
        return ticks

    return trial


def seconds_each(trial: Trial) -> float:
    start = time.perf_counter()
    units = trial()
    return (time.perf_counter() - start) / units


def compare(trials: Mapping[str, Trial], rounds: int = 25) -> dict[str, tuple[float, float]]:
    """Return each trial's median seconds a unit, and its median ratio to the yardstick."""
    yardstick = bare_pymunk()
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            base, cost = seconds_each(yardstick), seconds_each(trial)
            samples[name].append((cost, cost / base))
    return {
        name: (median(cost for cost, _ in pairs), median(ratio for _, ratio in pairs))
        for name, pairs in samples.items()
    }


def write_workspace(folder: Path, solids: int, modules: int = 0) -> Path:
    """Write a floor of 100 separate tiles, with the rest of the solids in rows beneath it."""
    for part in ("modules", "configs/levels", "configs/characters"):
        (folder / part).mkdir(parents=True)
    boxes = (f"[[solid]]\nbox = [{n % 100 - 10}, {-1 - n // 100}, 1, 1]\n" for n in range(solids))
    (folder / "configs/levels/playground.toml").write_text("".join(boxes))
    (folder / "configs/characters/default.toml").write_text("[walk]\nspeed = 6\nair_control = 1\n")
    for number in range(modules):
        (folder / f"modules/idle_{number}.py").write_text(_DECLINING)
    return folder


def machine() -> str:
    return f"{platform.machine()}, Python {platform.python_version()}, Pymunk {pymunk.version}"


_DECLINING = """
from sandbox import Decline, MovementModule

class Idle(MovementModule):
    def wants_control(self, motor):
        return motor.input.held("sprint") or Decline("not held")

    def tick(self, motor, dt):
        pass
"""
