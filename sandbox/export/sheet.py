"""A survey in one frame's units: what every format writes, each in its own syntax."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from sandbox.analysis.feel import FIGURES
from sandbox.export import notes
from sandbox.export.derived import derive
from sandbox.export.reference import Row, input_script
from sandbox.export.survey import Survey
from sandbox.export.units import Frame, is_known, without_noise
from sandbox.files.problems import Problem
from sandbox.motor.config import SECTIONS, Config, Tuning
from sandbox.motor.parameters import Param, parameters_of
from sandbox.motor.presentation import CameraConfig

Value = bool | int | float | str | None  # None is a trial that never ended.

_LARGEST_INT = 2**31 - 1  # In C#.


@dataclass(frozen=True, slots=True)
class Entry:
    value: Value
    unit: str
    help: str
    choices: tuple[Value, ...] = ()
    unconverted: bool = False


Group = dict[str, Entry]


@dataclass(frozen=True)
class Sheet:
    character: str
    frame: Frame
    tick_rate: int
    notes: list[str]
    core: dict[str, Group]
    derived: Group
    feel: Group
    camera: Group
    modules: dict[str, Group]
    script: list[str]
    traces: dict[str, list[Row]]

    @property
    def groups(self) -> dict[str, Group]:
        """All but the modules'."""
        return {**self.core, "derived": self.derived, "feel": self.feel, "camera": self.camera}


def make_sheet(survey: Survey, frame: Frame) -> Sheet:
    tuning, rate = survey.tuning, survey.tick_rate
    return Sheet(
        character=survey.character,
        frame=frame,
        tick_rate=rate,
        notes=[
            f"Lengths are in {frame}. {notes.SIGNS}",
            notes.NOT_PORTED,
            notes.FEEL,
            *map(_failure_note, survey.problems),
        ],
        core={
            name: _parameters(name, parameters_of(section), tuning, frame)
            for name, section in SECTIONS.items()
        },
        derived={
            key: _worked_out(*figure, frame)
            for key, figure in derive(Config(tuning), rate, frame.up).items()
        },
        feel={
            key: _measured(survey.feel.figures[key], unit, label, frame)
            for key, (label, unit) in FIGURES.items()
        },
        camera=_parameters("camera", parameters_of(CameraConfig), tuning, frame),
        modules={
            name: _parameters(f"modules.{name}", keys, tuning, frame)
            for name, keys in survey.modules.items()
        },
        script=input_script(rate),
        traces={
            name: [row.in_frame(frame) for row in rows] for name, rows in survey.traces.items()
        },
    )


def _failure_note(problem: Problem) -> str:
    file = problem.path.name if problem.path else "A module"
    return f"{file} failed, so the feel and the traces may lack it: {problem.cause}"


def _parameters(prefix: str, keys: Mapping[str, Param], tuning: Tuning, frame: Frame) -> Group:
    return {
        key: Entry(
            _converted(tuning.get(f"{prefix}.{key}", declared.default), declared.unit, frame),
            frame.unit(declared.unit),
            declared.help,
            tuple(_converted(choice, declared.unit, frame) for choice in declared.choices),
            unconverted=not is_known(declared.unit),
        )
        for key, declared in keys.items()
    }


def _worked_out(amount: float, unit: str, help: str, frame: Frame) -> Entry:
    tidy = amount if isinstance(amount, int) else without_noise(amount)
    return Entry(_converted(tidy, unit, frame), frame.unit(unit), help)


def _measured(figure: float | None, unit: str, label: str, frame: Frame) -> Entry:
    if figure is None:
        return Entry(None, frame.unit(unit), f"{label.capitalize()}: the trial never ended.")
    return _worked_out(round(float(figure), 5), unit, f"{label.capitalize()}.", frame)


def _converted(value: object, unit: str, frame: Frame) -> Value:
    if isinstance(value, bool):
        return value
    if not isinstance(value, int | float) or math.isnan(value):  # A choice can be any object.
        return str(value)
    # Only counts stay whole: a speed written as 5 must not bring integer division into a port.
    if isinstance(value, int) and unit in ("", "ticks") and abs(value) <= _LARGEST_INT:
        return int(value)
    return frame.convert(float(value), unit)
