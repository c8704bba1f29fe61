"""The type variables of a row of the library table, in one call."""

import ast

from transform.port.model.kinds import SHOWN_ONLY_BY_TYPE
from transform.port.model.source import Refusal
from transform.port.model.types import (
    ANY,
    FLOAT,
    INT,
    NONE,
    STR,
    WHOLE,
    Cell,
    Type,
    expose,
    join,
    make_type,
)
from transform.port.shapes import mark_inspected
from transform.port.translate import conversions, iteration, regexes
from transform.port.translate.context import Context
from transform.port.translate.matching import TYPE_VARIABLES, split_type, type_name


class TypeVariables:
    """Each type variable stands for a cell. The arguments fill them, and the result reads them."""

    def __init__(self, context: Context, node: ast.AST, function: str) -> None:
        self._context = context
        self._solver = context.solver
        self._node = node
        self._site = (node, function)
        self._cells: dict[str, Cell] = {}
        self._numbers: list[Type] = []

    def is_bound(self, name: str) -> bool:
        return name in self._cells

    def is_untyped(self, annotation: ast.expr) -> bool:
        """Return whether what is passed for an annotation ends up in a value of type Any."""
        name, inner = split_type(annotation)
        if name in ("Into", "Key"):
            return self.is_untyped(inner[0])
        return name == "Dynamic" or (self.is_bound(name) and self.cell(name).type is ANY)

    def expose(self) -> None:
        for cell in self._cells.values():
            cell.expose()

    def cell(self, name: str) -> Cell:
        if name not in self._cells:
            self._cells[name] = self._solver.cell((self._site, name))
        return self._cells[name]

    def bind(self, annotation: ast.expr, given: Type, shared: Cell | None = None) -> None:
        """Record the type that a parameter is given.

        If that type is what a container holds, `shared` is the container's cell for it. A type
        variable then stands for that very cell, so that storing into it widens the container.
        """
        name, inner = split_type(annotation)
        if name in ("Into", "Key"):
            if name == "Key":
                conversions.check_key(given, self._node)
            cell = self.cell(type_name(inner[0]))
            if shared:
                cell.copy_from(shared)
            else:
                cell.add(given)
        elif name == "Solid":
            self.bind(inner[0], given, shared)
        elif name in TYPE_VARIABLES:
            self._bind_variable(name, given, shared)
        elif name in ("Dynamic", "Data"):
            expose(given)
        elif name == "Any":
            mark_inspected(given)
        elif name in ("int", "float", "Divisor", "Small"):
            self._numbers.append(given.without_none)
        elif inner and name not in ("|", "Literal"):
            self.bind_contents(annotation, given)

    def _bind_variable(self, name: str, given: Type, shared: Cell | None) -> None:
        if self.is_bound(name):
            return
        if shared:
            self._cells[name] = shared
        else:
            self.cell(name).add(given)

    def bind_contents(self, annotation: ast.expr, container: Type) -> None:
        name, inner = split_type(annotation)
        if container is ANY or (name == "list" and "tuple" in container.kinds):
            for wanted in inner:
                self.bind(wanted, iteration.item_type(container) or ANY)
            return
        for atom in container.atoms:
            for wanted, cell in zip(inner, atom.cells, strict=False):
                self.bind(wanted, cell.type, shared=cell)

    def bind_regex(self, pattern: Type, node: ast.expr) -> None:
        """Set `Group` to what a group of a match gives, and `Found` to an item of `findall`."""
        if pattern.without_none.kind == "Pattern":
            self._cells["Group"], self._cells["Found"] = pattern.without_none.cells
            return
        groups = regexes.groups_of(self._context.constant_value(node))
        may_be_missing = groups is None or groups.may_be_missing
        self.cell("Group").add(join(STR, NONE) if may_be_missing else STR)
        if groups is None:
            found = ANY
        elif groups.number > 1:
            cells = [self._solver.fixed(STR)] * groups.number
            found = make_type("tuple", *cells)
        else:
            found = STR
        self.cell("Found").add(found)

    def type_of(self, annotation: ast.expr) -> Type:
        """Return the type that an annotation stands for in this call."""
        name, inner = split_type(annotation)
        if name in TYPE_VARIABLES:
            return self.cell(name).type
        if name == "Any":
            return ANY
        if name == "|":
            return join(*map(self.type_of, inner))
        if name == "Present":
            return self.type_of(inner[0]).without_none
        if name in ("Arithmetic", "Checked", "Either", "Same"):
            return self._number_type(name)
        cells = [self._cell_for(argument) for argument in inner]
        if name == "dict":
            key, value = cells
            return self._solver.dict_type((self._site, annotation), key, value, is_map=True)
        return make_type(name, *cells)

    def _cell_for(self, annotation: ast.expr) -> Cell:
        name = type_name(annotation)
        if name in TYPE_VARIABLES:
            return self.cell(name)
        item = self.type_of(annotation)
        cell = self._solver.holding((self._site, annotation), item)
        if cell.type is ANY and item.kinds & SHOWN_ONLY_BY_TYPE:
            cause = "what this gives cannot be ported as a value of type Any"
            self._context.refuse(Refusal(self._node, cause, "use its items one by one"))
        return cell

    def _number_type(self, rule: str) -> Type:
        numbers = self._numbers[:1] if rule == "Same" else self._numbers
        if rule in ("Arithmetic", "Checked") and any(number.kind == "float" for number in numbers):
            return FLOAT
        if ANY in numbers:
            cause = "this calculation on a value whose type cannot be told cannot be ported"
            raise Refusal(self._node, cause, "convert the value with int() or float()")
        kinds = {kind for number in numbers for kind in number.kinds}
        members = []
        if "whole" in kinds:
            members.append(WHOLE)
        elif kinds - {"float"}:
            members.append(INT)
        if "float" in kinds:
            members.append(FLOAT)
        return join(*members)
