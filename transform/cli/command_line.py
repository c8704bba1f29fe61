"""Remember the running command, so that messages can name its files and quote it."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import wraps
from typing import Any

import typer

_arguments: ContextVar[Mapping[str, Any]] = ContextVar("arguments")
_context: ContextVar[typer.Context] = ContextVar("context")

_ONLY_FOR_THIS_RUN = frozenset(
    {"format", "output", "show", "dry_run", "strict", "tracked", "watch", "on_conflict", "reset"}
)


def remember_context(context: typer.Context) -> None:
    _context.set(context)


def remembering_arguments(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        _arguments.set(arguments)
        command(**arguments)

    return run


def arguments() -> Mapping[str, Any]:
    return _arguments.get({})


def command_that_writes() -> tuple[str, ...]:
    """Return the words of the command that carries out what the running one plans."""
    context = _context.get()
    name = context.invoked_subcommand or ""
    given = {key: value for key, value in arguments().items() if key not in _ONLY_FOR_THIS_RUN}
    if name != "check" and "on_conflict" not in arguments():
        # It settles no conflict, so "apply" has to, on the same target.
        given = {key: given.get(key) for key in ("target", "user")}
    words = ["transform", name if "on_conflict" in arguments() and name != "plan" else "apply"]
    for parameter in context.command.commands[name].params:  # type: ignore[attr-defined]
        value = given.get(parameter.name)
        if not value:
            continue
        values = value if isinstance(value, list | tuple) else [value]
        if parameter.param_type_name == "argument":
            words += values
        elif value is True:
            words.append(parameter.opts[0])
        else:
            words += [f"{parameter.opts[0]}={each}" for each in values]
    return tuple(words)
