"""A stage together with the files that it was made from, which may change while it runs."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from sandbox.files.collector import collector_paused
from sandbox.files.problems import Problem, SandboxError
from sandbox.motor.engine import Engine
from sandbox.physics.clock import FASTEST_RATE, SLOWEST_RATE
from sandbox.reloading.library import Library
from sandbox.simulation.acts import Act, Kind, level_from, perform
from sandbox.simulation.stage import Stage
from sandbox.workspace.character import Character, all_keys, check_setting, literal
from sandbox.workspace.controls import Controls
from sandbox.workspace.folder import EMPTY_CHARACTER, Workspace
from sandbox.workspace.level_file import LevelFile, growth, guesses
from sandbox.workspace.level_reading import Reading, split_choice

MAX_PLAYERS = 64


def check_tick_rate(rate: int) -> None:
    if rate not in range(SLOWEST_RATE, FASTEST_RATE + 1):
        span = f"from {SLOWEST_RATE} to {FASTEST_RATE}"
        raise SandboxError(f"the tick rate must be a whole number {span}, not {rate}")


@dataclass
class Player:
    character: Character
    settings: dict[str, Any]  # For this run only: they win over the character.


class Session:
    """`engine`, `character`, `settings` and `tuning` are those of the player being followed."""

    @collector_paused()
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
        if level_text is None:
            self.level_file = LevelFile(self.workspace.find("level", level))
            first, self.level_text = self.level_file.read()
        else:
            self.level_file = LevelFile(Path(level).resolve())
            first, self.level_text = level_from(level_text), level_text
        self.on_level_notes: Callable[[tuple[str, ...]], None] = lambda notes: None
        self.before_act: Callable[[Act], None] = lambda act: None
        self.library = Library(self.workspace.modules)
        self.controls = Controls(self.workspace.controls, self.library)
        found = (
            EMPTY_CHARACTER if character is None else self.workspace.find("character", character)
        )
        # Every one opened, so that no unsaved edit is lost.
        self.characters = [Character(found, self.library)]
        checked = dict(self._check_setting(key, value) for key, value in (settings or {}).items())
        self.players = [Player(self.characters[0], dict(checked)) for _ in range(players)]
        self.followed = 0
        self._file_problems: dict[Path, Problem] = {}
        self.stage = Stage(first, self.tuning_of(0), players, int(tick_rate), seed)
        self._install()

    def _check_setting(self, key: str, value: object) -> tuple[str, object]:
        """A setting for a module that does not load waits, unchecked, for it to be mended."""
        own_key = key.removeprefix("modules.")
        name = own_key.rpartition(".")[0]
        if name in self.library.modules and name not in self.library.classes:
            return f"modules.{own_key}", literal(value)
        return check_setting(self.library, key, value)

    @property
    def level_path(self) -> Path:
        return self.level_file.path

    @property
    def engine(self) -> Engine:
        """The followed player's; or the first's, at a time when that one is not playing."""
        return self.stage.engines[self.followed if self.stage.is_playing(self.followed) else 0]

    @property
    def character(self) -> Character:
        return self.players[self.engine.player].character

    @property
    def settings(self) -> dict[str, Any]:
        return self.players[self.engine.player].settings

    @property
    def tuning(self) -> dict[str, Any]:
        return self.tuning_of(self.engine.player)

    def tuning_of(self, number: int) -> dict[str, Any]:
        """The character's values and the settings, less any that a reloaded module cannot take."""
        keys, tuning, player = all_keys(self.library), {}, self.players[number]
        for key, value in (player.character.values | player.settings).items():
            with suppress(KeyError, ValueError):
                tuning[key] = keys[key].check(value)
        return tuning

    @property
    def _characters_in_play(self) -> list[Character]:
        return list(dict.fromkeys(player.character for player in self.players))

    @property
    def folders(self) -> list[Path]:
        """Where a save can change what is running."""
        paths = self.level_path, self.controls.path, *(c.path for c in self._characters_in_play)
        return [self.workspace.modules, *(path.parent for path in paths), *self.level_file.folders]

    @property
    def problems(self) -> list[Problem]:
        failures = [f for engine in self.stage.playing for f in engine.roster.failures.values()]
        paths = self.level_path, *(character.path for character in self._characters_in_play)
        files = [self._file_problems[path] for path in paths if path in self._file_problems]
        return list(dict.fromkeys([*self.library.problems, *failures, *files]))

    @property
    def warnings(self) -> list[str]:
        found = [*self.library.warnings, *self.controls.warnings]
        found += [warning for c in self._characters_in_play for warning in c.warnings]
        found += self.stage.world.level.warnings
        for engine in self.stage.playing:
            found += engine.roster.missing_needs
            for seat in engine.roster.seats.values():
                found += seat.warnings
        return list(dict.fromkeys(found))

    def set(self, key: str, value: object, for_everyone: bool = False) -> None:
        key, value = check_setting(self.library, key, value)
        for player in self.players if for_everyone else [self.players[self.engine.player]]:
            player.settings[key] = value
        self.retune()

    def edit(self, key: str, value: object) -> None:
        """Change the character itself, to be saved later. None goes back to the default."""
        if value is not None:
            key, value = check_setting(self.library, key, value)
        self.settings.pop(key, None)
        self.character.edit(key, value)
        self.retune()

    def retune(self) -> None:
        for player in range(len(self.players)):
            self.act(Act("tuning", self.tuning_of(player), player))

    def join(self, player: int, settings: Mapping[str, Any] | None = None) -> None:
        """A newcomer starts as the first player's character. One who returns keeps their own."""
        while len(self.players) <= player:
            self.players.append(Player(self.players[0].character, dict(self.players[0].settings)))
        if settings is not None:
            self.players[player].settings = dict(settings)
        self.act(Act("join", self.tuning_of(player), player))

    def act(self, act: Act) -> None:
        """Do something to the stage between ticks, in a way that can be recorded."""
        self.before_act(act)
        perform(self.stage, act)
        if act.kind in ("edit_level", "start_level"):
            self.level_text = act.value

    def repeat(self, act: Act) -> None:
        """Do what a recording did."""
        if act.kind == "join":
            self.join(act.player, act.value)
        elif act.kind == "tuning" and act.player < len(self.players):
            self.players[act.player].settings = dict(act.value)
            self.retune()
        elif act.kind != "modules":
            self.act(act)

    def _install(self) -> None:
        tunings = map(self.tuning_of, range(len(self.players)))
        self.stage.install(self.library.modules, self.library.package, *tunings)
        self.act(Act("modules", self.library.hashes))
        self.retune()

    def open_character(self, path: Path) -> None:
        character = next((known for known in self.characters if known.path == path), None)
        if character is None:
            character = Character(path, self.library)
            self.characters.append(character)
        else:
            character.reread()
        self.players[self.engine.player].character = character
        self._file_problems.pop(path, None)
        self.retune()

    def open_level(self, path: Path) -> None:
        file = LevelFile(path)
        self._take_level("start_level", reading := file.read())
        self.level_file = file
        self._file_problems.pop(path, None)
        self.on_level_notes(reading.level.notes)

    def restart_level(self) -> None:
        """Go back to the spawn, and put the props back too."""
        self._take_level("start_level", Reading(self.stage.world.level, self.level_text))

    @collector_paused()
    def _take_level(self, kind: Kind, reading: Reading) -> None:
        self.act(Act(kind, reading.text, level=reading.level))

    def reload(self, paths: Iterable[Path] | None = None) -> list[str]:
        """Take in these saved files, or all, and return the names of those that changed.

        A file that does not load becomes a problem, and its last good version plays on.
        """
        saved = None if paths is None else set(paths)
        if saved and not saved.isdisjoint(self.level_file.files):
            saved.add(self.level_path)
        failed = [name for engine in self.stage.engines for name in engine.roster.failures]
        changed = [f"{name}.py" for name in self.library.refresh(saved, retry=failed)]
        if changed:
            for character in self._characters_in_play:
                character.match_modules()
            self._install()
        # New code may have brought the parameter that a character was refused for.
        retry = self._file_problems.keys() - {self.level_path} if changed else set()
        readers: dict[Path, Callable[[], bool]] = {
            **{c.path: partial(self._reload_character, c) for c in self._characters_in_play},
            self.level_path: self._reload_level,
            self.controls.path: self.controls.reread,
        }
        for path, read in readers.items():
            is_own_file = path != self.level_path or self.level_file.files
            if is_own_file and (saved is None or path in saved or path in retry):
                try:
                    changed += [split_choice(path)[0].name] if read() else []
                    self._file_problems.pop(path, None)
                except SandboxError as error:
                    self._file_problems[path] = error.problem
        return changed

    def _reload_character(self, character: Character) -> bool:
        keys = character.reread()
        for player, key in product(self.players, keys):
            if player.character is character:  # The newest word on a key is the file's.
                player.settings.pop(key, None)
        self.retune()
        return bool(keys)

    def _reload_level(self) -> bool:
        old = self.stage.world.level
        if (reading := self.level_file.read_if_changed(old)) is None:
            return False
        places = {engine.player: engine.motor.position for engine in self.stage.playing}
        self._take_level("edit_level", reading)
        if (scale := growth(old, reading.level)) != 1:
            for player, place in places.items():  # Keep to the same spot on the map.
                self.act(Act("place", tuple(place * scale), player))
        if guesses(reading.level) != guesses(old):
            self.on_level_notes(reading.level.notes)
        return True
