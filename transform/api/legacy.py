"""Search old documents, and carry what still holds into new ones."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from transform.core.diagnostics import suggest, user_error
from transform.core.paths import inside, slashed
from transform.legacy.filters import Filters
from transform.legacy.library import Library
from transform.legacy.results import Index, Results

if TYPE_CHECKING:  # a search must not pay for loading the engine
    from transform.api.running import StrPath
    from transform.sync.plan import Plan


def search(
    query: str,
    *,
    root: "StrPath | None" = None,
    limit: int = 10,
    kind: Iterable[str] = (),
    status: Iterable[str] = (),
    since: str = "",
    until: str = "",
    budget: int | None = None,
    layout: "StrPath" = "",
    everything: bool = False,
) -> Results:
    """The files that fit best, each with its best passage. `budget` is in bytes of JSON."""
    if limit < 1:
        raise user_error("the limit is below 1", "ask for at least one hit")
    kinds, statuses = ((it,) if isinstance(it, str) else tuple(it) for it in (kind, status))
    filters = Filters(kinds, statuses, str(since), str(until))
    results = _library(root, layout, everything).search(query, filters, limit)
    return results.within(budget, Results.json)


def index(
    *, root: "StrPath | None" = None, layout: "StrPath" = "", everything: bool = False
) -> Index:
    """Bring the index up to date ahead of a search, and tell what it covers."""
    return _library(root, layout, everything).index()


def graduate(
    source: "StrPath",
    form: str = "lesson",
    *,
    target: "StrPath | None" = None,
    title: str = "",
    to: str = "",
    dry_run: bool = False,
    allow_secrets: bool = False,
) -> "Plan":
    """Make a lesson or an ADR that quotes and cites `PATH[:FIRST[-LAST]]`, once."""
    from datetime import date

    from transform.api.running import locate, run_request
    from transform.jobs.request import OneOff, Request
    from transform.legacy.graduation import FORMS, Graduation

    if form not in FORMS:
        raise user_error(f'"{form}" is not a kind of document to make', suggest(form, FORMS))
    folders, cited = locate(target), slashed(os.fspath(source))
    is_from_root = os.path.exists(f"{folders.root}/{cited.rsplit(':', 1)[0]}")
    if os.path.isabs(cited) or not is_from_root:
        cited = inside(folders.root, os.path.realpath(cited)) or cited
    graduation = Graduation(cited, form, date.today().isoformat(), title, to)
    request = Request(one_off=OneOff("graduate", graduation.generate), allow_secrets=allow_secrets)
    return run_request(folders, request, f"graduate {cited}", dry_run=dry_run)


def _library(root: "StrPath | None", layout: "StrPath", everything: bool) -> Library:
    if root is None:
        from transform.sync.target import project_root

        root = project_root(os.getcwd())
    return Library(os.fspath(root), os.fspath(layout), everything=everything)
