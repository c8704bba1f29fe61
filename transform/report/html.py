"""The plan as one page that needs no network.

The plan travels as JSON, and the page's scripts in templates/report/ make text nodes of it. The
only markup in that JSON is what `page/prose.py` makes of Markdown.
"""

import os
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from html import escape
from io import BytesIO
from string import Template

from transform.core.data import TEMPLATES
from transform.core.diagnostics import Diagnostic
from transform.core.nodes import Value
from transform.report import attention, outline, summary
from transform.report.page import agents, topics
from transform.report.page.files import files
from transform.report.page.payload import SharedTexts, write_lists
from transform.report.style import Style
from transform.report.terminal import one_line
from transform.sync.plan import JobSummary, Plan

_SCRIPTS = (
    "dom.js",
    "address.js",
    "report.js",
    "diff.js",
    "topics.js",
    "agents.js",
    "flows.js",
    "coverage.js",
    "file.js",
    "files.js",
    "page.js",
)
_STYLES = ("page.css", "summary.css", "files.css")


def render(plan: Plan, style: Style) -> bytes:
    notes = attention.notes(plan)
    concerned = agents.concerned(plan)
    texts = SharedTexts()
    lists = {
        "counts": outline.counts(plan, outline.group_changes(plan)),
        "topics": map(topics.topic, attention.topics(plan)),
        "notes": [topics.topic(notes)] if notes.items else [],
        "agents": (agents.describe(plan, agent) for agent in concerned),
        "conflicts": topics.conflicts(plan),
        "warnings": topics.warnings(plan),
        "jobs": map(_job, plan.jobs),
        "files": files(plan, style, texts, agents.readers(plan, concerned)),
        "texts": texts,  # the files fill it, so it comes after them
    }
    return _page(
        lists,
        target=plan.target,
        status=summary.status(plan, strict=style.strict),
        verdict=summary.verdict(plan, strict=style.strict),
        own_text=summary.own_text(plan),
    )


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    refusal = attention.refusal(errors)
    lists = {"topics": [topics.topic(refusal)]}
    return _page(lists, target=target, status="error", verdict=refusal.title)


def _page(
    lists: Mapping[str, Iterable[Value]],
    *,
    target: str,
    status: str,
    verdict: str,
    own_text: str = "",
) -> bytes:
    script = "\n".join(map(_read_asset, _SCRIPTS))
    styles = "\n".join(map(_read_asset, _STYLES))
    policy = f"default-src 'none'; script-src {_csp_hash(script)}; style-src {_csp_hash(styles)}"
    fields = {
        "target": escape(one_line(os.path.basename(os.path.abspath(target)))),
        "status": status,
        "verdict": escape(verdict),
        "own_text": escape(one_line(own_text)),
        "policy": policy,
        "styles": styles,
        "script": script,
    }

    opening, closing = _read_asset("page.html").split("$data")
    page = BytesIO()
    page.write(Template(opening).substitute(fields).encode())
    write_lists(lists, page)
    page.write(Template(closing).substitute(fields).encode())
    return page.getvalue()


def _read_asset(name: str) -> str:
    return (TEMPLATES / "report" / name).read_text(encoding="utf-8")


def _csp_hash(source: str) -> str:
    """Return the term with which a Content Security Policy allows an inline script or style."""
    digest = sha256(source.encode()).digest()
    return f"'sha256-{b64encode(digest).decode()}'"


def _job(job: JobSummary) -> Value:
    coverage = job.coverage
    return {
        "name": job.name,
        "source": job.source,
        "coverage": {
            "mapped": [[job.shown(path)] for path in sorted(coverage.mapped)],
            "skipped": [[job.shown(path), why] for path, why in coverage.skipped.items()],
            "unmapped": [[job.shown(path)] for path in coverage.unmapped],
        },
    }
