"""The commands `search`, `index` and `graduate`."""

import sys
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

import transform
from transform.cli import options
from transform.cli.option_groups import ReportOptions
from transform.cli.options import ListingFormat, comma_separated, examples
from transform.cli.output import emit, has_color, print_diagnostics
from transform.cli.reporting import run_and_report
from transform.report import Format

app = typer.Typer()


class GraduationForm(StrEnum):
    LESSON = "lesson"
    ADR = "adr"


Root = Annotated[
    str | None, Option("--root", "--target", metavar="DIR", help="Default: the project root.")
]
LayoutName = Annotated[
    str, Option(metavar="NAME", help="A built-in layout or a file, instead of those detected.")
]
Everything = Annotated[bool, Option("--all", help="Also cover runtime files and work in progress.")]
Ref = Annotated[str, Option(metavar="COMMIT", help="Search this commit, not the files on disk.")]
Kinds = Annotated[list[str] | None, Option(metavar="K,K", help="Only these folders or types.")]
Statuses = Annotated[list[str] | None, Option(metavar="S,S", help="Only these statuses.")]
Since = Annotated[str, Option(metavar="DATE", help="Only from this day, month or year on.")]
Until = Annotated[str, Option(metavar="DATE", help="Only up to this day, month or year.")]
ByteBudget = Annotated[
    int | None, Option(metavar="BYTES", min=100, help="Leave out the hits that do not fit.")
]


@app.command(epilog=examples("search 'login timeout' --kind issues --since 2026-01"))
def search(
    query: Annotated[list[str], Argument(help='Keywords. A "quoted phrase" must occur.')],
    root: Root = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="The most hits to show.")] = 10,
    format: options.TextOrJson = ListingFormat.TEXT,
    kind: Kinds = None,
    status: Statuses = None,
    since: Since = "",
    until: Until = "",
    budget: ByteBudget = None,
    layout: LayoutName = "",
    everything: Everything = False,
    ref: Ref = "",
) -> None:
    """Find passages in legacy documents, and cite them."""
    from transform.cli.hits import results_text
    from transform.legacy.results import Results

    results = transform.search(
        " ".join(query),
        root=root,
        limit=limit,
        kind=comma_separated(kind),
        status=comma_separated(status),
        since=since,
        until=until,
        layout=layout,
        everything=everything,
        ref=ref,
    )
    print_diagnostics(results.diagnostics)
    as_text = partial(results_text, color=has_color(sys.stdout))
    render = Results.json if format is ListingFormat.JSON else as_text
    emit(render(results.within(budget, render)))


@app.command(epilog=examples("index --root ../old-project"))
def index(
    root: Root = None,
    format: options.TextOrJson = ListingFormat.TEXT,
    layout: LayoutName = "",
    everything: Everything = False,
) -> None:
    """Build the search index ahead, and list what it covers."""
    from transform.cli.hits import index_text

    built = transform.index(root=root, layout=layout, everything=everything)
    print_diagnostics(built.diagnostics)
    emit(built.json() if format is ListingFormat.JSON else index_text(built))


@app.command(epilog=examples("graduate notes/outage.md:12-30 --as lesson --dry-run"))
def graduate(
    source: Annotated[str, Argument(metavar="[COMMIT:]PATH[:LINES]", help="As a search cites it.")],
    form: Annotated[GraduationForm, Option("--as", help="What to make.")] = GraduationForm.LESSON,
    root: Root = None,
    title: Annotated[str, Option(help="Default: the source's title and heading.")] = "",
    to: Annotated[str, Option(metavar="FILE", help="Where to write, from the root.")] = "",
    dry_run: options.DryRun = False,
    format: options.ReportFormat = Format.TEXT,
    show: options.Show = None,
    allow_secrets: options.AllowSecrets = False,
) -> None:
    """Start a lesson or an ADR that quotes and cites old lines."""
    run = partial(
        transform.graduate,
        source,
        form.value,
        target=root,
        title=title,
        to=to,
        allow_secrets=allow_secrets,
    )
    run_and_report(
        run,
        ReportOptions(format, show=show),
        dry_run=dry_run,
        target=root,
        allow_secrets=allow_secrets,
    )
