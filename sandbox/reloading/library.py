"""The Python files in `modules/`, loaded and kept up to date.

Files are compiled by hand into a private package. `importlib` would run stale bytecode after a
quick second save, and with `modules/` on the path, a module called `random` would break Python.
"""

import itertools
import sys
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from types import ModuleType

from sandbox.files.listing import is_visible, visible_files
from sandbox.files.problems import Problem, SandboxError, did_you_mean
from sandbox.files.text import decode, read_bytes
from sandbox.motor.command import CORE_ACTIONS, Binding
from sandbox.motor.module import Module, MovementModule
from sandbox.motor.slot import ModuleCode, module_keys
from sandbox.motor.traits import WALK
from sandbox.reloading import declarations
from sandbox.reloading.failure import PACKAGE_PREFIX, SOURCE_LINES, describe_failure
from sandbox.reloading.hangs import guard_against_hangs
from sandbox.reloading.syntax import Syntax, parse

MAX_MODULE_BYTES = 1024 * 1024

_package_numbers = itertools.count()


@dataclass
class _File:
    path: Path
    text: str | None = None
    syntax: Syntax | None = None
    imports: frozenset[str] = frozenset()
    actions_read: frozenset[str] = frozenset()
    cls: type[Module] | None = None
    problem: Problem | None = None
    warnings: list[str] = field(default_factory=list)


