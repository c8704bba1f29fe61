"""One use of a row of the library table: convert its arguments, and work out its result."""

import ast
from collections.abc import Sequence
from itertools import dropwhile

from transform.port.code import Code, Precedence, called
from transform.port.layout import SPACE, listed, unlisted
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
    of,
)
from transform.port.spelling import Shape
from transform.port.translate import conversions, lambdas, regexes
from transform.port.translate.context import Context
from transform.port.translate.matching import (
    ANYTHING,
    LITERALS,
    VARIABLES,
    Argument,
    admits,
    parts,
)

_MUTABLE = {"list", "dict", "set", "object", "Any"}


class Instance:
    """The row's type variables stand for cells."""

    def __init__(self, context: Context, site: ast.AST, name: str) -> None:
        self._context, self._node, self._site = context, site, (site, name)
        self._cells: dict[str, Cell] = {}
        self._numbers: list[Type] = []

    def passed_all(self, annotation: ast.expr | None, group: Sequence[Argument]) -> Code:
        """All that one parameter is given, which for `*values` can be several."""
        if annotation and parts(annotation)[0] == "Text" and self._changes_meanwhile(group):
            shapes = (conversions.shape(self._context, each.code.type, each.node) for each in group)
            pairs = zip((each.code.text for each in group), shapes, strict=True)
            texts = (listed("[", filter(None, pair), "]") for pair in pairs)
            return Code(called("...py.texts", *texts), ANY)
        codes = [self._passed(annotation, each) if annotation else each.code for each in group]
        return codes[0] if len(codes) == 1 else Code(f",{SPACE}".join(c.text for c in codes), ANY)

    def _changes_meanwhile(self, group: Sequence[Argument]) -> bool:
        """Python turns values into text only when it has them all."""
        if any(isinstance(each.node, ast.Starred) for each in group):
            return False
        rest = dropwhile(lambda each: not each.code.type.kinds & _MUTABLE, group)
        return any(self._context.may_act(each.node) for each in list(rest)[1:])

    def _passed(self, annotation: ast.expr, argument: Argument) -> Code:
        context, node = self._context, argument.node
        head, inner = parts(annotation)
        if head == "Callable":
            *parameters, result = inner
            given = [self.type_of(each) for each in parameters]
            arrow = lambdas.callback(context, node, given, parts(result)[0] == "Truth")
            self._bind(result, arrow.type)
            return arrow
        if head == "Literal" and isinstance(node, ast.Name):
            return Code(f'"{node.id}"', STR)
        if head == "Text" and isinstance(node, ast.Starred):
            items = conversions.iterated(context, context.expression(node.value), node)
            each = conversions.as_text(context, Code("each", items.item), node)
            return Code(called(f"...{items.array.tight}.map", f"(each) => {each.text}"), ANY)
        if head == "Text":
            return conversions.as_text(context, argument.code, node)
        if head == "Truth":
            return conversions.boolean(argument.code)
        if head == "Display":
            self._bind_contents(head, inner, argument.code.type)
            return Code(unlisted(argument.code.text), ANY)
        if head in ("Iterable", "Stream"):
            items = conversions.iterated(context, argument.code, node)
            self._bind(inner[0], items.item)
            return items.array if head == "Iterable" else Code(items.stream, ANY, items.binding)
        return self._value(annotation, argument.code, node)

    def _value(self, annotation: ast.expr, code: Code, node: ast.expr) -> Code:
        head, inner = parts(annotation)
        if head in self._cells:
            return conversions.fitted(self._context, code, self._cells[head].type, node)
        if head == "Regex":
            self._bind_groups(code, node)
        if head == "Bound" and "None" in code.type.kinds:
            return Code(f"{code.tight} ?? undefined", INT, Precedence.CONDITIONAL)
        if head in VARIABLES:
            code = conversions.typed(self._context, code)
        elif head not in ANYTHING and head not in (*LITERALS, "Literal", "Data"):
            code = self._narrowed(annotation, code)
        self._bind(annotation, code.type)
        if head in ("Into", "Key"):
            return conversions.stored(self._context, code, self._cell(parts(inner[0])[0]), node)
        return code

    def _narrowed(self, annotation: ast.expr, code: Code) -> Code:
        code, head = conversions.as_array(self._context, code), parts(annotation)[0]
        if head in ("int", "float") and (code.type is ANY or "bool" in code.type.kinds):
            return Code(called("py.number", code.text), code.type)
        if code.type is ANY or any(parts(each)[0] == "None" for each in parts(annotation)[1]):
            return code
        fitting = (a for a in code.type.present.atoms if admits(annotation, Type((a,)), True))
        wanted = code.type.only(fitting)
        return code if wanted is code.type else conversions.cast(self._context, code, wanted)

    def _bind(self, annotation: ast.expr, given: Type, cell: Cell | None = None) -> None:
        head, inner = parts(annotation)
        if head == "Key":
            conversions.check_key(given, self._node)
        if head in ("Into", "Key"):
            self._cell(parts(inner[0])[0]).add(given)
        elif head == "Solid":
            self._bind(inner[0], given, cell)
        elif head in VARIABLES and cell:
            self._cells.setdefault(head, cell)
        elif head in VARIABLES and head not in self._cells:
            self._cell(head).add(given)
        elif head in ("Dynamic", "Data"):
            expose(given)
        elif head == "Any":
            Shape(given)
        elif head in ("int", "float", "Divisor"):
            self._numbers.append(given.present)
        elif inner and head not in ("|", "Literal"):
            self._bind_contents(head, inner, given)

    def _bind_contents(self, head: str, inner: list[ast.expr], given: Type) -> None:
        if given is ANY or (head == "list" and "tuple" in given.kinds):
            for wanted in inner:
                self._bind(wanted, conversions.item_type(given) or ANY)
            return
        for atom in given.atoms:
            for wanted, cell in zip(inner, atom.cells, strict=False):
                self._bind(wanted, cell.type, cell)

    def _bind_groups(self, pattern: Code, node: ast.expr) -> None:
        if pattern.type.present.kind == "Pattern":
            self._cells["Group"], self._cells["Found"] = pattern.type.present.atoms[0].cells
            return
        groups, fixed = regexes.groups_of(self._context.written(node)), self._context.solver.fixed
        self._cell("Group").add(STR if groups and not groups.may_be_missing else join(STR, NONE))
        if groups and groups.number > 1:
            self._cell("Found").add(of("tuple", *[fixed(STR)] * groups.number))
        else:
            self._cell("Found").add(STR if groups else ANY)

    def _cell(self, name: str) -> Cell:
        return self._cells.setdefault(name, self._context.solver.cell((self._site, name)))

    def type_of(self, annotation: ast.expr) -> Type:
        head, inner = parts(annotation)
        if head in VARIABLES:
            return self._cell(head).type
        if head in ("|", "Present"):
            whole = join(*map(self.type_of, inner))
            return whole if head == "|" else whole.present
        if head in ("Arithmetic", "Either", "Same"):
            return self._number(head)
        cells = [self._cell_of(each) for each in inner]
        if head == "dict":
            key, value = cells
            return self._context.solver.mapping((self._site, annotation), key, value, is_map=True)
        return ANY if head == "Any" else of(head, *cells)

    def _cell_of(self, annotation: ast.expr) -> Cell:
        if (name := parts(annotation)[0]) in VARIABLES:
            return self._cell(name)
        return self._context.solver.holding((self._site, annotation), self.type_of(annotation))

    def _number(self, rule: str) -> Type:
        numbers = self._numbers[:1] if rule == "Same" else self._numbers
        if rule == "Arithmetic" and any(each.kind == "float" for each in numbers):
            return FLOAT
        if ANY in numbers:
            return ANY
        kinds = {kind for each in numbers for kind in each.kinds}
        integer = WHOLE if "whole" in kinds else INT
        return join(*[integer] * bool(kinds - {"float"}), *[FLOAT] * ("float" in kinds))
