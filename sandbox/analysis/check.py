"""Loads everything in a workspace, gives each module some exercise, and lists what is wrong."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from sandbox.analysis.check_presentation import doubtful_sounds, fallbacks
from sandbox.files.problems import Problem, SandboxError, did_you_mean
from sandbox.levels.model import Level, View
from sandbox.levels.polygons import centroid
from sandbox.levels.toml_level import parse_level
from sandbox.motor.command import DIRECTIONS, Command
from sandbox.motor.config import BODY_TYPES, Tuning
from sandbox.motor.module import MovementModule
from sandbox.presentation.assets import Assets
from sandbox.reloading.library import Library
from sandbox.simulation.stage import Stage
from sandbox.workspace.character import Character
from sandbox.workspace.controls import Controls
from sandbox.workspace.folder import Workspace
from sandbox.workspace.level_reading import read_level

_YARD = """
solid = [
    {box = [-12, -3, 24, 2]}, {box = [-13, -3, 1, 16]}, {box = [12, -3, 1, 16]},
    {polygon = [[4, -1], [8, -1], [8, 5]]}, {box = [8, -1, 1, 6]},
]
prop = [{box = [-4, -1, 1, 1]}]
"""
_MOST_VISITS = 12  # Places with distinct tags, in each of the workspace's levels.


@dataclass
class Findings:
    module_problems: list[Problem] = field(default_factory=list)
    file_problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    images: set[str] = field(default_factory=set)  # That modules drew.
    took_control: set[str] = field(default_factory=set)
    idle: list[str] = field(default_factory=list)  # Modules whose `tick` was never reached.
    counts: dict[str, int] = field(default_factory=dict)


def check_workspace(
    workspace: Workspace,
    check_key: Callable[[str], object] = str,
    decode: Callable[[bytes], object] = len,
) -> Findings:
    """`check_key` and `decode` raise ValueError for a bad key's name or sound. They need SDL."""
    library = Library(workspace.modules)
    controls = Controls(workspace.controls, library)
    found = Findings(library.problems, warnings=[*library.warnings, *controls.warnings])
    found.file_problems += [controls.problem] if controls.problem else []
    _check_keys(library, controls, check_key, found)
    characters, levels = workspace.listing("character"), workspace.listing("level")
    found.counts = {
        "module": len(library.modules),
        "character": len(characters),
        "level": len(levels),
    }
    for path in characters.values():
        if tuning := _check_character(path, library, controls, found):
            _check_presentation(path, tuning, library, Assets(workspace.locate), decode, found)
    _check_clashes(
        {n for n, cls in library.classes.items() if cls.enabled}, library, controls, found
    )
    yards = [replace(parse_level(_YARD), view=view) for view in View]
    courses = [(yard, [yard.spawn, (6.5, 6.0), (9.3, 3.5), (-11.6, 9.0)]) for yard in yards]
    visited: set[object] = set()
    for path in levels.values():
        try:
            level = read_level(path).level
            found.warnings += [f"{path.name}: {warning}" for warning in level.warnings]
            if places := _places_with_new_tags(level, visited):
                courses.append((level, places))
        except SandboxError as error:
            found.file_problems.append(error.problem)

    for name, cls in library.classes.items():
        found.warnings += [
            f"{name} needs {need}, which is missing{did_you_mean(need, library.modules)}"
            for need in cls.needs
            if need not in (*library.modules, "walk")
        ]
        failures = (
            _exercise(name, library, level, places, body, found)
            for level, places in courses
            for body in BODY_TYPES
            if level.view in cls.views
        )
        if problem := next(filter(None, failures), None):
            found.module_problems.append(problem)
        elif issubclass(cls, MovementModule) and name not in found.took_control:
            found.idle.append(name)
    for image in sorted(found.images):
        (assets := Assets(workspace.locate)).picture(image)
        found.file_problems += assets.problems
    found.file_problems = list(dict.fromkeys(found.file_problems))
    found.module_problems = list(dict.fromkeys(found.module_problems))
    found.warnings = list(dict.fromkeys(found.warnings))
    return found


def _check_keys(
    library: Library, controls: Controls, check_key: Callable[[str], object], found: Findings
) -> None:
    def faults(keys: dict[str, str | None], path: Path | None) -> Iterator[Problem]:
        for action, key in keys.items():
            try:
                if key:
                    check_key(key)
            except ValueError as error:
                yield Problem(f"{action}: {error}", path)

    for name, cls in library.classes.items():
        keys = {action: binding.key for action, binding in cls.actions.items()}
        found.module_problems += faults(keys, library.modules[name].path)
    saved = {action: entry.get("key") for action, entry in controls.rebound.items()}
    found.file_problems += faults(saved, controls.path)


