"""Run a job's generator, so that git-ignored sources reach git-ignored files only.

A generator knows nothing of this. If it reads such a source, it runs a second time without it, as
it would in a fresh clone. All that git may share is taken from that run.
"""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from transform.core.checkout import Checkout
from transform.core.diagnostics import Findings, user_error
from transform.core.paths import join
from transform.core.patterns import pattern
from transform.core.tree import Overlay, Tree
from transform.jobs.generators import Generator
from transform.jobs.sources import Source
from transform.sync.guards.private import IgnoredTargets, list_as_skipped, private_sources
from transform.sync.units import Inputs, Output, Place, Receipts


class Generated(NamedTuple):
    output: Output
    source: Tree
    findings: Findings


class Generation(NamedTuple):
    generator: Generator
    source: Source
    view: Callable[[Iterable[str]], Overlay]
    """Gives the job's view of the target, with some absolute paths left out."""
    source_checkout: Checkout
    target_checkout: Checkout
    only: frozenset[str]
    allow_secrets: bool
    is_recorded: bool
    generated: Callable[[], Collection[str]]
    adopted: Mapping[Place, tuple[str, ...]]
    only_sources: frozenset[str]
    owner: Callable[[Place], str]
    in_play: Callable[[], Collection[str]]
    overwrites: bool
    may_be_empty: bool
    read_only: Callable[[str], str]
    held: Collection[str]
    receipts: Receipts
    has_run_before: Callable[[], bool]

    def run(self, ignored_targets: IgnoredTargets) -> tuple[Generated, list[Tree]]:
        """Return what was generated, and every tree that was read for it."""
        given = Tree(self.source.folder, self.view(()), self.source.label, self.source_checkout)
        if not os.path.isdir(given.root) and not given.glob(pattern("**")):
            raise user_error("the source is not a folder", "fix the path", given.label)
        root = self.generator.root(given)
        whole = self._generate(given, root, {})
        private = private_sources(whole.source, whole.output)
        if not private:
            return whole, [given, whole.source]
        ignored = ignored_targets(unit.path for unit in whole.output.units)
        shared = self._without(given, root, whole, private)
        return _combined(whole, shared, private, ignored), [given, whole.source, shared.source]

    def _without(self, given: Tree, root: str, whole: Generated, private: set[str]) -> Generated:
        """Generate without the private files. That may lead to others, which then go too."""
        withheld = {path: whole.source.locate(path) for path in private}
        while True:
            shared = self._generate(given, root, withheld)
            more = private_sources(shared.source, shared.output) - withheld.keys()
            if not more:
                return shared
            withheld |= {path: shared.source.locate(path) for path in more}

    def _generate(self, given: Tree, root: str, withheld: dict[str, str]) -> Generated:
        """Run the generator once. `withheld` has the location of each source to leave out."""
        overlay = self.view(withheld.values()) if withheld else given.overlay
        source = Tree(given.locate(root), overlay, join(given.label, root), given.checkout)
        target = Tree(self.target_checkout.root, overlay, checkout=self.target_checkout)
        if source.root == target.root:
            target.share_scans(source)
        findings = Findings()
        output = Output()
        inputs = Inputs(
            source,
            target,
            findings,
            self.only,
            self.allow_secrets,
            self.is_recorded,
            frozenset(withheld),
            generated=self.generated,
            adopted=self.adopted,
            only_sources=self.only_sources,
            owner=self.owner,
            in_play=self.in_play,
            overwrites=self.overwrites,
            may_be_empty=self.may_be_empty,
            read_only=self.read_only,
            held=self.held,
            receipts=self.receipts,
            has_run_before=self.has_run_before,
            given=given,
        )
        with findings.collecting():
            output = self.generator.generate(inputs)
        return Generated(output, source, findings)


def _combined(
    whole: Generated, shared: Generated, private: set[str], ignored: Collection[str]
) -> Generated:
    """Take the units for git-ignored files from `whole`, and all others from `shared`."""
    public = {(unit.path, unit.part) for unit in shared.output.units}
    local = [
        unit._replace(private=(unit.path, unit.part) not in public)
        for unit in whole.output.units
        if unit.path in ignored
    ]
    units = [unit for unit in shared.output.units if unit.path not in ignored]
    output = replace(shared.output, units=units + local, edits=whole.output.edits)
    findings = shared.findings
    if local:
        findings.add(*whole.findings.errors)
    reached = {path for unit in local for path in unit.origin.sources}
    denied: set[str] = set()
    for unit in whole.output.units:
        if unit.path not in ignored:
            denied.update(unit.origin.sources)
    output.coverage.mapped |= private & reached
    unused = private - reached
    list_as_skipped((private & denied) | unused, output, whole.source, findings)
    # The guards judge the job by all that it has read.
    whole.source.with_markers -= unused
    return Generated(output, whole.source, findings)
