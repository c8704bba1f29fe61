"""The subset of Python: each kind of node, and what translates it."""

import ast
from collections.abc import Callable
from typing import Any

from transform.port.code import Code
from transform.port.translate import (
    access,
    assignments,
    calls,
    classes,
    comprehensions,
    conditions,
    control,
    displays,
    errors,
    formatting,
    functions,
    identifiers,
    lambdas,
    linking,
    literals,
    loops,
    members,
    operators,
)
from transform.port.translate.context import Context

EXPRESSIONS: dict[type[ast.AST], Callable[[Context, Any], Code]] = {
    ast.Attribute: members.attribute,
    ast.BinOp: operators.binary,
    ast.BoolOp: conditions.logical,
    ast.Call: calls.call,
    ast.Compare: operators.compare,
    ast.Constant: literals.constant,
    ast.Dict: displays.dict_,
    ast.DictComp: comprehensions.dict_,
    ast.GeneratorExp: comprehensions.generator,
    ast.IfExp: conditions.if_exp,
    ast.JoinedStr: formatting.f_string,
    ast.Lambda: lambdas.lambda_,
    ast.List: displays.list_,
    ast.ListComp: comprehensions.list_,
    ast.Name: identifiers.name,
    ast.NamedExpr: assignments.walrus,
    ast.Set: displays.set_,
    ast.SetComp: comprehensions.set_,
    ast.Subscript: access.subscript,
    ast.Tuple: displays.tuple_,
    ast.UnaryOp: operators.unary,
}

STATEMENTS: dict[type[ast.AST], Callable[[Context, Any], str]] = {
    ast.AnnAssign: assignments.annotated,
    ast.Assert: control.assert_,
    ast.Assign: assignments.assign,
    ast.AsyncFunctionDef: functions.statement,
    ast.AugAssign: assignments.augmented,
    ast.Break: loops.break_,
    ast.ClassDef: classes.statement,
    ast.Continue: loops.continue_,
    ast.Delete: assignments.delete,
    ast.Expr: control.expression,
    ast.For: loops.for_,
    ast.FunctionDef: functions.statement,
    ast.Global: control.nothing,
    ast.If: control.if_,
    ast.Import: linking.import_,
    ast.ImportFrom: linking.import_,
    ast.Nonlocal: control.nothing,
    ast.Pass: control.nothing,
    ast.Raise: errors.raise_,
    ast.Return: control.return_,
    ast.Try: errors.try_,
    ast.While: loops.while_,
    ast.With: errors.with_,
}
