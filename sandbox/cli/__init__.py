"""The command line. Exit status: 0; 1 for a failing module; 2 for a bad argument or file."""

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
        return status
    except SandboxError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # As after `| head`. Stop Python flushing into the pipe at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
