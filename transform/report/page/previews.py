"""The rendered view of each Markdown file, as far as time and memory allow."""

from hashlib import sha256

from transform.core.nodes import Value
from transform.core.secrets import mask
from transform.formats.front_matter import Page
from transform.report.page.payload import SharedTexts

# Rendering takes about half a second for a million characters, and some kilobytes for each line.
MOST_CHARACTERS = 8_000_000
MOST_CHARACTERS_IN_A_FILE = 500_000
MOST_LINES_IN_A_FILE = 20_000

_TOO_LONG = (
    f"Not rendered: it has more than {MOST_CHARACTERS_IN_A_FILE:,} characters"
    f" or {MOST_LINES_IN_A_FILE:,} lines."
)
_NO_ROOM = (
    f"Not rendered: a report renders up to {MOST_CHARACTERS:,} characters."
    " --show PATH makes one for chosen files."
)


class Previews:
    def __init__(self, texts: SharedTexts) -> None:
        self._texts = texts
        self._numbers: dict[bytes, int] = {}
        self._room = MOST_CHARACTERS

    def add(self, page: Page) -> Value:
        """Return the front matter and the number of the rendered body, or why there is none."""
        from transform.report.page.prose import to_html  # a plan may have no Markdown

        body = page.body
        if len(body) > MOST_CHARACTERS_IN_A_FILE or body.count("\n") > MOST_LINES_IN_A_FILE:
            return {"refusal": _TOO_LONG}

        digest = sha256(body.encode()).digest()
        if digest not in self._numbers:
            if len(body) > self._room:
                return {"refusal": _NO_ROOM}
            self._room -= len(body)
            self._numbers[digest] = self._texts.add(to_html(body))
        return {"head": mask(page.head), "body": self._numbers[digest]}
