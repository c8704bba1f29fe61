"""The keys of a provider's profile. One profile serves both reading and writing."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from transform.core.models import InvalidValue, Model, Regex, Strings, listed
from transform.core.nodes import Value
from transform.formats import structured

FixedKeys = dict[str, Any]
"""Keys with the values that they must have."""
MANUAL = "disable-model-invocation"
"""The field of a skill that only the user may start."""


class Activation(StrEnum):
    ALWAYS = "always"
    SCOPED = "scoped"
    AUTO = "auto"
    MANUAL = "manual"


class DocumentKind(StrEnum):
    """The kinds of document, named as a profile names them."""

    SKILL = "skills"
    COMMAND = "commands"
    SUBAGENT = "subagents"
    RULE = "rules"  # read last, since a folder of rules may hold the folders of the others

    @property
    def noun(self) -> str:
        return self.value[:-1]


class RequiredSetting(Model):
    """A value that the agent needs in one of its settings files."""

    file: str
    key: Strings
    value: Any = None
    when: str = ""
    """Only if the agent would otherwise also load this folder."""
    seed: bool = False


class Section(Model):
    path: str = ""
    """Where we write. Without it the kind is only read."""
    also: Strings = ()
    """Other places of the provider's own, old ones included. They are read, never written."""
    loads: Strings = ()
    """Places of other providers that the agent loads as well."""

    @cached_property
    def own_places(self) -> tuple[str, ...]:
        return (self.path, *self.also) if self.path else self.also

    @cached_property
    def places(self) -> tuple[str, ...]:
        return (*self.own_places, *self.loads)


class KeyedSection(Section):
    keys: Strings = ()
    """The neutral keys that the agent honours under the same name."""
    renames: dict[str, str] = {}
    """Neutral key: the agent's name for it."""
    aliases: dict[str, str] = {}
    """Another spelling that is read: the neutral key."""
    open: bool = False
    """Keys that are not listed are kept as well."""

    @cached_property
    def written_as(self) -> Mapping[str, str]:
        return {key: key for key in self.keys} | self.renames

    def takes(self, key: str) -> bool:
        return self.open or key in self.written_as

    @cached_property
    def read_as(self) -> Mapping[str, str]:
        spellings = {native: key for key, native in self.written_as.items()} | self.aliases
        return {native.lower(): key for native, key in spellings.items()}


class InstructionFormat(Section):
    imports: str = ""
    """How the agent's file pulls in another, with <x> for its path."""
    listed_in: RequiredSetting | None = None
    nested: bool = True
    first_only: bool = False
    """The agent takes the first that exists of `also` and `path`, and no other."""
    limit: int = 0
    """Bytes, of all the files from the root down to a folder together."""


class Placeholders(Model):
    """Spellings, with <x> for the part that varies. The first is written."""

    all: Strings = ()
    nth: Strings = ()
    named: Strings = ()
    shell: Strings = ()
    file: Strings = ()
    editor: Strings = ()
    """What only an editor fills in, such as the selection."""
    first: int = 0
    """The number of the first argument."""
    escape: str = ""
    """Put before a numbered placeholder, it makes it plain text."""


class ToolAccess(Model):
    """How a subagent's tools are restricted."""

    allow: str = ""
    deny: str = ""
    style: Literal["list", "comma", "permissions"] = "list"
    read_only: FixedKeys = {}
    enforced: bool = True
    """Without it, `read_only` is read as what its author meant, and never relied on."""

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset({self.allow, self.deny, *self.read_only} - {""})


class ManualFile(Model):
    """A file inside a skill that keeps the agent from starting it unasked."""

    path: str
    content: FixedKeys

    @cached_property
    def written(self) -> bytes:
        return structured.rewrite(self.path, "", self.content).encode()


def _has_name(place: str) -> str:
    if place and place.count("/{name}") + place.count("/{**name}") != 1:
        raise InvalidValue(f'"{place}" does not say where the name goes', "write folder/{name}.md")
    return place


_Place = Annotated[str, AfterValidator(_has_name)]
_Places = Annotated[tuple[_Place, ...], BeforeValidator(listed)]


class DocumentFormat(KeyedSection):
    """Rules, skills, commands or subagents. `{**name}` in a place allows folders."""

    path: _Place = ""
    also: _Places = ()
    loads: _Places = ()
    body: str = "prompt"
    """The key that holds the text, in a file that is not Markdown."""
    header: Literal["yaml", "lines", "none"] = "yaml"
    requires: Strings = ()
    set: FixedKeys = {}
    limit: int = 0
    """Characters of the text."""
    modes: dict[Activation, Annotated[tuple[FixedKeys, ...], BeforeValidator(listed)]] = {}
    """The front matter of each activation that exists. Of several, the first that fits is used."""
    globs: str = ""
    globs_style: Literal["list", "comma"] = "list"
    named: tuple[Activation, ...] = ()
    """The activations whose front matter also holds the rule's name."""
    narrowing: Strings = ()
    """The agent's own keys that limit a rule. With one, the rule needs a file of its own."""
    private: FixedKeys = {}
    """Front matter of a document that is one person's."""
    otherwise: Literal["index", "skill"] = "index"
    """What becomes of a rule whose activation the agent lacks."""
    listed_in: RequiredSetting | None = None
    root_link: str = ""
    root_import: str = ""
    """How the agent alone links to, or includes, the file <x> from the project's root."""
    placeholders: Placeholders = Placeholders.model_construct()
    access: ToolAccess = ToolAccess.model_construct()
    manual_file: ManualFile | None = None

    @property
    def has_manual_skills(self) -> bool:
        return MANUAL in self.written_as or self.manual_file is not None


