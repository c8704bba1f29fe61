"""Convert the personal overlay. What would land in a file that git may share is a loss."""

from collections.abc import Container, Sequence
from dataclasses import replace

from transform.core.loss_ids import Accepted
from transform.providers.convert.run import ConversionJob, convert
from transform.providers.losses import Losses
from transform.providers.model import Item
from transform.providers.profile.tiers import Tier
from transform.providers.profiles import NEUTRAL, Profiles
from transform.sync.units import Inputs, Output


def convert_personal(
    agents: Sequence[str], accept: Sequence[str], inputs: Inputs, team_paths: Container[str]
) -> Output:
    """`team_paths` are the files that the project's own jobs write to."""
    output = convert(ConversionJob(NEUTRAL, agents, accept, tier=Tier.PERSONAL), inputs)
    tree = inputs.target
    gitignore = tree.checkout.gitignore
    paths = {unit.path: tree.real_path(tree.spelling(unit.path)) for unit in output.units}
    tracked = gitignore.tracked | gitignore.excepted(list(paths.values()))
    shared = {path for path, real in paths.items() if real in tracked or real in team_paths}
    # A skill goes as a whole, or its other files would join the team's skill of that name.
    skills = tuple(path.removesuffix("SKILL.md") for path in shared if path.endswith("/SKILL.md"))

    profiles = Profiles(tree.root, Tier.PERSONAL)
    by_file = {profiles[name].file: profiles[name] for name in agents}
    losses = Losses()
    units = []
    for unit in output.units:
        if unit.path in shared:
            for source in unit.origin.sources:
                report_loss = losses.reporter(Item(source), by_file.get(unit.origin.file))
                cause = f"{unit.path} is the team's, or git would share it"
                report_loss("left-out", cause, "give yours another name, if it has one")
        elif not unit.path.startswith(skills):
            units.append(unit)
    losses.report(inputs.findings, tree, agents, Accepted(accept))
    return replace(output, units=units)
