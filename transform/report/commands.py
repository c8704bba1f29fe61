"""The code that a plan would have an agent run: hooks, MCP servers, shell lines and scripts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.nodes import Value
from transform.core.secrets import mask
from transform.formats import markdown, structured
from transform.formats.edits import fingerprint
from transform.formats.front_matter import Page
from transform.formats.hook_keys import PROGRAM_KEYS
from transform.report.hunks import content
from transform.report.summary import content_writes
from transform.report.values import masked_value
from transform.sync.plan import Plan

# Most files are spared the parser. An escape could spell any of these keys.
_SIGNS = re.compile("|".join([*PROGRAM_KEYS, r"\\[uUx]"]))
_UNKNOWN = "(unknown: the file does not parse)"
# A prompt has a shell line run, and its output pasted in, with !`line` or !{line}.
_SHELL_LINE = re.compile(r"!(?<![^\s\"'(]!)(?:`([^`\n]{1,2000})`|\{([^}\n]{1,2000})\})")


class Command(NamedTuple):
    path: str
    keys: tuple[str | int, ...]
    """Where it stands in a settings file, or in front matter."""
    text: str
    """Masked. Empty for a file that is itself a program."""

    @property
    def where(self) -> str:
        keys = ".".join(key for key in self.keys if isinstance(key, str))
        return f"{self.path} ({keys})" if keys else self.path


def commands(plan: Plan) -> list[Command]:
    """Those that are new, or whose arguments or environment change."""
    found = []
    for write in content_writes(plan):
        if write.after and write.after.executable:
            found.append(Command(write.path, (), ""))
        elif after := _commands_in(write.path, write.after):
            known = _commands_in(write.path, write.before)
            found += (command for identity, command in after.items() if identity not in known)
    return found


def _commands_in(path: str, file: File | None) -> dict[str, Command]:
    is_settings = structured.is_structured(path)
    if not (is_settings or markdown.is_markdown(path)) or not (text := content(file)):
        return {}
    found = {}
    try:
        for keys, holder in _holders(_settings(path, text, is_settings), ()):
            command = Command(path, keys, _command_line(holder))
            found[command.where + fingerprint(holder)] = command
    except TransformError:  # an agent's parser may be more forgiving, as of a repeated key
        found[text] = Command(path, (), _UNKNOWN)
    for shell in _SHELL_LINE.finditer(text):
        found[shell[0]] = Command(path, (), mask(shell[1] or shell[2]))
    return found


def _settings(path: str, text: str, is_settings: bool) -> Value:
    if is_settings:
        return _SIGNS.search(text) and structured.parse(path, text)
    page = Page.split(text)
    return _SIGNS.search(page.head) and page.meta()


def _holders(
    value: Value, keys: tuple[str | int, ...]
) -> Iterator[tuple[tuple[str | int, ...], dict[str, Value]]]:
    if isinstance(value, dict):
        # Only hooks, which are items of a list, name their shell. Elsewhere "bash" is a tool.
        names = PROGRAM_KEYS if keys and isinstance(keys[-1], int) else PROGRAM_KEYS[:1]
        if keys and any(isinstance(value.get(name), str | list) for name in names):
            yield keys, value
        for key, inner in value.items():
            yield from _holders(inner, (*keys, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _holders(inner, (*keys, index))


def _command_line(holder: dict[str, Value]) -> str:
    hidden = masked_value(holder)
    programs = (_words(hidden[key]) for key in PROGRAM_KEYS if key in hidden)
    return mask(f"{' or '.join(dict.fromkeys(programs))} {_words(hidden.get('args', ''))}".strip())


def _words(value: Value) -> str:
    if not isinstance(value, list):
        return str(value)
    return " ".join(f'"{word}"' if " " in word else word for word in map(str, value))
