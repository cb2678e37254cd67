"""Keeps runs behind the scenes from speaking."""

import io
import sys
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
