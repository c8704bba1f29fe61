"""Searching, from the query to the citation."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transform
from tests.legacy.support import (
    ANALYSIS,
    CHECKLIST,
    DESIGN,
    FIX_NOTE,
    marked,
    messages,
    paths,
    search,
)

TEXTS = {
    "zh.md": "# 记录\n\n上传之前需要用户授权，路径会被脱\n敏处理。\n",
    "apart.md": "教授，权力。\n",
    "ja.md": "データベースの接続がタイムアウトしました。\n",
    "ko.md": "데이터베이스를 다시 연결합니다.\n",
    "en.md": "The reviewers were closing stale policies at the café. 🧪probe\n",
    "code.txt": "Call close_agent or ConfirmGoalExecution with --dry-run, see #45.\n",
    "cpp.md": "Written in C++ and a -> b.\n",
    "c.md": "Written in C, c and c. There were 45 of 45.\n",
    "escaped.json": json.dumps({"note": "先检查磁盘配额"}),
    "wide.md": "型号 ＲＸ７８ と ｶﾞｲﾄﾞ\n",
}


@pytest.mark.parametrize(
    ("query", "path", "marks"),
    [
        ("授权", "zh.md", ["授权"]),
        ("脱敏", "zh.md", ["脱\n敏"]),
        ("为什么上传要用户授权", "zh.md", ["上传", "要用户授权"]),
        ("径", "zh.md", ["径"]),
        ("理", "zh.md", ["理"]),
        ("タイムアウト", "ja.md", ["タイムアウト"]),
        ("接続", "ja.md", ["接続"]),
        ("데이터베이스는 연결", "ko.md", ["데이터베이스", "연결"]),
        ("review policy", "en.md", ["reviewers", "policies"]),
        ("what is the CAFE", "en.md", ["café"]),
        ("probe", "en.md", ["probe"]),
        ("stale-reviewers", "en.md", ["reviewers", "stale"]),
        ("close_agent", "code.txt", ["close_agent"]),
        ("closeAgent", "code.txt", ["close_agent"]),
        ("confirm execution", "code.txt", ["Confirm", "Execution"]),
        ("confirmgoalexecution", "code.txt", ["ConfirmGoalExecution"]),
        ("--dry-run", "code.txt", ["--dry-run"]),
        ("#45", "code.txt", ["#45"]),
        ("c++", "cpp.md", ["C++"]),
        ("->", "cpp.md", ["->"]),
        ("配额", "escaped.json", ["\\u914d\\u989d"]),
        ("rx78 ガイド", "wide.md", ["ＲＸ７８", "ｶﾞｲﾄﾞ"]),
    ],
)
def test_what_a_query_finds_and_marks(project, query, path, marks):
    best = search(project.write(TEXTS), query)[0]
    assert (best.path, marked(best)) == (path, marks)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("授权", ["zh.md"]),
        ("close_agent", ["code.txt"]),
        ("close_nothing", []),
        ('"closing stale" written', ["en.md"]),
        ('"stale closing" written', []),
        ('"用户授权" 权力', ["zh.md"]),
    ],
)
def test_what_a_query_does_not_find(project, query, expected):
    assert paths(project.write(TEXTS), query) == expected


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"\"'*()^:-+{}\\%_ \0授é\udc80", "NEAR", " OR ", "c"])))
def test_no_query_is_syntax(project, pieces):
    if not (project / "c.md").exists():
        project.write(TEXTS)
    assert "cpp.md" in paths(project, "".join(pieces).replace('"', '"x') + " written")


@pytest.mark.parametrize("query", ["\udc80", "\0", '"', '""', "* ( )"])
def test_a_query_without_words_is_no_error(project, query):
    assert paths(project.write({"a.md": "text"}), query) == []


@pytest.mark.parametrize(("query", "cause"), [(" \\u0020", "is empty"), ("a " * 501, "is longer")])
def test_refused_queries(legacy, query, cause):
    with pytest.raises(transform.TransformError, match=cause):
        search(legacy, query)


def test_a_hit_is_a_citation(legacy):
    (hit,) = search(legacy, "session lock")
    assert hit.citation == f"{ANALYSIS}:12-15"
    assert hit.headings == ("Login timeout", "Root cause")
    assert (hit.kind, hit.type) == ("issues", "issue-analysis")
    assert (hit.status, hit.date) == ("confirmed", "2026-03-02")


def test_structured_files_are_cited_by_key(legacy):
    (hit,) = search(legacy, "garbled")
    assert (hit.citation, hit.headings, hit.status) == (f"{CHECKLIST}:5-7", ("checks",), "done")


def test_a_long_file_is_cited_near_its_terms(project):
    filler = "".join(f"Line {number} says little.\n" for number in range(3000))
    project.write({"a.md": f"alpha\n{filler}{'x ' * 2000}alpha beta{' y' * 2000}\n{filler}"})
    (hit,) = search(project, "alpha beta")
    assert hit.start_line <= 3002 <= hit.end_line < hit.start_line + 100
    assert marked(hit) == ["alpha beta"] and len(hit.snippet) < 300


def test_a_file_is_found_by_its_name(project):
    project.write({"rollback-plan.md": "---\nstatus: draft\n---\n\nUndo it.\n", "rollback.md": ""})
    assert {hit.snippet for hit in search(project, "rollback")} == {"Undo it.", ""}


def test_a_tree_of_empty_files_can_be_searched(project):
    assert paths(project.write({"rollback.md": ""}), "rollback") == ["rollback.md"]


def test_credentials_are_masked(project):
    token = "ghp_" + "a1B2" * 9
    project.write({"a.md": f"# Deploy {token}\n\nDeploy with {token}\n", "a.local.md": "deploy"})
    results = transform.search("deploy", root=project.root)
    assert len(results.hits) == 1 and "a1B2" not in results.json()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("status: passed", 'Status: "Passed"  # at last'),
    ],
)
def test_files_as_people_save_them(legacy, save):
    (clean,) = search(legacy, "死锁")
    (hit,) = search(legacy.write({FIX_NOTE: save(legacy.read(FIX_NOTE))}), "死锁")
    assert hit._replace(score=clean.score) == clean


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, {ANALYSIS, FIX_NOTE, DESIGN}),
        ({"kind": "Feature"}, {DESIGN}),
        ({"kind": ["issue-analysis", "features"]}, {ANALYSIS, DESIGN}),
        ({"status": "passed"}, {FIX_NOTE}),
        ({"since": "2026-02"}, {ANALYSIS, FIX_NOTE}),
        ({"until": "2026-01"}, {DESIGN}),
        ({"since": "2026-01-10", "until": "2026-01-10"}, {DESIGN}),
        ({"kind": "issues", "status": "superseded"}, set()),
    ],
)
def test_filters(legacy, filters, expected):
    assert set(paths(legacy, "timeout", **filters)) == expected


def test_an_empty_result_tells_why(legacy):
    assert messages(transform.search("timeout zebra", root=legacy.root, kind="isues")) == [
        'no document has the kind "isues"; did you mean "issues"?',
        'no file holds "zebra"',
        "runtime and current files were not searched; add --all",
    ]
    with pytest.raises(transform.TransformError, match="write YYYY-MM-DD"):
        search(legacy, "timeout", since="01/02/2026")


@pytest.mark.parametrize("format", ["text", "json"])
def test_the_output_keeps_to_its_budget(legacy, format):
    whole = legacy.cli("search", "timeout", "--format", format).stdout
    size = len(whole.encode())
    assert legacy.cli("search", "timeout", "--format", format, "--budget", size).stdout == whole
    cut = legacy.cli("search", "timeout", "--format", format, "--budget", size - 1).stdout
    assert len(cut.encode()) < size and ANALYSIS in cut
    assert '"omitted": 1' in cut or "1 more beyond the budget" in cut


def test_the_command_line(legacy):
    legacy.write({"transform.yaml": "", ANALYSIS: legacy.read(ANALYSIS) + "lock \x1b[2J\n"})
    text = legacy.cli("search", "session", "lock", cwd=".codestable/work").stdout
    assert f"{ANALYSIS}:12-16  (issues, confirmed, 2026-03-02)\n" in text
    assert "«session lock»" in text and "\x1b" not in text
    (hit,) = json.loads(legacy.cli("search", "死锁", "--format", "json").stdout)["hits"]
    assert (hit["path"], hit["start_line"], hit["end_line"]) == (FIX_NOTE, 6, 10)
    assert "features 2, issues 2, requirements 1" in legacy.cli("index").stdout


def test_a_status_is_unknown_unless_it_is_exact(project):
    project.write({"a.md": "---\nstatus: notes\n---\nA timeout.\n"})
    (message,) = messages(transform.search("timeout", root=project.root, status="note"))
    assert message.startswith('no document has the status "note"')
