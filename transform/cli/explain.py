"""The command `explain`."""

import os
from dataclasses import replace
from typing import Annotated

import typer

import transform
from transform.cli import options
from transform.cli.options import examples
from transform.cli.output import emit, print_diagnostics
from transform.core.diagnostics import Severity

app = typer.Typer()


@app.command(epilog=examples("explain AGENTS.md", "explain agents/critic.md:40"))
def explain(
    file: Annotated[str, typer.Argument(metavar="PATH[:LINE]", help="A target or source file.")],
    target: options.Target = None,
    user: options.User = False,
) -> None:
    """Tell where a text came from, and whether it was edited."""
    from transform.cli.explain_text import explanation_text

    path, line = _split_line_number(file)
    explanation = transform.explain(path, line, target=target, user=user)
    print_diagnostics(replace(error, severity=Severity.WARNING) for error in explanation.obstacles)
    emit(explanation_text(explanation))


def _split_line_number(argument: str) -> tuple[str, int]:
    """Split "PATH:LINE", unless a file has that very name. With no line, the number is 0."""
    path, _, line = argument.rpartition(":")
    if path and line.isdecimal() and not os.path.exists(argument):
        return path, int(line)
    return argument, 0
