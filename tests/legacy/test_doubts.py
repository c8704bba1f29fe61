import json

import pytest

import transform
from transform.legacy.languages import language_of

ENGLISH = {"a.md": "# Locks\n\nThe session lock is held.\n\n# Export\n\nColumns are quoted.\n"}
CHINESE = {"a.md": "# 登录\n\n刷新令牌时持有 session lock，导致两个标签页互相等待。\n"}
JAPANESE = {"a.md": "# 接続\n\nデータベースの接続がタイムアウトしました。\n"}


@pytest.mark.parametrize(
    ("files", "query", "reason", "missing"),
    [
        (ENGLISH, "why is the session slow on windows", "few-terms", ("slow", "windows")),
        (ENGLISH, "session lock columns quoted", "few-terms", ("columns", "quoted")),
        (ENGLISH, "会话超时 lock", "language", ("会话超时",)),
        (ENGLISH, "блокировка", "language", ("блокировка",)),
        (CHINESE, "令牌过期之后重试", "few-terms", ("过期之后重试",)),
        (CHINESE, "tabs block the session", "language", ("tabs", "block")),
        (JAPANESE, "接続 障害 原因", "few-terms", ("障害", "原因")),
    ],
)
def test_a_weak_match_says_what_it_lacks(project, files, query, reason, missing):
    doubt = transform.search(query, root=project.write(files).root).doubt
    assert (doubt.reason, doubt.missing) == (reason, missing)


@pytest.mark.parametrize(
    ("files", "query", "filters"),
    [
        (ENGLISH, "why is the session lock slow", {}),
        (ENGLISH, "zebra", {}),
        (CHINESE, "session lock", {}),
        (CHINESE, "session lock", {"since": "2030"}),
        (CHINESE, "为什么标签页互相等待", {}),
    ],
)
def test_no_doubt(project, files, query, filters):
    assert transform.search(query, root=project.write(files).root, **filters).doubt is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("调用 close_agent 之后释放 slot", "Chinese"),
        ("接続を確認", "Japanese"),
        ("연결 retry", "Korean"),
        ("A naïve café owner once wrote 死锁 on the wall.", "Latin script"),
        ("#45 ->", ""),
    ],
)
def test_language_of(text, language):
    assert language_of(text) == language


def test_the_doubt_comes_first_in_text_and_in_json(project):
    project.write(CHINESE)
    message = (
        "Weak match: the first hit lacks tabs, block. The query is in Latin script, and the"
        " documents are mostly in Chinese. Try keywords in their language."
    )
    assert project.cli("search", "tabs block session").stdout.startswith(f"{message}\n\na.md:")
    report = json.loads(project.cli("search", "tabs block session", "--format", "json").stdout)
    assert report["doubt"] == {
        "reason": "language",
        "message": message,
        "missing": ["tabs", "block"],
    }


@pytest.mark.parametrize("budget", [100, 300, 450, 900])
def test_no_budget_shows_a_weak_hit_without_its_doubt(project, budget):
    results = transform.search(
        "tabs block session", root=project.write(CHINESE).root, budget=budget
    )
    assert len(results.json().encode()) <= budget
    assert results.doubt or not results.hits
