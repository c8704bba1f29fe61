"""Turn what went wrong in one attempt of `init` into lessons for the next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, partial
from itertools import product

from transform.core.paths import join, parent
from transform.providers.documents.instruction_text import text_of
from transform.providers.init.proof import Fault
from transform.providers.init.state import PREFER, STAYS, InitState, left_alone
from transform.providers.scope import address
from transform.providers.settings import KINDS
from transform.providers.view.model import AgentView
from transform.sync.plan import Action
from transform.sync.review import Outcome
from transform.sync.units import KEYED, Place, UnitKind


class Remedies:
    def __init__(self, state: InitState, outcome: Outcome, before: Mapping[str, AgentView]) -> None:
        self._state = state
        self._lessons = state.lessons
        self._outcome = outcome
        self._before = before
        self._new_text = cache(partial(text_of, outcome.target))
        self._old_text = cache(partial(text_of, state.disk))
        self._sources: dict[str, list[str]] = defaultdict(list)
        for change in outcome.changes:
            self._sources[change.place.path] += change.origin.sources
        self._homes = {
            place.path: home for home, places in state.originals.items() for place in places
        }
        self._neutral_files = {each.path for each in state.existing.documents if each.has_own_file}

    def _stay(self, places: Iterable[Place], cause: str, fix: str = STAYS) -> None:
        """Leave these as they are. One warning speaks for them all."""
        places = [place for place in places if not self._state.stays(place)]
        for place in places:
            self._lessons.staying[place] = left_alone(places[0].path, cause, fix)

    def _whole(self, path: str) -> str:
        """Return the folder of the skill that a file belongs to, or else the file."""
        folder = parent(path)
        while folder and not self._outcome.target.has(f"{folder}/SKILL.md"):
            folder = parent(folder)
        return folder or path

    def _keep(self, place: Place, cause: str) -> None:
        path = self._whole(place.path)
        kept = address(place._replace(path=path))
        self._lessons.keep.setdefault(kept, left_alone(path, cause, PREFER))

    # What the plan shows

    def learn_from_the_plan(self) -> None:
        state = self._state
        for place, warning in state.blocked.items():
            self._stay([place], warning.cause, warning.fix)
        for error in self._outcome.errors:  # such as a credential, which cannot be copied
            if error.file in self._homes or error.file in state.moved_texts:
                self._stay([Place(error.file)], error.cause)
            self._stay(state.originals.get(error.file, ()), error.cause)
        if self._outcome.errors:
            return

        actions = {change.place: change.action for change in self._outcome.changes}
        for place in state.output.handed_over:
            if place.kind is UnitKind.FILE and actions.get(place) is Action.DELETE:
                self._lessons.unneeded.add(place)
            elif place.kind in KEYED and actions.get(place) is not Action.UNCHANGED:
                self._leave_entry(place)
        for place, action in actions.items():
            is_a_rival = action is Action.CONFLICT and place.kind is not UnitKind.BLOCK
            if is_a_rival and state.choices.keeps_rivals:
                self._keep(place, f"{place.label or 'it'} differs from the shared version")

    @cached_property
    def _running_twice(self) -> set[Place]:
        """The entries that their agent also gets from another file, so that one of them can go."""
        found: set[Place] = set()
        for view, kind in product(self._before.values(), KINDS):
            entries = view.settings[kind.name] if kind.adds_up else []
            counts = Counter(entry.identity for entry in entries)
            others = [path for fmt in kind.formats(view.agent) for path in fmt.loads]
            twins = [entry.place for entry in entries if counts[entry.identity] > 1]
            found.update(place for place in twins if place.path not in others)
        return found

    def _leave_entry(self, place: Place) -> None:
        is_allowed = place in self._state.given_up or self._state.choices.shares(place.path)
        if place in self._running_twice:
            self._lessons.unneeded.add(place)
        elif not is_allowed:
            cause = f"{place.label or 'an entry'} would have to change in order to serve all agents"
            self._stay([place], cause, f'{STAYS}; "--share FILE" allows that')

    def learn_from_stand_ins(self, stand_ins: Mapping[Place, tuple[str, ...]]) -> None:
        """Keep a file that git tracks from giving way to one that a clone would lack."""
        state = self._state
        for change in self._outcome.changes:
            if not change.ignored or change.place not in stand_ins:
                continue
            for agent in stand_ins[change.place]:
                view = self._before[agent]
                had = {text.path for text in view.texts} | {each.path for each in view.documents}
                had -= state.private
                taken = sorted(had & (state.moved_texts.keys() | state.output.renamed.keys()))
                self._stay(map(Place, taken), f"git ignores {change.place.path}, where it would go")

    # What the views show

    @property
    def mildest_first(self) -> list[Callable[[Fault], None]]:
        return [self._leave_gathered, self._leave_texts, self._leave_the_rest, self._leave_all]

    def _behind(self, fault: Fault) -> list[str]:
        """Return the files that a fault comes from, and the sources of those."""
        paths = []
        places = fault.had + fault.has if fault.is_lost else fault.has
        for place in places:
            paths.append(place.path)
            for source in self._sources[self._state.real_path(place.path)]:
                if not fault.line or fault.line in self._new_text(source):
                    paths.append(source)
        return paths

    def _leave_gathered(self, fault: Fault) -> None:
        state = self._state
        if fault.kind:
            involved = {*fault.had, *fault.has, *self._originals_of_the_gain(fault)}
            self._stay(
                [each for each in state.entries[fault.kind] if each in involved], fault.cause
            )
            return
        own_files = [place for place in fault.had if place.path in self._homes]
        if fault.is_lost and own_files:
            self._stay(own_files, fault.cause)
            return
        for path in self._behind(fault):
            self._stay(state.originals.get(self._homes.get(path, path), ()), fault.cause)

    def _originals_of_the_gain(self, fault: Fault) -> list[Place]:
        if fault.gained is None:
            return []
        entries = [entry for view in self._before.values() for entry in view.settings[fault.kind]]
        return [entry.place for entry in entries if entry.identity == fault.gained.identity]

    def _leave_texts(self, fault: Fault) -> None:
        state = self._state
        if fault.gained is not None:
            return
        if fault.kind:
            self._stay(state.entries[fault.kind], fault.cause)
        elif fault.line:
            involved = [
                Place(path)
                for path in sorted(state.moved_texts)
                if Place(path) in fault.had or fault.line in self._old_text(path)
            ]
            self._stay(involved, fault.cause)
            if not fault.is_lost and not involved:
                self._set_apart(fault)

    def _set_apart(self, fault: Fault) -> None:
        """Have an agent do without the shared file, since it has some of that text already."""
        shared_file = self._state.shared_file
        view = self._before[fault.agent]
        fmt = view.agent.instructions
        if fmt is None or not fmt.is_apart_from(shared_file):
            return
        names = [join(fault.folder, name) for name in fmt.own_paths]
        own_files = [text.path for text in view.texts if text.path in names]
        shared = join(fault.folder, shared_file)
        for path in own_files or (names[:1] if fault.folder else []):
            warning = left_alone(
                path if own_files else shared, fault.cause, f"it does without {shared}"
            )
            self._lessons.apart.setdefault(path, warning)

    def _leave_the_rest(self, fault: Fault) -> None:
        """Mend what comes from the neutral layout's own files, or from no file in particular."""
        new_files = [
            each for each in fault.has if each not in fault.had and self._sources[each.path]
        ]
        if new_files and not fault.line:
            for place in new_files:
                self._lessons.keep.setdefault(
                    address(place) if fault.gained else self._whole(place.path),
                    left_alone(place.path, fault.cause, "it is not written"),
                )
            return
        locations = {self._state.real_path(path) for path in self._behind(fault)}
        for path in sorted(self._neutral_files):
            if self._state.real_path(path) in locations:
                warning = left_alone(
                    path, fault.cause, "so the job leaves it out, and it is loaded as before"
                )
                self._lessons.exclude.setdefault(self._whole(path), warning)

    def _leave_all(self, fault: Fault) -> None:
        """Leave whatever moves, and failing that, whatever is gathered."""
        state = self._state
        if not fault.is_lost:
            return
        moving = [path for path in state.output.renamed if path in self._homes]
        for path in moving + list(state.moved_texts) or self._homes:
            self._stay([Place(path)], fault.cause)
