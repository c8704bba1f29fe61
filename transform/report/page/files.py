"""Each file that a plan touches: its units, its diff and its rendered view."""

from collections.abc import Iterator, Mapping, Sequence

from transform.core.nodes import Value
from transform.formats.front_matter import Page
from transform.formats.markdown import is_markdown
from transform.report import outline, summary
from transform.report.file_diff import diff_file, file_text
from transform.report.page.flows import FolderLabels
from transform.report.page.payload import SharedTexts
from transform.report.page.previews import Previews
from transform.report.style import Style
from transform.report.values import key_changes
from transform.sync.plan import Action, Change, JobSummary, Plan, Write


def files(
    plan: Plan, style: Style, texts: SharedTexts, readers: Mapping[str, Sequence[str]]
) -> Iterator[Value]:
    """Yield the files. `readers` has, for a path, the agents that load it."""
    writes = {write.path: write for write in summary.content_writes(plan)}
    shown = {write.path for write in summary.writes_to_diff(plan, style)}
    jobs = {job.name: job for job in plan.jobs}

    changes = [change for change in plan.changes if change.action is not Action.UNCHANGED]
    folders = FolderLabels(changes, name_jobs=len({job.source for job in plan.jobs}) > 1)
    changes_by_path: dict[str, list[Change]] = {path: [] for path in writes}
    for change in changes:
        changes_by_path.setdefault(change.place.path, []).append(change)

    def claim_to_be_rendered(path: str) -> tuple[bool, int, str]:
        """The user's own files come first, and then those nearest to the top."""
        is_new = path in writes and writes[path].before is None
        return is_new, path.count("/"), path

    previews = Previews(texts)
    for path in sorted(changes_by_path, key=claim_to_be_rendered):
        own_changes = changes_by_path[path]
        write = writes.get(path)
        file = {
            "path": path,
            "write": write.action if write else None,
            "agents": readers.get(path, ()),
            "units": [_unit(change, jobs.get(change.job)) for change in own_changes],
            "from": folders.sources_of(own_changes),
            "to": folders.target_of(path) if own_changes else None,
        }
        if write and path in shown:
            file |= _content(write, texts, previews)
        elif write:
            file["remark"] = "This report leaves out its diff."
        yield file


def _unit(change: Change, job: JobSummary | None) -> Value:
    unit = {
        "action": change.action,
        "kind": change.place.kind,
        "name": outline.part_name(change),
        "reason": change.reason,
        "rule": change.origin.rule,
        "sources": [job.shown(path) if job else path for path in change.origin.sources],
    }
    if change.conflict_hunks:
        unit["conflict"] = str(change.place)
    elif values := key_changes(change):
        unit["values"] = "\n".join(map(str, values))
    return unit


def _content(write: Write, texts: SharedTexts, previews: Previews) -> dict[str, Value]:
    diff = diff_file(write)
    content: dict[str, Value] = {
        "added": diff.added,
        "removed": diff.removed,
        "remark": diff.remark,
    }

    page = Page.split(file_text(write.after) or "")
    if is_markdown(write.path) and page.text:
        content["preview"] = previews.add(page)

    # Agents' copies of a text differ in their front matter, so a diff is stored in two parts.
    *opening, rest = diff.text.split("\n", page.head.count("\n") + 1)
    content["diff"] = ["".join(f"{line}\n" for line in opening), texts.add(rest)]
    return content
