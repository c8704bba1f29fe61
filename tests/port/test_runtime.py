import json
import re
import shutil
from graphlib import TopologicalSorter
from random import Random

import pytest

from tests.port import cases
from tests.port.support import compile_folder, outcome
from transform.core.data import TEMPLATES
from transform.port import runtime
from transform.port.translate import table

MODULES = TEMPLATES / "port" / "runtime"
AREAS = ["floats", "ints", "numerals", "texts", "lists", "patterns", "documents", "dates", "paths"]


@pytest.mark.parametrize("area", AREAS)
def test_the_runtime_agrees_with_python_on_random_input(built, tmp_path, area):
    random = Random(area)
    lines = [json.dumps(getattr(cases, area)(random)) for _ in range(1500)]
    given = {"input": "\n".join(lines)}

    python = outcome(built / "python/programs/probe.py", tmp_path / "python", area, **given).lines
    node = outcome(built / "dist/programs/probe.js", tmp_path / "node", area, **given).lines

    assert len(set(python)) > 50
    results = zip([*lines, ""], python, node, strict=True)
    assert [(case, wanted, got) for case, wanted, got in results if wanted != got] == []


def test_the_table_uses_only_what_the_runtime_exports():
    templates = " ".join(row.template for name in table.names() for row in table.rows(name))
    declared = runtime.declarations()
    exported = {name for name, text in declared.items() if re.search("^export ", text, re.M)}

    assert set(re.findall(r"\bpy\.(\w+)", templates)) - exported == set()


def test_a_port_gets_only_what_it_uses():
    text = runtime.runtime_for(["py.removePrefix(a, b)"])

    assert re.findall(r"function (\w+)", text) == ["removePrefix"]
    assert runtime.runtime_for(["const a = 1;"]) == ""


def test_each_declaration_brings_all_that_it_needs(tool, tmp_path):
    (tmp_path / "src").mkdir()
    for name in ("re", "parseJson", "runText", "Counter"):
        (tmp_path / f"src/{name}.ts").write_text(runtime.runtime_for([f"py.{name}"]), "utf-8")
    everything = runtime.runtime_for(f"py.{name}" for name in runtime.declarations())
    (tmp_path / "src/all.ts").write_text(everything, "utf-8")

    compile_folder(tool("tsc"), tmp_path)


def test_the_modules_do_not_import_each_other_in_a_cycle():
    imports = {}
    for module in MODULES.glob("*.ts"):
        imports[module.stem] = re.findall(r'"\./(\w+)\.js"', module.read_text("utf-8"))

    order = list(TopologicalSorter(imports).static_order())  # raises CycleError

    assert order[0] == "errors"


def test_each_module_imports_all_that_it_uses(tool, tmp_path):
    """A port joins the modules into one file, where a missing import would hide a cycle."""
    shutil.copytree(MODULES, tmp_path / "src")

    compile_folder(tool("tsc"), tmp_path)
