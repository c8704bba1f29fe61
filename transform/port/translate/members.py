"""Names and attributes."""

import ast
from typing import NamedTuple

from transform.core.diagnostics import suggest
from transform.port.code import Code, called
from transform.port.model.source import Refusal, unsupported
from transform.port.model.symbols import (
    Attribute,
    Class,
    Function,
    LibraryName,
    Module,
    Symbol,
    Variable,
)
from transform.port.model.types import ANY, BROKEN, STR, Type, join, of
from transform.port.translate import conversions, library, table
from transform.port.translate.context import RECEIVER, Context, Pending, settled


class Member(NamedTuple):
    """What ported classes have under a name, and the text that leads to it."""

    text: str
    found: list[Function | Attribute]


def is_receiver(context: Context, node: ast.expr) -> bool:
    """Whether this is the `self` or `cls` of the method at hand."""
    symbol = context.scope.get(node.id) if isinstance(node, ast.Name) else None
    return symbol is not None and symbol is context.scope.get(RECEIVER)


def name(context: Context, node: ast.Name) -> Code:
    symbol = context.symbol(node)
    if symbol is None:
        raise Refusal(
            node, f'"{node.id}" is not defined', "define it, or port its module too", lasting=True
        )
    code = _value(context, node, symbol)
    return (
        code._replace(text="this")
        if is_receiver(context, node) and code.type.kind == "object"
        else code
    )


def _value(context: Context, node: ast.expr, symbol: Symbol | Attribute) -> Code:
    if isinstance(symbol, Attribute):
        text = f"{context.reference(symbol.owner)}.{context.names.member(symbol.name)}"
        return Code(text, symbol.cell.type)
    if isinstance(symbol, Variable):
        return _variable(context, symbol)
    if isinstance(symbol, Function):
        return Code(context.reference(available(symbol, node)), _signature(symbol, node))
    if isinstance(symbol, Class) and symbol.origin == "Enum":
        members = context.container("list", node, symbol.instance)
        return Code(called("py.members", context.reference(symbol)), members)
    if isinstance(symbol, LibraryName) and table.is_value(symbol.name):
        return library.call(context, node, symbol.name, [])
    if isinstance(symbol, LibraryName) and not table.has(symbol.name):
        raise library.unknown(node, symbol.name)
    raise unsupported(node, f"{ast.unparse(node)} as a value", "call it in a lambda")


def _variable(context: Context, variable: Variable) -> Code:
    code = Code(context.reference(variable), variable.cell.type)
    known = (context.known or {}).get(variable, code.type)
    if not known.atoms and code.type.atoms:
        return Code(f"({code.text} as any)", known)  # no value gets here
    # TypeScript forgets what it knew of a variable that may change before an arrow runs.
    is_forgotten = context.frame.in_arrow and not variable.is_constant and code.type is not ANY
    if is_forgotten and context.spell(known) != context.spell(code.type):
        return conversions.cast(context, code, known)
    return code._replace(type=known)


def available(function: Function, node: ast.AST) -> Function:
    if function.title in function.module.source.excluded:
        cause = f"this uses {function.title}, which is excluded"
        raise Refusal(node, cause, "exclude or override this function too", lasting=True)
    return function


def _signature(function: Function, node: ast.expr) -> Type:
    if function.rest or any(parameter.is_option for parameter in function.parameters):
        raise unsupported(node, f"{function.title} as a value", "call it in a lambda")
    return of("function", *(parameter.cell for parameter in function.parameters), function.result)


def named(context: Context, node: ast.expr) -> Symbol | Attribute | None:
    """The symbol that a name stands for. None for an attribute of a value, even the library's."""
    symbol = context.symbol(node)
    if isinstance(symbol, LibraryName) and not table.has(symbol.name):
        steps = symbol.name.split(".")
        if any(table.is_value(".".join(steps[:end])) for end in range(1, len(steps))):
            return None
    if symbol is None and isinstance(node, ast.Attribute):
        _check_not_of_module(context, node)
    return symbol


