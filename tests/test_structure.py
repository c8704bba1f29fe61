"""What keeps the source easy to read, as far as a program can tell."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import grimp
import pytest

from tests.support import REPOSITORY

SOURCES = {
    path.relative_to(REPOSITORY).as_posix(): ast.parse(path.read_bytes())
    for package in ("transform", "action")
    for path in sorted(REPOSITORY.glob(f"{package}/**/*.py"))
}


def test_no_module_imports_itself_by_any_way():
    graph = grimp.build_graph("transform", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    del imports["transform"]  # it names all that is public, for type checkers
    assert len(list(TopologicalSorter(imports).static_order())) > 100


def test_no_two_public_classes_have_one_name():
    names = Counter(
        node.name
        for path, tree in SOURCES.items()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and path.startswith("transform/")
    )
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def is_a_test(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).endswith(("bool", "startswith", "endswith", "isinstance"))
    return isinstance(node, ast.Compare | ast.BoolOp) or ast.unparse(node).startswith("not ")


def is_dense(node):
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return is_a_test(node.left) or is_a_test(node.right)
    if isinstance(node, ast.For | ast.comprehension):
        return isinstance(node.iter, ast.IfExp)
    if isinstance(node, ast.IfExp):
        return isinstance(node.body, ast.IfExp) or isinstance(node.orelse, ast.IfExp)
    return False


@pytest.mark.parametrize(
    "code",
    ["a * (b > c)", "[a] * bool(b)", "for a in b if c else (): pass", "a if b else c if d else e"],
)
def test_dense_code_is_recognised(code):
    assert any(is_dense(node) for node in ast.walk(ast.parse(code)))


def test_decisions_are_written_out():
    dense = [
        f"{path}: {ast.unparse(node)[:80]}"
        for path, tree in SOURCES.items()
        for node in ast.walk(tree)
        if is_dense(node)
    ]
    assert dense == []
