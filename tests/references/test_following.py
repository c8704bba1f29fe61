"""Each kind of reference follows, stays because it is still right, or is listed."""

import subprocess
import sys

import pytest

import transform

TREE = dict.fromkeys(
    [
        "docs/index.md",
        "docs/setup.md",
        "docs/my notes.md",
        "docs/img/logo.png",
        "scripts/check.sh",
        "scripts/other.sh",
        "src/util.ts",
        "other/index.md",
    ],
    "x\n",
)
SETUP = "docs/setup.md", "docs/guides/start.md"
CHECK = "scripts/check.sh", "tools/"


def moved(project, move, path, text):
    """Return a file's text after a move, and what was listed."""
    project.write(TREE | {path: text})
    plan = project.sync(move[0], move[1], run=transform.mv)
    new_path = next((w.path for w in plan.writes if w.moved_from == path), path)
    return project.read(new_path), [each.subject for each in plan.unresolved]


@pytest.mark.parametrize(
    ("move", "path", "text", "expected"),
    [
        (SETUP, "docs/a.md", "[s](setup.md#top 'T')", "[s](guides/start.md#top 'T')"),
        (SETUP, "docs/a.md", "[s]: ./setup.md", "[s]: ./guides/start.md"),
        (SETUP, "docs/a.md", '<a href="setup.html">', '<a href="guides/start.html">'),
        (SETUP, "docs/a.md", "[s](../setup/)", "[s](../guides/start/)"),
        (
            SETUP,
            "docs/a.md",
            "[s](/setup.md) [s](/docs/setup.md)",
            "[s](/guides/start.md) [s](/docs/guides/start.md)",
        ),
        (
            SETUP,
            "docs/a.md",
            "!!! note\n\n    [s](setup.md)",
            "!!! note\n\n    [s](guides/start.md)",
        ),
        (SETUP, "a.md", "[[setup]] ![[Docs/Setup#h|t]]", "[[start]] ![[docs/guides/start#h|t]]"),
        (SETUP, "CLAUDE.md", "@docs/setup.md", "@docs/guides/start.md"),
        (
            SETUP,
            "x/a.md",
            "**docs/setup.md**, _docs/setup.md_.",
            "**docs/guides/start.md**, _docs/guides/start.md_.",
        ),
        (SETUP, "a.md", "见docs/setup.md文件", "见docs/guides/start.md文件"),
        (SETUP, "docs/a.md", "{% include setup.md %}", "{% include guides/start.md %}"),
        (SETUP, "a.html", "<a href=docs/setup.md>", "<a href=docs/guides/start.md>"),
        (SETUP, "mkdocs.yml", "nav: [setup.md] # keep", "nav: [guides/start.md] # keep"),
        (
            SETUP,
            "x/book.toml",
            'src = "../docs"\na = "setup.md"',
            'src = "../docs"\na = "guides/start.md"',
        ),
        (
            SETUP,
            "docs/setup.md",
            "![](img/logo.png) [](#top) `scripts/check.sh`",
            "![](../img/logo.png) [](#top) `scripts/check.sh`",
        ),
        (("docs/setup.md", "docs/a (1).md"), "docs/a.md", "[s](setup.md)", "[s](a%20%281%29.md)"),
        (
            ("docs/my notes.md", "n.md"),
            "a.md",
            "[](docs/my%20notes.md) `docs/my notes.md`",
            "[](n.md) `n.md`",
        ),
        (
            CHECK,
            ".claude/settings.json",
            r'{"command": "\"$CLAUDE_PROJECT_DIR\"/scripts/check.sh"}',
            r'{"command": "\"$CLAUDE_PROJECT_DIR\"/tools/check.sh"}',
        ),
        (
            CHECK,
            "Makefile",
            "\t./scripts/check.sh $ROOT/scripts/check.sh",
            "\t./tools/check.sh $ROOT/tools/check.sh",
        ),
        (
            CHECK,
            "scripts/check.sh",
            '. "$(dirname "$0")/other.sh"',
            '. "$(dirname "$0")/../scripts/other.sh"',
        ),
        (
            ("src/util.ts", "src/lib/"),
            "src/a.ts",
            "import './util'; import './util.js'",
            "import './lib/util'; import './lib/util.js'",
        ),
        (("docs", "site"), ".gitignore", "docs/_build/\n/docs/*.tmp", "site/_build/\n/site/*.tmp"),
        (
            ("docs", "site"),
            "mkdocs.yml",
            "docs_dir: docs\nnav: [setup.md]",
            "docs_dir: site\nnav: [setup.md]",
        ),
        (("docs", "site"), "p.toml", "a = 'docs/img/.*?'", "a = 'site/img/.*?'"),
    ],
)
def test_it_follows(project, move, path, text, expected):
    assert moved(project, move, path, f"{text}\n") == (f"{expected}\n", [])


