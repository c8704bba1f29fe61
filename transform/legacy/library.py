"""Search the documents under one root, with an index that is brought up to date first."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import TypeVar

from transform.core.diagnostics import Findings, user_error
from transform.core.tree import Tree
from transform.legacy.cache import index_location, with_store
from transform.legacy.candidates import find_candidates
from transform.legacy.citations import cite
from transform.legacy.filters import Filters
from transform.legacy.layouts import ANY_FOLDER, Layout, built_in_layouts, named_layout
from transform.legacy.matching import Stems, TermFinder
from transform.legacy.query import Query, parse_query
from transform.legacy.ranking import rank, weigh
from transform.legacy.results import Hit, Index, Results
from transform.legacy.scan import Scanner
from transform.legacy.sites import Site, searchable_sites
from transform.legacy.store import Condition, Store

T = TypeVar("T")

_PROBLEMS_SHOWN = 5


class Library:
    """A library is the set of documents under one root, as they are when it is created."""

    def __init__(self, root: str, layout: str = "", *, everything: bool = False) -> None:
        if not os.path.isdir(root):
            raise user_error("is not a folder", "fix --root", root)
        self._tree = Tree(root)
        self._findings = Findings()

        chosen = named_layout(layout) if layout else None
        layouts = (chosen,) if chosen else built_in_layouts()
        sites = searchable_sites(self._tree, layouts)
        if not sites:
            sites = [_root_as_site(root, chosen)]
        scanner = Scanner(self._tree, layouts, self._findings, everything=everything)
        self._inventory = scanner.scan(sites)
        self._location = index_location(self._tree.root, layout, everything=everything)

    def search(self, typed: str, filters: Filters, limit: int) -> Results:
        condition = filters.condition()

        def find_hits(store: Store) -> tuple[Hit, ...]:
            store.report_problems(self._findings, limit=_PROBLEMS_SHOWN)
            filters.report_unknown(store, self._findings)
            query = parse_query(typed, cache(store.count_matching))
            for word in query.unmatched:
                self._findings.note("unmatched", f'no file holds "{word}"', subject=word)
            return _best_hits(store, query, condition, limit)

        hits = self._with_fresh_store(find_hits)
        if not hits and self._inventory.left_out:
            self._findings.note("scope", "runtime and current files were not searched", "add --all")
        return Results(hits, diagnostics=tuple(self._findings))

    def index(self) -> Index:
        """Bring the index up to date, check it, and describe what it covers."""
        return self._with_fresh_store(self._describe)

    def _describe(self, store: Store) -> Index:
        store.check_integrity()
        store.report_problems(self._findings)
        layouts = [(site.folder or ".", site.layout.name) for site in self._inventory.sites]
        return Index(
            location=self._location,
            layouts=dict(sorted(layouts)),
            files=store.file_count(),
            updated=store.files_read,
            kinds=store.count_by("kind"),
            statuses=store.count_by("status"),
            left_out=dict(sorted(self._inventory.left_out.items())),
            diagnostics=tuple(self._findings),
        )

    def _with_fresh_store(self, read: Callable[[Store], T]) -> T:
        def refresh_and_read(store: Store) -> T:
            store.refresh(self._tree, self._inventory)
            return read(store)

        if not self._inventory.stamps:
            cause = "holds no Markdown, YAML, JSON or text to search"
            self._findings.warn("empty", cause, "check --root, or add --all", self._tree.root)
        return with_store(self._location, refresh_and_read, self._findings)


def _root_as_site(root: str, chosen: Layout | None) -> Site:
    """Return the site for a root in which no layout's folder was found."""
    if chosen is None:
        return Site(ANY_FOLDER, folder="")
    if chosen.root:
        cause = f'has no "{chosen.root[0]}" in the layout {chosen.name}'
        raise user_error(cause, "fix --root, or drop --layout", root)
    return Site(chosen, folder="")


def _best_hits(store: Store, query: Query, condition: Condition, limit: int) -> tuple[Hit, ...]:
    candidates = find_candidates(store, query, condition, limit)
    documents = (store.document(file_id) for file_id in candidates)
    weights = weigh(query, store.file_count())
    with closing(Stems()) as stems:
        finder = TermFinder(weights.keys(), stems)
        best = rank(documents, finder, weights, mean_length=store.mean_length(), limit=limit)
        return tuple(cite(ranked, finder, weights) for ranked in best)
