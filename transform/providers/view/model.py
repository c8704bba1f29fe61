"""What one agent loads."""

from dataclasses import dataclass, field
from typing import NamedTuple

from transform.formats.markdown import without_block_comments
from transform.providers.documents import globs
from transform.providers.model import Document, Entry
from transform.providers.profile.schema import Activation, DocumentKind, Profile
from transform.sync.units import Place


class LoadedText(NamedTuple):
    """An instruction file, or a file that one imports."""

    path: str
    text: str
    folder: str = ""
    """The folder in which it applies. That is "" for a text that the agent has from the start."""
    imported_by: str = ""
    needs_start: bool = False
    """Whether the agent loads it only if it is started in that folder."""


@dataclass(slots=True)
class AgentView:
    """All that an agent loads when it is started in the folder `start`.

    The activation of each document says when this agent loads it: `auto` if the model is offered
    it, and `manual` if only the user can start it.
    """

    agent: Profile
    start: str = ""
    texts: list[LoadedText] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    settings: dict[str, list[Entry]] = field(default_factory=dict)
    """The entries of each kind of setting, by the kind's name."""
    skipped: dict[str, str] = field(default_factory=dict)
    """The files that the agent passes over, each with the reason."""
    editor_only: set[Place] = field(default_factory=set)
    """The documents and settings here that only the vendor's editor loads, and not its CLI."""
    confined_by: str = ""
    """The settings file that keeps it from the instructions above its start folder, if any does."""
    caveats: dict[Place, str] = field(default_factory=dict)
    """For a setting that does not do all that it says, how it falls short."""

    def of_kind(self, kind: DocumentKind) -> list[Document]:
        return [document for document in self.documents if document.kind is kind]

    @property
    def always_on(self) -> list[LoadedText]:
        """The instructions and rules that the agent has from the start, in order."""
        return self._texts_in("")

    def as_sent(self, text: str) -> str:
        """Return what the model gets of an instruction file or of a rule."""
        fmt = self.agent.instructions
        if not (fmt and fmt.strips_comments):
            return text
        stripped = without_block_comments(text)
        return text if stripped == text else f"{stripped.strip()}\n"

    def brought_in_by(self, path: str) -> list[LoadedText]:
        """Return the instructions and rules that the agent adds when it works on this file."""
        folders = {text.folder for text in self.texts} | {rule.project for rule in self.documents}
        found = []
        for folder in sorted(folders):
            if folder and is_within(path, folder):
                found += self._texts_in(folder)
        for document in self.documents:
            is_a_rule = document.kind is DocumentKind.RULE
            if is_a_rule and document.activation is Activation.SCOPED and _covers(document, path):
                found.append(LoadedText(document.path, document.body, document.project))
        return found

    def _texts_in(self, folder: str) -> list[LoadedText]:
        found = [text for text in self.texts if text.folder == folder and not text.needs_start]
        for rule in self.documents:
            applies_in = "" if is_within(self.start, rule.project) else rule.project
            if rule.is_always_on and applies_in == folder:
                found.append(LoadedText(rule.path, rule.body, folder))
        return found


def is_within(path: str, folder: str) -> bool:
    """Whether a path is this folder, or lies below it."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def _covers(rule: Document, path: str) -> bool:
    if not is_within(path, rule.project):
        return False
    return globs.matches(rule.globs, path[len(rule.project) :].lstrip("/"))
