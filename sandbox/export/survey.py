"""All that is found out about a character before any format is chosen. Metres, with y up."""

from dataclasses import dataclass

from sandbox.analysis.feel import Feel, measure
from sandbox.export.reference import Row, run_routine
from sandbox.files.problems import Problem
from sandbox.motor.config import Tuning
from sandbox.motor.parameters import Param
from sandbox.motor.slot import module_keys
from sandbox.reloading.library import Library


@dataclass(frozen=True)
class Survey:
    character: str
    tuning: Tuning
    tick_rate: int
    modules: dict[str, dict[str, Param]]  # Those that are enabled.
    feel: Feel
    traces: dict[str, list[Row]]
    problems: list[Problem]


def survey(character: str, library: Library, tuning: Tuning, tick_rate: int) -> Survey:
    modules = {}
    for name, cls in library.classes.items():
        keys = module_keys(cls)
        if tuning.get(f"modules.{name}.enabled", keys.pop("enabled").default):
            modules[name] = keys
    feel = measure(library, tuning, tick_rate)
    core, _ = run_routine(None, tuning, tick_rate)
    with_modules, failures = run_routine(library, tuning, tick_rate)
    traces = {"core": core, "with_modules": with_modules}
    problems = list(dict.fromkeys([*library.problems, *feel.problems, *failures]))
    return Survey(character, tuning, tick_rate, modules, feel, traces, problems)
