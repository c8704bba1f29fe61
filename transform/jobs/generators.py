"""The generator behind each kind of job. Each is imported only when a job needs it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from transform.core.tree import Tree
from transform.jobs.config import Job
from transform.sync.units import Inputs, Output


class Generator(NamedTuple):
    generate: Callable[[Inputs], Output]
    groups: set[str]
    root: Callable[[Tree], str] = lambda given: ""
    """Finds the folder to read within the source that was given."""


def generator_for(job: Job, target: str) -> Generator:
    if job.provider:
        from transform.providers.convert.run import ConversionJob, convert
        from transform.providers.scope import Scope

        scope = Scope(job.exclude, job.include, job.keep, job.apart)
        return Generator(
            partial(convert, ConversionJob(job.provider, job.to, job.accept, scope)), set()
        )
    if job.port:
        from transform.port.generate import port

        return Generator(partial(port, job.port, job.to[0]), set())
    from transform.mapping import generate, load

    mapping = load.load_mapping(load.locate_mapping(job.mapping, target), target)
    return Generator(
        partial(generate.generate, mapping, job.vars),
        generate.groups(mapping),
        partial(generate.source_root, mapping),
    )
