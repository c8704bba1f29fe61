import subprocess
import sys

import pytest

import transform

TOKEN = "ghp_" + "a1B2" * 9
STORE = """\
import os

LIMIT: int = 3

# About the store.
class Store:
    @property
    def size(self):
        return 1  # one

    @size.setter
    def size(self, value): ...

if os.name:
    def helper(): ...
"""


def readme(project, template):
    """Write a mapping that puts the template in a block of the README, and return its path."""
    project.write({"live.j2": template + "\n"})
    rule = "{to: README.md, write: block, id: live, generate: live.j2}"
    return project.mapping(f"rules: [{rule}]")


def test_a_readme_block_stays_current(project):
    project.write({"README.md": "# Mine\n", "src/store.py": STORE})
    project.sync(readme(project, '{{ tree() }}\n{{ include("src/store.py", symbol="LIMIT") }}'))
    expected = "src/\n  store.py\nREADME.md\nkit.yaml\nlive.j2\nLIMIT: int = 3\n"
    assert expected in project.read("README.md")

    project.edit("src/store.py", "= 3", "= 4")
    assert project.cli("check").returncode == 1
    project.sync()
    assert "LIMIT: int = 4" in project.read("README.md")


def test_the_tree_is_not_outdated_by_what_jobs_write(project):
    project.sync(readme(project, "{{ tree(hidden=true) }}"))
    other = project.mapping("rules: [{to: made/a.md, generate: a}]", name="other")
    project.sync()
    project.sync(other)
    assert transform.check(target=project.root)


def test_a_block_may_include_its_own_file(project):
    project.write({"README.md": "# Mine\n"}).sync(readme(project, '> {{ include("README.md") }}'))
    assert project.read("README.md").count("# Mine") == 2


def test_tree_options(project, rendered):
    project.write(dict.fromkeys(["a/b/c/d", "a/x.log", "e/1", "e/2", "e/3", ".f", ".env"], ""))
    assert rendered("{{ tree(depth=2, limit=2, exclude='*.log') }}") == (
        "a/\n  b/\ne/\n  1\n  2\n  … and 1 more"
    )
    assert rendered("{{ tree('a', exclude='b') }}") == "x.log"
    assert rendered("{{ tree(depth=1, hidden=true) }}") == "a/\ne/\n.f"
    assert rendered("{{ paths('e/*', exclude='2') }}") == "['e/1', 'e/3']"


@pytest.mark.parametrize(
    ("top", "nested"),
    [
        ("*.log\n!keep.log", ""),
        ("b/", "!b/"),
        ("/b\na/", "!x.log"),
        ("*\n!*/\n!*.log", "/keep.log"),
        ("a/*\n!a/b", "bad\\"),
        ("**/b/*.log\r\n# c\r\n", "b/**\n!b/keep.log"),
        ("*.log", "!b/"),
        ("a/**\n!a/b/\n!keep.log", ""),
        ("*.log\n!a", ""),
        ("[!k]*.l?g  \n\\y\n[", "/[a-c]"),
    ],
)
def test_files_are_ignored_as_git_ignores_them(project, rendered, top, nested):
    for folder in ("", "a/", "a/b/", "b/"):
        project.write({folder + name: "" for name in ("x.log", "keep.log", "y")})
    project.write({".gitignore": top, "a/.gitignore": nested})
    project.git("init")
    listed = project.git("ls-files", "--others", "--exclude-standard").split()
    assert rendered("{{ paths() | join(' ') }}").split() == sorted(listed)


