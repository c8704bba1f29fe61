"""The parts that are translated one at a time, and the file that they make."""

import ast
import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter

from transform.port.layout import join_lines, join_paragraphs, lay_out, without_marks
from transform.port.model.source import (
    Comment,
    Refusal,
    is_main_block,
    last_line,
    without_docstring,
)
from transform.port.model.symbols import MAIN, Class, Exported, Function, Module
from transform.port.translate import blocks, functions, linking
from transform.port.translate.context import Context, Pending, ProgramState, TranslatedPart
from transform.port.translate.interfaces import ModuleInterfaces

_SHEBANG = "#!/usr/bin/env node\n"


def functions_of(module: Module) -> Iterator[Function]:
    """Yield the functions and methods that are translated by themselves."""
    for symbol in module.symbols.values():
        if isinstance(symbol, Class):
            yield from symbol.methods.values()
        elif isinstance(symbol, Function):
            yield symbol


def translate(state: ProgramState, part: Function | Module) -> None:
    """Translate one part anew. A module takes in the text that its functions have so far."""
    state.program.solver.worklist.reader = part
    context = Context(state, part if isinstance(part, Module) else part.module)
    text = ""
    try:
        text = _module(context, part) if isinstance(part, Module) else _function(context, part)
    except Pending:
        context.note_gap(part.tree if isinstance(part, Module) else part.node)
    except Refusal as refusal:
        context.refuse(refusal)
    state.translations[part] = TranslatedPart(
        text, context.findings, context.references, context.gaps
    )


def _function(context: Context, function: Function) -> str:
    if replacement := _replacement(context, function.qualified_name):
        if function.is_overridden:
            _infer_types_only(context.state, function)
        return replacement
    context.comments = deque(_comments_inside(function))
    return functions.definition(context, function)


def _comments_inside(function: Function) -> list[Comment]:
    comments = function.module.comments
    start = bisect_right(comments, function.node.lineno, key=attrgetter("line"))
    end = bisect_right(comments, last_line(function.node), key=attrgetter("line"))
    return comments[start:end]


def _infer_types_only(state: ProgramState, function: Function) -> None:
    """Read an overridden function, since its override passes on the same types as its Python."""
    context = Context(state, function.module)
    with context.declarer.reading(function), suppress(Pending, Refusal):
        functions.definition(context, function)


def _replacement(context: Context, qualified_name: str) -> str:
    """Return what the mapping has instead of a function or of `__main__`, or "" if nothing."""
    source = context.module.source
    if qualified_name in source.excluded:
        reason = " ".join(without_marks(source.excluded[qualified_name]).split())
        return f"// {qualified_name} is not ported: {reason}"
    override = without_marks(source.overrides.get(qualified_name, "")).strip("\n")
    if override:
        _import_what_is_mentioned(context, override)
    return override


def _import_what_is_mentioned(context: Context, override: str) -> None:
    words = set(re.findall(r"\w+", override))
    for symbol, name in list(context.state.imported_as[context.module].items()):
        if isinstance(symbol, Exported) and context.names.variable(name) in words:
            context.reference(symbol)


def _module(context: Context, module: Module) -> str:
    main_replacement = _replacement(context, MAIN)
    body: list[ast.stmt] = []
    replaced_lines: set[int] = set()
    for node in without_docstring(module.tree.body):
        if main_replacement and is_main_block(node):
            replaced_lines.update(range(node.lineno, last_line(node) + 1))
        else:
            body.append(node)
    context.comments = deque(
        comment for comment in module.comments if comment.line not in replaced_lines
    )
    text = blocks.block(context, body)
    last_comments = context.take_comments(through=len(module.lines))
    return join_paragraphs(text, join_lines(*last_comments), main_replacement)


def assemble(state: ProgramState, module: Module, runtime_path: str) -> str:
    """Return the finished file for a module: its docstring, imports, interfaces and code."""
    context = Context(state, module)
    interfaces = ModuleInterfaces(context)
    code = interfaces.fill_in(state.translations[module].text)
    body = join_paragraphs(*interfaces.declarations, code)

    used = dict(state.translations[module].references)
    for function in functions_of(module):
        used |= state.translations[function].references
    used |= context.references
    imports = []
    if re.search(r"\bpy\.\w", body):
        imports.append(f"import * as py from {linking.specifier(module, runtime_path)};")
    imports += linking.import_lines(module, used, state.imported_as[module], state.names)

    paragraphs = [functions.documented(module.tree, ""), join_lines(*imports), body]
    if not imports and not re.search("^export ", body, re.MULTILINE):
        paragraphs.append("export {};")  # TypeScript would take the file for a global script
    shebang = _SHEBANG if module.source.text.startswith("#!") else ""
    return shebang + lay_out(join_paragraphs(*paragraphs))
