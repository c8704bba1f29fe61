"""Results go to stdout, and diagnostics to stderr."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, TextIO

import typer

import transform
from transform.report import Format, format_errors, format_plan

if TYPE_CHECKING:
    from transform import Diagnostic, Plan

# More than this would push the summary far out of sight, or flood a log.
_DIFF_LINES_ON_SCREEN, _DIFF_LINES_IN_A_PIPE = 500, 10_000


class Exit(IntEnum):
    FINE = 0
    WORK_TO_DO = 1
    BAD_INPUT = 2
    CONFLICT = 3
    NO_REPORT = 4
    """The changes were written, but the report could not be."""


def has_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(result: bytes | str, output: str | None = None) -> None:
    try:
        if output is None:
            _send(result, sys.stdout)
        else:
            with open(output, "wb") as file:
                file.write(_encoded(result))
    except OSError as error:
        from transform.core.diagnostics import user_error

        cause = f"cannot take the report: {error.strerror}"
        raise user_error(cause, "send it elsewhere", output or "standard output") from None


def print_diagnostics(diagnostics: Iterable["Diagnostic"]) -> None:
    from transform.report.terminal import escape_log_commands, escape_unsafe, paint

    for diagnostic in diagnostics:
        color = "red" if diagnostic.severity == "error" else "yellow"
        label = paint(f"{diagnostic.severity}:", color, has_color(sys.stderr))
        _send(escape_log_commands(f"{label} {escape_unsafe(str(diagnostic))}\n"), sys.stderr)


def report(
    run: Callable[[], "Plan"],
    format: Format = Format.TEXT,
    output: str | None = None,
    *,
    diffs: bool,
    show: Sequence[str] | None = None,
    target: str | None = None,
    checking: bool = False,
    strict: bool = False,
    allow_secrets: bool = False,
) -> "Plan":
    """Print the plan that `run` returns, and exit with its code unless all is fine.

    Only a command that has --show, and so passes `show`, may hold long diffs back.
    """
    _refuse_bad_output(output)
    plan = _outcome(run, format, output, target or ".")
    on_screen = output is None and sys.stdout.isatty()
    lines = _DIFF_LINES_ON_SCREEN if on_screen else _DIFF_LINES_IN_A_PIPE
    result = format_plan(
        plan,
        format,
        diffs=diffs,
        show=show or (),
        color=on_screen and has_color(sys.stdout),
        strict=strict,
        allow_secrets=allow_secrets,
        diff_lines=None if show is None or output else lines,
    )
    try:
        emit(_for_screen(result) if on_screen and format is Format.DIFF else result, output)
    except transform.TransformError as error:
        if not (plan.applied and plan.writes):
            raise
        print_diagnostics(error.diagnostics)
        _send('The changes were written. "transform undo" takes them back.\n', sys.stderr)
        raise typer.Exit(Exit.NO_REPORT) from None
    if format is Format.DIFF or output is not None:
        color = has_color(sys.stderr)
        _send(format_plan(plan, diffs=False, strict=strict, color=color), sys.stderr)
    if plan.conflicts:
        raise typer.Exit(Exit.CONFLICT)
    if checking and not plan.is_clean(strict=strict):
        if format is Format.TEXT and plan.writes and not plan.is_clean():
            _send('"transform plan" shows the diffs; "transform apply" writes them.\n', sys.stderr)
        raise typer.Exit(Exit.WORK_TO_DO)
    return plan


def _refuse_bad_output(output: str | None) -> None:
    """Ahead of the run, since bad usage promises that nothing was written."""
    if output is None:
        return
    place = output if os.path.exists(output) else os.path.dirname(output) or "."
    if os.path.isdir(place) == (place == output) or not os.access(place, os.W_OK):
        raise typer.BadParameter(f"{output} cannot be written", param_hint="--output")


def _outcome(run: Callable[[], "Plan"], format: Format, output: str | None, target: str) -> "Plan":
    try:
        return run()
    except transform.ConflictError as stopped:
        return stopped.plan
    except transform.TransformError as error:
        if refusal := format_errors(error.diagnostics, format, target):
            emit(refusal, output)
        raise


def _for_screen(patch: bytes) -> str:
    from transform.report.terminal import escape_unsafe

    return escape_unsafe(patch.decode(errors="backslashreplace"))


def _send(result: bytes | str, stream: TextIO) -> None:
    """As bytes, so that a console's code page can neither fail on a result nor change it."""
    try:
        stream.buffer.write(_encoded(result))
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or exiting would try again
        # A reader that closes the pipe has seen enough, and the exit code still counts.
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise


def _encoded(result: bytes | str) -> bytes:
    return result.encode(errors="backslashreplace") if isinstance(result, str) else result
