"""MCP servers, read from and written in each provider's shape."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from transform.core.diagnostics import user_error
from transform.core.models import Regex, Strings
from transform.core.nodes import Value
from transform.providers.fields import (
    read_fields,
    write_fields,
)
from transform.providers.losses import ReportLoss, Translation
from transform.providers.model import Fields
from transform.providers.profile.schema import NamedKeys
from transform.providers.settings.base import KeyedEntry, SettingFormat, SettingKind, SettingsFile
from transform.providers.settings.variables import VariableSyntax
from transform.providers.values import as_mapping, as_names, dotted, is_true, value_or_none
from transform.sync.units import Origin, Place, Unit, UnitKind, key_part, key_unit

_TOOL_FILTERS = "includeTools", "excludeTools"
_TYPES = {"command": str, "url": str, "args": list, "env": dict, "headers": dict}
_TYPE_NAMES = {str: "text", list: "a list", dict: "a mapping of keys"}
_LEFT_OUT = "the server is left out"


class McpFormat(VariableSyntax, NamedKeys, SettingFormat):
    """A file of MCP servers."""

    key: Strings = ("mcpServers",)
    """The path of keys under which the servers stand."""
    transports: dict[str, Strings] = {"stdio": ("",), "http": ("",), "sse": ("",)}
    """For each transport that the agent has, the values of `type`. With "" it is left out."""
    executes: Regex = ""
    """Matches text in a value that the agent would run as a command. That server is left out."""
    joined_command: bool = False
    """Whether `command` is one list that holds the arguments too."""
    switch: Literal["", "enabled", "disabled"] = ""
    """The key that turns a server on or off."""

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
    def command_line(self) -> Value:
        return [self.fields.get("command"), self.fields.get("args")]


class McpServers(SettingKind[McpFormat, Server]):
    name = "mcp"
    plural = "servers"
    format = McpFormat

    def read(self, file: SettingsFile, fmt: McpFormat) -> Iterator[Server]:
        keys = () if _has_no_outer_key(file.content) else fmt.key
        servers = as_mapping(value_or_none(file.content, keys), dotted(keys))
        for name, value in servers.items():
            # A switch alone is for a server that is defined outside the project.
            is_only_a_switch = isinstance(value, dict) and value.keys() == {fmt.switch}
            if name == "$schema" or is_only_a_switch:
                continue
            place = Place(file.path, UnitKind.KEY, key_part([*keys, name]))
            yield _read_server(name, value, place, file, fmt)

    def write(
        self, entry: Server, fmt: McpFormat, translation: Translation, origin: Origin
    ) -> list[Unit]:
        obstacle = _obstacle(entry, fmt)
        if obstacle:
            translation.report_loss("left-out", obstacle, _LEFT_OUT)
            return []
        value = _native_server(entry, fmt, translation)
        return [key_unit(fmt.path, [*fmt.key, entry.name], value, origin)]

    def with_edit(self, original: Server, before: Server, after: Server) -> Server:
        edited = original.with_changed_keys(before, after)
        if after.transport != before.transport:
            return replace(edited, transport=after.transport)
        return edited


def _has_no_outer_key(settings: Value) -> bool:
    if not isinstance(settings, dict):
        return False
    return all(_looks_like_a_server(value) for value in settings.values())


def _looks_like_a_server(value: Value) -> bool:
    return isinstance(value, dict) and isinstance(value.get("command") or value.get("url"), str)


def _read_server(
    name: str, value: Value, place: Place, file: SettingsFile, fmt: McpFormat
) -> Server:
    native = dict(as_mapping(value, f'the server "{name}"'))
    stated_type = str(native.pop("type", "") or "").strip().lower()
    disabled = native.pop("disabled", False)
    enabled = native.pop("enabled", True)
    is_disabled = is_true(disabled) or enabled is False
    command = native.get("command")
    if fmt.joined_command and isinstance(command, list) and command:
        native["command"] = command[0]
        native["args"] = command[1:]
    named_variables = fmt.take_variable_keys(native)

    fields, audience = read_fields(native, fmt, file.profile, file.providers)
    _check_types(name, fields)
    fields = fmt.with_neutral_references(_tidied(fields), named_variables)
    if is_disabled:
        fields["disabled"] = True
    if not (fields.get("command") or fields.get("url")):
        raise user_error(f'the server "{name}" has neither a command nor a URL', "add one")
    transport = _transport(stated_type, fields, fmt)
    return Server(name=name, transport=transport, fields=fields, audience=audience, place=place)


def _check_types(name: str, fields: Fields) -> None:
    for key, expected in _TYPES.items():
        if key in fields and not isinstance(fields[key], expected):
            cause = f'"{key}" of the server "{name}" is not {_TYPE_NAMES[expected]}'
            raise user_error(cause, "correct it")


def _tidied(fields: Fields) -> Fields:
    """Drop the values that say nothing, and turn numbers into text where agents need that."""
    tidied = {}
    for key, value in fields.items():
        if key == "includeTools":
            if "*" not in as_names(value):  # an empty list stays, since it allows no tool
                tidied[key] = value
        elif value not in ([], {}):
            tidied[key] = _numbers_as_text(value) if key in _TYPES else value
    return tidied


def _numbers_as_text(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _numbers_as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_numbers_as_text(inner) for inner in value]
    if isinstance(value, int | float):
        return json.dumps(value)
    return value


def _transport(stated_type: str, fields: Fields, fmt: McpFormat) -> str:
    matching = [transport for transport, types in fmt.transports.items() if stated_type in types]
    if stated_type and len(matching) == 1:
        return matching[0]
    if "command" in fields:
        return "stdio"
    if stated_type and not matching:
        return stated_type
    if str(fields["url"]).rstrip("/").endswith("/sse"):
        return "sse"
    return "http"


def _obstacle(server: Server, fmt: McpFormat) -> str:
    """Return why the agent cannot have this server at all, or "" if it can."""
    if server.transport not in fmt.transports and not fmt.open:
        return f"there is no transport {server.transport}"
    if server.fields.get("disabled") and not fmt.switch:
        return "it cannot be switched off"
    if fmt.executes and re.search(fmt.executes, str(server.fields)):
        return "a value would be run as a shell command"
    return ""


def _native_server(server: Server, fmt: McpFormat, translation: Translation) -> Fields:
    fields = dict(server.fields)
    is_disabled = fields.pop("disabled", False)
    _drop_unknown_filters(fields, fmt, translation.report_loss)
    named_variables = fmt.make_variable_keys(fields)
    if not fmt.open:
        fields = fmt.with_native_references(fields, translation.report_loss)
    if fmt.joined_command and "command" in fields:
        fields["command"] = [fields["command"], *fields.pop("args", ())]

    native: Fields = {}
    stated_type = fmt.transports.get(server.transport, (server.transport,))[0]
    if stated_type:
        native["type"] = stated_type
    native |= write_fields(fields, server.audience, fmt, translation)
    native |= named_variables
    if is_disabled:
        native[fmt.switch] = fmt.switch == "disabled"
    return native


def _drop_unknown_filters(fields: Fields, fmt: McpFormat, report_loss: ReportLoss) -> None:
    for key in _TOOL_FILTERS:
        if key in fields and key not in fmt.native_names:
            del fields[key]
            cause = "access widens: its tools cannot be filtered"
            report_loss("access-widens", cause, "the agent can use them all")
