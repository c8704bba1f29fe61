"""The commands in the docs run, and their links lead somewhere."""

import re
import shutil
import subprocess
import sys

import pytest

from scripts import profile_reference
from tests.support import FIXTURES, REPOSITORY
from transform.formats import markdown

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
RUNNERS = {"sh": ["sh", "-eux", "-c"], "python": [sys.executable, "-c"]}


def examples(page):
    fences = re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [[*RUNNERS[language], code] for language, code in fences if language in RUNNERS]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_examples_run_in_order(project, page):
    shutil.copytree(FIXTURES, project / "fixtures", symlinks=True)
    for command in examples(page):
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr


def anchors(page):
    titles = (section.title.lower() for section in markdown.sections(page.read_text()))
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text()
    code = markdown.code(text)
    for link in re.finditer(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
        if link.start() not in code:
            other = page.parent / link[1] if link[1] else page
            assert other.exists() and (not link[2] or link[2] in anchors(other)), link[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_row_of_a_table_is_whole(page):
    rows = re.findall(r"^\| .*", page.read_text(), re.MULTILINE)
    assert [row for row in rows if not row.endswith("|")] == []


def test_the_page_of_profile_keys_is_current():
    assert profile_reference.PAGE.read_text() == profile_reference.page(), 'run "make docs"'


def test_the_readme_shows_what_init_prints(project):
    shutil.copytree(FIXTURES / "shop", project.root, dirs_exist_ok=True)
    command, shown = re.search(
        r"(?s)\$ transform (init .*?)\n(.*?)```", PAGES[0].read_text()
    ).groups()
    printed = project.cli(*command.split()).stdout
    assert [part for part in shown.split("...\n") if part not in printed] == []
