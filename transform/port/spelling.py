"""Types as TypeScript writes them, and as Python does."""

from collections.abc import Iterator
from typing import Protocol

from transform.port.model.kinds import ARRAYS
from transform.port.model.symbols import Class, class_of
from transform.port.model.types import Atom, Fields, Type
from transform.port.quoting import property_key

MAX_TYPE_DEPTH = 6
"""Below this depth a type is left open, as one that holds itself has to be."""

_PLAIN = {
    "Any": "any",
    "broken": "any",
    "None": "null",
    "bool": "boolean",
    "int": "number",
    "float": "number",
    "whole": "number",
    "str": "string",
    "bytes": "Buffer",
    "Environment": "NodeJS.ProcessEnv",
    "Never": "never",
    "Pipe": '"pipe" | "ignore"',
    "Zone": "number",
}
_GENERIC = {
    "set": "Set",
    "dict": "Map",
    "iterable": "Iterable",
    "CompletedProcess": "py.CompletedProcess",
}
_PYTHON_NAMES = {"tuples": "tuple", "whole": "float"}
_MIN_FIELDS_FOR_INTERFACE = 3


class Namer(Protocol):
    """A namer knows what classes and interfaces are called in one module."""

    def reference(self, symbol: Class) -> str: ...

    def interface(self, fields: Fields) -> str: ...


def in_typescript(union: Type, namer: Namer, depth: int = 0) -> str:
    if not union.atoms or depth > MAX_TYPE_DEPTH:
        return "any"
    if union.kind in _PLAIN:
        return _PLAIN[union.kind]
    texts = []
    for atom in sorted(union.atoms, key=lambda atom: atom.kind == "None"):  # null goes last
        text = _atom_in_typescript(atom, namer, depth + 1)
        if text not in texts:
            texts.append(text)
    if len(texts) == 1:
        return texts[0]
    # The result of a function type would swallow the members after it.
    return " | ".join(f"({text})" if text.startswith("(") else text for text in texts)


def _atom_in_typescript(atom: Atom, namer: Namer, depth: int) -> str:
    if owner := class_of(atom):
        return namer.reference(owner)
    if atom.fields and atom.fields.record is not None:
        if len(atom.fields.record) >= _MIN_FIELDS_FOR_INTERFACE:
            return namer.interface(atom.fields.root)
        return "{ " + "; ".join(record_members(atom.fields, namer, depth)) + " }"
    if atom.kind not in (*_GENERIC, *ARRAYS, "function"):
        return _PLAIN.get(atom.kind, f"py.{atom.kind}")
    arguments = [in_typescript(cell.type, namer, depth) for cell in atom.cells]
    if atom.kind in _GENERIC:
        return f"{_GENERIC[atom.kind]}<{', '.join(arguments)}>"
    if atom.kind == "function":
        return _function_type(parameters=arguments[:-1], result=arguments[-1])
    if atom.kind == "tuple":
        return f"[{', '.join(arguments)}]"
    item = arguments[-1]
    is_compound = " | " in item or "=>" in item
    return f"Array<{item}>" if is_compound else f"{item}[]"


def _function_type(parameters: list[str], result: str) -> str:
    listing = ", ".join(f"arg{index}: {parameter}" for index, parameter in enumerate(parameters))
    if result == "null":
        result = "void"
    return f"({listing}) => {result}"


def record_members(fields: Fields, namer: Namer, depth: int = 0) -> Iterator[str]:
    """Yield `key: type` for each field of a dict that becomes an object."""
    for name, cell in list((fields.record or {}).items()):
        optional = "" if fields.is_required(name) else "?"
        yield f"{property_key(name)}{optional}: {in_typescript(cell.type, namer, depth)}"


def in_python(union: Type, levels: int = 2) -> str:
    """Return a type as messages show it, with so many levels of type arguments."""
    texts = []
    for atom in union.atoms:
        owner = class_of(atom)
        text = owner.name if owner else _PYTHON_NAMES.get(atom.kind, atom.kind)
        if levels and atom.kind in (*ARRAYS, "set", "dict"):
            arguments = [in_python(cell.type, levels - 1) for cell in atom.cells]
            text += f"[{', '.join(arguments)}]"
        if text not in texts:
            texts.append(text)
    return " | ".join(texts)
