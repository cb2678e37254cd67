"""What the window remembers from one run to the next."""

import pytest

from sandbox.app import display
from sandbox.app.preferences import remembered_window
from sandbox.overlay import theme

from support.rig import CHECKOUT


@pytest.fixture
def path(own_preferences, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    own_preferences.mkdir(parents=True)
    return own_preferences / "window.json"


def opened(size=None, theme_name=None):
    with remembered_window(size, False, theme_name):
        return display.surface().get_size(), theme.name


@pytest.mark.usefixtures("path")
def test_a_flag_wins_and_is_remembered():
    assert opened() == ((1280, 720), "dark")
    assert opened((800, 600), "light") == opened() == ((800, 600), "light")
    assert opened(theme_name="dark") == ((800, 600), "dark")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens(path, encoding):
    path.write_text((CHECKOUT / "tests/samples/window-v1.json").read_text(), encoding=encoding)
    assert opened() == ((700, 800), "light")


@pytest.mark.parametrize("text", ['{"size": [0, 5]}', '{"version": 2}', '{"theme": "li'])
def test_a_file_that_cannot_be_used_is_named_and_left_alone(path, text, capsys):
    path.write_text(text)
    assert opened() == ((1280, 720), "dark") and path.read_text() == text
    assert "window.json is not in use" in capsys.readouterr().err
