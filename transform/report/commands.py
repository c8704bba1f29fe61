"""The code that a plan would have an agent run: hooks, MCP servers, shell lines and scripts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.nodes import Value
from transform.core.secrets import mask
from transform.formats import markdown, structured
from transform.formats.edits import KeyPath, fingerprint
from transform.formats.front_matter import Page
from transform.formats.hook_keys import PROGRAM_KEYS
from transform.report.file_diff import file_text
from transform.report.summary import content_writes
from transform.report.values import masked_table
from transform.sync.plan import Plan, Write

# Text that does not match is spared the parser. An escape could spell any of the keys.
_MAY_HOLD_A_COMMAND = re.compile("|".join([*PROGRAM_KEYS, r"\\[uUx]"]))

_ENVIRONMENT_KEYS = "env", "environment"

# A prompt has a shell command run, and its output pasted in, with one of these.
_SHELL_SPELLINGS = "!`<x>`", "!{<x>}", "```!\n<x>\n```"
_MAY_HOLD_A_SHELL_SPAN = re.compile(r"!(?:[`{]|(?<=```!))")


class Command(NamedTuple):
    path: str
    keys: KeyPath = ()
    """These keys lead to the command in a settings file, or in front matter."""
    text: str = ""
    """This is the masked command line. It is empty for a file that is itself a program."""

    @property
    def where(self) -> str:
        names = ".".join(key for key in self.keys if isinstance(key, str))
        return f"{self.path} ({names})" if names else self.path


def new_commands(plan: Plan) -> list[Command]:
    """Return the commands that are new, or whose arguments or environment change."""
    return [command for write in content_writes(plan) for command in new_commands_of(write)]


def new_commands_of(write: Write) -> list[Command]:
    is_only_moved = bool(write.moved_from and write.before and write.before.executable)
    if write.after and write.after.executable and not is_only_moved:
        return [Command(write.path)]
    after = _commands_in(write.path, write.after)
    if not after:
        return []
    before = _commands_in(write.path, write.before)
    return [command for identity, command in after.items() if identity not in before]


def _commands_in(path: str, file: File | None) -> dict[str, Command]:
    """Return a file's commands, each under a key that changes whenever the command does."""
    if not (structured.is_structured(path) or markdown.is_markdown(path)):
        return {}
    text = file_text(file)
    if not text:
        return {}

    commands = {}
    try:
        for keys, entry in _entries_with_a_command(_parse_settings(path, text), ()):
            command = Command(path, keys, _command_line(entry))
            commands[command.where + fingerprint(entry)] = command
    except TransformError:
        # An agent's parser may accept what ours refuses, such as a repeated key.
        commands[text] = Command(path, text="(unknown: the file does not parse)")
    for shell_command in _shell_commands(text):
        commands[shell_command] = Command(path, text=mask(shell_command))
    return commands


def _shell_commands(text: str) -> list[str]:
    if not _MAY_HOLD_A_SHELL_SPAN.search(text):
        return []
    # A mapping seldom needs the agents' grammar, which is slow to import.
    from transform.providers.documents.placeholders import find_placeholders
    from transform.providers.profile.schema import Placeholders

    syntax = Placeholders.model_construct(shell=_SHELL_SPELLINGS)
    return [span.value for span in find_placeholders(text, syntax, exists=lambda path: False)]


def _parse_settings(path: str, text: str) -> Value:
    """Parse a settings file, or a page's front matter. Return None if it can hold no command."""
    if structured.is_structured(path):
        return structured.parse(path, text) if _MAY_HOLD_A_COMMAND.search(text) else None
    page = Page.split(text)
    return page.meta() if _MAY_HOLD_A_COMMAND.search(page.head) else None


def _entries_with_a_command(
    value: Value, keys: KeyPath
) -> Iterator[tuple[KeyPath, dict[str, Value]]]:
    if isinstance(value, dict):
        if keys and _names_a_program(value, is_list_item=isinstance(keys[-1], int)):
            yield keys, value
        for key, child in value.items():
            yield from _entries_with_a_command(child, (*keys, key))
    elif isinstance(value, list):
        for index, child in enumerate(value):
            yield from _entries_with_a_command(child, (*keys, index))


def _names_a_program(entry: dict[str, Value], *, is_list_item: bool) -> bool:
    # Only hooks, which are items of a list, name their shell. Elsewhere "bash" is a tool.
    program_keys = PROGRAM_KEYS if is_list_item else ("command",)
    return any(isinstance(entry.get(key), str | list) for key in program_keys)


def _command_line(entry: dict[str, Value]) -> str:
    masked = masked_table(entry)
    programs = []
    for key in PROGRAM_KEYS:
        if key in masked:
            program = _join_words(masked[key])
            if program not in programs:
                programs.append(program)
    arguments = _join_words(masked.get("args", ""))
    # A variable such as NODE_OPTIONS can make a known program run other code.
    variables = []
    for key in _ENVIRONMENT_KEYS:
        if isinstance(masked.get(key), dict):
            variables += [f"{name}={value}" for name, value in masked[key].items()]
    line = f"{' or '.join(programs)} {arguments}".strip()
    return mask(f"{line} (with {_join_words(variables)})" if variables else line)


def _join_words(value: Value) -> str:
    if not isinstance(value, list):
        return str(value)
    words = [str(word) for word in value]
    return " ".join(f'"{word}"' if " " in word else word for word in words)
