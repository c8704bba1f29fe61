"""Convert one agent's files for others."""

from collections.abc import Iterable
from typing import Unpack

from transform.api.running import locate, run_request
from transform.api.sync import Options, make_request
from transform.core.diagnostics import user_error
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
    request = make_request(job_name(provider), {"from": provider, "to": names(to)}, options)
    command = f"convert {request.name}"
    if strict and (plan := run_request(folders, request, command, dry_run=True)).losses:
        return plan
    return run_request(folders, request, command, dry_run=dry_run)


def job_name(provider: str) -> str:
    return f"convert-{provider}"


def names(given: str | Iterable[str]) -> list[str]:
    entries = [given] if isinstance(given, str) else given
    found = [name.strip().lower() for entry in entries for name in entry.split(",") if name.strip()]
    if not found:
        raise user_error("no provider is named", 'choose from "transform providers"')
    return list(dict.fromkeys(found))
