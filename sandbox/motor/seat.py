"""One player's instance of one module, with all that the motor keeps about it."""

from __future__ import annotations

import copy
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sandbox.files.problems import Problem
from sandbox.motor.config import Tuning
from sandbox.motor.module import FEELS_GRAVITY, Module, MovementMode, MovementModule
from sandbox.motor.parameters import Param, parameters_of
from sandbox.motor.state import Packed, Packer, Shared, is_helper, merge


class ModuleCode(NamedTuple):
    """A module's file, its last good class, and why the file does not load if it does not."""

    path: Path | None
    cls: type[Module] | None
    problem: Problem | None = None


class SeatState(NamedTuple):
    cls: type[Module]
    first: Packed
    current: Packed


def module_keys(cls: type[Module]) -> dict[str, Param]:
    """Return what a character may set under `[modules.NAME]`."""
    return {
        "enabled": Param(bool(cls.enabled), help="Whether it takes part."),
        "priority": Param(
            cls.priority, slider=(0, 100), help="The highest that wants control wins."
        ),
        **parameters_of(cls),
    }


class Seat:
    def __init__(self, name: str, code: ModuleCode, packer: Packer) -> None:
        assert code.cls
        self.name = name
        self.code = code
        self.cls = code.cls
        # One object for as long as the seat lasts, so that references to it stay good.
        self.module: Any = object.__new__(code.cls)
        self.module._seat = self
        self.tuned: dict[str, Any] = {}
        self.needs: tuple[str, ...] = ()
        self.views: tuple[str, ...] = ()
        self.active = False
        self.failure: Problem | None = None
        self.sits_out: tuple[str, str | None] | None = None  # A verdict and its reason.
        self.answer: object = False
        self.refused_by: str | None = None
        self.on_probation = False  # Its state came from older code, and may not fit.
        self.uncopied: list[str] = []
        self.enabled = False  # These two as they stood when the line-up was last drawn.
        self.priority: float = 0
        self._packer = packer
        self._saved: SeatState | None = None
        self._first = self._empty = packer.pack({})

    @property
    def contends(self) -> bool:
        return issubclass(self.cls, MovementModule)

    @property
    def warnings(self) -> list[str]:
        return [f"{self.name}.{n} cannot be copied, so it is not rewound" for n in self.uncopied]

    def trait(self, name: str) -> Any:
        """Read `category`, `animator_id` or `allows_jump`, which a separate mode may declare."""
        module, mode = self.module, self._mode()
        if mode is module or _declares(mode, name):
            return getattr(mode, name)
        if name == "allows_jump" and not _declares(module, name):
            return self.trait("category") in FEELS_GRAVITY
        return getattr(module, name)

    def hook(self, name: str) -> Callable[..., Any]:
        """Return `enter`, `exit` or `can_transition_to`: the mode's, or else the module's."""
        mode = self._mode()
        hook: Callable[..., Any] = getattr(mode if _declares(mode, name) else self.module, name)
        return hook

    def _mode(self) -> Any:
        mode = self.module.mode
        if not hasattr(mode, "tick"):
            raise TypeError(f"self.mode is the MovementMode that acts, and cannot be {mode!r}")
        return mode

    def tune(self, tuning: Tuning) -> None:
        """Write the parameters whose values have changed. The module may have set the others."""
        for key, declared in module_keys(self.cls).items():
            value = tuning.get(f"modules.{self.name}.{key}", declared.default)
            if key not in self.tuned or self.tuned[key] != value:
                self.tuned[key] = vars(self.module)[key] = value

    def start_afresh(self, tuning: Tuning) -> None:
        self.on_probation, self._saved = False, None
        self.tuned = {}
        self.needs, self.views = tuple(self.cls.needs), tuple(self.cls.views)
        self._replace_state({})
        self.module.__class__ = self.cls
        self.tune(tuning)
        vars(self.module).update(copy.deepcopy(_class_level_state(self.cls)))
        if isinstance(mode := getattr(self.cls, "mode", None), type):
            self.module.mode = mode()
        self.module.__init__()
        for key, value in self.tuned.items():  # The character has the last word.
            if f"modules.{self.name}.{key}" in tuning:
                vars(self.module)[key] = value
        self._first = self._pack()

    def save(self) -> SeatState:
        """Return the very same object while nothing changes: the timeline keeps one a tick."""
        now, last = self._pack(), self._saved
        if not (
            last
            and last.cls is self.cls
            and last.first is self._first
            and now.is_same(last.current)
        ):
            self._saved = last = SeatState(self.cls, self._first, now)
        return last

    @property
    def reason(self) -> str:
        """Why it declined, if it said."""
        return str(getattr(self.answer, "reason", None) or "")

    def restore(self, state: SeatState) -> None:
        current = self._packer.unpack(state.current)
        if state.cls is not self.cls:
            unpack = self._packer.unpack
            current = merge(unpack(state.first), current, unpack(self._first))
            self.on_probation = True
        self._replace_state(current)

    def _replace_state(self, state: Mapping[str, Any]) -> None:
        vars(self.module).clear()
        vars(self.module).update(self.tuned, _seat=self, **state)

    def _pack(self) -> Packed:
        state = {
            name: value
            for name, value in vars(self.module).items()
            if name != "_seat" and not (name in self.tuned and value is self.tuned[name])
        }
        if not state:  # Most modules have none, and the window saves on every tick.
            return self._empty
        try:
            return self._packer.pack(state)
        except Exception:
            self.uncopied = [name for name in state if not self._can_pack(state[name])]
            return self._packer.pack(state | {name: Shared(state[name]) for name in self.uncopied})

    def _can_pack(self, value: object) -> bool:
        try:
            self._packer.pack(value)
        except Exception:
            return False
        return True


def _declares(mode: object, name: str) -> bool:
    inherited = getattr(type(mode), name, None) is getattr(MovementMode, name)
    return name in vars(mode) or not inherited


def _class_level_state(cls: type[Module]) -> dict[str, Any]:
    """Return the class attributes that players must not share, such as `cooldown = Timer()`."""
    attributes: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        attributes |= vars(base)
    return {
        name: value
        for name, value in attributes.items()
        if not name.startswith("__")
        and not hasattr(Module, name)
        and not hasattr(value, "__get__")
        and (isinstance(value, list | dict | set | deque) or is_helper(value))
    }
