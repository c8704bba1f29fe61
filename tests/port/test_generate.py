"""`transform port` as a job."""

import pytest

import transform

GREETER = 'def greet_user(name: str) -> str:\n    """问候"""\n    return f"hi {name}"\n'


def port(project, *paths, to="src", **options):
    return project.sync(list(paths), to, run=transform.port_python, **options)


def test_a_package_is_ported_recorded_and_checked(project):
    project.copy("port/shop", "shop").write({"shop/.venv/junk.py": "?", "shop/x/__init__.py": ""})
    port(project, "shop")

    assert sorted(path for path in project.snapshot() if path.startswith("src/")) == [
        "src/main.ts",
        "src/pricing/bill-lines.ts",
        "src/pricing/index.ts",
        "src/pricing/tax-rates.ts",
        "src/python-runtime.ts",
    ]
    index = project.read("src/pricing/index.ts")
    assert 'export { Line, billTotal } from "./bill-lines.js";' in index
    assert transform.check()
    project.edit("shop/pricing/tax_rates.py", "0.19", "0.2")
    assert not transform.check()


def test_hand_edits_of_the_typescript_and_changes_of_the_python_both_arrive(project):
    port(project.write({"greeter.py": GREETER + "\n\nLIMIT = 1\n"}), "greeter.py")
    project.edit("src/greeter.ts", "/** 问候 */", "/** Mine. */").edit("greeter.py", "= 1", "= 2")
    project.sync()

    assert "Mine." in project.read("src/greeter.ts")
    assert "= 2;" in project.read("src/greeter.ts")
    assert not (project / "src/python-runtime.ts").exists()


@pytest.mark.parametrize(
    "saved",
    [
        GREETER.replace("\n", "\r\n").encode(),
        GREETER.encode("utf-8-sig"),
        GREETER.encode("utf-16"),
        GREETER.replace("    ", "\t").rstrip().encode(),
    ],
)
def test_however_the_file_was_saved_the_port_is_the_same(project, saved):
    port(project.write({"a/clean.py": GREETER, "a/Saved.PY": saved}), "a")
    assert project.read("src/saved.ts") == project.read("src/clean.ts")


def test_a_second_port_into_a_folder_adds_to_the_first(project):
    port(project.write({"a.py": "A = 1", "b.py": "from a import A", "c.py": ""}), "a.py", "c.py")
    port(project.write({"c.py": None}), "b.py")

    assert sorted(path.name for path in (project / "src").iterdir()) == ["a.ts", "b.ts"]
    assert "writes elsewhere" in project.refused("a.py", "src_", run=transform.port_python)


def test_python_outside_the_target_and_paths_from_a_subfolder(project, tmp_path, monkeypatch):
    (tmp_path / "greeter.py").write_text(GREETER, "utf-8")
    project.write({"web/keep": ""}).commit()
    monkeypatch.chdir(project / "web")
    transform.port_python("../../greeter.py", "lib")

    assert "greetUser" in project.read("web/lib/greeter.ts")


@pytest.mark.parametrize(
    ("files", "to", "message"),
    [
        ({"a/readme.md": ""}, "src", "a: holds no Python file"),
        ({"a/x.py": b"# caf\xe9\n"}, "src", "a/x.py:1: is not UTF-8 text"),
        ({"a/x.py": "x = 1"}, "../out", "../out: is outside the target"),
        ({"a/a_b.py": "x = 1", "a/aB.py": "x = 2"}, "src", "src/a-b.ts"),
        ({"a/x.py": "from y import z", "a/y.py": "w = 1"}, "src", 'a/x.py:1: a/y.py has no "z"'),
        ({"a/x.py": "x = 1", "src/x.ts": "mine"}, "src", "src/x.ts"),
    ],
)
def test_bad_input_writes_nothing(project, files, to, message):
    assert message in project.write(files).refused(["a"], to, run=transform.port_python)


def test_the_command_lists_the_errors_of_all_files(project):
    project.write({"a.py": "eval('1')\n", "b.py": "\nexec('1')\n"})
    done = project.cli("port", "a.py", "b.py", "--to", "src")

    assert done.returncode == 2
    assert "a.py:1: eval cannot" in done.stderr
    assert "b.py:2: exec cannot" in done.stderr
