import json
import re
import shutil
from decimal import Decimal
from graphlib import TopologicalSorter
from random import Random

import pytest

from tests.port import cases
from tests.port.support import compile_folder, outcome
from transform.core.data import TEMPLATES
from transform.port import runtime
from transform.port.translate import table

MODULES = TEMPLATES / "port" / "runtime"
AREAS = [
    "floats",
    "ints",
    "numerals",
    "texts",
    "lists",
    "patterns",
    "documents",
    "parsed",
    "dates",
    "paths",
]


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


def test_a_power_is_the_nearest_float(built, tmp_path):
    """Decimal is the judge, since Python's own power is now and then off in the last digit."""
    random = Random("powers")
    exponents = [
        random.choice([random.uniform(-9, 9), random.randint(-30, 30)]) for _ in range(500)
    ]
    pairs = [[random.uniform(0, 50), exponent] for exponent in exponents]
    given = {"input": "\n".join(map(json.dumps, pairs))}

    node = outcome(built / "dist/programs/probe.js", tmp_path / "node", "powers", **given).lines

    assert node[:-1] == [repr(float(Decimal(a) ** Decimal(b))) for a, b in pairs]


def test_the_table_uses_only_what_the_runtime_exports():
    templates = " ".join(row.template for name in table.names() for row in table.rows(name))
    declared = runtime.declarations()
    exported = {name for name, text in declared.items() if re.search("^export ", text, re.M)}

    assert set(re.findall(r"\bpy\.(\w+)", templates)) - exported == set()


def test_a_port_gets_only_what_it_uses():
    text = runtime.runtime_for(["py.removePrefix(a, b)"])

    assert re.findall(r"function (\w+)", text) == ["removePrefix"]
    assert runtime.runtime_for(["const a = 1;"]) == ""


def test_a_class_has_only_the_methods_that_can_be_called():
    inside = runtime.runtime_for(["new py.Path(a).readText()"])
    handed_out = runtime.runtime_for(["export function f(): py.Path {}"])

    assert "  readBytes(" in inside
    assert "  glob(" not in inside
    assert "function wildcard" not in inside
    assert "  glob(" in handed_out


def test_a_local_name_brings_no_function_of_that_name():
    assert "function input" not in runtime.runtime_for(["py.run(a)"])


def test_each_declaration_brings_all_that_it_needs(tool, tmp_path):
    (tmp_path / "src").mkdir()
    for number, name in enumerate(runtime.declarations()):
        (tmp_path / f"src/{number}-{name}.ts").write_text(
            runtime.runtime_for([f"py.{name}"]), "utf-8"
        )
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
