"""Names for the types of dicts that become objects.

Code holds a placeholder for each until all types are known. A module then declares those that it
uses: TypeScript compares them by structure, so none has to be imported.
"""

import ast
import re

from transform.core.names import words
from transform.port.layout import INTERFACE_MARK, braced, flat
from transform.port.model.source import last_name
from transform.port.model.types import Fields
from transform.port.spelling import record_members
from transform.port.translate.context import Context

_PLACEHOLDER = re.compile(rf"{INTERFACE_MARK}(\d+){INTERFACE_MARK}")
_GLOBAL_TYPES = ("Array", "Buffer", "Iterable", "Map", "Partial", "Set")


def suggested_name(context: Context, display: ast.expr) -> str:
    """Name the interface of a dict after what its statement does with it."""
    target = _target_of(context.statement)
    is_whole_value = getattr(context.statement, "value", None) is display
    while isinstance(target, ast.Subscript):
        target = target.value
        is_whole_value = False
    name = last_name(target)
    function = context.frame.function
    if function and name in ("", "result"):
        name = f"{function.name} result"
    name = "".join(word.capitalize() for word in words(name)) or "Entry"
    return name if is_whole_value else _item_name(name)


def _target_of(statement: ast.stmt | None) -> ast.expr | None:
    """Return what a statement sets, or the `rows` of `rows.append(...)`."""
    if isinstance(statement, ast.Assign | ast.Delete):
        return statement.targets[0]
    if isinstance(statement, ast.AnnAssign | ast.AugAssign | ast.For):
        return statement.target
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        callee = statement.value.func
        if isinstance(callee, ast.Attribute | ast.Subscript):
            return callee.value
    return None


def _item_name(collection: str) -> str:
    if collection.endswith("ies"):
        return collection.removesuffix("ies") + "y"
    is_plural = re.search("[^su]s$", collection) is not None
    return collection.removesuffix("s") if is_plural else f"{collection}Item"


class ModuleInterfaces:
    """This collects the interfaces of one module, and names each when it is first used."""

    def __init__(self, context: Context) -> None:
        self.declarations: list[str] = []
        self._context = context
        self._names: dict[Fields, str] = {}
        module = context.module
        self._taken = {*module.names, *module.symbols, *context.program.class_names, *_GLOBAL_TYPES}

    def fill_in(self, text: str) -> str:
        """Replace the placeholders in a text by names, and declare those that are new."""
        return _PLACEHOLDER.sub(self._name_for, text)

    def _name_for(self, placeholder: re.Match[str]) -> str:
        fields = self._context.solver.records[int(placeholder[1])].root
        if fields not in self._names:
            self._declare(fields)
        return self._names[fields]

    def _declare(self, fields: Fields) -> None:
        name = fields.name
        number = 1
        while name in self._taken:
            number += 1
            name = f"{fields.name}{number}"
        self._taken.add(name)
        self._names[fields] = name
        members = [f"{flat(member)};" for member in record_members(fields, self._context)]
        body = self.fill_in("\n".join(members))
        self.declarations.append(braced(f"export interface {name}", body))
