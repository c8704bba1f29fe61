"""Declaring and setting variables."""

import ast
from collections.abc import Sequence

from transform.port.code import Code, Precedence
from transform.port.model.kinds import PRIMITIVES
from transform.port.model.scopes import Declaration
from transform.port.model.source import unsupported
from transform.port.model.symbols import Function, Variable
from transform.port.model.types import ANY, Type
from transform.port.translate import conversions, table
from transform.port.translate.context import Context, Exported

_COMPUTED = (
    ast.Call | ast.Attribute | ast.Subscript | ast.Compare | ast.BinOp | ast.UnaryOp | ast.JoinedStr
)
_OPEN_TO_MORE = {"list", "tuple", "tuples", "set", "dict", "iterable", "function", "Any", "None"}


def declared_at(context: Context, node: ast.AST) -> dict[Declaration, Variable]:
    declarations = context.module.scopes.declarations.get(node, ())
    return {each: context.program.variable(context.module, each) for each in declarations}


def enter(context: Context, node: ast.AST) -> list[Variable]:
    """Bring the variables that are declared at a node into scope."""
    variables = list(declared_at(context, node).values())
    context.scope.update({variable.name: variable for variable in variables})
    return variables


def variable_of(context: Context, target: ast.expr) -> Variable:
    variable = context.symbol(target)
    if not isinstance(variable, Variable) or variable.module not in (None, context.module):
        what = f'setting "{ast.unparse(target)}", which is no variable here,'
        raise unsupported(target, what, "use a new name")
    return variable


def set_variable(context: Context, variable: Variable, value: Code, node: ast.AST) -> Code:
    """Until it is set again, it has the type of this value, as TypeScript too will see."""
    value = conversions.stored(context, value, variable.cell, node)
    declared, given = variable.cell.type, value.type
    if context.known is not None:
        known = {other: each for other, each in context.known.items() if other is not variable}
        narrowed = declared.only(atom for atom in declared.atoms if given.like(atom))
        is_exact = 0 < len(given.atoms) == len(narrowed.atoms) < len(declared.atoms)
        if declared is ANY and given.atoms and given.kinds <= PRIMITIVES - {"None"}:
            narrowed, is_exact = given, True
        if is_exact and variable.name not in context.module.volatile:
            known[variable] = narrowed
        context.known = known
    return widened(context, value, declared) if variable.name in context.module.volatile else value


def widened(context: Context, value: Code, declared: Type) -> Code:
    """TypeScript would go on believing in this value after a call has changed it."""
    is_narrower = len(value.type.atoms) < len(declared.atoms) or value.text in ("true", "false")
    if not is_narrower or not value.text:
        return value
    text = f"{value.at(Precedence.UNARY)} as {context.spell(declared)}"
    return Code(text, declared, Precedence.RELATION)


def bind(context: Context, target: ast.expr, value: Type) -> str:
    """For one name in a pattern."""
    variable = variable_of(context, target)
    set_variable(context, variable, Code("", value), target)
    return context.reference(variable)


def exported(context: Context, symbol: Exported) -> str:
    is_public = not symbol.name.startswith("_") or symbol.name in context.program.imported
    return "export " if is_public and context.module.symbols.get(symbol.name) is symbol else ""


def keyword(context: Context, names: Sequence[str]) -> str:
    """Declare the names here, if this is the place for all of them."""
    if len(set(names)) < len(names) or not all(name in context.undeclared for name in names):
        return ""
    variables = [context.undeclared.pop(name) for name in names]
    export = max(exported(context, variable) for variable in variables)
    return export + ("const " if all(variable.is_constant for variable in variables) else "let ")


def pattern_keyword(context: Context, names: Sequence[str]) -> str:
    """A pattern has no room for types, so it declares only what keeps the type it is given."""
    variables = (context.undeclared.get(name) for name in names)
    is_stable = all(v and (v.is_constant or len(v.cell.type.atoms) == 1) for v in variables)
    return keyword(context, names) if is_stable else ""


def hoisted(context: Context, variable: Variable, *, may_be_unset: bool = False) -> str:
    name = context.reference(variable) + "!" * may_be_unset
    return f"{exported(context, variable)}let {name}: {context.spell(variable.cell.type)};"


def annotation(context: Context, variable: Variable, value: Code, source: ast.expr) -> str:
    """Nothing where TypeScript infers the same type, and a reader can too."""
    declared = context.spell(variable.cell.type)
    if declared != context.spell(value.type) or value.needs_context:
        return f": {declared}"
    is_evident = isinstance(source, _COMPUTED)
    if isinstance(source, ast.Constant | ast.UnaryOp):
        # A constant takes the type of its literal, which cannot be compared with another.
        is_evident = not variable.is_constant or variable.name not in context.program.compared
    is_evident &= value.type.kind != "None" and not value.type.present.kinds & _OPEN_TO_MORE
    # An attribute may be narrowed here, and the variable would be for good.
    is_evident &= variable.is_constant or len(value.type.atoms) == 1
    is_stated = value.text.startswith(f"new {declared}(") or _is_ported_call(context, source)
    return "" if is_evident or (is_stated and declared != "any") else f": {declared}"


def _is_ported_call(context: Context, node: ast.expr) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = getattr(node.func, "attr", "")
    is_method = name in context.program.member_names and not table.has(f"dict.{name}")
    return is_method or isinstance(context.symbol(node.func), Function)
