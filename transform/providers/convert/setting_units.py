"""The keys and list items that servers, hooks and ignore lists become."""

import re
from collections.abc import Iterator

from transform.core.nodes import Value
from transform.providers.convert.context import Conversion
from transform.providers.fields import quoted
from transform.providers.losses import ReportLoss, short_list
from transform.providers.model import Hook
from transform.providers.profile.schema import Profile
from transform.providers.settings.hooks import native_event, write_hook
from transform.providers.settings.ignore import ignore_units
from transform.providers.settings.mcp import write_server
from transform.sync.units import Unit, item_unit, key_unit

_PATH = re.compile(r"(?:\./|\}/|\"/|_DIR/|(?<![\w/.$-]))((?:[\w.-]+/)+[\w.-]+)")


def server_units(conversion: Conversion) -> Iterator[Unit]:
    """A file whose agent also loads another comes after it, and gets only what is missing."""
    files = [(target, fmt) for target in conversion.targets for fmt in target.mcp if fmt.path]
    files.sort(key=lambda file: len(file[1].loads))
    for server in conversion.config.servers:
        path, subject = server.origin.path, f'the server "{server.name}"'
        _check_scripts(conversion, path, [server.fields.get("command"), server.fields.get("args")])
        for target in filter(server.audience.includes, conversion.targets):
            if not any(fmt.path for fmt in target.mcp):
                report_loss = conversion.losses.of(path, target, subject)
                report_loss("left-out", "there is no file for servers", "it is left out")
        present = {path} if conversion.in_place else set()
        for target, fmt in files:
            report_loss = conversion.losses.of(path, target, subject)
            is_there = not present.isdisjoint((fmt.path, *fmt.loads))
            if not server.audience.includes(target):
                if is_there:
                    report_loss(
                        "audience",
                        "it cannot be hidden, as the agent loads another's file",
                        "it gets it too",
                    )
            elif not is_there and (
                entry := write_server(server, fmt, conversion.source, target, report_loss)
            ):
                entry = conversion.existing.server(server.name, entry, target, fmt)
                origin = conversion.origin(target, path)
                yield key_unit(fmt.path, [*fmt.key, server.name], entry, origin)
                present.add(fmt.path)


def hook_units(conversion: Conversion) -> Iterator[Unit]:
    """An agent that also runs another's hooks comes after it, and gets only what is missing."""
    targets = sorted(conversion.targets, key=lambda t: len(t.hooks.loads) if t.hooks else 0)
    existing = {t.name: conversion.existing.hooks(t, t.hooks) for t in targets if t.hooks}
    there = {name: {hook.identity for hook in hooks} for name, hooks in existing.items()}
    for hook in conversion.config.hooks:
        path = hook.origin.path
        _check_scripts(conversion, path, hook.fields.get("command"))
        present = {path} if conversion.in_place else set()
        for target in targets:
            fmt, report_loss = (
                target.hooks,
                conversion.losses.of(path, target, f"a {hook.event} hook"),
            )
            if fmt and not present.isdisjoint(fmt.places) and native_event(hook, fmt):
                _check_inherited(hook, target, report_loss)
            elif hook.audience.includes(target) and hook.identity not in there.get(target.name, ()):
                units = _hook(conversion, hook, target, report_loss)
                present.update(unit.path for unit in units)
                yield from units


def _check_inherited(hook: Hook, target: Profile, report_loss: ReportLoss) -> None:
    if not hook.audience.includes(target):
        report_loss(
            "audience",
            "it cannot be hidden, as the agent loads another's hooks",
            "it runs there too",
        )
    elif own := target.own(hook.audience.own):
        report_loss(
            "key", f"{quoted(list(own))} has no effect", "it runs from another agent's file"
        )


def _hook(
    conversion: Conversion, hook: Hook, target: Profile, report_loss: ReportLoss
) -> list[Unit]:
    fmt, source, path = target.hooks, conversion.source, hook.origin.path
    if not fmt or not fmt.path:
        report_loss("left-out", "there is no file for hooks", "it is left out")
    elif conversion.in_place and source.hooks and fmt.path in source.hooks.loads:
        cause = f"{source.name} also loads {fmt.path}, and would run it twice"
        report_loss("left-out", cause, 'it is left out; "transform init" makes one hook serve both')
    elif item := write_hook(hook, fmt, source, target, report_loss):
        if not (source.is_layout or target.is_layout):
            cause = "each agent passes other input to a hook"
            conversion.inputs.findings.note("hooks", cause, "check scripts that read it", path)
        origin = conversion.origin(target, path)
        constants = (key_unit(fmt.path, [key], value, origin) for key, value in fmt.set.items())
        return [*constants, item_unit(fmt.path, *item, origin)]
    return []


def _check_scripts(conversion: Conversion, path: str, command: Value) -> None:
    source, target = conversion.inputs.source, conversion.inputs.target
    named = dict.fromkeys(found.removeprefix("./") for found in _PATH.findall(str(command)))
    if absent := [f for f in named if source.has(f, folders=False) and not target.has(f)]:
        conversion.losses.add(
            path,
            None,
            "missing-file",
            f"it runs {short_list(absent)}, which the target lacks",
            "copy it",
        )


def ignored_units(conversion: Conversion) -> Iterator[Unit]:
    ignored = conversion.config.ignored
    text = "".join(dict.fromkeys(entry.text for entry in ignored))
    paths = list(dict.fromkeys(entry.origin.path for entry in ignored))
    for target in conversion.targets:
        fmt, report_loss = target.ignore, conversion.losses.of(paths[0], target)
        if not fmt or not fmt.path:
            report_loss(
                "access-widens",
                "access widens: there is no list of files to ignore",
                "the agent can read them",
            )
        elif not (conversion.in_place and fmt.path in paths):
            yield from ignore_units(text, fmt, conversion.origin(target, *paths), report_loss)
