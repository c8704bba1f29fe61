import pytest

from transform.legacy.facts import facts_of


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "---\nstatus: accepted\nupdated: 2026-09-09\ncreated: 2026-03-04\n---\n"),
        ("a.md", "---\nstatus: >\n  accepted\ndate: [[2026-03-04]]\n---\n"),
        ("a.md", "---\nstatus: accepted\n日期：2026年3月4日\n---\n"),
        ("a.md", "---\nstatus: accepted\nstatus: draft\ndate: 2026-03-04\n---\n"),
        ("a.md", "# Queue\n\n- **Status**: Accepted.\n- **Date:** 2026/3/4\n"),
        ("a.md", "状态：ａｃｃｅｐｔｅｄ\n日期：2026年3月4日\n"),
        ("a.md", "Status: accepted\nDate: March 4th, 2026\n"),
        ("a.md", "Status: accepted\nDate: 4 Mar 2026\n"),
        ("2026-03-04-queue/a.yaml", "steps:\n- status: done\nstatus:\xa0'accepted'\ndate: TBD\n"),
        (
            "a.json",
            '{"step": {"status": "done"}, "status": "accepted", "date": "2026-03-04T09:00"}',
        ),
        ("a.json", '// by hand\n{"Status": " accepted", "date": "2026-03-04",}'),
    ],
)
def test_status_and_date_as_people_write_them(path, text):
    facts = facts_of(path, text)
    assert (facts.status, facts.date) == ("accepted", "2026-03-04")


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.md", "status: null\ndate: 04/03/2026\n"), ("a.json", "[" * 5000), ("a.json", "[1]")],
)
def test_nothing_is_guessed(path, text):
    assert facts_of(path, text) == ("", "", "", "")


def test_a_title_may_span_lines():
    facts = facts_of("a.md", "---\ntitle: >\n  Login\n  timeout\n---\n# Notes\n")
    assert facts.title == "Login timeout"
