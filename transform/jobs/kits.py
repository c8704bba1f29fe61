"""The jobs that `add` and `remove` record for a kit."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from transform.core.checkout import Checkout
from transform.core.diagnostics import Findings, suggest, user_error
from transform.core.models import validate
from transform.core.names import kebab
from transform.core.nodes import Node, Value
from transform.core.tree import Tree
from transform.jobs.config import IN_THE_SOURCE, Job, read_jobs
from transform.jobs.git_source import GitSource
from transform.jobs.request import NewJob, check_job_name, is_another_source
from transform.jobs.sources import address, open_source, recorded_source
from transform.kits.catalog import KitCatalog
from transform.kits.items import ALL, ItemId, ItemKind, KitSelection
from transform.providers.profiles import Profiles
from transform.providers.values import without_repeats
from transform.sync.target import CONFIG
from transform.sync.workspace import Workspace

_ON_GITHUB = re.compile(r"[A-Za-z0-9][\w-]*/[\w.-]+(?=[@#]|$)")
_PAGE_ON_GITHUB = re.compile(r"(https://github\.com/[^/]+/[^/]+)/tree/([^/]+)/?(.*)")


class Addition(NamedTuple):
    """What to take from one source."""

    source: str
    selection: KitSelection = KitSelection(items=())
    name: str = ""
    commit: str = ""
    mapping: str = ""
    variables: Mapping[str, str] = {}
    allow_secrets: bool = False


def in_full(source: str) -> str:
    """Spell out OWNER/REPO, and the address of a folder's page on GitHub."""
    if page := _PAGE_ON_GITHUB.fullmatch(source):
        return f"{page[1]}@{page[2]}#{page[3]}"
    short = _ON_GITHUB.match(source)
    if short and not os.path.exists(short[0]):
        return f"https://github.com/{source}"
    return source


def job_for(
    addition: Addition, jobs: Mapping[str, Job], workspace: Workspace, *, update: bool = False
) -> tuple[str, NewJob]:
    """Return the job that takes these items, as well as those that it took from there before."""
    given = in_full(addition.source)
    source = recorded_source(given, workspace.folders)
    name = addition.name or _name_for(source, jobs, has_mapping=bool(addition.mapping))
    check_job_name(name)
    old = jobs.get(name)
    if old and (is_another_source(old, source) or bool(old.kit) == bool(addition.mapping)):
        cause = f"the job {name} exists, and reads {old.source}"
        raise user_error(cause, "name the new one with --job", CONFIG)

    keys = old.model_dump(exclude_defaults=True, by_alias=True) if old else {}
    git_source = GitSource.parse(given, os.getcwd())
    if old is None or (git_source and git_source.ref):
        keys |= {"source": source, "remote": ""}
    if keys["source"] != source:
        given = ""  # the job stays at its own ref
    if addition.allow_secrets:
        keys["allow_secrets"] = True
    if addition.mapping:
        keys["mapping"] = IN_THE_SOURCE + addition.mapping
        keys["vars"] = {**keys.get("vars", {}), **addition.variables}
        return name, NewJob(_job(keys), given, addition.commit)

    items, without, rename = addition.selection
    keys["kit"] = without_repeats([*keys.get("kit", ()), *items]) or (ALL,)
    keys["without"] = [each for each in keys.get("without", ()) if each not in items]
    if without or rename:
        new = NewJob(_job(keys), given, addition.commit)
        catalog = open_catalog(name, new, workspace, update=update)
        keys["without"] = without_repeats([*keys["without"], *_ids(without, catalog)])
        renamed = dict(zip(_ids(rename, catalog), rename.values(), strict=True))
        keys["rename"] = keys.get("rename", {}) | renamed
    return name, NewJob(_job(keys), given, addition.commit)


def without_items(name: str, items: Iterable[str], workspace: Workspace) -> NewJob:
    """Return a kit's job without these items, which go by their names there or here."""
    jobs = read_jobs(workspace)
    if name not in jobs:
        raise user_error(f'there is no job "{name}"', suggest(name, jobs), CONFIG)
    job = jobs[name]
    if not job.kit:
        raise user_error(f"the job {name} has no items to name", "remove it as a whole", CONFIG)
    ids = []
    for text in items:
        named = [each for each in job.kit if text in (each, each.partition("/")[2])]
        for old, new in job.rename.items():
            if text in (new, f"{old.partition('/')[0]}/{new}"):
                named = [old]
        if len(named) != 1:
            catalog = open_catalog(name, NewJob(job), workspace)
            named = _ids([text], catalog)
            taken = [str(offer.id) for offer in catalog.select(job.selection, Findings())]
            if named[0] not in (*taken, *job.without):
                raise user_error(f'{name} does not take "{named[0]}"', 'see "transform kits"')
        ids += named
    remaining = tuple(each for each in job.kit if each not in ids)
    without = job.without
    if not remaining or KitSelection(remaining).has_a_wildcard:
        without = without_repeats([*without, *ids])
    rename = {old: new for old, new in job.rename.items() if old not in ids}
    changes = {"kit": remaining or job.kit, "without": without, "rename": rename}
    return NewJob(job.model_copy(update=changes))


def open_catalog(
    name: str, new: NewJob, workspace: Workspace, *, update: bool = False
) -> KitCatalog:
    source = open_source(
        name, new.job, workspace, update=update, given=new.given, commit=new.commit
    )
    if not os.path.isdir(source.folder):
        raise user_error("the source is not a folder", "fix the path", source.label)
    checkout = Checkout(source.folder, exported=source.exported)
    tree = Tree(source.folder, label=source.label, checkout=checkout)
    return KitCatalog(tree, Profiles(workspace.folders.root))


def _ids(texts: Iterable[str], catalog: KitCatalog) -> list[str]:
    """Return the id of each item, which may also be given by its name alone."""
    ids = []
    for text in texts:
        item = ItemId.parse(text)
        candidates = [item] if item else [ItemId(kind, text) for kind in ItemKind]
        found = [str(each) for each in candidates if catalog.find(each)]
        if not found:
            known = [str(offer.id) if item else offer.id.name for offer in catalog.all()]
            raise user_error(f'the kit has no item "{text}"', suggest(text, known))
        if len(found) > 1:
            raise user_error(f'several items are named "{text}"', f"write {' or '.join(found)}")
        ids += found
    return ids


def _job(keys: dict[str, Value]) -> Job:
    return validate(Job, keys, Node(keys, start=0, end=0), "")


def _name_for(source: str, jobs: Mapping[str, Job], *, has_mapping: bool) -> str:
    """Return the name of the job that has this source, or else one made of its address."""
    for name, job in jobs.items():
        if job.is_added and bool(job.mapping) == has_mapping and not is_another_source(job, source):
            return name
    url, _, folder = address(source).partition("#")
    is_remote = ":" in source and not source.startswith("file:")
    parts = url.split("/")[1:][-2:] if is_remote else url.split("/")[-1:]
    words = "-".join([*parts, folder.rpartition("/")[2]])
    return kebab(words.lower())[:64].rstrip("-") or "kit"
