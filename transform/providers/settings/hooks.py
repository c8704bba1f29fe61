"""Hooks, read from and written in each provider's shape."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

import math
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from transform.core.diagnostics import Diagnostic, Severity, user_error
from transform.core.models import Strings
from transform.core.names import kebab
from transform.core.nodes import Value
from transform.formats.hook_keys import REQUEST_KEYS
from transform.providers.fields import (
    audience_keys,
    read_fields,
    write_fields,
)
from transform.providers.losses import ReportLoss, Translation
from transform.providers.model import PROJECT_DIR, Fields
from transform.providers.profile.schema import FixedKeys, NamedKeys, Profile, ToolNames
from transform.providers.settings.base import (
    Gathering,
    KeyedEntry,
    SettingFormat,
    SettingKind,
    SettingsFile,
)
from transform.providers.settings.matchers import (
    LEFT_OUT,
    TOOL_EVENTS,
    native_tool_matcher,
    neutral_matcher,
)
from transform.providers.values import as_mapping, as_names, quoted, value_or_none
from transform.sync.units import (
    Origin,
    Place,
    Unit,
    UnitKind,
    item_identity,
    item_unit,
    key_part,
    key_unit,
)

_ROOT = f"${PROJECT_DIR}"
_ROOT_VARIABLE = re.compile(rf"\${PROJECT_DIR}(?!\w)")
_ROOT_PREFIX = re.compile(rf"(?<!\S)(?:\${PROJECT_DIR}/|\./)+")
_ACTION_KEYS = "command", "args", *REQUEST_KEYS
_MADE_UP_NAME = re.compile(r"[a-z-]+-[0-9a-f]{6}")


class HookFormat(NamedKeys, SettingFormat):
    """A file of hooks."""

    key: Strings = ("hooks",)
    """The path of keys under which the hooks stand."""
    shape: Literal["nested", "flat", "list"] = "nested"
    """Hooks are grouped by event and matcher, by event alone, or all in one list."""
    set: FixedKeys = {}
    """Keys and values that the file needs at its top level."""
    events: dict[str, Strings] = {}
    """For each neutral event, the agent's names. The first is written."""
    same_events: Strings = ()
    """The events that the agent has under their neutral names."""
    types: dict[str, Strings] = {"command": ("command",)}
    """For each neutral type of hook, the values of `type`. With "" it is left out."""
    per_second: int = 1
    """How many units of the agent's timeout make a second."""
    root: Strings = (".",)
    """How a command spells the project's folder. The first is written."""
    tools: ToolNames | None = None
    """The names of tools in a matcher, if they differ from the agent's other names for them."""
    caveat: str = ""
    """What is lost of every hook that has a matcher."""

    def native_event(self, event: str) -> str | None:
        if event in self.events:
            return self.events[event][0]
        if self.open or event in self.same_events:
            return event
        return None


@dataclass(frozen=True, kw_only=True)
class Hook(KeyedEntry):
    event: str
    matcher: str
    type: str

    @property
    def action(self) -> Hashable:
        parts = [self.fields[key] for key in _ACTION_KEYS if key in self.fields]
        if not parts:
            parts = [self.fields, self.audience.own_keys]
        words = " ".join(str(part) for part in parts).replace('"', "")
        return self.event, _ROOT_PREFIX.sub("", words)

    @property
    def identity(self) -> Hashable:
        tools = frozenset(self.matcher.split("|"))
        return self.action, tools, str(self.fields.get("if", ""))

    @property
    def subject(self) -> str:
        return f"a {self.event} hook"

    @property
    def command_line(self) -> Value:
        return self.fields.get("command")


