"""Narrow a search by kind, status and date."""

import re
from typing import NamedTuple

from transform.core.diagnostics import Findings, suggest, user_error
from transform.legacy.store import Condition, Store

_DATE = r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?"


class Filters(NamedTuple):
    kinds: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()
    since: str = ""
    until: str = ""

    def condition(self) -> Condition:
        """A kind is that of a folder, in the singular or plural, or a document's own type."""
        for date in filter(None, (self.since, self.until)):
            if not re.fullmatch(_DATE, date):
                raise user_error(f'"{date}" is not a date', "write YYYY-MM-DD, YYYY-MM or YYYY")
        kinds = tuple(form for kind in self.kinds for form in _forms(kind))
        statuses = tuple(map(str.lower, self.statuses))
        parts = [
            Condition(f"(kind IN ({_slots(kinds)}) OR type IN ({_slots(kinds)}))", kinds * 2),
            Condition(f"status IN ({_slots(statuses)})", statuses),
            Condition("date >= ?", (self.since,) if self.since else ()),
            # "~" sorts after any day, so that a month or a year counts to its end.
            Condition("date BETWEEN '0' AND ?", (f"{self.until}~",) if self.until else ()),
        ]
        sql = " AND ".join(part.sql for part in parts if part.values) or "1"
        return Condition(sql, tuple(value for part in parts for value in part.values))

    def report_unknown(self, store: Store, findings: Findings) -> None:
        """What a filter cannot know must not pass for an empty result."""
        if (self.since or self.until) and (undated := store.undated()):
            cause = f"files with no readable date are left out ({undated:,})"
            findings.note("filter", cause, "write dates as YYYY-MM-DD")
        kinds = {*store.tally("kind"), *store.tally("type")} if self.kinds else set()
        statuses = set(store.tally("status")) if self.statuses else set()
        for what, given, known in ("kind", self.kinds, kinds), ("status", self.statuses, statuses):
            for value in (value for value in given if known.isdisjoint(_forms(value))):
                cause = f'no document has the {what} "{value}"'
                findings.warn("filter", cause, suggest(value.lower(), known), subject=value)


def _forms(kind: str) -> tuple[str, str]:
    return kind.lower(), f"{kind.lower()}s"


def _slots(values: tuple[str, ...]) -> str:
    return ", ".join("?" * len(values))
