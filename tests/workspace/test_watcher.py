"""Every way of saving a file, through the real watcher."""

import os
import shutil
import sys
import threading
import time
from contextlib import ExitStack, contextmanager

import pytest

from sandbox.files.text import write_atomically
from sandbox.reloading.library import Library
from sandbox.workspace.watcher import Watcher


class Watched:
    def __init__(self, folder, **options):
        self.folder = folder / "modules"
        self.folder.mkdir()
        self.path = self.folder / "dash.py"
        self.path.write_text("speed = 4")
        self.watcher = Watcher(trees=[self.folder], **options)
        self.seen = []

    def wait(self, seconds=0.6, until=None):
        """Poll as the window does, noting each file reported and what it held just then."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not (until and until in self.seen):
            self.seen += [
                (p.name, p.read_text() if p.exists() else None) for p in self.watcher.saved()
            ]
            time.sleep(0.002)
        return self.seen


@pytest.fixture
def watched(tmp_path):
    watched = Watched(tmp_path)
    yield watched
    watched.watcher.close()


def in_place(watched, text):
    watched.path.write_text(text)


def by_rename(watched, text):
    scratch = watched.folder / "dash.py___jb_tmp___"
    scratch.write_text(text)
    watched.wait(0.03)
    scratch.replace(watched.path)


def from_another_folder(watched, text):
    scratch = watched.folder.parent / "elsewhere.py"
    scratch.write_text(text)
    scratch.replace(watched.path)


def as_vim(watched, text):
    backup = watched.path.rename(watched.folder / "dash.py~")
    watched.wait(0.03)
    watched.path.write_text(text)
    backup.unlink()


def as_git(watched, text):
    watched.path.unlink()
    watched.wait(0.03)
    watched.path.write_text(text)


def with_a_new_folder(watched, text):
    shutil.rmtree(watched.folder)
    watched.folder.mkdir()
    watched.path.write_text(text)


def keeping_the_date(watched, text):
    status = watched.path.stat()
    watched.path.write_text(text)
    os.utime(watched.path, ns=(status.st_atime_ns, status.st_mtime_ns))


def in_three_slow_writes(watched, text):
    for stray in (".dash.py.swp", "dash.py~", ".#dash.py", "#dash.py#", "dash.py.bak", "4913"):
        (watched.folder / stray).write_text("stray")
    with watched.path.open("w") as file:
        for part in (text[:3], text[3:6], text[6:]):
            file.write(part)
            file.flush()
            watched.wait(0.35 if part == text[:3] else 0.05)


WAYS = [
    in_place,
    by_rename,
    from_another_folder,
    as_vim,
    as_git,
    with_a_new_folder,
    keeping_the_date,
    pytest.param(
        in_three_slow_writes,
        marks=pytest.mark.skipif(
            sys.platform == "darwin", reason="macOS does not say who is writing"
        ),
    ),
]


@pytest.mark.parametrize("save", WAYS)
def test_a_save_is_reported_once_and_whole(watched, save):
    for text in ("speed = 8", "speed = 9"):
        save(watched, text)
        watched.wait(5, until=("dash.py", text))
    assert watched.wait() == [("dash.py", "speed = 8"), ("dash.py", "speed = 9")]


def test_reading_is_not_saving(watched):
    for _ in range(100):
        watched.path.read_text()
    assert watched.wait() == []


def test_new_empty_and_deleted_files_are_reported(watched):
    (watched.folder / "new.py").touch()
    watched.path.unlink()
    watched.wait(5, until=("new.py", ""))
    assert sorted(watched.wait(0.2)) == [("dash.py", None), ("new.py", "")]


def test_a_save_is_found_with_no_events_at_all(tmp_path):
    watched = Watched(tmp_path, use_events=False)
    watched.path.write_text("speed = 80")
    assert watched.wait(5, until=("dash.py", "speed = 80")) == [("dash.py", "speed = 80")]


def test_a_file_that_changes_between_being_read_and_being_followed_is_reported(watched, tmp_path):
    (tileset := tmp_path / "set.tsx").write_text("here now")
    watched.watcher.follow({tileset: None})
    assert watched.wait(5, until=("set.tsx", "here now")) == [("set.tsx", "here now")]


def test_a_save_deep_in_a_new_folder_is_reported(tmp_path):
    watched = Watched(tmp_path)
    for name in ("_lib/deep/a.py", "__pycache__/b.py", ".git/c.py"):
        (watched.folder / name).parent.mkdir(parents=True)
        (watched.folder / name).write_text("x")
    watched.wait(5, until=("a.py", "x"))
    assert watched.wait() == [("a.py", "x")]
    watched.watcher.close()


def test_a_module_renamed_to_another_case_is_one_module_under_its_new_name(watched):
    library = Library(watched.folder)
    for old, new in (("dash.py", "Dash.py"), ("Dash.py", "DASH.py")):
        (watched.folder / old).rename(watched.folder / "x").rename(watched.folder / new)
        watched.seen = []
        library.refresh(watched.folder / name for name, _ in watched.wait(1))
        assert list(library.hashes) == [new] and len(watched.seen) <= 2


@contextmanager
def held(path, sharing):
    """Hold a file open as a Windows program does. With no sharing, no one else may read it."""
    import _winapi

    handle = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, sharing, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


only_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")


@only_windows
def test_a_save_is_reported_once_its_editor_lets_go(watched):
    watched.path.write_text("speed = 8")
    with held(watched.path, sharing=0):
        assert watched.wait(0.8) == []
    assert watched.wait(5, until=("dash.py", "speed = 8")) == [("dash.py", "speed = 8")]


@only_windows
def test_saving_waits_for_a_reader_to_let_go(watched):
    with ExitStack() as reading:
        reading.enter_context(held(watched.path, sharing=1))
        (timer := threading.Timer(0.3, reading.close)).start()
        write_atomically(watched.path, b"speed = 8")
        timer.join()
    assert watched.path.read_text() == "speed = 8"
