"""Convert one agent's files for others."""

from collections.abc import Iterable
from typing import Unpack

from transform.api.arguments import as_tuple
from transform.api.running import run_request
from transform.api.sync import Options, make_request
from transform.api.target import locate
from transform.core.diagnostics import user_error
from transform.core.loss_ids import ID_FORM, LossId
from transform.core.patterns import pattern
from transform.jobs.config import conversion_job
from transform.providers.values import as_names, without_repeats
from transform.sync.plan import Plan


def convert(
    provider: str,
    to: str | Iterable[str],
    *,
    dry_run: bool = False,
    strict: bool = False,
    accept: str | Iterable[str] = (),
    exclude: str | Iterable[str] = (),
    include: str | Iterable[str] = (),
    **options: Unpack[Options],
) -> Plan:
    """Write `provider`'s files in the formats of the providers `to`, and record the job.

    With `strict`, a plan that has losses is returned without being applied. `accept` holds the
    ids of losses to agree to, from this run on.
    """
    folders = locate(options.get("target"), user=options.get("user", False))
    provider = provider.strip().lower()
    definition = {"from": provider, "to": provider_names(to)}
    request = make_request(conversion_job(provider), definition, options)
    additions = {"accept": _loss_ids(accept), **scope_keys(exclude, include)}
    request = request._replace(additions=additions)
    command = f"convert {request.name}"
    if strict and not dry_run:
        preview = run_request(folders, request, command, dry_run=True)
        if preview.losses:
            return preview
    return run_request(folders, request, command, dry_run=dry_run)


def scope_keys(
    exclude: str | Iterable[str], include: str | Iterable[str]
) -> dict[str, tuple[str, ...]]:
    """Return these patterns as a job records them."""
    return {
        "exclude": tuple(pattern(text).text for text in as_tuple(exclude)),
        "include": tuple(pattern(text).text for text in as_tuple(include)),
    }


def _loss_ids(given: str | Iterable[str]) -> tuple[str, ...]:
    ids = as_tuple(given)
    for text in ids:
        if LossId.parse(text) is None:
            raise user_error(f'"{text}" is not the id of a loss', ID_FORM)
    return ids


def provider_names(given: str | Iterable[str]) -> list[str]:
    """Return the names in a list, or in text with commas."""
    text = given if isinstance(given, str) else ",".join(given)
    names = without_repeats(name.lower() for name in as_names(text))
    if not names:
        raise user_error("no provider is named", 'choose from "transform providers"')
    return list(names)
