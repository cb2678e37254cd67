"""What props and snapshots cost, against bare Pymunk and against each other."""

import tempfile
import time
from pathlib import Path

from tick import CHECKOUT
from yardstick import Trial, compare, machine, write_workspace

from sandbox import Command, Simulation

TICKS = 300


def snapshots(sim: Simulation, command: Command | None = None) -> Trial:
    """With a command, time the step after the restore too: it takes the space back."""

    def trial() -> int:
        for _ in range(50):
            saved = sim.snapshot()
            if command:
                sim.step(command)
            sim.restore(saved)
        return 50

    return trial


def playground(ticks: int, command: Command) -> Simulation:
    sim = Simulation.load(CHECKOUT)
    for _ in range(ticks):
        sim.step(command)
    return sim


def crates(folder: Path, resting: int) -> Simulation:
    """A row of resting crates, and one that rides a lift 60 m away."""
    level = [
        "[[solid]]\nbox = [-10, -1, 4000, 1]",
        "[[solid]]\nbox = [-62, 0, 3, 0.3]\npath = [[0, 0], [0, 4]]",
        "[[prop]]\nbox = [-61, 0.3, 1, 1]",
        *(f"[[prop]]\nbox = [{3 + 1.5 * n}, 0, 1, 1]" for n in range(resting)),
    ]
    (write_workspace(folder, 0) / "configs/levels/playground.toml").write_text("\n".join(level))
    return Simulation.load(folder)


def tick_times(sim: Simulation, ticks: int) -> list[float]:
    times = []
    for _ in range(ticks):
        start = time.perf_counter()
        sim.step()
        times.append(time.perf_counter() - start)
    return times


def idling(sim: Simulation) -> Trial:
    return lambda: len(tick_times(sim, TICKS))


def main() -> None:
    print(machine())
    left = Command((-1, 0))
    trials = {
        "a snapshot and a restore, props at rest": snapshots(playground(120, Command())),
        "the same and a step, half a second into pushing a crate": snapshots(
            playground(75, left), left
        ),
    }
    for name, (seconds, ratio) in compare(trials).items():
        print(f"{ratio:6.0f}x {seconds * 1e6:7.0f} µs  {name}")

    with tempfile.TemporaryDirectory() as scratch:
        sims = {count: crates(Path(scratch) / str(count), count) for count in (20, 1999)}
    for count, sim in sims.items():
        settling, later = sum(tick_times(sim, 10)), max(tick_times(sim, 1200))
        print(f"{count:,} resting: the first ten ticks take {settling * 1e3:.0f} ms;", end=" ")
        print(f"the slowest of the next 1,200 takes {later * 1e3:.1f} ms")
    (_, few), (_, many) = compare({str(count): idling(sim) for count, sim in sims.items()}).values()
    print(f"a tick with one moving prop: {few:.0f}x with 20 resting, {many:.0f}x with 1,999")


if __name__ == "__main__":
    main()
