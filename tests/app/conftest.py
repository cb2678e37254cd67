import pytest

from sandbox.app.window import Window
from sandbox.simulation.session import Session
from sandbox.workspace.folder import create_workspace

from support.player import Player


@pytest.fixture
def files():
    """Extra files for the workspace. Parametrize this to give some."""
    return {}


@pytest.fixture
def player(tmp_path, monkeypatch, files):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    create_workspace(tmp_path)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with Window(Session(tmp_path)) as window:
        yield Player(window)
