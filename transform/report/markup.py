"""Put users' text into GitHub's Markdown so that it can neither format, link nor mention anyone."""

import re
from html import escape

from transform.formats.markdown import backticks_around
from transform.report.terminal import escape_unsafe, one_line

# A token is a phrase in double quotes, or a word without the punctuation that follows it.
_TOKEN = re.compile(r'"(?P<quoted>[^"]+)"|(?P<word>[^ ]+?)(?=[.,;:!?]*(?: |$))')

# This matches a digit, a letter or any character outside ASCII.
_LETTER = r"[^\x00-/:-@\[-`{-\x7f]"
_PLAIN_WORD = re.compile(
    rf"""
    (?! \(? (?i:gh)-\d )                             # GitHub makes a link of GH-12
    \(? {_LETTER}+ (?: [',-] {_LETTER}+ )* \)?
    | [.,;:!?]
    """,
    re.VERBOSE,
)
_MIN_FENCE_LENGTH = 3


def code(text: str) -> str:
    """Return a code span that holds exactly this text."""
    if not text:
        return ""
    text = one_line(text)
    delimiter = backticks_around(text, at_least=1)
    # Markdown takes one space off each end, which protects a backtick or a space that is there.
    padding = " " if text.strip("` ") != text else ""
    return f"{delimiter}{padding}{text}{padding}{delimiter}"


def prose(text: str) -> str:
    """Keep plain words, and put any other in a code span, since no escape disarms an @-mention."""
    return _TOKEN.sub(_disarm, one_line(text).strip())


def fenced(text: str, language: str = "text", indent: str = "") -> str:
    """Return a code block whose fence the text cannot close."""
    fence = backticks_around(text, at_least=_MIN_FENCE_LENGTH)
    body = escape_unsafe(text).removesuffix("\n").split("\n")
    return "".join(f"{indent}{line}\n" for line in [fence + language, *body, fence])


def html_code(text: str) -> str:
    """Return a code element for a line of raw HTML, in which backticks mean nothing."""
    return f"<code>{escape(one_line(text))}</code>"


def details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n</details>\n"


def _disarm(token: re.Match[str]) -> str:
    word = token["word"]
    if word and _PLAIN_WORD.fullmatch(word):
        return word
    span = code(token["quoted"] or word)
    # Two spans must not touch, or their backticks would read as one run.
    follows_a_quote = token.string.endswith('"', 0, token.start())
    return f" {span}" if follows_a_quote else span
