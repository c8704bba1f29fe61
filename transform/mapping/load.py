"""Find and read a mapping file, and those that it extends."""

import os

from transform.core.data import MAPPINGS, TEMPLATES
from transform.core.diagnostics import Findings, TransformError, located, suggest, user_error
from transform.core.files import read_file
from transform.core.models import M, validate
from transform.core.nodes import Node
from transform.core.paths import inside, relative
from transform.core.yaml_nodes import parse_yaml
from transform.formats.text import decode
from transform.mapping.declared import Declared, LoadedMapping
from transform.mapping.inheritance import inherit
from transform.mapping.named_steps import expand_named_steps
from transform.mapping.schema import Mapping, Rule, Skip


def built_in_names() -> list[str]:
    return sorted(path.stem for path in MAPPINGS.glob("*.yaml"))


def locate_mapping(name: str, folder: str) -> str:
    """Return the location of a mapping, given a built-in name or a path relative to `folder`."""
    if name in built_in_names():
        return str(MAPPINGS / f"{name}.yaml")
    location = os.path.join(folder, name)
    if os.path.isfile(location):
        return os.path.realpath(location)
    fix = "check the path" if "." in name else suggest(name, built_in_names())
    raise user_error(f'"{name}" is neither a built-in mapping nor a file', fix)


def load_mapping(location: str, target: str) -> LoadedMapping:
    """Read a mapping and all that it inherits. Messages name files relative to `target`."""
    # Names are looked up last, so that a mapping can replace the steps of an inherited rule.
    return expand_named_steps(_load_with_parents(location, target, descendants=()))


def _load_with_parents(location: str, target: str, descendants: tuple[str, ...]) -> LoadedMapping:
    """Merge a mapping into its parents. `descendants` extend it, and serve to detect a cycle."""
    mapping = _read_mapping(location, target)
    extends = mapping.settings.value.extends
    if not extends:
        return mapping
    try:
        with mapping.settings.located("extends"):
            parent_location = _locate_parent(extends, location, target, descendants)
        parent = _load_with_parents(parent_location, target, (*descendants, location))
        return inherit(parent, mapping)
    except TransformError as error:
        raise TransformError([*mapping.findings, *error.diagnostics]) from None


def load_from_source(path: str, source: str) -> LoadedMapping:
    """Read a mapping that a source holds. It may extend only its neighbours and built-in ones."""
    location = os.path.realpath(os.path.join(source, path))
    if inside(source, location) is None or not os.path.isfile(location):
        raise user_error(f'the source has no mapping "{path}"', "give its path from the source")
    return load_mapping(location, source)


def _is_built_in(location: str) -> bool:
    return os.path.dirname(location) == str(MAPPINGS)


def _read_mapping(location: str, target: str) -> LoadedMapping:
    if _is_built_in(location):
        file = f"mappings/{os.path.basename(location)}"
    else:
        file = relative(location, target)
    with located(file):
        content = read_file(location, file)
        node = parse_yaml(decode(content.data) if content else "")

    findings = Findings()
    rules = _pop_entries(Rule, node, "rules", file, findings)
    skips = _pop_entries(Skip, node, "skip", file, findings)
    settings = Declared(_validate_settings(node, file, findings), file, node)
    return LoadedMapping(
        settings=settings,
        rules=rules,
        skips=skips,
        template_folders=(os.path.dirname(location), str(TEMPLATES)),
        findings=findings,
        named_steps={
            name: settings.part(steps, "steps", name)
            for name, steps in settings.value.steps.items()
        },
    )


def _pop_entries(
    model: type[M], node: Node, key: str, file: str, findings: Findings
) -> tuple[Declared[M], ...]:
    """Take the list under `key` out of the node's value, and return its valid entries.

    They are validated one by one, so that a run can still report the errors of the others.
    """
    list_node = node.children.get(key)
    if list_node is None or not isinstance(list_node.value, list):
        return ()
    entries = []
    for index, value in enumerate(node.value.pop(key)):
        entry_node = list_node.at([index])
        with findings.collecting():
            entry = validate(model, value, entry_node, file)
            entries.append(Declared(entry, file, entry_node))
    return tuple(entries)


def _validate_settings(node: Node, file: str, findings: Findings) -> Mapping:
    if not isinstance(node.value, dict):
        fix = 'start from one that "transform mappings" lists'
        raise user_error("is not a mapping", fix, file, line=1)
    with findings.collecting():
        return validate(Mapping, node.value, node, file)

    # If unknown keys were the only errors, the run can go on and find the errors of the rules.
    known = {key: value for key, value in node.value.items() if key in Mapping.model_fields}
    with findings.collecting():
        return validate(Mapping, known, node, file)
    raise TransformError(sorted(findings, key=lambda diagnostic: diagnostic.line))


def _locate_parent(name: str, location: str, target: str, descendants: tuple[str, ...]) -> str:
    folder = os.path.dirname(location)
    parent = locate_mapping(name, folder)
    if parent == location or parent in descendants:
        raise user_error(f'extending "{name}" makes a cycle', "remove one extends")
    if not (_is_built_in(parent) or inside(folder, parent) or inside(target, parent)):
        raise user_error(f'"{name}" is outside the target and the mapping\'s folder', "copy it in")
    return parent