class VariableKeys(Model):
    """Keys that name an environment variable, for an agent that expands none."""

    env: str
    headers: str
    bearer: str


class McpFormat(KeyedSection):
    key: Strings = ("mcpServers",)
    transports: dict[str, Strings] = {"stdio": ("",), "http": ("",), "sse": ("",)}
    """The value of `type` for each that exists; "" leaves the key out."""
    variable: Strings = ()
    default: str = ""
    """A variable <x> with the fallback <y>."""
    constants: dict[str, Strings] = {}
    """The agent's own spelling of variables such as PROJECT_DIR."""
    understands: Regex = ""
    """References that only this agent resolves."""
    executes: Regex = ""
    """Text in a value that the agent would run as a command."""
    by_name: VariableKeys | None = None
    joined_command: bool = False
    switch: Literal["", "enabled", "disabled"] = ""


class ToolNames(Model):
    names: dict[str, Strings] = {}
    """Neutral name: the agent's names. Without any, the agent uses the neutral names."""
    aliases: dict[str, Strings] = {}
    """Another name that is read: the neutral names."""
    sets: Strings = ()
    """Groups of built-in tools whose members are named like those of a server."""
    mcp: str = ""
    """The tool <y> of the server <x>."""


class HookFormat(KeyedSection):
    key: Strings = ("hooks",)
    shape: Literal["nested", "flat", "list"] = "nested"
    set: FixedKeys = {}
    events: dict[str, Strings] = {}
    """Neutral event: the agent's names for it."""
    same_events: Strings = ()
    """Events that need no translation."""
    types: dict[str, Strings] = {"command": ("command",)}
    per_second: int = 1
    root: Strings = (".",)
    """How a command spells the project's folder."""
    tools: ToolNames | None = None
    caveat: str = ""
    """What is lost of every hook with a matcher."""


class IgnoreFormat(Section):
    key: Strings = ()
    """With it the patterns are entries of a settings file, and not lines."""
    entry: str = "<x>"
    value: str = ""
    """With it each pattern is a key with this value, and its `*` also matches `/`."""


class Profile(Model):
    name: str = ""
    file: str = ""
    title: str
    docs: str = ""
    confirmed: Strings = ()
    """The kinds that were checked against the vendor's documentation or program."""
    role: Literal["agent", "package", "layout"] = "agent"
    """No agent loads a layout, and a package is loaded only once it is installed."""
    kin: Strings = ()
    """Providers whose own keys and documents are for this one too."""
    calls: dict[str, str] = {}
    """What a layout calls a provider: our name for it."""
    signs: Strings = ()
    """Files and folders that show that a project uses the provider."""
    never_loaded: Strings = ()
    """Places that look as if the agent loaded them."""
    left_behind: Strings = ()
    """Its files that have no neutral form. They are listed, and not converted."""
    unread: dict[str, Strings] = {}
    """Likewise, by file, the keys that define content or name a place for it."""
    models: Regex = ""
    tools: ToolNames = ToolNames.model_construct()
    settings: tuple[RequiredSetting, ...] = ()
    instructions: InstructionFormat | None = None
    rules: DocumentFormat | None = None
    skills: DocumentFormat | None = None
    commands: DocumentFormat | None = None
    subagents: DocumentFormat | None = None
    mcp: Annotated[tuple[McpFormat, ...], BeforeValidator(listed)] = ()
    hooks: HookFormat | None = None
    ignore: IgnoreFormat | None = None

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({self.name, *self.kin})

    @property
    def is_layout(self) -> bool:
        return self.role == "layout"

    @property
    def is_writable(self) -> bool:
        return any(fmt and fmt.path for fmt in (self.instructions, self.rules, self.skills))

    def __eq__(self, other: object) -> bool:
        return self is other  # each is loaded once, and comparing every key is slow

    def documents(self, kind: DocumentKind) -> DocumentFormat | None:
        documents: DocumentFormat | None = getattr(self, kind)
        return documents

    def own(self, sections: Mapping[str, Mapping[str, Value]]) -> dict[str, Value]:
        """The keys meant for this provider, out of those for each."""
        mine = (keys for name, keys in sections.items() if name in self.names)
        return {key: value for keys in mine for key, value in keys.items()}
