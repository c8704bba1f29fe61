"""The runtime file, which holds those declarations of templates/port/runtime that a port uses."""

import re
from collections.abc import Iterable
from functools import cache

from transform.core.data import TEMPLATES
from transform.port.layout import join_lines, join_paragraphs

NAME = "python-runtime.ts"
_PARTS = "errors values numbers text printing collections regex dates json paths system"
_HEADER = "/** Python's behaviour, wherever JavaScript's differs. */"
_BETWEEN_DECLARATIONS = re.compile(r"\n\n(?=\S)|\n(?=import )")
_DECLARED = re.compile(
    r"^(?:import \* as|(?:export )?(?:function\*?|class|const|type|interface)) (\w+)", re.MULTILINE
)
_RUNTIME_USE = re.compile(r"\bpy\.(\w+)")
_COMMENT_OR_STRING = re.compile(r'/\*\*.*?\*/|//[^\n]*|"[^"\n]*"', re.DOTALL)
_FREE_NAME = re.compile(r"(?:(?<![.\w])|(?<=\.\.\.))\w+")
"""This matches a name unless it follows a dot, but for the dots of a spread."""


@cache
def declarations() -> dict[str, str]:
    """Return the text of each top-level declaration, in an order in which they can run."""
    found: dict[str, str] = {}
    for part in _PARTS.split():
        text = (TEMPLATES / "port" / "runtime" / f"{part}.ts").read_text(encoding="utf-8")
        for piece in _BETWEEN_DECLARATIONS.split(text):
            if name := _DECLARED.search(piece):
                found[name[1]] = piece.strip()
    return found


def runtime_for(modules: Iterable[str]) -> str:
    """Return the runtime for some TypeScript modules, or "" if they need none."""
    used = {name for text in modules for name in _RUNTIME_USE.findall(text)}
    needed = _with_dependencies(used)
    if not needed:
        return ""
    texts = [text for name, text in declarations().items() if name in needed]
    imports = [text for text in texts if text.startswith("import ")]
    others = [text for text in texts if not text.startswith("import ")]
    return join_paragraphs(_HEADER, join_lines(*imports), *others) + "\n"


def _with_dependencies(names: set[str]) -> set[str]:
    declared = declarations()
    needed: set[str] = set()
    pending = names & declared.keys()
    while pending:
        name = pending.pop()
        needed.add(name)
        code = _COMMENT_OR_STRING.sub("", declared[name])
        pending |= (set(_FREE_NAME.findall(code)) & declared.keys()) - needed
    return needed
