"""Read a mapping file and those that it extends."""

import os
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from transform.core.data import MAPPINGS, TEMPLATES
from transform.core.diagnostics import Findings, TransformError, located, suggest, user_error
from transform.core.files import read_file
from transform.core.models import M, validate
from transform.core.nodes import Node
from transform.core.paths import inside, relative
from transform.core.yaml_nodes import parse_yaml
from transform.formats.text import decode
from transform.mapping.schema import Mapping, References, Rule, Skip

T = TypeVar("T", covariant=True)


@dataclass(frozen=True, slots=True)
class Declared(Generic[T]):
    """A part of a mapping, and where it is written."""

    value: T
    file: str
    node: Node

    def line(self, *path: str | int) -> int:
        return self.node.at(path).line


@dataclass(frozen=True, slots=True)
class LoadedMapping:
    """A mapping with all that it inherits. Rules that failed validation are left out."""

    settings: Declared[Mapping]
    rules: tuple[Declared[Rule], ...]
    skips: tuple[Declared[Skip], ...]
    template_folders: tuple[str, ...]
    findings: Findings


def built_in_names() -> list[str]:
    return sorted(path.stem for path in MAPPINGS.glob("*.yaml"))


def locate_mapping(name: str, folder: str) -> str:
    """The file of a built-in's name, or of a path relative to `folder`."""
    if name in built_in_names():
        return str(MAPPINGS / f"{name}.yaml")
    if os.path.isfile(path := os.path.join(folder, name)):
        return os.path.realpath(path)
    fix = "check the path" if "." in name else suggest(name, built_in_names())
    raise user_error(f'"{name}" is neither a built-in mapping nor a file', fix)


def is_built_in(location: str) -> bool:
    return os.path.dirname(location) == str(MAPPINGS)


def load_mapping(location: str, target: str, children: tuple[str, ...] = ()) -> LoadedMapping:
    """Files are named relative to `target` in messages."""
    name = os.path.basename(location)
    file = f"mappings/{name}" if is_built_in(location) else relative(location, target)
    with located(file):
        content = read_file(location, file)
        node = parse_yaml(decode(content.data) if content else "")
    findings = Findings()
    rules = _entries(Rule, node, "rules", file, findings)
    skips = _entries(Skip, node, "skip", file, findings)
    settings = Declared(_settings(node, file, findings), file, node)
    own = LoadedMapping(
        settings, rules, skips, (os.path.dirname(location), str(TEMPLATES)), findings
    )
    if not settings.value.extends:
        return own
    try:
        with located(file, settings.line("extends")):
            parent = _parent(settings.value.extends, location, target, children)
        return _inherit(load_mapping(parent, target, (*children, location)), own)
    except TransformError as error:
        raise TransformError([*findings, *error.diagnostics]) from None


def _entries(
    model: type[M], node: Node, key: str, file: str, findings: Findings
) -> tuple[Declared[M], ...]:
    """Validate a list's entries one by one, so that the sound ones can still be checked."""
    listed = node.children.get(key)
    if listed is None or not isinstance(listed.value, list):
        return ()
    entries = []
    for index, value in enumerate(node.value.pop(key)):
        entry = listed.at([index])
        with findings.collecting():
            entries.append(Declared(validate(model, value, entry, file), file, entry))
    return tuple(entries)


def _settings(node: Node, file: str, findings: Findings) -> Mapping:
    if not isinstance(node.value, dict):
        raise user_error(
            "is not a mapping", 'start from one that "transform mappings" lists', file, 1
        )
    known = {key: value for key, value in node.value.items() if key in Mapping.model_fields}
    for value in (node.value, known):
        with findings.collecting():
            return validate(Mapping, value, node, file)
    raise TransformError(sorted(findings, key=lambda diagnostic: diagnostic.line))


def _parent(name: str, location: str, target: str, children: tuple[str, ...]) -> str:
    folder = os.path.dirname(location)
    parent = locate_mapping(name, folder)
    if parent in (*children, location):
        raise user_error(f'extending "{name}" leads in a circle', "remove one extends")
    if not (is_built_in(parent) or inside(folder, parent) or inside(target, parent)):
        raise user_error(f'"{name}" is outside the target and the mapping\'s folder', "copy it in")
    return parent


def _inherit(parent: LoadedMapping, child: LoadedMapping) -> LoadedMapping:
    own, findings = child.settings, child.findings
    findings.add(*parent.findings)
    known = {name for rule in parent.rules for name in (rule.value.name, rule.value.group) if name}
    for name in sorted(set(own.value.without) - known):
        cause = f'no inherited rule or group is called "{name}"'
        findings.error(cause, suggest(name, known), own.file, own.line("without"))
    overrides = {rule.value.name: rule for rule in child.rules if rule.value.name}
    inherited = [
        overrides.get(rule.value.name, rule)
        for rule in parent.rules
        if not {rule.value.name, rule.value.group} & set(own.value.without)
    ]
    placed = {id(rule) for rule in inherited}
    rules = (*inherited, *(rule for rule in child.rules if id(rule) not in placed))
    settings = Declared(_overlaid(parent.settings.value, own.value), own.file, own.node)
    folders = tuple(dict.fromkeys([child.template_folders[0], *parent.template_folders]))
    return LoadedMapping(settings, rules, (*parent.skips, *child.skips), folders, findings)


def _overlaid(parent: M, child: M) -> M:
    """Tables are merged, and any other key that the child sets replaces the parent's."""
    update: dict[str, Any] = {}
    for key in child.model_fields_set:
        old, new = getattr(parent, key), getattr(child, key)
        if isinstance(new, References):
            update[key] = _overlaid(old, new)
        else:
            update[key] = old | new if isinstance(new, dict) else new
    return parent.model_copy(update=update)
