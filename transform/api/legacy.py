"""Search old documents, and carry what still holds into new ones."""

import os
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

from transform.api.arguments import as_tuple
from transform.core.diagnostics import suggest, user_error
from transform.core.paths import inside, slashed
from transform.legacy.filters import Filters
from transform.legacy.library import Library
from transform.legacy.results import Index, Results
from transform.sync.target import project_root

if TYPE_CHECKING:  # a search must not pay for loading the engine
    from transform.api.target import StrPath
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
    ref: str = "",
) -> Results:
    """Return the files that fit a query best, each with its best passage.

    With a `budget`, the last hits are left out until the JSON fits in that many bytes.
    With a `ref`, the files of that commit are searched instead of those on disk.
    """
    if limit < 1:
        raise user_error("the limit is below 1", "ask for at least one hit")
    filters = Filters(
        kinds=as_tuple(kind), statuses=as_tuple(status), since=str(since), until=str(until)
    )
    library = _open_library(root, layout, everything=everything, ref=ref)
    results = library.search(query, filters, limit)
    return results.within(budget, Results.json)


def index(
    *, root: "StrPath | None" = None, layout: "StrPath" = "", everything: bool = False
) -> Index:
    """Bring the index up to date ahead of a search, and tell what it covers."""
    return _open_library(root, layout, everything=everything).index()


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
    """Make a lesson or an ADR that quotes and cites `[COMMIT:]PATH[:LINES]`, unless one does."""
    # These load the engine and the templates, which a search does not need.
    from transform.api.running import run_request
    from transform.api.target import locate
    from transform.jobs.request import OneOff, Request
    from transform.legacy.graduation import FORMS, Graduation

    if form not in FORMS:
        raise user_error(f'"{form}" is not a kind of document to make', suggest(form, FORMS))
    folders = locate(target)
    cited = _from_project_root(slashed(os.fspath(source)), folders.root)
    graduation = Graduation(
        source=cited, form=form, date=date.today().isoformat(), title=title, to=to
    )
    request = Request(one_off=OneOff("graduate", graduation.generate), allow_secrets=allow_secrets)
    return run_request(folders, request, f"graduate {cited}", dry_run=dry_run)


def _from_project_root(source: str, root: str) -> str:
    """Make a citation relative to the root, if it is absolute or starts at the working folder."""
    path = source.rsplit(":", maxsplit=1)[0]
    if not os.path.isabs(source) and os.path.exists(f"{root}/{path}"):
        return source
    if not os.path.isabs(source) and ":" in source and not os.path.exists(path):
        return source  # it may start with a commit
    return inside(root, os.path.realpath(source)) or source


def _open_library(
    root: "StrPath | None", layout: "StrPath", *, everything: bool, ref: str = ""
) -> Library:
    if root is None:
        root = project_root(os.getcwd())
    return Library(os.fspath(root), os.fspath(layout), everything=everything, ref=ref)
