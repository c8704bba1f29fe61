"""The keys and list items that servers, hooks and ignore lists become."""

import re
from collections.abc import Iterator

from transform.core.nodes import Value
from transform.providers.convert.context import Conversion
from transform.providers.fields import quoted
from transform.providers.losses import Lose, some
from transform.providers.model import Hook
from transform.providers.profile.schema import Profile
from transform.providers.settings.hooks import native_event, write_hook
from transform.providers.settings.ignore import ignore_units
from transform.providers.settings.mcp import write_server
from transform.sync.units import Unit, item_unit, key_unit

_PATH = re.compile(r"(?:\./|\}/|\"/|_DIR/|(?<![\w/.$-]))((?:[\w.-]+/)+[\w.-]+)")


def server_units(conversion: Conversion) -> Iterator[Unit]:
    """A file whose agent also loads another comes after it, and gets only what is missing."""
    files = [(target, form) for target in conversion.targets for form in target.mcp if form.path]
    files.sort(key=lambda file: len(file[1].loads))
    for server in conversion.setup.servers:
        path, subject = server.origin.path, f'the server "{server.name}"'
        _check_scripts(conversion, path, [server.fields.get("command"), server.fields.get("args")])
        for target in filter(server.reach.includes, conversion.targets):
            if not any(form.path for form in target.mcp):
                lose = conversion.losses.of(path, target, subject)
                lose("left-out", "there is no file for servers", "it is left out")
        present = {path} if conversion.in_place else set()
        for target, form in files:
            lose = conversion.losses.of(path, target, subject)
            is_there = not present.isdisjoint((form.path, *form.loads))
            if not server.reach.includes(target):
                if is_there:
                    lose(
                        "audience",
                        "it cannot be hidden, as the agent loads another's file",
                        "it gets it too",
                    )
            elif not is_there and (
                entry := write_server(server, form, conversion.source, target, lose)
            ):
                entry = conversion.existing.server(server.name, entry, target, form)
                origin = conversion.origin(target, path)
                yield key_unit(form.path, [*form.key, server.name], entry, origin)
                present.add(form.path)


def hook_units(conversion: Conversion) -> Iterator[Unit]:
    """An agent that also runs another's hooks comes after it, and gets only what is missing."""
    targets = sorted(conversion.targets, key=lambda t: len(t.hooks.loads) if t.hooks else 0)
    existing = {t.name: conversion.existing.hooks(t, t.hooks) for t in targets if t.hooks}
    there = {name: {hook.moment for hook in hooks} for name, hooks in existing.items()}
    for hook in conversion.setup.hooks:
        path = hook.origin.path
        _check_scripts(conversion, path, hook.fields.get("command"))
        present = {path} if conversion.in_place else set()
        for target in targets:
            form, lose = target.hooks, conversion.losses.of(path, target, f"a {hook.event} hook")
            if form and not present.isdisjoint(form.places) and native_event(hook, form):
                _check_inherited(hook, target, lose)
            elif hook.reach.includes(target) and hook.moment not in there.get(target.name, ()):
                units = _hook(conversion, hook, target, lose)
                present.update(unit.path for unit in units)
                yield from units


def _check_inherited(hook: Hook, target: Profile, lose: Lose) -> None:
    if not hook.reach.includes(target):
        lose(
            "audience",
            "it cannot be hidden, as the agent loads another's hooks",
            "it runs there too",
        )
    elif own := target.own(hook.reach.own):
        lose("key", f"{quoted(list(own))} has no effect", "it runs from another agent's file")


def _hook(conversion: Conversion, hook: Hook, target: Profile, lose: Lose) -> list[Unit]:
    form, source, path = target.hooks, conversion.source, hook.origin.path
    if not form or not form.path:
        lose("left-out", "there is no file for hooks", "it is left out")
    elif conversion.in_place and source.hooks and form.path in source.hooks.loads:
        cause = f"{source.name} also loads {form.path}, and would run it twice"
        lose("left-out", cause, 'it is left out; "transform init" makes one hook serve both')
    elif item := write_hook(hook, form, source, target, lose):
        if not (source.is_layout or target.is_layout):
            cause = "each agent passes other input to a hook"
            conversion.inputs.findings.note("hooks", cause, "check scripts that read it", path)
        origin = conversion.origin(target, path)
        constants = (key_unit(form.path, [key], value, origin) for key, value in form.set.items())
        return [*constants, item_unit(form.path, *item, origin)]
    return []


def _check_scripts(conversion: Conversion, path: str, command: Value) -> None:
    source, target = conversion.inputs.source, conversion.inputs.target
    named = dict.fromkeys(found.removeprefix("./") for found in _PATH.findall(str(command)))
    if absent := [f for f in named if source.has(f, folders=False) and not target.has(f)]:
        conversion.losses.add(
            path, None, "missing-file", f"it runs {some(absent)}, which the target lacks", "copy it"
        )


def ignored_units(conversion: Conversion) -> Iterator[Unit]:
    ignored = conversion.setup.ignored
    text = "".join(dict.fromkeys(entry.text for entry in ignored))
    paths = list(dict.fromkeys(entry.origin.path for entry in ignored))
    for target in conversion.targets:
        form, lose = target.ignore, conversion.losses.of(paths[0], target)
        if not form or not form.path:
            lose(
                "access-widens",
                "access widens: there is no list of files to ignore",
                "the agent can read them",
            )
        elif not (conversion.in_place and form.path in paths):
            yield from ignore_units(text, form, conversion.origin(target, *paths), lose)
