"""A server in neutral terms, and the keys of a profile that say how an agent stores servers."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

from dataclasses import dataclass
from typing import Literal

from transform.core.models import Regex, Strings
from transform.core.nodes import Value
from transform.providers.model import Access
from transform.providers.profile.schema import FixedKeys, NamedKeys, SettingsKey
from transform.providers.settings.base import KeyedEntry, SettingFormat
from transform.providers.settings.mcp.variables import VariableSyntax

_LIMITS = {
    "disabled": "its being switched off",
    "includeTools": "its list of allowed tools",
    "excludeTools": "its list of forbidden tools",
}


class McpFormat(VariableSyntax, NamedKeys, SettingFormat):
    """A file of MCP servers."""

    key: Strings = ("mcpServers",)
    """The path of keys under which the servers stand."""
    transports: dict[str, Strings] = {"stdio": ("",), "http": ("",), "sse": ("",)}
    """For each transport that the agent has, the values of `type`. With "" it is left out."""
    implied_transports: dict[str, str] = {}
    """For each key that tells the transport when `type` is missing, that transport."""
    type_key: str = "type"
    """The key that names the transport. Both `type` and `transport` are read."""
    name_key: str = ""
    """The key that holds a server's name, if the servers stand in a list."""
    not_in_names: Regex = ""
    """Matches what the agent refuses in a server's name. That becomes a hyphen."""
    defaults: FixedKeys = {}
    """Keys without which the agent skips a server that it has to start, each with a value."""
    launcher: bool = False
    """Whether a server may be started through git, for the variables that the agent lacks."""
    executes: Regex = ""
    """Matches text in a value that the agent would run as a command. That server is left out."""
    joined_command: bool = False
    """Whether `command` is one list that holds the arguments too."""
    switch: Literal["", "enabled", "disabled"] = ""
    """The key that turns a server on or off."""
    disabled_in: SettingsKey | None = None
    """A setting that lists the servers which are switched off."""
    enabled_in: SettingsKey | None = None
    """A setting that, if it is there, lists the only servers which are switched on."""

    @property
    def other_file_names(self) -> tuple[str, ...]:
        return tuple(path for path in self.also if "*" not in path)


@dataclass(frozen=True, kw_only=True)
class Server(KeyedEntry):
    name: str
    transport: str

    @property
    def identity(self) -> str:
        return self.name

    @property
    def subject(self) -> str:
        return f'the server "{self.name}"'

    @property
    def shown(self) -> tuple[str, str]:
        words = [self.fields.get("command") or self.fields["url"], *self.fields.get("args", ())]
        return self.name, " ".join(map(str, words))

    @property
    def access(self) -> Access:
        """A server that is a program is shown among the commands that will run."""
        return Access.NONE if self.fields.get("command") else Access.CONNECTS

    @property
    def label(self) -> str:
        return self.name

    @property
    def is_on(self) -> bool:
        return not self.fields.get("disabled")

    @property
    def limits(self) -> dict[str, str]:
        return {key: words for key, words in _LIMITS.items() if key in self.fields}

    @property
    def command_line(self) -> Value:
        return [self.fields.get("command"), self.fields.get("args")]
