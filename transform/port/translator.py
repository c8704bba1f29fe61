"""Translate a set of modules as one program.

Each function is translated with the types known so far, and again whenever one that it read has
widened. What it yields the last time is the result.
"""

from collections.abc import Sequence

from transform.core.diagnostics import Findings
from transform.port.code import Names
from transform.port.model.program import Program
from transform.port.model.symbols import Function, Module, PythonSource
from transform.port.model.types import Stage
from transform.port.translate import data_classes, grammar, modules
from transform.port.translate.context import Shared


def translate(sources: Sequence[PythonSource], runtime: str, findings: Findings) -> list[str]:
    """The TypeScript for each source, "" if it is not Python. `runtime` is where that will be."""
    program = Program(sources, Findings())
    taken = program.member_names.union(*({*each.names, *each.symbols} for each in program.modules))
    imported_as = {
        module: {program.imports.lookup(module, name): name for name in module.imports}
        for module in program.modules
    }
    shared = Shared(program, Names(taken), grammar.EXPRESSIONS, grammar.STATEMENTS, {}, imported_as)
    _settle(shared)
    data_classes.spread_inspection(program.classes)
    for module in program.modules:
        modules.translate(shared, module)
    findings.add(*sorted(_findings(shared), key=lambda found: (found.file, found.line)))
    texts = {id(each.source): modules.assembled(shared, each, runtime) for each in program.modules}
    return [texts.get(id(source), "") for source in sources]


def _settle(shared: Shared) -> None:
    solver = shared.program.solver
    for module in shared.program.modules:
        solver.stale |= dict.fromkeys([module, *modules.functions_of(module)])
    for stage in Stage:
        solver.advance(stage)
        solver.stale |= {part: None for part, done in shared.translations.items() if done.gaps}
        while solver.stale:
            for part in list(solver.stale):
                del solver.stale[part]
                if isinstance(part, Function | Module):
                    modules.translate(shared, part)


def _findings(shared: Shared) -> Findings:
    findings = shared.program.findings
    for translation in shared.translations.values():
        findings.add(*translation.findings)
    # A gap mostly follows from an error elsewhere. Without one, it must not pass for code.
    if not findings.errors:
        for translation in shared.translations.values():
            findings.add(*translation.gaps)
    return findings
