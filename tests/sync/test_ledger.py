"""The committed state, as git and people treat it."""

import pytest

import transform
from tests.support import Project, actions

LINES = "".join(f"line {number}\n" for number in range(9))
LEDGER = ".transform/kit/ledger"


@pytest.fixture
def committed(project):
    mapping = project.mapping("""
        rules:
          - {from: src/*.md, to: out/}
          - {from: src/a.md, to: NOTES.md, write: block}
          - {from: src/s.json, to: s.json, write: keys}
    """)
    project.write({"src/a.md": LINES, "src/s.json": '{"a": 1}\n', "NOTES.md": "mine\n"}).sync(
        mapping
    )
    project.commit()
    return project


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_fresh_shallow_clone_merges(committed, tmp_path, autocrlf):
    url, clone = committed.root.as_uri(), Project(tmp_path / "clone")
    committed.git("clone", "--depth=1", f"--config=core.autocrlf={autocrlf}", url, clone.root)
    assert transform.check(target=clone.root, strict=True)
    clone.edit("out/a.md", "line 1", "mine").edit("src/a.md", "line 7", "theirs").sync()
    merged = LINES.replace("line 1", "mine").replace("line 7", "theirs")
    assert clone.read("out/a.md") == merged.replace("\n", "\r\n" if autocrlf == "true" else "\n")


def record_of(project, source):
    (path,) = (path for path in project.snapshot() if f"/units/{source}-" in path)
    return path


def test_search_and_replace_over_the_whole_tree_is_a_hand_edit(project, tmp_path):
    kit = Project(tmp_path / "kit").write(
        {"npm.md": f"Run npm.\n{LINES}", "s.json": '{"a": "npm"}'}
    )
    rules = "rules: [{from: npm.md, to: out/}, {from: s.json, to: s.json, write: keys}]"
    project.sync(project.mapping(rules), source=kit.root)
    for path, (data, _) in project.snapshot().items():
        if not path.endswith(".yaml"):
            project.write({path: data.replace(b"npm", b"yarn")})

    assert set(actions(project.sync()).values()) == {"keep-edit"}
    kit.edit("npm.md", "line 7", "seven")
    project.sync()
    assert project.read("out/npm.md") == "Run yarn.\n" + LINES.replace("line 7", "seven")
    assert "yarn" in project.read("s.json")


def test_a_white_space_fixer_changes_no_record(project, files):
    project.write({"src/a.md": "one  \n\ttwo\n\n\n", "src/b.sh": "x \n\ty", "src/empty": ""})
    project.sync(files)
    for path, (data, _) in project.snapshot().items():
        if path.startswith(".transform/"):
            lines = data.expandtabs().rstrip().split(b"\n")
            assert data == b"".join(line.rstrip() + b"\n" for line in lines)


def test_a_damaged_checksum_costs_no_text(committed):
    path = record_of(committed, "src-a-md")
    rows = committed.read(path).split("\n")
    damaged = ["0123abcd" * 2 if len(row) == 16 else row for row in rows]
    committed.write({path: "\n".join(damaged)}).edit("out/a.md", "line 1", "mine")
    assert "out/a.md" in committed.refused()
    committed.edit("out/a.md", "mine", "line 1").sync()
    assert committed.read(path) == "\n".join(rows)


@pytest.mark.parametrize(
    "text", ["nonsense\n", 'file "../outside" 00000000 -\n', 'key "s.json" 00000000 - [[1]]\n']
)
def test_an_unreadable_record_is_named(committed, text):
    path = record_of(committed, "src-a-md")
    assert committed.write({path: text}).refused().startswith(f"{path}:1:")


@pytest.mark.parametrize(
    "ledger",
    [
        "",
        "transform ledger 3\n",
        "transform ledger 1\nnonsense\n",
        "transform ledger 1\n../outside\tfile\t-\t-\t-\n",
        "transform ledger 1\n.git/config\tfile\t-\t-\t-\n",
        "transform ledger 1\ns.json\tkey\t[[1]]\t-\t-\n",
    ],
)
def test_an_unreadable_ledger_is_never_taken_for_an_empty_one(committed, ledger):
    assert committed.write({LEDGER: ledger}).refused().startswith(f"{LEDGER}:")


def test_the_state_is_the_same_anywhere(tmp_path):
    sources = {f"src/{name}.md": f"{name}\n" for name in ("b", "A", "é", "z", "10", "9")}
    rules = "rules: [{from: src/*, to: out/}, {from: src/*, to: ALL.md, write: block}]"
    trees = []
    for seed, locale, order in (("1", "C", 1), ("2", "C.UTF-8", -1)):
        project = Project(tmp_path / seed).write(dict(list(sources.items())[::order]))
        environment = {"PYTHONHASHSEED": seed, "LC_ALL": locale, "TZ": f"UTC+{seed}"}
        assert project.cli("apply", project.mapping(rules), env=environment).returncode == 0
        trees.append(project.snapshot())
    assert trees[0] == trees[1]
    assert not any(str(tmp_path).encode() in data for data, _ in trees[0].values())


def test_ignored_outputs_keep_their_records_local(project, files, tmp_path):
    project.write(
        {"src/a.md": "a\n", "src/mine.md": "b\n", ".gitignore": "/out/mine.md\n"}
    ).commit()
    project.sync(files)
    state = [(path, file) for path, file in project.snapshot().items() if ".transform" in path]
    assert project.read("out/mine.md") == "b\n" and "mine" not in repr(state)
    assert actions(project.write({"src/mine.md": "new\n"}).sync()) == {"out/mine.md": "update"}

    project.commit()
    project.git("clone", project.root, tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    checked = clone.cli("check")
    assert checked.returncode == 0 and "out/mine.md" in checked.stdout
    clone.sync()
    assert clone.read("out/mine.md") == "new\n" and not clone.git("status", "--short")
