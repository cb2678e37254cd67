"""The units and the y direction of the engine that numbers are going to."""

from dataclasses import dataclass

# A unit that involves length: what it becomes, and the power of length in it.
_IN_PIXELS = {
    "m": ("px", 1),
    "m/s": ("px/s", 1),
    "m/s²": ("px/s²", 1),
    "m/s³": ("px/s³", 1),
    "m²": ("px²", 2),
    "1/m": ("1/px", -1),
    "°/m": ("°/px", -1),
    "N": ("kg·px/s²", 1),
    "N·s": ("kg·px/s", 1),
    "N/m": ("kg/s²", 0),
}
_WITHOUT_LENGTH = {
    "", "×", "x", "%", "s", "ms", "ticks", "1/s", "Hz", "kg",
    "°", "°/s", "°/s²", "deg", "deg/s", "rad", "rad/s", "rad/s²",
}  # fmt: skip
_AS_TYPED = {"^2": "²", "^3": "³", "s2": "s²", "s/s": "s²", "*": "·"}


@dataclass(frozen=True, slots=True)
class Frame:
    pixels_per_metre: float | None = None  # None keeps metres.
    y: str = "up"

    @property
    def up(self) -> int:
        """The sign of an upward velocity."""
        return 1 if self.y == "up" else -1

    def convert(self, amount: float, unit: str) -> float:
        """Return an amount in this frame's units. One in an unknown unit stays as it is.

        >>> [Frame(16).convert(2.0, unit) for unit in ("m/s^2", "1/m", "s", "furlongs")]
        [32.0, 0.125, 2.0, 2.0]
        """
        if self.pixels_per_metre is None or _spelling(unit) not in _IN_PIXELS:
            return amount
        scaled = amount * self.pixels_per_metre ** _IN_PIXELS[_spelling(unit)][1]
        return without_noise(scaled)

    def unit(self, unit: str) -> str:
        if self.pixels_per_metre is None or _spelling(unit) not in _IN_PIXELS:
            return unit
        return _IN_PIXELS[_spelling(unit)][0]

    def __str__(self) -> str:
        scale = self.pixels_per_metre
        lengths = "metres" if scale is None else f"pixels, {scale:.14g} to the metre"
        return f"{lengths}, with y {self.y}"


def is_known(unit: str) -> bool:
    return _spelling(unit) in _IN_PIXELS or _spelling(unit) in _WITHOUT_LENGTH


def without_noise(amount: float) -> float:
    """Drop what arithmetic leaves in the last bits, and the sign of a zero.

    >>> 1.1 * 100, without_noise(1.1 * 100), without_noise(-0.0)
    (110.00000000000001, 110.0, 0.0)
    """
    return float(f"{amount:.14g}") + 0.0


def _spelling(unit: str) -> str:
    unit = "".join(unit.split())
    for typed, proper in _AS_TYPED.items():
        unit = unit.replace(typed, proper)
    return unit
