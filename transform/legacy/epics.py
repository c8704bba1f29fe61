"""Epics and their work cursors: finding them, and checking that they agree."""

import posixpath
from hashlib import sha256
from typing import NamedTuple

from transform.core.diagnostics import Findings, suggest
from transform.core.paths import basename, join, parent
from transform.core.patterns import pattern
from transform.core.tree import Tree
from transform.formats.front_matter import Meta, Page
from transform.formats.text import canonical, decode
from transform.legacy.layouts import Site, roots

_PHASES = {"proposed": ("planning",), "active": ("executing", "acceptance")}
_TERMINAL = ("accepted", "cancelled", "superseded")
_PENDING = "pending"
_POLICIES = {
    "item_progression": ("continuous", "per-item", "parallel"),
    "milestone_commit": ("authorized", "manual"),
    "remote_publish": ("each-milestone", "final", "manual"),
}
# Where commits are left to the owner, nothing else may run ahead of them.
_WITH_MANUAL_COMMITS = {"item_progression": "per-item", "remote_publish": "manual"}
_OVERVIEWS = ("readme.md", "index.md")


class EpicDocument(NamedTuple):
    path: str
    data: bytes
    page: Page
    meta: Meta

    def text(self, key: str) -> str:
        value = self.meta.get(key)
        return "" if value is None else str(value).strip()

    def word(self, key: str) -> str:
        return self.text(key).lower()


class Project:
    """The Epics, cursors and other work files of one site. Unreadable ones are reported."""

    def __init__(self, tree: Tree, site: Site, findings: Findings) -> None:
        self._tree, self._site, self._findings = tree, site, findings
        self._documents: dict[str, EpicDocument | None] = {}
        work = self._read_all(self._listed(site.layout.work))
        self.cursors = [document for document in work if _is_cursor(document)]
        self.items = [document for document in work if not _is_cursor(document)]
        # A project may keep its Epics elsewhere, and then only the cursors lead there.
        pointed = filter(None, (self.target(cursor, "epic") for cursor in self.cursors))
        self.epics = self._read_all(sorted({*self._listed(site.layout.epics), *pointed}))

    def target(self, document: EpicDocument, key: str) -> str | None:
        """The file that a pointer names, from its own folder or from one of the roots."""
        pointer = document.text(key).replace("\\", "/")
        for start in (parent(document.path), "", self._site.folder):
            path = posixpath.normpath(join(start, pointer))
            if self._tree.has(path, folders=False):
                return self._tree.find(path)
        return None

    def document(self, path: str) -> EpicDocument | None:
        if path not in self._documents:
            self._documents[path] = None
            with self._findings.collecting(self._tree.shown(path)):
                data = self._tree.read(path).data
                page = Page.split(decode(data))
                self._documents[path] = EpicDocument(path, data, page, page.meta())
        return self._documents[path]

    def error(self, document: EpicDocument, key: str, cause: str, fix: str) -> None:
        line = document.page.line_of(key)
        self._findings.error(cause, fix, self._tree.shown(document.path), line)

    def _listed(self, folder: str) -> list[str]:
        found = self._tree.glob(pattern(f"{self._site.path(folder)}/*.md"))
        return [path for path, _ in found if basename(path).lower() not in _OVERVIEWS]

    def _read_all(self, paths: list[str]) -> list[EpicDocument]:
        return list(filter(None, map(self.document, paths)))


def active_epics(tree: Tree, site: Site) -> list[str]:
    return [e.path for e in Project(tree, site, Findings()).epics if e.word("status") == "active"]


def check_epics(tree: Tree, findings: Findings) -> None:
    """Report each Epic and work cursor that breaks a rule of the lifecycle."""
    for site in roots(tree):
        if site.layout.epics:
            project = Project(tree, site, findings)
            for epic in project.epics:
                _check_epic(project, epic)
            for cursor in project.cursors:
                _check_cursor(project, cursor)


def _is_cursor(document: EpicDocument) -> bool:
    named = basename(document.path).lower().startswith("epic-")
    return named or bool(document.text("approved_revision") and document.text("epic"))


def _is_one_of(
    project: Project, document: EpicDocument, key: str, allowed: tuple[str, ...]
) -> bool:
    if not document.text(key):
        project.error(document, key, f'has no "{key}"', f"add one of: {', '.join(allowed)}")
    elif document.word(key) not in allowed:
        cause = f'"{key}" cannot be "{document.text(key)}"'
        project.error(document, key, cause, suggest(document.word(key), allowed))
    return document.word(key) in allowed


