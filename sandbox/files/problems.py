"""How anything wrong with a user's file or argument is described."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Problem:
    """What went wrong and where. The terminal prints it and the window shows it as a card."""

    cause: str
    path: Path | None = None
    line: int | None = None
    source: str = ""
    traceback: str = ""

    @property
    def place(self) -> str:
        if self.path is None:
            return ""
        return f"{short_path(self.path)}:{self.line}" if self.line else short_path(self.path)

    def __str__(self) -> str:
        headline = f"{self.place}: {self.cause}" if self.path else self.cause
        return f"{headline}\n    {self.source}" if self.source else headline


class SandboxError(ValueError):
    """A file, name or value that the sandbox cannot use. The message says where and why."""

    def __init__(
        self, cause: str, path: Path | None = None, line: int | None = None, source: str = ""
    ) -> None:
        self.problem = Problem(cause, path, line, shorten(source.strip(), 160))
        super().__init__(str(self.problem))


def short_path(path: Path) -> str:
    """Return `path` as the user would type it from the current folder."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def shorten(text: str, limit: int = 60) -> str:
    """Cut `text` to fit in a message.

    >>> shorten("abcdefgh", 6)
    'abc...'
    """
    return text if len(text) <= limit else text[: limit - 3] + "..."


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Return a suggestion to append to a message, or nothing when no name is close.

    >>> did_you_mean("sped", ["speed", "grip"])
    "; did you mean 'speed'?"
    """
    close = get_close_matches(word[:100], list(known), n=1, cutoff=cutoff)
    return f"; did you mean {close[0]!r}?" if close else ""


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Describe a name that does not exist, with the nearest one or else all of them.

    >>> unknown("key", "zzz", ["speed", "grip"])
    "unknown key 'zzz'; choose from speed, grip"
    """
    names = list(known)
    listing = f"; choose from {', '.join(names)}" if names else ""
    return f"unknown {what} {shorten(word)!r}{did_you_mean(word, names) or listing}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """Put a number before a noun.

    >>> counted(1, "tester"), counted(2, "press", "presses")
    ('1 tester', '2 presses')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    r"""Turn control characters into spaces, so that they reach no terminal, font or comment.

    >>> printable("a\x1bb")
    'a b'
    """
    return "".join(letter if letter.isprintable() else " " for letter in text)
