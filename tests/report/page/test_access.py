"""The page with a keyboard alone, on a phone, and under an accessibility check."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys

import transform
from tests.report.page.browser import NARROW, WIDE
from tests.report.page.plans import conversion
from tests.report.plans import made_up, synced
from tests.support import REPOSITORY

PROSE = (
    "# Title\n\nSee [this](a.md).\u200b <!-- why -->\n\n```sh\nmake\n```\n\n| a |\n|---|\n| b |\n"
)


@pytest.fixture
def busy_report(project):
    """It has losses, a conflict, a command, an edit and a new file."""
    synced(project, {"kit/rules/b.md": "Use tabs here.\n"})
    conversion(project)
    transform.convert("copilot", ["claude", "codex"], target=project.root)
    project.write({"out/a.md": "yours\n", "kit/rules/a.md": "theirs\n", "kit/stray.md": ""})
    project.write({"kit/rules/b.md": f"Use spaces here.\n\n{PROSE}", "kit/rules/c.md": PROSE})
    project.edit("kit/servers.json", "serve", "start")
    project.edit(".github/agents/helper-0.agent.md", "Help.", "Help more.")
    return transform.format_plan(transform.plan(), "html")


@pytest.mark.parametrize("address", ["", "view=files&file=out/b.md"], ids=["summary", "files"])
def test_tab_walks_the_whole_page_in_order_and_back(busy_report, visit, address):
    page = visit(busy_report, address)
    stops = page.run(
        """window.walk = [];
        const stops = visible("a, button, input, select, summary, [tabindex]")
            .filter((node) => node.tabIndex >= 0);
        addEventListener("focusin", (event) => walk.push(stops.indexOf(event.target)));
        return stops.length"""
    )
    assert stops > 8
    page.tab(stops)
    page.tab(stops - 1, backwards=True)
    forwards = list(range(stops))
    assert page.run("return walk") == forwards + forwards[-2::-1]


def test_the_picture_takes_no_key_but_enter(busy_report, visit):
    page = visit(busy_report)
    page.run(
        """window.cancelled = [];
        addEventListener("keydown", (event) => cancelled.push(event.defaultPrevented));
        visible(".picture .to a").at(-1).focus()"""
    )
    page.press(Keys.ARROW_RIGHT, Keys.ESCAPE, Keys.TAB)
    page.expect_focus("#jobs summary")
    page.tab(1, backwards=True)
    assert not any(page.run("return cancelled"))
    page.press(Keys.ENTER)
    page.expect_focus(".row")


def test_a_diff_is_a_few_keys_away_however_many_files_there_are(visit):
    plan = made_up({f"{n:03}.md": (None, f"text {n}\n") for n in range(300)})
    page = visit(plan)
    page.tab(2)
    page.press(Keys.ENTER)
    page.expect_focus(".row")
    page.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN, "k", Keys.TAB)
    page.expect(".new .text", ["text 1"])
    page.expect_focus("#file, #list .more")

    visit(plan).press("j")
    page.expect(".new .text", ["text 0"])


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
def test_a_filters_result_is_on_the_screen(busy_report, visit, size):
    page = visit(busy_report, size=size)
    page.click(".picture .to a", "out/")
    page.expect("#matches", ["3 of 6 files in out/"])
    assert page.is_on_screen("#matches") and page.is_on_screen(".row")
    page.click("#to-summary")
    page.choose("#agent", "codex")
    assert page.is_on_screen("#topics h2") and page.is_on_screen("#topics summary")


def test_a_phone_has_readable_labels_and_the_whole_width_for_a_diff(busy_report, visit):
    smallest_text = """return Math.min(...visible("main *:not(svg, svg *, wbr)")
        .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""
    fits = "return document.documentElement.scrollWidth <= innerWidth"
    page = visit(busy_report, size=NARROW)
    assert page.run(smallest_text) >= 12 and page.run(fits)
    assert page.find(".picture .name").rect["height"] >= 12

    page.click("#to-files")
    page.click(".row", "out/b.md")
    page.expect(".pair:nth-child(2) .text", ["Use tabs here.", "Use spaces here."])
    character_width = page.find(".old mark").rect["width"] / len("tabs")
    assert page.find(".old .text").rect["width"] / character_width > 40
    assert page.run(smallest_text) >= 12 and page.run(fits)
    page.click(".pager a", "List of files")
    page.expect(".row:focus code", ["out/b.md"])


def test_a_shared_address_opens_at_the_top_of_its_file_on_a_phone(visit):
    plan = made_up({f"{n:02}.md": (None, "line\n" * 200) for n in range(99)})
    assert visit(plan, "view=files&file=98.md", NARROW).is_on_screen("#file h2")


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
def test_axe_finds_nothing_in_light_or_dark(busy_report, visit, tool, size):
    tool("npm")  # with which `make test` installs axe
    page = visit(busy_report, size=size)
    page.run(Path(REPOSITORY, ".tools/node_modules/axe-core/axe.min.js").read_text())

    def findings():
        return page.run(
            """return axe.run({ resultTypes: ["violations"] }).then(({ violations }) =>
                violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`))"""
        )

    for address, sign in [
        ("", "#topics .sides"),
        ("view=files&file=.claude/agents/helper-0.md", ".warnings"),
        ("view=files&file=out/b.md&show=rendered", ".prose"),
    ]:
        page.run("location.hash = arguments[0]", address)
        page.find(sign)
        for scheme in ("light", "dark"):
            page.run("document.documentElement.style.colorScheme = arguments[0]", scheme)
            assert findings() == [], (address, scheme)
