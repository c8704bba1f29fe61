"""Run a command that makes a plan, print its report, and choose the exit code."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import typer

import transform
from transform.cli.command_line import command_that_writes
from transform.cli.locations import from_here
from transform.cli.option_groups import ReportOptions
from transform.cli.output import (
    SCREEN_LINES,
    Exit,
    emit,
    emit_to_stderr,
    has_color,
    print_diagnostics,
    print_errors,
    screen_width,
)
from transform.core.diagnostics import TransformError
from transform.report import Format, format_errors, format_plan
from transform.report.terminal import escape_unsafe

if TYPE_CHECKING:
    from transform.sync.plan import Plan, Write


class Operation(Protocol):
    """An operation is a function of the library, with all its arguments bound but `dry_run`.

    One that can await approval also takes `approve`.
    """

    def __call__(self, *, dry_run: bool, **approval: Any) -> "Plan": ...


def run_and_report(
    run: Operation,
    report: ReportOptions,
    *,
    dry_run: bool,
    diffs: bool | None = None,
    target: str | None = None,
    strict: bool = False,
    allow_secrets: bool = False,
    preview: "Plan | None" = None,
) -> "Plan":
    """Run an operation and print its plan. Exit on a conflict or a failure, or else return it.

    Unless `diffs` decides, every report has diffs but the text of a run that writes. If the user
    has just agreed to a `preview`, and the run did the same, only the verdict is printed.
    """
    from transform.report.approval import approval_id, risks  # it needs the engine

    if report.output is not None:
        _refuse_unwritable(report.output)
    with _vetting(report, allow_secrets=allow_secrets):
        plan = _run(run, report, dry_run=dry_run, target=target or ".")
    is_settled = dry_run or plan.applied or plan.blocked or plan.failures
    unapproved = [] if is_settled else risks(plan)

    if diffs is None:
        diffs = dry_run or bool(unapproved) or report.format is not Format.TEXT
    rendered = _format(
        plan,
        report.format,
        diffs=diffs,
        show=report.show or (),
        color=report.output is None and has_color(sys.stdout),
        strict=strict,
        allow_secrets=allow_secrets,
        # Nobody should be asked to approve what was cut off.
        **({} if report.output or (unapproved and is_interactive(report)) else _screen()),
    )
    if preview is not None and plan.applied and plan.writes == preview.writes:
        rendered = rendered.partition(b"\n")[0] + b"\n"
    _emit_report(rendered, report, plan)

    if report.format is Format.DIFF or report.output is not None:
        color = has_color(sys.stderr)
        emit_to_stderr(_format(plan, diffs=False, strict=strict, color=color, **_screen()))
    if unapproved:
        if not is_interactive(report) or not typer.confirm("Approve these changes?"):
            emit_to_stderr("Nothing was written, since these changes need approval.\n")
            raise typer.Exit(Exit.WORK_TO_DO)
        approved = partial(run, approve=approval_id(unapproved))
        return run_and_report(approved, report, dry_run=False, target=target, strict=strict)
    if plan.failures:
        raise typer.Exit(Exit.WORK_TO_DO)
    if plan.conflicts:
        raise typer.Exit(Exit.CONFLICT)
    return plan


def is_interactive(report: ReportOptions) -> bool:
    return sys.stdin.isatty() and _goes_to_screen(report) and report.format is Format.TEXT


def ask_and_run(run_with_report: Callable[..., "Plan"]) -> None:
    """Show the plan, and carry it out if it has anything to write and the user agrees."""
    preview = run_with_report(dry_run=True)
    if preview.writes and typer.confirm("Make these changes?", abort=True):
        run_with_report(dry_run=False, preview=preview)


def report_each(outcomes: Iterable["Plan | TransformError"]) -> None:
    """Print the runs of a watch, until the user ends it."""
    with suppress(KeyboardInterrupt):
        for outcome in outcomes:
            if isinstance(outcome, TransformError):
                print_errors(outcome.diagnostics)
            else:
                emit(_format(outcome, diffs=False, color=has_color(sys.stdout), **_screen()))
            emit_to_stderr(f"{time.strftime('%X')} Watching. Ctrl-C ends it.\n")
            gc.collect()  # the collector is off, which suits only a short run


def _format(plan: "Plan", format: Format = Format.TEXT, **style: Any) -> bytes:
    """Text is read where the command runs. In all other formats, paths start at the target."""
    if plan.conflicts:
        plan = replace(plan, command_line=command_that_writes())
    if format is Format.TEXT:
        plan = replace(plan, diagnostics=from_here(plan.diagnostics))
    return format_plan(plan, format, **style)


def _vetting(report: ReportOptions, *, allow_secrets: bool) -> AbstractContextManager[None]:
    """A patch that would show a credential is refused, which must happen before any write."""
    if report.format is not Format.DIFF or allow_secrets:
        return nullcontext()
    from transform.sync.writing.apply import vetted_by

    def make_patch(writes: Sequence["Write"]) -> None:
        format_plan(transform.Plan(".", writes=tuple(writes)), Format.DIFF)

    return vetted_by(make_patch)


def _refuse_unwritable(output: str) -> None:
    """Check --output ahead of the run, since an error of usage means that nothing was written."""
    if os.path.exists(output):
        is_writable = not os.path.isdir(output) and os.access(output, os.W_OK)
    else:
        folder = os.path.dirname(output) or "."
        is_writable = os.path.isdir(folder) and os.access(folder, os.W_OK)
    if not is_writable:
        raise typer.BadParameter(f"{output} cannot be written", param_hint="--output")


def _run(run: Operation, report: ReportOptions, *, dry_run: bool, target: str) -> "Plan":
    """Return the plan, even one that was stopped. Report other errors, and raise them."""
    try:
        return run(dry_run=dry_run)
    except transform.ConflictError as stopped:
        return stopped.plan
    except TransformError as error:
        refusal = format_errors(error.diagnostics, report.format, target)
        if refusal:
            emit(refusal, report.output)
        raise


def _screen() -> dict[str, Any]:
    return {"lines": SCREEN_LINES, "width": screen_width()}


def _goes_to_screen(report: ReportOptions) -> bool:
    return report.output is None and sys.stdout.isatty()


def _emit_report(rendered: bytes, report: ReportOptions, plan: "Plan") -> None:
    try:
        if report.format is Format.DIFF and _goes_to_screen(report):
            # Only a patch holds the files' raw bytes, which could control the terminal.
            emit(escape_unsafe(rendered.decode(errors="backslashreplace")))
        else:
            emit(rendered, report.output)
    except TransformError as error:
        has_written = plan.applied and bool(plan.writes)
        if not has_written:
            raise
        print_diagnostics(error.diagnostics)
        emit_to_stderr('The changes were written. "transform undo" takes them back.\n')
        raise typer.Exit(Exit.NO_REPORT) from None
