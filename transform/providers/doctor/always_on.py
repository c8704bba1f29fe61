"""Check the text that an agent always has: its size, and files that hide or miss each other."""

from transform.core.diagnostics import Diagnostic
from transform.core.paths import basename, join, parent
from transform.providers.doctor.loading import instruction_files, loaded_files
from transform.providers.doctor.repeats import Repeats
from transform.providers.documents.instruction_text import text_of
from transform.providers.model import AgentConfig
from transform.providers.profile.schema import InstructionFormat
from transform.providers.profile.slots import fill_slots
from transform.providers.read.context import Reading
from transform.providers.values import without_repeats


def check_always_on(
    reading: Reading, config: AgentConfig, projects: list[str], repeats: Repeats
) -> None:
    fmt = reading.profile.instructions
    if fmt is None or not fmt.nested:
        projects = [""]
    sizes: dict[str, int] = {}
    for project in projects:
        loaded = loaded_files(reading.tree, fmt, project)
        rules = [rule for rule in config.documents if rule.is_always_on and rule.project == project]
        paths = without_repeats(loaded + [rule.path for rule in rules])
        repeats.find_in_texts(reading.profile, paths)
        if fmt is None or not loaded:
            continue
        if fmt.first_only:
            _check_hidden(reading, fmt, project)
        if fmt.imports:
            _check_import(reading, fmt, project, loaded)
        sizes[project] = sum(len(reading.tree.read(path).data) for path in loaded)
        _check_size(reading, fmt, _size_from_root(sizes, project), loaded[0])


def _check_hidden(reading: Reading, fmt: InstructionFormat, project: str) -> None:
    first, *hidden = instruction_files(reading.tree, fmt, project)
    shared_file = join(project, reading.profiles.shared_file)
    is_on_purpose = "override" in first.lower()
    if shared_file in hidden and not is_on_purpose:
        cause = f"{reading.profile.name} reads this file instead of {shared_file}"
        fix = 'merge them with "transform init"'
        reading.findings.add(Diagnostic(cause, fix, first, code="unloaded"))


def _check_import(
    reading: Reading, fmt: InstructionFormat, project: str, loaded: list[str]
) -> None:
    tree = reading.tree
    shared = tree.find(join(project, reading.profiles.shared_file))
    if shared is None:
        return
    shared_text = text_of(tree, shared)
    if all(text_of(tree, path) != shared_text for path in loaded):
        cause = f"{reading.profile.name} reads this file, and so not {shared}"
        fix = f"if it should, add the line {fill_slots(fmt.imports, basename(shared))}"
        reading.findings.warn("not-imported", cause, fix, loaded[0])


def _size_from_root(sizes: dict[str, int], folder: str) -> int:
    size = sizes.get(folder, 0)
    if folder:
        size += _size_from_root(sizes, parent(folder))
    return size


def _check_size(reading: Reading, fmt: InstructionFormat, size: int, path: str) -> None:
    if fmt.limit and size > fmt.limit:
        cause = f"{reading.profile.name} loads {fmt.limit:,} of the {size:,} bytes down to here"
        reading.findings.add(Diagnostic(cause, "move text into rules or skills", path, code="size"))
