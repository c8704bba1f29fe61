"""What the page shows, and how a reviewer finds it."""

import pytest

import transform
from tests.report.page.plans import conversion
from tests.report.plans import first_plan, made_up, synced
from transform.core.diagnostics import Diagnostic
from transform.report import format_errors

HOSTILE = "</script><img src=x onerror=alert(1)><!--<script> $data &amp;"
FILES = "view=files"
PATHS = ".row code"
OPEN_FILE = "#file h2"


def test_the_summary_has_the_verdict_the_topics_the_picture_and_the_coverage(project, visit):
    page = visit(first_plan(project, {"kit/stray.md": ""}))
    page.expect("h1", ["3 files would change"])
    page.expect("#topics .subject", ["dbtool serve", "stray.md"])
    assert page.texts(".bands path") == ["./ → ./: 2", "rules/ → out/: 1"]
    page.click(".index button", "1 source file unmapped")
    page.expect("summary:focus", ["1 source file unmapped"])
    page.click("#jobs summary", "1 unmapped")
    page.expect("#jobs li", ["kit/stray.md"])


def test_files_are_filtered_by_words_and_by_kind(project, visit):
    page = visit(first_plan(project), FILES)
    page.expect(".row .badge", ["add", "add", "create"])
    page.press("/", "STYLE")
    page.expect(PATHS, ["AGENTS.md"])
    page.click("#clear")
    page.choose("#kind", "add")
    page.expect(PATHS, [".mcp.json", "AGENTS.md"])


def test_a_file_with_two_kinds_of_change_is_found_under_both(project, visit):
    synced(project, {"kit/servers.json": '{"a": {"url": "x"}, "b": {"url": "y"}}'})
    project.write({"kit/servers.json": '{"a": {"url": "z"}}'})
    page = visit(transform.plan(), FILES)
    options = page.driver.find_elements("css selector", "#kind option")
    assert [option.text for option in options] == ["All kinds", "remove (1)", "update (1)"]
    for kind in ("remove", "update"):
        page.choose("#kind", kind)
        page.expect(PATHS, [".mcp.json"])


def test_each_number_in_the_picture_is_that_of_the_files_it_leads_to(project, visit):
    two_keys = {"kit/servers.json": '{"a": {"url": "x"}, "b": {"url": "y"}}', "kit/rules/b.md": "b"}
    page = visit(first_plan(project, two_keys))
    labels = page.texts(".picture a")
    assert labels == ["./ 2", "rules/ 2", "./ 2", "out/ 2"]
    for side, label, paths in [
        ("from", "./", [".mcp.json", "AGENTS.md"]),
        ("to", "out/", ["out/a.md", "out/b.md"]),
    ]:
        page.click(f".picture .{side} a", label)
        page.expect(PATHS, paths)
        page.driver.back()


def test_the_address_holds_the_file_the_filters_and_the_view(visit):
    name = "docs/a b&c#d+%20é.md"
    plan = made_up({"docs/a.md": (None, "a\n"), name: (None, "# B\n"), "z.md": ("y\n", "z\n")})
    page = visit(plan)
    page.click(".picture .to a", "docs/")
    page.press("/", "md")
    page.choose("#kind", "create")
    page.click(".row", "b&c")
    page.click("#show-rendered")

    shared = page.driver.current_url.partition("#")[2]
    for come_again in (page.driver.refresh, lambda: visit(plan, shared)):
        come_again()
        page.expect(OPEN_FILE, [name])
        page.expect(".prose h3", ["B"])
        page.expect("#matches", ["2 of 3 files in docs/"])
        assert [page.find(id).get_property("value") for id in ("#query", "#kind")] == [
            "md",
            "create",
        ]

    visit(plan, f"{FILES}&file=gone.md").expect(
        "#file .facts", ["This report has no file gone.md."]
    )


def test_the_page_opens_with_the_verdict_your_text_and_each_agent(project, visit):
    page = visit(conversion(project))
    page.expect("#own-text", ["None of your text is removed."])
    assert page.texts("h2")[:2] == ["What changes for each agent", "Needs a person"]
    page.expect("#agents tbody th", ["Claude Code", "Codex"])
    cells = page.texts("#agents tr:last-child td")
    assert cells[0].startswith("0 → ") and cells[1:] == ["+3 subagents", "3 losses", "4 files"]
    page.click("#agents summary")
    page.expect(".names li", ["helper-0", "helper-1", "helper-2"])
    page.click("#agents tr:last-child a", "4 files")
    assert len(page.texts(PATHS)) == 4


def test_one_agents_losses_lead_to_its_files_which_show_their_own(project, visit):
    page = visit(conversion(project))
    page.click("#agents tr:last-child a", "3 losses")
    page.expect("#topics .copyable code", ["access-widens:codex:.github/agents/*#tools"])
    page.choose("#agent", "claude")
    page.expect("#topics .copyable code", ["tool:claude:.github/agents/*#githubRepo"])

    page.click("#topics a", ".github/agents/helper-0.agent.md")
    page.expect(OPEN_FILE, [".claude/agents/helper-0.md"])
    page.expect(".warnings .badge", ["tool"])
    page.choose("#agent", "codex")
    page.expect(OPEN_FILE, [".codex/agents/helper-0.toml"])
    page.expect(".warnings .badge", ["access-widens"])
    page.expect(".warnings code", ["access-widens:codex:.github/agents/helper-0.agent.md#tools"])


