from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

import transform
from tests.report.plans import first_plan, in_conflict, made_up
from transform.core.diagnostics import Diagnostic
from transform.report import format_errors

HOSTILE = "</script><img src=x onerror=alert(1)><!--<script> $data &amp;"


@pytest.fixture(scope="module")
def chromium():
    """The browser is started once, by the first test that has found the program."""
    with sync_playwright() as playwright:

        @cache
        def browser(path):
            return playwright.chromium.launch(executable_path=path)

        yield browser


@pytest.fixture
def visit(chromium, tool, tmp_path):
    """Opens a report, which must raise no error and ask the network for nothing."""
    page = chromium(tool("chromium")).new_page(offline=True)
    trouble = []

    def note_network_request(request):
        if not request.url.startswith("file:"):
            trouble.append(request)

    page.on("pageerror", trouble.append)
    page.on("console", trouble.append)
    page.on("request", note_network_request)

    def open_report(plan):
        html = plan if isinstance(plan, bytes) else transform.format_plan(plan, "html")
        (tmp_path / "plan.html").write_bytes(html)
        page.goto((tmp_path / "plan.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not trouble


def test_the_page_has_the_verdict_the_picture_the_files_and_the_coverage(project, visit):
    page = visit(first_plan(project, {"kit/stray.md": ""}))
    expect(page.locator("h1")).to_have_text("3 files would change")
    expect(page.locator("#topics .subject")).to_have_text(["dbtool serve", "stray.md"])
    expect(page.locator(".row .badge")).to_have_text(["add", "add", "create"])
    expect(page.locator("svg path title")).to_have_text(["./ → ./: 2", "rules/ → out/: 1"])
    page.get_by_text("1 unmapped", exact=True).click()
    expect(page.locator("#jobs li")).to_have_text(["stray.md"])


def test_files_are_filtered_by_words_kind_and_folder(project, visit):
    page = visit(first_plan(project))
    paths = page.locator(".row code")
    page.fill("#query", "STYLE")
    expect(paths).to_have_text(["AGENTS.md"])
    page.fill("#query", "")
    page.select_option("#kind", "add")
    expect(paths).to_have_text([".mcp.json", "AGENTS.md"])
    page.select_option("#kind", "")
    page.locator("svg text", has_text="rules/").click()
    expect(paths).to_have_text(["out/a.md"])
    expect(page.locator("#file h3 code")).to_have_text("out/a.md")


def test_diffs_are_side_by_side_with_the_changed_words_marked(visit):
    old, new = (
        "same\nUse tabs in all files.\n先写测试\ngone",
        "same\nUse spaces in all code.\n先写文档\n",
    )
    page = visit(made_up({"a.md": (old, new)}))
    expect(page.locator(".old mark")).to_have_text(["tabs", "files", "测试"])
    expect(page.locator(".new mark")).to_have_text(["spaces", "code", "文档"])
    rows = page.locator(".diff tr")
    expect(rows.nth(1).locator("td")).to_have_text(["1", "same", "1", "same"])
    expect(rows.last.locator("td")).to_have_text(["4", "gone (no newline)", "", ""])


def test_a_changed_line_faces_the_line_that_it_was(visit):
    page = visit(made_up({"a.yaml": ("run: a\ntest: all slow\n", "test: all fast\nlint: b\n")}))
    cells = page.locator(".diff td:not(.line, .hunk)")
    expect(cells).to_have_text(["run: a", "", "test: all slow", "test: all fast", "", "lint: b"])


def test_a_conflict_shows_both_sides(project, visit):
    page = visit(transform.plan(target=in_conflict(project).root))
    expect(page.locator("#topics pre")).to_contain_text("Be kind.\n=======\nBe exact.")
    expect(page.locator(".row .badge")).to_have_text(["conflict"])


def test_users_text_stays_text(visit):
    name = f"{HOSTILE}.md"
    page = visit(made_up({name: (f"{HOSTILE} a\n", f"{HOSTILE} b\n")}, target="<b>app"))
    expect(page.locator(".row code")).to_have_text(name)
    expect(page.locator(".diff .new").last).to_have_text(f"{HOSTILE} b")
    assert page.locator("img, b").count() == 0 and page.title().startswith("<b>app")
    page = visit(format_errors([Diagnostic(HOSTILE)], "html", "."))
    expect(page.locator("#topics li")).to_have_text([HOSTILE])


def test_five_thousand_changes_are_drawn_a_page_at_a_time(visit):
    files = {f"d{n % 50}/f{n}.md": (f"a {n}\n", f"b {n}\n") for n in range(5000)}
    page = visit(made_up({**files, "big.md": (None, "line\n" * 100_000)}))
    expect(page.locator("#matches")).to_have_text("5,001 of 5,001")
    assert page.locator("*").count() < 6000 and page.locator("svg g").count() <= 28
    page.locator("#file .more:visible").click()
    assert page.locator(".diff tr").count() == 2000
    page.keyboard.press("j")
    expect(page.locator("#file h3 code")).to_have_text("d0/f0.md")
    page.fill("#query", "f4999")
    expect(page.locator(".diff .new").last).to_have_text("b 4999")


def test_light_and_dark_follow_the_system_and_the_button(visit):
    page = visit(made_up({}))
    body = page.locator("body")
    expect(body).to_have_css("background-color", "rgb(246, 247, 249)")
    page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", "rgb(16, 19, 24)")
    page.click("#theme")
    expect(body).to_have_css("background-color", "rgb(246, 247, 249)")
