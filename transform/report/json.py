"""The plan as JSON, for programs. docs/report.schema.json describes it."""

import json
import re
from collections.abc import Iterator, Sequence
from io import BytesIO

from transform.core.diagnostics import Diagnostic
from transform.core.nodes import Value
from transform.core.secrets import mask
from transform.report import attention, summary
from transform.report.approval import approval_id, risks
from transform.report.commands import new_commands
from transform.report.file_diff import diff_file
from transform.report.style import Style
from transform.report.terminal import UNSAFE_CHARACTER
from transform.report.values import key_changes, masked_conflict_hunks
from transform.sync.agents import AgentChange
from transform.sync.plan import Change, JobSummary, Plan, Revision, Role, Write

VERSION = 1

# `json.dumps` would build a new encoder for each record.
_encode = json.JSONEncoder(ensure_ascii=False).encode


def render(plan: Plan, style: Style) -> bytes:
    to_diff = {write.path: write for write in summary.writes_to_diff(plan, style)}
    writes = [write for write in plan.writes if write.role is not Role.LOCAL]
    report = {
        "version": VERSION,
        "status": summary.status(plan, strict=style.strict),
        "verdict": summary.verdict(plan, strict=style.strict),
        "applied": plan.applied,
        "own_text": summary.own_text(plan),
        "agents": [_agent(agent) for agent in plan.agents],
        "counts": plan.counts,
        "jobs": [_job(job) for job in plan.jobs],
        "changes": map(_change, plan.changes),
        "files": (_file(write, to_diff.get(write.path)) for write in writes),
        "commands": [command._asdict() for command in new_commands(plan)],
        "approval": _approval(plan),
        "diagnostics": [_diagnostic(diagnostic) for diagnostic in plan.diagnostics],
    }
    return _dump(report)


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    report = {
        "version": VERSION,
        "status": "error",
        "verdict": attention.refusal(errors).title,
        "diagnostics": [_diagnostic(error) for error in errors],
    }
    return _dump(report)


def _dump(report: dict[str, Value]) -> bytes:
    """Encode piece by piece, so that a large report is in memory only once."""
    output = BytesIO()
    for piece in _pieces(report):
        if not piece.isascii() or "\x7f" in piece:  # the encoder escapes all other controls
            piece = re.sub(UNSAFE_CHARACTER, _json_escape, piece)
        output.write(piece.encode())
    return output.getvalue()


def _pieces(report: dict[str, Value]) -> Iterator[str]:
    """Write one record a line. That suits grep, and is several times faster than `indent=`."""
    before_key = "{"
    for key, value in report.items():
        yield f'{before_key}\n  "{key}": '
        before_key = ","
        if not isinstance(value, list | Iterator):
            yield _encode(value)
            continue
        before_record = "["
        for record in value:
            yield f"{before_record}\n    {_encode(record)}"
            before_record = ","
        yield "[]" if before_record == "[" else "\n  ]"
    yield "\n}\n"


def _json_escape(character: re.Match[str]) -> str:
    return json.dumps(character.group()).strip('"')


def revision_json(revision: Revision | None) -> Value:
    if revision is None:
        return None
    return revision._asdict() | {"subjects": [mask(subject) for subject in revision.subjects]}


def _approval(plan: Plan) -> Value:
    found = risks(plan)
    changes = [{"path": risk.where, "what": risk.what} for risk in found]
    return {"id": approval_id(found), "changes": changes} if found else None


def _agent(agent: AgentChange) -> Value:
    return {
        "name": agent.name,
        "title": agent.title,
        "always_on": {
            "changes": agent.text_changes,
            "before": {"bytes": agent.bytes_before, "tokens": agent.tokens_before},
            "after": {"bytes": agent.bytes_after, "tokens": agent.tokens_after},
        },
        "items": {kind: items._asdict() for kind, items in agent.items.items()},
        "wider_access": agent.wider_access,
        "limits_passed": agent.limits_passed,
        "error": agent.error or None,
    }


def _job(job: JobSummary) -> Value:
    return {
        "name": job.name,
        "source": job.source,
        "update": revision_json(job.revision),
        "mapped": sorted(job.coverage.mapped),
        "skipped": [{"path": path, "why": why} for path, why in job.coverage.skipped.items()],
        "unmapped": job.coverage.unmapped,
        "left_out": [each._asdict() | {"why": mask(each.why)} for each in job.coverage.left_out],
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
        "clashes": [hunk._asdict() for hunk in masked_conflict_hunks(change)],
        "keys": [key_change._asdict() for key_change in key_changes(change)],
    }


def _file(write: Write, to_diff: Write | None) -> Value:
    return {
        "path": write.path,
        "role": write.role,
        "action": write.action,
        "moved_from": write.moved_from or None,
        "ignored": write.ignored,
        "executable": write.after is not None and write.after.executable,
        "diff": diff_file(to_diff).text if to_diff else None,
    }


def _diagnostic(diagnostic: Diagnostic) -> Value:
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "loss": diagnostic.loss,
        "id": diagnostic.id or None,
        "agents": diagnostic.agents,
        "listed": diagnostic.listed,
        "subject": diagnostic.subject,
        "file": diagnostic.file,
        "line": diagnostic.line,
        "cause": diagnostic.cause,
        "fix": diagnostic.fix,
    }
