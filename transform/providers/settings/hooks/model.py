"""A hook in neutral terms, and the keys of a profile that say how an agent stores hooks."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from transform.core.data import TEMPLATES
from transform.core.lazy_regex import lazy_regex
from transform.core.models import Model, Regex, Strings
from transform.core.nodes import Value
from transform.formats.hook_keys import REQUEST_KEYS
from transform.providers.model import PROJECT_DIR, Entry
from transform.providers.profile.schema import FixedKeys, NamedKeys, Profile, SettingsKey, ToolNames
from transform.providers.settings.base import (
    KeyedEntry,
    SettingFormat,
)
from transform.providers.values import as_word, is_true
from transform.sync.units import (
    item_identity,
)

NAME = "hooks"
ROOT = f"${PROJECT_DIR}"
ROOT_VARIABLE = lazy_regex(rf"\${PROJECT_DIR}(?!\w)")
_ROOT_PREFIX = lazy_regex(rf"(?<!\S)(?:\${PROJECT_DIR}/|\$\(git rev-parse --show-toplevel\)/|\./)+")
_ACTION_KEYS = "command", "args", *REQUEST_KEYS


class ToolEvent(Model):
    """The neutral form of an event that an agent has for some of its tools alone."""

    event: str
    """The neutral event."""
    matcher: str
    """The neutral tools, with bars between them."""


class HookFormat(NamedKeys, SettingFormat):
    """A file of hooks."""

    key: Strings = ("hooks",)
    """The path of keys under which the hooks stand. With `*`, each top-level key holds some."""
    shape: Literal["nested", "flat", "list"] = "nested"
    """Hooks are grouped by event and matcher, by event alone, or all in one list."""
    set: FixedKeys = {}
    """Keys and values that the file needs at its top level."""
    events: dict[str, Strings] = {}
    """For each neutral event, the agent's names. The first is written."""
    same_events: Strings = ()
    """The events that the agent has under their neutral names."""
    tool_events: dict[str, ToolEvent] = {}
    """What other agents get for each of its events that is for certain tools."""
    matcher_key: str = "matcher"
    """The key that holds the matcher."""
    pattern_prefix: str = ""
    """What has to stand before a matcher that names several tools."""
    every_tool: str = ""
    """The matcher for all tools, if the agent needs one."""
    named: bool = False
    """Whether each hook needs a name, which is then made up. In one list they always do."""
    event_key: str = "trigger"
    """The key that holds the event, if all hooks stand in one list."""
    action_key: str = "action"
    """The key that holds the command there. With "", that stands in the hook itself."""
    types: dict[str, Strings] = {"command": ("command",)}
    """For each neutral type of hook, the values of `type`. With "" it is left out."""
    per_second: int = 1
    """How many units of the agent's timeout make a second."""
    seconds_below: int = 0
    """The agent takes a timeout under this number for seconds, whatever `per_second` says."""
    root: Strings = (".",)
    """How a command spells the project's folder. The first is written."""
    variables: Regex = ""
    """Matches the names of the variables that only this agent sets for a command."""
    patching_tools: Strings = ()
    """For these neutral tools, a hook's input holds a patch and no `file_path`."""
    exact_matchers: dict[str, Strings] = {}
    """For each event whose matcher is no pattern, the values that it may have."""
    tools: ToolNames | None = None
    """The names of tools in a matcher, if they differ from the agent's other names for them."""
    caveat: str = ""
    """What is lost of every hook that has a matcher."""
    event_caveats: dict[str, str] = {}
    """For each neutral event, how the agent's differs."""
    off_until: str = ""
    """What the user has to do before the agent runs any of these hooks."""
    disabled_by: SettingsKey | None = None
    """A setting that switches all hooks off if it has its `value`."""
    runner: dict[str, str] = {}
    """Files that make the agent run these hooks, each with its name among the templates."""

    @property
    def helper_files(self) -> dict[str, bytes]:
        return {path: (TEMPLATES / name).read_bytes() for path, name in self.runner.items()}

    def native_event(self, event: str) -> str | None:
        if event in self.events:
            return self.events[event][0]
        if self.open or event in self.same_events:
            return event
        return None


@dataclass(frozen=True, kw_only=True)
class Hook(KeyedEntry):
    event: str
    matcher: str = field(compare=False)
    type: str
    tools: frozenset[str] = field(init=False)
    """What the matcher names. The order means nothing."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "tools", frozenset(self.matcher.split("|")))

    @property
    def action(self) -> Hashable:
        parts = [self.fields[key] for key in _ACTION_KEYS if key in self.fields]
        if not parts:
            parts = [self.fields, self.audience.own_keys]
        words = " ".join(str(part) for part in parts).replace('"', "")
        return self.event, _ROOT_PREFIX.sub("", words)

    @property
    def identity(self) -> Hashable:
        return self.action, self.tools, str(self.fields.get("if", ""))

    def overlaps(self, other: Entry) -> bool:
        if not isinstance(other, Hook) or not self.matcher or not other.matcher:
            return True
        return not self.tools.isdisjoint(other.tools)

    @property
    def subject(self) -> str:
        return f"a {self.event} hook"

    @property
    def shown(self) -> tuple[str, str]:
        name = f"{self.event} ({self.matcher})" if self.matcher else self.event
        return name, " ".join(str(self.fields[key]) for key in _ACTION_KEYS if key in self.fields)

    @property
    def listed(self) -> list[str]:
        return [f"{self.event} `{self.shown[1]}`"]

    @property
    def label(self) -> str:
        return f"{self.event}-{item_identity(str(self.action))[:6]}"

    @property
    def limits(self) -> dict[str, str]:
        found = {}
        if self.matcher:
            found["matcher"] = "its matcher"
        if "if" in self.fields:
            found["if"] = 'its condition "if"'
        return found

    @property
    def is_on(self) -> bool:
        for keys in (self.fields, *self.audience.own_keys.values()):
            if is_true(keys.get("disabled")) or as_word(keys.get("enabled")) == "false":
                return False
        return True

    @property
    def command_line(self) -> Value:
        return [self.fields.get("command"), self.fields.get("args")]


def hook_formats(profile: Profile) -> tuple[HookFormat, ...]:
    formats: tuple[HookFormat, ...] = getattr(profile, NAME)
    return formats


def tool_names(profile: Profile) -> ToolNames:
    for fmt in hook_formats(profile):
        if fmt.tools is not None:
            return fmt.tools
    return profile.tools
