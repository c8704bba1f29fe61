"""This module runs regular expressions that a user wrote, within a limit of time."""

from collections import defaultdict

from transform.core.budget import Budget
from transform.core.diagnostics import user_error


class Regexes:
    """This class runs the expressions of one job, and keeps a budget of time for each."""

    def __init__(self) -> None:
        self._budgets: dict[str, Budget] = defaultdict(Budget)

    def replace(self, expression: str, new: str, text: str) -> tuple[str, int]:
        """Return the new text and the number of matches. `^` and `$` match at each line."""
        import regex  # Python's own module cannot be given a timeout

        try:
            with self._budgets[expression].spending(characters=len(text)) as seconds:
                return regex.subn(expression, new, text, flags=regex.MULTILINE, timeout=seconds)
        except TimeoutError:
            fix = 'avoid a repetition inside a repetition, such as "(a+)+"'
            raise user_error(f'the pattern "{expression}" takes too long', fix) from None
        except (regex.error, IndexError) as error:
            cause = f'"new" is not a valid replacement: {error}'
            raise user_error(cause, r"write \\ for \ ") from None