def test_ignore_rules_above_the_project_count_unless_they_hide_all_of_it(project, tmp_path):
    files = ["app/a", "app/b.log", "scratch/x/a"]
    project.write(
        dict.fromkeys(files, "") | {".gitignore": "*.log\nscratch/", "t.j2": "{{ tree() }}"}
    )
    project.git("init")
    assert [transform.render("t.j2", root=root) for root in ("app", "scratch/x")] == ["a", "a"]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ('"a.md"', "# A\n\n## Use\n\n```\n# no\n```\n\n## End"),
        ('"a.md", section="use"', "## Use\n\n```\n# no\n```"),
        ('"s.py", symbol="helper"', "def helper(): ..."),
        (
            '"s.py", symbol="Store.size"',
            "@property\ndef size(self):\n    return 1  # one\n\n"
            "@size.setter\ndef size(self, value): ...",
        ),
    ],
)
def test_include(project, rendered, arguments, text):
    page = "---\nk: v\n---\n\n# A\n\n## Use\n\n```\n# no\n```\n\n## End\n"
    project.write({"a.md": page.replace("\n", "\r\n").encode("utf-16"), "s.py": STORE})
    assert rendered(f"{{{{ include({arguments}) }}}}") == text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('include("../outside")', 'live.j2:1: the path "../outside" is not inside its root'),
        ('include("out")', 'live.j2:1: there is no file "out"'),
        ('include(".git/config")', "may lead into .git"),
        ('tree("..")', "is not inside its root"),
        ('include(".env")', "it holds private settings"),
        ('include("link")', "it holds private settings"),
        ('include("local/a.md")', "git ignores it"),
        ('include("t.md")', "t.md:3: holds a literal credential"),
        ('tasks("t.md")', "t.md:3: holds a literal credential"),
        ('include("c.ini")', "c.ini:1: holds a literal credential"),
        ('include("s.py", symbol="Stor")', 'does not define "Stor"; did you mean "Store"?'),
        ('include("bad.py", symbol="a")', "bad.py:2: is not valid Python"),
        ('include("t.md", section="B")', '"t.md" has no heading "B"'),
        ("git_status()", "use them in a prompt, with transform render"),
        ("tree.__globals__", "unsafe"),
    ],
)
def test_what_a_template_may_not_have(project, call, message):
    project.write({"../outside": "x", ".env": "A=1", ".gitignore": "local/", "local/a.md": "x"})
    project.write({"t.md": f"# A\n\n- [ ] Use {TOKEN}\n", "c.ini": "password = hunter2hunter2\n"})
    project.write({"s.py": STORE, "bad.py": "a = 1\ndef (:\n"})
    (project / "out").symlink_to("../outside")
    (project / "link").symlink_to(".env")
    refusal = project.refused(readme(project, f"{{{{ {call} }}}}"))
    assert message in refusal and TOKEN not in refusal


def test_tasks(project, rendered):
    text = (
        "# A\n- [x] One\n    *\xa0[\xa0] Two\n      goes on\n```\n- [ ] No\n<!--\n```\n"
        "<!--\n- [ ] No\n-->\n## B\n1. [X] Three\n- [link](a)\n"
    )
    project.write({"t.md": text})
    assert rendered("{{ tasks('t.md') }}") == "- [x] One\n  - [ ] Two goes on\n- [x] Three"
    assert rendered("{{ tasks('t.md', done=false) }}") == "- [ ] Two goes on"
    assert rendered("{{ tasks('t.md', section='B')[0] | list }}") == "['Three', True, 'B', 0, 13]"


def test_imports(project, rendered):
    project.write(
        {
            "src/app/__init__.py": "",
            "src/app/a.py": "import os, app.b as b\nfrom . import (#)\nc,\n)\n'import app.d'",
            "src/app/b.py": '"""\nimport app.a\n"""\ndef f(:\n    from app.sub.e import g\n',
            "src/app/c.py": "import d  # not its sibling: this is a package\n",
            "src/app/d.py": "from . import name\n",
            "src/app/sub/__init__.py": "",
            "src/app/sub/e.py": "from ..c import *\n",
            "web/a.ts": 'import {\n b} from "./b.js"\n//import "./c"\nrequire("./lib");import "x"',
            "web/b.ts": "export * from './c'",
            "web/c.js": "",
            "web/lib/index.js": 'await import("../c.js")',
        }
    )
    assert rendered("{{ imports() }}").replace("src/app/", "").replace("`", "").split("\n") == [
        "- a.py → b.py, c.py",
        "- b.py → sub/e.py",
        "- d.py → __init__.py",
        "- sub/e.py → c.py",
        "- web/a.ts → web/b.ts, web/lib/index.js",
        "- web/b.ts → web/c.js",
        "- web/lib/index.js → web/c.js",
    ]


def test_a_run_without_live_context_does_not_import_it(project):
    project.mapping("rules: [{to: a.md, generate: '{{ 1 + 1 }}'}]")
    script = "import sys, transform; transform.apply('kit.yaml'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "jinja2" in loaded
    assert not {"transform.mapping.live", "libcst"} & set(loaded)
