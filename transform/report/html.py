"""The plan as one page that needs no network.

The plan travels as JSON, and the page's scripts in templates/report/ only make text nodes of it.
"""

import json
import os
from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from string import Template

from transform.core.data import TEMPLATES
from transform.core.diagnostics import Diagnostic
from transform.core.nodes import Value
from transform.report import attention, conflicts, outline, summary
from transform.report.file_diff import FileDiff, diff_file
from transform.report.flows import FolderPair, folder_pairs
from transform.report.style import Style
from transform.report.terminal import escape_unsafe, one_line
from transform.report.topic import Topic, TopicItem
from transform.report.values import key_changes
from transform.sync.plan import Action, Change, JobSummary, Plan, Write

_SCRIPTS = ("dom.js", "diff.js", "flows.js", "files.js", "page.js")


def render(plan: Plan, style: Style) -> bytes:
    notes = attention.notes(plan)
    status = summary.status(plan, strict=style.strict)
    data = {
        "status": "error" if status == "failed" else status,  # it only chooses the page's colour
        "counts": outline.counts(plan, outline.group_changes(plan)),
        "topics": [_topic(topic) for topic in attention.topics(plan)],
        "notes": [_topic(notes)] if notes.items else [],
        "files": _files(plan, style),
        "jobs": [_job(job) for job in plan.jobs],
    }
    return _page(plan.target, summary.verdict(plan, strict=style.strict), data)


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    topic = attention.refusal(errors)
    return _page(target, topic.title, {"status": "error", "topics": [_topic(topic)]})


def _page(target: str, verdict: str, data: Value) -> bytes:
    script = "\n".join(_read_asset(name) for name in _SCRIPTS)
    styles = _read_asset("page.css")
    policy = f"default-src 'none'; script-src {_csp_hash(script)}; style-src {_csp_hash(styles)}"
    target_name = os.path.basename(os.path.abspath(target))
    data_json = json.dumps(data, ensure_ascii=False, separators=(",", ":"))

    page = Template(_read_asset("page.html")).substitute(
        target=escape(one_line(target_name)),
        verdict=escape(verdict),
        policy=policy,
        styles=styles,
        data=data_json.replace("<", "\\u003c"),  # with no "<", the data cannot end its element
        script=script,
    )
    return page.encode()


def _read_asset(name: str) -> str:
    return (TEMPLATES / "report" / name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    """Return the term with which a Content Security Policy allows an inline script or style."""
    digest = sha256(source.encode()).digest()
    return f"'sha256-{b64encode(digest).decode()}'"


def _topic(topic: Topic) -> Value:
    return {
        "title": topic.title,
        "items": [_topic_item(item) for item in topic.items],
        "advice": topic.advice,
        "severity": topic.severity,
        "standing": topic.standing,
    }


def _topic_item(item: TopicItem) -> Value:
    return [
        escape_unsafe(item.subject),
        escape_unsafe(item.remark),
        _escape_each(item.locations),
        escape_unsafe(conflicts.excerpt(item.conflict) if item.conflict else ""),
    ]


def _files(plan: Plan, style: Style) -> list[Value]:
    writes = {write.path: write for write in summary.content_writes(plan)}
    diffs = {write.path: diff_file(write) for write in summary.writes_to_diff(plan, style)}

    changes = [change for change in plan.changes if change.action is not Action.UNCHANGED]
    pairs = folder_pairs(changes, name_jobs=len(plan.jobs) > 1)
    units_by_path: dict[str, list[Value]] = {path: [] for path in writes}
    for change, folders in zip(changes, pairs, strict=True):
        units_by_path.setdefault(change.place.path, []).append(_unit(change, folders))

    no_diff = FileDiff()
    return [
        _file(path, units_by_path[path], writes.get(path), diffs.get(path, no_diff))
        for path in sorted(units_by_path)
    ]


def _file(path: str, units: list[Value], write: Write | None, diff: FileDiff) -> Value:
    return {
        "path": escape_unsafe(path),
        "write": write.action if write else None,
        "units": units,
        "text": escape_unsafe(diff.text),
        "added": diff.added,
        "removed": diff.removed,
        "remark": diff.remark,
    }


def _unit(change: Change, folders: FolderPair) -> Value:
    excerpt = conflicts.excerpt(change)
    if not excerpt:
        excerpt = "\n".join(str(key_change) for key_change in key_changes(change))
    return {
        "action": change.action,
        "kind": change.place.kind,
        "name": escape_unsafe(outline.part_name(change)),
        "reason": escape_unsafe(change.reason),
        "rule": escape_unsafe(change.origin.rule),
        "sources": _escape_each(change.origin.sources),
        "route": [escape_unsafe(folders.source), escape_unsafe(folders.target)],
        "excerpt": escape_unsafe(excerpt),
    }


def _job(job: JobSummary) -> Value:
    coverage = job.coverage
    return {
        "name": job.name,
        "source": escape_unsafe(job.source),
        "coverage": {
            "mapped": [_source_file(path) for path in sorted(coverage.mapped)],
            "skipped": [_source_file(path, why) for path, why in coverage.skipped.items()],
            "unmapped": [_source_file(path) for path in coverage.unmapped],
        },
    }


def _source_file(path: str, why_skipped: str = "") -> Value:
    return [escape_unsafe(path), escape_unsafe(why_skipped)]


def _escape_each(texts: Iterable[str]) -> list[str]:
    return [escape_unsafe(text) for text in texts]
