"""Runs a lesson's checks on the learner's saved files.

A lesson's check.py has a function for each goal, whose docstring names it and whose failed
assertion is the hint. One that starts with `once_` stays met, and must be met before later ones.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from sandbox.analysis.unobserved import unobserved
from sandbox.files.problems import SandboxError
from sandbox.files.text import read_text, write_atomically
from sandbox.files.toml import TomlFile
from sandbox.lessons.catalogue import LEVEL, Lesson
from sandbox.simulation.rehearsal import FLAT, Rehearsal


class Goal(NamedTuple):
    label: str
    is_met: bool
    hint: str = ""


class Bench:
    """What a check is given."""

    flat = FLAT

    def __init__(self, lesson: Lesson, workspace: Path) -> None:
        self._starter = lesson.folder / "starter"
        self._workspace = workspace

    def rehearse(
        self, level: str | None = None, body: str | None = None, unedited: bool = False
    ) -> Rehearsal:
        """Play the learner's files, or the starter's if `unedited`. The level is never theirs."""
        workspace = self._starter if unedited else self._workspace
        return Rehearsal(
            level=self._starter / LEVEL if level is None else level,
            workspace=workspace,
            character=workspace / "configs/characters/default.toml",
            body=body,
        )

    def prediction(self, question: str) -> str:
        path = self._workspace / "predictions.toml"
        answer = str(TomlFile(read_text(path), path).root.get(question, "")).strip().lower()
        if not answer:
            raise AssertionError(f"{question} has no answer yet.")
        return answer


def grade(lesson: Lesson, workspace: Path) -> list[Goal]:
    goals, bench, may_go_on = [], Bench(lesson, workspace.resolve()), True
    for name, check in _checks(lesson).items():
        label, mark = str(check.__doc__), workspace / ".met" / name
        hint = "" if mark.exists() else _hint(check, bench) if may_go_on else "Not yet."
        if name.startswith("once_"):
            may_go_on = not hint
            if not (hint or mark.exists()):
                write_atomically(mark, b"")
        goals.append(Goal(label, not hint, hint))
    return goals


def _checks(lesson: Lesson) -> dict[str, Callable[[Bench], None]]:
    path, names = lesson.folder / "check.py", dict[str, Any]()
    exec(compile(read_text(path), path, "exec", optimize=0), names)  # Even under python -O.
    return {name: check for name, check in names.items() if name.startswith(("goal_", "once_"))}


def _hint(check: Callable[[Bench], None], bench: Bench) -> str:
    try:
        with unobserved():
            check(bench)
    except (AssertionError, SandboxError) as error:
        return str(error).partition("\n")[0] or "Not yet."
    except LookupError as error:
        return f"The check needs {error}, which is gone."
    return ""
