"""Merge a mapping with the one that it extends."""

from dataclasses import replace
from typing import Any

from transform.core.diagnostics import suggest
from transform.core.models import M
from transform.mapping.declared import Declared, LoadedMapping
from transform.mapping.schema import References, Rule


def inherit(parent: LoadedMapping, child: LoadedMapping) -> LoadedMapping:
    child.findings.add(*parent.findings)
    _check_without(parent, child)
    settings = _merge_settings(parent.settings.value, child.settings.value)
    own_folder = child.template_folders[0]
    inherited_folders = [folder for folder in parent.template_folders if folder != own_folder]
    return LoadedMapping(
        settings=replace(child.settings, value=settings),
        rules=_merge_rules(parent, child),
        skips=parent.skips + child.skips,
        template_folders=(own_folder, *inherited_folders),
        findings=child.findings,
        named_steps=parent.named_steps | child.named_steps,
    )


def _check_without(parent: LoadedMapping, child: LoadedMapping) -> None:
    known = set()
    for rule in parent.rules:
        known.update([rule.value.name, rule.value.group])
    known.discard("")

    settings = child.settings
    for name in sorted(set(settings.value.without) - known):
        cause = f'no inherited rule or group is called "{name}"'
        child.findings.error(cause, suggest(name, known), settings.file, settings.line("without"))


def _merge_rules(parent: LoadedMapping, child: LoadedMapping) -> tuple[Declared[Rule], ...]:
    """Return the parent's rules, replaced or dropped as the child says, and then the new ones."""
    without = child.settings.value.without
    child_index = {rule.value.name: index for index, rule in enumerate(child.rules)}
    inherited = []
    overriding = set()
    for rule in parent.rules:
        name = rule.value.name
        if name in without or rule.value.group in without:
            continue
        if name and name in child_index:
            inherited.append(child.rules[child_index[name]])
            overriding.add(child_index[name])
        else:
            inherited.append(rule)
    added = [rule for index, rule in enumerate(child.rules) if index not in overriding]
    return (*inherited, *added)


def _merge_settings(parent: M, child: M) -> M:
    """Merge tables one level deep. Any other key that the child sets replaces the parent's."""
    update: dict[str, Any] = {}
    for key in child.model_fields_set:
        inherited = getattr(parent, key)
        own = getattr(child, key)
        if isinstance(own, References):
            update[key] = _merge_settings(inherited, own)
        elif isinstance(own, dict):
            update[key] = inherited | own
        else:
            update[key] = own
    return parent.model_copy(update=update)
