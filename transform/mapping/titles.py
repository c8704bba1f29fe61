"""Tell the title of a Markdown text from the heading of its first section."""

import re
from html import unescape

from transform.formats import markdown

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HTML_TITLE = re.compile(r"<h1\b[^<>]*>(?P<inner>(?:(?!</?h1\b).)*+)</h1>", re.I | re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")


def title_of(body: str) -> str:
    """Return the first heading if it names the whole text, and else ""."""
    sections = markdown.sections(body)
    if not sections:
        return _html_title(_COMMENT.sub("", body))
    first = sections[0]
    above = _COMMENT.sub("", body[: first.start])
    opens_the_text = not above.strip()
    covers_the_rest = first.end == len(body)
    if first.level == 1:
        is_title = opens_the_text or covers_the_rest
    else:
        is_title = opens_the_text and covers_the_rest
    return first.title if is_title else _html_title(above)


def _html_title(text: str) -> str:
    """Return the text of an <h1>, which is how a README centres its title."""
    found = _HTML_TITLE.search(text)
    if found is None or found.start() in markdown.code(text):
        return ""
    return " ".join(unescape(_TAG.sub("", found["inner"])).split())
