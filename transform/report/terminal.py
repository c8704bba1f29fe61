"""Text that is safe to put on a screen."""

import re
from unicodedata import category, east_asian_width

_COLORS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff"
_REORDERING = r"\u2028-\u202e\u2066-\u2069"
# An agent reads these, and a reviewer would not see them.
_INVISIBLE = r"\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f"
UNSAFE = f"[{_CONTROLS}{_REORDERING}{_INVISIBLE}]"
_LOG_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|#(?=#(?:vso)?\[)", re.MULTILINE)


def escape_unsafe(text: str) -> str:
    """With anything that a screen would obey or hide written out as an escape."""
    return text if text.isprintable() else re.sub(UNSAFE, lambda c: ascii(c[0])[1:-1], text)


def escape_log_commands(text: str) -> str:
    """With nothing that a CI service would take for a command to itself."""
    if "::" not in text and "##" not in text:
        return text
    return _LOG_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):02x}", text)


def one_line(text: str) -> str:
    return escape_unsafe(text).replace("\n", "\\n")


def paint(text: str, color: str, enabled: bool) -> str:
    text = escape_unsafe(text)
    return f"\x1b[{_COLORS[color]}m{text}\x1b[0m" if enabled and color and text else text


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (c for c in text if category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (east_asian_width(c) in "WF") for c in spacing)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))
