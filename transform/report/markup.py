"""Users' text in GitHub's Markdown, where it can neither format, link nor mention anyone."""

import re
from html import escape

from transform.report.terminal import escape_unsafe, one_line

_WORD = re.compile(r'"(?P<quoted>[^"]+)"|(?P<word>[^ ]+?)(?=[.,;:!?]*(?: |$))')
_LETTER = r"[^\x00-/:-@\[-`{-\x7f]"
_PLAIN = re.compile(rf"(?!\(?(?i:gh)-\d)\(?{_LETTER}+(?:[',-]{_LETTER}+)*\)?|[.,;:!?]")


def code(text: str) -> str:
    text = one_line(text)
    ticks = _longer_run(text, 1)
    space = " " * (text.strip("` ") != text)
    return f"{ticks}{space}{text}{space}{ticks}" if text else ""


def prose(text: str) -> str:
    """Plain words stay. Any other goes in a code span, since no escape disarms an @-mention."""

    def disarmed(found: re.Match[str]) -> str:
        if found["word"] and _PLAIN.fullmatch(found["word"]):
            return found[0]
        # Two spans must not touch, or their backticks would read as one run.
        touches = found.string[found.start() - 1 : found.start()] == '"'
        return " " * touches + code(found["quoted"] or found["word"])

    return _WORD.sub(disarmed, one_line(text).strip())


def fenced(text: str, language: str = "text", indent: str = "") -> str:
    fence = _longer_run(text, 3)
    lines = [fence + language, *escape_unsafe(text).removesuffix("\n").split("\n"), fence]
    return "".join(f"{indent}{line}\n" for line in lines)


def html_code(text: str) -> str:
    """For a line of raw HTML, in which backticks mean nothing."""
    return f"<code>{escape(one_line(text))}</code>"


def details(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n</details>\n"


def _longer_run(text: str, at_least: int) -> str:
    return "`" * max(at_least, max(map(len, re.findall("`+", text)), default=0) + 1)
