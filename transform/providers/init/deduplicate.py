"""Make one text or document out of the versions that several agents have."""

from collections.abc import Iterator
from itertools import pairwise

from transform.formats import markdown
from transform.providers.documents import globs, instruction_text
from transform.providers.documents.placeholders import translated
from transform.providers.losses import ignore_loss
from transform.providers.model import Audience, Document
from transform.providers.profile.schema import Activation, DocumentKind, Profile
from transform.providers.tools import write_toolset


class SeenText:
    """What the always-on text of a folder says so far."""

    def __init__(self) -> None:
        self._paragraphs: set[str] = set()
        self._passages: set[str] = set()
        self.paths: list[str] = []

    def add(self, text: str, path: str) -> None:
        self.paths.append(path)
        self._paragraphs.update(map(_plain, instruction_text.paragraphs(text)))
        self._passages |= instruction_text.passages(text)

    def rest_of(self, text: str) -> str:
        """The text without what is already said. A heading goes only with all below it."""
        if not self._paragraphs:
            return text
        sections = [instruction_text.paragraphs(section) for section in _sections(text)]
        kept = [paragraph for section in sections for paragraph in self._new_in(section)]
        if len(kept) == sum(map(len, sections)):
            return text
        return "\n\n".join(kept) + "\n" if any(not _is_heading(p) for p in kept) else ""

    def _new_in(self, section: list[str]) -> list[str]:
        """A repeated paragraph stays where its heading or lead-in gives it another meaning."""
        if self._paragraphs.issuperset(map(_plain, section)):
            return []
        if section[0].startswith("##") and _plain(section[0]) not in self._paragraphs:
            return section
        new = (group for group in _with_lead_ins(section) if not self._repeats(group))
        return [paragraph for group in new for paragraph in group]

    def _repeats(self, group: list[str]) -> bool:
        plain = set(map(_plain, group))
        return plain <= self._paragraphs and not plain.isdisjoint(self._passages)


def _with_lead_ins(paragraphs: list[str]) -> list[list[str]]:
    """A paragraph that ends in a colon belongs to the next."""
    groups: list[list[str]] = []
    for paragraph in paragraphs:
        if groups and groups[-1][-1].rstrip("*_").endswith(":"):
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    return groups


def _sections(text: str) -> Iterator[str]:
    starts = [0, *(section.start for section in markdown.sections(text)), len(text)]
    return (text[start:end] for start, end in pairwise(starts))


def _is_heading(paragraph: str) -> bool:
    return paragraph.startswith("#") and "\n" not in paragraph


def _plain(text: str) -> str:
    return " ".join(text.split())


def substance(document: Document, profile: Profile, neutral: Profile) -> object:
    """Equal for two documents that tell an agent the same at the same time."""
    body = document.body
    if document.kind is DocumentKind.COMMAND and profile.commands and neutral.commands:
        syntaxes = profile.commands.placeholders, neutral.commands.placeholders
        body = translated(body, *syntaxes, lambda path: True, ignore_loss)
    mode = document.activation
    scope = frozenset(globs.expanded(document.globs) if mode is Activation.SCOPED else ())
    if not scope.isdisjoint(globs.EVERYTHING) and not any(glob.startswith("!") for glob in scope):
        mode, scope = Activation.ALWAYS, frozenset()
    files = tuple((name, file.data) for name, file in document.files)
    return document.kind, document.folder, mode, scope, files, _plain(body)


def with_keys_of(first: Document, other: Document, profile: Profile) -> Document:
    """`first`, with what another agent's version says differently kept for that agent."""
    fmt = profile.documents(other.kind)
    spelled = fmt.written_as if fmt else {}
    own = {
        spelled.get(key, key): value
        for key, value in other.fields.items()
        if first.fields.get(key, value) != value and key != "name"
    }
    if fmt and other.tools != first.tools:
        own |= write_toolset(other.tools, fmt.access, profile.tools, ignore_loss)
    own |= profile.own(other.audience.own)
    sections = {**first.audience.own, **({profile.name: own} if own else {})}
    return first._replace(
        fields=first.fields | {k: v for k, v in other.fields.items() if k not in first.fields},
        audience=Audience(first.audience.providers, sections),
    )
