"""Python's import statements, and the dotted names of modules in strings, settings and docs."""

import ast
import re
from collections.abc import Iterable, Iterator

from transform.core.diagnostics import TransformError
from transform.formats.markdown import Spans
from transform.references.mentions import Mention
from transform.references.modules import Modules
from transform.references.words import Start, Word

_STATEMENT = re.compile(r"^[ \t]*+(?P<line>(?:from|import)[ \t].*)", re.MULTILINE)
_LONG_STRING_OR_COMMENT = re.compile(r'''""".*?"""|\'\'\'.*?\'\'\'|\#[^\n]*''', re.DOTALL)
_EXTENSION = re.compile(r"\.(?:json|ya?ml|toml|ini|cfg|md|txt|log|csv|html|pyi?|[jt]s)")


def dotted_names(
    text: str, path: str, words: Iterable[Word], modules: Modules
) -> Iterator[Mention]:
    """Yield names such as "pkg.mod" in `pkg.mod:main`, but not those that libcst rewrites."""
    texts = None
    for word in words:
        if "/" in word.written or word.origin is not Start.NOTHING:
            continue
        name = word.written
        while "." in name and name not in modules.renamed:
            name = name.rpartition(".")[0]
        if "." not in name or _EXTENSION.fullmatch(word.written, len(name)):
            continue
        if texts is None:
            texts = Spans([found.span() for found in _LONG_STRING_OR_COMMENT.finditer(text)])
        if not path.endswith(".py") or word.is_quoted(text) or word.start in texts:
            yield Mention(word.start, word.start + len(name), modules.renamed[name])
        elif f"import {name}" not in text and not text.endswith("from ", 0, word.start):
            yield Mention(word.start, word.start + len(name), None)


def with_new_imports(text: str, path: str, to: str, modules: Modules) -> tuple[str, set[str]]:
    """Return a module with its imports rewritten, and the names that could not be."""
    stuck = set()

    def followed(name: str) -> str:
        new = modules.followed(name, path, to)
        if new is None:
            stuck.add(name)
        return new or name

    imported = _imported_names(text)
    changing = {name for name in imported or () if followed(name) != name}
    if imported is not None and not changing:
        return text, stuck

    from transform.port.edits import editor  # libcst is slow to import, and to run

    try:
        return editor.with_moved_imports(text, followed), stuck
    except TransformError:
        return text, (changing or modules.stems) | stuck


def statements_about(text: str, names: set[str]) -> list[Mention]:
    """Return the import statements that hold all parts of one of the names."""
    wanted = [set(re.findall(r"\w+", name)) for name in names]
    mentions = []
    for statement in _STATEMENT.finditer(text):
        end = text.find(")", statement.start()) if "(" in statement[0] else statement.end()
        words = set(re.findall(r"\w+", text[statement.start() : end]))
        if any(parts <= words for parts in wanted):
            mentions.append(Mention(*statement.span("line"), None))
    return mentions


def _imported_names(text: str) -> list[str] | None:
    """Return None if this version of Python cannot parse the text. libcst knows later ones."""
    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    names = []
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (node.module or "")
            prefix = package if package.endswith(".") else f"{package}."
            names += [package if each.name == "*" else prefix + each.name for each in node.names]
    return names
