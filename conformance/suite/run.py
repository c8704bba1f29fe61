"""Converts the canary project, observes the programs on it, and judges what was observed."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from conformance.errors import HarnessError
from conformance.harness import scratch_copy
from conformance.program import Program, load_program, program_names
from conformance.suite.checks.base import Check, Value
from conformance.suite.checks.texts import SKILL_OFFER
from conformance.suite.evidence import Evidence
from conformance.suite.judge import OTHER_FRONT_END, Case, Judged, Verdict, judge
from conformance.suite.observations import Observations, checksums, recording
from conformance.suite.projects import PROJECT, Conversion, Converted, convert
from conformance.suite.scenarios import Scenario, scenarios_of
from transform.api.inspect import view_of
from transform.providers.profile.schema import Profile, StoredContent
from transform.providers.view.model import AgentView
from transform.sync.units import Place

_AT_ONCE = 2


def judged_programs() -> list[str]:
    return [name for name in program_names() if not load_program(name).is_outdated]


class Suite:
    """Keeps its converted projects in `folder`, so that the programs can share them."""

    def __init__(self, folder: Path, source: Path = PROJECT) -> None:
        self._folder = folder
        self._source = source
        self._converted: dict[Conversion, Converted] = {}

    def observe(self, program: Program) -> Observations:
        """Run a program in each of its scenarios."""
        scenarios = scenarios_of(program)
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            pending = {
                each.name: pool.submit(_observe, program, each, self._project(each.conversion))
                for each in scenarios
            }
        values = {name: future.result() for name, future in pending.items()}
        return self.as_of_now(program, values)

    def as_of_now(self, program: Program, values: dict[str, dict[str, Value]]) -> Observations:
        """Return observed values with today's version and generated files."""
        files = checksums(self._project(Conversion((program.name,))).folder)
        return Observations(version=program.package.version, files=files, scenarios=values)

    def judge(self, program: Program, observations: Observations) -> list[Judged]:
        results = []
        for conversion, scenarios in groupby(scenarios_of(program), lambda each: each.conversion):
            project = self._project(conversion)
            cases = []
            for scenario in scenarios:
                cases += _cases(program, scenario, project, observations)
            results += judge(program.name, cases, project.losses)
        return results

    def _project(self, conversion: Conversion) -> Converted:
        if conversion not in self._converted:
            folder = self._folder / str(len(self._converted))
            self._converted[conversion] = convert(conversion, folder, self._source)
        return self._converted[conversion]


def kinds_seen_to_work(agent: Profile, results: Iterable[Judged]) -> set[str]:
    """Return the kinds that the program loaded from a place which its profile has for them."""
    kinds = {each.case.check.kind for each in results if each.verdict is Verdict.PASSED}
    return {kind for kind in kinds if any(fmt.path for fmt in _formats(agent, kind))}


def _observe(program: Program, scenario: Scenario, project: Converted) -> dict[str, Value]:
    spare_tries = program.tries_in_a_subfolder - 1 if scenario.start else 0
    for _ in range(spare_tries):
        with suppress(HarnessError):  # the last try reports it
            values = _observe_once(program, scenario, project)
            if values.get(SKILL_OFFER.name) != 0:
                return values
    return _observe_once(program, scenario, project)


def _observe_once(program: Program, scenario: Scenario, project: Converted) -> dict[str, Value]:
    with scratch_copy(project.folder) as copy:
        evidence = Evidence(
            program, copy, checksums(copy), scenario.start, scenario.prompt, scenario.actions
        )
        try:
            return {check.name: check.observe(evidence) for check in scenario.checks}
        except HarnessError as error:
            raise HarnessError(f"{program.name} ({scenario.name}): {error}") from error


def _cases(
    program: Program, scenario: Scenario, project: Converted, observations: Observations
) -> list[Case]:
    view = _of_the_cli(view_of(program.name, start=scenario.start, target=project.folder))
    observed = observations.scenarios.get(scenario.name, {})
    cases = []
    for check in scenario.checks:
        if check.name not in observed:
            cause = f'"{check.name}" ({scenario.name}) has not been observed'
            raise HarnessError(f"{cause}; run {recording(program.name)}")
        is_out_of_reach = bool(scenario.start) and _needs_the_root(view.agent, check)
        prediction = check.predict(view)
        cases.append(Case(scenario.name, check, prediction, observed[check.name], is_out_of_reach))
    return cases


def _of_the_cli(view: AgentView) -> AgentView:
    """Return a view without what only the vendor's editor loads."""
    documents = [each for each in view.documents if Place(each.path) not in view.editor_only]
    settings = {
        kind: [entry for entry in entries if entry.place not in view.editor_only]
        for kind, entries in view.settings.items()
    }
    caveats = {key: text for key, text in view.caveats.items() if not OTHER_FRONT_END.search(text)}
    return replace(view, documents=documents, settings=settings, caveats=caveats)


def _needs_the_root(agent: Profile, check: Check) -> bool:
    formats = _formats(agent, check.kind)
    return bool(formats) and not any(fmt.from_subfolder for fmt in formats)


def _formats(agent: Profile, kind: str) -> tuple[StoredContent, ...]:
    formats = getattr(agent, kind, None) or ()
    return formats if isinstance(formats, tuple) else (formats,)
