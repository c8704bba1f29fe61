"""The generator behind each kind of job. Each is imported only when a job needs it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.tree import Tree
from transform.jobs.config import IN_THE_SOURCE, Job
from transform.sync.units import Inputs, Output


class Generator(NamedTuple):
    generate: Callable[[Inputs], Output]
    groups: set[str]
    root: Callable[[Tree], str] = lambda given: ""
    """Finds the folder to read within the source that was given."""
    is_in_place: bool = False
    """Whether it moves or edits the target's own files. No job then records it."""
    variables: Mapping[str, str] = {}
    """Those that it has settled, which the job records so that every later run agrees."""


def generator_for(name: str, job: Job, target: str, source: str) -> Generator:
    """`target` and `source` are folders."""
    if job.kit:
        from transform.kits.generate import take_kit

        return Generator(partial(take_kit, name, job.selection, job.accept), set())
    if job.provider:
        from transform.providers.convert.run import ConversionJob, convert
        from transform.providers.scope import Scope

        scope = Scope(job.exclude, job.include, job.keep, job.apart)
        conversion = ConversionJob(job.provider, job.to, job.accept, scope, kits_only=job.kits_only)
        return Generator(partial(convert, conversion), set())
    if job.port:
        from transform.port.generate import port

        return Generator(partial(port, job.port, job.to[0]), set())
    from transform.mapping import generate, load, variables

    if job.is_added:
        mapping = load.load_from_source(job.mapping.removeprefix(IN_THE_SOURCE), source)
        if mapping.is_in_place or any(rule.value.write == "edit" for rule in mapping.rules):
            cause = "would move or edit files of the project, which a source's mapping may not"
            raise user_error(cause, "copy it in, read it and apply it", mapping.settings.file)
    else:
        mapping = load.load_mapping(load.locate_mapping(job.mapping, target), target)
    values = variables.variables_to_record(mapping, job.vars)
    return Generator(
        partial(generate.generate, mapping, values),
        generate.groups(mapping),
        partial(generate.source_root, mapping),
        mapping.is_in_place,
        values,
    )
