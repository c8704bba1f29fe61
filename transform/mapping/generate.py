"""The generator of a mapping's job: find the source, and run the mapping over it."""

from collections.abc import Mapping
from functools import partial

from transform.core.diagnostics import user_error
from transform.core.tree import Tree
from transform.mapping.declared import LoadedMapping
from transform.mapping.globs import unmatched
from transform.mapping.rehearsal import receipts_needed
from transform.mapping.run import MappingRun
from transform.references.migration import refuse_a_home
from transform.sync.units import Inputs, Output


def source_root(mapping: LoadedMapping, given: Tree) -> str:
    """Return the folder of `given` that the mapping reads: one of its roots, or "" for all."""
    settings = mapping.settings.value
    for root in (*settings.root, ""):
        required = settings.requires
        if root and not required:
            required = ("**",)  # an empty or missing folder is not the source
        missing = unmatched(required, given, root)
        if not missing:
            return root

    cause = f'is not a source for {settings.name}: it has no "{missing[0]}"'
    fix = "point --source at such a tree"
    if settings.root:
        fix += f", or the folder that holds its {settings.root[0]}"
    raise user_error(cause, fix, given.label or ".")


def groups(mapping: LoadedMapping) -> set[str]:
    return {rule.value.group for rule in mapping.rules if rule.value.group}


def generate(mapping: LoadedMapping, variables: Mapping[str, str], inputs: Inputs) -> Output:
    """Return all that a mapping wants in the target. `variables` holds the values of --var."""
    inputs.findings.add(*mapping.findings)
    new_run = partial(MappingRun, mapping, variables)
    if not mapping.is_in_place:
        return new_run(inputs, {}).output()

    if inputs.source.root != inputs.target.root:
        rule = next(rule for rule in mapping.rules if rule.value.is_in_place)
        cause = 'a rule with "move", or without "to", changes the target\'s own files'
        fix = "name that folder with --target, and give no --source"
        raise user_error(cause, fix, rule.file, rule.line())
    refuse_a_home(inputs.target)
    run = new_run(inputs, {})
    output = run.output()
    if output.units and not inputs.findings.errors:
        output.receipts = receipts_needed(mapping, inputs, run, output, new_run)
    return output
