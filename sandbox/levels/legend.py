"""How a map was read: each guess, with its reason and what it covers. A sidecar can change any."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Region = tuple[float, float, float, float]  # Left, bottom, right and top, in metres.
Outlines = Iterable[Sequence[tuple[float, float]]]  # In metres. A point has a single corner.


@dataclass(frozen=True)
class Guess:
    name: str  # Its key in the sidecar: "view", "scale", or a label under `[meanings]`.
    value: str | float  # As the sidecar would spell it.
    reason: str  # A few words, such as "312 tiles; the spawn stands on it".
    is_doubtful: bool = False
    is_stated: bool = False  # By the sidecar.
    covers: Callable[[Region], Outlines] = lambda region: ()  # Those that meet a region.


@dataclass(frozen=True)
class Legend:
    sidecar: Path  # It need not exist yet.
    view: Guess
    scale: Guess
    labels: Sequence[Guess]  # Every layer, and every label in them, each once.
    levels: Sequence[str] = ()  # Of an LDtk project.
    chosen: str = ""
