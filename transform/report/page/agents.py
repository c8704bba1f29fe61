"""Each agent's row, the names behind its numbers, and its own share of what needs a person."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from transform.core.nodes import Value
from transform.report import agents, attention
from transform.report.page.topics import topic
from transform.sync.agents import AgentChange
from transform.sync.plan import Plan


def concerned(plan: Plan) -> list[AgentChange]:
    """Return the agents that have a row or a loss."""
    hit = {name for loss in plan.losses for name in loss.agents}
    found = {
        agent.name: agent
        for agent in plan.agents
        if agent.name in hit or agents.rows(replace(plan, agents=(agent,)))
    }
    # A plan that writes nothing compares no agents, though it may have losses.
    for name in hit - found.keys():
        found[name] = AgentChange(name, title=name)
    return [found[name] for name in sorted(found)]


def describe(plan: Plan, agent: AgentChange) -> Value:
    its_own = replace(
        plan,
        agents=(agent,),
        diagnostics=tuple(each for each in plan.diagnostics if agent.name in each.agents),
    )
    rows = agents.rows(its_own) if agent in plan.agents else []
    topics = attention.topics(replace(its_own, jobs=(), changes=(), writes=()))
    return {
        "name": agent.name,
        "title": agent.title,
        "row": rows[0]._asdict() if rows else None,
        "names": list(_names(agent)),
        "losses": len(its_own.losses),
        "topics": [topic(each) for each in topics],
    }


def _names(agent: AgentChange) -> Iterator[Value]:
    for kind, items in agent.items.items():
        for fate, names in items._asdict().items():
            if names:
                yield {"label": f"{kind} {fate}", "names": names}


def readers(plan: Plan, among: Sequence[AgentChange]) -> Mapping[str, Sequence[str]]:
    """Return, for a path, the agents that it is for."""
    if not among:
        return {}
    from transform.report.page.readers import find_readers  # it needs the providers

    return find_readers(plan, [agent.name for agent in among if not agent.error])
