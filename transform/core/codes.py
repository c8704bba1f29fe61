"""The codes of warnings, notes and losses. Programs depend on them, so none is ever renamed."""

from typing import Literal

DiagnosticCode = Literal[
    "",  # an error that stops the run needs none
    # Any job
    "abandoned",
    "alias",
    "anchor",
    "budget",
    "git-conflict",
    "held",
    "kept",
    "link",
    "portable",
    "private",
    "repointed",
    "unknown",
    "untracked",
    # Mappings and the port
    "ambiguous",
    "clash",
    "contradiction",
    "duplicate",
    "encoding",
    "excluded",
    "front-matter",
    "missing",
    "moved",
    "near-duplicate",
    "printing",
    "python",
    "stale",
    "template",
    "unresolved",
    # convert and init
    "accepted",
    "gain",
    "hooks",
    "ignored",
    "loss",
    "near-copy",
    "not-adopted",
    "other-tool",
    "own",
    "replaced",
    "shared",
    "skill",
    "stray",
    "subfolder",
    "twice",
    "unused",
    # doctor
    "drift",
    "edited",
    "name",
    "not-imported",
    "size",
    "unloaded",
    # search and graduate
    "cache",
    "empty",
    "filter",
    "graduated",
    "scope",
    "unmatched",
    "unsearched",
]

LossCode = Literal[
    "access-widens",  # the agent can do or read more than the source allows
    "activation",  # a text is loaded at other times
    "audience",  # an agent gets what was meant for others
    "hidden",  # another file keeps the agent from loading it
    "invalid",  # a source has an error
    "key",  # a key is left out, or has no effect
    "left-out",  # a whole item is left out
    "matcher",  # a hook or a permission matches more, or less
    "missing-file",  # it refers to a file that the target lacks
    "model",  # the agent does not know the model
    "placeholder",  # a placeholder, variable or import is not filled in
    "reworded",  # the text had to change
    "size",  # it is over a limit of the agent's
    "tool",  # the agent has no such tool
    "stray",  # it was added for one agent, and the source lacks it
    "twice",  # the agent gets it more than once
    "unconfirmed",  # nobody has confirmed that the agent obeys it
    "unread",  # part of the source has no neutral form
]
