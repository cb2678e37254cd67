"""Bytes into text and back: short files, long files, and files that are not text."""

import gzip
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import SandboxError
from sandbox.files.text import decode
from sandbox.files.toml_writer import write_edits

SHORT_FILES = "# {}\n", 'name = "{}"', "30 right # {}\n", '"""{}"""\n', "# coding: cp1252\n# {}\n"
WESTERN = "é", "Ã", "°", "×", "€", "…", "“a”", "größe", "\xa0"
OTHER_SCRIPTS = "ł", "Привет", "λ", "跳", "한국어", "שלום", "ไทย", "🙂", "───────"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_short_file_with_one_odd_word_is_read_as_written(encoding):
    words = WESTERN if encoding == "cp1252" else WESTERN + OTHER_SCRIPTS
    texts = ["", *(file.format(word) for file in SHORT_FILES for word in words)]
    assert [decode(text.encode(encoding)) for text in texts] == texts


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from(SHORT_FILES), st.text(st.characters(exclude_categories=["Cc", "Cs"])))
def test_utf_8_is_never_misread(file, word):
    assert decode(file.format(word).encode()) == file.format(word)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_end_a_long_file(encoding):
    text = "a = 1\n" * 200_000 + "# café\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "data",
    [random.Random(1).randbytes(999), gzip.compress(b"a = 1", mtime=0), bytes(64), b"# \x81\x8d\n"],
    ids=["noise", "gzip", "zeros", "no such letters"],
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(SandboxError, match="is not a text file"):
        decode(data)


@pytest.mark.parametrize(("comment", "value"), [("plain", "é"), ("café", "跳")])
def test_a_value_that_the_encoding_lacks_makes_the_file_utf_8(tmp_path, comment, value):
    path, text = tmp_path / "a.toml", f'# {comment}\n[a]\nb = "c"\n'
    path.write_bytes(text.encode("cp1252"))
    write_edits(path, text, {"a.b": value}, path)
    assert path.read_bytes() == text.replace('"c"', f'"{value}"').encode()
