"""Check the text that an agent always has: its size, and files that hide or miss each other."""

from transform.core.diagnostics import Diagnostic, Findings
from transform.core.paths import basename, join
from transform.core.tree import Tree
from transform.providers.doctor.repeats import Repeats
from transform.providers.documents.instruction_text import text_of, without_copies
from transform.providers.profile.schema import InstructionFormat
from transform.providers.profile.slots import fill_slots
from transform.providers.read.context import Reading
from transform.providers.view.instructions import bytes_down_to
from transform.providers.view.model import AgentView, LoadedText


def check_always_on(
    reading: Reading, view: AgentView, projects: list[str], repeats: Repeats
) -> None:
    fmt = view.agent.instructions
    for project in projects:
        texts = [text for text in view.texts if text.folder == project]
        rules = [rule for rule in view.documents if rule.is_always_on and rule.project == project]
        paths = [text.path for text in texts] + [rule.path for rule in rules]
        repeats.find_in_texts(view.agent, paths)
        if fmt is None or not texts:
            continue
        shared = reading.tree.find(join(project, reading.profiles.shared_file))
        if shared is not None and not _has_the_text(reading.tree, paths, shared, reading.findings):
            _report_missed(reading, fmt, shared, texts[0])
        size = bytes_down_to(view, project)
        if fmt.limit and size > fmt.limit:
            cause = f"{view.agent.name} loads {fmt.limit:,} of the {size:,} bytes down to here"
            fix = "move text into rules or skills"
            reading.findings.add(Diagnostic(cause, fix, texts[0].path, code="size"))


def _has_the_text(tree: Tree, paths: list[str], shared: str, findings: Findings) -> bool:
    """Whether one of these files is the shared file, says the same, or holds a copy of it."""
    for path in paths:
        text = text_of(tree, path)
        with findings.collecting(path):
            if text == text_of(tree, shared) or without_copies(path, text) != text:
                return True
    return False


def _report_missed(reading: Reading, fmt: InstructionFormat, shared: str, read: LoadedText) -> None:
    agent = reading.profile.name
    if fmt.first_only and "override" not in read.path.lower():  # that name says it is on purpose
        cause = f"{agent} reads this file instead of {shared}"
        fix = 'merge them with "transform init"'
        reading.findings.add(Diagnostic(cause, fix, read.path, code="unloaded"))
    elif fmt.is_apart_from(basename(shared)):
        if read.path in reading.scope.apart:
            return
        fix = f"if it should, add the line {fill_slots(fmt.imports, basename(shared))}"
        if fmt.copy_to:
            fix = 'if it should, run "transform init"'
        cause = f"{agent} reads this file, and so not {shared}"
        reading.findings.warn("not-imported", cause, fix, read.path)
