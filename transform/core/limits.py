"""Sizes past which input is refused. Each is far above what real trees hold."""

FILE_BYTES = 64 * 1024 * 1024
NESTING = 100
ALIASED_NODES = 100_000
WILDCARDS = 8
TEMPLATE_STEPS = 5_000_000

# The processor time of one regular expression or template, and what its work adds to that.
SECONDS = 2
SECONDS_FOR_A_USE = 0.1
ENTRIES_A_SECOND = 500
CHARACTERS_A_SECOND = 1_000_000
