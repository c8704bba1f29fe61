"""The commands `mappings` and `schema`."""

import json
from typing import Annotated

import typer

import transform
from transform.cli.completion import complete_mappings
from transform.cli.options import examples
from transform.cli.output import emit, emit_table

app = typer.Typer()


@app.command(epilog=examples("mappings", "mappings NAME > mine.yaml"))
def mappings(
    name: Annotated[
        str | None, typer.Argument(help="The one to print.", autocompletion=complete_mappings)
    ] = None,
) -> None:
    """List the built-in mappings, or print one to copy."""
    if name is None:
        emit_table(transform.mappings())
    else:
        emit(transform.mapping_text(name))


@app.command(epilog=examples("schema > mapping.schema.json"))
def schema() -> None:
    """Print the JSON Schema of mapping files, for editors."""
    emit(json.dumps(transform.schema(), indent=2) + "\n")
