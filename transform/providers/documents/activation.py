"""When a rule applies, as each provider's front matter says it."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.documents import globs
from transform.providers.model import Document
from transform.providers.profile.schema import Activation, DocumentFormat, FixedKeys, Profile


class Spelling(NamedTuple):
    """Front matter that gives an activation, and what it leaves room for."""

    marks: FixedKeys
    with_globs: bool
    with_description: bool


class Modes:
    def __init__(self, rules: DocumentFormat) -> None:
        self._rules = rules
        self._marks = [(mode, marks) for mode, ways in rules.modes.items() for marks in ways]
        self.keys = {key.lower() for _, marks in self._marks for key in marks}
        self._read: dict[object, Activation] = {}
        self._spellings: dict[tuple[Activation, bool, bool], Spelling] = {}

    def read(self, given: Mapping[str, Value], has_globs: bool, described: bool) -> Activation:
        """`given` holds the values of `keys`."""
        stated = {key: _word(value) for key, value in given.items() if value not in (None, "")}
        case = *stated.items(), has_globs, described
        if case not in self._read:
            self._read[case] = _choose(self._candidates(stated), has_globs, described)
        return self._read[case]

    def spelling(self, mode: Activation, has_globs: bool, described: bool) -> Spelling:
        """The fullest front matter that reads back as this activation."""
        case = mode, has_globs, described
        if case not in self._spellings:
            ways = self._rules.modes[mode]
            options = (
                Spelling(marks, with_globs, with_description)
                for with_globs, with_description, marks in product(
                    (has_globs, False), (described, False), ways
                )
            )
            fitting = (option for option in options if self._reads_as(option, mode))
            self._spellings[case] = next(fitting, Spelling(ways[0], False, described))
        return self._spellings[case]

    def _reads_as(self, option: Spelling, mode: Activation) -> bool:
        given = {key.lower(): value for key, value in option.marks.items()}
        if option.with_globs and (not self._rules.globs or self._rules.globs in option.marks):
            return False
        return self.read(given, option.with_globs, option.with_description) is mode

    def _candidates(self, stated: dict[str, str]) -> set[Activation]:
        """The modes that the first telling key allows. A misspelt one must not mean always."""
        telling = dict.fromkeys(key for _, marks in self._marks for key in marks)
        for key in (key for key in telling if key.lower() in stated):
            known = [(mode, marks[key]) for mode, marks in self._marks if key in marks]
            if modes := {mode for mode, value in known if _word(value) == stated[key.lower()]}:
                return modes
            if key != self._rules.globs:
                values = ", ".join(dict.fromkeys(str(_shown(value)) for _, value in known))
                raise user_error(
                    f'"{key}" cannot be "{stated[key.lower()]}"', f"use one of: {values}"
                )
        return {mode for mode, marks in self._marks if not marks}


def as_seen_by(rule: Document, agent: Profile) -> Document:
    """With the activation that the rule's keys for this agent alone give it, if they give one."""
    if agent.is_layout or not (fmt := agent.rules) or not (own := agent.own(rule.audience.own)):
        return rule
    modes, own = Modes(fmt), {key.lower(): value for key, value in own.items()}
    given = {key: value for key, value in own.items() if key in modes.keys}
    patterns = globs.parsed(own.get(fmt.globs.lower()))
    if not given and not patterns:
        return rule
    patterns = patterns or rule.globs
    mode = modes.read(given, bool(patterns), bool(own.get("description") or rule.description))
    if mode is Activation.SCOPED and globs.EVERYTHING.issuperset(patterns) and rule.is_always_on:
        return rule
    return rule._replace(activation=mode, globs=patterns if mode is Activation.SCOPED else ())


def _choose(candidates: set[Activation], has_globs: bool, described: bool) -> Activation:
    for mode, applies in (
        (Activation.SCOPED, has_globs),
        (Activation.ALWAYS, True),
        (Activation.AUTO, described or len(candidates) == 1),
    ):
        if applies and mode in candidates:
            return mode
    return Activation.MANUAL


def _word(value: Value) -> str:
    word = str(value).lower()
    return {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(word, word)


def _shown(value: Value) -> Value:
    return _word(value) if isinstance(value, bool) else value


def is_true(value: Value) -> bool:
    return _word(value) == "true"
