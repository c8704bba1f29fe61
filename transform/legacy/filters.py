"""Narrow a search by kind, status and date."""

import re
from typing import NamedTuple

from transform.core.diagnostics import Findings, suggest, user_error
from transform.legacy.store import Condition, Store

_DATE = r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?"


class Filters(NamedTuple):
    kinds: tuple[str, ...] = ()
    """Each is the kind of a folder, in the singular or plural, or a document's own type."""
    statuses: tuple[str, ...] = ()
    since: str = ""
    until: str = ""

    def condition(self) -> Condition:
        """Return the SQL condition for the files that pass all filters."""
        clauses = []
        values = []
        if self.kinds:
            kinds = []
            for kind in self.kinds:
                kinds += _singular_and_plural(kind)
            placeholders = _placeholders(len(kinds))
            clauses.append(f"(kind IN ({placeholders}) OR type IN ({placeholders}))")
            values += kinds + kinds
        if self.statuses:
            clauses.append(f"status IN ({_placeholders(len(self.statuses))})")
            values += [status.lower() for status in self.statuses]
        if self.since:
            _check_date(self.since)
            clauses.append("date >= ?")
            values.append(self.since)
        if self.until:
            _check_date(self.until)
            clauses.append("date BETWEEN '0' AND ?")
            # "~" sorts after any day, so that a month or a year counts to its end.
            values.append(f"{self.until}~")
        return Condition(" AND ".join(clauses) or "1", tuple(values))

    def report_unknown(self, store: Store, findings: Findings) -> None:
        """Report undated files and unknown values, which would else look like a lack of hits."""
        if self.since or self.until:
            undated = store.count_undated()
            if undated:
                cause = f"files with no readable date are left out ({undated:,})"
                findings.note("filter", cause, "write dates as YYYY-MM-DD")
        if self.kinds:
            known_kinds = {*store.count_by("kind"), *store.count_by("type")}
            for kind in self.kinds:
                if known_kinds.isdisjoint(_singular_and_plural(kind)):
                    _warn_of_unknown("kind", kind, known_kinds, findings)
        if self.statuses:
            known_statuses = set(store.count_by("status"))
            for status in self.statuses:
                if status.lower() not in known_statuses:
                    _warn_of_unknown("status", status, known_statuses, findings)


def _check_date(date: str) -> None:
    if not re.fullmatch(_DATE, date):
        raise user_error(f'"{date}" is not a date', "write YYYY-MM-DD, YYYY-MM or YYYY")


def _warn_of_unknown(field: str, value: str, known: set[str], findings: Findings) -> None:
    cause = f'no document has the {field} "{value}"'
    findings.warn("filter", cause, suggest(value.lower(), known), subject=value)


def _singular_and_plural(word: str) -> list[str]:
    return [word.lower(), f"{word.lower()}s"]


def _placeholders(count: int) -> str:
    return ", ".join(["?"] * count)
