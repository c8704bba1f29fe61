"""Find text and settings that an agent would get from two files."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Findings, Severity
from transform.core.tree import Tree
from transform.formats.front_matter import Page
from transform.providers.documents.instruction_text import (
    distinctive_paragraphs,
    on_one_line,
    text_of,
)
from transform.providers.model import Entry
from transform.providers.profile.schema import Profile
from transform.providers.settings import KINDS
from transform.providers.values import without_repeats
from transform.providers.view.model import AgentView


class _Repeat(NamedTuple):
    what: str
    first_path: str
    second_path: str
    severity: Severity = Severity.ERROR


class Repeats:
    """A repeat that hits several agents is reported once."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._agents: dict[_Repeat, list[str]] = defaultdict(list)

    def find_in_texts(self, agent: Profile, paths: Iterable[str]) -> None:
        """Compare files that the agent loads together."""
        paragraphs = {path: self._paragraphs(path) for path in paths}
        first_seen_in: dict[str, str] = {}
        shared: Counter[tuple[str, str]] = Counter()
        for path, found in paragraphs.items():
            for paragraph in found:
                earlier = first_seen_in.setdefault(paragraph, path)
                is_import = paragraph.startswith("@")
                if earlier != path and not is_import:
                    shared[earlier, path] += 1
        for pair, count in sorted(shared.items()):
            first, second = sorted(pair)
            shorter = min(len(paragraphs[first]), len(paragraphs[second]))
            if count >= shorter / 2:
                repeat = _Repeat("the same text", first, second)
            else:
                repeat = _Repeat("some paragraphs", first, second, Severity.WARNING)
            self._agents[repeat].append(agent.name)

    def find_in_settings(self, view: AgentView) -> None:
        for kind in KINDS:
            if not kind.adds_up:
                continue
            by_action: dict[Hashable, list[Entry]] = defaultdict(list)
            for entry in view.settings[kind.name]:
                by_action[entry.action].append(entry)
            for entries in by_action.values():
                for one, other in combinations(entries, 2):
                    first, second = sorted([one.place.path, other.place.path])
                    if first != second and one.overlaps(other):
                        repeat = _Repeat(one.subject, first, second)
                        self._agents[repeat].append(view.agent.name)

    def report(self, findings: Findings) -> None:
        fix = 'keep one, or run "transform init", with --prefer if they differ'
        for repeat, agents in self._agents.items():
            whom = ", ".join(without_repeats(agents))
            cause = f"{whom} would get {repeat.what} twice, here and in {repeat.first_path}"
            path = repeat.second_path
            findings.add(Diagnostic(cause, fix, path, severity=repeat.severity, code="twice"))

    def _paragraphs(self, path: str) -> set[str]:
        """Return the paragraphs to compare. A text with only short ones counts as a whole."""
        body = Page.split(text_of(self._tree, path)).body
        if not body.strip():
            return set()
        return distinctive_paragraphs(body) or {on_one_line(body)}
