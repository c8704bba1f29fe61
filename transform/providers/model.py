"""What a project tells its agents, in no provider's terms."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from transform.core.codes import LossCode
from transform.core.files import File
from transform.core.loss_ids import LossId, id_part
from transform.core.nodes import Value
from transform.core.paths import join
from transform.providers.profile.schema import Activation, DocumentKind, Profile
from transform.sync.units import Coverage, Place

Fields = dict[str, Value]

PROJECT_DIR = "PROJECT_DIR"
"""The variable for the project's folder, in servers and hooks."""
_LABELS = frozenset(
    {
        "name",
        "displayName",
        "description",
        "argument-hint",
        "color",
        "icon",
        "license",
        "metadata",
        "version",
    }
)
PERMISSION_MODE = "permissionMode"


class Item(NamedTuple):
    """One thing of the source: a whole file, or one of the things that a file defines."""

    path: str
    part: str = ""
    """What the id of a loss calls it within its file."""
    subject: str = ""
    """What a message calls it within its file, such as `the server "wiki"`."""

    def loss_id(self, code: LossCode, agents: Sequence[str], names: Iterable[str] = ()) -> LossId:
        parts = [join(self.part, name) for name in names] or [self.part]
        written = tuple(id_part(part) for part in parts if part)
        return LossId(code, tuple(agents), self.path, written)


class Audience(NamedTuple):
    """Whom something is for."""

    providers: tuple[str, ...] = ()
    """With none, it is for all."""
    own_keys: Mapping[str, Fields] = {}
    """The keys that have no neutral form, by the provider that understands them."""

    def includes(self, profile: Profile) -> bool:
        return not self.providers or profile.is_among(self.providers)

    def keys_for(self, profile: Profile) -> Fields:
        """Return those of the own keys that this provider honours."""
        found: Fields = {}
        for provider, keys in self.own_keys.items():
            if provider in profile.answers_to:
                found.update(keys)
        return found


EVERYONE = Audience()


class Toolset(NamedTuple):
    """The tools that a subagent may use. With no `allowed`, that is all but `denied`."""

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
    project: str = ""
    """The folder of the nested project that it belongs to."""
    found_at: str = ""
    """The path or path template of the profile that led to it."""
    activation: Activation = Activation.ALWAYS
    globs: tuple[str, ...] = ()
    tools: Toolset = Toolset()
    head: str = ""
    """The front matter as it was written."""
    files: tuple[tuple[str, File], ...] = ()
    """The other files of a skill, by their path inside it."""
    is_whole_file: bool = True
    """False for one of several that a settings file or an instruction file defines."""

    @property
    def has_own_file(self) -> bool:
        """False for a block of an instruction file, and for a file that settings merely list."""
        return "name}" in self.found_at

    @property
    def item(self) -> Item:
        if self.is_whole_file:
            return Item(self.path)
        return Item(self.path, self.name, f'the {self.kind.noun} "{self.name}"')

    @property
    def is_always_on(self) -> bool:
        return self.kind is DocumentKind.RULE and self.activation is Activation.ALWAYS

    @property
    def acting_fields(self) -> Fields:
        """The keys that may change what the agent does, and not only how it shows the document."""
        return {key: value for key, value in self.fields.items() if key not in _LABELS}

    @property
    def only_plans(self) -> bool:
        """Whether a subagent is in a mode in which it changes nothing, whatever tools it has."""
        return self.fields.get(PERMISSION_MODE) == "plan"

    @property
    def description(self) -> str:
        return str(self.fields.get("description") or "")


class InstructionFile(NamedTuple):
    """The always-on instructions for one project."""

    path: str
    project: str
    body: str
    found_at: str = ""
    """The path of the profile that led to it."""

    def as_rule(self, name: str = "instructions") -> Document:
        return Document(DocumentKind.RULE, name, self.path, self.body, {}, project=self.project)


class Access(Enum):
    """What a setting does to an agent's rights."""

    NONE = auto()
    GRANTS = auto()
    LIMITS = auto()
    CONNECTS = auto()
    """It lets the agent send data to another machine."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One setting, such as a server or a hook. Each kind of setting has its own subclass."""

    place: Place
    """The key, list item or file that it was read from."""
    audience: Audience = EVERYONE

    @property
    def identity(self) -> Hashable:
        """Equal for two entries that are versions of one setting, whichever agent has them."""
        raise NotImplementedError

    @property
    def action(self) -> Hashable:
        """Equal for two entries that do the same, even if they do it at different times."""
        return self.identity

    def overlaps(self, other: "Entry") -> bool:
        """Whether it ever acts at the same time as another entry with the same action."""
        return True

    @property
    def subject(self) -> str:
        """What a message calls it, such as `the server "wiki"`."""
        return ""

    @property
    def shown(self) -> tuple[str, str]:
        """Its name in a list, and what it does."""
        return str(self.identity), ""

    @property
    def listed(self) -> list[str]:
        """What stands for it in a list of things that an agent gains."""
        return [self.shown[0]]

    @property
    def access(self) -> Access:
        return Access.NONE

    def is_implied_by(self, other: "Entry") -> bool:
        """Whether an agent that has the other one gains or loses nothing with this."""
        return False

    @property
    def label(self) -> str:
        """What the id of a loss calls it."""
        return ""

    @property
    def item(self) -> Item:
        return Item(self.place.path, self.label, self.subject)

    @property
    def is_on(self) -> bool:
        return True

    @property
    def limits(self) -> dict[str, str]:
        """The keys that switch it off or narrow it, each in words. A copy must have them all."""
        return {}

    @property
    def weakness(self) -> str:
        """Why a limit does not hold in full, where it stands."""
        return ""

    @property
    def command_line(self) -> Value:
        """What it has the agent run, if anything. The scripts that this names are checked."""
        return None

    @property
    def source_paths(self) -> tuple[str, ...]:
        return (self.place.path,)


@dataclass(slots=True)
class AgentConfig:
    """All that was read for one provider."""

    profile: Profile
    instructions: list[InstructionFile] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    settings: dict[str, list[Entry]] = field(default_factory=dict)
    """The entries of each kind of setting, by the kind's name."""
    coverage: Coverage = field(default_factory=Coverage)
