"""The command `render`."""

from typing import Annotated

import typer

import transform
from transform.cli import options
from transform.cli.options import examples, parse_assignments
from transform.cli.output import emit

app = typer.Typer()


@app.command(epilog=examples("render prompts/add-login.md > prompt.txt"))
def render(
    file: Annotated[str, typer.Argument(help="A Markdown prompt, or a .j2 template.")],
    root: options.Target = None,
    template: Annotated[
        str | None, typer.Option(metavar="FILE", help="A .j2 file that makes the context.")
    ] = None,
    var: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="Set a variable of the template.")
    ] = None,
    allow_secrets: Annotated[
        bool, typer.Option("--allow-secrets", help="Include literal credentials.")
    ] = False,
) -> None:
    """Print a prompt with its context region filled from the project."""
    prompt = transform.render(
        file,
        root=root,
        template=template,
        vars=parse_assignments(var, "--var"),
        allow_secrets=allow_secrets,
    )
    emit(prompt)
