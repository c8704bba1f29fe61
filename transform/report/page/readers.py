"""Which agents a file is for, going by the paths in their profiles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import translate

from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentKind, Profile
from transform.providers.profiles import Profiles
from transform.providers.settings import KINDS
from transform.sync.plan import Plan
from transform.sync.target import TargetFolders

_ANY_PROJECT = r"(?:[^./][^/]*/)*"
"""A project is the top folder, or one below it that is not hidden."""
_NOTHING = "(?!)"


def find_readers(plan: Plan, agents: Iterable[str]) -> dict[str, list[str]]:
    """An agent that has its own copy of a source does not count for the copies of others."""
    profiles = Profiles.of(TargetFolders(plan.target, is_home=plan.is_home).checkout)
    sources_by_path: dict[str, set[str]] = defaultdict(set)
    for change in plan.changes:
        sources_by_path[change.place.path].update(change.origin.sources)

    recipients = {agent for job in plan.jobs for agent in job.recipients}
    readers = defaultdict(list)
    for agent in agents:
        shared_file = profiles.shared_file if agent in recipients else ""
        own = _any_of(_own_patterns(profiles[agent], shared_file))
        borrowed = _any_of(_borrowed_patterns(profiles[agent]))
        own_paths = set(filter(own.match, sources_by_path))
        served = {source for path in own_paths for source in sources_by_path[path]}
        for path, sources in sources_by_path.items():
            has_own_copy = bool(sources) and sources <= served
            if path in own_paths or (borrowed.match(path) and not has_own_copy):
                readers[path].append(agent)
    return readers


def _own_patterns(agent: Profile, shared_file: str) -> Iterator[str]:
    if instructions := agent.instructions:
        names = [*instructions.loaded_paths, *instructions.personal, instructions.copy_to]
        if instructions.imports and not instructions.copy_to:
            names.append(shared_file)  # a conversion writes that import
        for name in filter(None, names):
            yield _ANY_PROJECT + translate(name)
    for kind in DocumentKind:
        if documents := agent.documents(kind):
            yield from _in_folders(documents.own_paths)
    for setting in KINDS:
        for fmt in setting.formats(agent):
            yield from map(translate, [*fmt.own_paths, *fmt.helper_files])
    for value in agent.settings:
        yield translate(value.file)


def _borrowed_patterns(agent: Profile) -> Iterator[str]:
    """Yield the paths of other providers that the agent reads too."""
    for kind in DocumentKind:
        if documents := agent.documents(kind):
            yield from _in_folders(documents.loads)
    for setting in KINDS:
        for fmt in setting.formats(agent):
            yield from map(translate, fmt.loads)


def _in_folders(templates: Iterable[str]) -> Iterator[str]:
    for template in templates:
        folder = path_template(template).folder
        # A plain word such as "skills" counts only at the top.
        above = _ANY_PROJECT if folder.startswith(".") else ""
        yield above + translate(f"{folder}/*")


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or _NOTHING)
