"""The one way in for a level's file, whichever format it is in."""

import re
from pathlib import Path
from typing import NamedTuple

from sandbox.files.collector import collector_paused
from sandbox.files.problems import SandboxError
from sandbox.files.text import is_file, read_text
from sandbox.levels.model import Level
from sandbox.levels.toml_level import parse_level
from sandbox.levels.toml_text import level_as_toml
from sandbox.maps.sources import Sources

MAP_SUFFIXES = ".tmx", ".tmj", ".ldtk", ".json"
# Whatever else the editors write goes to their readers too, which can say what it is.
_EDITORS_SUFFIXES = *MAP_SUFFIXES, ".ldtkl", ".xml", ".tsx", ".tsj", ".tx", ".tj", ".world"


class Reading(NamedTuple):
    level: Level
    text: str  # The same level as TOML, which needs no other file.


def read_level(path: Path, choice: str | None = None, sources: Sources | None = None) -> Reading:
    """Read a TOML level, a Tiled map, or the level of an LDtk project that is named by `choice`.

    The choice may also end the path, as in `world.ldtk#Cellar`. `sources` learns of every file
    that was wanted, even if the level then fails to load.
    """
    path, named = split_choice(path)
    path, choice = _map_of(path) or path, choice or named
    sources = Sources() if sources is None else sources
    sources.note(path)
    if path.suffix.lower() in _EDITORS_SUFFIXES:
        from sandbox.maps.importing import import_map  # Shapely is slow to import.

        # A large map is millions of small objects. Searching them for cycles doubles the wait.
        with collector_paused():
            level = import_map(path, choice, sources)
            return Reading(level, level_as_toml(level))
    if choice:
        raise SandboxError(f"holds only one level, so #{choice} chooses nothing", path)
    text = read_text(path)
    return Reading(parse_level(text, path), text)


def split_choice(path: Path) -> tuple[Path, str]:
    """Part a file from the level that is chosen in it.

    >>> file, choice = split_choice(Path("world.ldtk#Cellar"))
    >>> file.name, choice
    ('world.ldtk', 'Cellar')
    """
    name, _, choice = path.name.rpartition("#")
    return (path.with_name(name), choice) if name.strip(".") and not is_file(path) else (path, "")


def level_name(path: Path) -> str:
    file, choice = split_choice(path)
    return f"{file.stem}#{choice}" if choice else file.stem


def is_level(path: Path) -> bool:
    """Tell levels from the sidecars and tilesets that lie among them."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        try:
            return bool(re.search(r'"(tilesets|layers|defs)"\s*:', Sources().text(path)))
        except SandboxError:
            return False
    return suffix in MAP_SUFFIXES or (suffix == ".toml" and _map_of(path) is None)


def _map_of(path: Path) -> Path | None:
    """Return the map that a file is the sidecar of, if it is one."""
    described = path.with_name(path.stem)
    is_sidecar = path.suffix.lower() == ".toml" and described.suffix.lower() in MAP_SUFFIXES
    return described if is_sidecar else None
