"""One player's instance of one module, with all that the motor knows about it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from sandbox.files.problems import Problem
from sandbox.motor.config import Tuning
from sandbox.motor.module import Module, MovementMode, MovementModule
from sandbox.motor.parameters import Param, parameters_of
from sandbox.motor.state import ControllerState
from sandbox.motor.traits import FEELS_GRAVITY


class ModuleCode(NamedTuple):
    """A module's file, its last good class, and why the file does not load if it does not."""

    path: Path | None
    cls: type[Module] | None
    problem: Problem | None = None


def module_keys(cls: type[Module]) -> dict[str, Param]:
    """Return what a character may set under `[modules.NAME]`."""
    return {
        "enabled": Param(bool(cls.enabled), help="Whether it takes part."),
        "priority": Param(
            cls.priority, slider=(0, 100), help="The highest that wants control wins."
        ),
        **parameters_of(cls),
    }


class ModuleSlot:
    """Owns a module's instance, its tuned parameters and its last answer. A `ModuleSet` calls it.

    Modules from files get a subclass, in `reloading`, that can also save and replace the instance.
    """

    def __init__(self, name: str, code: ModuleCode, state: ControllerState) -> None:
        assert code.cls
        self.name = name
        self.code = code
        self.cls = code.cls
        self.keys = module_keys(code.cls)
        # One object for as long as the slot lasts, so that references to it stay good.
        self.module: Any = object.__new__(code.cls)
        self.module._slot = self
        self.tuning: Tuning = {}
        self.tuned: dict[str, Any] = {}
        self.needs: tuple[str, ...] = ()
        self.views: tuple[str, ...] = ()
        self.failure: Problem | None = None
        self.inactive_reason: tuple[str, str | None] | None = None  # A verdict, and why.
        self.answer: object = False
        self.refused_by: str | None = None
        self.enabled = False  # These two as they stood when eligibility was last decided.
        self.priority: float = 0
        self._state = state

    @property
    def active(self) -> bool:
        return self._state.mode == self.name

    @property
    def contends(self) -> bool:
        return issubclass(self.cls, MovementModule)

    @property
    def reason(self) -> str:
        """Why it declined, if it said."""
        return str(getattr(self.answer, "reason", None) or "")

    def fail(self, error: BaseException, where: str) -> None:
        """Take the module out until its next save; or, if its state is suspect, reset it once."""
        raise error  # Core walk has no one to blame but the motor.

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
        self.tuning = tuning
        for key, declared in self.keys.items():
            value = tuning.get(f"modules.{self.name}.{key}", declared.default)
            if key not in self.tuned or self.tuned[key] != value:
                self.tuned[key] = vars(self.module)[key] = value


def _declares(mode: object, name: str) -> bool:
    inherited = getattr(type(mode), name, None) is getattr(MovementMode, name)
    return name in vars(mode) or not inherited
