"""The `python` and `port` steps of a mapping."""

import re

import pytest

MOVES = """
    root: [.kit]
    references: {{paths: {{notes/: docs/notes/}}}}
    rules:
      - {{from: "notes/*", to: docs/notes/}}
      - {{from: tools/shared.py, to: lib/common/util.py}}
      - from: tools/main.py
        to: lib/main.py
        steps: [python: {step}]
"""


def edited(project, python, step="{}"):
    files = {"notes/a.md": "", "tools/shared.py": "", "tools/main.py": python}
    project.write({f".kit/{path}": text for path, text in files.items()})
    plan = project.sync(project.mapping(MOVES.format(step=step)))
    return project.read("lib/main.py"), plan


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("p = '.kit/notes/a.md'  # why", "p = 'docs/notes/a.md'  # why"),
        ("p = root/'.kit'/'notes'/name", "p = root/'docs'/'notes'/name"),
        ('p = Path(".kit") / "notes" / "a.md"', 'p = Path("docs") / "notes" / "a.md"'),
        ('os.path.join(root,\n  ".kit", "notes")', 'os.path.join(root,\n  "docs", "notes")'),
        ('p = f".kit/notes/{name}"', 'p = f"docs/notes/{name}"'),
        ('p = base / "notes" / "a.md"', 'p = base / "notes" / "a.md"'),
        ("from .shared import x", "from .common.util import x"),
        ("from . import shared", "from .common import util as shared"),
    ],
)
def test_paths_and_relative_imports_follow_the_mapping(project, old, new):
    text, _ = edited(project, f"{old}\n")
    assert text == f"{new}\n"


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        ("{paths: {a/b: c}}", "x = r / 'a' / 'b' / 'd', 'a/bc'", "x = r / 'c' / 'd', 'a/bc'"),
        ("{paths: {a: b/c}}", "Path(r, 'a', 'd')", "Path(r, 'b', 'c', 'd')"),
        ("{imports: {a: b.c}}", "from a.m import (x,\n  y)", "from b.c.m import (x,\n  y)"),
        ("{imports: {a: b.c}}", "import a, ab\na.f()", "import b.c as a, ab\na.f()"),
        ("{imports: {a.m: b.n}}", "import a.m\na.m.f(x.a.m)", "import b.n\nb.n.f(x.a.m)"),
        ("{expressions: {a / 'k': a.up / 'k'}}", 'x = a/"k" / y', "x = a.up / 'k' / y"),
        ("{expressions: {n: n + 1}}", "f(n * 2, n=x.n)", "f((n + 1) * 2, n=x.n)"),
        ("{expressions: {a - b: a - b - 1}}", "x = 1 - (a - b)", "x = 1 - (a - b - 1)"),
        (
            "{expressions: {x: g(x)}, add_imports: [from h import g, import unused]}",
            '"""Doc."""\nimport os\n\nprint(x)',
            '"""Doc."""\nimport os\nfrom h import g\n\nprint(g(x))',
        ),
    ],
)
def test_the_step_changes_what_it_names_and_no_other_byte(project, step, old, new):
    text, _ = edited(project, f"{old}\n", step)
    assert text == f"{new}\n"


def test_code_that_depends_on_its_own_location_is_listed(project):
    _, plan = edited(project, "# __file__\nimport sys\nsys.path.append(__file__)\n")
    (warning,) = plan.diagnostics
    assert warning.line == 3
    assert warning.cause.startswith("uses sys.path")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("{expressions: {gone: x}}", '"gone" is in none of the rule\'s files'),
        ("{expressions: {'x +': x}}", '"x +" is not a Python expression'),
        ("{expressions: {x: f()}}", "the edits break .kit/tools/main.py"),
        ("{add_imports: [print(1)]}", '"print(1)" is not a Python import'),
    ],
)
def test_a_wrong_edit_is_an_error(project, step, message):
    project.write({".kit/notes/a": "", ".kit/tools/shared.py": "", ".kit/tools/main.py": "x = 1"})
    assert message in project.refused(project.mapping(MOVES.format(step=step)))


PORT = """
    rules:
      - from: "py/{name}.py"
        to: "src/{{ name | kebab }}/index.ts"
        steps:
          - replace: {old: "import signal", new: "import signal\\n\\n"}
          - port:
              runtime: src/runtime.ts
              exclude: {legacy: nothing calls it}
              override:
                wait: {hash: HASH, template: "export function wait(): void {}"}
"""
PYTHON = {
    "py/waiting.py": "import signal\ndef wait():\n    signal.pause()\ndef legacy(): eval('')\n",
    "py/main_loop.py": "from waiting import wait\nwait()\nprint(1.0)\n",
}


def pinned(project):
    message = project.write(PYTHON).refused(project.mapping(PORT))
    assert message.startswith("py/waiting.py:2: wait is not the Python that its override")
    quoted_hash = re.search(r'hash ("\w+")', message)[1]
    return project.mapping(PORT.replace("HASH", quoted_hash))


def test_modules_are_ported_together_with_what_is_written_by_hand(project):
    project.sync(pinned(project))

    assert 'import { wait } from "../waiting/index.js";' in project.read("src/main-loop/index.ts")
    assert 'from "../runtime.js"' in project.read("src/main-loop/index.ts")
    assert "export function wait(): void {}" in project.read("src/waiting/index.ts")
    assert "export function print" in project.read("src/runtime.ts")


def test_an_override_notices_a_change_of_its_code_but_not_of_comments(project):
    mapping = pinned(project)
    project.edit("py/waiting.py", "    signal", "    # until told\n\n    signal").sync(mapping)
    assert "wait is not the Python" in project.edit("py/waiting.py", "pause", "alarm").refused()


def test_errors_name_the_line_in_the_source_and_names_that_are_gone(project):
    mapping = pinned(project)
    message = project.edit("py/waiting.py", "legacy", "renamed").refused(mapping)

    assert "py/waiting.py:4: eval cannot be ported" in message
    assert 'kit.yaml:10: "legacy" is in none of the rule\'s files' in message


def test_port_is_the_last_step_of_a_whole_file(project):
    rule = "rules: [{from: a.py, to: a.ts, write: block, steps: [port: {runtime: r.ts}]}]"
    assert "make it the last step" in project.write({"a.py": ""}).refused(project.mapping(rule))
