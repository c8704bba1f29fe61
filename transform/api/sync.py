"""Preview, apply and check mappings and recorded jobs."""

import os
from collections.abc import Iterable, Mapping
from typing import TypedDict, Unpack

from transform.api.arguments import Names, as_fail_on, as_tuple
from transform.api.running import run_request
from transform.api.target import StrPath, locate
from transform.core.paths import relative, safe_path
from transform.jobs.request import Request
from transform.sync.plan import OnConflict, Plan
from transform.sync.planning.job_state import Policy
from transform.sync.target import TargetFolders


class Options(TypedDict, total=False):
    """The command line's options. Relative paths start at the working directory."""

    source: StrPath | None
    target: StrPath | None
    user: bool
    """Take the home folder for the target, with ~/.agents/ and each agent's own home."""
    vars: Mapping[str, str]
    only: Iterable[str]
    job: str | None
    once: bool
    on_conflict: OnConflict | str
    update: bool
    approve: str | bool
    """The id of the changes in a kit's code that were seen, or True to let any through."""
    repoint: bool
    """Let `source` replace the one that the job has."""
    allow_secrets: bool
    reset: Iterable[str]
    """Files, relative to the target, whose hand edits are to be discarded."""
    tracked: bool
    """Also count it as work to do if git does not track a generated file."""
    fail_on: Names
    """Write nothing, and fail, if there is any of these: unmapped, unresolved or loss."""


def plan(mapping: StrPath | None = None, **options: Unpack[Options]) -> Plan:
    """Return what `apply` would do. With no mapping, that covers every recorded job."""
    return apply(mapping, dry_run=True, **options)


def apply(
    mapping: StrPath | None = None, *, dry_run: bool = False, **options: Unpack[Options]
) -> Plan:
    """Carry out the plan, and record the job.

    Raises `ConflictError` if a conflict stops it, and `FailOnError` if `fail_on` does.
    """
    folders = locate(options.get("target"), user=options.get("user", False))
    return apply_in(folders, mapping, options, dry_run=dry_run)


def apply_in(
    folders: TargetFolders, mapping: StrPath | None, options: Options, *, dry_run: bool
) -> Plan:
    if mapping:
        name, definition = _define(os.fspath(mapping), folders)
        request = make_request(name, definition, options)
    else:
        request = make_request("", {}, options)
    return run_request(folders, request, f"apply {request.name}".strip(), dry_run=dry_run)


def check(
    mapping: StrPath | None = None, *, strict: bool = False, **options: Unpack[Options]
) -> bool:
    """Whether the target is in sync. `plan` tells what differs."""
    return plan(mapping, **options).is_clean(strict=strict)


def make_request(name: str, definition: Mapping[str, object], options: Options) -> Request:
    only = frozenset(as_tuple(options.get("only", ())))
    policy = Policy(
        OnConflict(options.get("on_conflict", OnConflict.STOP)),
        partial=bool(only),
        reset=frozenset(map(safe_path, as_tuple(options.get("reset", ())))),
    )
    return Request(
        options.get("job") or name,
        definition=definition,
        source=os.fspath(options.get("source") or ""),
        variables=options.get("vars", {}),
        only=only,
        once=options.get("once", False),
        update=options.get("update", False),
        approve=options.get("approve", False),
        repoint=options.get("repoint", False),
        allow_secrets=options.get("allow_secrets", False),
        tracked=options.get("tracked", False),
        fail_on=as_fail_on(options.get("fail_on", ())),
        policy=policy,
    )


def _define(mapping: str, folders: TargetFolders) -> tuple[str, dict[str, object]]:
    """Return a mapping's name, and how transform.yaml refers to it."""
    from transform.mapping.load import built_in_names, load_mapping, locate_mapping

    if mapping in built_in_names():
        return mapping, {"mapping": mapping}
    location = locate_mapping(mapping, os.getcwd())
    name = load_mapping(location, folders.root).settings.value.name
    return name, {"mapping": relative(location, folders.root)}
