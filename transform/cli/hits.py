"""The results of `search` and `index`, as text."""

from transform.legacy.results import Hit, Index, Results
from transform.report.terminal import escape_log_commands, escape_unsafe, paint
from transform.report.wording import join_nonempty

_MAX_TALLIED = 20
_LABEL_WIDTH = 17


def results_text(results: Results, *, color: bool) -> str:
    paragraphs = [_hit_text(hit, color=color) for hit in results.hits]
    if results.omitted:
        paragraphs.append(f"{results.omitted} more beyond the budget.\n")
    if not paragraphs:
        paragraphs.append("No hits.\n")
    if results.doubt:
        warning = paint(results.doubt.message, "yellow", enabled=color)
        paragraphs.insert(0, f"{warning}\n")
    if results.try_ref:
        paragraphs.append(f"Git has documents that were deleted. Try --ref {results.try_ref}\n")
    return escape_log_commands("\n".join(paragraphs))


def _hit_text(hit: Hit, *, color: bool) -> str:
    title = paint(hit.citation, "cyan", enabled=color)
    facts = join_nonempty(", ", hit.kind, hit.status, hit.date)
    if facts:
        title += paint(f"  ({facts})", "dim", enabled=color)

    lines = [title]
    if hit.headings:
        breadcrumb = " > ".join(hit.headings).replace("\n", " ")
        lines.append("  " + paint(breadcrumb, "bold", enabled=color))
    for line in _highlight_terms(hit, color=color).split("\n"):
        if line.strip():
            lines.append(f"    {line.lstrip()}")
    return "\n".join(lines) + "\n"


def _highlight_terms(hit: Hit, *, color: bool) -> str:
    pieces = []
    position = 0
    for start, end in hit.marks:
        pieces.append(escape_unsafe(hit.snippet[position:start]))
        term = paint(hit.snippet[start:end], "yellow", enabled=color)
        pieces.append(term if color else f"«{term}»")
        position = end
    pieces.append(escape_unsafe(hit.snippet[position:]))
    return "".join(pieces)


def index_text(index: Index) -> str:
    rows = {
        "Layout:": ", ".join(f"{name} in {folder}" for folder, name in index.layouts.items()),
        "Files:": f"{index.files:,}, of which {index.updated:,} were read now",
        "Kinds:": _tally(index.kinds),
        "Statuses:": _tally(index.statuses),
        "Only with --all:": ", ".join(f"{path} ({role})" for path, role in index.left_out.items()),
        "Index:": index.location,
    }
    return "".join(
        f"{label:{_LABEL_WIDTH}}{escape_unsafe(text)}\n" for label, text in rows.items() if text
    )


def _tally(counts: dict[str, int]) -> str:
    entries = [f"{name} {count:,}" for name, count in counts.items()]
    text = ", ".join(entries[:_MAX_TALLIED])
    if len(entries) > _MAX_TALLIED:
        text += f", and {len(entries) - _MAX_TALLIED:,} more"
    return text
