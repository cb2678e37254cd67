"""Unpacks a tile layer's numbers, and never to more than the size that the layer declares."""

import base64
import struct
import sys
import zlib
from collections.abc import Sequence

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GID_BYTES = 4
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def unpack(data: list[int] | str, encoding: str, compression: str, count: int) -> Sequence[int]:
    """Return `count` numbers, or raise ValueError with the cause.

    >>> unpack("AQAAAAIAAAA=", "base64", "", count=2)
    (1, 2)
    """
    if isinstance(data, list):
        numbers: Sequence[int] = data
    elif encoding == "csv":
        numbers = _from_csv(data, count)
    elif encoding == "base64":
        raw = _expanded(_from_base64(data), compression, count * _GID_BYTES)
        numbers = struct.unpack_from(f"<{len(raw) // _GID_BYTES}I", raw)
    else:
        raise ValueError(f"has the unknown encoding {encoding[:20]!r}")
    if len(numbers) != count:
        amount = "more" if len(numbers) > count else f"{len(numbers):,}"
        raise ValueError(f"should have {count:,} cells, but has {amount}")
    return numbers


def _from_csv(text: str, count: int) -> list[int]:
    words = text.replace(",", " ").split(maxsplit=count)
    try:
        return [*map(int, words[:count]), *(0 for _ in words[count:])]
    except ValueError:
        raise ValueError("holds something that is not a tile's number") from None


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise ValueError("is not valid base64") from None


def _expanded(packed: bytes, compression: str, limit: int) -> bytes:
    if not compression:
        return packed[: limit + _GID_BYTES]
    if compression not in ("zlib", "gzip", "zstd"):
        raise ValueError(f"has the unknown compression {compression[:20]!r}")
    stream = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        raw = stream.decompress(packed, limit + 1)
    except (zlib.error, zstd.ZstdError):
        raise ValueError(f"has damaged {compression} data") from None
    if len(raw) > limit:
        raise ValueError(f"expands past its limit of {limit:,} bytes, which is 4 for each cell")
    if not stream.eof:
        raise ValueError(f"has {compression} data that is cut short")
    return raw
