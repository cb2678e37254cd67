"""Keyboard layouts. A key has a place, and a label that the layout prints on it.

A place is named by the label that a US keyboard has there. So W, A, S and D are always the same
four places, though a French keyboard labels them Z, Q, S and D.
"""

import string

import pygame

from sandbox.files.problems import did_you_mean

_PUNCTUATION = {
    "-": "MINUS", "=": "EQUALS", "[": "LEFTBRACKET", "]": "RIGHTBRACKET", "\\": "BACKSLASH",
    ";": "SEMICOLON", "'": "APOSTROPHE", "`": "GRAVE", ",": "COMMA", ".": "PERIOD", "/": "SLASH",
}  # fmt: skip
_NAMES = {key: key.upper() for key in string.ascii_lowercase + string.digits} | _PUNCTUATION
# By scancode, which is the keyboard's own number for a place. Other keys are alike in every layout.
_PLACES = {int(getattr(pygame, f"KSCAN_{name}")): place for place, name in _NAMES.items()}
_LAST_LETTER = 0x1200  # Unicode's alphabets up to Georgian. Any other is learnt as it is typed.


class Keyboard:
    """Knows the present layout, and follows it when it is switched."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}  # By place.
        self._ask_sdl()

    def _ask_sdl(self) -> None:
        # pygame indexes this by key code and looks up by scancode, so each entry gives its own.
        scancodes = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
        found = ((scancodes[code], chr(code)) for code in range(ord("!"), _LAST_LETTER))
        self._labels = {_PLACES[at]: label.lower() for at, label in found if at in _PLACES}

    def follow(self, event: pygame.Event) -> bool:
        """Take in an event, and return whether it showed that the layout has changed."""
        before = self._labels
        if event.type == pygame.KEYMAPCHANGED:
            self._ask_sdl()
        elif event.type == pygame.KEYDOWN and (place := _PLACES.get(getattr(event, "scancode", 0))):
            label = key_name(event)
            if len(label) == 1 and before.get(place) != label:
                others = {at: each for at, each in before.items() if each != label}
                self._labels = others | {place: label}
        return self._labels != before

    def place_of(self, label: str) -> str:
        """Return where a label is. One that this layout lacks is where a US keyboard has it."""
        return next((place for place, each in self._labels.items() if each == label), label)

    def label_at(self, place: str) -> str:
        return self._labels.get(place, place)

    def name_of(self, event: pygame.Event) -> str:
        """Name a key by its label; or, if that is not a Latin one, by its place if that is free.

        A binding is saved under this name, so that it works in Russian and English alike.
        """
        label, place = key_name(event), place_pressed(event)
        return place if not label.isascii() and self.place_of(place) == place else label

    def place_of_shortcut(self, name: str) -> str | None:
        """Shortcuts are chosen for their letters, so they go by label where the layout has it.

        Return None if it has not, and its US place has been given to another shortcut's label.
        """
        if (
            not self.label_at("s").isascii() or not self.label_at("v").isascii()
        ):  # Such keyboards have the US labels printed too.
            return name
        place = self.place_of(name)
        return place if self.label_at(place) == name or self.label_at(place) not in _NAMES else None

    def shortcuts_of(self, event: pygame.Event) -> list[str]:
        """Return the shortcuts that a key could stand for, best first."""
        place, label = place_pressed(event), key_name(event)
        return [name for name in (label, place) if self.place_of_shortcut(name) == place]


def key_name(event: pygame.Event) -> str:
    """Return SDL's name for a key, which for a letter is its label."""
    return pygame.key.name(event.key, use_compat=False).lower()


def place_pressed(event: pygame.Event) -> str:
    name = key_name(event)
    # A key that its owner has turned into, say, Ctrl or Escape is that key.
    return _PLACES.get(getattr(event, "scancode", 0), name) if len(name) <= 1 else name


def is_chord(event: pygame.Event) -> bool:
    """Say whether a key went down with Ctrl, or with a Mac's Cmd."""
    held = getattr(event, "mod", 0) if event.type == pygame.KEYDOWN else 0
    return bool(held & (pygame.KMOD_CTRL | pygame.KMOD_META))


def is_alt_enter(event: pygame.Event) -> bool:
    is_enter = event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
    return is_enter and bool(getattr(event, "mod", 0) & pygame.KMOD_ALT)


def usual_name(key: str) -> str:
    """Return SDL's one name for a key, or raise ValueError with a suggestion."""
    try:
        return pygame.key.name(pygame.key.key_code(key), use_compat=False).lower()
    except ValueError:
        codes = (code for name, code in vars(pygame).items() if name.startswith("K_"))
        names = [name for name in map(pygame.key.name, codes) if len(name) > 1]
        sided = f"left {key.lower()}"
        hint = did_you_mean(sided if sided in names else key, names, cutoff=0.7)
        if any(word in key.lower() for word in ("mouse", "click", "wheel")):
            hint = "; mouse buttons cannot be bound, so try a key such as 'f' or 'left ctrl'"
        raise ValueError(f"there is no key called {key!r}{hint}") from None
