"""The variables that a mapping declares under `vars` and `data`."""

from collections.abc import Mapping

from transform.core.diagnostics import Findings, suggest
from transform.core.tree import Tree
from transform.core.yaml_nodes import plain_value
from transform.mapping.declared import LoadedMapping
from transform.mapping.documents import Documents, Values
from transform.mapping.installed import INSTALLED, installed_action


def variables_to_record(mapping: LoadedMapping, overrides: Mapping[str, str]) -> dict[str, str]:
    """Return the values of --var, and those that only this machine can tell."""
    settings = mapping.settings
    recorded = dict(overrides)
    for name, default in settings.value.vars.items():
        if overrides.get(name, default) == INSTALLED:
            with settings.located("vars", name):
                recorded[name] = installed_action(name)
    return recorded


def resolve_vars(
    mapping: LoadedMapping, overrides: Mapping[str, str], findings: Findings
) -> Values:
    """Return the mapping's `vars`, with the values that --var gave."""
    settings = mapping.settings
    defaults = settings.value.vars
    for name in sorted(overrides.keys() - defaults.keys()):
        cause = f'the mapping has no variable "{name}"'
        findings.error(cause, suggest(name, defaults), settings.file, settings.line("vars"))

    values = dict(defaults)
    for name, text in overrides.items():
        # Where the default is a boolean or a number, `--var draft=false` must not stay a string.
        is_typed = isinstance(defaults.get(name), bool | int | float)
        values[name] = plain_value(text) if is_typed else text

    for name, value in values.items():
        if value is None:
            cause = f'the variable "{name}" has no default'
            fix = f"pass --var {name}=VALUE"
            findings.error(cause, fix, settings.file, settings.line("vars", name))
    return values


def read_data(mapping: LoadedMapping, source: Tree, documents: Documents) -> Values:
    """Return the content of each file under `data`. A missing file reads as empty."""
    settings = mapping.settings
    values = {}
    findings = Findings()
    for name, declared_path in settings.value.data.items():
        with findings.collecting(settings.file, settings.line("data", name)):
            if path := source.find(declared_path):
                values[name] = documents.parse(path, documents.read(path))
            else:
                values[name] = documents.empty_data(declared_path)
    findings.raise_errors()
    return values
