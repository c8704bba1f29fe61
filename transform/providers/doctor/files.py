"""Check single files: whether an agent loads them, and whether their links lead anywhere."""

from itertools import product

from transform.core.codes import DiagnosticCode
from transform.core.diagnostics import Diagnostic
from transform.core.paths import basename, parent
from transform.formats import markdown
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.providers.detect import present
from transform.providers.documents.instruction_text import link_target, text_of
from transform.providers.documents.skills import LONGEST, as_specified, folder_name
from transform.providers.model import AgentConfig, Document
from transform.providers.profile.path_template import PathTemplate, path_template
from transform.providers.profile.schema import DocumentFormat, DocumentKind, Profile
from transform.providers.read.context import Reading
from transform.providers.settings import KINDS
from transform.providers.view.model import AgentView


def _fault(
    reading: Reading, code: DiagnosticCode, cause: str, fix: str, path: str, line: int = 0
) -> None:
    reading.findings.add(Diagnostic(cause, fix, path, line, code=code))


def check_unloaded_files(reading: Reading, view: AgentView) -> None:
    """Report files that the agent never loads, unless its instructions point to them."""
    profile, tree = reading.profile, reading.tree
    instructions = "\n".join(text.text for text in view.texts)

    home = profile.instructions.path if profile.instructions else "its place"
    for path in present(tree, profile.never_loaded):
        if path in reading.coverage.mapped or path in instructions:
            continue
        fix = f"move it to {home}, or point to it from there" if ".md" in path else "remove it"
        _fault(reading, "unloaded", f"{profile.name} never loads this", fix, path)

    left_behind = set(present(tree, profile.left_behind))
    for path in reading.coverage.unmapped:
        if path in left_behind or not markdown.is_markdown(path) or basename(path) in instructions:
            continue
        template = _template_around(profile, path)
        if template is not None:
            fix = f"call it {template.path(basename(path).partition('.')[0])}"
            _fault(reading, "unloaded", "no agent loads a file of this name", fix, path)


def _template_around(profile: Profile, path: str) -> PathTemplate | None:
    for kind in DocumentKind:
        fmt = profile.documents(kind)
        if fmt is None or not fmt.own_paths:
            continue
        template = path_template(fmt.own_paths[0])
        if f"/{template.folder}/" in f"/{path}":
            return template
    return None


def check_settings(reading: Reading, config: AgentConfig) -> None:
    """Report the entries that have no effect."""
    for kind in KINDS:
        for entry, fmt in product(config.settings.get(kind.name, ()), kind.formats(config.profile)):
            if entry.place.path in fmt.own_paths and (cause := kind.fault(entry, fmt)):
                cause = f"{entry.subject} has no effect, since {cause}"
                _fault(reading, "unloaded", cause, "reword or remove it", entry.place.path)


def check_links(reading: Reading, path: str) -> None:
    """Report broken links, and markers that do not pair up."""
    if not markdown.is_markdown(path):
        return
    tree = reading.tree
    text = text_of(tree, path)
    with reading.findings.collecting(path):
        BlockSyntax(path).find(text)
    line = 1
    counted_to = 0
    for link in markdown.links(text):
        goal = link_target(link, path)
        may_be_a_mention = link.is_import and not markdown.is_markdown(goal)
        if may_be_a_mention or goal == "." or goal.startswith(".."):
            continue
        if tree.has(goal) or tree.has(link.path):  # people also write them from the root
            continue
        line += text.count("\n", counted_to, link.start)
        counted_to = link.start
        _fault(reading, "link", f"{link.written} leads nowhere", "correct or remove it", path, line)


def check_document(reading: Reading, document: Document) -> None:
    profile = reading.profile
    fmt = profile.documents(document.kind)
    if fmt is None:
        return
    size = len(document.body)
    if fmt.limit and size > fmt.limit:
        cause = f"has {size:,} characters, and {profile.name} takes {fmt.limit:,}"
        _fault(reading, "size", cause, "shorten or split it", document.path)
    if document.kind is DocumentKind.SKILL:
        _check_skill(reading, document)
    elif markdown.is_markdown(document.path) and (fmt.requires or fmt.header == "lines"):
        _check_required_keys(reading, document.path, fmt)


def _check_required_keys(reading: Reading, path: str, fmt: DocumentFormat) -> None:
    page = Page.split(text_of(reading.tree, path))
    missing = [key for key in fmt.requires if not page.meta().get(key)]
    if missing or not page.head:
        what = " or ".join(missing) or "front matter"
        _fault(
            reading,
            "unloaded",
            f"{reading.profile.name} skips it without {what}",
            "add it",
            path,
            1,
        )


def _check_skill(reading: Reading, skill: Document) -> None:
    path = skill.path
    page = Page(skill.head, "")
    if not skill.description:
        cause = "a skill is not loaded without a description"
        _fault(reading, "unloaded", cause, "add one", path, 1)
    for key, most in LONGEST.items():
        length = len(str(skill.fields.get(key, "")))
        if length > most:
            cause = f"the {key} has {length:,} characters"
            _fault(reading, "size", cause, f"shorten it to {most:,}", path, page.line_of(key))
    shared = reading.profiles.neutral.skills
    if shared and skill.found_at == shared.path:  # many agents load these as they are
        for key in as_specified(skill.fields):
            cause = f'"{key}" holds a list, where the specification of skills wants text'
            reading.findings.warn("skill", cause, "write it as text", path, page.line_of(key))

    with reading.findings.collecting(path):
        valid_name = folder_name(skill)
        if skill.fields.get("name") != valid_name or basename(parent(path)) != valid_name:
            cause = "a skill's name and folder must agree, in lower case with hyphens"
            _fault(reading, "name", cause, f"call both {valid_name}", path, page.line_of("name"))

    if skill.head and not reading.tree.read(path).data.startswith(b"---"):
        cause = "a byte order mark or a blank line hides the front matter from some agents"
        _fault(reading, "unloaded", cause, "save it as UTF-8, starting with ---", path, 1)
