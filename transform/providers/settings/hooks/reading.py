"""Read hooks, whichever shape their file has."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.providers.fields import (
    read_fields,
)
from transform.providers.model import Fields
from transform.providers.settings.base import (
    SettingsFile,
)
from transform.providers.settings.hooks.matchers import (
    neutral_matcher,
)
from transform.providers.settings.hooks.model import (
    ROOT,
    Hook,
    HookFormat,
    tool_names,
)
from transform.providers.values import (
    as_mapping,
    as_names,
    value_or_none,
)
from transform.sync.units import (
    Place,
    UnitKind,
    item_identity,
    key_part,
)

_FALLBACK = r"(?::?[-?](?:[^{}]|\{[^{}]*\})*)?"  # as in ${NAME:-.}; an agent always sets its root
_FILE_KEYS = "when", "then", "enabled", "version"
_WHEN_KEYS = "type", "toolTypes", "patterns"
_MADE_UP_NAME = lazy_regex(r"[a-z-]+-[0-9a-f]{6}")


class _Handler(NamedTuple):
    """One hook as its file has it, whichever shape that file has."""

    event: str
    matcher: Value
    keys: Fields
    place: Place


def find_handlers(file: SettingsFile, fmt: HookFormat) -> Iterator[_Handler]:
    if fmt.shape == "list" and "when" in file.content:
        yield from _single_handler(file)
    elif fmt.key == ("*",):
        for name, events in as_mapping(file.content, "its top level").items():
            if isinstance(events, dict) and events.get("enabled") is not False:
                file.consume((name, "enabled"))
                lists = {event: items for event, items in events.items() if isinstance(items, list)}
                yield from _handlers_under(lists, (name,), file.path, fmt)
    else:
        yield from _handlers_under(value_or_none(file.content, fmt.key), fmt.key, file.path, fmt)


def _handlers_under(
    hooks: Value, keys: tuple[str, ...], path: str, fmt: HookFormat
) -> Iterator[_Handler]:
    if isinstance(hooks, list):
        for item in _list_of_hooks(hooks, "hooks"):
            yield from _handlers_in(item, str(item.get(fmt.event_key)), keys, path, fmt)
    else:
        for event, items in as_mapping(hooks, "the hooks").items():
            for item in _list_of_hooks(items, event):
                yield from _handlers_in(item, event, (*keys, event), path, fmt)


def _single_handler(file: SettingsFile) -> Iterator[_Handler]:
    """Read a file that is one hook as a whole."""
    when = as_mapping(file.content.get("when"), '"when"')
    then = as_mapping(file.content.get("then"), '"then"')
    matcher = "|".join(as_names(when.get("toolTypes") or when.get("patterns")))
    others = {key: value for key, value in file.content.items() if key not in _FILE_KEYS}
    others |= {key: value for key, value in when.items() if key not in _WHEN_KEYS}
    if file.content.get("enabled") is not False:
        yield _Handler(str(when.get("type")), matcher, others | then, Place(file.path))


def _handlers_in(
    item: Fields, event: str, keys: tuple[str, ...], path: str, fmt: HookFormat
) -> Iterator[_Handler]:
    """Read one item of a list. It is a hook itself, or holds hooks that share its keys."""
    place = Place(path, UnitKind.ITEM, key_part([*keys, item_identity(item)]))
    shared = {
        key: item[key] for key in item if key not in (fmt.matcher_key, "hooks", fmt.event_key)
    }
    shared |= as_mapping(shared.pop(fmt.action_key, None), f'"{fmt.action_key}"')
    for inner in _list_of_hooks(item.get("hooks", [{}]), "hooks"):
        yield _Handler(event, item.get(fmt.matcher_key), shared | inner, place)


def _list_of_hooks(value: Value, key: str) -> list[Fields]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise user_error(f'"{key}" is not a list of hooks', "correct it")
    return value


def read_hook(handler: _Handler, file: SettingsFile, fmt: HookFormat) -> Hook:
    native = dict(handler.keys)
    stated_type = str(native.pop("type", "") or "command")
    if (fmt.named or fmt.shape == "list") and _MADE_UP_NAME.fullmatch(str(native.get("name"))):
        del native["name"]
    fields, audience = read_fields(native, fmt, file.profile, file.providers)
    if "command" in fields:
        if not isinstance(fields["command"], str):
            raise user_error(f"the command of a hook for {handler.event} is not text", "correct it")
        fields["command"] = _with_neutral_root(fields["command"], fmt)
    if isinstance(fields.get("args"), list):
        fields["args"] = [_with_neutral_root(str(word), fmt) for word in fields["args"]]
    if "timeout" in fields:
        if not isinstance(fields["timeout"], int | float):
            raise user_error(
                f"the timeout of a hook for {handler.event} is not a number", "correct it"
            )
        per_second = 1 if fields["timeout"] < fmt.seconds_below else fmt.per_second
        fields["timeout"] = math.ceil(fields["timeout"] / per_second)
    event = _neutral_name(handler.event, fmt.events) or handler.event
    matcher = str(handler.matcher or "").removeprefix(fmt.pattern_prefix)
    return Hook(
        event=event,
        matcher=neutral_matcher(matcher, event, tool_names(file.profile)),
        type=_neutral_name(stated_type, fmt.types) or stated_type.strip().lower(),
        fields=fields,
        audience=audience,
        place=handler.place,
    )


def _neutral_name(native: str, names: dict[str, tuple[str, ...]]) -> str | None:
    for neutral, natives in reversed(names.items()):
        if native in natives:
            return neutral
    return None


def _with_neutral_root(command: str, fmt: HookFormat) -> str:
    for spelling in fmt.root:
        if spelling != ".":
            name = re.escape(spelling.removeprefix("$"))
            command = re.sub(rf"\$(?:{name}(?!\w)|\{{{name}{_FALLBACK}\}})", ROOT, command)
    return command
