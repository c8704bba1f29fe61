"""The results of searching and of indexing."""

import json
from bisect import bisect_right
from collections.abc import Callable
from typing import Literal, NamedTuple

from transform.core.diagnostics import Diagnostic


def citation(path: str, first_line: int, last_line: int) -> str:
    if first_line == last_line:
        return f"{path}:{first_line}"
    return f"{path}:{first_line}-{last_line}"


def in_commit(commit: str, path: str) -> str:
    """Return the name by which git knows a file of a commit. With no commit, it is the path."""
    return f"{commit}:{path}" if commit else path


class Hit(NamedTuple):
    """A hit is the best passage of a file that matches a query."""

    path: str
    start_line: int
    end_line: int
    headings: tuple[str, ...]
    """These are the headings above the passage or, in YAML and JSON, the keys."""
    snippet: str
    """This is text of the cited lines, unchanged except that credentials are masked."""
    marks: tuple[tuple[int, int], ...]
    """Each mark is the start and end of a term in the snippet."""
    kind: str
    type: str
    status: str
    date: str
    score: float
    commit: str = ""
    """If a commit was searched, this is its hash, and the path starts at the repository's top."""

    @property
    def citation(self) -> str:
        return citation(in_commit(self.commit, self.path), self.start_line, self.end_line)


class Doubt(NamedTuple):
    """A doubt is a reason to think that the hits do not answer the query."""

    reason: Literal["few-terms", "language"]
    message: str
    missing: tuple[str, ...]
    """The first hit lacks these parts of the query."""


class Results(NamedTuple):
    hits: tuple[Hit, ...]
    """There is one hit for each file, and the best comes first."""
    omitted: int = 0
    """This many more hits did not fit the budget."""
    diagnostics: tuple[Diagnostic, ...] = ()
    doubt: Doubt | None = None
    try_ref: str = ""
    """After a miss, this is a commit that has documents which were deleted since."""

    def json(self) -> str:
        """Return the hits as JSON, on one line, since agents pay for white space."""
        report: dict[str, object] = {}
        if self.doubt:
            report["doubt"] = self.doubt._asdict()
        if self.try_ref:
            report["try_ref"] = self.try_ref
        report["hits"] = [hit._asdict() for hit in self.hits]
        report["omitted"] = self.omitted
        return json.dumps(report, ensure_ascii=False) + "\n"

    def within(self, budget: int | None, render: Callable[["Results"], str]) -> "Results":
        """Return the results with as many hits as can be rendered in `budget` bytes."""
        if budget is None:
            return self

        def rendered_size(count: int) -> int:
            text = render(self._keep_first(count))
            return len(text.encode(errors="backslashreplace"))

        if rendered_size(0) > budget:
            return Results((), omitted=len(self.hits), diagnostics=self.diagnostics)
        counts = range(1, len(self.hits) + 1)
        fitting = bisect_right(counts, budget, key=rendered_size)
        return self._keep_first(fitting)

    def _keep_first(self, count: int) -> "Results":
        return self._replace(hits=self.hits[:count], omitted=len(self.hits) - count)


class Index(NamedTuple):
    """This describes what a search index covers."""

    location: str
    layouts: dict[str, str]
    """This maps each covered folder to the name of its layout."""
    files: int
    updated: int
    """This many files had to be read just now."""
    kinds: dict[str, int]
    statuses: dict[str, int]
    left_out: dict[str, str]
    """This maps each path that only `--all` covers to its role, "runtime" or "current"."""
    diagnostics: tuple[Diagnostic, ...] = ()

    def json(self) -> str:
        report = self._asdict()
        del report["diagnostics"]
        return json.dumps(report, ensure_ascii=False, indent=2) + "\n"