def _check_clashes(
    enabled: set[str], library: Library, controls: Controls, found: Findings
) -> None:
    found.warnings += [*library.shared_animator_ids(enabled), *controls.clash_warnings(enabled)]


def _check_character(
    path: Path, library: Library, controls: Controls, found: Findings
) -> Tuning | None:
    try:
        character = Character(path, library)
    except SandboxError as error:
        found.file_problems.append(error.problem)
        return None
    found.warnings += character.warnings
    for view in View:
        player = _stage(Level(view), library, character.values).players[0]
        _check_clashes(player.enabled, library, controls, found)
        # A need that is missing altogether is reported once, not for every character.
        found.warnings += [
            f"{path.name}: {n}" for n in player.missing_needs if "is missing" not in n
        ]
    return character.values


def _check_presentation(
    path: Path,
    tuning: Tuning,
    library: Library,
    assets: Assets,
    decode: Callable[[bytes], object],
    found: Findings,
) -> None:
    assets.keep_only([tuning], decode)
    found.file_problems += assets.problems
    doubts = [*assets.warnings, *doubtful_sounds(tuning, library)]
    found.warnings += [f"{path.name}: {doubt}" for doubt in doubts]
    found.notes += [f"{path.name}: {note}" for note in fallbacks(tuning, library, assets)]


def _stage(level: Level, library: Library, tuning: dict[str, Any]) -> Stage:
    stage = Stage(level, tuning, players=1, tick_rate=60, seed=0)
    stage.install(library.modules, library.package, tuning)
    return stage


def _places_with_new_tags(level: Level, visited: set[object]) -> list[tuple[float, float]]:
    """Tags are how modules find their moment, so visit one thing with each."""
    tagged = {thing.tags: centroid(thing.points) for thing in reversed(level.things) if thing.tags}
    new = [tags for tags in tagged if (level.view, tags) not in visited][:_MOST_VISITS]
    visited.update((level.view, tags) for tags in new)
    return [tagged[tags] for tags in new]


def _exercise(
    name: str,
    library: Library,
    level: Level,
    places: list[tuple[float, float]],
    body: str,
    found: Findings,
) -> Problem | None:
    """Play with only this module and its needs enabled. Return its failure, if it fails."""
    classes, enabled = library.classes, library.with_needs([name])
    tuning: dict[str, Any] = {f"modules.{other}.enabled": other in enabled for other in classes}
    stage = _stage(level, library, tuning | {"body.physics": body, "walk.air_control": 1.0})
    player = stage.players[0]
    actions = sorted({action for n in enabled & classes.keys() for action in classes[n].actions})
    for index, place in enumerate(places):
        player.start_at(place)
        for command in _routine(actions, ticks=40 if index == 0 and place == level.spawn else 5):
            stage.step([command])
            strokes = chain.from_iterable(player.draw().values())
            found.images.update(stroke.text for stroke in strokes if stroke.kind == "image")
            found.took_control.add(player.motor.mode_name)
            if failure := player.failures.get(name):
                where = f" ({body} body, {level.view} view)"
                return replace(failure, cause=failure.cause + where)
    stage.restore(stage.snapshot())
    found.warnings += [
        warning for warning in player.warnings if warning not in player.missing_needs
    ]
    return player.failures.get(name)


def _routine(actions: list[str], ticks: int) -> Iterator[Command]:
    """Stand, run, reverse, jump, and try each action on the ground, in the air and held down."""
    left, right, up, down = DIRECTIONS.values()
    steps = [
        Command(left),
        Command(),
        Command(left, {"sprint"}),
        Command(right, {"sprint"}),
        Command(),
        Command(right, {"jump"}),
    ]
    steps += [Command(up), Command(down), Command(up)]
    for action in actions:
        steps += [
            Command(held={action}),
            Command(left),
            Command(right, {action}, aim=up),
            Command(),
        ]
    for step in steps:
        yield from [step] * ticks
    yield from [Command(left, {"sprint"})] * ticks + [Command(right)] * 2
    for action in ("jump", *actions):
        for held in ({"jump"}, set(), {action}):
            yield from [Command(right, held)] * (ticks // 3)