@pytest.mark.parametrize(
    ("move", "path", "text"),
    [
        (("docs", "site"), "docs/a.md", "[s](./img/../setup.md), `img/logo.png` and [[setup]]"),
        (("docs/setup.md", "x/"), "a.md", "[[setup]], `setup.md` and the setup"),
        (("docs/index.md", "x/"), "other/a.md", "[i](index.md) and index.md"),
        (SETUP, "a.md", "~/setup.md, $HOME/setup.md, other/setup.md, mydocs/setup.md"),
        (SETUP, "docs/a.py", "setup.md() or setup.md"),
        (("scripts", "tools"), "docs/.gitignore", "/scripts/*/"),
        (("docs/img", "img"), "docs/a.html", "<img></img>"),
    ],
)
def test_what_is_still_right_or_is_something_else_stays(project, move, path, text):
    assert moved(project, move, path, f"{text}\n") == (f"{text}\n", [])


@pytest.mark.parametrize(
    ("move", "path", "text", "listed"),
    [
        (SETUP, "a.md", "https://host.invalid/docs/setup.md", "https://host.invalid/docs/setup.md"),
        (SETUP, "CHANGELOG.md", "Added docs/setup.md.", "docs/setup.md"),
        (SETUP, "a.py", 'join("docs", "setup.md")', "setup.md"),
        (SETUP, "a.bat", r"type docs\setup.md", "setup.md"),
        (SETUP, "sidebars.js", "['setup']", "setup"),
        (SETUP, "a.md", "└── setup.md", "setup.md"),
        (SETUP, "docs/setup.md", "[gone](gone.md)", "gone.md"),
        (("docs/setup.md", "a.md"), "mkdocs.yml", "nav: [setup.md]", "setup.md"),
        (("docs", "site"), "mkdocs.yml", "nav: [setup.md]", "setup.md"),
        (SETUP, "a.go", 'import "host.invalid/m/docs/setup/x"', "docs/setup"),
        (SETUP, "a.php", r"use Docs\Setup;", r"Docs\Setup"),
        (("src/util.ts", "src/u.ts"), "a.ts", 'import "~/src/util"', "src/util"),
        (CHECK, "a.yml", "paths: ['scripts/*.sh']", "scripts/*.sh"),
        (CHECK, "a.yml", "run: cd web && scripts/check.sh", "scripts/check.sh"),
        (CHECK, "Dockerfile", "RUN scripts/check.sh", "scripts/check.sh"),
        (CHECK, "a.yml", "- x:/scripts/check.sh", "/scripts/check.sh"),
        (("src", "lib"), "package.json", '{"exports": {"./src": 1}}', "./src"),
        (("docs", "site"), "a.yml", 'branches: ["docs/**"]', "docs/"),
        (("src/util.ts", "x/y/"), "src/util.ts", 'import a from "."', '"."'),
        (CHECK, "t.sh", 'echo > "$repo/scripts/check.sh"', "scripts/check.sh"),
        (SETUP, "a.go", 'Join("docs", "setup")', 'docs", "setup'),
        (("src/util.ts", "src/u.ts"), "src/lib.rs", "pub mod util;", "util"),
        (SETUP, "a.py", 'patch("x.docs.setup.f")', "docs.setup"),
        (("docs", "site"), "Makefile", "\tcd docs && make", "docs"),
        (("scripts/check.sh", "a b;c.sh"), "Makefile", "\tsh scripts/check.sh", "scripts/check.sh"),
    ],
)
def test_what_cannot_follow_is_listed(project, move, path, text, listed):
    assert moved(project, move, path, f"{text}\n") == (f"{text}\n", [listed])


def test_a_wiki_link_keeps_its_page_when_a_namesake_arrives(project):
    text = moved(project, ("other/index.md", "other/setup.md"), "a.md", "[[setup]]\n")
    assert text == ("[[docs/setup]]\n", [])


def test_the_name_of_a_skill_follows(project):
    project.write(
        {
            "skills/old-name/SKILL.md": "---\nname: old-name\n---\n",
            "AGENTS.md": "Run **/old-name**, _/old-name_ or `old-name`.\nAn old-name habit.\n",
        }
    )
    plan = project.sync("skills/old-name", "skills/new", run=transform.mv)
    assert project.read("skills/new/SKILL.md") == "---\nname: new\n---\n"
    assert project.read("AGENTS.md") == "Run **/new**, _/new_ or `new`.\nAn old-name habit.\n"
    assert [each.location for each in plan.unresolved] == ["AGENTS.md:2"]


