"""The keys of a file in `programs/`, and loading one.

Strings are Jinja templates. All of them may use `url` (the mock model), `key`, `home`, `project`
and `start`, which are absolute. `environment` may also use `cache`, a folder that outlives a run.
"""

from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from conformance.errors import HarnessError

PROGRAMS = Path(__file__).parent / "programs"
INSTALLED = (Path(__file__).parent.parent / ".tools" / "agents").resolve()


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Package(_Keys):
    """A pinned package in one of the registries."""

    registry: Literal["npm", "pypi", "conda-forge"]
    name: str
    version: str


class ToolCall(_Keys):
    """One tool call of an action.

    Beside the action's fields, it may use `location` (the absolute `path`), `task` (a subagent's
    prompt), `previous` (the last tool result) and `context` (all that the model has been sent).
    """

    tool: str
    arguments: dict[str, JsonValue] | str = {}
    namespace: str = ""


class Terminal(_Keys):
    """A run on a terminal. Once the screen shows the text `ready`, the user `types` a line."""

    ready: str = ""
    types: str = ""


class SlashCommand(_Keys):
    """How to start a command, given its `name` and `arguments`."""

    args: list[str]
    words: bool = False  # whether each word of the arguments follows as an argument of its own
    terminal: Terminal | None = None


class Asking(_Keys):
    """What differs in a run that refuses all for which the program would ask the user."""

    args: list[str] | None = None
    home: dict[str, JsonValue] = {}


class Program(_Keys):
    """All that the harness knows of one vendor's program."""

    name: str
    package: Package
    is_outdated: bool = False  # the profile describes a later release, so there are no verdicts
    needs: list[Literal["node", "ripgrep"]] = ["node"]
    executable: str  # relative to the folder that the package is installed in
    protocol: Literal["anthropic", "responses", "chat", "gemini"]
    environment: dict[str, str] = {}
    home: dict[str, JsonValue] = {}  # files for the scratch home; all but text is written as JSON
    accepts_subagents: Literal["gemini"] | None = None
    setup: list[list[str]] = []  # arguments of runs that come before the real one
    args: list[str]  # may use `prompt`, and `servers`, which the actions call
    asking: Asking | None = None  # only for a program that takes permissions from files
    command: SlashCommand | None = None
    subagent_end: ToolCall | None = None  # what a subagent has to call in place of last words
    only_skill_names: bool = False  # whether the model is offered skills without descriptions
    tries_in_a_subfolder: int = 1  # for a program that finds the root's skills only at times
    mount_points: tuple[str, ...] = ()  # empty folders to make where it starts
    general_subagent: str = ""  # a built-in one that has all the tools
    edits: list[ToolCall] = []  # calls that change notes.txt and book.ipynb in `folder`
    attach: str = ""  # the argument that sends the file at `location`, if there is no tool to read
    actions: dict[
        Literal["read", "search", "shell", "write", "fetch", "mcp", "skill", "subagent"],
        list[ToolCall],
    ] = {}

    @property
    def folder(self) -> Path:
        """The folder that the package is installed in."""
        return INSTALLED / self.name


def program_names() -> list[str]:
    """List the programs that have a file."""
    return sorted(file.stem for file in PROGRAMS.glob("*.yaml"))


def load_program(name: str) -> Program:
    """Read and check a program's file."""
    if name not in program_names():
        raise HarnessError(f'there is no program "{name}"; use {", ".join(program_names())}')
    file = PROGRAMS / f"{name}.yaml"
    try:
        return Program(name=name, **yaml.safe_load(file.read_bytes()))
    except (ValidationError, yaml.YAMLError) as error:
        raise HarnessError(f"{file}: {error}") from error
