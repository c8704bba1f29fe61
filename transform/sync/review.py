"""How a generator that runs ahead of a job judges what the two have planned together."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic
from transform.core.tree import Tree
from transform.sync.plan import Change
from transform.sync.units import Place


class Outcome(NamedTuple):
    target: Tree
    """The target as it would be afterwards."""
    changes: Sequence[Change]
    """Those of the job."""
    errors: Sequence[Diagnostic]


class Review(NamedTuple):
    is_final: bool = True
    """False if the generator has learnt something, and wants the run to be planned again."""
    findings: Sequence[Diagnostic] = ()
    stand_ins: Mapping[Place, tuple[str, ...]] = {}
    """The job's units that stand for something that was taken, with the agents that had it."""
