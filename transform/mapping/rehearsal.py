"""Run an in-place mapping once more on its own result, to learn which rules would act twice."""

from collections.abc import Callable, Mapping

from transform.core.diagnostics import Findings
from transform.core.files import File
from transform.core.tree import Tree
from transform.mapping.declared import LoadedMapping
from transform.mapping.run import MappingRun
from transform.mapping.schema import References, Rule
from transform.sync.units import Inputs, Output, Receipts, UnitKind

NewRun = Callable[[Inputs, Mapping[str, File | None]], MappingRun]


def receipts_needed(
    mapping: LoadedMapping, inputs: Inputs, first: MappingRun, output: Output, new_run: NewRun
) -> Receipts:
    planned = _planned_files(output)
    overlay = {inputs.target.locate(path): file for path, file in planned.items()}
    result = Tree(inputs.target.root, overlay, checkout=inputs.target.checkout)
    findings = Findings()
    second = new_run(inputs._replace(source=result, target=result, findings=findings), planned)
    again = Output()
    with findings.collecting():
        again = second.output()

    written = {(unit.path, unit.part, unit.content) for unit in output.units if not unit.replaces}
    changes = [unit for unit in again.units if (unit.path, unit.part, unit.content) not in written]
    changed_sources = {path for unit in changes for path in unit.origin.sources}
    receipts: dict[str, frozenset[str]] = {}
    for rule, paths in second.matcher.matched:
        if _can_act(rule) and (findings.errors or not changed_sources.isdisjoint(paths)):
            key = mapping.receipt_key(rule)
            done = {path for path in paths if (key, path) not in first.undone}
            receipts[key] = receipts.get(key, frozenset()) | done
    references = mapping.settings.value.references
    if _can_apply_twice(references):
        receipts[mapping.receipt_key(references)] = frozenset({"."})
    return receipts


def _planned_files(output: Output) -> dict[str, File | None]:
    planned: dict[str, File | None] = {}
    for unit in output.units:
        if unit.replaces:
            planned.setdefault(unit.replaces, None)
        if unit.kind is UnitKind.FILE:
            planned[unit.path] = File(unit.content, unit.mode)
    return planned


def _can_act(rule: Rule) -> bool:
    return bool(rule.to or rule.steps)


def _can_apply_twice(references: References) -> bool:
    """Tell whether a new name or path is an old one too, as in a swap."""
    old_paths = tuple(references.paths)
    if any(new.startswith(old_paths) for new in references.paths.values()):
        return True
    tables = (references.commands, references.renamed)
    return any(not table.keys().isdisjoint(table.values()) for table in tables)
