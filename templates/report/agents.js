// One row for each agent.
