"""Runs behind the scenes, which must neither speak nor hold up a frame."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout


@contextmanager
def unobserved() -> Iterator[None]:
    """A module's prints and breakpoints are about the player, not about runs behind the scenes."""
    hook, sys.breakpointhook = sys.breakpointhook, lambda *args, **kwargs: None
    try:
        with redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.breakpointhook = hook


def work_until(deadline: float, steps: Iterator[None]) -> bool:
    """Take steps until `time.perf_counter` reaches the deadline. Return whether they ran out."""
    return all(time.perf_counter() < deadline for _ in steps)
