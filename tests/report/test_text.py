from dataclasses import replace
from itertools import cycle
from operator import mul

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import transform
from tests.report.plans import (
    KIT,
    RULES,
    conflicts,
    first_plan,
    in_conflict,
    made_up,
    rendered,
    synced,
)
from transform.core.diagnostics import Diagnostic, Severity
from transform.report.terminal import escape_unsafe, width
from transform.sync.agents import AgentChange
from transform.sync.plan import ConflictHunk


def warning(code, cause, file, line=0, subject=""):
    return Diagnostic(cause, "", file, line, Severity.WARNING, code, subject)


def test_the_summary_tells_a_new_file_from_an_addition(project):
    assert rendered(first_plan(project), diffs=False) == (
        "3 files would change.\n"
        "None of your text is removed.\n"
        "\n"
        "1 command that will run\n"
        "  dbtool serve  .mcp.json (mcpServers.db)\n"
        "  Read each one: it runs with the rights of whoever starts the agent.\n"
        "\n"
        "1 setting added to 1 existing file\n"
        "  .mcp.json  from servers.json\n"
        '    + mcpServers.db: {"args": ["serve"], "command": "dbtool"}\n'
        "\n"
        "1 block added to 1 existing file\n"
        "  AGENTS.md (style)  from style.md\n"
        "\n"
        "1 new file\n"
        "  out/a.md  from rules/a.md\n"
        "\n"
        "kit: 3 source files in kit; 3 mapped\n"
        "1 new file; 1 block added to 1 existing file; 1 setting added to 1 existing file\n"
        "3 files would change.\n"
    )


def test_a_resync_says_what_becomes_of_hand_edits(project):
    synced(project, {"kit/rules/b.md": "b\n", "kit/rules/c.md": "c\n"})
    project.edit("out/a.md", "one", "mine").edit("kit/rules/a.md", "three", "theirs")
    project.write({"out/b.md": "edited\n", "kit/rules/c.md": None})
    project.edit("kit/servers.json", "serve", "run")
    text = rendered(transform.plan())
    assert "1 file merged with your edits\n  out/a.md" in text
    assert "1 file edited by hand, and kept\n  out/b.md" in text
    assert "1 file removed\n  out/c.md" in text
    assert '~ mcpServers.db.args[0]: "serve" -> "run"' in text
    assert "update out/a.md\n@@ -1,3 +1,3 @@\n mine\n two\n-three\n+theirs\n" in text


def test_a_conflict_shows_both_sides_and_the_ways_out(project):
    text = rendered(transform.plan(target=in_conflict(project).root))
    assert "    <<<<<<< yours\n    Be kind.\n    =======\n    Be exact.\n" in text
    assert "--on-conflict skip" in text
    assert text.endswith("1 conflict, so nothing is written.\n")
    for plan in (transform.apply(on_conflict="markers"), transform.plan()):
        assert "take the markers out" in rendered(plan) and "agrees" not in rendered(plan)


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        ("a", "1 reference left as written\n  /a  x.md:1\n"),
        (
            "abb",
            "2 references left as written, in 3 places\n  /b  x.md:2 and 1 more\n  /a  x.md:1\n",
        ),
    ],
)
def test_unresolved_references_are_grouped_with_the_commonest_first(references, expected):
    found = [
        warning("unresolved", "has no new place", "x.md", line, f"/{name}")
        for line, name in enumerate(references, 1)
    ]
    assert expected in rendered(made_up({}, diagnostics=tuple(found)))


def test_losses_are_grouped_with_the_commonest_first():
    found = [warning("loss", "rare", "z.md"), *(warning("loss", "usual", n) for n in "abcd")]
    text = rendered(made_up({}, diagnostics=tuple(found)))
    assert "5 losses in conversion\n  usual\n    in a, b, c and 1 more\n  z.md: rare\n" in text


def test_a_run_with_nothing_to_do_counts_standing_warnings_unless_they_fail_it():
    plan = made_up({}, diagnostics=(warning("loss", "tools is dropped", "a.md"),))
    assert 'Listed by "transform plan": 1 loss in conversion.' in rendered(plan, diffs=False)
    assert "a.md: tools is dropped" in rendered(plan, diffs=False, strict=True)


def test_follow_ups_come_with_the_first_run_only(project):
    project.write(KIT).mapping("    follow_ups: [Restart the agent.]" + RULES)
    assert "Restart the agent." in rendered(transform.apply("kit.yaml", source="kit"))
    project.write({"kit/rules/b.md": "b\n"})
    assert "Restart the agent." not in rendered(transform.plan())


