"""Hooks, read from and written in each provider's shape."""

import math
import re
from collections.abc import Container, Iterator

from transform.core.diagnostics import user_error
from transform.core.names import kebab
from transform.core.nodes import Value
from transform.providers.documents.parse import at, mapping
from transform.providers.fields import read_fields, words, write_fields
from transform.providers.losses import ReportLoss, short_list
from transform.providers.model import PROJECT_DIR, Fields, Hook
from transform.providers.profile.schema import HookFormat, Profile, ToolNames
from transform.providers.tools import native_names, neutral_names
from transform.sync.units import Place, UnitKind, item_identity, key_part

ROOT = f"${PROJECT_DIR}"
_TOOL_EVENTS = {"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"}
_MADE_UP_NAME = re.compile(r"[a-z-]+-[0-9a-f]{6}")
_LEFT_OUT = "the hook is left out"


def read_hooks(
    path: str, settings: Value, fmt: HookFormat, profile: Profile, providers: Container[str]
) -> Iterator[Hook]:
    events = {name: event for event, names in fmt.events.items() for name in names}
    types = {name: type for type, names in fmt.types.items() for name in names}
    for stated, matcher, handler, origin in _handlers(path, settings, fmt):
        event, type = events.get(stated, stated), str(handler.pop("type", "") or "command")
        type = types.get(type, type.strip().lower())
        if fmt.shape == "list" and _MADE_UP_NAME.fullmatch(str(handler.get("name"))):
            del handler["name"]
        fields, audience = read_fields(handler, fmt, profile, providers)
        if not isinstance(fields.get("command", ""), str):
            raise user_error(f"the command of a {stated} hook is not text", "correct it")
        if "timeout" in fields:
            if not isinstance(fields["timeout"], int | float):
                raise user_error(f"the timeout of a {stated} hook is not a number", "correct it")
            fields["timeout"] = math.ceil(fields["timeout"] / fmt.per_second)
        for spelling in (s for s in fmt.root if "command" in fields and s != "."):
            name = re.escape(spelling[1:])
            fields["command"] = re.sub(rf"\$(?:{name}(?!\w)|\{{{name}\}})", ROOT, fields["command"])
        matcher = "" if matcher in (None, "*", ".*") else str(matcher)
        if event in _TOOL_EVENTS and matcher:
            table = _table(profile)
            tools = (n for tool in _tools(matcher) for n in neutral_names(tool, table) or (tool,))
            matcher = "|".join(dict.fromkeys(tools))
        yield Hook(event, matcher, type, fields, audience, origin)


def _handlers(
    path: str, settings: Value, fmt: HookFormat
) -> Iterator[tuple[str, Value, Fields, Place]]:
    """Each handler with its event, its matcher, and the list item that holds it."""
    listed = at(settings, fmt.key)
    if fmt.shape == "list" and "when" in settings:  # a file that is a single hook
        when, then = (mapping(settings.get(key), f'"{key}"') for key in ("when", "then"))
        matcher = "|".join(words(when.get("toolTypes") or when.get("patterns")))
        if settings.get("enabled") is not False:
            yield str(when.get("type")), matcher, dict(then), Place(path)
        return
    lists = {"": listed} if isinstance(listed, list) else mapping(listed, "the hooks")
    for event, entries in lists.items():
        for entry in _entries(entries, event or "hooks"):
            keys = [*fmt.key, *[event] * bool(event), item_identity(entry)]
            origin = Place(path, UnitKind.ITEM, key_part(keys))
            rest = {k: v for k, v in entry.items() if k not in ("matcher", "hooks", "trigger")}
            rest |= mapping(rest.pop("action", None), '"action"')
            for handler in _entries(entry.get("hooks", [{}]), "hooks"):
                yield (
                    event or str(entry.get("trigger")),
                    entry.get("matcher"),
                    rest | handler,
                    origin,
                )


def _entries(value: Value, key: str) -> list[Fields]:
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise user_error(f'"{key}" is not a list of hooks', "correct it")
    return value