class Hooks(SettingKind[HookFormat, Hook]):
    name = "hooks"
    plural = "hooks"
    format = HookFormat
    adds_up = True
    note = Diagnostic(
        "each agent passes other input to a hook",
        "check scripts that read it",
        severity=Severity.NOTE,
        code="hooks",
    )

    def read(self, file: SettingsFile, fmt: HookFormat) -> Iterator[Hook]:
        for handler in _handlers(file, fmt):
            yield _read_hook(handler, file, fmt)

    def write(
        self, entry: Hook, fmt: HookFormat, translation: Translation, origin: Origin
    ) -> list[Unit]:
        event = fmt.native_event(entry.event)
        if event is None and translation.source.name in translation.target.answers_to:
            event = entry.event
        if event is None:
            translation.report_loss("left-out", "there is nothing like this event", LEFT_OUT)
            return []
        obstacle = _obstacle(entry, fmt, translation.target)
        if obstacle:
            translation.report_loss("left-out", obstacle, LEFT_OUT)
            return []
        matcher = _native_matcher(entry, event, fmt, translation)
        if entry.matcher and not matcher:
            return []
        keys, item = _in_shape(event, matcher, _native_handler(entry, fmt, translation), fmt)
        units = [key_unit(fmt.path, [key], value, origin) for key, value in fmt.set.items()]
        return [*units, item_unit(fmt.path, keys, item, origin)]

    def can_inherit(self, entry: Hook, fmt: HookFormat) -> bool:
        return fmt.native_event(entry.event) is not None

    def check_inherited(self, entry: Hook, agent: Profile, report_loss: ReportLoss) -> None:
        own_keys = entry.audience.keys_for(agent)
        if not entry.audience.includes(agent):
            cause = "it cannot be hidden, as the agent loads another's hooks"
            report_loss("audience", cause, "it runs there too")
        elif own_keys:
            cause = f"{quoted(own_keys)} has no effect"
            report_loss("key", cause, "it runs from another agent's file")

    def gather(self, run: Gathering[Hook]) -> None:
        """Move whole list items. Hooks add up, so one that stays does not hold back its twins."""
        known = {hook.identity: hook for hook in run.existing()}
        for profile, hooks in run.candidates():
            for place, neighbours in _by_place(hooks).items():
                obstacle = self._no_neutral_form(neighbours, profile, run.neutral)
                obstacle = obstacle or _richer_than_a_twin(neighbours, known)
                if obstacle:
                    run.leave(place.path, f"{neighbours[0].subject} {obstacle}")
                    continue
                for hook in [hook for hook in neighbours if hook.identity not in known]:
                    run.move_in(profile, hook)
                    known[hook.identity] = hook
                run.take(profile, place, [known[hook.identity].place.path for hook in neighbours])

    def _no_neutral_form(self, hooks: list[Hook], owner: Profile, neutral: Profile) -> str:
        """Return what the hooks' own agent would lose if they were generated, or ""."""
        if hooks[0].place.kind is UnitKind.FILE:
            return "has no neutral form: its file holds more than is read"
        if owner.is_layout:
            return ""  # nothing is generated for it
        causes = []
        way_back = Translation(neutral, owner, lambda code, cause, fix: causes.append(cause))
        # The caveat also holds for a hook as it stands, so moving it loses nothing there.
        fmt = self.formats(owner)[0].model_copy(update={"caveat": ""})
        for hook in hooks:
            self.write(hook, fmt, way_back, Origin())
        return f"has no neutral form: {causes[0]}" if causes else ""

    def with_edit(self, original: Hook, before: Hook, after: Hook) -> Hook:
        edited = original.with_changed_keys(before, after)
        if after.matcher != before.matcher:
            return replace(edited, matcher=after.matcher)
        return edited


def _by_place(hooks: list[Hook]) -> dict[Place, list[Hook]]:
    groups: dict[Place, list[Hook]] = {}
    for hook in hooks:
        groups.setdefault(hook.place, []).append(hook)
    return groups


def _richer_than_a_twin(hooks: list[Hook], known: dict[Hashable, Hook]) -> str:
    """Return which known hook lacks a key that its twin among `hooks` has, or ""."""
    for hook in hooks:
        twin = known.get(hook.identity)
        if twin is not None and _adds_to(hook, twin):
            return f"has other keys than in {twin.place.path}"
    return ""


def _adds_to(hook: Hook, twin: Hook) -> bool:
    for key, value in hook.fields.items():
        # Twins run the same command, however each spells it.
        if key != "command" and twin.fields.get(key) != value:
            return True
    known = twin.audience.own_keys
    return any(known.get(name) != keys for name, keys in hook.audience.own_keys.items())


class _Handler(NamedTuple):
    """One hook as its file has it, whichever shape that file has."""

    event: str
    matcher: Value
    keys: Fields
    place: Place


def _handlers(file: SettingsFile, fmt: HookFormat) -> Iterator[_Handler]:
    hooks = value_or_none(file.content, fmt.key)
    if fmt.shape == "list" and "when" in file.content:
        yield from _single_handler(file)
    elif isinstance(hooks, list):
        for item in _list_of_hooks(hooks, "hooks"):
            yield from _handlers_in(item, str(item.get("trigger")), fmt.key, file.path)
    else:
        for event, items in as_mapping(hooks, "the hooks").items():
            for item in _list_of_hooks(items, event):
                yield from _handlers_in(item, event, (*fmt.key, event), file.path)


def _single_handler(file: SettingsFile) -> Iterator[_Handler]:
    """Read a file that is one hook as a whole."""
    when = as_mapping(file.content.get("when"), '"when"')
    then = as_mapping(file.content.get("then"), '"then"')
    matcher = "|".join(as_names(when.get("toolTypes") or when.get("patterns")))
    if file.content.get("enabled") is not False:
        yield _Handler(str(when.get("type")), matcher, dict(then), Place(file.path))


