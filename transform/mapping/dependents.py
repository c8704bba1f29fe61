"""Leave out the code that cannot be built, because the source lacks a module that it imports."""

from collections.abc import Mapping, Sequence

from transform.core.diagnostics import Findings
from transform.core.tree import Tree
from transform.mapping.deliveries import Delivery
from transform.mapping.live.imports import imported_files
from transform.sync.units import Unit, UnitKind


def without_dependents(
    rendered: Sequence[tuple[Delivery, Unit]],
    lacking: Mapping[str, str],
    source: Tree,
    findings: Findings,
) -> list[tuple[Delivery, Unit]]:
    """Drop each unit that imports a `lacking` module, directly or not, and warn of it.

    `lacking` holds the target path of each such module, by its path in the source. The units of a
    rule that ports still hold Python, which imports by paths of the source.
    """
    targets = dict(lacking)
    for delivery, _ in rendered:
        if delivery.rule.value.port:
            targets |= dict.fromkeys(delivery.sources, delivery.to)
    files = {unit.path for _, unit in rendered} | set(lacking.values())

    def imports_of(delivery: Delivery, unit: Unit) -> set[str]:
        text = unit.content.decode(errors="replace")
        if not delivery.rule.value.port:
            return imported_files(unit.path, text, files, source)
        module = next(iter(delivery.sources), "generated.py")
        return {targets[path] for path in imported_files(module, text, targets.keys(), source)}

    kept = {index: imports_of(*each) for index, each in enumerate(rendered)}
    gone = [(to, module) for module, to in lacking.items()]
    while gone:
        path, module = gone.pop(0)
        for index in [index for index, imported in kept.items() if path in imported]:
            del kept[index]
            delivery, unit = rendered[index]
            name = unit.path
            if unit.kind is UnitKind.FILE:
                gone.append((unit.path, module))
            else:
                name = f'the block "{delivery.block}" of {unit.path}'
            cause = f"{name} is left out: it needs {module}, which the source lacks"
            findings.warn("missing", cause, file=delivery.rule.file, line=delivery.rule.line())
    return [rendered[index] for index in kept]
