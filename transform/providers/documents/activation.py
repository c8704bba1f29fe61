"""When a rule applies, as each provider's front matter says it."""

from collections.abc import Hashable, Mapping
from itertools import product
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.documents import globs
from transform.providers.model import Document
from transform.providers.profile.schema import Activation, DocumentFormat, FixedKeys, Profile
from transform.providers.values import as_word, without_repeats


class RuleHeader(NamedTuple):
    """Front matter that gives a rule its activation, and what else it may hold."""

    keys: FixedKeys
    with_globs: bool
    with_description: bool


class ActivationKeys:
    """One provider's ways to say when a rule applies. Answers are cached, since rules repeat."""

    def __init__(self, fmt: DocumentFormat) -> None:
        self._format = fmt
        self._unmarked: set[Activation] = set()
        self._values: dict[str, list[tuple[Activation, Value]]] = {}
        for activation, alternatives in fmt.modes.items():
            for keys in alternatives:
                if not keys:
                    self._unmarked.add(activation)
                for key, value in keys.items():
                    self._values.setdefault(key, []).append((activation, value))
        self.names = {key.lower() for key in self._values}
        """The keys that say anything about the activation, in lower case."""
        self._activations: dict[Hashable, Activation] = {}
        self._headers: dict[Hashable, RuleHeader] = {}

    def read(
        self, given: Mapping[str, Value], *, has_globs: bool, has_description: bool
    ) -> Activation:
        """Return a rule's activation. `given` holds those of its keys that are in `names`."""
        stated = {key: as_word(value) for key, value in given.items() if value not in (None, "")}
        question = *stated.items(), has_globs, has_description
        if question not in self._activations:
            candidates = self._candidates(stated)
            self._activations[question] = _choose(candidates, has_globs, has_description)
        return self._activations[question]

    def header(
        self, activation: Activation, *, has_globs: bool, has_description: bool
    ) -> RuleHeader:
        """Return the fullest front matter that reads back as this activation."""
        question = activation, has_globs, has_description
        if question not in self._headers:
            self._headers[question] = self._fullest_header(activation, has_globs, has_description)
        return self._headers[question]

    def _fullest_header(
        self, activation: Activation, has_globs: bool, has_description: bool
    ) -> RuleHeader:
        alternatives = self._format.modes[activation]
        choices = product((has_globs, False), (has_description, False), alternatives)
        for with_globs, with_description, keys in choices:
            header = RuleHeader(keys, with_globs, with_description)
            if self._reads_as(header, activation):
                return header
        return RuleHeader(alternatives[0], with_globs=False, with_description=has_description)

    def _reads_as(self, header: RuleHeader, activation: Activation) -> bool:
        globs_key = self._format.globs
        if header.with_globs and (not globs_key or globs_key in header.keys):
            return False
        given = {key.lower(): value for key, value in header.keys.items()}
        found = self.read(
            given, has_globs=header.with_globs, has_description=header.with_description
        )
        return found is activation

    def _candidates(self, stated: dict[str, str]) -> set[Activation]:
        """Return the activations that the first telling key allows."""
        for key, known in self._values.items():
            word = stated.get(key.lower())
            if word is None:
                continue
            candidates = {activation for activation, value in known if as_word(value) == word}
            if candidates:
                return candidates
            if key != self._format.globs:  # a misspelt value must not come to mean "always"
                choices = ", ".join(without_repeats(_as_written(value) for _, value in known))
                raise user_error(f'"{key}" cannot be "{word}"', f"use one of: {choices}")
        return self._unmarked


def _choose(candidates: set[Activation], has_globs: bool, has_description: bool) -> Activation:
    if Activation.SCOPED in candidates and has_globs:
        return Activation.SCOPED
    if Activation.ALWAYS in candidates:
        return Activation.ALWAYS
    if Activation.AUTO in candidates and (has_description or len(candidates) == 1):
        return Activation.AUTO
    return Activation.MANUAL


def _as_written(value: Value) -> str:
    return as_word(value) if isinstance(value, bool) else str(value)


def as_seen_by(rule: Document, agent: Profile) -> Document:
    """Return the rule with the activation that its keys for this one agent give it, if any do."""
    own_keys = {key.lower(): value for key, value in rule.audience.keys_for(agent).items()}
    if agent.rules is None or not own_keys:
        return rule
    activation_keys = ActivationKeys(agent.rules)
    given = {key: value for key, value in own_keys.items() if key in activation_keys.names}
    own_patterns = globs.parsed(own_keys.get(agent.rules.globs.lower()))
    if not given and not own_patterns:
        return rule
    patterns = own_patterns or rule.globs
    description = own_keys.get("description") or rule.description
    activation = activation_keys.read(
        given, has_globs=bool(patterns), has_description=bool(description)
    )
    if activation is not Activation.SCOPED:
        return rule._replace(activation=activation, globs=())
    if rule.is_always_on and globs.EVERYTHING.issuperset(patterns):
        return rule
    return rule._replace(activation=activation, globs=patterns)
