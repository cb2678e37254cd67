"""What differs between the shells that people type our commands into."""

import os
import re
import shlex
import sys
from pathlib import Path


def quoted(path: str | Path) -> str:
    """Write a path so that it can be pasted into a command. cmd.exe knows no single quotes."""
    text = str(path)
    text = os.path.join(os.curdir, text) if text.startswith("-") else text  # noqa: PTH118
    if sys.platform != "win32":
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w.:\\/-]+", text) else f'"{text}"'
