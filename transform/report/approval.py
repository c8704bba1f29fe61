"""The changes in other people's code that an update may not make until somebody has seen them."""

from collections.abc import Iterator
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.files import File
from transform.core.nodes import Value
from transform.core.paths import suffix
from transform.core.secrets import mask
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.report.commands import new_commands_of
from transform.report.file_diff import file_text
from transform.report.values import key_changes
from transform.sync.plan import Action, Change, Plan, Write
from transform.sync.units import KEYED, digest

_ID_LENGTH = 8
# Anything else may be run by some interpreter, or tell one what to run.
_INERT = ".gif", ".ico", ".jpeg", ".jpg", ".otf", ".pdf", ".png", ".ttf", ".webp", ".woff", ".woff2"
_LIMITS = "tools", "disallowedTools", "readonly"
"""The keys of front matter that keep a subagent from doing more."""
_GRANTS = "allowed-tools", "permissionMode", "mcpServers", "hooks"
"""The keys of front matter that let an agent do more without asking."""


class Risk(NamedTuple):
    where: str
    what: str
    content: bytes


def risks(plan: Plan) -> list[Risk]:
    """Return each server, hook, permission and program that is new or changed."""
    changes = [change for job in plan.jobs for change in job.unreviewed]
    if not changes:
        return []
    writes = {write.path: write for write in plan.writes}
    found: list[Risk] = []
    for change in changes:
        if write := writes.get(change.place.path):
            found += _risks_of(change, write)
    return list(dict.fromkeys(found))


def approval_id(found: list[Risk]) -> str:
    """Return an id for just these changes, so that approving them lets no later one through."""
    return digest(repr(sorted(found)).encode())[:_ID_LENGTH]


def _risks_of(change: Change, write: Write) -> Iterator[Risk]:
    path, after = write.path, write.after
    verb = "is new" if change.action is Action.CREATE else "changes"
    if change.place.kind in KEYED:  # one that goes may be a deny rule, or a hook that guards
        details = "; ".join(map(str, key_changes(change))) or f"{change.place.label} {verb}"
        content = repr(change.values or after).encode()
        yield Risk(path, details, content)
    elif after is None:
        return
    elif after.executable:
        yield Risk(path, f"is executable, and {verb}", after.data)
    elif markdown.is_markdown(path):
        yield from _risks_in_a_prompt(write)
    elif suffix(path) not in _INERT:
        yield Risk(path, verb, after.data)


def _risks_in_a_prompt(write: Write) -> Iterator[Risk]:
    for command in new_commands_of(write):
        yield Risk(write.path, f"runs {command.text}", b"")
    before, after = _front_matter(write.before), _front_matter(write.after)
    keys = [key for key in _GRANTS if key in after]
    keys += [key for key in _LIMITS if key in before]
    for key in keys:
        if after.get(key) != before.get(key):
            what = f"sets {key} to {after[key]}" if key in after else f"drops {key}"
            yield Risk(write.path, mask(what), what.encode())


def _front_matter(file: File | None) -> dict[str, Value]:
    page = Page.split(file_text(file) or "")
    try:
        return dict(page.meta())
    except TransformError:  # an agent's parser may accept what ours refuses
        return {key: page.head for key in _GRANTS if key in page.head}
