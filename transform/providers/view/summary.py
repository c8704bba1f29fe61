"""An agent's view in plain records, which `transform inspect` prints."""

from dataclasses import dataclass

from transform.core.secrets import mask
from transform.providers.model import Document, Entry
from transform.providers.profile.schema import Activation, DocumentKind
from transform.providers.view.model import AgentView, LoadedText, is_within
from transform.sync.agents import estimate_tokens
from transform.sync.units import Place


@dataclass(frozen=True, slots=True)
class InspectedText:
    """An instruction file, a file that one imports, or the text of a rule."""

    path: str
    text: str
    bytes: int
    folder: str
    imported_by: str
    needs_start: bool


@dataclass(frozen=True, slots=True)
class InspectedDocument:
    name: str
    path: str
    description: str
    activation: Activation
    globs: tuple[str, ...]
    folder: str
    """The subfolder in which it applies, if that is not where the agent starts."""
    allowed_tools: tuple[str, ...] | None
    denied_tools: tuple[str, ...]
    editor_only: bool


@dataclass(frozen=True, slots=True)
class InspectedSetting:
    name: str
    path: str
    detail: str
    is_on: bool
    editor_only: bool
    caveat: str


@dataclass(frozen=True, slots=True)
class Inspection:
    """All that one agent loads. It shows no credential."""

    agent: str
    title: str
    start: str
    always_on: tuple[InspectedText, ...]
    nested: tuple[InspectedText, ...]
    path: str
    brought_in: tuple[InspectedText, ...]
    """What the agent adds when it works on the file at `path`."""
    documents: dict[str, tuple[InspectedDocument, ...]]
    """The rules, skills, commands and subagents, under those words."""
    settings: dict[str, tuple[InspectedSetting, ...]]
    skipped: dict[str, str]
    """The files that it passes over, each with the reason."""
    unconfirmed: tuple[str, ...]
    """Those kinds among all this that nobody has confirmed the agent to load."""

    @property
    def always_on_bytes(self) -> int:
        return sum(text.bytes for text in self.always_on)

    @property
    def always_on_tokens(self) -> int:
        return estimate_tokens(self.always_on_bytes)


def summarize(view: AgentView, path: str = "") -> Inspection:
    documents = {
        kind.value: tuple(_document(view, document) for document in view.of_kind(kind))
        for kind in DocumentKind
    }
    settings = {
        kind: tuple(_setting(view, entry) for entry in entries)
        for kind, entries in view.settings.items()
    }
    found = {"instructions": view.texts, **documents, **settings}
    return Inspection(
        agent=view.agent.name,
        title=view.agent.title,
        start=view.start,
        always_on=tuple(_text(view, text) for text in view.always_on),
        nested=tuple(_text(view, text) for text in view.texts if text.folder),
        path=path,
        brought_in=tuple(_text(view, text) for text in view.brought_in_by(path)) if path else (),
        documents=documents,
        settings=settings,
        skipped=view.skipped,
        unconfirmed=tuple(
            kind for kind, items in found.items() if items and not view.agent.is_confirmed(kind)
        ),
    )


def _text(view: AgentView, loaded: LoadedText) -> InspectedText:
    return InspectedText(
        path=loaded.path,
        text=mask(loaded.text),
        bytes=len(view.as_sent(loaded.text).encode()),
        folder=loaded.folder,
        imported_by=loaded.imported_by,
        needs_start=loaded.needs_start,
    )


def _document(view: AgentView, document: Document) -> InspectedDocument:
    tools = document.tools
    return InspectedDocument(
        name=document.name,
        path=document.path,
        description=mask(document.description),
        activation=document.activation,
        globs=document.globs,
        folder="" if is_within(view.start, document.project) else document.project,
        allowed_tools=None if tools.allowed is None else tools.allowed + tools.untranslated,
        denied_tools=tools.denied,
        editor_only=Place(document.path) in view.editor_only,
    )


def _setting(view: AgentView, entry: Entry) -> InspectedSetting:
    name, detail = entry.shown
    return InspectedSetting(
        name=name,
        path=entry.place.path,
        detail=mask(detail),
        is_on=entry.is_on,
        editor_only=entry.place in view.editor_only,
        caveat=view.caveats.get(entry.place, ""),
    )
