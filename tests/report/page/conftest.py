from itertools import count

import pytest

import transform
from tests.report.page.browser import WIDE, start_chromium, start_firefox

_STARTERS = {"chromium": start_chromium, "firefox": start_firefox}


@pytest.fixture(params=_STARTERS)
def browser(request):
    return request.param


@pytest.fixture(scope="package")
def _running():
    """Each browser is started once, by the first test that has found its programs."""
    tabs = {}
    yield tabs
    for tab in tabs.values():
        tab.close()


@pytest.fixture
def visit(_running, browser, tool, tmp_path):
    """Opens a report, which must raise no error and try to fetch nothing."""
    if browser not in _running:
        _running[browser] = _STARTERS[browser](tool)
    tab = _running[browser]
    numbers = count()

    def check_for_trouble():
        assert not tab.run("return window.trouble?.splice(0)")

    def open_report(plan, address="", size=WIDE):
        check_for_trouble()
        location = tmp_path / f"plan-{next(numbers)}.html"
        html = plan if isinstance(plan, bytes) else transform.format_plan(plan, "html")
        location.write_bytes(html)
        tab.open(f"{location.as_uri()}#{address}", size)
        return tab

    yield open_report
    check_for_trouble()
