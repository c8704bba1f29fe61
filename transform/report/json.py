"""The plan as JSON, for programs. docs/report.schema.json describes it."""

import json
import re
from collections.abc import Sequence

from transform.core.diagnostics import Diagnostic
from transform.core.nodes import Value
from transform.core.secrets import mask
from transform.report import Style, summary
from transform.report.attention import refusal
from transform.report.commands import commands
from transform.report.hunks import shown
from transform.report.terminal import UNSAFE
from transform.report.values import conflict_hunks, key_changes
from transform.sync.plan import Change, JobSummary, Plan, Role, Write

VERSION = 1
_encode = json.JSONEncoder(ensure_ascii=False).encode


def render(plan: Plan, style: Style) -> bytes:
    diffed = {write.path for write in summary.shown_writes(plan, style)}
    return _dump(
        status=summary.status(plan, strict=style.strict),
        verdict=summary.verdict(plan, strict=style.strict),
        applied=plan.applied,
        counts=plan.counts,
        jobs=[_job(job) for job in plan.jobs],
        changes=[_change(change) for change in plan.changes],
        files=[_file(w, w.path in diffed) for w in plan.writes if w.role is not Role.LOCAL],
        commands=[command._asdict() for command in commands(plan)],
        diagnostics=[_diagnostic(diagnostic) for diagnostic in plan.diagnostics],
    )


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    diagnostics = [_diagnostic(error) for error in errors]
    return _dump(status="error", verdict=refusal(errors).title, diagnostics=diagnostics)


def _dump(**report: Value) -> bytes:
    """One record a line: it suits grep, and Python indents JSON several times slower."""
    entries = (f'  "{key}": {_lines(value)}' for key, value in report.items())
    text = ",\n".join([f'{{\n  "version": {VERSION}', *entries]) + "\n}\n"
    return re.sub(UNSAFE, lambda found: json.dumps(found[0])[1:-1], text).encode()


def _lines(value: Value) -> str:
    if value and isinstance(value, list):
        return "[\n    " + ",\n    ".join(map(_encode, value)) + "\n  ]"
    return _encode(value)


def _job(job: JobSummary) -> Value:
    return {
        "name": job.name,
        "source": job.source,
        "mapped": sorted(job.coverage.mapped),
        "skipped": [{"path": path, "why": why} for path, why in job.coverage.skipped.items()],
        "unmapped": job.coverage.unmapped,
        "follow_ups": [mask(text) for text in job.follow_ups],
    }


def _change(change: Change) -> Value:
    return {
        "job": change.job,
        "path": change.place.path,
        "kind": change.place.kind,
        "part": change.place.label,
        "action": change.action,
        "reason": change.reason,
        "rule": change.origin.rule,
        "sources": change.origin.sources,
        "clashes": [hunk._asdict() for hunk in conflict_hunks(change)],
        "keys": [key._asdict() for key in key_changes(change)],
    }


def _file(write: Write, diffed: bool) -> Value:
    return {
        "path": write.path,
        "role": write.role,
        "action": write.action,
        "ignored": write.ignored,
        "executable": bool(write.after and write.after.executable),
        "diff": shown(write).text if diffed else None,
    }


def _diagnostic(found: Diagnostic) -> Value:
    fields = "severity", "code", "loss", "subject", "file", "line", "cause", "fix"
    return {field: getattr(found, field) for field in fields}
