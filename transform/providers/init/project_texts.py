"""The always-on texts of the root, or of one subfolder: the shared one, and each agent's own."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from transform.core.paths import join, parent
from transform.providers.documents.instruction_text import INDEX_BLOCK
from transform.providers.init.own_texts import OwnText
from transform.providers.init.passages import Outline, Said, TextPassage
from transform.providers.init.state import InitState
from transform.providers.init.versions import applies_always
from transform.providers.model import Document
from transform.providers.profile.schema import Profile
from transform.providers.view.model import AgentView

STARTER_TEXT = "# Instructions for coding agents\n"


class Relink(Protocol):
    def __call__(self, text: OwnText, part: str, path: str) -> str:
        """Return a part of a text with its links as they have to be in the file at `path`."""


class ProjectTexts:
    def __init__(
        self,
        state: InitState,
        folder: str,
        texts: list[OwnText],
        views: Mapping[str, AgentView],
        relink: Relink,
    ) -> None:
        self.state = state
        self.folder = folder
        self.texts = texts
        self.views = {name: view for name, view in views.items() if name in state.choices.targets}
        """What each agent that is written for loads before the run."""
        self.relink = relink
        self.name = join(folder, state.shared_file)
        self.path = state.real_path(state.disk.spelling(self.name))
        """The file that holds the shared text, since `name` may be a link."""
        self.shared = Outline(self.name, state.text(self.path), state.disk.has)
        """The shared text as it is to be."""
        self.rules = [rule for rule in state.existing.documents if self.has_as_a_rule(rule)]
        """The always-on rules of the neutral layout."""
        self._files = {self.name, self.path, *(text.path for text in texts)}

    @property
    def has_shared_text(self) -> bool:
        return bool(self.shared.passages) and self.shared.text != STARTER_TEXT

    def has_as_a_rule(self, rule: Document) -> bool:
        return rule.has_own_file and rule.project == self.folder and applies_always(rule)

    # What the texts say

    def passages_of(self, text: OwnText) -> list[TextPassage]:
        """Return a text's passages, but for those that import another instruction file."""
        outline = text.outline
        return [each for each in outline.passages if self._files.isdisjoint(outline.imports(each))]

    def rule_outlines(self, agents: Sequence[Profile] = ()) -> list[Outline]:
        """Return the always-on rules that are for all, or at least for all of these agents."""
        rules = []
        for rule in self.rules:
            is_for_them = bool(agents) and all(map(rule.audience.includes, agents))
            if is_for_them or not rule.audience.providers:
                rules.append(Outline(rule.path, rule.head + rule.body, self.state.disk.has))
        return rules

    def said(self, agents: Sequence[Profile] = ()) -> Said:
        """Return what agents get from the neutral layout."""
        blocks = [each for each in self.shared.blocks if not each.name.endswith(f"/{INDEX_BLOCK}")]
        in_blocks = [self.shared.with_text(block.body) for block in blocks]
        return Said([self.shared, *in_blocks, *self.rule_outlines(agents)])

    def said_by_others(self, text: OwnText) -> Said:
        """Return what other agents say, as far as that may be shared."""
        others = [
            each for each in self.texts if not any(map(text.owners.__contains__, each.owners))
        ]
        return Said(each.outline for each in others if each.may_move)

    def is_the_shared_text(self, text: OwnText) -> bool:
        is_beside_it = (
            self.state.tree.is_home or parent(self.state.real_path(text.path)) == self.folder
        )
        return is_beside_it and text.outline.text.strip() == self.shared.text.strip()

    # Who loads them

    def loads(self, view: AgentView, path: str) -> bool:
        real_path = self.state.real_path
        return real_path(path) in {real_path(text.path) for text in view.texts}

    def reaches_everyone(self, text: OwnText) -> bool:
        return all(self.loads(view, text.path) for view in self.views.values())

    def is_a_fallback(self, text: OwnText) -> bool:
        """Whether an agent reads it only for want of the shared file."""
        for view in self.views.values():
            fmt = view.agent.instructions
            if fmt and text.path in fmt.fallback and self.loads(view, text.path):
                return True
        return False

    def is_meant_for_everyone(self, text: OwnText) -> bool:
        agents = [view.agent for view in self.views.values()]
        return text.rule is None or all(map(text.rule.audience.includes, agents))

    def has_other_readers(self, text: OwnText) -> bool:
        """Whether an agent would load this file of another's beside the shared one."""
        name = text.path.removeprefix(f"{self.folder}/")
        formats = [view.agent.instructions for view in self.views.values()]
        return any(fmt and name in fmt.loads for fmt in formats)
