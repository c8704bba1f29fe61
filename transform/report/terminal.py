"""Make text safe to put on a screen or in a log, and colour and align it."""

import re
from collections.abc import Iterator
from unicodedata import category, east_asian_width

_ANSI_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff"
_REORDERING = r"\u2028-\u202e\u2066-\u2069"
# An agent reads these, and a reviewer would not see them.
_INVISIBLE = r"\u200b\u2060-\u2064\ufeff\U000e0000-\U000e007f"
# The patterns are compiled on first use, which spares most runs the time.
UNSAFE_CHARACTER = f"[{_CONTROLS}{_REORDERING}{_INVISIBLE}]"
# A match ends on the first character of "::" at the start of a line, of "##[" or of "##vso[".
_LOG_COMMAND = r"(?m)^[^\S\n]*:(?=:)|#(?=#(?:vso)?\[)"
_SHELL_WORD = r"""(?:'[^']*'|"[^"]*"|\S)+"""

_ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf")  # combining marks and format characters
_DOUBLE_WIDTHS = ("W", "F")


def escape_unsafe(text: str) -> str:
    """Write out as an escape each character that a screen would obey or hide."""
    if text.isprintable():  # this is much faster than the pattern
        return text
    return re.sub(UNSAFE_CHARACTER, _python_escape, text)


def escape_log_commands(text: str) -> str:
    """Break up anything that a CI service would take for a command to itself."""
    if "::" not in text and "##" not in text:  # this is much faster than the pattern
        return text
    return re.sub(_LOG_COMMAND, _escape_last_character, text)


def one_line(text: str) -> str:
    """Escape unsafe characters, and line breaks too."""
    return escape_unsafe(text).replace("\n", "\\n")


def paint(text: str, color: str, *, enabled: bool) -> str:
    """Escape a text, and colour it if colour is enabled."""
    text = escape_unsafe(text)
    if enabled and color and text:
        return f"\x1b[{_ANSI_CODES[color]}m{text}\x1b[0m"
    return text


def width(text: str) -> int:
    """Return the number of columns that a text takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum(_character_width(character) for character in text)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def wrapped(text: str, columns: int, hanging: str = "") -> Iterator[str]:
    """Break a line at spaces. Later lines get its indentation, and `hanging` besides.

    textwrap counts characters, and so would make lines of Chinese twice too wide.
    """
    indent = text[: len(text) - len(text.lstrip(" "))]
    indent = (indent + hanging)[: columns // 2]
    prefix = ""
    start = 0
    while start < len(text):
        room = columns - len(prefix)
        end = start + _characters_within(text[start : start + room], room)
        space = text.rfind(" ", start, end + 1)
        if end < len(text) and text[start:space].strip() and space > start:
            end = space
        yield prefix + text[start:end]
        start = end + 1 if text.startswith(" ", end) else end
        prefix = indent


def wrapped_command(command: str, columns: int, indent: str) -> list[str]:
    """Break a command between its words, so that a shell still reads it as one."""
    first, *words = re.findall(_SHELL_WORD, command)
    lines = [indent + first]
    for word in words:
        if width(f"{lines[-1]} {word} \\") <= columns:
            lines[-1] += f" {word}"
        else:
            lines[-1] += " \\"
            lines.append(f"{indent}  {word}")
    return lines


def _characters_within(text: str, columns: int) -> int:
    if not text.isascii():
        for count, character in enumerate(text):
            columns -= _character_width(character)
            if columns < 0:
                return max(count, 1)
    return len(text)


def _python_escape(character: re.Match[str]) -> str:
    return character.group().encode("unicode_escape").decode()


def _escape_last_character(found: re.Match[str]) -> str:
    text = found.group()
    return f"{text[:-1]}\\x{ord(text[-1]):02x}"


def _character_width(character: str) -> int:
    if category(character) in _ZERO_WIDTH_CATEGORIES:
        return 0
    return 2 if east_asian_width(character) in _DOUBLE_WIDTHS else 1
