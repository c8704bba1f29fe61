"""Tell what a plan changes for each agent, and hold the result against the jobs' budgets."""

import os
from collections.abc import Iterator
from dataclasses import replace

from transform.core.diagnostics import Diagnostic, Severity, TransformError
from transform.core.paths import ancestors, parent
from transform.core.secrets import mask
from transform.core.tree import Tree
from transform.providers.detect import detect
from transform.providers.profiles import Profiles
from transform.providers.view.comparison import compare_views
from transform.providers.view.run import Viewer
from transform.sync.agents import AgentChange
from transform.sync.plan import Plan, Role
from transform.sync.target import CONFIG, TargetFolders


def compare_agents(plan: Plan) -> tuple[AgentChange, ...]:
    """Compare the agents that the jobs write for, or else all that the target has files of.

    Both sides are taken from the plan, so the result is the same before and after it is applied.
    A file that cannot be read is no error, since the plan stands without it.
    """
    if not os.path.isdir(plan.target):
        return ()
    try:
        return tuple(_compare(plan))
    except TransformError as error:
        return (_unknown("", "All agents", error),)


def _compare(plan: Plan) -> Iterator[AgentChange]:
    folders = TargetFolders(plan.target, is_home=plan.is_home)
    writes = [write for write in plan.writes if write.role is Role.CONTENT]
    locations = [folders.locate(write.path) for write in writes]
    old_files = {location: write.before for location, write in zip(locations, writes, strict=True)}
    new_files = {location: write.after for location, write in zip(locations, writes, strict=True)}
    before = Tree(folders.root, old_files, checkout=folders.checkout)
    after = Tree(folders.root, new_files, checkout=folders.checkout)
    after.share_scans(before)

    profiles = Profiles.of(folders.checkout)
    names = {name for job in plan.jobs for name in job.recipients}
    projects = [] if plan.is_home else {_project_of(write.path) for write in writes}
    if not names:
        # The rest of the target may be huge, and the plan changes nothing there.
        touched = {folder for project in projects for folder in ancestors(project)}
        names = {*detect(before, profiles, among=touched), *detect(after, profiles, among=touched)}
    old_viewer = Viewer(before, profiles, projects)
    new_viewer = Viewer(after, profiles, projects) if writes else old_viewer
    private = {write.path for write in writes if write.private}

    for name in sorted(names):
        agent = profiles[name]
        if agent.is_layout:
            continue
        try:
            new_view = new_viewer.view(agent)  # first, since the run has just parsed its files
            yield compare_views(old_viewer.view(agent), new_view, private)
        except TransformError as error:
            yield _unknown(name, agent.title, error)


def _unknown(name: str, title: str, error: TransformError) -> AgentChange:
    first = error.diagnostics[0]
    return AgentChange(name, title, error=mask(f"{first.location}: {first.cause}"))


def _project_of(path: str) -> str:
    """Return the folder that a file may be configuration for: the one above any hidden folder."""
    above, hidden, _ = f"/{path}".partition("/.")
    return above[1:] if hidden else parent(path)


def with_budgets(plan: Plan) -> Plan:
    """Return the plan with a warning for each agent whose always-on text is over a budget."""
    agents = compare_agents(plan)
    warnings = []
    judged = []
    for agent in agents:
        overruns = list(_overruns(plan, agent))
        for cause in overruns:
            warnings.append(_warning(agent, cause))
        judged.append(agent._replace(limits_passed=(*overruns, *agent.limits_passed)))
    return replace(plan, agents=tuple(judged), diagnostics=(*plan.diagnostics, *warnings))


def _overruns(plan: Plan, agent: AgentChange) -> Iterator[str]:
    for job in plan.jobs:
        if job.budget is None or (job.recipients and agent.name not in job.recipients):
            continue
        if agent.error:
            yield f"cannot be held to the budget of {job.name}"
        elif agent.tokens_after > job.budget:
            yield f"is over the budget of {job.budget:,} tokens in {job.name}"


def _warning(agent: AgentChange, cause: str) -> Diagnostic:
    reason = agent.error or f"it always loads about {agent.tokens_after:,}"
    return Diagnostic(
        f"{agent.name} {cause}: {reason}",
        f'move text into scoped rules or skills; "transform inspect {agent.name}" lists it',
        CONFIG,
        severity=Severity.WARNING,
        code="budget",
        subject=agent.name,
        agents=(agent.name,),
    )