def _handlers_in(item: Fields, event: str, keys: tuple[str, ...], path: str) -> Iterator[_Handler]:
    """Read one item of a list. It is a hook itself, or holds hooks that share its keys."""
    place = Place(path, UnitKind.ITEM, key_part([*keys, item_identity(item)]))
    shared = {key: item[key] for key in item if key not in ("matcher", "hooks", "trigger")}
    shared |= as_mapping(shared.pop("action", None), '"action"')
    for inner in _list_of_hooks(item.get("hooks", [{}]), "hooks"):
        yield _Handler(event, item.get("matcher"), shared | inner, place)


def _list_of_hooks(value: Value, key: str) -> list[Fields]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise user_error(f'"{key}" is not a list of hooks', "correct it")
    return value


def _read_hook(handler: _Handler, file: SettingsFile, fmt: HookFormat) -> Hook:
    native = dict(handler.keys)
    stated_type = str(native.pop("type", "") or "command")
    if fmt.shape == "list" and _MADE_UP_NAME.fullmatch(str(native.get("name"))):
        del native["name"]
    fields, audience = read_fields(native, fmt, file.profile, file.providers)
    if "command" in fields:
        if not isinstance(fields["command"], str):
            raise user_error(f"the command of a {handler.event} hook is not text", "correct it")
        fields["command"] = _with_neutral_root(fields["command"], fmt)
    if "timeout" in fields:
        if not isinstance(fields["timeout"], int | float):
            raise user_error(f"the timeout of a {handler.event} hook is not a number", "correct it")
        fields["timeout"] = math.ceil(fields["timeout"] / fmt.per_second)
    event = _neutral_name(handler.event, fmt.events) or handler.event
    return Hook(
        event=event,
        matcher=neutral_matcher(handler.matcher, event, _tool_names(file.profile)),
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
            command = re.sub(rf"\$(?:{name}(?!\w)|\{{{name}\}})", _ROOT, command)
    return command


def _tool_names(profile: Profile) -> ToolNames:
    for fmt in Hooks().formats(profile):
        if fmt.tools is not None:
            return fmt.tools
    return profile.tools


def _obstacle(hook: Hook, fmt: HookFormat, target: Profile) -> str:
    """Return why the agent cannot have this hook at all, or "" if it can."""
    if hook.type not in fmt.types and not fmt.open:
        return f"there is nothing like a hook of the type {hook.type}"
    lacks_command = hook.type == "command" and "command" not in hook.fields
    if lacks_command and not audience_keys(hook.audience, target):
        return "it has no command for this agent"
    return ""


def _native_matcher(hook: Hook, event: str, fmt: HookFormat, translation: Translation) -> str:
    if not hook.matcher:
        return ""
    if hook.event not in TOOL_EVENTS:
        if event != hook.event:
            cause = f'the matcher "{hook.matcher}" is not translated'
            translation.report_loss("matcher", cause, "check when the hook runs")
        return hook.matcher
    source_tools = _tool_names(translation.source)
    target_tools = _tool_names(translation.target)
    matcher = native_tool_matcher(hook.matcher, source_tools, target_tools, translation.report_loss)
    if matcher and fmt.caveat:
        translation.report_loss("matcher", fmt.caveat, "have the script check the tool")
    return matcher


def _native_handler(hook: Hook, fmt: HookFormat, translation: Translation) -> Fields:
    fields = dict(hook.fields)
    if "timeout" in fields:
        fields["timeout"] *= fmt.per_second
    if "command" in fields:
        fields["command"] = _with_native_root(fields["command"], fmt.root[0])
    handler: Fields = {}
    stated_type = fmt.types.get(hook.type, (hook.type,))[0]
    if stated_type:
        handler["type"] = stated_type
    return handler | write_fields(fields, hook.audience, fmt, translation)


def _with_native_root(command: str, root: str) -> str:
    if root == _ROOT:
        return command

    def respell(variable: re.Match[str]) -> str:
        is_in_quotes = command.count('"', 0, variable.start()) % 2 == 1
        if is_in_quotes or root == ".":
            return root
        return f'"{root}"'  # the project's path may hold spaces

    return _ROOT_VARIABLE.sub(respell, command)


def _in_shape(
    event: str, matcher: str, handler: Fields, fmt: HookFormat
) -> tuple[list[str], Fields]:
    """Return the keys of the list that the hook goes into, and its item in that list."""
    matching = {"matcher": matcher} if matcher else {}
    if fmt.shape == "nested":
        return [*fmt.key, event], {**matching, "hooks": [handler]}
    if fmt.shape == "flat":
        return [*fmt.key, event], handler | matching
    action = {key: handler[key] for key in ("type", "command", "prompt") if key in handler}
    rest = {key: value for key, value in handler.items() if key not in action}
    name = f"{kebab(event)}-{item_identity([matcher, action])[:6]}"
    return [*fmt.key], {"name": name, "trigger": event, **matching, "action": action, **rest}