def _check_not_of_module(context: Context, node: ast.Attribute) -> None:
    if isinstance(module := context.symbol(node.value), Module):
        cause = f'{module.source.shown} has no "{node.attr}"'
        raise Refusal(node, cause, suggest(node.attr, module.symbols), lasting=True)


def attribute(context: Context, node: ast.Attribute) -> Code:
    if symbol := named(context, node):
        return _value(context, node, symbol)
    inner = node.value
    if (
        node.attr == "__name__"
        and isinstance(inner, ast.Call)
        and context.symbol(inner.func) == LibraryName("type")
    ):
        return Code(called("py.typeName", *(context.expression(a).text for a in inner.args)), STR)
    found = member(context, node)
    if isinstance(found, Member):
        return _read(context, node, found)
    atom = found.type.present.atoms[0] if found.type.present.kind == "object" else None
    if atom and atom.owner and atom.owner.origin == "Enum" and node.attr == "value":
        return Code(
            f"{conversions.present(found).tight}.value", context.solver.cell(atom.owner).type
        )
    row, receiver = library.member_of(context, found, node)
    if not table.is_value(row):
        raise unsupported(node, f"{row} as a value", "call it in a lambda")
    return library.call(context, node, row, [receiver])


def _read(context: Context, node: ast.Attribute, found: Member) -> Code:
    first = found.found[0]
    if isinstance(first, Function) and first.role != "property":
        holder = found.text.rpartition(".")[0]
        if context.may_act(node.value):
            raise unsupported(node, "this method as a value", "call it in a lambda")
        return Code(called(f"{found.text}.bind", holder), _signature(first, node))
    cells = (each.cell if isinstance(each, Attribute) else each.result for each in found.found)
    return Code(found.text, join(*(cell.type for cell in cells)))


def member(context: Context, node: ast.Attribute) -> Member | Code:
    """A member of a ported class, or else the value whose attribute is the library's."""
    inner, name = node.value, context.names.member(node.attr)
    if isinstance(inner, ast.Call) and context.symbol(inner.func) == LibraryName("super"):
        base = context.method and context.method.owner and context.method.owner.base
        return Member(f"super.{name}", _find([base] if base else [], node))
    if isinstance(owner := context.symbol(inner), Class):
        found = _find([owner], node)
        if not _is_static(found[0]):
            raise unsupported(node, f"{ast.unparse(node)} without an instance")
        return Member(
            f"{'this' if is_receiver(context, inner) else context.reference(owner)}.{name}", found
        )
    value = context.expression(inner)
    settled(value.type)
    having = value.type.only(a for a in value.type.atoms if a.owner and a.owner.member(node.attr))
    if not having.atoms:
        owners = [atom.owner for atom in value.type.atoms if atom.owner and not atom.owner.origin]
        return Member("", _find(owners, node)) if owners else value
    found = _find([atom.owner for atom in having.atoms if atom.owner], node)
    value = value if having is value.type else conversions.cast(context, value, having)
    return Member(f"{_holder(context, value, found[0])}.{name}", found)


def _is_static(found: Function | Attribute) -> bool:
    return (
        found.is_static
        if isinstance(found, Attribute)
        else found.role in ("staticmethod", "classmethod")
    )


def _holder(context: Context, value: Code, found: Function | Attribute) -> str:
    if not _is_static(found) or not found.owner:
        return value.tight
    owner = context.reference(found.owner)
    is_overridden = any(found.name in each.members for each in found.owner.descendants())
    is_overridden |= getattr(found, "role", "") == "classmethod" and bool(found.owner.subclasses)
    return f"({value.tight}.constructor as typeof {owner})" if is_overridden else owner


def _find(owners: list[Class], node: ast.Attribute) -> list[Function | Attribute]:
    found = [each for owner in owners if (each := owner.member(node.attr))]
    if not found and any(owner.is_refused for owner in owners):
        raise Pending(BROKEN)
    if not found:
        known = [name for owner in owners for each in owner.lineage for name in each.members]
        holder = owners[0].name if owners else "the base class"
        raise Refusal(node, f'{holder} has no "{node.attr}"', suggest(node.attr, known))
    for each in found:
        if isinstance(each, Function) and available(each, node).result.type is BROKEN:
            raise Pending(BROKEN)
    return found
