"""Move what each agent has into the neutral layout, once each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial

from transform.core.paths import join, parent
from transform.providers.convert.context import Conversion
from transform.providers.convert.relink import Linker
from transform.providers.convert.routing import Routes
from transform.providers.convert.run import conversion_units
from transform.providers.discover import project_folders
from transform.providers.documents.instruction_text import without_passage
from transform.providers.documents.skills import folder_name
from transform.providers.init.deduplicate import SeenText, substance, with_keys_of
from transform.providers.init.settings import gather_hooks, gather_ignored, gather_servers
from transform.providers.init.state import InitState, Versions
from transform.providers.init.triggers import trigger
from transform.providers.losses import Losses
from transform.providers.model import AgentConfig, Document
from transform.providers.profile.schema import DocumentKind
from transform.providers.profiles import Profiles
from transform.providers.read import ConfigReader
from transform.sync.units import Inputs, Output, Place

_STARTER = "# Instructions for coding agents\n"


def gather(
    sources: Sequence[str], targets: Collection[str], owned: Collection[str], inputs: Inputs
) -> Output:
    """The files of `targets` move, since they are about to be generated. Others are copied.

    `owned` are the paths that other jobs write.
    """
    tree, profiles, losses = inputs.target, Profiles(inputs.target.root), Losses()
    wanted = [profiles.neutral, *(profiles[name] for name in sources)]
    projects = project_folders(tree, wanted)
    existing, *found = (
        ConfigReader(profile, profiles, tree, inputs.findings, losses).read(projects)
        for profile in wanted
    )
    inputs.findings.raise_errors()

    def conversion(config: AgentConfig) -> Conversion:
        return Conversion(config, [profiles.neutral], profiles, inputs, losses)

    state, seen = (
        InitState(existing, found, targets, owned, inputs),
        defaultdict[str, SeenText](SeenText),
    )
    for text in existing.texts:
        seen[text.folder].add(text.body, text.path)
    _gather_documents(state, seen)
    _gather_texts(state, seen, profiles.shared, conversion)
    gather_servers(state)
    gather_hooks(state)
    gather_ignored(state)
    for config in state.adopted.values():
        state.output.units += conversion_units(conversion(config))
    state.check_homes(_homes(state, profiles.shared))
    losses.report(inputs.findings, tree)
    state.output.trigger = partial(trigger, [*wanted, *(profiles[n] for n in targets)], profiles)
    return state.output


def _homes(state: InitState, shared: str) -> dict[str, list[str]]:
    """Each file of the neutral layout, with the files that it may stand for from now on."""
    homes = defaultdict[str, list[str]](list, {shared: []})
    for config in state.found:
        for text in config.texts:
            homes[join(text.folder, shared)].append(text.path)
        for rule in (document for document in config.documents if document.is_always_on):
            homes[join(rule.folder, shared)].append(rule.path)
    for unit in state.output.units:
        homes[unit.path] += unit.origin.sources
    return homes


def _gather_documents(state: InitState, seen: dict[str, SeenText]) -> None:
    """`seen` is the always-on text of each folder, to which the rules are added."""
    always_on = []
    for versions in _equal_documents(state):
        first = versions[0][1]
        if not first.is_always_on or seen[first.folder].rest_of(first.body) or not first.body:
            versions = _adopt(state, versions)
            always_on += [first] * (first.is_always_on and not first.audience.providers)
        for owner, document in (v for v in versions if v[0] is not state.neutral):
            homes = [version.path for _, version in versions]
            if document.is_always_on:
                homes += seen[document.folder].paths
            state.take(owner, Place(document.path), homes)
            for name, _ in document.files:
                twins = [join(parent(home), name) for home in homes]
                state.take(owner, Place(join(parent(document.path), name)), twins)
    for rule in always_on:
        seen[rule.folder].add(rule.body, rule.path)


def _equal_documents(state: InitState) -> list[Versions[Document]]:
    named: dict[object, Versions[Document]] = defaultdict(list)
    for config in (state.existing, *state.found):
        for document in config.documents:
            if not document.is_on_a_shelf:
                continue
            if config is state.existing:
                named[_identity(document)].append((config.profile, document))
            elif state.is_free(document.path):
                free = state.without_barred_files(document)
                named[_identity(document)].append((config.profile, free))
    groups: dict[object, Versions[Document]] = defaultdict(list)
    for identity, versions in named.items():
        says = {substance(document, profile, state.neutral) for profile, document in versions}
        if len(says) > 1:
            paths = [document.path for _, document in versions]
            cause = f"differs from {', '.join(paths[1:])}, so neither is adopted"
            state.leave(paths, cause, "make them equal or rename one, and run init again")
            state.output.coverage.skipped |= dict.fromkeys(paths, "another has its name")
        else:  # a rule's name means nothing to an agent
            groups[says.pop() if versions[0][1].kind is DocumentKind.RULE else identity] += versions
    return list(groups.values())


def _identity(document: Document) -> object:
    name = folder_name(document) if document.kind is DocumentKind.SKILL else document.name
    return document.kind, document.folder, name.lower().replace("/", "-")


def _adopt(state: InitState, versions: Versions[Document]) -> Versions[Document]:
    """Returns the versions that the neutral one then stands for."""
    (profile, merged), *others = covered = sorted(versions, key=lambda v: v[0] is not state.neutral)
    for owner, other in others:
        combined = with_keys_of(merged, other, owner)
        if profile is not state.neutral:
            merged = combined
        elif combined != merged and owner is not state.neutral:
            cause = f"has other front matter than {merged.path}"
            state.leave([other.path], cause, "carry it over, and delete this file")
            covered.remove((owner, other))
    if profile is not state.neutral:
        state.adopted[profile.name].documents.append(merged)
    return covered


def _gather_texts(
    state: InitState,
    seen: dict[str, SeenText],
    name: str,
    conversion: Callable[[AgentConfig], Conversion],
) -> None:
    """`name` is that of the shared file."""
    tree, added = state.inputs.target, defaultdict[str, dict[str, str]](dict)
    for config in state.found:
        linker = Linker(conversion(config), Routes())
        with_rules = {document.path for document in config.documents}
        for text in (t for t in config.texts if state.is_free(t.path) or t.path in state.ignored):
            shared = join(text.folder, name)
            body = linker.moved(text.body, text.path, shared, [state.neutral])
            new = seen[text.folder].rest_of(body)
            if new and text.path in state.ignored:  # with nothing new, it would be a mere copy
                continue
            if new:
                seen[text.folder].add(new, shared)
                added[shared][text.path] = new
            if text.path not in with_rules:
                state.take(config.profile, Place(text.path), seen[text.folder].paths)
    if not (added[name] or state.existing.coverage.mapped or tree.has(name)):
        state.append(name, _STARTER, ())
    for path, pieces in added.items():
        flattened = _flattened(state, path)
        if pieces or flattened:
            addition, sources = "\n".join(pieces.values()), (*pieces, *flattened)
            state.append(path, addition, sources, gap="\n", without=flattened.values())


def _flattened(state: InitState, path: str) -> dict[str, str]:
    """The rules that a layout's tool copied into a shared file, though they apply only at times."""
    adopted = (config for config in state.adopted.values() if config.profile.is_layout)
    rules = [d for config in adopted for d in config.documents if d.kind is DocumentKind.RULE]
    return {
        rule.path: rule.body
        for text in state.existing.texts
        for rule in rules
        if text.path == path and not rule.is_always_on and rule.body.strip()
        if without_passage(text.body, rule.body) != text.body
    }
