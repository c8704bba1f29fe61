"""Gather rules, skills, commands and subagents. Equal ones of several agents become one."""

from collections.abc import Container
from typing import NamedTuple

from transform.core.paths import basename, join, parent
from transform.providers.init.keys import still_always_on, with_keys_of, with_settings_of
from transform.providers.init.obstacles import obstacle
from transform.providers.init.state import PREFER, InitState, left_alone
from transform.providers.init.versions import (
    Version,
    applies_always,
    covers,
    group_versions,
    only_adds,
)
from transform.providers.losses import short_list
from transform.providers.model import Document
from transform.providers.profile.schema import DocumentKind
from transform.sync.units import Origin, Place, Unit

_DISPENSABLE = frozenset({"__pycache__", ".ds_store", "thumbs.db"})


class Gathered(NamedTuple):
    """A document of the neutral layout, new or old, and the agents' versions that it stands for."""

    source: Version
    served: list[Version]


def gather_documents(state: InitState, shared_rules: Container[str]) -> list[Gathered]:
    """Of the always-on rules, only those in `shared_rules` are added to the neutral layout."""
    gathered = []
    for versions in group_versions(_all_versions(state), state.neutral):
        source = _choose_source(state, versions, shared_rules)
        served = []
        if source is not None:
            gathered.append(_settle(state, source, versions))
            served = gathered[-1].served
        _record_the_rest(state, [each for each in versions if each not in served])
    return gathered


def _record_the_rest(state: InitState, versions: list[Version]) -> None:
    for owner, document in versions:
        if not owner.is_layout and not applies_always(document):  # those are among the instructions
            is_a_skill = document.kind is DocumentKind.SKILL
            state.record_as_own(Place(parent(document.path) if is_a_skill else document.path))


def hand_over(state: InitState, gathered: Gathered, home: str) -> None:
    """`home` is the path of the document in the neutral layout."""
    names = {name for name, _ in gathered.source.document.files}
    for owner, document in gathered.served:
        for name, file in document.files:
            if name not in names:  # it has no rival, so it joins the preferred version
                names.add(name)
                if state.disk.has(join(parent(home), name)):
                    continue
                origin = Origin(state.neutral.file, 0, (join(parent(document.path), name),))
                state.output.units.append(
                    Unit(join(parent(home), name), file.data, origin, mode=file.mode)
                )
        is_unneeded = Place(document.path) in state.lessons.unneeded
        if is_unneeded and (rest := _left_behind(state, document)):
            cause = f"it may need {short_list(rest)}, which cannot move with it"
            state.blocked[Place(document.path)] = left_alone(document.path, cause)
        for path, new_path in _files(document, home).items():
            state.originals[home].append(Place(path))
            state.check_kept(path, [new_path, gathered.source.document.path])
            if not is_unneeded:
                state.hand_over(owner, Place(path), new_path)
            elif not state.is_behind_a_link(path):
                state.output.coverage.mapped.add(path)
                state.remove(path, new_path)


def _files(document: Document, home: str) -> dict[str, str]:
    """Return each file of a document, with its path in the neutral layout."""
    folder = parent(document.path)
    others = {join(folder, name): join(parent(home), name) for name, _ in document.files}
    return {document.path: home, **others}


def _left_behind(state: InitState, document: Document) -> list[str]:
    """Return what a skill's folder holds besides the files that are gathered."""
    if document.kind is not DocumentKind.SKILL:
        return []
    folder = parent(document.path)
    everything = {*state.tree.walk(folder), *state.tree.unlisted(folder)}
    rest = everything - _files(document, "").keys()
    return sorted(path for path in rest if basename(path).lower() not in _DISPENSABLE)


def _all_versions(state: InitState) -> list[Version]:
    versions = [
        Version(state.neutral, each) for each in state.existing.documents if each.has_own_file
    ]
    for config in state.found:
        for document in config.documents:
            is_clear = not document.project or state.choices.scope.includes(document.project)
            is_its_own = (
                document.has_own_file and state.real_path(document.path) not in state.neutral_files
            )
            if is_clear and is_its_own and state.is_free(Place(document.path)):
                versions.append(Version(config.profile, _without_private_files(state, document)))
    return versions