def _check_epic(project: Project, epic: EpicDocument) -> None:
    if not _is_one_of(project, epic, "status", (*_PHASES, *_TERMINAL)):
        return
    status, pointer = epic.word("status"), epic.text("work")
    if status in _TERMINAL:
        _check_closed(project, epic)
    elif not pointer:
        project.error(epic, "status", f"is {status}, but points to no cursor", 'add "work"')
    elif (path := project.target(epic, "work")) is None:
        cause = f'its cursor "{pointer}" does not exist'
        project.error(epic, "work", cause, "restore the cursor, or correct the path")
    elif (cursor := project.document(path)) and project.target(cursor, "epic") != epic.path:
        cause = f'its cursor "{pointer}" does not point back to it'
        project.error(epic, "work", cause, 'correct "work" here, or "epic" there')


def _check_closed(project: Project, epic: EpicDocument) -> None:
    status, slug = epic.word("status"), posixpath.splitext(basename(epic.path))[0].lower()
    if epic.text("work"):
        project.error(epic, "work", f"is {status}, but still points to work", 'remove "work"')
    for left in (*project.cursors, *project.items):
        if left.word("epic") == slug or project.target(left, "epic") == epic.path:
            cause = f"is left over from {epic.path}, which is {status}"
            project.error(left, "epic", cause, "move what should last into the Epic, and delete it")


def _check_cursor(project: Project, cursor: EpicDocument) -> None:
    path = project.target(cursor, "epic")
    epic = project.document(path) if path else None
    if path is None:
        pointer = cursor.text("epic")
        cause = f'its Epic "{pointer}" does not exist' if pointer else "points to no Epic"
        project.error(cursor, "epic", cause, 'set "epic" to the path of the Epic')
    elif epic and epic.word("status") in _TERMINAL:
        return  # it is left over, whatever else it says
    elif epic and project.target(epic, "work") not in (None, cursor.path):
        cause = f'its Epic has another cursor, "{epic.text("work")}"'
        project.error(cursor, "epic", cause, "keep one cursor for each Epic")
    if not _is_one_of(project, cursor, "phase", (*_PHASES["proposed"], *_PHASES["active"])):
        return
    phase = cursor.word("phase")
    if epic and phase not in (fitting := _PHASES.get(epic.word("status"), (phase,))):
        cause = f"is in {phase}, while its Epic is {epic.word('status')}"
        project.error(cursor, "phase", cause, f'correct the status, or set "{fitting[0]}"')
    _check_policies(project, cursor)
    if phase == "planning":
        _check_unapproved(project, cursor)
    else:
        _check_approved(project, cursor, epic)


def _check_policies(project: Project, cursor: EpicDocument) -> None:
    for key, allowed in _POLICIES.items():
        if cursor.word(key) not in ("", _PENDING):
            _is_one_of(project, cursor, key, allowed)
        elif cursor.word("phase") != "planning":
            cause = f'"{key}" is {cursor.word(key) or "missing"}, though planning is over'
            project.error(cursor, key, cause, f"ask the owner for one of: {', '.join(allowed)}")
    for key, needed in _WITH_MANUAL_COMMITS.items():
        chosen = cursor.word(key)
        if cursor.word("milestone_commit") == "manual" and needed != chosen in _POLICIES[key]:
            cause = f'"{key}: {chosen}" cannot go with "milestone_commit: manual"'
            project.error(cursor, key, cause, f'ask the owner for "{needed}", or for "authorized"')


def _check_unapproved(project: Project, cursor: EpicDocument) -> None:
    if cursor.word("approved_revision") not in ("", _PENDING):
        cause = "holds a revision while still in planning"
        project.error(cursor, "approved_revision", cause, 'write "pending" until it is approved')
    if cursor.text("current_item"):
        project.error(cursor, "current_item", "has a current item in planning", "write null")


def _check_approved(project: Project, cursor: EpicDocument, epic: EpicDocument | None) -> None:
    key = "approved_revision"
    approved = cursor.word(key).removeprefix("sha256:")
    if approved in ("", _PENDING):
        cause = f'"{key}" is {approved or "missing"}, though planning is over'
        project.error(cursor, key, cause, "have the owner approve the Epic, and record its SHA-256")
    elif epic and epic.word("status") == "active" and approved not in _revisions(epic.data):
        cause = f"{epic.path} is not the revision that was approved"
        fix = "restore it, or have the owner approve it again and record its new SHA-256"
        project.error(cursor, key, cause, fix)


def _revisions(data: bytes) -> set[str]:
    """The file's hash in any checkout, since git may change line ends on the way."""
    plain = canonical(data)
    return {sha256(form).hexdigest() for form in (data, plain, plain.replace(b"\n", b"\r\n"))}
