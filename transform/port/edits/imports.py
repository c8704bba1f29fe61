"""Make imports follow a move."""

import ast
from collections.abc import Callable, Sequence

import libcst as cst
from libcst.helpers import get_full_name_for_node

from transform.core.diagnostics import user_error


def _dotted(node: cst.CSTNode | None) -> str:
    return (node and get_full_name_for_node(node)) or ""


class ImportRewriter:
    def __init__(self, moved: Callable[[str], str]) -> None:
        self._moved = moved
        self._spelled_out: dict[str, str] = {}
        """After `import a.b`, the code says `a.b` too."""

    def followed(self, node: cst.CSTNode) -> cst.CSTNode:
        if isinstance(node, cst.Import):
            return node.with_changes(names=[self._alias(each) for each in node.names])
        if isinstance(node, cst.ImportFrom):
            return self._import_from(node)
        is_name = self._spelled_out and isinstance(node, cst.Name | cst.Attribute)
        new = is_name and self._spelled_out.get(cst.Module([]).code_for_node(node))
        return cst.parse_expression(new) if isinstance(new, str) else node

    def _alias(self, alias: cst.ImportAlias) -> cst.ImportAlias:
        if (new := self._moved(old := _dotted(alias.name))) == old:
            return alias
        if alias.asname is None and "." in old:
            self._spelled_out[old] = new
        renamed = alias.with_changes(name=cst.parse_expression(new))
        is_bound = alias.asname is None and "." not in old
        return renamed.with_changes(asname=cst.AsName(cst.Name(old))) if is_bound else renamed

    def _import_from(self, node: cst.ImportFrom) -> cst.ImportFrom:
        """What is imported may be a module itself, and have moved on its own."""
        old = "." * len(node.relative) + _dotted(node.module)
        if isinstance(node.names, cst.ImportStar):
            return _from(node, old, self._moved(old))
        prefix = old if old.endswith(".") else f"{old}."
        moves = [_split(self._moved(prefix + _dotted(each.name))) for each in node.names]
        if len({package for package, _ in moves}) > 1 or not moves[0][0]:
            raise user_error(
                f'what is imported from "{old}" goes separate ways', "import each by itself"
            )
        names = [_named(each, name) for each, (_, name) in zip(node.names, moves, strict=True)]
        return _from(node, old, moves[0][0]).with_changes(names=names)


def _split(dotted: str) -> tuple[str, str]:
    package, dot, name = dotted.rpartition(".")
    return package if package.strip(".") else package + dot, name


def _named(alias: cst.ImportAlias, name: str) -> cst.ImportAlias:
    if name == (old := _dotted(alias.name)):
        return alias
    return alias.with_changes(name=cst.Name(name), asname=alias.asname or cst.AsName(cst.Name(old)))


def _from(node: cst.ImportFrom, old: str, new: str) -> cst.ImportFrom:
    if new == old:
        return node
    name = new.lstrip(".")
    dots = [cst.Dot()] * (len(new) - len(name))
    return node.with_changes(relative=dots, module=cst.parse_expression(name) if name else None)


def bound_by(statement: str) -> set[str]:
    aliases = (
        node for node in ast.walk(ast.parse(statement.strip())) if isinstance(node, ast.alias)
    )
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def added(module: cst.Module, lines: Sequence[str]) -> cst.Module:
    """Below the imports at the top, unless the module has them."""
    end = 0
    for statement in module.body:
        first = statement.body[0] if isinstance(statement, cst.SimpleStatementLine) else None
        is_docstring = not end and isinstance(getattr(first, "value", None), cst.BaseString)
        if not isinstance(first, cst.Import | cst.ImportFrom) and not (
            is_docstring and isinstance(first, cst.Expr)
        ):
            break
        end += 1
    head = module.body[:end]
    present = {module.code_for_node(each.with_changes(leading_lines=[])).strip() for each in head}
    new = [cst.parse_statement(line.strip()) for line in lines if line.strip() not in present]
    return module.with_changes(body=[*head, *new, *module.body[end:]])
