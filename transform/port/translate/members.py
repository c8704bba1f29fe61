"""Attributes and methods of values and classes."""

import ast
from typing import NamedTuple, TypeGuard

from transform.core.diagnostics import suggest
from transform.port.code import Code, call_text
from transform.port.model.source import Refusal, unsupported
from transform.port.model.symbols import Attribute, Class, Function, FunctionRole, classes_of
from transform.port.model.types import BROKEN, STR, join
from transform.port.translate import casts, identifiers, library, table
from transform.port.translate.context import Context, Pending, require_inferred


class PortedMember(NamedTuple):
    holder: str
    """The holder is the text before the dot."""
    name: str
    candidates: list[Function | Attribute]
    """There is a candidate for each class that the holder may be an instance of."""

    @property
    def text(self) -> str:
        return f"{self.holder}.{self.name}"


def attribute(context: Context, node: ast.Attribute) -> Code:
    if symbol := identifiers.named_symbol(context, node):
        return identifiers.value_of(context, node, symbol)
    holder = node.value
    if node.attr == "__name__" and _is_call_of(holder, "type", context):
        texts = [context.expression(argument).text for argument in holder.args]
        return Code(call_text("py.typeName", *texts), STR)
    found = look_up(context, node)
    if isinstance(found, PortedMember):
        return _read_ported(context, node, found)
    return _read_from_library(context, node, found)


def _is_call_of(node: ast.expr, function: str, context: Context) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and context.library_name(node.func) == function


def _read_ported(context: Context, node: ast.Attribute, found: PortedMember) -> Code:
    first = found.candidates[0]
    if isinstance(first, Function) and first.role is not FunctionRole.PROPERTY:
        if context.may_have_effects(node.value):  # binding evaluates the holder twice
            raise identifiers.unsupported_as_value(node, "this method")
        text = call_text(f"{found.text}.bind", found.holder)
        return Code(text, identifiers.function_type(first, node))
    types = []
    for member in found.candidates:
        cell = member.cell if isinstance(member, Attribute) else member.result
        types.append(cell.type)
    return Code(found.text, join(*types))


def _read_from_library(context: Context, node: ast.Attribute, value: Code) -> Code:
    if node.attr == "value" and value.type.without_none.kind == "object":
        class_ = classes_of(value.type)[0]
        if class_.is_enum:
            return Code(f"{casts.non_null(value).primary}.value", context.enum_values(class_).type)
    name, receiver = library.member_of(context, value, node)
    if not table.is_value(name):
        raise identifiers.unsupported_as_value(node, name)
    return library.call(context, node, name, [receiver])


def look_up(context: Context, node: ast.Attribute) -> PortedMember | Code:
    """Return a member of a ported class, or else the value whose member is the library's."""
    name = context.names.member(node.attr)
    if _is_call_of(node.value, "super", context):
        return PortedMember("super", name, _candidates(_bases_of_method(context), node))

    class_ = context.symbol(node.value)
    if isinstance(class_, Class):
        candidates = _candidates([class_], node)
        if not candidates[0].is_static:
            raise unsupported(node, f"{ast.unparse(node)} without an instance")
        holder = identifiers.class_reference(context, node.value, class_)
        return PortedMember(holder, name, candidates)

    value = context.expression(node.value)
    require_inferred(value.type)
    classes = classes_of(value.type)
    owners = [class_ for class_ in classes if class_.member(node.attr)]
    if not owners:
        without_library_base = [class_ for class_ in classes if not class_.origin]
        if without_library_base:
            raise _no_such_member(without_library_base, node)
        return value
    candidates = _candidates(owners, node)
    having_member = value.type.only(atom for atom in value.type.atoms if atom.owner in owners)
    if having_member is not value.type:
        value = casts.cast(context, value, having_member)
    return PortedMember(_holder(context, value, candidates[0]), name, candidates)


def _bases_of_method(context: Context) -> list[Class]:
    method = context.method
    if method and method.owner and method.owner.base:
        return [method.owner.base]
    return []


def _holder(context: Context, instance: Code, member: Function | Attribute) -> str:
    """Return what to read a member from. JavaScript keeps a static one on the class alone."""
    owner = member.owner
    if not member.is_static or owner is None:
        return instance.primary
    class_name = context.reference(owner)
    is_redefined = any(member.name in subclass.members for subclass in owner.descendants())
    receives_class = isinstance(member, Function) and member.role is FunctionRole.CLASS_METHOD
    if is_redefined or (receives_class and owner.subclasses):
        return f"({instance.primary}.constructor as typeof {class_name})"
    return class_name


def _candidates(classes: list[Class], node: ast.Attribute) -> list[Function | Attribute]:
    found = []
    for class_ in classes:
        member = class_.member(node.attr)
        if isinstance(member, Function):
            identifiers.check_not_excluded(member, node)
            if member.result.type is BROKEN:
                raise Pending(BROKEN)
        if member:
            found.append(member)
    if not found:
        raise _no_such_member(classes, node)
    return found


def _no_such_member(classes: list[Class], node: ast.Attribute) -> Pending | Refusal:
    if any(class_.is_refused for class_ in classes):  # that error has been reported
        return Pending(BROKEN)
    known: list[str] = []
    for class_ in classes:
        for ancestor in class_.lineage:
            known += ancestor.members
    shown = classes[0].name if classes else "the base class"
    return Refusal(node, f'{shown} has no "{node.attr}"', suggest(node.attr, known))
