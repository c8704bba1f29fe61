"""The runtime file, which holds those parts of templates/port/runtime that a port uses."""

import re
from collections.abc import Iterable
from functools import cache

from transform.core.data import TEMPLATES
from transform.port.layout import join_lines, join_paragraphs

NAME = "python-runtime.ts"
_PARTS = (
    "errors values numbers powers text collections untyped printing regex dates json paths system"
)
_HEADER = "/** Python's behaviour, wherever JavaScript's differs. */"
_BETWEEN_DECLARATIONS = re.compile(r"\n\n(?=\S)|\n(?=import )")
_DECLARED = re.compile(
    r"^(?:import \* as|(?:export )?(?:function\*?|class|const|type|interface)) (\w+)", re.MULTILINE
)
_IMPORTED = re.compile(r"^import \{(.*?)\}", re.MULTILINE | re.DOTALL)
_CLASS = re.compile(r"^(?:export )?class ", re.MULTILINE)
_BASE_CLASS = re.compile(r"class \w+ extends (\w+)")
_METHOD = re.compile(
    r"\n\n?(?:  /\*\*.*\*/\n)?"  # the blank line and the comment above it
    r"  (?:(?:private|protected|static|get) )*\*?(?P<name>\w+)[(<].*\n"
    r"(?:(?:   .*|  [)\]].*)?\n)*?  \}(?=\n)"
)
_CALLED_BY_JAVASCRIPT = {"constructor", "toString", "valueOf"}

_RUNTIME_USE = re.compile(r"\bpy\.(\w+)")
_RUNTIME_TYPE = re.compile(r"[:|<] ?py\.([A-Z]\w+)(?![\w.(])")
_MEMBER = re.compile(r'(?<!\.)\.(\w+)|"(\w+)"')
"""A member is named after a dot, or in a string as for `value[name]`."""
_COMMENT = re.compile(r"/\*\*.*?\*/|//[^\n]*", re.DOTALL)
_STRING = re.compile(r'"[^"\n]*"')
_FREE_NAME = re.compile(r"(?:(?<![.\w])|(?<=\.\.\.))\w+\b(?!\??:)")
"""This matches a name unless it is a key, or follows a dot other than those of a spread."""


@cache
def _modules() -> list[str]:
    folder = TEMPLATES / "port" / "runtime"
    return [(folder / f"{part}.ts").read_text(encoding="utf-8") for part in _PARTS.split()]


def _declared_in(module: str) -> dict[str, str]:
    pieces = _BETWEEN_DECLARATIONS.split(module)
    return {name[1]: piece.strip() for piece in pieces if (name := _DECLARED.search(piece))}


@cache
def declarations() -> dict[str, str]:
    """Return the text of each top-level declaration, in an order in which they can run."""
    return {name: text for module in _modules() for name, text in _declared_in(module).items()}


@cache
def _names_in_scope() -> dict[str, set[str]]:
    """Return for each declaration the names that its module declares or imports."""
    scopes = {}
    for module in _modules():
        declared = _declared_in(module)
        imported = re.findall(r"\w+", " ".join(_IMPORTED.findall(module)))
        in_scope = {*declared, *imported}
        for name in declared:
            scopes[name] = in_scope
    return scopes


def runtime_for(modules: Iterable[str]) -> str:
    """Return the runtime for some TypeScript modules, or "" if they need none."""
    texts = _needed_by("\n".join(modules))
    if not texts:
        return ""
    imports = [text for text in texts if text.startswith("import ")]
    others = [text for text in texts if not text.startswith("import ")]
    return join_paragraphs(_HEADER, join_lines(*imports), *others) + "\n"


def _needed_by(program: str) -> list[str]:
    """Return the declarations that a program reaches, with those methods that it may call."""
    names = set(_RUNTIME_USE.findall(program))
    members = _CALLED_BY_JAVASCRIPT | _members_in(program)
    # Code outside the port can get hold of a value of such a type, and call any of its methods.
    for name in _RUNTIME_TYPE.findall(program):
        members |= _methods_of(name)

    needed: dict[str, str] = {}
    while True:
        reached = {
            name: _with_only(members, text)
            for name, text in declarations().items()
            if name in names
        }
        if reached == needed:
            return list(needed.values())
        grown = {name: text for name, text in reached.items() if needed.get(name) != text}
        needed = reached
        for name, text in grown.items():
            code = _COMMENT.sub("", text)
            members |= _members_in(code)
            names |= _free_names_in(code) & _names_in_scope()[name]


def _members_in(code: str) -> set[str]:
    return {dotted or quoted for dotted, quoted in set(_MEMBER.findall(code))}


def _free_names_in(code: str) -> set[str]:
    """Return the names that a declaration uses. That of a method is no use of a function."""
    if _CLASS.search(code):
        code = _METHOD.sub(lambda method: method[0].replace(f" {method['name']}(", " (", 1), code)
    return set(_FREE_NAME.findall(_STRING.sub("", code)))


def _methods_of(name: str) -> set[str]:
    """Return the methods that the instances of a class have, with those that they inherit."""
    text = declarations().get(name, "")
    own = {method["name"] for method in _METHOD.finditer(text) if " static " not in method[0]}
    base = _BASE_CLASS.search(text)
    return own | _methods_of(base[1]) if base else own


def _with_only(members: set[str], declaration: str) -> str:
    if not _CLASS.search(declaration):
        return declaration
    kept = _METHOD.sub(lambda method: method[0] if method["name"] in members else "", declaration)
    return kept.replace("{\n\n", "{\n")
