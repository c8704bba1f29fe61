"""Declaring and setting variables."""

import ast
from collections.abc import Sequence

from transform.port.code import Code, asserted
from transform.port.model.kinds import PRIMITIVES
from transform.port.model.scopes import Declaration
from transform.port.model.source import Refusal, attribute_name, unsupported
from transform.port.model.symbols import Exported, Function, Variable
from transform.port.model.types import ANY, Type
from transform.port.spelling import in_python
from transform.port.translate import conversions, table
from transform.port.translate.context import Context

_COMPUTED = ast.Call | ast.Attribute | ast.Subscript | ast.Compare | ast.BinOp | ast.JoinedStr
_MAY_WIDEN_LATER = {"list", "tuple", "tuples", "set", "dict", "iterable", "function", "Any"}


def declared_at(context: Context, node: ast.AST) -> dict[Declaration, Variable]:
    return {
        declaration: context.declarer.variable(context.module, declaration)
        for declaration in context.module.scopes.declarations_at(node)
    }


def bring_into_scope(context: Context, node: ast.AST) -> list[Variable]:
    """Bring the variables that are declared at a node into scope, and return them."""
    variables = []
    for declaration in context.module.scopes.declarations_at(node):
        variable = context.declarer.variable(context.module, declaration)
        context.scope[variable.name] = variable
        variables.append(variable)
    return variables


def variable_of(context: Context, target: ast.expr) -> Variable:
    variable = context.symbol(target)
    if not isinstance(variable, Variable) or variable.module not in (None, context.module):
        what = f'setting "{ast.unparse(target)}", which is no variable here,'
        raise unsupported(target, what, "use a new name")
    return variable


def set_variable(context: Context, variable: Variable, value: Code, node: ast.AST) -> Code:
    """Store a value, and narrow the variable to its type as TypeScript does. Return the value."""
    value = conversions.store(context, value, variable.cell, node)
    declared = variable.cell.type
    is_volatile = variable.name in context.module.volatile
    if context.narrowing is not None:
        narrowing = dict(context.narrowing)
        narrowing.pop(variable, None)
        narrowed = _narrowed_by_assignment(declared, value.type)
        if narrowed and not is_volatile:
            narrowing[variable] = narrowed
        context.narrowing = narrowing
    return widened(context, value, declared) if is_volatile else value


def _narrowed_by_assignment(declared: Type, given: Type) -> Type | None:
    if not given.atoms:
        return None
    if declared is ANY and given.kinds <= PRIMITIVES - {"None"}:
        return given
    narrowed = declared.only(atom for atom in declared.atoms if given.find_like(atom))
    covers_value = len(narrowed.atoms) == len(given.atoms)
    is_narrower = len(narrowed.atoms) < len(declared.atoms)
    return narrowed if covers_value and is_narrower else None


def widened(context: Context, value: Code, declared: Type) -> Code:
    """Hide a value's exact type, which TypeScript would assume even after a call changes it."""
    is_narrower = len(value.type.atoms) < len(declared.atoms) or value.text in ("true", "false")
    if is_narrower and value.text:
        return asserted(value, context.spell(declared), declared)
    return value


def bind(context: Context, target: ast.expr, value: Type) -> str:
    """Set one name in a pattern, and return its text."""
    variable = variable_of(context, target)
    stored = set_variable(context, variable, Code("", value), target)
    if stored.text.startswith(("py.boxed", "py.tuple")):  # a pattern has no room for a call
        cause = f'"{variable.name}" is given {in_python(value)} here, and Any elsewhere'
        raise Refusal(target, cause, "use a new name")
    return context.reference(variable)


def export_keyword(context: Context, symbol: Exported) -> str:
    is_top_level = context.module.symbols.get(symbol.name) is symbol
    is_public = not symbol.name.startswith("_") or symbol.name in context.program.imported_names
    return "export " if is_top_level and is_public else ""


def declaring_keyword(context: Context, names: Sequence[str]) -> str:
    """Return `const ` or the like if the statement at hand can declare all these names, or ""."""
    has_repeats = len(set(names)) < len(names)
    if has_repeats or not all(name in context.undeclared for name in names):
        return ""
    variables = [context.undeclared.pop(name) for name in names]
    keyword = "const " if all(variable.is_constant for variable in variables) else "let "
    if any(export_keyword(context, variable) for variable in variables):
        return "export " + keyword
    return keyword


def pattern_keyword(context: Context, names: Sequence[str]) -> str:
    """Return the declaring keyword for a pattern.

    A pattern has no room for types, so it declares only variables that keep their first type.
    """
    for name in names:
        variable = context.undeclared.get(name)
        if variable is None or not (variable.is_constant or len(variable.cell.type.atoms) == 1):
            return ""
    return declaring_keyword(context, names)


def hoisted(context: Context, variable: Variable, *, may_be_unset: bool = False) -> str:
    """Return a declaration without a value."""
    name = context.reference(variable)
    if may_be_unset:
        name += "!"
    return f"{export_keyword(context, variable)}let {name}: {context.spell(variable.cell.type)};"


def annotation(context: Context, variable: Variable, value: Code, value_node: ast.expr) -> str:
    """Return ": type" for a declaration, or "" if TypeScript and a reader can infer that type."""
    declared = context.spell(variable.cell.type)
    if declared != context.spell(value.type) or value.needs_context:
        return f": {declared}"
    if _is_type_evident(context, variable, value.type, value_node):
        return ""
    is_stated = value.text.startswith(f"new {declared}(") or _is_ported_call(context, value_node)
    if is_stated and declared != "any":
        return ""
    return f": {declared}"


def _is_type_evident(context: Context, variable: Variable, value: Type, node: ast.expr) -> bool:
    if value.kind == "None" or value.kinds & _MAY_WIDEN_LATER:
        return False
    # An attribute may be narrowed here, and the variable would be for good.
    if not variable.is_constant and len(value.atoms) != 1:
        return False
    if isinstance(node, ast.Constant | ast.UnaryOp):
        # A constant takes the type of its literal, which cannot be compared with another.
        return not variable.is_constant or variable.name not in context.program.compared_names
    return isinstance(node, _COMPUTED)


def _is_ported_call(context: Context, node: ast.expr) -> bool:
    if not isinstance(node, ast.Call):
        return False
    method = attribute_name(node.func)
    if method in context.program.member_names and not table.has(f"dict.{method}"):
        return True
    return isinstance(context.symbol(node.func), Function)
