"""Which files in a folder are the user's own."""

from pathlib import Path

from sandbox.files.text import is_file


def is_visible(path: Path, suffix: str | None) -> bool:
    """Say whether a name is a user's own, and not an editor's swap, backup or lock file."""
    return suffix in (None, path.suffix.lower()) and not path.name.startswith((".", "#", "~"))


def visible_files(folder: Path, suffix: str | None = None) -> list[Path]:
    try:
        return sorted(p for p in folder.iterdir() if is_visible(p, suffix) and is_file(p))
    except OSError:
        return []
