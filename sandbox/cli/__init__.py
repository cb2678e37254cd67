"""The command line. Exit status: 0; 1 for a failing module; 2 for a bad argument or file."""

import errno
import io
import os
import sys
from collections.abc import Sequence

from sandbox.cli.arguments import parse_arguments
from sandbox.files.problems import SandboxError
from sandbox.reloading.hangs import also_interrupt_waits


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # An accent must not crash an ASCII terminal.
            stream.reconfigure(errors="backslashreplace")
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    also_interrupt_waits()
    try:
        status: int = arguments.command(arguments)
        sys.stdout.flush()
        return status
    except SandboxError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:  # Stop Python from trying again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return 0
        place = f"{error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror or error}", file=sys.stderr)
        return 2


def _is_closed_pipe(error: OSError) -> bool:
    """As after `| head`. Windows calls writing to one an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)
