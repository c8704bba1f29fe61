"""Assignments of every form."""

import ast
from functools import partial

from transform.port.code import Code
from transform.port.layout import braced
from transform.port.model import syntax
from transform.port.model.kinds import NUMBERS
from transform.port.model.source import Refusal, plain_name, target_names, unsupported
from transform.port.model.symbols import Attribute, Class, Function, FunctionRole, Variable
from transform.port.model.types import ANY, Cell, Type
from transform.port.translate import (
    access,
    casts,
    conversions,
    library,
    members,
    operators,
    patterns,
    variables,
    views,
)
from transform.port.translate.context import Context
from transform.port.translate.matching import Argument

_COMPOUND_OPERATORS = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*="}


def assign(context: Context, node: ast.Assign) -> str:
    first, *others = node.targets
    name = plain_name(first)
    matters_only_to_python = name in context.module.aliases or name == "__all__"
    if matters_only_to_python and context.frame.function is None:
        return ""
    value = context.expression(node.value)
    if others and not isinstance(first, ast.Name):
        copy = Code("$0", value.type)
        return _through_copy(context, copy.text, value, dict.fromkeys(node.targets, copy))
    lines = [assign_to(context, first, value, node.value)]
    for target in others:
        lines.append(assign_to(context, target, context.expression(first), first))
    return "\n".join(lines)


def annotated(context: Context, node: ast.AnnAssign) -> str:
    variable = context.symbol(node.target)
    if isinstance(variable, Variable) and not variable.cell.is_fixed:
        declared = context.declarer.annotated_type(context.module, node.annotation)
        if declared:
            variables.variable_of(context, node.target).cell.add(declared)
    if node.value is None:
        return ""
    return assign_to(context, node.target, context.expression(node.value), node.value)


def assign_to(context: Context, target: ast.expr, value: Code, value_node: ast.expr) -> str:
    """Return the statement that sets any kind of target."""
    if isinstance(target, ast.Name):
        return _assign_name(context, target, value, value_node)
    if isinstance(target, ast.Subscript):
        return access.assign(context, target, value) + ";"
    if isinstance(target, ast.Attribute):
        return _assign_attribute(context, target, value)
    return _assign_pattern(context, target, patterns.unpack(context, target, value))


def _assign_name(context: Context, target: ast.Name, value: Code, value_node: ast.expr) -> str:
    views.check_stored(context, target, value_node)
    variable = variables.variable_of(context, target)
    value = variables.set_variable(context, variable, value, target)
    keyword = variables.declaring_keyword(context, [target.id])
    annotation = variables.annotation(context, variable, value, value_node) if keyword else ""
    return f"{keyword}{context.reference(variable)}{annotation} = {value.text};"


def _assign_pattern(context: Context, target: ast.expr, value: Code) -> str:
    if any(isinstance(inner, ast.Attribute | ast.Subscript) for inner in syntax.walk(target)):
        return _assign_one_by_one(context, target, value)
    pattern = patterns.pattern(context, target, value.type, partial(variables.bind, context))
    keyword = variables.pattern_keyword(context, target_names(target))
    if keyword:
        value = casts.typed(context, value)
    return f"{keyword}{pattern} = {value.text};"


def _assign_one_by_one(context: Context, target: ast.expr, value: Code) -> str:
    """Set items and attributes from a copy of the value, as a swap needs it."""
    copies: dict[ast.expr, Code] = {}

    def bind_copy(part: ast.expr, part_type: Type) -> str:
        copies[part] = Code(f"${len(copies)}", part_type)
        return copies[part].text

    pattern = patterns.pattern(context, target, value.type, bind_copy)
    return _through_copy(context, pattern, value, copies)


def _through_copy(context: Context, pattern: str, value: Code, copies: dict[ast.expr, Code]) -> str:
    """Return a block that binds a value to `pattern`, and then sets each target from its copy."""
    lines = [f"const {pattern} = {casts.typed(context, value).text};"]
    context.undeclared = {}  # they would not outlive the braces
    for target, copy in copies.items():
        lines.append(assign_to(context, target, copy, target))
    return braced("", "\n".join(lines))


def _assign_attribute(context: Context, target: ast.Attribute, value: Code) -> str:
    found = members.look_up(context, target)
    if not isinstance(found, members.PortedMember):
        raise Refusal(target, f'setting "{target.attr}" on this value cannot be ported')
    for member in found.candidates:
        cell = _cell_to_set(context, member, target)
        value = conversions.store(context, value, cell, target)
        if value.text in ("null", "true", "false") and context.frame.is_read_after(target):
            value = variables.widened(context, value, cell.type)
    return f"{found.text} = {value.text};"


def _cell_to_set(context: Context, member: Function | Attribute, target: ast.Attribute) -> Cell:
    if isinstance(member, Attribute):
        if member.is_static and not isinstance(context.symbol(target.value), Class):
            raise Refusal(target, f'"{member.name}" belongs to the class', "set it in __init__")
        if member.owner.is_frozen and not member.is_static:
            cause = f'"{member.name}" belongs to a frozen dataclass'
            raise Refusal(target, cause, "make a new instance", is_final=True)
        return member.cell
    if member.owner:
        for method in member.owner.methods.values():
            if method.name == member.name and method.role is FunctionRole.SETTER:
                return method.parameters[0].cell
    raise Refusal(target, f'"{member.name}" has no setter', "add one", is_final=True)


def augmented(context: Context, node: ast.AugAssign) -> str:
    if context.may_have_effects(node.target):
        raise unsupported(node, "a call in the target of an augmented assignment", "give it a name")
    old = context.expression(node.target)
    operand = context.expression(node.value)
    operands = [Argument.translated(node.target, old), Argument.translated(node.value, operand)]
    name = operators.NAMES[type(node.op)]

    # These change the object itself, and so every other name for it.
    if old.type.without_none.kind in ("list", "set", "dict") or isinstance(node.value, ast.List):
        return library.call(context, node, f"operator.i{name.rstrip('_')}", operands).bare + ";"

    if name in ("add", "mul") and old.type is ANY:  # it may turn out to be a list
        name = f"i{name}"
    new = context.guarded(node, partial(library.call, name=f"operator.{name}", arguments=operands))
    assignment = assign_to(context, node.target, new, node.value)
    compound = _compound_operator(node.op, old.type.kinds | operand.type.kinds)
    checks_overflow = new.text.startswith("py.exact")
    if compound and not checks_overflow and assignment == f"{old.text} = {new.text};":
        return f"{old.text} {compound} {operand.text};"
    return assignment


def _compound_operator(operator: ast.operator, kinds: frozenset[str]) -> str | None:
    """Return JavaScript's `+=` or the like, if it does the same for operands of these kinds."""
    joins_text = kinds == {"str"} and isinstance(operator, ast.Add)
    if kinds <= NUMBERS or joins_text:
        return _COMPOUND_OPERATORS.get(type(operator))
    return None


def walrus(context: Context, node: ast.NamedExpr) -> Code:
    if context.frame.in_arrow:
        raise unsupported(node, ":= in a comprehension or lambda", "write a loop")
    variable = variables.variable_of(context, node.target)
    value = variables.set_variable(context, variable, context.expression(node.value), node)
    return Code(f"({context.reference(variable)} = {value.text})", value.type)


def delete(context: Context, node: ast.Delete) -> str:
    items = [target for target in node.targets if isinstance(target, ast.Subscript)]
    if items != node.targets:
        raise unsupported(node, "del of a name or an attribute")
    return "\n".join(access.delete(context, item) + ";" for item in items)
