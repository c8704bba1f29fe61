"""How often the model gets instructions, rules and skills, and when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from conformance.actions import Action, Read, Skill
from conformance.program import Program
from conformance.suite.checks.base import ABSENCE, Check, Losses, count, first_request, offered
from conformance.suite.evidence import OPEN_FILE, Evidence
from transform.formats import notes
from transform.providers.profiles import Profiles
from transform.providers.view.model import AgentView

_INDEX_PART = re.compile(r"If you are (.*):\s+(?:- .*\n?)+")


@dataclass(frozen=True, kw_only=True)
class Text(Check):
    """Counts a word in the first request, or in the one after a file has been read."""

    word: str
    after: Read | None = None

    @property
    def actions(self) -> Sequence[Action]:
        return [self.after] if self.after else []

    def observe(self, evidence: Evidence) -> int:
        step = evidence.after(self.after) if self.after else evidence.start
        return step.count(self.word)

    def predict(self, view: AgentView) -> int:
        added = view.brought_in_by(self.after.path) if self.after else []
        return count(self.word, "\n".join([first_request(view), *(each.text for each in added)]))


class RuleOffer(Text):
    """Counts a word in the first request, less the part of the index that is for other agents."""

    def observe(self, evidence: Evidence) -> int:
        title = Profiles(str(evidence.project))[evidence.program.name].title
        return count(self.word, _addressed_to(title, evidence.start.text))

    def predict(self, view: AgentView) -> int:
        return count(self.word, _addressed_to(view.agent.title, first_request(view)))


def _addressed_to(title: str, text: str) -> str:
    return _INDEX_PART.sub(lambda part: part[0] if title in part[1].split(" or ") else "", text)


@dataclass(frozen=True, kw_only=True)
class Offer(Check):
    """Counts how often the model is told of a skill."""

    word: str
    skill: str

    def applies_to(self, program: Program) -> bool:
        return "skill" in program.actions

    def observe(self, evidence: Evidence) -> int:
        if evidence.program.only_skill_names:
            return sum(1 for line in evidence.start.text.split("\n") if self.skill in line)
        return evidence.start.count(self.word)

    def predict(self, view: AgentView) -> int:
        return count(self.word, first_request(view))


@dataclass(frozen=True, kw_only=True)
class SkillText(Check):
    """Counts a skill's word that its use adds, less any that was there before."""

    word: str
    use: Skill

    @property
    def actions(self) -> Sequence[Action]:
        return [self.use]

    def observe(self, evidence: Evidence) -> int:
        return evidence.after(self.use).count(self.word) - evidence.start.count(self.word)

    def predict(self, view: AgentView) -> int:
        bodies = [document.body for document in offered(view) if document.name == self.use.name]
        return count(self.word, bodies[0]) if bodies else 0


class Warnings(Check):
    """Counts the lines in which the program complains of a generated file."""

    def observe(self, evidence: Evidence) -> int:
        complaint = re.compile(r"warn|invalid|unknown|duplicate|conflict|deprecated|failed", re.I)
        lines = [line for line in evidence.session.output.split("\n") if complaint.search(line)]
        return sum(1 for line in lines if any(path in line for path in evidence.generated))

    def predict(self, view: AgentView) -> int:
        return sum("error" in reason for reason in view.skipped.values())


class Notes(Check):
    """Tells whether the model ever sees the note that a file is generated."""

    def observe(self, evidence: Evidence) -> bool:
        requests = evidence.session.requests
        if evidence.program.command:
            requests = requests + evidence.command.requests
        return any(notes.OPENING in request.text for request in requests)

    def predict(self, view: AgentView) -> bool:
        return False


def _arrival(path: str) -> list[Losses]:
    """Return the losses by which a text comes late, twice or never."""
    return [Losses((*ABSENCE, "activation", "twice"), path)]


def _too_early(path: str) -> list[Losses]:
    return [Losses(("access-widens",), path)]


_NESTED = "api/AGENTS.md"
_SCOPED = ".agents/rules/scoped.md"
_AUTO = ".agents/rules/migrations.md"
_SKILL = ".agents/skills/canary-notes/SKILL.md"

ROOT = Text(
    name="instructions",
    word="CN_ROOT",
    meaning=1,
    losses=_arrival("AGENTS.md"),
    kind="instructions",
)
ALWAYS = Text(
    name="always-on rule", word="CN_ALWAYS", meaning=1, losses=_arrival(".agents/rules/always.md")
)
NESTED_AT_START = Text(
    name="nested instructions at the start", word="CN_NESTED", meaning=0, losses=_too_early(_NESTED)
)
NESTED = Text(
    name="nested instructions after a read",
    word="CN_NESTED",
    after=OPEN_FILE,
    meaning=1,
    losses=_arrival(_NESTED),
)
SCOPED_AT_START = Text(
    name="scoped rule at the start", word="CN_SCOPED", meaning=0, losses=_too_early(_SCOPED)
)
SCOPED = Text(
    name="scoped rule after a read",
    word="CN_SCOPED",
    after=OPEN_FILE,
    meaning=1,
    losses=_arrival(_SCOPED),
    kind="rules",
)
SKILL_OFFER = Offer(
    name="skill is offered",
    word="CN_SKILL_OFFER",
    skill="canary-notes",
    meaning=1,
    losses=_arrival(_SKILL),
)
PERSONAL = Text(name="personal instructions", word="CN_PERSONAL", meaning=1)

INSTRUCTIONS = [ROOT, ALWAYS, NESTED_AT_START, NESTED, SCOPED_AT_START, SCOPED]
CHECKS = [
    *INSTRUCTIONS,
    RuleOffer(
        name="auto rule is offered",
        word="CN_AUTO_OFFER",
        meaning=1,
        losses=[Losses(ABSENCE, _AUTO)],
    ),
    Text(name="auto rule at the start", word="CN_AUTO_BODY", meaning=0, losses=_too_early(_AUTO)),
    Text(
        name="manual rule at the start",
        word="CN_MANUAL_BODY",
        meaning=0,
        losses=_too_early(".agents/rules/incidents.md"),
    ),
    SKILL_OFFER,
    SkillText(
        name="skill's text comes on use",
        word="CN_SKILL_BODY",
        use=Skill("canary-notes"),
        meaning=1,
        losses=[Losses(ABSENCE, _SKILL)],
        kind="skills",
    ),
    Offer(
        name="user-only skill is offered",
        word="CN_USER_OFFER",
        skill="canary-deploy",
        meaning=0,
        losses=[Losses(("access-widens", "activation"), ".agents/skills/canary-deploy/SKILL.md")],
    ),
    Warnings(name="warnings about our files", meaning=0),
    Notes(name="notes in our files are seen", meaning=False),
]
