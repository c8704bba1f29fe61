"""The documents under one root, with an index that is brought up to date before each use."""

import os
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from transform.core.diagnostics import Findings, user_error
from transform.core.tree import Tree
from transform.legacy.citations import cite
from transform.legacy.filters import Filters
from transform.legacy.layouts import ANY_FOLDER, Layout, Site, built_in_layouts, named_layout
from transform.legacy.matching import Stems, TermFinder
from transform.legacy.query import Query, parse_query
from transform.legacy.ranking import rank, weigh
from transform.legacy.results import Hit, Index, Results
from transform.legacy.scan import Scanner, find_sites
from transform.legacy.store import Condition, Store, index_location, using_store

T = TypeVar("T")

_SPARE_CANDIDATES = 20
_PROBLEMS_SHOWN = 5


class Library:
    def __init__(self, root: str, layout: str = "", *, everything: bool = False) -> None:
        if not os.path.isdir(root):
            raise user_error("is not a folder", "fix --root", root)
        self._tree, self._findings = Tree(root), Findings()
        layouts = (named_layout(layout),) if layout else built_in_layouts()
        sites = find_sites(self._tree, layouts) or [_whole(root, layouts[0] if layout else None)]
        scanner = Scanner(self._tree, layouts, self._findings, everything=everything)
        self._listing = scanner.scan(sites)
        self._location = index_location(self._tree.root, layout, everything)

    def search(self, typed: str, filters: Filters, limit: int) -> Results:
        condition = filters.condition()

        def answer(store: Store) -> tuple[Hit, ...]:
            store.report_problems(self._findings, _PROBLEMS_SHOWN)
            filters.report_unknown(store, self._findings)
            query = parse_query(typed, store.count)
            for word in query.unmatched:
                self._findings.note("unmatched", f'no file holds "{word}"', subject=word)
            return _hits(store, query, condition, limit)

        hits = self._using(answer)
        if not hits and self._listing.left_out:
            self._findings.note("scope", "runtime and current files were not searched", "add --all")
        return Results(hits, diagnostics=tuple(self._findings))

    def index(self) -> Index:
        sites, left_out = self._listing.sites, dict(sorted(self._listing.left_out.items()))
        layouts = dict(sorted((site.folder or ".", site.layout.name) for site in sites))

        def describe(store: Store) -> Index:
            store.verify()
            store.report_problems(self._findings, None)
            (files, _), kinds, statuses = store.size(), store.tally("kind"), store.tally("status")
            return Index(self._location, layouts, files, store.updated, kinds, statuses, left_out)

        return self._using(describe)._replace(diagnostics=tuple(self._findings))

    def _using(self, read: Callable[[Store], T]) -> T:
        def fresh(store: Store) -> T:
            store.refresh(self._tree, self._listing)
            return read(store)

        if not self._listing.stamps:
            cause = "holds no Markdown, YAML, JSON or text to search"
            self._findings.warn("empty", cause, "check --root, or add --all", self._tree.root)
        return using_store(self._location, fresh, self._findings)


def _whole(root: str, chosen: Layout | None) -> Site:
    """The root as a site, where no layout's folder was found in it."""
    if chosen and chosen.root:
        cause = f'has no "{chosen.root[0]}" in the layout {chosen.name}'
        raise user_error(cause, "fix --root, or drop --layout", root)
    return Site(chosen or ANY_FOLDER, "")


def _hits(store: Store, query: Query, condition: Condition, limit: int) -> tuple[Hit, ...]:
    candidates = _candidates(store, query, condition, limit + _SPARE_CANDIDATES)
    files, mean_size = store.size()
    weights = weigh(query, files)
    with closing(Stems()) as stems:
        matcher = TermFinder(weights, stems)
        best = rank(map(store.document, candidates), matcher, weights, mean_size, limit)
        return tuple(cite(it, matcher, weights) for it in best)


def _candidates(store: Store, query: Query, condition: Condition, pool: int) -> set[int]:
    if not query.terms:
        is_punctuation = query.literals and not query.unmatched
        return store.containing(query.literals[0], condition, pool) if is_punctuation else set()
    # SQLite spends most of its time on terms that half of the files hold, and then ignores them.
    telling, full = query.expression(store.size()[0] / 2), query.expression()
    found = store.matching(telling, condition, pool) if telling else set()
    if len(found) < pool and telling != full:
        found = store.matching(full, condition, pool)
    # To the index `c++` is `c`, so the files that spell it out may not be among its best.
    for symbol in query.symbols if len(found) == pool else ():
        found |= store.containing(symbol, condition, pool)
    return found