PACKAGE = {
    "pkg/__init__.py": "from .a import A\n",
    "pkg/a.py": "from . import b\nfrom .b import B\nA = B + b.B\n",
    "pkg/b.py": "B = 1\n",
    "pkg/sub/__init__.py": "",
    "main.py": (
        "import importlib\nimport pkg.a\nfrom pkg import a, b  # both\nfrom pkg.a import *\n"
        "print(pkg.a.A, a.A, b.B, A, importlib.import_module('pkg.a').A)\n"
    ),
}


@pytest.mark.parametrize(
    "move",
    [
        ("pkg/a.py", "pkg/sub/"),
        ("pkg/a.py", "pkg/renamed.py"),
        ("pkg/b.py", "pkg/sub/c.py"),
        ("pkg/b.py", "b.py"),
        ("pkg", "lib"),
        ("pkg/a.py", "pkg/a/__init__.py"),
    ],
)
def test_python_still_runs(project, move):
    project.write(PACKAGE)
    plan = project.sync(*move, run=transform.mv)
    done = subprocess.run([sys.executable, "-B", "main.py"], cwd=project.root, capture_output=True)
    assert done.stdout.split() == [b"2", b"2", b"1", b"2", b"2"], done.stderr.decode()
    assert "# both" in project.read("main.py")
    assert not plan.unresolved


def test_an_import_that_cannot_follow_is_listed(project):
    project.write({"scripts/a.py": "import os\nimport helper\n", "scripts/helper.py": ""})
    plan = project.sync("scripts/a.py", "tools/", run=transform.mv)
    assert [str(each).split(" may ")[0] for each in plan.unresolved] == [
        'tools/a.py:2: "import helper"'
    ]


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (("src/a.ts", "src/b.ts"), "./b ./a/ ./c"),
        (("src/a", "src/b"), "./a ./b/ ./c"),
        (("src/a.md", "docs/"), "./a ./a/ ./c"),
        (("src/c/index.ts", "src/c/main.tsx"), "./a ./a/ ./c/main"),
    ],
)
def test_an_import_means_the_module_first(project, move, expected):
    files = ["src/a.ts", "src/a.md", "src/a.css", "src/a/x.ts", "src/c/index.ts"]
    project.write(dict.fromkeys(files, "") | {"src/m.tsx": "./a ./a/ ./c"})
    project.sync(*move, run=transform.mv)
    assert project.read("src/m.tsx") == expected


def test_a_plain_name_of_a_skill_is_no_route(project):
    project.write({"skills/pricing/SKILL.md": "", "a.js": 'get("/pricing")', "a.md": "/pricing"})
    plan = project.sync("skills/pricing", "skills/plans", run=transform.mv)
    assert (project.read("a.js"), project.read("a.md")) == ('get("/pricing")', "/pricing")
    assert [each.file for each in plan.unresolved] == ["a.md"]


def test_python_keeps_what_has_not_moved_and_may_be_newer_than_ours(project):
    unrelated = {"b/__init__.py": "", "b/x/v/__init__.py": "", "b/x/m.py": "from v import V  # a\n"}
    text = 'from p.{0} import x\ntype T = int\n"""\nimport p.{0}\n"""\nopen("p.a.json")\n'
    project.write(unrelated | {"p/__init__.py": "", "p/a.py": "", "m.py": text.format("a")})
    plan = project.sync("p/a.py", "p/b.py", run=transform.mv)
    assert [change.place.path for change in plan.changes] == ["p/b.py", "m.py"]
    assert project.read("m.py") == text.format("b")


def test_a_command_may_have_a_dot_in_its_name(project):
    project.write({"commands/kit.plan.md": "", "a.md": "Run /kit.plan."})
    project.sync("commands/kit.plan.md", "commands/kit.design.md", run=transform.mv)
    assert project.read("a.md") == "Run /kit.design."


def test_a_path_that_fits_two_files_is_listed(project):
    project.write({"x/a.md": "", "docs/x/a.md": "", "docs/r.md": "See x/a.md"})
    plan = project.sync("docs/x", "docs/y", run=transform.mv)
    assert (project.read("docs/r.md"), len(plan.unresolved)) == ("See x/a.md", 1)


def test_a_lone_name_is_found_far_into_a_large_text(project):
    filler = "Plain words.\n" * 20_000
    text, listed = moved(project, ("scripts", "tools"), "README.md", filler + "Run cd scripts\n")
    assert (text, listed) == (filler + "Run cd scripts\n", ["scripts"])
