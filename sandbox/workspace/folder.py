"""A workspace on disk: where its files are, and how a new one is made."""

from os.path import normpath
from pathlib import Path

from sandbox.files.listing import visible_files
from sandbox.files.problems import SandboxError, unknown
from sandbox.files.text import find_name, is_file, read_bytes, user_path, write_atomically
from sandbox.workspace.level_reading import is_level, split_choice

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the shipped content inside the package; a checkout has it beside the package.
_INSTALLED = _PACKAGE / "bundled"
BUNDLED = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent
EMPTY_CHARACTER = _PACKAGE / "workspace" / "recorded.toml"


class Workspace:
    """A folder with `modules/` and `configs/`. One with neither shows the bundled content."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = user_path(folder).resolve()
        if not self.folder.is_dir():
            raise SandboxError("is not a folder; `init` makes a workspace", Path(folder))
        own = (self.folder / "modules").is_dir() or (self.folder / "configs").is_dir()
        self.root = self.folder if own else BUNDLED
        self.is_borrowed = not own or self.root == _INSTALLED
        self.modules = self.root / "modules"
        self.controls = self.root / "configs" / "controls.toml"

    def configs(self, kind: str) -> Path:
        """Return the folder for each `kind`: "level" or "character"."""
        return self.root / "configs" / f"{kind}s"

    def listing(self, kind: str) -> dict[str, Path]:
        if kind != "level":
            return {path.stem: path for path in visible_files(self.configs(kind), ".toml")}
        levels: dict[str, Path] = {}
        paths = filter(is_level, visible_files(self.configs(kind)))
        # Of those that share a stem, the TOML level keeps it, and the rest go by their file's name.
        for path in sorted(paths, key=lambda path: path.suffix.lower() != ".toml"):
            levels[path.name if path.stem in levels else path.stem] = path
        return levels

    def find(self, kind: str, wanted: str | Path) -> Path:
        """Return the file for a name or a path. Names fall back on the bundled content.

        A level's `#CHOICE` stays on the end, for `read_level`.
        """
        try:
            return self._find(kind, wanted)
        except SandboxError:
            file, choice = split_choice(Path(wanted))
            if kind != "level" or file == Path(wanted):
                raise
        found = self._find(kind, file)
        return found.with_name(f"{found.name}#{choice}") if choice else found

    def _find(self, kind: str, wanted: str | Path) -> Path:
        path = user_path(wanted)
        bundled = visible_files(BUNDLED / "configs" / f"{kind}s", ".toml")
        own = self.listing(kind)
        named = {path.stem: path for path in bundled}
        if path.suffix or len(path.parts) > 1:
            for base in (Path.cwd(), self.folder, self.configs(kind)):
                if is_file(base / path):
                    return (base / path).resolve()
        for choices in (own, named):
            if name := find_name(str(wanted), choices):
                return choices[name].resolve()
        if path.suffix or len(path.parts) > 1:
            raise SandboxError(f"there is no such {kind} file", path)
        raise SandboxError(unknown(kind, str(wanted), named | own), self.configs(kind))

    def locate(self, written: str) -> Path:
        """Return the file for an image's or a sound's name, which starts from the workspace.

        A bundled character's art is found there, if the workspace has no such folder.
        """
        name = user_path(written.replace("\\", "/"))
        own, bundled = (Path(normpath(home / name)) for home in (self.folder, BUNDLED))
        return bundled if is_file(bundled) and not own.parent.is_dir() else own

    def may_write(self, path: Path) -> bool:
        """Bundled files are part of the installation, unless the checkout is the workspace."""
        shipped = any(path.is_relative_to(BUNDLED / part) for part in ("modules", "configs"))
        own_checkout = self.root == BUNDLED and not self.is_borrowed
        return not path.is_relative_to(_PACKAGE) and (not shipped or own_checkout)


def create_workspace(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the bundled content into a folder. Return the files written and those left alone."""
    if folder.resolve().is_relative_to(_PACKAGE):
        raise SandboxError("is inside the installation; choose another folder", folder)
    written, kept = [], []
    sources = [
        *visible_files(BUNDLED / "modules", ".py"),
        *sorted(BUNDLED.glob("configs/**/*.toml")),
        *visible_files(BUNDLED / "art" / "example", ".json"),
        *visible_files(BUNDLED / "art" / "example", ".png"),
    ]
    for source in sources:
        target = folder / source.relative_to(BUNDLED)
        if target.exists():
            kept.append(target)
        else:
            write_atomically(target, read_bytes(source))
            written.append(target)
    return written, kept
