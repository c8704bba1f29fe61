"""The symbols for functions and variables, with the types that their annotations declare."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from transform.core.diagnostics import Findings
from transform.port.model.annotations import AnnotationReader
from transform.port.model.imports import ImportResolver
from transform.port.model.scopes import Declaration
from transform.port.model.solver import Solver
from transform.port.model.source import FunctionNode, Refusal, is_none, unsupported
from transform.port.model.symbols import Class, Function, FunctionRole, Module, Parameter, Variable
from transform.port.model.types import ANY, BROKEN, NONE, Cell, Stage, Type, join

_ROLES = {
    "staticmethod": FunctionRole.STATIC_METHOD,
    "classmethod": FunctionRole.CLASS_METHOD,
    "property": FunctionRole.PROPERTY,
}
_DECORATORS_WITHOUT_EFFECT = ("abc.abstractmethod", "typing.override", "typing.final")
_MIN_DEFAULTS_FOR_OPTIONS = 3
"""With this many defaults, a call is easier to read if it names them."""


class Declarer:
    """The declarer makes the symbol for each function and variable when it is first asked for."""

    def __init__(self, solver: Solver, imports: ImportResolver, findings: Findings) -> None:
        self.solver = solver
        self.imports = imports
        self.is_tolerant = False
        self._findings = findings
        self._annotations = AnnotationReader(solver, imports)
        self._functions: dict[FunctionNode, Function] = {}
        self._variables: dict[tuple[ast.AST, str], Variable] = {}

    @contextmanager
    def reporting(self, module: Module) -> Iterator[None]:
        """Record a refusal as an error, and go on after the block."""
        try:
            yield
        except Refusal as refusal:
            if not self.is_tolerant:
                self._findings.error(refusal.cause, refusal.fix, module.source.shown, refusal.line)

    @contextmanager
    def reading(self, function: Function) -> Iterator[None]:
        """Tolerate what cannot be ported, if an override replaces the function anyway."""
        was_tolerant = self.is_tolerant
        self.is_tolerant = was_tolerant or function.is_overridden
        yield
        self.is_tolerant = was_tolerant

    @property
    def refused_type(self) -> Type:
        """Return the type of a value whose code was refused."""
        return ANY if self.is_tolerant else BROKEN

    def annotated_type(self, module: Module, annotation: ast.expr | None) -> Type | None:
        if annotation is None or self.imports.library_name(module, annotation) == "typing.Final":
            return None
        with self.reporting(module):
            return self._annotations.read(module, annotation)
        return self.refused_type

    def public_cell(self, declared: Type | None, site: ast.AST, stage: Stage) -> Cell:
        """Return the cell for a parameter, a result or a field."""
        if declared:
            return self.solver.public(declared)
        return self.solver.cell(site, stage)

    def variable(self, module: Module, declaration: Declaration) -> Variable:
        site = (declaration.at, declaration.name)
        if site not in self._variables:
            declared = self.annotated_type(module, getattr(declaration.at, "annotation", None))
            if declared:
                cell = self.solver.fixed(declared)
            else:
                cell = self.solver.cell(site, Stage.VARIABLES)
            variable = Variable(declaration.name, cell, declaration.is_constant)
            if declaration.is_constant:
                variable.value = _assigned_value(declaration.at)
            self._variables[site] = variable
        return self._variables[site]

    def function(self, module: Module, node: FunctionNode, owner: Class | None = None) -> Function:
        if node not in self._functions:
            function = Function(node.name, node, module, owner, result=self.solver.fixed(BROKEN))
            self._functions[node] = function
            if not function.is_excluded:
                self._read_signature(function)
                _declare_locals(function)
        return self._functions[node]

    def _read_signature(self, function: Function) -> None:
        with self.reading(function):
            function.role = self._role(function)
            returns = self.annotated_type(function.module, function.node.returns)
            function.result = self.public_cell(returns, function.node, Stage.VARIABLES)
            self._add_parameters(function)

    def _role(self, function: Function) -> FunctionRole:
        role = FunctionRole.METHOD if function.owner else FunctionRole.FUNCTION
        for decorator in function.node.decorator_list:
            name = self.imports.library_name(function.module, decorator)
            if function.owner and name in _ROLES:
                role = _ROLES[name]
            elif function.owner and ast.unparse(decorator) == f"{function.name}.setter":
                role = FunctionRole.SETTER
            elif name not in _DECORATORS_WITHOUT_EFFECT:
                with self.reporting(function.module):
                    raise unsupported(decorator, f"the decorator @{ast.unparse(decorator)}")
        return role

    def _add_parameters(self, function: Function) -> None:
        args = function.node.args
        has_options = len(args.defaults) >= _MIN_DEFAULTS_FOR_OPTIONS and not args.vararg
        parameters = _parameters_with_defaults(args)
        if function.role not in (FunctionRole.FUNCTION, FunctionRole.STATIC_METHOD):
            parameters = parameters[1:]  # without self or cls
        for node, default in parameters:
            is_keyword_only = node in args.kwonlyargs
            parameter = Parameter(
                node.arg,
                self._parameter_cell(function.module, node, default),
                default,
                is_option=is_keyword_only or (has_options and default is not None),
                is_keyword_only=is_keyword_only,
            )
            function.parameters.append(parameter)
        if args.vararg:
            cell = self._parameter_cell(function.module, args.vararg, default=None)
            function.rest = Parameter(args.vararg.arg, cell)

    def _parameter_cell(self, module: Module, node: ast.arg, default: ast.expr | None) -> Cell:
        declared = self.annotated_type(module, node.annotation)
        if declared and is_none(default):
            declared = join(declared, NONE)
        return self.public_cell(declared, node, Stage.PARAMETERS)


def _declare_locals(function: Function) -> None:
    parameters = [parameter.name for parameter in function.parameters]
    if function.rest:
        parameters.append(function.rest.name)
    function.module.scopes.declare(function.node.body, given=parameters)


def _parameters_with_defaults(args: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    positional = [*args.posonlyargs, *args.args]
    missing = [None] * (len(positional) - len(args.defaults))
    defaults = [*missing, *args.defaults, *args.kw_defaults]
    return list(zip([*positional, *args.kwonlyargs], defaults, strict=True))


def _assigned_value(statement: ast.AST) -> ast.expr | None:
    """Return the value that a statement gives to a plain name."""
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        return statement.value
    if isinstance(statement, ast.AnnAssign):
        return statement.value
    return None
