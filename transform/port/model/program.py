"""Declare all that the modules define, before any body is translated."""

import ast
from collections.abc import Sequence

from transform.core.diagnostics import Findings
from transform.port.model import classes
from transform.port.model.declarer import Declarer
from transform.port.model.imports import ImportResolver, collect_names
from transform.port.model.solver import Solver
from transform.port.model.source import FunctionNode, comments, parse
from transform.port.model.symbols import Class, Module, PythonSource

_BUILT_IN_TYPES = ("str", "int", "float", "list", "dict", "set", "tuple")


class Program:
    """A program is a set of modules that are ported together, and can import each other."""

    def __init__(self, sources: Sequence[PythonSource], findings: Findings) -> None:
        self.findings = findings
        self.solver = Solver()
        self.modules: list[Module] = []
        for source in sources:
            with findings.collecting():
                self.modules.append(_parse_module(source))
        self.imports = ImportResolver(self.modules)
        self.declarer = Declarer(self.solver, self.imports, findings)

        # An annotation may name any class, so all of them get their names first.
        self.classes: list[Class] = []
        for module in self.modules:
            self._name_types(module)
        for class_ in self.classes:
            classes.describe(self.declarer, class_)

        self.class_names = {class_.name for class_ in self.classes}
        self.member_names = {name for class_ in self.classes for name in class_.members}
        self.compared_names: set[str] = set()
        self.imported_names: set[str] = set()
        for module in self.modules:
            self.compared_names |= module.compared
            self.imported_names.update(wanted.name for wanted in module.imports.values())
        for module in self.modules:
            self._declare_functions_and_variables(module)

    def _name_types(self, module: Module) -> None:
        for node in module.tree.body:
            if isinstance(node, ast.ClassDef) and self._is_typed_dict(module, node):
                # Its keys and their types are inferred, as those of any dict are.
                module.aliases[node.name] = ast.copy_location(ast.Name("dict"), node)
            elif isinstance(node, ast.ClassDef):
                class_ = Class(node.name, node, module)
                module.symbols[node.name] = class_
                self.classes.append(class_)
            elif isinstance(node, ast.Assign) and self._is_type(module, node.value):
                module.aliases[ast.unparse(node.targets[0])] = node.value

    def _is_typed_dict(self, module: Module, node: ast.ClassDef) -> bool:
        bases = [self.imports.library_name(module, base) for base in node.bases]
        return "typing.TypedDict" in bases

    def _is_type(self, module: Module, node: ast.expr) -> bool:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return self._is_type(module, node.left)
        if isinstance(node, ast.Call):
            return self.imports.library_name(module, node.func) == "typing.TypeVar"
        if isinstance(self.imports.resolve(module, node), Class):
            return True
        head = node.value if isinstance(node, ast.Subscript) else node
        name = self.imports.library_name(module, head)
        return name in _BUILT_IN_TYPES or name.startswith("typing.")

    def _declare_functions_and_variables(self, module: Module) -> None:
        body = module.tree.body
        module.scopes.declare(body, given=[*module.aliases, "__all__"], pinned=self.imported_names)
        for node in body:
            if isinstance(node, FunctionNode):
                module.symbols[node.name] = self.declarer.function(module, node)
            for declaration in module.scopes.declarations_at(node):
                variable = self.declarer.variable(module, declaration)
                variable.module = module
                module.symbols[declaration.name] = variable


def _parse_module(source: PythonSource) -> Module:
    tree, nodes = parse(source.text, source.shown)
    lines = source.text.split("\n")
    module = Module(source, tree, lines, comments=list(comments(lines, tree)))
    collect_names(module, nodes)
    return module
