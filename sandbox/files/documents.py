"""XML and JSON, parsed within limits and checked against the types that a reader declares."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

import msgspec

from sandbox.files.problems import SandboxError, shorten

MAX_XML_TAGS = 2_000_000

# Bounds keep infinity and nan out of all the geometry that follows.
Number = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
Size = Annotated[float, msgspec.Meta(ge=1, le=1e6)]
Whole = Annotated[int, msgspec.Meta(ge=-(10**9), le=10**9)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]

T = TypeVar("T")


def parse_xml(text: str, path: Path) -> ElementTree.Element:
    # Only these two declarations can make a document grow. Old maps have a harmless DOCTYPE.
    if declared := re.search(r"<!(ENTITY|ATTLIST)\s", text):
        cause = f"has an XML {declared[1]} declaration, which can expand without end"
        line = text.count("\n", 0, declared.start()) + 1
        raise SandboxError(f"{cause}; the limit is none, and Tiled writes none", path, line)
    if text.count("<") > MAX_XML_TAGS:
        raise SandboxError(f"has more than the limit of {MAX_XML_TAGS:,} XML tags", path)
    bare = text.lstrip()
    try:
        return ElementTree.fromstring(bare)
    except ElementTree.ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(bare))
        raise SandboxError(f"is not valid XML: {ErrorString(error.code)}", path, line) from None


def parse_json(text: str, path: Path, makers: str = "Tiled's or LDtk's") -> dict[str, Any]:
    if not text.strip():
        raise SandboxError("is empty", path)
    data = text.encode()
    try:
        document = msgspec.json.decode(data)
    except msgspec.DecodeError as error:
        place = re.search(r" \(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(place[1]) if place else len(data.rstrip())) + 1
        cause = (
            str(error).removeprefix("JSON is malformed: ").replace(place[0] if place else "", "")
        )
        raise SandboxError(f"is not valid JSON: {cause}", path, line) from None
    except RecursionError:
        raise SandboxError("is nested too deeply", path) from None
    if not isinstance(document, dict):
        raise SandboxError(f"is not a file of {makers}", path)
    return document


def checked(document: object, kind: type[T], path: Path) -> T:
    try:
        return msgspec.convert(document, kind, strict=False)  # XML's numbers are text.
    except msgspec.ValidationError as error:
        raise SandboxError(f"is damaged: {shorten(str(error), 200)}", path) from None
    except RecursionError:
        raise SandboxError("is nested too deeply", path) from None
