"""The same program in both languages prints the same, exits alike and leaves the same files."""

import pytest

from tests.port.support import outcome, translated
from tests.support import FIXTURES
from transform.port.translate import library, table

NAMES = ("values", "flow", "classes", "files", "pitfalls", "library", "untyped")
PROGRAMS = [f"programs/{name}" for name in NAMES]


@pytest.mark.parametrize("name", [*PROGRAMS, "shop/main"])
def test_both_languages_agree(built, tmp_path, name):
    given = {"input": "some\r\ninput"}
    python = outcome(built / f"python/{name}.py", tmp_path / "python", "an argument", **given)
    node = outcome(built / f"dist/{name}.js", tmp_path / "node", "an argument", **given)

    assert len(python.lines) > 3
    assert node.lines == python.lines
    assert node == python


def test_the_programs_use_every_row_of_the_library_table(monkeypatch):
    used = set()
    apply_row = library._apply_row

    def apply_and_record(context, node, name, binding, arguments):
        used.add((name, binding.row))
        return apply_row(context, node, name, binding, arguments)

    monkeypatch.setattr(library, "_apply_row", apply_and_record)
    for program in (FIXTURES / "port/programs").glob("*.py"):
        translated(program.read_text("utf-8"))

    rows = {(name, row) for name in table.names() for row in table.rows(name)}
    assert [(name, row.template) for name, row in rows - used] == []
