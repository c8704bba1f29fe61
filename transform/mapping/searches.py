"""Notice when a step finds its heading, text or name in none of its rule's files.

That usually means that the source was reworded, and that the mapping has to follow.
"""

from typing import NamedTuple

from transform.core.diagnostics import Findings


class _Search(NamedTuple):
    file: str
    line: int
    subject: str
    shared: bool


class Searches:
    def __init__(self) -> None:
        self._succeeded: dict[_Search, bool] = {}

    def record(
        self, file: str, line: int, subject: str, *, found: bool, shared: bool = False
    ) -> None:
        """Record whether the step at this line of a mapping found `subject` in one source file.

        For a step that several rules share, a file of any of them is enough.
        """
        search = _Search(file, line, subject, shared)
        self._succeeded[search] = found or self._succeeded.get(search, False)

    def report_failures(self, findings: Findings) -> None:
        for search, succeeded in self._succeeded.items():
            if not succeeded:
                files = "files that this step is used on" if search.shared else "rule's files"
                cause = f"{search.subject} is in none of the {files}"
                findings.error(cause, "correct it, or set optional: true", search.file, search.line)