def _tools(matcher: str) -> list[str]:
    """The alternatives of a matcher. One with groups is left whole."""
    plain = re.fullmatch(r"\^?\((?:\?:)?([^()]*)\)\$?|\^?([^()]*?)\$?", matcher)
    return (plain[1] or plain[2] or "").split("|") if plain else [matcher]


def native_event(hook: Hook, fmt: HookFormat) -> str | None:
    if hook.event in fmt.events:
        return fmt.events[hook.event][0]
    return hook.event if fmt.open or hook.event in fmt.same_events else None


def write_hook(
    hook: Hook, fmt: HookFormat, source: Profile, target: Profile, report_loss: ReportLoss
) -> tuple[list[str], Fields] | None:
    """The keys of a list and the item for it, or None for a hook that the agent cannot have."""
    event = native_event(hook, fmt) or (hook.event if source.name in target.names else None)
    if event is None or not (hook.type in fmt.types or fmt.open):
        lacking = "this event" if event is None else f"a hook of the type {hook.type}"
        report_loss("left-out", f"there is nothing like {lacking}", _LEFT_OUT)
        return None
    is_bare = hook.type == "command" and "command" not in hook.fields
    if is_bare and not target.is_layout and not target.own(hook.audience.own):
        report_loss("left-out", "it has no command for this agent", _LEFT_OUT)
        return None
    matcher = hook.matcher
    if matcher and hook.event in _TOOL_EVENTS:
        if not (matcher := _matcher(matcher, _table(source), _table(target), report_loss)):
            return None
        if fmt.caveat:
            report_loss("matcher", fmt.caveat, "have the script check the tool")
    elif matcher and event != hook.event:
        report_loss(
            "matcher", f'the matcher "{matcher}" is not translated', "check when the hook runs"
        )
    fields = dict(hook.fields)
    if "timeout" in fields:
        fields["timeout"] *= fmt.per_second
    if "command" in fields:
        fields["command"] = _rooted(fields["command"], fmt.root[0], target)
    stated = fmt.types.get(hook.type, (hook.type,))[0]
    handler = {"type": stated} if stated else {}
    handler |= write_fields(fields, hook.audience, fmt, source, target, report_loss)
    matching = {"matcher": matcher} if matcher else {}
    if fmt.shape == "nested":
        return [*fmt.key, event], matching | {"hooks": [handler]}
    if fmt.shape == "flat":
        return [*fmt.key, event], handler | matching
    action = {key: handler.pop(key) for key in ("type", "command", "prompt") if key in handler}
    name = f"{kebab(event)}-{item_identity([matcher, action])[:6]}"
    return [*fmt.key], {"name": name, "trigger": event, **matching, "action": action, **handler}


def _rooted(command: str, root: str, target: Profile) -> str:
    """Quoted where it is not yet, since the project's path may hold spaces."""

    def spell(found: re.Match[str]) -> str:
        is_bare = command.count('"', 0, found.start()) % 2 == 0
        return f'"{root}"' if is_bare and root != "." and not target.is_layout else root

    return re.sub(rf"{re.escape(ROOT)}(?!\w)", spell, command)


def _table(profile: Profile) -> ToolNames:
    return (profile.hooks and profile.hooks.tools) or profile.tools


def _matcher(matcher: str, source: ToolNames, target: ToolNames, report_loss: ReportLoss) -> str:
    if not target.names and not source.names:
        return matcher
    names = {tool: native_names(tool, target) for tool in _tools(matcher)}
    if not target.names:  # a name that the source's table lacks was never translated
        names = {tool: found if native_names(tool, source) else () for tool, found in names.items()}
    if unknown := [tool for tool, found in names.items() if not found]:
        fix = _LEFT_OUT if len(unknown) == len(names) else "it runs for the others"
        report_loss("matcher", f"there is no tool like {short_list(unknown)}", fix)
    return "|".join(dict.fromkeys(name for found in names.values() for name in found))
