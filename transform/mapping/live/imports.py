"""Find which of a project's modules import which, in Python, JavaScript and TypeScript.

Files are scanned and not parsed, because one that is half written, or newer than this Python,
still has imports.
"""

import posixpath
import re
from collections.abc import Collection, Container, Iterable, Iterator

from transform.core.lazy_regex import lazy_regex
from transform.core.paths import basename, join, parent, suffix
from transform.core.tree import Tree
from transform.formats.text import canonical
from transform.mapping.filters import code_span

_SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")

# Both regexes also match comments and strings, so that no import is found inside those.
_PYTHON_TOKEN = lazy_regex(
    r"""
      \#.*                                                     # a comment
    | (?P<quotes>"{3}|'{3})                                    # a long string
      (?:[^\\"']++|\\[\s\S]?+|["'])*?(?:(?P=quotes)|\Z)
    | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+'              # a short string
    | (?:^|[;:])[ \t]*+                                        # an import statement
      (?:from[ \t]+(?P<base>[\w.]+)[ \t]+)?import\b[ \t]*
      (?P<names>\((?:\#.*|[^)\#])*+|(?:\\\n|[^\n\#;])*+)
    """,
    re.MULTILINE | re.VERBOSE,
)
_SCRIPT_TOKEN = lazy_regex(
    r"""
      //.* | /\*(?s:.*?)(?:\*/|\Z)                             # a comment
    | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+'              # a string
    | \b(?:from|import|(?:require|import)\s*\()\s*             # a relative import
      ["'](?P<specifier>\.[^"'\n]*)["']
    """,
    re.VERBOSE,
)

Candidates = Iterator[str]
"""The paths that one import may refer to, the likeliest first."""


class ImportGraph(dict[str, list[str]]):
    """Maps each module's path to the paths that it imports, and prints as a Markdown list."""

    def __str__(self) -> str:
        lines = []
        for path, imported in self.items():
            if imported:
                names = ", ".join(code_span(name) for name in imported)
                lines.append(f"- {code_span(path)} → {names}")
        return "\n".join(lines)


def import_graph(paths: Collection[str], tree: Tree) -> ImportGraph:
    """Return the imports among these files. Imports of anything else are left out."""
    known = set(paths)
    graph = ImportGraph()
    for path in sorted(known):
        if suffix(path) in (".py", *_SCRIPT_SUFFIXES):
            graph[path] = sorted(imported_files(path, _read(tree, path), known, tree))
    return graph


def imported_files(path: str, text: str, known: Container[str], tree: Tree) -> set[str]:
    """Return those of the `known` files that a module imports. `tree` shows Python's packages."""
    imports: Iterable[Candidates] = ()
    if suffix(path) == ".py":
        imports = _python_imports(text, path, tree)
    elif suffix(path) in _SCRIPT_SUFFIXES:
        imports = _script_imports(text, path)
    return _resolve(imports, known) - {path}


def _read(tree: Tree, path: str) -> str:
    return canonical(tree.read(path).data).decode(errors="replace")


def _resolve(imports: Iterable[Candidates], known: Container[str]) -> set[str]:
    """Return the first known candidate of each import."""
    resolved = set()
    for candidates in imports:
        for candidate in candidates:
            if candidate in known:
                resolved.add(candidate)
                break
    return resolved


def _python_imports(text: str, path: str, tree: Tree) -> Iterator[Candidates]:
    search_path = _python_search_path(path, tree)
    last_import = text.rfind("import")
    for token in _PYTHON_TOKEN.finditer(text):
        if token.start() > last_import:
            break  # spares scanning the rest, which is most of a file
        if not token["names"]:
            continue

        base = token["base"] or ""
        package = base.lstrip(".")
        level = len(base) - len(package)
        if level:
            relative_to = "/".join(path.split("/")[:-level])
            folders = [relative_to]
        else:
            folders = search_path

        for name in _imported_names(token["names"]):
            modules = [join(package, name)]
            if base:
                modules.append(package)  # in `from a import b`, b may be defined in a
            yield _python_candidates(folders, modules)


def _python_search_path(path: str, tree: Tree) -> list[str]:
    """Return the folders from which a module's absolute imports may start, the nearest first."""
    folder = parent(path)
    while folder and tree.has(f"{folder}/__init__.py"):
        folder = parent(folder)

    search_path = [folder]
    while folder:
        folder = parent(folder)
        search_path.append(folder)
    return [*search_path, "src"]


def _imported_names(clause: str) -> Iterator[str]:
    """Yield the names that follow `import`, without their aliases."""
    bare = re.sub(r"#.*|[(\\]", "", clause)
    for item in bare.split(","):
        if words := item.split():
            yield words[0]


def _python_candidates(folders: list[str], modules: list[str]) -> Candidates:
    for folder in folders:
        for module in modules:
            stem = join(folder, module.replace(".", "/"))
            yield join(stem, "__init__.py")
            yield f"{stem}.py"


def _script_imports(text: str, path: str) -> Iterator[Candidates]:
    for specifier in _SCRIPT_TOKEN.findall(text):
        if specifier:
            yield _script_candidates(posixpath.normpath(join(parent(path), specifier)))


def _script_candidates(path: str) -> Candidates:
    yield path

    # TypeScript imports its own files under the names that they compile to.
    stem = path
    if suffix(path) in _SCRIPT_SUFFIXES:
        stem = path.removesuffix(suffix(path))
    index = "index" if basename(path) == "." else f"{path}/index"
    for start in (stem, index):
        for extension in _SCRIPT_SUFFIXES:
            yield start + extension
