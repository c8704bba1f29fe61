"""One way to drive Chromium and Firefox, which share the WebDriver protocol."""

import time

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.command import Command

WIDE = 1280, 800
NARROW = 390, 800
_PATIENCE = 10

# The policy allows no request, so each attempt at one is a violation.
_NOTE_TROUBLE = """() => {
    window.trouble = [];
    addEventListener("error", (event) => trouble.push(event.message));
    addEventListener("unhandledrejection", (event) => trouble.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => trouble.push(event.violatedDirective));
}"""
_VISIBLE = """const visible = (selector) =>
    [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());"""


def start_chromium(tool):
    options = webdriver.ChromeOptions()
    options.binary_location = tool("chromium")
    options.add_argument("--no-sandbox")  # a container's root has none
    return _start(webdriver.Chrome, options, webdriver.ChromeService(tool("chromedriver")))


def start_firefox(tool):
    options = webdriver.FirefoxOptions()
    options.binary_location = tool("firefox-esr")
    return _start(webdriver.Firefox, options, webdriver.FirefoxService(tool("geckodriver")))


def _start(browser, options, service):
    options.add_argument("--headless")
    options.enable_bidi = True
    driver = browser(options, service)
    driver.script.add_preload_script(function_declaration=_NOTE_TROUBLE)
    return Tab(driver)


class Tab:
    def __init__(self, driver):
        self.driver = driver
        self._size = None

    def open(self, url, size):
        if size != self._size:
            self._size = size
            self.driver.browsing_context.set_viewport(
                context=self.driver.current_window_handle,
                viewport={"width": size[0], "height": size[1]},
            )
        self.driver.get("about:blank")  # Firefox awaits no load if the fragment stays the same
        self.driver.get(url)

    def close(self):
        # If the client hangs up first, it may wait ten seconds for its own socket.
        self.driver.execute(Command.QUIT)
        self.driver.quit()

    def run(self, script, *arguments):
        return self.driver.execute_script(_VISIBLE + script, *arguments)

    def texts(self, selector):
        return self.run("return visible(arguments[0]).map((node) => node.textContent)", selector)

    def expect(self, selector, texts):
        """Wait until the visible nodes have just these texts."""
        assert self._wait(lambda: self.texts(selector) == texts), self.texts(selector)

    def expect_focus(self, selector):
        script = "return document.activeElement.matches(arguments[0])"
        assert self._wait(lambda: self.run(script, selector)), f"{selector} has no focus"

    def is_on_screen(self, selector):
        return self.run(
            """const { top, bottom } = visible(arguments[0])[0].getBoundingClientRect();
            return top >= -1 && bottom <= innerHeight + 1""",
            selector,
        )

    def find(self, selector, text=""):
        script = """const [selector, text] = arguments;
            return visible(selector).find((node) => node.textContent.includes(text))"""
        node = self._wait(lambda: self.run(script, selector, text))
        assert node, f"no {selector} with {text!r}"
        return node

    def click(self, selector, text=""):
        self.find(selector, text).click()
        self._settle()

    def choose(self, select, value):
        self.driver.find_element("css selector", f'{select} option[value="{value}"]').click()

    def press(self, *keys):
        for key in keys:
            ActionChains(self.driver).send_keys(key).perform()
            self._settle()

    def tab(self, count, *, backwards=False):
        actions = ActionChains(self.driver)
        if backwards:
            actions.key_down(Keys.SHIFT).send_keys(Keys.TAB * count).key_up(Keys.SHIFT)
        else:
            actions.send_keys(Keys.TAB * count)
        actions.perform()

    def _settle(self):
        """Let the events of a link or a disclosure arrive."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def _wait(self, look):
        deadline = time.monotonic() + _PATIENCE
        while not (found := look()) and time.monotonic() < deadline:
            time.sleep(0.02)
        return found
