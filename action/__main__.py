"""Plan once, and report it as annotations, a job summary, a page, and a comment or pull request."""

import os
import sys
from tempfile import mkdtemp
from typing import NamedTuple

import transform
from action.comment import update_comment
from action.resync import offer_pull_request
from action.runner import ActionInputs, add_to_summary, annotate, read_inputs, set_output
from transform.api.sync import Options
from transform.cli.output import Exit, emit
from transform.report import Format, format_errors, format_plan, summary

_SUMMARY_CHARACTERS = 250_000
"""A job summary holds 1 MiB, and a character takes at most four bytes."""


class Reports(NamedTuple):
    """These are the forms in which one run is reported."""

    status: str
    annotations: bytes
    job_summary: bytes
    page: bytes
    comment: str


def main() -> Exit:
    try:
        return _run(read_inputs())
    except transform.TransformError as error:
        # A report of errors would say that nothing is written, but the branch may be pushed.
        for diagnostic in error.diagnostics:
            annotate("error", diagnostic.message)
        set_output("status", "error")
        return Exit.BAD_INPUT


def _run(inputs: ActionInputs) -> Exit:
    try:
        plan = _plan_or_apply(inputs)
    except transform.TransformError as error:
        reports = _error_reports(error, inputs.target)
        _publish(reports)
        update_comment(inputs, reports.comment, create=True)
        return Exit.BAD_INPUT

    reports = _plan_reports(plan, strict=inputs.strict)
    _publish(reports)
    is_clean = reports.status == "clean"
    if inputs.mode == "resync":
        url = offer_pull_request(inputs, plan, reports.comment)
        if url:
            set_output("pull-request", url)
            return Exit.FINE  # the pull request lists any conflicts
    else:
        update_comment(inputs, reports.comment, create=not is_clean)

    if plan.conflicts:
        return Exit.CONFLICT
    if inputs.mode == "check" and not is_clean:
        return Exit.WORK_TO_DO
    return Exit.FINE


def _plan_or_apply(inputs: ActionInputs) -> transform.Plan:
    options = Options(target=inputs.target, job=inputs.job, source=inputs.source, vars=inputs.vars)
    if inputs.mode != "resync":
        return transform.plan(inputs.mapping, **options)
    options["update"] = True
    options["on_conflict"] = "skip"
    # Whoever merges the pull request decides about these, and its text names them.
    options["approve"] = True
    options["repoint"] = True
    return transform.apply(inputs.mapping, **options)


def _plan_reports(plan: transform.Plan, *, strict: bool) -> Reports:
    return Reports(
        status=summary.status(plan, strict=strict),
        annotations=format_plan(plan, Format.GITHUB, strict=strict),
        job_summary=format_plan(
            plan, Format.MARKDOWN, strict=strict, characters=_SUMMARY_CHARACTERS
        ),
        page=format_plan(plan, Format.HTML, strict=strict),
        comment=format_plan(plan, Format.MARKDOWN, strict=strict).decode(),
    )


def _error_reports(error: transform.TransformError, target: str) -> Reports:
    markdown = format_errors(error.diagnostics, Format.MARKDOWN, target)
    return Reports(
        status="error",
        annotations=format_errors(error.diagnostics, Format.GITHUB, target),
        job_summary=markdown,
        page=format_errors(error.diagnostics, Format.HTML, target),
        comment=markdown.decode(),
    )


def _publish(reports: Reports) -> None:
    """Hand the runner everything but the comment, which needs GitHub's API."""
    emit(reports.annotations)
    add_to_summary(reports.job_summary)
    page_location = os.path.join(mkdtemp(dir=os.environ["RUNNER_TEMP"]), "transform.html")
    emit(reports.page, page_location)
    set_output("report", page_location)
    set_output("status", reports.status)


if __name__ == "__main__":
    sys.exit(main())
