"""Write a text's placeholders in another agent's grammar, and keep its plain text plain.

A placeholder that the other agent lacks stays as it is. Reading the result back finds that.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from transform.core.lazy_regex import lazy_regex
from transform.formats.text import Splice, line_end, line_start, spliced
from transform.providers.documents.instruction_text import on_one_line
from transform.providers.documents.placeholders import (
    SLOT_CONTENT,
    FileExists,
    Placeholder,
    find_placeholders,
)
from transform.providers.losses import ReportLoss, ignore_loss
from transform.providers.profile.schema import Placeholders
from transform.providers.profile.slots import fill_slots, slot_pattern

_QUOTING = lazy_regex(r"""\\.|'[^']*'?|"(?:\\.|[^"\\])*"?""", re.DOTALL)


class Respeller:
    def __init__(
        self,
        source: Placeholders,
        target: Placeholders,
        exists: FileExists = lambda path: True,
        report_loss: ReportLoss = ignore_loss,
        folder: Callable[[], str] = str,
    ) -> None:
        """`folder` returns a skill's folder, for a target that has no placeholder for it."""
        self._source = source
        self._target = target
        self._exists = exists
        self._report_loss = report_loss
        self._folder = folder

    def translated(self, text: str) -> str:
        placeholders = find_placeholders(text, self._source, self._exists)
        lookalikes = find_placeholders(text, self._target, self._exists)
        has_escapes = bool(self._source.escape) and self._source.escape in text
        if not placeholders and not lookalikes and not has_escapes:
            return text

        splices: list[Splice] = []
        for placeholder in placeholders:
            spelling = self._respelled(placeholder, text)
            if spelling is not None:
                splices.append((placeholder.start, placeholder.end, spelling))
        taken = _Ranges(splices)
        starts = {placeholder.start for placeholder in placeholders}
        others = [*self._without_escapes(text)]
        for lookalike in lookalikes:
            if lookalike.start not in starts:
                others += self._kept_plain(lookalike, text)
        return spliced(text, splices + [each for each in others if each[0] not in taken])

    def _respelled(self, placeholder: Placeholder, text: str) -> str | None:
        """Return the target's spelling of a placeholder, or None if it has none."""
        kind = placeholder.kind
        spellings: tuple[str, ...] = getattr(self._target, kind)
        if kind == "shell":
            return self._shell(placeholder, text)
        if kind == "folder" and not spellings:
            return self._folder() or None
        if not spellings or kind in ("editor", "variables"):
            return None
        value = placeholder.value
        if kind == "nth":
            value = str(int(value) + self._target.first)
        choices = [fill_slots(spelling, value) for spelling in spellings]
        return placeholder.written if placeholder.written in choices else choices[0]

    def _shell(self, span: Placeholder, text: str) -> str | None:
        """Return a span that runs the same command. Half a command would be another command."""
        command = self._command(span.value)
        if command is None:
            return None
        line = text[line_start(text, span.start) : line_end(text, span.end - 1)]
        spans = [fill_slots(spelling, command) for spelling in self._target.shell]
        if span.written in spans:
            return span.written
        for spelling, written in zip(self._target.shell, spans, strict=True):
            fits_its_line = "\n" not in spelling or line.strip() == span.written
            found = find_placeholders(written, self._target, self._exists)
            if fits_its_line and [each.value for each in found] == [command]:
                return written
        return None

    def _command(self, command: str) -> str | None:
        """Translate the arguments inside a shell command, or return None if that cannot be done."""
        arguments = _arguments_in(command, self._source)
        splices: list[Splice] = []
        for argument in arguments:
            spelling = self._respelled(argument, command)
            if spelling is None:
                return None
            splices.append(self._quoted_alike(command, argument, spelling))
        starts = {argument.start for argument in arguments}
        for lookalike in _arguments_in(command, self._target):
            if lookalike.start in starts:
                continue
            if not self._target.escape or lookalike.kind not in ("nth", "all"):
                return None
            splices.append((lookalike.start, lookalike.start, self._target.escape))
        return spliced(command, [*splices, *self._without_escapes(command)])

    def _quoted_alike(self, command: str, argument: Placeholder, spelling: str) -> Splice:
        start, end = argument.start, argument.end
        if self._source.quotes == self._target.quotes or argument.kind == "folder":
            return start, end, spelling
        quote = _quote_around(command, start)
        if self._source.quotes:
            cause = "the arguments are not escaped in a shell command"
            self._report_loss("reworded", cause, "they get quotes, which a user's own can end")
            return start, end, spelling if quote else f'"{spelling}"'
        if not quote:
            cause = "the arguments are one word in a shell command"
            self._report_loss("reworded", cause, "check that the command takes them so")
            return start, end, spelling
        if command[start - 1] == quote and command[end : end + 1] == quote:
            return start - 1, end + 1, spelling
        return start, end, quote + spelling + quote  # the agent's own quotes must stand outside

    def _kept_plain(self, lookalike: Placeholder, text: str) -> list[Splice]:
        """Keep the target from taking plain text for a placeholder."""
        start, end = lookalike.start, lookalike.end
        # People write the placeholder for all arguments even for agents that leave it to the model.
        if lookalike.kind == "nth" and self._target.escape:
            return [(start, start, self._target.escape)]
        if lookalike.kind == "shell":
            cause = f"the plain text {on_one_line(lookalike.written)[:60]} would be run"
            self._report_loss("reworded", cause, "a space is put in")
            gap = start + lookalike.written.index("!") + 1
            if lookalike.written.startswith("`"):
                gap -= 1
            return [(gap, gap, " ")]
        if lookalike.kind == "variables" and self._target.strict:
            name = lookalike.value
            is_for_a_shell = name.isupper() and not re.match(r"\w", text[end : end + 1])
            plain = f"${name}" if is_for_a_shell else f"${{ {name} }}"
            cause = f"the plain text {lookalike.written} would keep it from starting"
            self._report_loss("reworded", cause, f"it becomes {plain}", [name])
            return [(start, end, plain)]
        return []

    def _without_escapes(self, text: str) -> Iterator[Splice]:
        """Drop the escapes that the target would show, since it has no such placeholder."""
        escape = self._source.escape
        for kind in ("nth", "all"):
            spellings = getattr(self._source, kind)
            if not escape or not spellings or getattr(self._target, kind)[:1] == spellings[:1]:
                continue
            for match in slot_pattern(escape + spellings[0], SLOT_CONTENT[kind]).finditer(text):
                yield match.start(), match.start() + len(escape), ""


class _Ranges:
    """The positions that some splices replace. They have to be in order."""

    def __init__(self, splices: list[Splice]) -> None:
        self._bounds = [bound for start, end, _ in splices for bound in (start, end)]

    def __contains__(self, position: int) -> bool:
        return bisect_right(self._bounds, position) % 2 == 1


def _arguments_in(command: str, syntax: Placeholders) -> list[Placeholder]:
    """Return what an agent fills in inside a shell command."""
    inner = syntax.model_copy(update={"shell": (), "file": (), "named": ()})
    return find_placeholders(command, inner, exists=lambda path: False)


def _quote_around(command: str, position: int) -> str:
    """Return the quotation mark that is open at a position of a shell command, if one is."""
    for quoted in _QUOTING.finditer(command):
        if quoted.start() < position < quoted.end() and quoted[0][0] != "\\":
            return quoted[0][0]
    return ""
