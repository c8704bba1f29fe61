"""What a step knows about the text that it edits, and the tools that it may use."""

from collections.abc import Callable
from typing import NamedTuple

from transform.core.diagnostics import Findings, located
from transform.core.regexes import Regexes
from transform.core.templates import Templates
from transform.formats.front_matter import Page
from transform.mapping import python_edits
from transform.mapping.declared import Declared
from transform.mapping.documents import Values, meta_of
from transform.mapping.left_out import LineTracker
from transform.mapping.renames import Renames
from transform.mapping.searches import Searches
from transform.mapping.step_schema import DropLines, Fill, Python, Replace, Sections


class StepContext(NamedTuple):
    path: str
    """The path of the source file, or "" for generated text."""
    format_path: str
    """The source or target path, whichever tells the format of the text."""
    shown: str
    """The file that messages about the text name."""
    values: Values
    move: python_edits.ModuleMove
    user_text: Callable[[], str]
    """Returns the target file's text outside managed blocks."""
    lines: LineTracker
    templates: Templates
    regexes: Regexes
    renames: Renames
    searches: Searches
    findings: Findings

    def values_with_page(self, page: Page) -> Values:
        """Return the variables, with `body` and `meta` as the earlier steps have left them."""
        with located(self.shown):
            return self.values | {"body": page.body, "meta": meta_of(self.format_path, page)}

    def record_search(
        self,
        step: Declared[Sections | DropLines | Replace | Fill | Python],
        subject: str,
        *,
        found: bool,
    ) -> None:
        """Record whether this text has something that some file of the rule must have."""
        if not step.value.optional:
            self.searches.record(step.file, step.line(), subject, found=found, shared=step.shared)
