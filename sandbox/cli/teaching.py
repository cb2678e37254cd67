"""`lesson`: list the lessons, or open one."""

from argparse import ArgumentParser, Namespace
from difflib import unified_diff
from pathlib import Path
from tempfile import TemporaryDirectory

from sandbox.cli.playing import refuse_plain_pygame, user_window
from sandbox.files.problems import SandboxError, short_path
from sandbox.files.text import read_text, user_path
from sandbox.lessons.catalogue import Lesson, find_lesson, lessons
from sandbox.lessons.grading import grade

HOME = "my-lessons"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("number", nargs="?", metavar="N", help="leave it out to list them")
    parser.add_argument("--folder", type=user_path, metavar="DIR", help=f"default: under {HOME}/")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--demo", action="store_true", help="watch the demonstration")
    add("--check", action="store_true", help="no window; status 1 unless every goal is met")
    add("--solution", action="store_true", help="print the changes that solve it")
    add("--reset", action="store_true", help="start again; your work is moved aside")


def lesson(arguments: Namespace) -> int:
    if arguments.number is None:
        if arguments.demo or arguments.check or arguments.solution or arguments.reset:
            raise SandboxError("say which lesson, as in `lesson 1`")
        for each in lessons():
            print(f"{each.number}  {each.title}")
        print("To open one: movement-sandbox lesson 1")
        return 0
    chosen = find_lesson(arguments.number)
    workspace = (arguments.folder or Path(HOME) / chosen.folder.name).resolve()
    if arguments.solution:
        _print_solution(chosen)
        return 0
    if arguments.reset:
        if kept := chosen.reset(workspace):
            print(f"Your work is now in {short_path(kept)}.")
        print(f"{short_path(workspace)} is as new. To open it, leave out --reset.")
        return 0
    if arguments.check:
        return _print_goals(chosen, workspace)
    refuse_plain_pygame()
    from sandbox.app.lessons.window import teach  # Only now is pygame wanted.

    with user_window(arguments):
        teach(chosen, workspace, arguments.demo, arguments.text_size)
    return 0


def _print_goals(chosen: Lesson, workspace: Path) -> int:
    chosen.set_up(workspace)
    goals = grade(chosen, workspace)
    for goal in goals:
        print(f"[{'x' if goal.is_met else ' '}] {goal.label}{goal.hint and '. '}{goal.hint}")
    return 0 if all(goal.is_met for goal in goals) else 1


def _print_solution(chosen: Lesson) -> None:
    with TemporaryDirectory() as scratch:
        chosen.set_up(workspace := Path(scratch) / "starter")
        for scene in chosen.scenes:
            for name, source in scene.save.items():
                if not (workspace / name).exists():
                    print(f"Add {name}.")
                    continue
                old, new = (
                    read_text(p).splitlines() for p in (workspace / name, chosen.source(source))
                )
                print(*unified_diff(old, new, name, name, lineterm=""), sep="\n")
            for name in scene.delete:
                print(f"Delete {name}.")
            chosen.apply(scene, workspace)
