"""Check that Epics and their cursors follow the lifecycle, and agree with each other."""

import posixpath
from hashlib import sha256

from transform.core.diagnostics import Findings, suggest
from transform.core.paths import basename
from transform.core.tree import Tree
from transform.formats.text import canonical
from transform.legacy.epic_files import EpicDocument, EpicFiles
from transform.legacy.sites import top_level_sites

_PHASES_BY_STATUS = {"proposed": ("planning",), "active": ("executing", "acceptance")}
_PHASES = _PHASES_BY_STATUS["proposed"] + _PHASES_BY_STATUS["active"]
_CLOSED_STATUSES = ("accepted", "cancelled", "superseded")
_STATUSES = (*_PHASES_BY_STATUS, *_CLOSED_STATUSES)
_UNDECIDED = ("", "pending")
_POLICIES = {
    "item_progression": ("continuous", "per-item", "parallel"),
    "milestone_commit": ("authorized", "manual"),
    "remote_publish": ("each-milestone", "final", "manual"),
}
# Where commits are left to the owner, nothing else may run ahead of them.
_NEEDED_WITH_MANUAL_COMMITS = {"item_progression": "per-item", "remote_publish": "manual"}


def check_epics(tree: Tree, findings: Findings) -> None:
    """Report each Epic and work cursor that breaks a rule of the lifecycle."""
    for site in top_level_sites(tree):
        if not site.layout.epics:
            continue
        files = EpicFiles(tree, site, findings)
        for epic in files.epics:
            _check_epic(files, epic)
        for cursor in files.cursors:
            _check_cursor(files, cursor)


def _check_choice(
    files: EpicFiles, document: EpicDocument, key: str, allowed: tuple[str, ...]
) -> bool:
    """Tell whether a key has one of the allowed values, and report it if not."""
    value = document.keyword(key)
    if value in allowed:
        return True
    if value:
        cause = f'"{key}" cannot be "{document.text(key)}"'
        files.report(document, key, cause, suggest(value, allowed))
    else:
        files.report(document, key, f'has no "{key}"', f"add one of: {', '.join(allowed)}")
    return False


def _check_epic(files: EpicFiles, epic: EpicDocument) -> None:
    if not _check_choice(files, epic, "status", _STATUSES):
        return
    if epic.keyword("status") in _CLOSED_STATUSES:
        _check_closed_epic(files, epic)
    else:
        _check_open_epic(files, epic)


def _check_open_epic(files: EpicFiles, epic: EpicDocument) -> None:
    """Check that the Epic points to a cursor, and the cursor back to it."""
    pointer = epic.text("work")
    if not pointer:
        cause = f"is {epic.keyword('status')}, but points to no cursor"
        files.report(epic, "status", cause, 'add "work"')
        return

    cursor_path = files.resolve(epic, "work")
    if cursor_path is None:
        cause = f'its cursor "{pointer}" does not exist'
        files.report(epic, "work", cause, "restore the cursor, or correct the path")
        return

    cursor = files.read(cursor_path)
    if cursor and files.resolve(cursor, "epic") != epic.path:
        cause = f'its cursor "{pointer}" does not point back to it'
        files.report(epic, "work", cause, 'correct "work" here, or "epic" there')


def _check_closed_epic(files: EpicFiles, epic: EpicDocument) -> None:
    """Check that no work is left of the Epic."""
    status = epic.keyword("status")
    if epic.text("work"):
        files.report(epic, "work", f"is {status}, but still points to work", 'remove "work"')

    name, _ = posixpath.splitext(basename(epic.path))
    for work in files.cursors + files.other_work:
        if work.keyword("epic") == name.lower() or files.resolve(work, "epic") == epic.path:
            cause = f"is left over from {epic.path}, which is {status}"
            files.report(work, "epic", cause, "move what should last into the Epic, and delete it")


