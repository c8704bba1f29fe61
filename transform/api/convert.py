"""Convert one agent's files for others."""

from collections.abc import Iterable
from typing import Unpack

from transform.api.running import locate, run_request
from transform.api.sync import Options, make_request
from transform.core.diagnostics import user_error
from transform.jobs.config import conversion_job
from transform.providers.values import as_names, without_repeats
from transform.sync.plan import Plan


def convert(
    provider: str,
    to: str | Iterable[str],
    *,
    dry_run: bool = False,
    strict: bool = False,
    **options: Unpack[Options],
) -> Plan:
    """Write `provider`'s files in the formats of the providers `to`, and record the job.

    With `strict`, a plan that has losses is returned without being applied.
    """
    folders = locate(options.get("target"))
    provider = provider.strip().lower()
    definition = {"from": provider, "to": provider_names(to)}
    request = make_request(conversion_job(provider), definition, options)
    command = f"convert {request.name}"
    if strict and not dry_run:
        preview = run_request(folders, request, command, dry_run=True)
        if preview.losses:
            return preview
    return run_request(folders, request, command, dry_run=dry_run)


def provider_names(given: str | Iterable[str]) -> list[str]:
    """Return the names in a list, or in text with commas."""
    text = given if isinstance(given, str) else ",".join(given)
    names = without_repeats(name.lower() for name in as_names(text))
    if not names:
        raise user_error("no provider is named", 'choose from "transform providers"')
    return list(names)
