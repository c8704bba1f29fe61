"""Put the steps that a mapping lists under a name in place of each `use` of that name."""

from collections.abc import Mapping
from dataclasses import replace

from transform.core import limits
from transform.core.diagnostics import suggest, user_error
from transform.core.models import validate
from transform.mapping.declared import Declared, LoadedMapping
from transform.mapping.schema import Rule
from transform.mapping.step_schema import Step

_Steps = Declared[tuple[Step, ...]]


def expand_named_steps(mapping: LoadedMapping) -> LoadedMapping:
    """Expand each `use`. A rule that cannot be expanded is reported and left out."""
    expander = _Expander(mapping.named_steps)
    for name in mapping.named_steps:
        with mapping.findings.collecting():
            expander.named(name, users=())  # a list that no rule uses is checked too

    rules = []
    for rule in mapping.rules:
        with mapping.findings.collecting():
            rules.append(_expand_rule(rule, expander))
    return replace(mapping, rules=tuple(rules))


def _expand_rule(rule: Declared[Rule], expander: "_Expander") -> Declared[Rule]:
    if all(step.use is None for step in rule.value.steps):
        return rule
    steps = expander.expand(rule.part(rule.value.steps, "steps"), users=())
    # What a rule demands of its steps has to hold for the named ones as well.
    written = rule.node.value | {"steps": [step.value for step in steps]}
    return replace(rule, value=validate(Rule, written, rule.node, rule.file), steps=tuple(steps))


class _Expander:
    """Expands each name once. `users` are the names whose expansion is under way."""

    def __init__(self, named_steps: Mapping[str, _Steps]) -> None:
        self._named_steps = named_steps
        self._expanded: dict[str, list[Declared[Step]]] = {}

    def named(self, name: str, users: tuple[str, ...]) -> list[Declared[Step]]:
        if name not in self._named_steps:
            fix = 'list them under "steps" at the top of the mapping'
            if self._named_steps:
                fix = suggest(name, self._named_steps)
            raise user_error(f'no steps are called "{name}"', fix)
        if name in users:
            # Starting at the first name makes one error of a cycle, wherever it is entered.
            cycle = sorted(users[users.index(name) :])
            first = self._named_steps[cycle[0]]
            cause = f"named steps use each other in a cycle: {', '.join(cycle)}"
            raise user_error(cause, "remove one use", first.file, first.line())
        if len(users) >= limits.NESTING:
            cause = f"named steps are nested more than {limits.NESTING} levels deep"
            raise user_error(cause, "flatten them")

        if name not in self._expanded:
            steps = replace(self._named_steps[name], shared=True)
            self._expanded[name] = self.expand(steps, (*users, name))
        return self._expanded[name]

    def expand(self, steps: _Steps, users: tuple[str, ...]) -> list[Declared[Step]]:
        expanded = []
        for index, step in enumerate(steps.value):
            if step.use is None:
                expanded.append(steps.part(step, index))
                continue
            with steps.located(index):
                expanded += self.named(step.use, users)
                if len(expanded) > limits.STEPS_IN_A_RULE:
                    cause = f'with "{step.use}", there are more than {limits.STEPS_IN_A_RULE} steps'
                    raise user_error(cause, "use fewer")
        return expanded
