"""Convert the arguments of a library call to what the signature in the table asks for."""

import ast
from collections.abc import Sequence

from transform.port.code import Code, Precedence, array_text, call_text
from transform.port.layout import SPACE, without_brackets
from transform.port.model.types import ANY, INT, STR, Type, expose
from transform.port.translate import (
    casts,
    conversions,
    iteration,
    lambdas,
    printing,
    truthiness,
    untyped,
)
from transform.port.translate.context import Context
from transform.port.translate.matching import (
    LITERALS,
    TAKE_ANYTHING,
    TYPE_VARIABLES,
    Argument,
    split_type,
    takes_type,
    type_name,
)
from transform.port.translate.type_variables import TypeVariables

_MUTABLE_KINDS = {"list", "dict", "set", "object", "Any"}
_NEVER_NARROWED = {*TAKE_ANYTHING, *LITERALS, "Literal", "Data"}


class ArgumentConverter:
    """The converter also binds the type variables of one call, as it meets each argument."""

    def __init__(self, context: Context, type_variables: TypeVariables) -> None:
        self._context = context
        self._variables = type_variables

    def convert_all(self, annotation: ast.expr | None, arguments: Sequence[Argument]) -> Code:
        """Convert all that one parameter is given, which for `*values` can be several."""
        if annotation is None:
            codes = [argument.code for argument in arguments]
        elif type_name(annotation) == "Text" and self._may_change_before_printing(arguments):
            return self._print_after_evaluating(arguments)
        else:
            codes = [self._convert(annotation, argument) for argument in arguments]
        if len(codes) == 1:
            return codes[0]
        return Code(f",{SPACE}".join(code.text for code in codes), ANY)

    def _may_change_before_printing(self, arguments: Sequence[Argument]) -> bool:
        """Return whether evaluating an argument may change an earlier one."""
        if any(isinstance(argument.node, ast.Starred) for argument in arguments):
            return False
        for index, argument in enumerate(arguments):
            if argument.code.type.kinds & _MUTABLE_KINDS:
                later = arguments[index + 1 :]
                return any(self._context.may_have_effects(other.node) for other in later)
        return False

    def _print_after_evaluating(self, arguments: Sequence[Argument]) -> Code:
        """Turn values into text only when all have been evaluated, as Python does."""
        pairs = []
        for argument in arguments:
            shape = printing.shape(self._context, argument.code.type, argument.node)
            pairs.append(array_text(filter(None, [argument.code.text, shape])))
        return Code(call_text("...py.texts", *pairs), ANY)

    def _convert(self, annotation: ast.expr, argument: Argument) -> Code:
        name, inner = split_type(annotation)
        if name == "Callable":
            return self._callback(inner, argument.node)
        if name == "Literal" and isinstance(argument.node, ast.Name):
            return Code(f'"{argument.node.id}"', STR)
        if name == "Text":
            return self._text(argument)
        if name == "Truth":
            return truthiness.boolean(argument.code)
        if name in ("Dynamic", "Number"):
            return untyped.convert(self._context, argument.code, argument.node)
        if name == "Display":
            self._variables.bind_contents(annotation, argument.code.type)
            if self._variables.is_untyped(inner[0]):
                expose(argument.code.type)
            return Code(without_brackets(argument.code.text), ANY)
        if name in ("Iterable", "Stream", "Bag"):
            items = iteration.iterate(
                self._context, argument.code, argument.node, in_order=name != "Bag"
            )
            self._variables.bind(inner[0], items.item)
            if self._variables.is_untyped(inner[0]):
                items = untyped.convert_items(self._context, items, argument.node)
            if name == "Iterable":
                return items.array
            return Code(items.stream, ANY, items.stream_precedence)
        return self._value(annotation, argument.code, argument.node)

    def _callback(self, signature: list[ast.expr], node: ast.expr) -> Code:
        *parameters, result = signature
        given = [self._variables.type_of(parameter) for parameter in parameters]
        is_test = type_name(result) == "Truth"
        result_cell = self._variables.cell(type_name(result))
        return lambdas.callback(self._context, node, given, result_cell, is_test=is_test)

    def _text(self, argument: Argument) -> Code:
        node = argument.node
        if not isinstance(node, ast.Starred):
            return printing.as_text(self._context, argument.code, node)
        items = iteration.iterate(self._context, self._context.expression(node.value), node)
        text = printing.as_text(self._context, Code("each", items.item), node).text
        return Code(call_text(f"...{items.array.primary}.map", f"(each) => {text}"), ANY)

    def _value(self, annotation: ast.expr, code: Code, node: ast.expr) -> Code:
        name, inner = split_type(annotation)
        if self._variables.is_bound(name):
            return conversions.coerce(self._context, code, self._variables.cell(name).type, node)
        if name == "Regex":
            self._variables.bind_regex(code.type, node)
        if name == "Bound" and "None" in code.type.kinds:
            return Code(f"{code.primary} ?? undefined", INT, Precedence.CONDITIONAL)
        if name in TYPE_VARIABLES:
            code = casts.typed(self._context, code)
        elif name not in _NEVER_NARROWED:
            code = self._narrowed(annotation, code)
        self._variables.bind(annotation, code.type)
        if name in ("Into", "Key"):
            cell = self._variables.cell(type_name(inner[0]))
            return conversions.store(self._context, code, cell, node)
        return code

    def _narrowed(self, annotation: ast.expr, code: Code) -> Code:
        """Assert that a value is of those members of its type that the annotation takes."""
        name, inner = split_type(annotation)
        code = casts.typed_as_array(self._context, code)
        if name == "int" and code.type.kinds & {"Any", "float"}:
            return Code(call_text("py.index", code.text), INT)
        if name in ("int", "float") and code.type.kinds & {"Any", "bool", "None"}:
            return Code(call_text("py.number", code.text), code.type)
        if len(code.type.atoms) == 1 and code.type.kind != "None":  # the row was chosen for it
            return code
        takes_none = any(type_name(option) == "None" for option in inner)
        if code.type is ANY or takes_none:
            return code
        taken = code.type.only(
            atom
            for atom in code.type.without_none.atoms
            if takes_type(annotation, Type((atom,)), loosely=True)
        )
        return code if taken is code.type else casts.cast(self._context, code, taken)
