"""The list of a project's kits."""

import json
from collections.abc import Iterator, Sequence

from transform.jobs.kit_status import KitStatus
from transform.report.json import revision_json
from transform.report.terminal import one_line
from transform.report.wording import plural
from transform.sync.plan import SHORT_HASH_LENGTH


def kits_json(statuses: Sequence[KitStatus]) -> str:
    kits = [status._asdict() | {"update": revision_json(status.update)} for status in statuses]
    return json.dumps({"version": 1, "kits": kits}, indent=2) + "\n"


def kits_text(statuses: Sequence[KitStatus]) -> str:
    if not statuses:
        return 'There is no kit here. "transform add" takes one.\n'
    return "\n".join("".join(_lines(status)) for status in statuses)


def _lines(status: KitStatus) -> Iterator[str]:
    yield f"{status.name}\n"
    rows = [("source", status.source), ("takes", ", ".join(status.items))]
    rows.append(("pin", status.commit[:SHORT_HASH_LENGTH] or "none, since it is a folder"))
    rows += [("edited", place) for place in status.edited]
    rows.append(("update", _update(status)))
    for label, text in rows:
        yield f"  {label:6}  {one_line(text)}\n"


def _update(status: KitStatus) -> str:
    if status.error:
        return f"unknown: {status.error}"
    if not status.waiting:
        return "none that changes these items" if status.update else "none"
    move = f", from {status.update}" if status.update else ""
    files = plural(len(status.waiting), "file")
    return f'waits for {files}{move}; run "transform apply --update --job {status.name}"'
