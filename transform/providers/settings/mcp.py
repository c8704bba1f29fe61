"""MCP servers, read from and written in each provider's shape."""

import json
import re
from collections.abc import Callable, Container, Iterator

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.documents.activation import is_true
from transform.providers.documents.parse import at, mapping
from transform.providers.fields import read_fields, words, write_fields
from transform.providers.losses import ReportLoss, short_list
from transform.providers.model import PROJECT_DIR, Fields, Server
from transform.providers.profile.schema import McpFormat, Profile, VariableKeys
from transform.providers.profile.slots import filled, matcher
from transform.sync.units import Place, UnitKind, key_part

_NAME = r"[A-Za-z_]\w*"
_REFERENCE = re.compile(rf"\$\{{({_NAME})(?::-([^}}]*))?\}}|\$\{{[^}}]+\}}|\{{file:[^}}]+\}}")
_WHOLE = re.compile(rf"(Bearer )?\$\{{({_NAME})\}}")
_FILTERS = "includeTools", "excludeTools"
_SHAPES = {"command": str, "url": str, "args": list, "env": dict, "headers": dict}
_FORMS = {str: "text", list: "a list", dict: "a mapping of keys"}


def read_servers(
    path: str, settings: Value, fmt: McpFormat, profile: Profile, providers: Container[str]
) -> Iterator[Server]:
    key = () if _is_bare(settings) else fmt.key
    for name, entry in mapping(at(settings, key), f'"{".".join(key)}"').items():
        if name == "$schema" or (isinstance(entry, dict) and entry.keys() == {fmt.switch}):
            continue  # a lone switch is for a server that is defined outside the project
        server = read_server(name, entry, fmt, profile, providers)
        yield server._replace(origin=Place(path, UnitKind.KEY, key_part([*key, name])))


def _is_bare(settings: Value) -> bool:
    """Whether a file lists its servers with no key around them."""
    return isinstance(settings, dict) and all(
        isinstance(entry, dict) and isinstance(entry.get("command") or entry.get("url"), str)
        for entry in settings.values()
    )


def read_server(
    name: str, entry: Value, fmt: McpFormat, profile: Profile, providers: Container[str]
) -> Server:
    native = dict(mapping(entry, f'the server "{name}"'))
    stated = str(native.pop("type", "") or "").strip().lower()
    disabled = is_true(native.pop("disabled", False)) or native.pop("enabled", True) is False
    if fmt.joined_command and isinstance(native.get("command"), list) and native["command"]:
        native["command"], *native["args"] = native["command"]
    by_name = {key: native.pop(key, None) for _, key in fmt.by_name or ()}
    fields, audience = read_fields(native, fmt, profile, providers)
    fields = _strings(_tidied(name, fields), lambda text: _neutral(text, fmt))
    if fmt.by_name:
        _refer(fields, by_name, fmt.by_name)
    if disabled:
        fields["disabled"] = True
    return Server(name, _transport(name, stated, fields, fmt), fields, audience, Place(fmt.path))


def _tidied(name: str, fields: Fields) -> Fields:
    """Without what says nothing, and with text where agents take nothing else."""
    for key, shape in _SHAPES.items():
        if not isinstance(fields.get(key, shape()), shape):
            raise user_error(f'"{key}" of the server "{name}" is not {_FORMS[shape]}', "correct it")
    if "*" in words(fields.get("includeTools")):
        del fields["includeTools"]
    return {
        key: _as_text(value) if key in _SHAPES else value
        for key, value in fields.items()
        if value not in ([], {}) or key == "includeTools"  # an empty list allows no tool
    }


