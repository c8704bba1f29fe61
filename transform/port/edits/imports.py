"""Make imports follow a move, and add new ones."""

import ast
from collections.abc import Callable, Sequence

import libcst as cst
from libcst.helpers import get_full_name_for_node

from transform.core.diagnostics import user_error


class ImportRewriter:
    def __init__(self, moved: Callable[[str], str]) -> None:
        self._moved = moved
        self._renamed_in_code: dict[str, str] = {}
        """After `import a.b` the code says `a.b` too, and has to follow."""
        self._split_off: set[cst.CSTNode] = set()

    @property
    def renames_in_code(self) -> bool:
        return bool(self._renamed_in_code)

    def rewrite(self, node: cst.CSTNode) -> cst.CSTNode | cst.FlattenSentinel[cst.CSTNode]:
        if isinstance(node, cst.Import):
            return node.with_changes(names=[self._rewrite_alias(alias) for alias in node.names])
        if isinstance(node, cst.ImportFrom):
            statements = self._rewrite_import_from(node)
            self._split_off.update(statements[1:])
            return cst.FlattenSentinel(statements)
        if isinstance(node, cst.SimpleStatementLine) and self._split_off.intersection(node.body):
            first, *others = node.body
            lines = [node.with_changes(body=[other], leading_lines=[]) for other in others]
            return cst.FlattenSentinel([node.with_changes(body=[first]), *lines])
        if self._renamed_in_code and isinstance(node, cst.Name | cst.Attribute):
            old = cst.Module([]).code_for_node(node)
            if old in self._renamed_in_code:
                return cst.parse_expression(self._renamed_in_code[old])
        return node

    def _rewrite_alias(self, alias: cst.ImportAlias) -> cst.ImportAlias:
        old = _dotted_name(alias.name)
        new = self._moved(old)
        if new == old:
            return alias
        renamed = alias.with_changes(name=cst.parse_expression(new))
        if alias.asname is not None:
            return renamed
        if "." in old:
            self._renamed_in_code[old] = new
            return renamed
        return renamed.with_changes(asname=cst.AsName(cst.Name(old)))

    def _rewrite_import_from(self, node: cst.ImportFrom) -> list[cst.Import | cst.ImportFrom]:
        """Return one statement for each module that the names now come from."""
        old = "." * len(node.relative) + _dotted_name(node.module)
        if isinstance(node.names, cst.ImportStar):
            return [_with_module(node, old, self._moved(old))]
        # What is imported may be a module itself, and have moved on its own.
        prefix = old if old.endswith(".") else f"{old}."
        by_package: dict[str, list[cst.ImportAlias]] = {}
        for alias in node.names:
            package, name = _split_last_name(self._moved(prefix + _dotted_name(alias.name)))
            by_package.setdefault(package, []).append(_with_name(alias, name))

        statements: list[cst.Import | cst.ImportFrom] = []
        for package, names in by_package.items():
            if not package:
                statements.append(cst.Import(_on_one_line(names)))
            elif len(by_package) == 1:
                statements.append(_with_module(node, old, package).with_changes(names=names))
            else:
                bare = cst.ImportFrom(node.module, _on_one_line(names), node.relative)
                statements.append(_with_module(bare, old, package))
        if any(type(each) is cst.Import for each in statements) or len(statements) > 1:
            _refuse_inner_comments(node, old)
        return statements


def _on_one_line(names: list[cst.ImportAlias]) -> list[cst.ImportAlias]:
    return [name.with_changes(comma=cst.MaybeSentinel.DEFAULT) for name in names]


def _refuse_inner_comments(node: cst.ImportFrom, module: str) -> None:
    if "#" in cst.Module([]).code_for_node(node):
        cause = f'what is imported from "{module}" no longer comes from one module'
        raise user_error(cause, "import each by itself")


def _dotted_name(node: cst.CSTNode | None) -> str:
    if node is None:
        return ""
    return get_full_name_for_node(node) or ""


def _split_last_name(dotted: str) -> tuple[str, str]:
    """Split "a.b" into "a" and "b", and "..b" into ".." and "b"."""
    package, dot, name = dotted.rpartition(".")
    if not package.strip("."):
        package += dot
    return package, name


def _with_name(alias: cst.ImportAlias, name: str) -> cst.ImportAlias:
    """Import another name, and bind it as before."""
    old = _dotted_name(alias.name)
    if name == old:
        return alias
    return alias.with_changes(name=cst.Name(name), asname=alias.asname or cst.AsName(cst.Name(old)))


def _with_module(node: cst.ImportFrom, old: str, new: str) -> cst.ImportFrom:
    if new == old:
        return node
    name = new.lstrip(".")
    level = len(new) - len(name)
    module = cst.parse_expression(name) if name else None
    return node.with_changes(relative=[cst.Dot()] * level, module=module)


def names_bound_by(statement: str) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(statement.strip())):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return names


def add_imports(module: cst.Module, lines: Sequence[str]) -> cst.Module:
    """Add import statements below those at the top of a module, unless they are among them."""
    end = _end_of_imports(module)
    head = module.body[:end]
    present = {module.code_for_node(line.with_changes(leading_lines=[])).strip() for line in head}
    new = [cst.parse_statement(line.strip()) for line in lines if line.strip() not in present]
    return module.with_changes(body=[*head, *new, *module.body[end:]])


def _end_of_imports(module: cst.Module) -> int:
    """Return the index of the first statement that is neither an import nor the docstring."""
    for index, statement in enumerate(module.body):
        if not isinstance(statement, cst.SimpleStatementLine):
            return index
        first = statement.body[0]
        is_string = isinstance(first, cst.Expr) and isinstance(first.value, cst.BaseString)
        is_docstring = index == 0 and is_string
        if not is_docstring and not isinstance(first, cst.Import | cst.ImportFrom):
            return index
    return len(module.body)
