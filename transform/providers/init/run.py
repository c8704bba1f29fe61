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
from transform.providers.init.deduplicate import Said, substance, with_keys_of
from transform.providers.init.settings import gather_hooks, gather_ignored, gather_servers
from transform.providers.init.state import Haul, Versions
from transform.providers.init.triggers import trigger
from transform.providers.losses import Losses
from transform.providers.model import Document, Setup
from transform.providers.profile.load import Profiles
from transform.providers.profile.schema import Kind
from transform.providers.read import Reader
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
        Reader(profile, profiles, tree, inputs.findings, losses).read(projects)
        for profile in wanted
    )
    inputs.findings.raise_errors()

    def conversion(setup: Setup) -> Conversion:
        return Conversion(setup, [profiles.neutral], profiles, inputs, losses)

    haul, said = Haul(existing, found, targets, owned, inputs), defaultdict[str, Said](Said)
    for text in existing.texts:
        said[text.folder].add(text.body, text.path)
    _gather_documents(haul, said)
    _gather_texts(haul, said, profiles.shared, conversion)
    gather_servers(haul)
    gather_hooks(haul)
    gather_ignored(haul)
    for setup in haul.adopted.values():
        haul.output.units += conversion_units(conversion(setup))
    haul.check_homes(_homes(haul, profiles.shared))
    losses.report(inputs.findings, tree)
    haul.output.trigger = partial(trigger, [*wanted, *(profiles[n] for n in targets)], profiles)
    return haul.output


def _homes(haul: Haul, shared: str) -> dict[str, list[str]]:
    """Each file of the neutral layout, with the files that it may stand for from now on."""
    homes = defaultdict[str, list[str]](list, {shared: []})
    for setup in haul.found:
        for text in setup.texts:
            homes[join(text.folder, shared)].append(text.path)
        for rule in (document for document in setup.documents if document.is_always_on):
            homes[join(rule.folder, shared)].append(rule.path)
    for unit in haul.output.units:
        homes[unit.path] += unit.origin.sources
    return homes


def _gather_documents(haul: Haul, said: dict[str, Said]) -> None:
    """`said` is the always-on text of each folder, to which the rules are added."""
    always_on = []
    for versions in _equal_documents(haul):
        first = versions[0][1]
        if not first.is_always_on or said[first.folder].rest_of(first.body) or not first.body:
            versions = _adopt(haul, versions)
            always_on += [first] * (first.is_always_on and not first.reach.providers)
        for owner, document in (v for v in versions if v[0] is not haul.neutral):
            homes = [version.path for _, version in versions]
            if document.is_always_on:
                homes += said[document.folder].paths
            haul.take(owner, Place(document.path), homes)
            for name, _ in document.files:
                twins = [join(parent(home), name) for home in homes]
                haul.take(owner, Place(join(parent(document.path), name)), twins)
    for rule in always_on:
        said[rule.folder].add(rule.body, rule.path)


def _equal_documents(haul: Haul) -> list[Versions[Document]]:
    named: dict[object, Versions[Document]] = defaultdict(list)
    for setup in (haul.existing, *haul.found):
        for document in setup.documents:
            if not document.is_on_a_shelf:
                continue
            if setup is haul.existing:
                named[_identity(document)].append((setup.profile, document))
            elif haul.is_free(document.path):
                free = haul.without_barred_files(document)
                named[_identity(document)].append((setup.profile, free))
    groups: dict[object, Versions[Document]] = defaultdict(list)
    for identity, versions in named.items():
        says = {substance(document, profile, haul.neutral) for profile, document in versions}
        if len(says) > 1:
            paths = [document.path for _, document in versions]
            cause = f"differs from {', '.join(paths[1:])}, so neither is adopted"
            haul.leave(paths, cause, "make them equal or rename one, and run init again")
            haul.output.coverage.skipped |= dict.fromkeys(paths, "another has its name")
        else:  # a rule's name means nothing to an agent
            groups[says.pop() if versions[0][1].kind is Kind.RULE else identity] += versions
    return list(groups.values())


def _identity(document: Document) -> object:
    name = folder_name(document) if document.kind is Kind.SKILL else document.name
    return document.kind, document.folder, name.lower().replace("/", "-")


def _adopt(haul: Haul, versions: Versions[Document]) -> Versions[Document]:
    """Returns the versions that the neutral one then stands for."""
    (profile, merged), *others = covered = sorted(versions, key=lambda v: v[0] is not haul.neutral)
    for owner, other in others:
        combined = with_keys_of(merged, other, owner)
        if profile is not haul.neutral:
            merged = combined
        elif combined != merged and owner is not haul.neutral:
            cause = f"has other front matter than {merged.path}"
            haul.leave([other.path], cause, "carry it over, and delete this file")
            covered.remove((owner, other))
    if profile is not haul.neutral:
        haul.adopted[profile.name].documents.append(merged)
    return covered


def _gather_texts(
    haul: Haul, said: dict[str, Said], name: str, conversion: Callable[[Setup], Conversion]
) -> None:
    """`name` is that of the shared file."""
    tree, added = haul.inputs.target, defaultdict[str, dict[str, str]](dict)
    for setup in haul.found:
        linker = Linker(conversion(setup), Routes())
        with_rules = {document.path for document in setup.documents}
        for text in (t for t in setup.texts if haul.is_free(t.path) or t.path in haul.ignored):
            shared = join(text.folder, name)
            body = linker.moved(text.body, text.path, shared, [haul.neutral])
            new = said[text.folder].rest_of(body)
            if new and text.path in haul.ignored:  # with nothing new, it would be a mere copy
                continue
            if new:
                said[text.folder].add(new, shared)
                added[shared][text.path] = new
            if text.path not in with_rules:
                haul.take(setup.profile, Place(text.path), said[text.folder].paths)
    if not (added[name] or haul.existing.coverage.mapped or tree.has(name)):
        haul.append(name, _STARTER, ())
    for path, pieces in added.items():
        flattened = _flattened(haul, path)
        if pieces or flattened:
            addition, sources = "\n".join(pieces.values()), (*pieces, *flattened)
            haul.append(path, addition, sources, gap="\n", without=flattened.values())


def _flattened(haul: Haul, path: str) -> dict[str, str]:
    """The rules that a layout's tool copied into a shared file, though they apply only at times."""
    adopted = (setup for setup in haul.adopted.values() if setup.profile.is_layout)
    rules = [d for setup in adopted for d in setup.documents if d.kind is Kind.RULE]
    return {
        rule.path: rule.body
        for text in haul.existing.texts
        for rule in rules
        if text.path == path and not rule.is_always_on and rule.body.strip()
        if without_passage(text.body, rule.body) != text.body
    }
