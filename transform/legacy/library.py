"""Search the documents under one root, with an index that is brought up to date first."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from typing import TypeVar

from transform.core.diagnostics import Findings, user_error
from transform.core.paths import join
from transform.core.tree import Tree
from transform.legacy.cache import index_location, with_store
from transform.legacy.candidates import find_candidates
from transform.legacy.citations import cite
from transform.legacy.commits import Commit, find_in_checkout
from transform.legacy.deletions import history_folders, ref_advice, ref_with_deleted
from transform.legacy.doubts import find_doubt, needles_near
from transform.legacy.filters import Filters
from transform.legacy.layouts import ANY_FOLDER, Layout, built_in_layouts, named_layout
from transform.legacy.matching import Stems, TermFinder
from transform.legacy.precedence import with_distilled_first
from transform.legacy.query import Query, parse_query
from transform.legacy.ranking import rank, weigh
from transform.legacy.reading import Reader, read_from_disk
from transform.legacy.results import Hit, Index, Results
from transform.legacy.scan import CommitScanner, Scanner
from transform.legacy.sites import Site, searchable_sites
from transform.legacy.store import Condition, Store

T = TypeVar("T")

_PROBLEMS_SHOWN = 5


class Library:
    """A library is the set of documents under one root, as they are now or were in a commit."""

    def __init__(
        self, root: str, layout: str = "", *, everything: bool = False, ref: str = ""
    ) -> None:
        self._root = root
        self._findings = Findings()
        self._commit = Commit(find_in_checkout(root, ref), ref) if ref else None
        tree = _tree_in_commit(root, self._commit) if self._commit else _tree_on_disk(root)

        chosen = named_layout(layout) if layout else None
        self._layouts = (chosen,) if chosen else built_in_layouts()
        sites = searchable_sites(tree, self._layouts)
        if not sites:
            sites = [self._root_as_site(chosen)]
        scanner_type = CommitScanner if self._commit else Scanner
        scanner = scanner_type(tree, self._layouts, self._findings, everything=everything)
        self._inventory = scanner.scan(sites)

        self._read: Reader = partial(read_from_disk, tree)
        if self._commit:
            self._read = self._commit.reader(self._inventory.stamps)
        self._location = index_location(tree.root, layout, everything=everything)

    def search(self, typed: str, filters: Filters, limit: int) -> Results:
        condition = filters.condition()

        def find_hits(store: Store) -> Results:
            store.report_problems(self._findings, limit=_PROBLEMS_SHOWN)
            filters.report_unknown(store, self._findings)
            query = parse_query(typed, cache(store.count_matching))
            for word in query.unmatched:
                self._findings.note("unmatched", f'no file holds "{word}"', subject=word)
            return self._best_hits(store, query, condition, limit)

        results = self._with_fresh_store(find_hits)
        if not results.hits and self._inventory.left_out:
            self._findings.note("scope", "runtime and current files were not searched", "add --all")
        if not results.hits or results.doubt:
            results = results._replace(try_ref=self._ref_to_try())
        return results._replace(diagnostics=tuple(self._findings))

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
            store.refresh(self._read, self._inventory)
            return read(store)

        if not self._inventory.stamps:
            cause = "holds no Markdown, YAML, JSON or text to search"
            self._findings.warn("empty", cause, "check --root, or add --all", self._root)
        return with_store(self._location, refresh_and_read, self._findings)

    def _best_hits(self, store: Store, query: Query, condition: Condition, limit: int) -> Results:
        candidates = find_candidates(store, query, condition, limit, self._inventory.distilled)
        documents = (store.document(file_id) for file_id in candidates)
        weights = weigh(query, store.file_count())
        with closing(Stems()) as stems:
            finder = TermFinder(weights.keys(), stems)
            ranking = rank(documents, finder, weights, mean_length=store.mean_length())
            best = with_distilled_first(ranking, self._inventory)[:limit]
            hits = tuple(self._in_commit(cite(ranked, finder, weights)) for ranked in best)
            held = needles_near(hits[0], best[0].document, finder) if hits else set()
        return Results(hits, doubt=find_doubt(query, held, store))

    def _in_commit(self, hit: Hit) -> Hit:
        if self._commit is None:
            return hit
        path = join(self._commit.place.folder, hit.path)
        return hit._replace(commit=self._commit.hash, path=path)

    def _ref_to_try(self) -> str:
        """Return a ref with the documents of a layout that is gone, or of a root that is empty."""
        if self._commit:
            return ""
        present = {site.layout for site in self._inventory.sites}
        gone = tuple(layout for layout in self._layouts if layout not in present)
        ref = ref_with_deleted(self._root, list(history_folders(gone)))
        if ref or self._inventory.stamps:
            return ref
        return ref_with_deleted(self._root, [site.folder for site in self._inventory.sites])

    def _root_as_site(self, chosen: Layout | None) -> Site:
        """Return the site for a root in which no layout's folder was found."""
        if chosen is None:
            return Site(ANY_FOLDER, folder="")
        if not chosen.root:
            return Site(chosen, folder="")
        cause = f'has no "{chosen.root[0]}" in the layout {chosen.name}'
        ref = ref_with_deleted(self._root, list(history_folders((chosen,))))
        fix = ref_advice(ref) if ref else "fix --root, or drop --layout"
        raise user_error(cause, fix, self._root)


def _tree_on_disk(root: str) -> Tree:
    if not os.path.isdir(root):
        ref = ref_with_deleted(root, [""])
        raise user_error("is not a folder", ref_advice(ref) if ref else "fix --root", root)
    return Tree(root)


def _tree_in_commit(root: str, commit: Commit) -> Tree:
    if not commit.blobs:
        raise user_error(f"is not a folder in {commit.hash}", "fix --root or --ref", root)
    return commit.outline()
