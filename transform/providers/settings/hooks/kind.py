"""What `convert`, `init` and `adopt` do with hooks."""

from collections.abc import Iterator
from dataclasses import replace

from transform.core.diagnostics import Diagnostic, Severity
from transform.providers.losses import Translation
from transform.providers.settings.base import (
    SettingKind,
    SettingsFile,
)
from transform.providers.settings.hooks.matchers import (
    LEFT_OUT,
)
from transform.providers.settings.hooks.model import NAME, Hook, HookFormat
from transform.providers.settings.hooks.reading import find_handlers, read_hook
from transform.providers.settings.hooks.writing import (
    as_tool_hook,
    in_shape,
    native_handler,
    native_matchers,
    report_missing_input,
    why_impossible,
)
from transform.providers.tools import MCP_PREFIX
from transform.sync.units import (
    Origin,
    Unit,
    item_unit,
    key_unit,
)


class Hooks(SettingKind[HookFormat, Hook]):
    name = NAME
    plural = "hooks"
    format = HookFormat
    adds_up = True
    is_a_safeguard = True
    note = Diagnostic(
        "each agent passes other input to a hook",
        "check scripts that read it",
        severity=Severity.NOTE,
        code="hooks",
    )

    def read(self, file: SettingsFile, fmt: HookFormat) -> Iterator[Hook]:
        for key in fmt.set:
            file.consume((key,))
        switch = fmt.disabled_by
        are_off = switch is not None and str(switch.value) in (file.names(switch) or ())
        for handler in find_handlers(file, fmt):
            with file.collecting():
                hook = read_hook(handler, file, fmt)
                yield replace(hook, fields=hook.fields | {"disabled": True}) if are_off else hook

    def write(
        self, entry: Hook, fmt: HookFormat, translation: Translation, origin: Origin
    ) -> list[Unit]:
        event = fmt.native_event(entry.event)
        if event is None and translation.source.name in translation.target.answers_to:
            event = entry.event
        elif event is None:
            entry = as_tool_hook(entry, translation.source)
            event = fmt.native_event(entry.event)
        if event is None:
            translation.report_loss("left-out", "there is nothing like this event", LEFT_OUT)
            return []
        obstacle = why_impossible(entry, fmt, translation.target)
        if obstacle:
            translation.report_loss("left-out", obstacle, LEFT_OUT)
            return []
        matchers = native_matchers(entry, event, fmt, translation)
        if not matchers:
            return []
        if fmt.off_until:
            translation.report_loss(
                "activation", f"it runs only once {fmt.off_until}", "see to that"
            )
        if entry.event in fmt.event_caveats:
            fix = "have the script allow for that"
            translation.report_loss("activation", fmt.event_caveats[entry.event], fix)
        report_missing_input(entry, fmt, translation)

        helper_origin = origin._replace(sources=())
        units = [Unit(path, data, helper_origin) for path, data in fmt.helper_files.items()]
        units += [key_unit(fmt.path, [key], value, origin) for key, value in fmt.set.items()]
        handler = native_handler(entry, fmt, translation)
        for matcher in matchers:
            units.append(item_unit(fmt.path, *in_shape(event, matcher, handler, fmt), origin))
        return units

    def caveat(self, entry: Hook, fmt: HookFormat) -> str:
        if fmt.off_until:
            return f"it runs only once {fmt.off_until}"
        return fmt.event_caveats.get(entry.event, fmt.caveat if entry.matcher else "")

    def split_inherited(self, entry: Hook, fmt: HookFormat) -> tuple[Hook | None, Hook | None]:
        if fmt.native_event(entry.event) is None:
            return None, entry
        # An agent maps the names of another's built-in tools, and not those of a server's.
        tools = entry.matcher.split("|")
        foreign = [tool for tool in tools if tool.startswith(MCP_PREFIX)]
        if not foreign or fmt.tools is None:
            return entry, None
        known = [tool for tool in tools if tool not in foreign]
        inherited = replace(entry, matcher="|".join(known)) if known else None
        return inherited, replace(entry, matcher="|".join(foreign))

    def with_edit(self, original: Hook, before: Hook, after: Hook) -> Hook:
        edited = original.with_changed_keys(before, after)
        if after.matcher != before.matcher:
            return replace(edited, matcher=after.matcher)
        return edited
