"""Gather what agents have into the neutral layout, in attempts, until the result is proven."""

from dataclasses import replace
from functools import cached_property, partial

from transform.core.diagnostics import Findings
from transform.core.loss_ids import Accepted
from transform.core.tree import Tree
from transform.providers.convert.context import Conversion
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import Routes
from transform.providers.convert.units import routed_units
from transform.providers.detect import present
from transform.providers.discover import project_folders
from transform.providers.init.choices import Choices, Lessons
from transform.providers.init.documents import gather_documents, hand_over
from transform.providers.init.farewell import say_farewell
from transform.providers.init.ignore_lists import merge_ignore_lists
from transform.providers.init.ignored import have_git_share
from transform.providers.init.instructions import gather_instructions
from transform.providers.init.own_texts import OwnText, own_texts
from transform.providers.init.project_texts import STARTER_TEXT, ProjectTexts
from transform.providers.init.references import follow_references
from transform.providers.init.review import review
from transform.providers.init.settings import gather_settings
from transform.providers.init.sharing import find_texts_for_all, shared_rules
from transform.providers.init.state import InitState, left_alone
from transform.providers.init.triggers import trigger
from transform.providers.losses import Losses
from transform.providers.model import AgentConfig
from transform.providers.profile.schema import Profile
from transform.providers.profiles import NEUTRAL, Profiles
from transform.providers.read.accounted import report_unread
from transform.providers.read.context import Reading
from transform.providers.read.run import read_config
from transform.providers.scope import Scope, address
from transform.providers.values import without_repeats
from transform.providers.view.model import AgentView, is_within
from transform.providers.view.run import Viewer
from transform.sync.review import Outcome, Review
from transform.sync.units import Inputs, Output


class Setup:
    """The generator of `init`. It runs ahead of the job that converts the neutral layout."""

    def __init__(self, profiles: Profiles, choices: Choices, before: Tree) -> None:
        """`before` is the project as it would be without `init`."""
        self._profiles = profiles
        self._choices = choices
        self._before = before
        self._lessons = Lessons()
        self._state: InitState
        # A layout comes first: it is what its users wrote, and the agents' files are copies of it.
        others = [profiles[name] for name in sorted(choices.sources - {NEUTRAL})]
        self._providers = sorted(others, key=lambda profile: not profile.is_layout)
        names = sorted(choices.sources | choices.targets | {NEUTRAL})
        self._everyone = [profiles[name] for name in names]
        self._projects = project_folders(before, self._everyone, scope=choices.scope)

    @cached_property
    def _views(self) -> dict[str, AgentView]:
        viewer = Viewer(self._before, self._profiles, self._projects)
        return {each.name: viewer.view(each) for each in self._everyone if each.role == "agent"}

    @property
    def _scope(self) -> Scope:
        """The job's scope, with what has been learnt."""
        scope = self._choices.scope
        return replace(scope, exclude=without_repeats([*scope.exclude, *self._lessons.exclude]))

    def generate(self, inputs: Inputs) -> Output:
        losses = Losses()
        existing = self._read(self._profiles.neutral, inputs, Losses())
        found = [self._read(profile, inputs, losses) for profile in self._providers]
        choices = _with_linked_shares(self._choices, found, inputs.target)
        state = InitState(existing, found, choices, self._lessons, inputs)
        self._state = state
        _warn_of_idle_shares(state)
        to_neutral = partial(self._to_neutral, inputs, losses)

        def relink(text: OwnText, part: str, path: str) -> str:
            linker = Linker(to_neutral(text.config), Routes())
            return linker.move_instructions(part, state.real_path(text.path), path, [state.neutral])

        projects = [
            ProjectTexts(state, folder, texts, self._views, relink)
            for folder, texts in own_texts(state).items()
        ]
        for project in projects:
            find_texts_for_all(project)
        documents = gather_documents(
            state, {path for each in projects for path in shared_rules(each)}
        )
        for project in projects:
            gather_instructions(project, documents)
        gather_settings(state)
        merge_ignore_lists(state)

        homes: dict[str, str] = {}
        for config in state.incoming.values():
            routes, units = routed_units(to_neutral(config))
            state.output.units += units
            homes |= {route.document.path: route.path for route in routes.files}
        for gathered in documents:
            path = gathered.source.document.path
            hand_over(state, gathered, homes.get(path) or path)
        follow_references(state)
        self._start_if_empty(state)
        have_git_share(state)
        state.write_texts()

        losses.report(inputs.findings, inputs.target, targets=(), accepted=Accepted())
        # One list item may hold several entries, of which only some are served.
        for place in [each for each in state.output.handed_over if address(each) in state.keep]:
            del state.output.handed_over[place]
        scope = self._scope
        state.output.job_lists = {
            "keep": tuple(sorted({*scope.keep, *state.keep, *self._lessons.keep})),
            "apart": tuple(sorted({*scope.apart, *state.apart, *self._lessons.apart})),
            "exclude": scope.exclude,
        }
        say_farewell(state)
        readers = [self._profiles.neutral, *self._everyone]
        state.output.trigger = partial(trigger, readers, self._profiles)
        return state.output

    def review(self, outcome: Outcome) -> Review:
        viewer = Viewer(outcome.target, self._profiles, self._projects)
        return review(self._state, outcome, self._views, viewer)

    def _read(self, profile: Profile, inputs: Inputs, losses: Losses) -> AgentConfig:
        """What an agent's files hold besides stays with it. What a layout's do is lost."""
        tree = inputs.target
        findings = Findings()
        is_left_behind = profile.is_layout and profile.name != NEUTRAL
        reading = Reading(profile, self._profiles, tree, findings, scope=self._scope)
        if is_left_behind:
            reading.losses = losses
        config = read_config(reading, self._projects)
        if is_left_behind:
            report_unread(reading, config, self._projects, tree)
        for path in present(tree, profile.never_loaded):
            inputs.findings.add(
                left_alone(path, f"{profile.name} never loads this", "it is not gathered")
            )
        if profile.name != NEUTRAL:  # the job reports those
            for error in findings.errors:
                inputs.findings.add(left_alone(error.file, error.cause, error.fix, error.line))
        return config

    def _to_neutral(self, inputs: Inputs, losses: Losses, config: AgentConfig) -> Conversion:
        return Conversion(config, [self._profiles.neutral], self._profiles, inputs, losses)

    def _start_if_empty(self, state: InitState) -> None:
        """The job needs a source, and people need a place to write for all agents."""
        has_a_source = state.existing.coverage.mapped or state.output.units
        if not has_a_source and not any(path.endswith(state.shared_file) for path in state.texts):
            state.append(state.shared_file, STARTER_TEXT, ())


def _with_linked_shares(choices: Choices, found: list[AgentConfig], tree: Tree) -> Choices:
    """A file to share is known by its real path, and an agent may reach it through a link."""
    read = sorted({path for config in found for path in config.coverage.mapped})
    linked = [
        path for path in read if choices.shares(tree.real_path(path)) and not choices.shares(path)
    ]
    return choices._replace(share=(*choices.share, *linked))


def _warn_of_idle_shares(state: InitState) -> None:
    read = [path for config in state.found for path in config.coverage.mapped]
    read += map(state.real_path, list(read))
    for shared in state.choices.share:
        if not any(is_within(path, shared) or is_within(shared, path) for path in read):
            state.leave(shared, "is no file of an agent's", "there is nothing to share")
