"""This module holds the sizes past which input is refused. Real trees stay far below them."""

MIB = 1024 * 1024

FILE_BYTES = 64 * MIB
NESTING = 100
ALIASED_NODES = 100_000
WILDCARDS = 8
REPEATS_IN_A_CAPTURE = 100_000
STEPS_IN_A_RULE = 1000
TEMPLATE_STEPS = 5_000_000

# One regular expression or template has this reserve of processor time.
SECONDS = 2
# Each use gets some time on top of that, and more for a large input.
SECONDS_FOR_A_USE = 0.1
SECONDS_FOR_A_PATH = 0.002
ENTRIES_A_SECOND = 500
CHARACTERS_A_SECOND = 1_000_000
