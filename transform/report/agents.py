"""One row for each agent, in the words that all formats share."""

from collections.abc import Iterator
from typing import NamedTuple

from transform.report.wording import plural
from transform.sync.agents import AgentChange
from transform.sync.plan import Plan

HEADINGS = "Agent", "Always-on tokens", "Changes", "Limits passed"


class AgentRow(NamedTuple):
    """The cells under `HEADINGS`. The first and the last may hold users' text."""

    agent: str
    always_on: str
    changes: str
    limits: str


def rows(plan: Plan) -> list[AgentRow]:
    """Return a row for each agent that is written for, is affected or passes a limit."""
    recipients = {name for job in plan.jobs for name in job.recipients}
    has_writes = bool(plan.writes)
    return [
        _row(agent)
        for agent in plan.agents
        if (has_writes and agent.name in recipients) or _is_of_note(agent)
    ]


def _is_of_note(agent: AgentChange) -> bool:
    return agent.is_affected or bool(agent.limits_passed or agent.error)


def _row(agent: AgentChange) -> AgentRow:
    if agent.error:
        return AgentRow(agent.title, "unknown", "unknown", agent.error)
    always_on = f"{agent.tokens_after:,}"
    if agent.text_changes:
        always_on = f"{agent.tokens_before:,} → {always_on}"
    changes = ", ".join(_changes(agent))
    if not changes:
        changes = "always-on text" if agent.text_changes else "none"
    return AgentRow(agent.title, always_on, changes, "; ".join(agent.limits_passed))


def _changes(agent: AgentChange) -> Iterator[str]:
    for kind, items in agent.items.items():
        noun = kind.removesuffix("s")
        if items.gained:
            yield f"+{plural(len(items.gained), noun)}"
        if items.lost:
            yield f"-{plural(len(items.lost), noun)}"
        if items.changed:
            yield f"{plural(len(items.changed), noun)} changed"