def _without_private_files(state: InitState, skill: Document) -> Document:
    if skill.path in state.private:
        return skill
    folder = parent(skill.path)
    files = [(name, file) for name, file in skill.files if join(folder, name) not in state.private]
    return skill._replace(files=tuple(files))


def _stays(state: InitState, version: Version) -> bool:
    return any(state.stays(Place(path)) for path in _files(version.document, ""))


def _choose_source(
    state: InitState, versions: list[Version], shared_rules: Container[str]
) -> Version | None:
    """Return the version for the neutral layout, or None if all are to stay as they are."""
    public = [each for each in versions if each.document.path not in state.private]
    source = state.preferred([each for each in public if not _stays(state, each)])
    if source is None and versions[0].owner is state.neutral:
        return versions[0]
    if source is None and any(_stays(state, each) for each in versions):
        return None
    is_contested = source is None
    real = [each for each in public if not state.is_from_elsewhere(each.document.path)]
    source = source or max(real, key=lambda each: len(each.document.files), default=None)
    if source is None:
        for version in public:
            state.leave(version.document.path, "is a link to a file of no agent's")
        return None

    document = source.document
    is_new = versions[0].owner is not state.neutral
    if is_new and applies_always(document) and document.path not in shared_rules:
        return None
    if is_new and (found := obstacle(state, source)):
        state.leave(document.path, found.cause, found.fix)
        return None
    rivals = [each for each in public if not covers(source, each, state.neutral)]
    if is_contested and rivals:
        owners = ", ".join(sorted({each.owner.name for each in public}))
        state.leave(document.path, f"differs between {owners}", PREFER)
        return None
    return source


def _settle(state: InitState, source: Version, versions: list[Version]) -> Gathered:
    """Give the neutral layout the source, and find out which of the others it can stand for."""
    is_preferred = source is state.preferred([source])
    is_new = source.owner is not state.neutral
    if is_new and versions[0].owner is state.neutral:
        is_new = _replaces(state, source, versions[0])
        source = source if is_new else versions[0]

    merged = source.document
    served = []
    for version in versions:
        path = version.document.path
        if version.owner is state.neutral or _stays(state, version):
            continue
        if covers(source, version, state.neutral):
            with_its_keys = with_keys_of(merged, version)
            may_add_keys = is_new and path not in state.private
            if with_its_keys != merged and not may_add_keys and not is_preferred:
                state.leave(path, "has other front matter than the shared version", PREFER)
                continue
            merged = with_its_keys if may_add_keys else merged
            if (
                is_preferred
                and not source.document.fields.items() <= version.document.fields.items()
            ):
                state.given_up.add(Place(path))  # it lacks a key, and may act otherwise with that
        elif is_preferred and not _is_a_hand_edit(state, version, source):
            state.give_up(Place(path), source.document.path)
            state.given_up.update(map(Place, _files(version.document, "")))
            if source.owner.name != state.choices.prefer and path not in state.private:
                merged = with_settings_of(merged, version)
        else:
            state.leave(path, "differs from the shared version", PREFER)
            continue
        served.append(version)
        if is_new and source.owner.is_layout:
            merged = still_always_on(merged, version)
    if is_new:
        state.incoming[source.owner.name].documents.append(merged)
    return Gathered(Version(source.owner, merged), served)


def _replaces(state: InitState, source: Version, neutral: Version) -> bool:
    """Take the neutral layout's version out, unless it says all that the preferred one does."""
    says_it_all = covers(neutral, source, state.neutral)
    if says_it_all and with_keys_of(neutral.document, source) == neutral.document:
        return False
    if _is_a_hand_edit(state, neutral, source):
        state.leave(source.document.path, f"lacks lines that were added to {neutral.document.path}")
        return False
    if not covers(source, neutral, state.neutral):
        state.give_up(Place(neutral.document.path), source.document.path)
    state.given_up.add(Place(neutral.document.path))
    names = {name for name, _ in source.document.files}
    rivals = tuple((name, file) for name, file in neutral.document.files if name in names)
    state.output.taken += map(Place, _files(neutral.document._replace(files=rivals), ""))
    return True


def _is_a_hand_edit(state: InitState, version: Version, source: Version) -> bool:
    """Whether someone has added to another tool's output. Only `--prefer` gives that up."""
    return source.owner.name != state.choices.prefer and only_adds(version, source)
