"""Python's import statements, and the dotted names of modules in strings, settings and docs."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from transform.core.diagnostics import TransformError
from transform.formats.lines import split_lines
from transform.references.mentions import Mention
from transform.references.modules import Modules
from transform.references.words import Start, Word

_IMPORT_LINE = re.compile(r"^[ \t]*+(?P<statement>(?:from|import)[ \t].*)", re.MULTILINE)


def dotted_names(
    text: str, path: str, words: Iterable[Word], modules: Modules
) -> Iterator[Mention]:
    """Yield names such as "pkg.mod" in `pkg.mod:main`. In Python, only strings have them."""
    for word in words:
        if "/" in word.written or word.origin is not Start.NOTHING:
            continue
        name = word.written
        while "." in name and name not in modules.renamed:
            name = name.rpartition(".")[0]
        if "." not in name:
            continue
        if not path.endswith(".py") or word.is_quoted(text):
            yield Mention(word.start, word.start + len(name), modules.renamed[name])
        elif f"import {name}" not in text and not text.endswith("from ", 0, word.start):
            yield Mention(word.start, word.start + len(name), None)


def with_new_imports(text: str, path: str, to: str, modules: Modules) -> tuple[str, list[Mention]]:
    """Return a module with its imports rewritten, and the statements that could not be."""
    try:
        imported = list(_imported_names(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text, _statements_about(text, modules)

    new_names = {name: modules.followed(name, path, to) for name, _ in imported}
    changing = [line for name, line in imported if new_names[name] not in (name, None)]
    stuck = [line for name, line in imported if new_names[name] is None]
    if not changing:
        return text, _statements_at(text, stuck)

    from transform.port.edits import editor  # libcst is slow to import

    edits = editor.Edits({}, (), lambda name: new_names.get(name) or name, moved_path=str)
    with suppress(TransformError):
        edited, _ = editor.edited(text, path, edits)
        return edited, _statements_at(text, stuck)
    return text, _statements_at(text, changing + stuck)


def _imported_names(module: ast.Module) -> Iterator[tuple[str, int]]:
    """Yield each dotted name that is imported, with its line."""
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from ((alias.name, node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (node.module or "")
            prefix = package if package.endswith(".") else f"{package}."
            for alias in node.names:
                yield package if alias.name == "*" else prefix + alias.name, node.lineno


def _statements_at(text: str, numbers: list[int]) -> list[Mention]:
    mentions = []
    offset = 0
    for number, line in enumerate(split_lines(text) if numbers else [], 1):
        if number in numbers:
            start = offset + len(line) - len(line.lstrip())
            mentions.append(Mention(start, start + len(line.strip()), None))
        offset += len(line)
    return mentions


def _statements_about(text: str, modules: Modules) -> list[Mention]:
    """Return the imports that may concern a moved module, in a file that does not parse."""
    return [
        Mention(*line.span("statement"), None)
        for line in _IMPORT_LINE.finditer(text)
        if not modules.stems.isdisjoint(re.findall(r"\w+", line["statement"]))
    ]
