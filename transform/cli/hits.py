"""Search results and the index's coverage, as text."""

import re

from transform.legacy.results import Hit, Index, Results
from transform.report.terminal import escape_log_commands, escape_unsafe, paint

_TALLIED = 20


def results_text(results: Results, *, color: bool) -> str:
    paragraphs = [_hit(hit, color) for hit in results.hits]
    if results.omitted:
        paragraphs.append(f"{results.omitted} more beyond the budget.\n")
    return escape_log_commands("\n".join(paragraphs)) or "No hits.\n"


def _hit(hit: Hit, color: bool) -> str:
    facts = ", ".join(filter(None, (hit.kind, hit.status, hit.date)))
    lines = [paint(hit.citation, "cyan", color) + paint(facts and f"  ({facts})", "dim", color)]
    if hit.headings:
        lines.append("  " + paint(" > ".join(hit.headings).replace("\n", " "), "bold", color))
    lines += (f"    {line}" for line in re.findall(r"\S.*", _marked(hit, color)))
    return "\n".join(lines) + "\n"


def _marked(hit: Hit, color: bool) -> str:
    pieces, done = [], 0
    for start, end in hit.marks:
        term = paint(hit.snippet[start:end], "yellow", color)
        pieces += [escape_unsafe(hit.snippet[done:start]), term if color else f"«{term}»"]
        done = end
    return "".join(pieces) + escape_unsafe(hit.snippet[done:])


def index_text(index: Index) -> str:
    def tally(counts: dict[str, int]) -> str:
        parts = [f"{name} {count:,}" for name, count in counts.items()]
        if len(parts) > _TALLIED:
            parts[_TALLIED:] = [f"and {len(parts) - _TALLIED:,} more"]
        return ", ".join(parts)

    rows = {
        "Layout": ", ".join(f"{name} in {folder}" for folder, name in index.layouts.items()),
        "Files": f"{index.files:,}, of which {index.updated:,} were read now",
        "Kinds": tally(index.kinds),
        "Statuses": tally(index.statuses),
        "Only with --all": ", ".join(f"{path} ({role})" for path, role in index.left_out.items()),
        "Index": index.location,
    }
    return "".join(f"{f'{name}:':<17}{escape_unsafe(row)}\n" for name, row in rows.items() if row)
