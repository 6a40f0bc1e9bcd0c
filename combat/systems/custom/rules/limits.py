"""A system is a stranger's input. docs/system-file.md lists these for its authors."""

MAX_FILE_BYTES = 200 * 1024
MAX_PARTS = 200  # in any one list: stats, actions, steps, rows
MAX_OPTIONS = 500
MAX_TEXT = 10_000
MAX_NESTED_TABLES = 10

MAX_FORMULA = 1_000  # characters
MAX_BRACKETS = 20
MAX_DEPTH = 120  # of a formula with those of the values that it uses; Python's stack is finite
MAX_WHOLE = 1_000_000_000  # a stat, an input, a pool's bounds
MAX_EXACT = 10**18  # the numerator and the denominator of anything worked out

MAX_ACTIONS = 20  # of one fighter in a turn
MAX_DO = 100  # in one action
MAX_ROUND_DICE = 5_000
MAX_ROUND_STEPS = 10_000
MAX_ROUND_WORK = 200_000  # numbers, names and operations worked out
