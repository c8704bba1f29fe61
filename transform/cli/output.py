"""Results go to stdout, and diagnostics to stderr."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import TextIO

from transform.cli import command_line
from transform.cli.locations import from_here
from transform.core.diagnostics import Diagnostic, Severity, user_error
from transform.report.terminal import escape_log_commands, escape_unsafe, paint, width

SCREEN_LINES = 56
"""With the few lines that a command adds on stderr, a run fits 60."""
_WIDTH_OF_A_PIPE = 100
_NARROWEST = 40


class Exit(IntEnum):
    FINE = 0
    WORK_TO_DO = 1
    BAD_INPUT = 2
    CONFLICT = 3
    NO_REPORT = 4
    """The changes were written, but the report could not be."""


def has_color(stream: TextIO) -> bool:
    is_unwanted = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
    return stream.isatty() and not is_unwanted


def screen_width() -> int:
    return max(shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 0)).columns, _NARROWEST)


def emit(result: bytes | str, output: str | None = None) -> None:
    """Write a result to the file `output`, or to stdout if there is none."""
    try:
        if output is None:
            _write(result, sys.stdout)
        else:
            with open(output, "wb") as file:
                file.write(_to_bytes(result))
    except OSError as error:
        cause = f"cannot take the report: {error.strerror}"
        raise user_error(f"{output or 'standard output'}: {cause}", "send it elsewhere") from None


def emit_table(descriptions: Mapping[str, str]) -> None:
    """Write names and their descriptions to stdout, in two columns."""
    width = max(len(name) for name in descriptions)
    emit("".join(f"{name:{width}}  {text}\n" for name, text in descriptions.items()))


def emit_to_stderr(message: bytes | str) -> None:
    _write(message, sys.stderr)


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in from_here(diagnostics):
        color = "red" if diagnostic.severity is Severity.ERROR else "yellow"
        label = paint(f"{diagnostic.severity}:", color, enabled=has_color(sys.stderr))
        emit_to_stderr(escape_log_commands(f"{label} {escape_unsafe(str(diagnostic))}\n"))


def print_errors(errors: Sequence[Diagnostic]) -> None:
    """Print as many as fit a screen. Each stays one line, which the terminal breaks."""
    room = SCREEN_LINES
    count = 0
    for error in errors:
        room -= 1 + width(str(error)) // screen_width()
        if room < 0 and count and not command_line.arguments().get("show"):
            break
        count += 1
    print_diagnostics(errors[:count])
    if count < len(errors):
        how = "; --show . lists all" if "show" in command_line.arguments() else ""
        emit_to_stderr(f"and {len(errors) - count:,} more{how}\n")


def _write(text: bytes | str, stream: TextIO) -> None:
    """Write bytes, so that a console's code page can neither fail on a result nor change it."""
    try:
        stream.buffer.write(_to_bytes(text))
        stream.flush()
    except OSError as error:
        # Python flushes the stream as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that closes the pipe has seen enough, and the exit code still counts.
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise


def _to_bytes(text: bytes | str) -> bytes:
    return text.encode(errors="backslashreplace") if isinstance(text, str) else text