def _as_text(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _as_text(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_text(inner) for inner in value]
    return json.dumps(value) if isinstance(value, int | float) else value


def _transport(name: str, stated: Value, fields: Fields, fmt: McpFormat) -> str:
    if not (fields.get("command") or fields.get("url")):
        raise user_error(f'the server "{name}" has neither a command nor a URL', "add one")
    named = [transport for transport, types in fmt.transports.items() if stated in types]
    if stated and len(named) == 1:
        return named[0]
    if "command" in fields:
        return "stdio"
    if stated and not named:
        return str(stated)
    return "sse" if str(fields["url"]).rstrip("/").endswith("/sse") else "http"


def _neutral(text: str, fmt: McpFormat) -> str:
    for name, spellings in fmt.constants.items():
        for spelling in spellings:
            text = text.replace(spelling, f"${{{name}}}")
    for spelling in fmt.variable:
        text = matcher(spelling, _NAME).sub(r"${\g<x>}", text)
    return text


def _refer(fields: Fields, given: Fields, keys: VariableKeys) -> None:
    """Turn keys that name a variable into references to it."""
    env = {name: f"${{{name}}}" for name in words(given[keys.env])}
    named = mapping(given[keys.headers], f'"{keys.headers}"')
    headers = {header: f"${{{name}}}" for header, name in named.items()}
    if given[keys.bearer]:
        headers["Authorization"] = f"Bearer ${{{given[keys.bearer]}}}"
    for key, found in (("env", env), ("headers", headers)):
        if found:
            fields[key] = fields.get(key, {}) | found


def write_server(
    server: Server, fmt: McpFormat, source: Profile, target: Profile, report_loss: ReportLoss
) -> Fields | None:
    """None for a server that the agent cannot have."""
    fields = dict(server.fields)
    disabled = fields.pop("disabled", False)
    if server.transport not in fmt.transports and not fmt.open:
        report_loss(
            "left-out", f"there is no transport {server.transport}", "the server is left out"
        )
        return None
    if disabled and not fmt.switch:
        report_loss("left-out", "it cannot be switched off", "the server is left out")
        return None
    if fmt.executes and re.search(fmt.executes, str(fields)):
        report_loss("left-out", "a value would be run as a shell command", "the server is left out")
        return None
    if unfiltered := [key for key in _FILTERS if key in fields and key not in fmt.written_as]:
        fields = {key: value for key, value in fields.items() if key not in unfiltered}
        report_loss(
            "access-widens",
            "access widens: its tools cannot be filtered",
            "the agent can use them all",
        )
    by_name = _name_variables(fields, fmt.by_name) if fmt.by_name else {}
    if not target.is_layout:
        fields = _strings(fields, lambda text: _spelled(text, fmt, report_loss))
    if fmt.joined_command and "command" in fields:
        fields["command"] = [fields["command"], *fields.pop("args", ())]
    stated = fmt.transports.get(server.transport, (server.transport,))[0]
    switch = {fmt.switch: fmt.switch == "disabled"} if disabled else {}
    native = write_fields(fields, server.audience, fmt, source, target, report_loss)
    return ({"type": stated} if stated else {}) | native | by_name | switch


def _name_variables(fields: Fields, keys: VariableKeys) -> Fields:
    """Takes the references that such keys can express out of `fields`."""
    named: Fields = {}
    env, headers = dict(fields.pop("env", {})), dict(fields.pop("headers", {}))
    for name in [name for name, value in env.items() if value == f"${{{name}}}"]:
        named.setdefault(keys.env, []).append(name)
        del env[name]
    for header, value in list(headers.items()):
        found = _WHOLE.fullmatch(str(value))
        if found and not found[1]:
            named.setdefault(keys.headers, {})[header] = found[2]
        elif found and header.lower() == "authorization":
            named[keys.bearer] = found[2]
        else:
            continue
        del headers[header]
    fields |= {key: rest for key, rest in (("env", env), ("headers", headers)) if rest}
    return named


def _spelled(text: str, fmt: McpFormat, report_loss: ReportLoss) -> str:
    unresolved = []

    def spell(reference: re.Match[str]) -> str:
        name, default = reference.groups()
        if name in fmt.constants:
            return fmt.constants[name][0]
        if name == PROJECT_DIR:
            return "."  # servers start in the project
        if name and default is not None and fmt.default:
            return filled(fmt.default, name, default)
        if name and fmt.variable:
            if default is not None:
                report_loss("placeholder", f"{name} cannot have a default", "set the variable")
            return filled(fmt.variable[0], name)
        if name or not (fmt.understands and re.fullmatch(fmt.understands, reference[0])):
            unresolved.append(reference[0])
        return reference[0]

    spelled = _REFERENCE.sub(spell, text)
    if unresolved:
        report_loss(
            "placeholder",
            f"{short_list(unresolved)} is not expanded",
            "start the server from a script that does so",
        )
    return spelled


def _strings(value: Value, change: Callable[[str], str]) -> Value:
    if isinstance(value, dict):
        return {key: _strings(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [_strings(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
