"""Notice when a step finds its heading, text or name in none of its rule's files.

That usually means that the source was reworded, and that the mapping has to follow.
"""

from typing import NamedTuple

from transform.core.diagnostics import Findings


class _Search(NamedTuple):
    file: str
    line: int
    subject: str


class Searches:
    def __init__(self) -> None:
        self._succeeded: dict[_Search, bool] = {}

    def record(self, file: str, line: int, subject: str, *, found: bool) -> None:
        """Record whether the step at this line of a mapping found `subject` in one source file."""
        search = _Search(file, line, subject)
        self._succeeded[search] = found or self._succeeded.get(search, False)

    def report_failures(self, findings: Findings) -> None:
        for search, succeeded in self._succeeded.items():
            if not succeeded:
                cause = f"{search.subject} is in none of the rule's files"
                findings.error(cause, "correct it, or set optional: true", search.file, search.line)
