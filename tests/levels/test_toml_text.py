"""Whatever a map calls its things, the TOML that is written for it reads back the same."""

import tomllib

from hypothesis import example, given, settings
from hypothesis import strategies as st

from sandbox.levels.model import Level, Sign
from sandbox.levels.toml_text import level_as_toml
from sandbox.maps.notes import setting

AWKWARD = '\n\'\'\'"""\\ \r\n\x00\x1b\x7f é # "'
repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@repeatable
@given(st.text(), st.floats(allow_nan=False))
@example(AWKWARD, 0.1 + 0.2)
def test_any_text_and_number_survive_in_a_level(text, number):
    written = level_as_toml(Level(signs=(Sign((number, 0.0), text),)))
    assert tomllib.loads(written)["sign"] == [{"at": [number, 0.0], "text": text}]


@repeatable
@given(st.text(), st.text())
@example(AWKWARD, AWKWARD)
def test_a_printed_setting_is_one_line_that_can_be_pasted(name, value):
    line = setting(name, value, name)
    assert "\n" not in line and tomllib.loads(line) == {name: value}
