"""TOML files, read so that every complaint can name its line."""

import math
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sandbox.files.problems import SandboxError, shorten, unknown
from sandbox.files.text import find_name
from sandbox.files.toml_lines import Address, line_of

MAX_NESTING = 32
COMMA_HINT = "write decimals with a point, as in 4.5, not with a comma"

_STRING_OR_COMMENT = re.compile(r'"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*+"|\'[^\'\n]*+\'|#.*')
_DECIMAL_COMMA = re.compile(r"=\s*[-+]?\d+,\d")


class TomlFile:
    def __init__(self, text: str, path: Path | None = None) -> None:
        self.text = text
        self.path = path
        self._refuse_deep_nesting()
        try:
            self.root: dict[str, Any] = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None
        except RecursionError:
            raise self._too_deep() from None
        except ValueError:
            raise SandboxError("holds a number with too many digits", path) from None

    def table(self, value: object, address: Address, keys: Collection[str]) -> dict[str, Any]:
        """Return a table under its keys' proper spellings, refusing any that are not in `keys`."""
        if not isinstance(value, dict):
            raise self.error(address, f"must be a table of keys, not {describe(value)}")
        table = {}
        for written, entry in value.items():
            key = written if written in keys else find_name(written, keys)
            if key is None:
                raise self.error((*address, written), unknown("key", written, keys))
            if key in table:
                raise self.error((*address, written), "is given twice")
            table[key] = entry
        return table

    def any_table(self, value: object, address: Address) -> dict[str, Any]:
        return self.table(value, address, value if isinstance(value, dict) else ())

    def error(self, address: Address, cause: str) -> SandboxError:
        line = line_of(self.text, address)
        name = "".join(f" {p + 1}" if isinstance(p, int) else f".{p}" for p in address)
        return self._error_at(line, f"{shorten(name[1:], 80)}: {cause}" if name else cause)

    def _error_at(self, line: int | None, cause: str) -> SandboxError:
        return SandboxError(cause, self.path, line, self._source(line))

    def _source(self, line: int | None) -> str:
        return self.text.split("\n")[line - 1] if line else ""

    def _syntax_error(self, message: str) -> SandboxError:
        place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", message)
        line = int(place[1]) if place and place[1] else self.text.rstrip().count("\n") + 1
        cause = f"not valid TOML: {shorten(message[: place.start()] if place else message, 120)}"
        source = self._source(line)
        if _DECIMAL_COMMA.search(source):
            cause = COMMA_HINT
        elif re.search("[\u2018\u2019\u201c\u201d]", source.partition("#")[0]):
            cause += '; use straight quotes (")'
        elif "\xa0" in source.partition("#")[0]:
            cause += "; retype the spaces on this line, since one is a non-breaking space"
        elif re.search(r"=\s*(true|false|inf)\b", source, re.IGNORECASE):
            cause += "; true, false and inf are written in lower case"
        elif re.search(r"=\s*[A-Za-z]", source):
            cause += '; words need quotes, as in "dynamic"'
        return self._error_at(line, cause)

    def _refuse_deep_nesting(self) -> None:
        """tomllib takes quadratic time over long dotted keys, so look before parsing."""
        bare = _STRING_OR_COMMENT.sub("s", self.text)
        dotted_key = rf"\.(?:[ \t]*+[\w-]++[ \t]*+\.){{{MAX_NESTING}}}"
        brackets = rf"[\[{{](?:\s*+[\[{{]){{{MAX_NESTING}}}"
        if re.search(dotted_key, bare) or re.search(brackets, bare):
            raise self._too_deep()

    def _too_deep(self) -> SandboxError:
        return SandboxError(f"is nested deeper than the limit of {MAX_NESTING}", self.path)


def describe(value: object) -> str:
    """Show a value in a message, the way a file would spell it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, int) and value.bit_length() > 256:
        return "a huge number"
    return shorten(repr(value))


def number(value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a float from `low` to `high`, or raise ValueError with the cause."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        hint = ""
        if isinstance(value, str) and re.fullmatch(r"\s*[-+]?\d+[.,]?\d*\s*", value):
            hint = f"; {COMMA_HINT}" if "," in value else "; remove the quotes"
        raise ValueError(f"must be a number, not {describe(value)}{hint}")
    if not low <= value <= high:
        if math.isinf(low) and math.isinf(high):
            raise ValueError("must be a number, not nan")
        span = f"from {low:g} to {high:g}"
        if math.isinf(low) or math.isinf(high):
            span = f"at least {low:g}" if math.isinf(high) else f"at most {high:g}"
        raise ValueError(f"must be {span}, not {describe(value)}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError("is too large") from None
