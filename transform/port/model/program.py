"""Declare all that the modules define, before any body is translated."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from transform.core.diagnostics import Findings
from transform.port.model import classes, imports
from transform.port.model.annotations import Annotations
from transform.port.model.scopes import Declaration
from transform.port.model.solver import Solver
from transform.port.model.source import FunctionNode, Refusal, comments, is_none, parse, unsupported
from transform.port.model.symbols import (
    Class,
    Function,
    LibraryName,
    Module,
    Parameter,
    PythonSource,
    Variable,
)
from transform.port.model.types import ANY, BROKEN, NONE, Cell, Stage, Type, join

_ROLES = ("staticmethod", "classmethod", "property")
_WITHOUT_EFFECT = ("abc.abstractmethod", "typing.override", "typing.final")
_OPTIONS_FROM = 3
"""With this many defaults, a call is easier to read if it names them."""


class Program:
    def __init__(self, sources: Sequence[PythonSource], findings: Findings) -> None:
        self.findings, self.solver = findings, Solver()
        self.is_tolerant = False
        self.modules: list[Module] = []
        for source in sources:
            with findings.collecting():
                tree, lines = parse(source.text, source.shown), source.text.split("\n")
                self.modules.append(Module(source, tree, lines, list(comments(source.text))))
        self.imports = imports.ImportResolver(self.modules)
        self._annotations = Annotations(self.solver, self.imports)
        self._functions: dict[FunctionNode, Function] = {}
        self._variables: dict[tuple[ast.AST, str], Variable] = {}
        self.classes: list[Class] = []
        for module in self.modules:
            self._name_classes(module)
        for each in self.classes:
            classes.describe(self, each)
        self.class_names = {each.name for each in self.classes}
        self.member_names = {name for each in self.classes for name in each.members}
        self.compared = {name for module in self.modules for name in module.compared}
        self.imported = {each.name for module in self.modules for each in module.imports.values()}
        for module in self.modules:
            self._declare(module)

    @contextmanager
    def reporting(self, module: Module) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if not self.is_tolerant:
                self.findings.error(refusal.cause, refusal.fix, module.source.shown, refusal.line)

    @contextmanager
    def tolerating(self, is_overridden: bool) -> Iterator[None]:
        """What cannot be ported does not matter in a function that is written by hand."""
        before = self.is_tolerant
        self.is_tolerant = before or is_overridden
        yield
        self.is_tolerant = before

    def library_name(self, module: Module, node: ast.expr) -> str:
        symbol = self.imports.resolve(module, node)
        return symbol.name if isinstance(symbol, LibraryName) else ""

    def declared(self, module: Module, annotation: ast.expr | None) -> Type | None:
        if annotation is None or self.library_name(module, annotation) == "typing.Final":
            return None
        with self.reporting(module):
            return self._annotations.read(module, annotation)
        return ANY if self.is_tolerant else BROKEN

    def cell(self, declared: Type | None, site: ast.AST, stage: Stage) -> Cell:
        return self.solver.public(declared) if declared else self.solver.cell(site, stage)

    def variable(self, module: Module, declaration: Declaration) -> Variable:
        name, at = declaration.name, declaration.at
        if (at, name) not in self._variables:
            declared = self.declared(module, getattr(at, "annotation", None))
            free = self.solver.cell((at, name), Stage.VARIABLES)
            cell = self.solver.fixed(declared) if declared else free
            value = _sole_value(at) if declaration.is_constant else None
            self._variables[at, name] = Variable(name, cell, declaration.is_constant, value=value)
        return self._variables[at, name]

    def function(self, module: Module, node: FunctionNode, owner: Class | None = None) -> Function:
        if node not in self._functions:
            function = Function(node.name, node, module, owner, "", self.solver.fixed(BROKEN))
            self._functions[node] = function
            if function.title not in module.source.excluded:
                with self.tolerating(function.title in module.source.overrides):
                    function.role = self._role(function)
                    function.result = self.cell(
                        self.declared(module, node.returns), node, Stage.VARIABLES
                    )
                    self._add_parameters(function)
                given = [p.name for p in (*function.parameters, function.rest) if p]
                module.scopes.place(node.body, given)
        return self._functions[node]

    def _name_classes(self, module: Module) -> None:
        imports.collect(module)
        for node in module.tree.body:
            if isinstance(node, ast.ClassDef) and self._is_typed_dict(module, node):
                module.aliases[node.name] = ast.copy_location(ast.Name("dict"), node)
            elif isinstance(node, ast.ClassDef):
                module.symbols[node.name] = each = Class(node.name, node, module)
                self.classes.append(each)
            elif isinstance(node, ast.Assign) and self._names_a_type(module, node.value):
                module.aliases[ast.unparse(node.targets[0])] = node.value

    def _is_typed_dict(self, module: Module, node: ast.ClassDef) -> bool:
        """Its keys and their types are inferred, as those of any dict are."""
        return any(self.library_name(module, base) == "typing.TypedDict" for base in node.bases)

    def _names_a_type(self, module: Module, node: ast.expr) -> bool:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return self._names_a_type(module, node.left)
        if isinstance(node, ast.Call):
            return self.library_name(module, node.func) == "typing.TypeVar"
        head = node.value if isinstance(node, ast.Subscript) else node
        symbol, name = self.imports.resolve(module, head), self.library_name(module, head)
        built_in = name in ("str", "int", "float", "list", "dict", "set", "tuple")
        is_class = isinstance(symbol, Class) and head is node
        return built_in or is_class or name.startswith("typing.")

    def _declare(self, module: Module) -> None:
        module.scopes.place(module.tree.body, [*module.aliases, "__all__"], self.imported)
        for node in module.tree.body:
            if isinstance(node, FunctionNode):
                module.symbols[node.name] = self.function(module, node)
            for declaration in module.scopes.declarations.get(node, ()):
                module.symbols[declaration.name] = variable = self.variable(module, declaration)
                variable.module = module

    def _role(self, function: Function) -> str:
        role = "method" if function.owner else "function"
        for decorator in function.node.decorator_list:
            name = self.library_name(function.module, decorator)
            if function.owner and name in _ROLES:
                role = name
            elif function.owner and ast.unparse(decorator) == f"{function.name}.setter":
                role = "setter"
            elif name not in _WITHOUT_EFFECT:
                with self.reporting(function.module):
                    raise unsupported(decorator, f"the decorator @{ast.unparse(decorator)}")
        return role

    def _add_parameters(self, function: Function) -> None:
        given, module = function.node.args, function.module
        ordered = [*given.posonlyargs, *given.args]
        defaults = [None] * (len(ordered) - len(given.defaults)) + given.defaults
        has_options = len(given.defaults) >= _OPTIONS_FROM and not given.vararg
        pairs = zip([*ordered, *given.kwonlyargs], [*defaults, *given.kw_defaults], strict=True)
        for node, default in list(pairs)[function.role not in ("function", "staticmethod") :]:
            declared = self.declared(module, node.annotation)
            declared = join(declared, NONE) if declared and is_none(default) else declared
            cell = self.cell(declared, node, Stage.PARAMETERS)
            by_name = node in given.kwonlyargs
            is_option = by_name or (has_options and default is not None)
            function.parameters.append(Parameter(node.arg, cell, default, is_option, by_name))
        if rest := given.vararg:
            cell = self.cell(self.declared(module, rest.annotation), rest, Stage.PARAMETERS)
            function.rest = Parameter(rest.arg, cell)


def _sole_value(statement: ast.AST) -> ast.expr | None:
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        return statement.value
    return statement.value if isinstance(statement, ast.AnnAssign) else None