def _check_cursor(files: EpicFiles, cursor: EpicDocument) -> None:
    epic = _read_epic_of(files, cursor)
    if epic:
        if epic.keyword("status") in _CLOSED_STATUSES:
            return  # the cursor has been reported as left over
        _check_is_only_cursor(files, cursor, epic)

    if not _check_choice(files, cursor, "phase", _PHASES):
        return
    if epic:
        _check_phase_fits_status(files, cursor, epic)
    _check_policies(files, cursor)
    _check_manual_commits(files, cursor)
    if cursor.keyword("phase") == "planning":
        _check_unapproved(files, cursor)
    else:
        _check_approved(files, cursor, epic)


def _read_epic_of(files: EpicFiles, cursor: EpicDocument) -> EpicDocument | None:
    """Return the Epic that a cursor points to, or report why there is none."""
    if path := files.resolve(cursor, "epic"):
        return files.read(path)
    pointer = cursor.text("epic")
    cause = f'its Epic "{pointer}" does not exist' if pointer else "points to no Epic"
    files.report(cursor, "epic", cause, 'set "epic" to the path of the Epic')
    return None


def _check_is_only_cursor(files: EpicFiles, cursor: EpicDocument, epic: EpicDocument) -> None:
    cursor_of_epic = files.resolve(epic, "work")
    if cursor_of_epic is not None and cursor_of_epic != cursor.path:
        cause = f'its Epic has another cursor, "{epic.text("work")}"'
        files.report(cursor, "epic", cause, "keep one cursor for each Epic")


def _check_phase_fits_status(files: EpicFiles, cursor: EpicDocument, epic: EpicDocument) -> None:
    status = epic.keyword("status")
    if status not in _PHASES_BY_STATUS:
        return  # the check of the Epic has reported it
    phase = cursor.keyword("phase")
    fitting = _PHASES_BY_STATUS[status]
    if phase not in fitting:
        cause = f"is in {phase}, while its Epic is {status}"
        files.report(cursor, "phase", cause, f'correct the status, or set "{fitting[0]}"')


def _check_policies(files: EpicFiles, cursor: EpicDocument) -> None:
    for key, allowed in _POLICIES.items():
        chosen = cursor.keyword(key)
        if chosen not in _UNDECIDED:
            _check_choice(files, cursor, key, allowed)
        elif cursor.keyword("phase") != "planning":
            cause = f'"{key}" is {chosen or "missing"}, though planning is over'
            files.report(cursor, key, cause, f"ask the owner for one of: {', '.join(allowed)}")


def _check_manual_commits(files: EpicFiles, cursor: EpicDocument) -> None:
    if cursor.keyword("milestone_commit") != "manual":
        return
    for key, needed in _NEEDED_WITH_MANUAL_COMMITS.items():
        chosen = cursor.keyword(key)
        if chosen in _POLICIES[key] and chosen != needed:
            cause = f'"{key}: {chosen}" cannot go with "milestone_commit: manual"'
            files.report(cursor, key, cause, f'ask the owner for "{needed}", or for "authorized"')


def _check_unapproved(files: EpicFiles, cursor: EpicDocument) -> None:
    if cursor.keyword("approved_revision") not in _UNDECIDED:
        cause = "holds a revision while still in planning"
        files.report(cursor, "approved_revision", cause, 'write "pending" until it is approved')
    if cursor.text("current_item"):
        files.report(cursor, "current_item", "has a current item in planning", "write null")


def _check_approved(files: EpicFiles, cursor: EpicDocument, epic: EpicDocument | None) -> None:
    key = "approved_revision"
    approved = cursor.keyword(key).removeprefix("sha256:")
    if approved in _UNDECIDED:
        cause = f'"{key}" is {approved or "missing"}, though planning is over'
        files.report(cursor, key, cause, "have the owner approve the Epic, and record its SHA-256")
        return
    if epic is None or epic.keyword("status") != "active":
        return
    if approved not in _possible_revisions(epic.data):
        cause = f"{epic.path} is not the revision that was approved"
        fix = "restore it, or have the owner approve it again and record its new SHA-256"
        files.report(cursor, key, cause, fix)


def _possible_revisions(data: bytes) -> set[str]:
    """Return the hashes that a file may have in any checkout, since git may change line ends."""
    with_lf = canonical(data)
    with_crlf = with_lf.replace(b"\n", b"\r\n")
    return {sha256(form).hexdigest() for form in (data, with_lf, with_crlf)}
