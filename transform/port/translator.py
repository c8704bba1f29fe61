"""Translate a set of modules as one program.

Each function is translated with the types known so far, and again whenever one that it read has
widened. What it yields the last time is the result.
"""

from collections.abc import Sequence

from transform.core.diagnostics import Findings
from transform.port.model.program import Program
from transform.port.model.symbols import Function, Module, PythonSource
from transform.port.model.types import Stage
from transform.port.names import Names
from transform.port.translate import data_classes, grammar, modules
from transform.port.translate.context import ProgramState


def translate(sources: Sequence[PythonSource], runtime_path: str, findings: Findings) -> list[str]:
    """Return the TypeScript for each source, or "" for one that is not Python."""
    program = Program(sources, Findings())
    state = _initial_state(program)
    _infer_types(state)
    _finish_modules(state)
    findings.add(*sorted(_all_findings(state), key=lambda found: (found.file, found.line)))
    # A source holds dicts, so it cannot be a key itself.
    texts = {
        id(module.source): modules.assemble(state, module, runtime_path)
        for module in program.modules
    }
    return [texts.get(id(source), "") for source in sources]


def _initial_state(program: Program) -> ProgramState:
    taken = set(program.member_names)
    imported_as = {}
    for module in program.modules:
        taken.update(module.names, module.symbols)
        imported_as[module] = {
            program.imports.lookup(module, name): name for name in module.imports
        }
    return ProgramState(
        program=program,
        names=Names(taken),
        expressions=grammar.EXPRESSIONS,
        statements=grammar.STATEMENTS,
        translations={},
        imported_as=imported_as,
    )


def _infer_types(state: ProgramState) -> None:
    """Translate all functions and modules until no type changes any more."""
    solver = state.program.solver
    stale = solver.worklist.stale
    for module in state.program.modules:
        for part in (module, *modules.functions_of(module)):
            stale[part] = None
    for stage in Stage:
        solver.advance(stage)
        if stage is Stage.VARIABLES:  # the last stage fills the gaps with Any
            for part, translation in state.translations.items():
                if translation.gaps:
                    stale[part] = None
        _translate_stale(state)


def _translate_stale(state: ProgramState) -> None:
    stale = state.program.solver.worklist.stale
    while stale:
        for reader in list(stale):
            del stale[reader]
            if isinstance(reader, Function | Module):
                modules.translate(state, reader)


def _finish_modules(state: ProgramState) -> None:
    """Have each module take in the final text of its functions, and the fields of its classes."""
    worklist = state.program.solver.worklist
    while True:
        data_classes.spread_inspection(state.program.classes)
        for module in state.program.modules:
            modules.translate(state, module)
        if not worklist.stale:  # a field that is now known to be printed may have become Any
            break
        _translate_stale(state)
    worklist.reader = None


def _all_findings(state: ProgramState) -> Findings:
    findings = state.program.findings
    for translation in state.translations.values():
        findings.add(*translation.findings)
    # A gap mostly follows from an error elsewhere. Without one, it must not pass for code.
    if not findings.errors:
        for translation in state.translations.values():
            findings.add(*translation.gaps)
    return findings
