"""A stage together with the files that it was made from, which may change while it runs."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sandbox.files.problems import Problem, SandboxError
from sandbox.files.text import read_text
from sandbox.levels.model import Level
from sandbox.simulation.acts import Act, level_from, perform
from sandbox.simulation.stage import Stage
from sandbox.workspace.bindings import binding_warnings
from sandbox.workspace.character import Character, all_keys, check_setting
from sandbox.workspace.folder import EMPTY_CHARACTER, Workspace
from sandbox.workspace.library import Library

TICK_RATES = range(30, 241)
MAX_PLAYERS = 64


def check_tick_rate(rate: int) -> None:
    if rate not in TICK_RATES:
        raise SandboxError(f"the tick rate must be a whole number from 30 to 240, not {rate}")


class Session:
    def __init__(
        self,
        workspace: str | Path = ".",
        level: str | Path = "playground",
        character: str | Path | None = "default",
        settings: Mapping[str, object] | None = None,
        players: int = 1,
        tick_rate: int = 60,
        seed: int = 0,
        level_text: str | None = None,
    ) -> None:
        """A replay gives `level_text`, and no `character`: it has the level and the tuning."""
        check_tick_rate(tick_rate)
        if players not in range(1, MAX_PLAYERS + 1):
            raise SandboxError(f"there must be from 1 to {MAX_PLAYERS} players, not {players}")
        self.workspace = Workspace(workspace)
        self.level_path = (
            self.workspace.find("level", level) if level_text is None else Path(level).resolve()
        )
        self.level_text = read_text(self.level_path) if level_text is None else level_text
        self.before_act: Callable[[Act], None] = lambda act: None
        self.library = Library(self.workspace.modules)
        found = (
            EMPTY_CHARACTER if character is None else self.workspace.find("character", character)
        )
        self.character = Character(found, self.library)
        self.characters = [self.character]  # Every one opened, so that no unsaved edit is lost.
        self.settings: dict[str, Any] = {}  # For this run only: they win over the character.
        for key, value in (settings or {}).items():
            if not self._is_for_broken_module(key):
                self.settings.update([check_setting(self.library, key, value)])
        self._file_problems: dict[str, Problem] = {}
        self.stage = Stage(
            level_from(self.level_text, self.level_path), self.tuning, players, int(tick_rate), seed
        )
        self._install()

    def _is_for_broken_module(self, key: str) -> bool:
        name = key.removeprefix("modules.").rpartition(".")[0]
        return name in self.library.modules and name not in self.library.classes

    @property
    def tuning(self) -> dict[str, Any]:
        """The character's values and the settings, less any that a reloaded module cannot take."""
        keys, tuning = all_keys(self.library), {}
        for key, value in (self.character.values | self.settings).items():
            with suppress(KeyError, ValueError):
                tuning[key] = keys[key].check(value)
        return tuning

    @property
    def folders(self) -> list[Path]:
        """Where a save can change what is running."""
        return [self.workspace.modules, self.level_path.parent, self.character.path.parent]

    @property
    def problems(self) -> list[Problem]:
        seats = (seat for engine in self.stage.engines for seat in engine.roster.seats.values())
        failures = [seat.failure for seat in seats if seat.failure]
        return list(
            dict.fromkeys([*self.library.problems, *failures, *self._file_problems.values()])
        )

    @property
    def warnings(self) -> list[str]:
        found = [*self.library.warnings, *binding_warnings(self.library)]
        found += [*self.character.warnings, *self.stage.world.level.warnings]
        for engine in self.stage.engines:
            found += engine.roster.missing_needs
            for seat in engine.roster.seats.values():
                found += [
                    f"{seat.name}.{name} cannot be copied, so it is not rewound"
                    for name in seat.uncopied
                ]
        return list(dict.fromkeys(found))

    def set(self, key: str, value: object) -> None:
        self.settings.update([check_setting(self.library, key, value)])
        self.retune()

    def edit(self, key: str, value: object) -> None:
        """Change the character itself, to be saved later. None goes back to the default."""
        if value is not None:
            key, value = check_setting(self.library, key, value)
        self.settings.pop(key, None)
        self.character.edit(key, value)
        self.retune()

    def retune(self) -> None:
        self.act(Act("tuning", self.tuning))

    def act(self, act: Act) -> None:
        """Do something to the stage between ticks, in a way that can be recorded."""
        self.before_act(act)
        perform(self.stage, act)
        if act.kind in ("edit_level", "start_level"):
            self.level_text = act.value

    def repeat(self, act: Act) -> None:
        """Do what a recording did."""
        if act.kind == "tuning":
            self.impose(act.value)
        elif act.kind != "modules":
            self.act(act)

    def impose(self, tuning: Mapping[str, Any]) -> None:
        self.settings = dict(tuning)
        self.retune()

    def _install(self) -> None:
        self.stage.install(self.library.modules, self.library.package, self.tuning)
        self.act(Act("modules", self.library.hashes))
        self.retune()

    def open_character(self, path: Path) -> None:
        character = next((known for known in self.characters if known.path == path), None)
        if character is None:
            character = Character(path, self.library)
            self.characters.append(character)
        else:
            character.reread()
        self.character = character
        self._file_problems.pop("character", None)
        self.retune()

    def open_level(self, path: Path) -> None:
        level_from(text := read_text(path), path)
        self.act(Act("start_level", text))
        self.level_path = path
        self._file_problems.pop("level", None)

    def reload(self, paths: Iterable[Path] | None = None) -> list[str]:
        """Take in these saved files, or all, and return the names of those that changed.

        A file that does not load becomes a problem, and its last good version plays on.
        """
        saved = None if paths is None else set(paths)
        rosters = [engine.roster for engine in self.stage.engines]
        failed = [name for roster in rosters for name, seat in roster.seats.items() if seat.failure]
        changed = [f"{name}.py" for name in self.library.refresh(saved, retry=failed)]
        if changed:
            self.character.match_modules()
            self._install()
        # New code may have brought the parameter that a character was refused for.
        retry = bool(changed) and "character" in self._file_problems
        for kind, path in (("character", self.character.path), ("level", self.level_path)):
            if saved is None or path in saved or (retry and kind == "character"):
                try:
                    if self._reload_level() if kind == "level" else self._reload_character():
                        changed.append(path.name)
                    self._file_problems.pop(kind, None)
                except SandboxError as error:
                    self._file_problems[kind] = error.problem
        return changed

    def _reload_character(self) -> bool:
        keys = self.character.reread()
        for key in keys:  # The newest word on a key is the file's.
            self.settings.pop(key, None)
        self.retune()
        return bool(keys)

    def _reload_level(self) -> bool:
        level = level_from(text := read_text(self.level_path), self.level_path)
        if level == Level() != self.stage.world.level:  # Cut, and about to be pasted back.
            raise SandboxError("is empty, so the last version plays on", self.level_path)
        edited = level != self.stage.world.level
        if edited:
            self.act(Act("edit_level", text))
        return edited
