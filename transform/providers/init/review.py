"""Judge one attempt of `init`. Whatever it could not prove stays as it is in the next."""

from collections.abc import Mapping

from transform.core.diagnostics import Diagnostic, Severity
from transform.providers.init.gains import gains
from transform.providers.init.proof import Fault, ViewChange
from transform.providers.init.remedies import Remedies
from transform.providers.init.repeats import repeats
from transform.providers.init.stand_ins import stand_ins
from transform.providers.init.state import InitState
from transform.providers.view.model import AgentView
from transform.providers.view.run import Viewer
from transform.sync.review import Outcome, Review

_AGAIN = Review(is_final=False)
_HANDED_OVER = Diagnostic(
    "the agents' own files are made from AGENTS.md and .agents/",
    'edit those, or carry an edit back with "transform adopt"',
    severity=Severity.NOTE,
    code="gain",
)


def review(
    state: InitState, outcome: Outcome, before: Mapping[str, AgentView], viewer: Viewer
) -> Review:
    """`before` has the view of each agent, and `viewer` gives those of the outcome."""
    lessons = state.lessons
    known = len(lessons)
    remedies = Remedies(state, outcome, before)
    remedies.learn_from_the_plan()
    if len(lessons) > known:
        return _AGAIN
    if outcome.errors:
        return Review()

    renamed = state.output.renamed
    view_changes = [ViewChange(view, viewer.view(view.agent), renamed) for view in before.values()]
    found = [fault for each in view_changes for fault in (*each.faults(), *repeats(each))]
    faults = [fault for fault in found if _counts(fault, state)]
    for remedy in remedies.mildest_first:
        for fault in faults:
            remedy(fault)
        if len(lessons) > known:
            return _AGAIN
    needed = stand_ins(state, view_changes, outcome.changes)
    remedies.learn_from_stand_ins(needed)
    if len(lessons) > known:
        return _AGAIN

    findings = [*lessons.warnings, *_unmended(faults)]
    if state.output.handed_over:
        findings.append(_HANDED_OVER)
    for view_change in view_changes:
        findings += gains(view_change)
    return Review(findings=findings, stand_ins=needed)


def _counts(fault: Fault, state: InitState) -> bool:
    if not fault.is_lost:
        return fault.agent in state.choices.targets  # the files of any other are not ours to tidy
    if not any(state.tree.has(place.path) for place in fault.had):
        return False  # it was generated, and the job reports what it can no longer give
    return fault.line not in state.lines_given_up and state.given_up.isdisjoint(fault.had)


def _unmended(faults: list[Fault]) -> list[Diagnostic]:
    """Return one message for each file that still has a fault. A loss stops the run."""
    found: dict[tuple[str, bool], Diagnostic] = {}
    for fault in faults:
        path = (*fault.had, *fault.has)[0].path
        if fault.is_lost:
            message = Diagnostic(fault.cause, "move that by hand, or write for other agents", path)
        else:
            fix = "remove one of the two"
            message = Diagnostic(fault.cause, fix, path, severity=Severity.WARNING, code="twice")
        found.setdefault((path, fault.is_lost), message)
    return list(found.values())
