"""The cost of a whole `Simulation.step`, running and jumping, against bare Pymunk."""

import tempfile
import time
from pathlib import Path

from yardstick import Trial, bare_pymunk, compare, machine, write_workspace

from sandbox import Command, Simulation

CHECKOUT = Path(__file__).resolve().parent.parent
# Five seconds out and five back, with a jump every hundred ticks: about half is in the air.
COMMANDS = [
    Command(move=(1 if tick < 300 else -1, 0), held={"jump"} if tick % 100 < 20 else ())
    for tick in range(600)
]
BODIES: dict[str, dict[str, object]] = {
    "kinematic": {},
    "dynamic": {"body.physics": "dynamic"},
    "unassisted": {"body.physics": "dynamic", "body.assisted": False},
}


def playing(sim: Simulation) -> Trial:
    def trial() -> int:
        for command in COMMANDS:
            sim.step(command)
        return len(COMMANDS)

    return trial


def main() -> None:
    trials = {"bare Pymunk": bare_pymunk()}
    with tempfile.TemporaryDirectory() as scratch:
        for solids, modules in ((200, 0), (200, 10), (20_000, 0)):
            folder = write_workspace(Path(scratch) / f"{solids}-{modules}", solids, modules)
            for body, settings in BODIES.items():
                # A level that was only just parsed is not parsed again, so make it a new one.
                with (folder / "configs/levels/playground.toml").open("a") as level:
                    level.write("\n")
                start = time.perf_counter()
                sim = Simulation.load(folder, settings=settings)
                loading = f"loads in {time.perf_counter() - start:.2f} s"
                trials[f"{body}, {solids:,} solids, {modules} modules ({loading})"] = playing(sim)
        for body, settings in BODIES.items():
            trials[f"{body}, shipped playground"] = playing(
                Simulation.load(CHECKOUT, settings=settings)
            )
        print(machine())
        for name, (seconds, ratio) in compare(trials).items():
            print(f"{ratio:5.1f}x {seconds * 1e6:6.1f} µs  {name}")


if __name__ == "__main__":
    main()