def test_a_long_list_is_shown_whole_and_back_returns_to_the_same_spot(project, visit):
    page = visit(conversion(project, subagents=149), "agent=codex")
    page.click(".locations summary", "and 148 more")
    assert len(set(page.texts(".locations a"))) == 149
    page.click(".locations a", "helper-99.")
    page.expect(OPEN_FILE, [".codex/agents/helper-99.toml"])
    page.driver.back()
    page.expect(".locations a:focus", [".github/agents/helper-99.agent.md"])
    assert page.is_on_screen(":focus")


def conflict(project, yours, source):
    synced(project).write({"out/a.md": yours, "kit/rules/a.md": source})
    return transform.plan()


def test_a_long_conflict_has_both_sides_whole(project, visit):
    yours, source = ([f"{side} {n}" for n in range(60)] for side in ("mine", "theirs"))
    page = visit(conflict(project, "\n".join(yours), "\n".join(source)))
    for view in ("#topics", "#file"):
        page.expect(f"{view} .side .old .text", yours)
        page.expect(f"{view} .side .new .text", source)
        page.click("a", "out/a.md")


def test_a_conflict_has_a_command_to_copy(project, visit):
    page = visit(conflict(project, "mine\n", "theirs\n"))
    page.click(".copyable button", "Copy command")
    page.expect(".copyable button", ["Copied"])
    assert page.run("return String(getSelection())") == "transform apply --reset=out/a.md"


def test_a_conflict_late_in_a_long_line_is_marked(project, visit):
    start = "word " * 100
    page = visit(conflict(project, f"{start}kind\n", f"{start}exact\n"))
    page.expect("#topics mark", ["kind", "exact"])
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")


def test_diffs_are_side_by_side_with_the_changed_words_marked(visit):
    old = "same\nUse tabs in all files.\n先写测试\ngone"
    new = "same\nUse spaces in all code.\n先写文档\n"
    page = visit(made_up({"a.md": (old, new)}), FILES)
    page.expect(".old mark", ["tabs", "files", "测试"])
    page.expect(".new mark", ["spaces", "code", "文档"])
    page.expect(".pair:nth-child(2) > *", ["1 same", "1 same"])
    page.expect(".pair:last-child > *", ["4−gone (no newline)", ""])


def test_a_changed_line_faces_the_line_that_it_was(visit):
    plan = made_up({"a.yaml": ("run: a\ntest: all slow\n", "test: all fast\nlint: b\n")})
    cells = ["run: a", "", "test: all slow", "test: all fast", "", "lint: b"]
    visit(plan, FILES).expect(".pair :is(.text, .void)", cells)


def test_the_rendered_view_marks_what_is_new(visit):
    old = "---\nname: a\n---\n# Title\n\nOld *text*.\n\n| a |\n|--:|\n| b |\n"
    page = visit(made_up({"a.md": (old, f"{old}\n- New\n")}), f"{FILES}&show=rendered")
    page.expect(".prose :is(.head, h3, em, td)", ["---\nname: a\n---\n", "Title", "text", "b"])
    page.expect(".changed", ["\nNew\n"])
    page.click(".legend button")
    page.expect_focus(".changed")


def test_users_text_stays_text(visit):
    name = f"{HOSTILE}.md"
    text = f"{HOSTILE} b\n\n![x](a.png) [y](javascript:alert(1))\u202e\n"
    page = visit(made_up({name: (f"{HOSTILE} a\n", text)}, target="<b>app"), FILES)
    page.expect(PATHS, [name])
    assert page.texts(".new .text")[0] == f"{HOSTILE} b"
    page.click("#show-rendered")
    page.expect(
        ".prose p[data-lines]", [f"{HOSTILE} b", "!x (a.png) y (javascript:alert(1))\\u202e"]
    )
    assert page.run("return document.querySelectorAll('img, b, .prose a').length") == 0
    assert page.driver.title.startswith("<b>app")
    visit(format_errors([Diagnostic(HOSTILE)], "html", ".")).expect("#topics li", [HOSTILE])


def test_five_thousand_changes_are_drawn_a_page_at_a_time(visit):
    files = {f"d{n % 50}/f{n}.txt": (f"a {n}\n", f"b {n}\n") for n in range(5000)}
    page = visit(made_up({**files, "big.md": (None, "line\n" * 100_000)}), FILES)
    page.expect("#matches", ["5,001 of 5,001 files"])
    assert page.run("return document.querySelectorAll('*').length") < 7000
    assert "Not rendered: it has more than" in page.texts(".facts")[0]
    page.click("#list .more", "Show 800 more of 4,801")
    assert len(page.texts(".row")) == 1000
    page.press("j")
    page.expect(OPEN_FILE, ["d0/f0.txt"])
    page.press("/", "f4999")
    page.expect(".new .text", ["b 4999"])


@pytest.mark.parametrize("browser", ["chromium"])  # Firefox cannot be told the system's setting
def test_light_and_dark_follow_the_system_and_the_button(visit):
    page = visit(made_up({}))

    def background(scheme):
        page.driver.emulation.set_media_features_override(
            features={"prefers-color-scheme": scheme}, contexts=[page.driver.current_window_handle]
        )
        return page.run("return getComputedStyle(document.body).backgroundColor")

    assert background("dark") == "rgb(16, 19, 24)"
    assert background("light") == "rgb(246, 247, 249)"
    page.click("#theme")
    assert background("light") == "rgb(16, 19, 24)"


def test_a_list_that_a_message_cuts_short_can_be_opened(project, visit):
    rules = {f".agents/rules/r{n}.md": f"---\nglobs: a{n}/**\n---\n\nRule\n" for n in range(9)}
    project.write(rules)
    page = visit(transform.convert("agents", ["codex"], dry_run=True))
    page.click("#topics summary", "All 9")
    page.expect("#topics details details li", list(rules))
