"""The plan as one page that needs no network.

The plan travels as JSON, and the page's script only ever makes text nodes of it.
"""

import json
import os
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from string import Template

from transform.core.data import TEMPLATES
from transform.core.diagnostics import Diagnostic
from transform.core.nodes import Value
from transform.report import Style, attention, outline, summary
from transform.report.attention import Topic
from transform.report.flows import Route, routes
from transform.report.hunks import FileDiff, shown
from transform.report.terminal import escape_unsafe, one_line
from transform.report.values import key_changes
from transform.sync.plan import Action, Change, JobSummary, Plan, Write

_SCRIPTS = "dom.js", "diff.js", "flows.js", "files.js", "page.js"


def render(plan: Plan, style: Style) -> bytes:
    notes = attention.notes(plan)
    return _page(
        plan.target,
        summary.verdict(plan, strict=style.strict),
        status=summary.status(plan, strict=style.strict),
        counts=outline.counts(plan, outline.groups(plan)),
        topics=[_topic(topic) for topic in attention.topics(plan)],
        notes=[_topic(notes)] if notes.items else [],
        files=_files(plan, style),
        jobs=[_job(job) for job in plan.jobs],
    )


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    topic = attention.refusal(errors)
    return _page(target, topic.title, status="error", topics=[_topic(topic)])


def _page(target: str, verdict: str, **plan: Value) -> bytes:
    def asset(name: str) -> str:
        return (TEMPLATES / "report" / name).read_text(encoding="utf-8")

    script, styles = "\n".join(map(asset, _SCRIPTS)), asset("page.css")
    # With no "<" in it, the data cannot end its element.
    data = json.dumps(plan, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(asset("page.html")).substitute(
        target=escape(one_line(os.path.basename(os.path.abspath(target)))),
        verdict=escape(verdict),
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(styles)}",
        styles=styles,
        data=data,
        script=script,
    )
    return page.encode()


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _topic(topic: Topic) -> Value:
    items = [
        [
            escape_unsafe(item.subject),
            escape_unsafe(item.remark),
            [*map(escape_unsafe, item.places)],
            escape_unsafe(item.excerpt),
        ]
        for item in topic.items
    ]
    return {**topic._asdict(), "items": items}


def _files(plan: Plan, style: Style) -> list[Value]:
    changes = [change for change in plan.changes if change.action is not Action.UNCHANGED]
    writes = {write.path: write for write in summary.content_writes(plan)}
    diffed = {write.path for write in summary.shown_writes(plan, style)}
    units: dict[str, list[Value]] = {path: [] for path in writes}
    for change, route in zip(changes, routes(changes, name_jobs=len(plan.jobs) > 1), strict=True):
        units.setdefault(change.place.path, []).append(_unit(change, route))
    return [_file(path, units[path], writes.get(path), path in diffed) for path in sorted(units)]


def _file(path: str, units: list[Value], write: Write | None, diffed: bool) -> Value:
    diff = shown(write) if write and diffed else FileDiff()
    return {
        "path": escape_unsafe(path),
        "write": write and write.action,
        "units": units,
        **diff._replace(text=escape_unsafe(diff.text))._asdict(),
    }


def _unit(change: Change, route: Route) -> Value:
    return {
        "action": change.action,
        "kind": change.place.kind,
        "name": escape_unsafe(outline.part_name(change)),
        "reason": escape_unsafe(change.reason),
        "rule": escape_unsafe(change.origin.rule),
        "sources": [*map(escape_unsafe, change.origin.sources)],
        "route": [*map(escape_unsafe, route)],
        "excerpt": escape_unsafe(
            attention.both_sides(change) or "\n".join(map(str, key_changes(change)))
        ),
    }


def _job(job: JobSummary) -> Value:
    found = job.coverage
    return {
        "name": job.name,
        "source": escape_unsafe(job.source),
        "coverage": {
            "mapped": [[escape_unsafe(path), ""] for path in sorted(found.mapped)],
            "skipped": [
                [escape_unsafe(path), escape_unsafe(why)] for path, why in found.skipped.items()
            ],
            "unmapped": [[escape_unsafe(path), ""] for path in found.unmapped],
        },
    }
