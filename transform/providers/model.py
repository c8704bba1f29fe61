"""What a project tells its agents, in no provider's terms."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from transform.core.files import File
from transform.core.nodes import Value
from transform.formats.hook_keys import REQUEST_KEYS
from transform.providers.profile.schema import Activation, DocumentKind, Profile
from transform.sync.units import Coverage, Place

Fields = dict[str, Value]

PROJECT_DIR = "PROJECT_DIR"
"""The variable for the project's folder, in servers and hooks."""
_DEEDS = "command", "args", *REQUEST_KEYS
_AT_THE_ROOT = re.compile(rf"(?<!\S)(?:\${PROJECT_DIR}/|\./)+")


class Audience(NamedTuple):
    """Whom something is for, and the keys that are for one provider alone."""

    providers: tuple[str, ...] = ()
    own: Mapping[str, Fields] = {}

    def includes(self, profile: Profile) -> bool:
        return (
            not self.providers or profile.is_layout or not profile.names.isdisjoint(self.providers)
        )


EVERYONE = Audience()


class Toolset(NamedTuple):
    """What a subagent may use. With no `allowed`, that is all but `denied`."""

    allowed: tuple[str, ...] | None = None
    denied: tuple[str, ...] = ()
    untranslated: tuple[str, ...] = ()
    """Tools of the source that have no neutral name."""


class Document(NamedTuple):
    """A rule, skill, command or subagent."""

    kind: DocumentKind
    name: str
    path: str
    body: str
    fields: Fields
    audience: Audience = EVERYONE
    folder: str = ""
    """The nested project that it belongs to."""
    place: str = ""
    """The place of the profile in which it was found."""
    activation: Activation = Activation.ALWAYS
    globs: tuple[str, ...] = ()
    tools: Toolset = Toolset()
    head: str = ""
    """The front matter as it was written."""
    files: tuple[tuple[str, File], ...] = ()
    """The other files of a skill, by their path inside it."""

    @property
    def is_on_a_shelf(self) -> bool:
        """And not a block of an instruction file, or a file that settings merely list."""
        return "name}" in self.place

    @property
    def is_always_on(self) -> bool:
        return self.kind is DocumentKind.RULE and self.activation is Activation.ALWAYS

    @property
    def description(self) -> str:
        return str(self.fields.get("description") or "")


class InstructionFile(NamedTuple):
    """Always-on instructions for a folder."""

    path: str
    folder: str
    body: str
    place: str = ""


class Server(NamedTuple):
    name: str
    transport: str
    fields: Fields
    audience: Audience
    origin: Place


class Hook(NamedTuple):
    event: str
    matcher: str
    type: str
    fields: Fields
    audience: Audience
    origin: Place

    @property
    def action(self) -> tuple[str, str]:
        """Equal for two hooks that do the same thing on the same event, however they spell it."""
        does = [self.fields[key] for key in _DEEDS if key in self.fields]
        words = " ".join(map(str, does or [self.fields, self.audience.own])).replace('"', "")
        return self.event, _AT_THE_ROOT.sub("", words)

    @property
    def identity(self) -> tuple[tuple[str, str], frozenset[str], str]:
        """Equal for two hooks that also fire for the same tools, on the same condition."""
        return self.action, frozenset(self.matcher.split("|")), str(self.fields.get("if", ""))


class IgnorePatterns(NamedTuple):
    """Lines in the syntax of .gitignore."""

    text: str
    origin: Place


@dataclass(slots=True)
class AgentConfig:
    """All that was read for one provider."""

    profile: Profile
    texts: list[InstructionFile] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    servers: list[Server] = field(default_factory=list)
    hooks: list[Hook] = field(default_factory=list)
    ignored: list[IgnorePatterns] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