class Library:
    def __init__(self, folder: Path) -> None:
        guard_against_hangs()
        self.folder = folder
        self.package = f"{PACKAGE_PREFIX}{next(_package_numbers)}"
        self.superseded_defaults: set[str] = set()  # Keys whose default was edited in the code.
        self.hashes: dict[str, str] = {}  # By file name, of the text however it was encoded.
        self._files: dict[str, _File] = {}
        sys.modules[self.package] = ModuleType(self.package)
        sys.modules[self.package].__path__ = []
        weakref.finalize(self, _forget_package, self.package)
        self.refresh()

    @property
    def modules(self) -> dict[str, ModuleCode]:
        return {
            f"{name}.py" if name == WALK else name: ModuleCode(file.path, file.cls, file.problem)
            for name, file in sorted(self._files.items())
            if not name.startswith("_")
        }

    @property
    def classes(self) -> dict[str, type[Module]]:
        return {name: file.cls for name, file in sorted(self._files.items()) if file.cls}

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys(file.problem for file in self._files.values() if file.problem))

    @property
    def actions(self) -> dict[str, Binding]:
        """Every action with its default binding. The first to declare one decides."""
        actions = dict(CORE_ACTIONS)
        for cls in self.classes.values():
            actions |= {
                name: binding for name, binding in cls.actions.items() if name not in actions
            }
        return actions

    @property
    def warnings(self) -> list[str]:
        actions, found = self.actions, []
        for name, file in sorted(self._files.items()):
            found += [f"{name}: {warning}" for warning in file.warnings]
            found += [
                f"{name} reads the action {action!r}, which no module declares"
                f"{did_you_mean(action, actions)}"
                for action in sorted(file.actions_read - actions.keys())
            ]
        by_id: dict[int, list[str]] = {}
        for name, cls in self.classes.items():
            if (
                issubclass(cls, MovementModule)
                and isinstance(cls.animator_id, int)
                and cls.animator_id
            ):
                by_id.setdefault(cls.animator_id, []).append(name)
        clashes = {number: names for number, names in by_id.items() if len(names) > 1}
        return found + [
            f"{' and '.join(names)} share animator id {n}" for n, names in clashes.items()
        ]

    def with_needs(self, names: Iterable[str]) -> set[str]:
        """Return these modules, and every one that they need, however indirectly."""
        classes, found = self.classes, set(names)
        while more := {n for name in found & classes.keys() for n in classes[name].needs} - found:
            found |= more
        return found & self.modules.keys()

    def refresh(self, paths: Iterable[Path] | None = None, retry: Iterable[str] = ()) -> list[str]:
        """Read these files, or all, and return the names that changed, came or went.

        A file whose text is the same is loaded again only if it is broken or named in `retry`.
        """
        if paths is None:
            paths = {*visible_files(self.folder, ".py"), *(f.path for f in self._files.values())}
        changed = {
            path.stem
            for path in sorted(paths)
            if path.parent == self.folder and is_visible(path, ".py") and self._read(path, retry)
        }
        while importers := {n for n, f in self._files.items() if f.imports & changed} - changed:
            changed |= importers
        waiting = changed & self._files.keys()
        for name in sorted(waiting):
            self._run(name, waiting)
        texts = {f.path.name: f.text for _, f in sorted(self._files.items()) if f.text is not None}
        self.hashes = {name: sha256(text.encode()).hexdigest() for name, text in texts.items()}
        return sorted(changed)

    def _read(self, path: Path, retry: Iterable[str]) -> bool:
        name = path.stem
        if not path.is_file():
            sys.modules.pop(f"{self.package}.{name}", None)
            return self._files.pop(name, None) is not None
        file = self._files.setdefault(name, _File(path))
        try:
            text = decode(read_bytes(path, MAX_MODULE_BYTES), path)
            if text == file.text and not file.problem and name not in retry:
                return False
            file.text, file.syntax = text, parse(text, str(path))
            file.imports = file.syntax.imports
        except SandboxError as error:
            file.syntax, file.problem = None, error.problem
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            file.syntax, file.problem = None, describe_failure(error, path, "on loading")
        return True

    def _run(self, name: str, waiting: set[str]) -> None:
        """Run a file after those that it imports. If it fails, its last good version stays."""
        if name not in waiting:
            return
        waiting.remove(name)
        file = self._files[name]
        for imported in sorted(file.imports):
            self._run(imported, waiting)
        if file.syntax is None or file.text is None:
            return
        broken = (self._files[other].problem for other in sorted(file.imports & self._files.keys()))
        if problem := next((p for p in broken if p and p.path != file.path), None):
            file.problem = problem
            return
        key, lines = f"{self.package}.{name}", file.text.split("\n")
        namespace, last_good = ModuleType(key), sys.modules.get(key)
        vars(namespace).update(
            {"__file__": str(file.path), "__package__": self.package, SOURCE_LINES: lines}
        )
        sys.modules[key] = namespace
        try:
            self._execute(name, file, file.syntax, namespace)
            file.problem = None
            return
        except declarations.BadDeclaration as error:
            line = file.syntax.line_of(error.about)
            file.problem = Problem(
                str(error), file.path, line, lines[line - 1].strip() if line else ""
            )
        except BaseException as error:
            file.problem = describe_failure(error, file.path, "on loading")
        del sys.modules[key]
        if last_good:
            sys.modules[key] = last_good

    def _execute(self, name: str, file: _File, syntax: Syntax, namespace: ModuleType) -> None:
        is_helper = name.startswith("_")
        if name.lower() == WALK:
            raise declarations.BadDeclaration("the name walk is reserved; rename the file")
        if not (syntax.tree.body or is_helper):
            raise declarations.BadDeclaration("is empty; it should define one module")
        exec(compile(syntax.tree, file.path, "exec", dont_inherit=True), vars(namespace))
        if not is_helper:
            cls = declarations.module_class(namespace)
            self._note_new_defaults(name, file.cls, cls)
            file.cls, file.warnings = (
                cls,
                list(declarations.suspicious_names(cls, syntax.attributes)),
            )
            file.warnings += declarations.untunable_parameters(namespace)
        file.actions_read = syntax.actions_read

    def _note_new_defaults(self, name: str, old: type[Module] | None, new: type[Module]) -> None:
        before = module_keys(old) if old else {}
        for key, declared in module_keys(new).items():
            if key in before and before[key].default != declared.default:
                self.superseded_defaults.add(f"modules.{name}.{key}")


def _forget_package(package: str) -> None:
    for key in list(sys.modules):
        if key.partition(".")[0] == package:
            sys.modules.pop(key, None)
