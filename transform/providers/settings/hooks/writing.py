"""Spell one hook as an agent wants it."""

import re
import shlex
from dataclasses import replace

from transform.core.lazy_regex import lazy_regex
from transform.core.names import kebab
from transform.providers.fields import (
    audience_keys,
    write_fields,
)
from transform.providers.losses import Translation, short_list
from transform.providers.model import Fields
from transform.providers.profile.schema import Profile
from transform.providers.settings.hooks.matchers import (
    TOOL_EVENTS,
    exact_matchers,
    native_tool_matcher,
)
from transform.providers.settings.hooks.model import (
    ROOT,
    ROOT_VARIABLE,
    Hook,
    HookFormat,
    hook_formats,
    tool_names,
)
from transform.providers.values import (
    without_repeats,
)
from transform.sync.units import (
    item_identity,
)

_VARIABLE = lazy_regex(r"\$\{?(\w+)")
_KNOWS_PATCHES = lazy_regex(rb"apply_patch|(?:Add|Update) File")


def as_tool_hook(hook: Hook, source: Profile) -> Hook:
    """Give a hook its neutral event and tools, if its agent has an event of its own for those."""
    for fmt in hook_formats(source):
        neutral = fmt.tool_events.get(hook.event)
        if neutral is not None and not hook.matcher:  # its own matcher would be a condition
            return replace(hook, event=neutral.event, matcher=neutral.matcher)
    return hook


def why_impossible(hook: Hook, fmt: HookFormat, target: Profile) -> str:
    """Return why the agent cannot have this hook at all, or "" if it can."""
    if hook.type not in fmt.types and not fmt.open:
        return f"there is nothing like a hook of the type {hook.type}"
    lacks_command = hook.type == "command" and "command" not in hook.fields
    if lacks_command and not audience_keys(hook.audience, target):
        return "it has no command for this agent"
    if not hook.is_on and not target.is_layout and not hook.audience.keys_for(target):
        return "it cannot be switched off"
    return ""


def native_matchers(hook: Hook, event: str, fmt: HookFormat, translation: Translation) -> list[str]:
    """Return a matcher for each entry that the hook becomes. It becomes none if nothing matches."""
    report_loss = translation.report_loss
    if not hook.matcher:
        return [fmt.every_tool if hook.event in TOOL_EVENTS else ""]
    if event in fmt.exact_matchers:
        return exact_matchers(hook.matcher, fmt.exact_matchers[event], report_loss)
    if hook.event not in TOOL_EVENTS:
        if event != hook.event:
            cause = f'the matcher "{hook.matcher}" is not translated'
            report_loss("matcher", cause, "check when the hook runs")
        return [hook.matcher]
    source_tools = tool_names(translation.source)
    target_tools = tool_names(translation.target)
    matcher = native_tool_matcher(hook.matcher, source_tools, target_tools, report_loss)
    if not matcher:
        return []
    if fmt.caveat:
        report_loss("matcher", fmt.caveat, "have the script check the tool")
    return [fmt.pattern_prefix + matcher if "|" in matcher else matcher]


def native_handler(hook: Hook, fmt: HookFormat, translation: Translation) -> Fields:
    fields = dict(hook.fields)
    if isinstance(fields.get("args"), list) and "command" in fields and not fmt.takes("args"):
        words = [fields["command"], *fields.pop("args")]
        fields["command"] = " ".join(_as_shell_word(str(word)) for word in words)
    _report_own_variables(str(fields.get("command")), translation)
    if "timeout" in fields:
        fields["timeout"] *= fmt.per_second
    if "command" in fields:
        fields["command"] = _with_native_root(fields["command"], fmt.root[0])
    if isinstance(fields.get("args"), list) and not fmt.open:
        in_braces = f"${{{fmt.root[0].removeprefix('$')}}}"  # no shell reads these
        fields["args"] = [ROOT_VARIABLE.sub(in_braces, word) for word in fields["args"]]
    handler: Fields = {}
    stated_type = fmt.types.get(hook.type, (hook.type,))[0]
    if stated_type:
        handler["type"] = stated_type
    return handler | write_fields(fields, hook.audience, fmt, translation)


def _as_shell_word(argument: str) -> str:
    """Quote an argument for the shell, which has to expand nothing but the project's folder."""
    pieces = argument.split(ROOT)
    quoted = [shlex.quote(piece) if piece else "" for piece in pieces]
    return f'"{ROOT}"'.join(quoted) or "''"


def _report_own_variables(command: str, translation: Translation) -> None:
    source, target = translation.source, translation.target
    if target.is_layout or source.name in target.answers_to:
        return
    names = without_repeats(_VARIABLE.findall(command))
    for fmt in hook_formats(source):
        unset = [name for name in names if fmt.variables and re.fullmatch(fmt.variables, name)]
        if unset and not any(own.variables == fmt.variables for own in hook_formats(target)):
            cause = f"the variable {short_list(unset)} is not set"
            translation.report_loss("placeholder", cause, "have the script do without", unset)


def report_missing_input(hook: Hook, fmt: HookFormat, translation: Translation) -> None:
    """Report a hook that looks for a file's path where the agent gives it a patch."""
    tools = hook.matcher.split("|") if hook.matcher else fmt.patching_tools
    if hook.event not in TOOL_EVENTS or set(fmt.patching_tools).isdisjoint(tools):
        return
    code = str(hook.command_line).encode() + translation.read_scripts()
    if b"file_path" in code and not _KNOWS_PATCHES.search(code):
        is_a_guard = hook.event in ("PreToolUse", "PermissionRequest")
        translation.report_loss(
            "access-widens" if is_a_guard else "placeholder",
            "it reads file_path, and an edit's input has only a patch",
            'have it take the paths from "command" if the tool is apply_patch',
            ["file_path"],
        )


def _with_native_root(command: str, root: str) -> str:
    if root == ROOT:
        return command

    def respell(variable: re.Match[str]) -> str:
        is_in_quotes = command.count('"', 0, variable.start()) % 2 == 1
        if is_in_quotes or root == ".":
            return root
        return f'"{root}"'  # the project's path may hold spaces

    return ROOT_VARIABLE.sub(respell, command)


def in_shape(
    event: str, matcher: str, handler: Fields, fmt: HookFormat
) -> tuple[list[str], Fields]:
    """Return the keys of the list that the hook goes into, and its item in that list."""
    matching = {fmt.matcher_key: matcher} if matcher else {}
    if fmt.shape == "nested":
        return [*fmt.key, event], {**matching, "hooks": [handler]}
    action = {key: handler[key] for key in ("type", "command", "prompt") if key in handler}
    naming = {"name": f"{kebab(event)}-{item_identity([matcher, action])[:6]}"}
    if fmt.shape == "flat":
        item = handler | matching
        return [*fmt.key, event], naming | item if fmt.named else item
    if fmt.action_key:
        rest = {key: value for key, value in handler.items() if key not in action}
        handler = {fmt.action_key: action, **rest}
    return [*fmt.key], {**naming, fmt.event_key: event, **matching, **handler}