def test_a_large_plan_is_a_summary_that_tells_how_to_see_a_diff():
    plan = made_up({f"skills/s{n}/my file.md": (None, f"text {n}\n") for n in range(3000)})
    text = rendered(plan, lines=56)
    assert "  skills/ (3,000 files)  from in/skills/\n" in text
    assert "more diffs" in text and "--show . shows all" in text
    assert rendered(plan, lines=56, show=["."]).count("\n+text") == 3000


_TEXTS = st.builds(
    mul, st.text("ab 测\t\n/", min_size=1, max_size=12), st.sampled_from([1, 9, 200])
)


@given(
    texts=st.lists(_TEXTS, min_size=1, max_size=6),
    count=st.sampled_from([1, 3, 100]),
    columns=st.sampled_from([40, 80, 200]),
)
@settings(max_examples=40)
def test_any_plan_fits_the_screen(texts, count, columns):
    many = list(zip(range(count), cycle(texts)))
    codes = cycle(["loss", "unresolved", "link", "budget"])
    found = [warning(next(codes), f"{n}{text}", text, n, text) for n, text in many]
    plan = made_up({f"{n}/{text}": (text, f"{n}\n") for n, text in many}, diagnostics=tuple(found))
    hunks = tuple(ConflictHunk(1, text, "other\n") for text in texts)
    clashes = tuple(change._replace(conflict_hunks=hunks) for change in conflicts(count // 3))
    agents = [AgentChange(text, text, n, n + 1, limits_passed=(text,)) for n, text in many]
    jobs = [
        plan.jobs[0]._replace(name=text, follow_ups=(text,), is_first_run=True) for _, text in many
    ]
    plan = replace(plan, changes=plan.changes + clashes, agents=tuple(agents), jobs=tuple(jobs))

    lines = rendered(plan, lines=56, width=columns).split("\n")[:-1]
    assert len(lines) <= 56
    assert max(width(line.expandtabs()) for line in lines) <= columns


def test_a_pipe_gets_one_screen_of_a_plan_and_of_errors(project):
    first_plan(project, {f"kit/rules/{n}.md": f"[a](gone-{n}.md)\n" for n in range(300)})
    done = project.cli("plan", "kit.yaml", "--source", "kit", env={"COLUMNS": "70"})
    assert done.stdout.count("\n") <= 60 and max(map(len, done.stdout.split("\n"))) <= 70

    project.mapping("rules:\n" + "".join(f"  - {{from: {n}.md, to: {n}.md}}\n" for n in range(300)))
    assert project.cli("plan", "kit.yaml", "--source", "kit").stderr.count("\n") <= 60
    assert (
        project.cli("plan", "kit.yaml", "--source", "kit", "--show", ".").stderr.count("\n") == 300
    )


@pytest.mark.parametrize(
    ("show", "count"),
    [("a/[x].md", 1), ("./a/", 2), ("a\\y.md", 1), ("*y.md", 2), (".", 3), ("missing", 0)],
)
def test_show_picks_files_folders_and_globs(show, count):
    plan = made_up(dict.fromkeys(["a/[x].md", "a/y.md", "ab/y.md"], (None, "text\n")))
    text = rendered(plan, show=[show], lines=1)
    assert text.count("+text\n") == count
    assert ("Nothing changes in missing." in text) == (count == 0)


def test_columns_line_up_with_wide_and_combining_letters():
    plan = made_up(dict.fromkeys(["测试.md", "cafe\u0301.md", "plain-name.md"], (None, "x\n")))
    rows = [row for row in rendered(plan, diffs=False).split("\n") if " from " in row]
    assert sorted(row.index("from") for row in rows) == [15, 17, 18]
    assert {width(row.partition("from")[0]) for row in rows} == {17}


@pytest.mark.parametrize("color", [False, True])
def test_nothing_from_a_file_reaches_the_screen_as_a_control(project, color):
    hostile = "\x1b]0;title\x07 \x9b2J \u202eback \U000e0041"
    plan = first_plan(project, {"kit/rules/a.md": f"{hostile}\n", "kit/new\nline\x1b[2J": ""})
    text = rendered(plan, color=color)
    assert r"+\x1b]0;title\x07 \x9b2J \u202eback \U000e0041" in text
    assert r"new\nline\x1b[2J" in text
    assert ("\x1b[32m" in text) == color and "\x1b[2J" not in text


def test_joiners_that_scripts_need_stay():
    assert escape_unsafe("👩\u200d💻\tمی\u200cشود\n") == "👩\u200d💻\tمی\u200cشود\n"
