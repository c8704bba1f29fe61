"""Turn texts into lines for a terminal: escaped, wrapped, aligned and painted."""

from collections.abc import Iterable

from transform.report.screen import Lines
from transform.report.terminal import (
    escape_unsafe,
    one_line,
    padded,
    paint,
    width,
    wrapped,
    wrapped_command,
)

UNLIMITED = 10**9
_MAX_COLUMN_WIDTH = 60
_LINES_OF_A_TEXT = 4


class Typesetter:
    def __init__(self, *, columns: int | None, height: int | None, color: bool) -> None:
        """Without a `height`, nothing is cut."""
        self.width = columns or UNLIMITED
        self.has_cut = False
        self._height = height
        self._color = color

    def aligned(self, texts: Iterable[str]) -> list[str]:
        """Escape texts and pad them to one width. A long one sticks out, and widens nothing."""
        cells = [_flat(text) for text in texts]
        widest = min(_MAX_COLUMN_WIDTH, self.width // 2)
        columns = max((size for size in map(width, cells) if size <= widest), default=0)
        return [padded(cell, columns) for cell in cells]

    def columns(self, aligned: str, text: str, color: str = "", indent: str = "  ") -> Lines:
        """Put a text beside its subject, or below it if there is too little room."""
        left = f"{indent}{aligned}  "
        room = self.width - width(left)
        if not text or (room < self.width // 2 and width(_flat(text)) > room):
            return self.prose(left.rstrip()) + self.prose(f"    {text}" if text else "", color)
        first, *rest = self.prose(text, color, columns=room, hanging="")
        return [left + first, *(" " * width(left) + line for line in rest)]

    def prose(
        self,
        text: str,
        color: str = "",
        *,
        limit: int = _LINES_OF_A_TEXT,
        columns: int = 0,
        hanging: str = "  ",
    ) -> Lines:
        """Return a text that is wrapped. On a screen it takes at most `limit` lines."""
        columns = columns or self.width
        lines: Lines = []
        for line in wrapped(_flat(text), columns, hanging):
            if self._height is not None and len(lines) == limit:
                self.has_cut = True
                lines[-1] = next(wrapped(lines[-1], columns - len(" ..."))) + " ..."
                break
            lines.append(line)
        return [paint(line, color, enabled=self._color) for line in lines]

    def code(self, line: str, color: str = "") -> Lines:
        """Return a line of a file, with nothing cut. With --show, the terminal breaks it."""
        line = escape_unsafe(line)
        parts = [line]
        if self._height is not None and width(line.expandtabs()) > self.width:
            longest = (self._height + 1) * self.width
            parts = list(wrapped(line[:longest].expandtabs(), self.width, "↪ "))
        return [paint(part, color, enabled=self._color) for part in parts]

    def whole(self, text: str, color: str = "") -> Lines:
        """Return a text that is to be copied, and so is left to the terminal to break."""
        return [paint(_flat(text), color, enabled=self._color)]

    def command(self, command: str) -> Lines:
        """Return a command whole, and ready to copy."""
        lines = wrapped_command(one_line(command), self.width, indent="    ")
        return [paint(line, "bold", enabled=self._color) for line in lines]


def _flat(text: str) -> str:
    """A tab has no width of its own, so it could be neither aligned nor wrapped."""
    return one_line(text).replace("\t", " ")
