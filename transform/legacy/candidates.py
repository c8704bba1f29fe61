"""Ask the index for the files that are worth ranking."""

from transform.legacy.filters import Filters
from transform.legacy.query import Query
from transform.legacy.store import Condition, Store

# The index orders files more crudely than the ranking does, so it is asked for some more.
_SPARE_CANDIDATES = 20


def find_candidates(
    store: Store, query: Query, condition: Condition, limit: int, distilled: set[str]
) -> set[int]:
    """Return the ids of the files among which the best `limit` hits are expected.

    Files of the `distilled` kinds can move up, so they are not left to compete with the rest.
    """
    wanted = limit + _SPARE_CANDIDATES
    if not query.terms:
        is_only_punctuation = bool(query.literals) and not query.unmatched
        if is_only_punctuation:
            return store.containing(query.literals[0], condition, wanted)
        return set()

    candidates = _holding_terms(store, query, condition, wanted)
    if len(candidates) == wanted:
        # To the index `c++` is `c`, so the files that spell it out may not be among its best.
        for symbol in query.symbols:
            candidates |= store.containing(symbol, condition, wanted)
        if distilled:
            is_distilled = Filters(kinds=tuple(distilled)).condition()
            candidates |= store.matching(query.expression(), condition.both(is_distilled), limit)
    return candidates


def _holding_terms(store: Store, query: Query, condition: Condition, wanted: int) -> set[int]:
    # SQLite spends most of its time on terms that half of the files hold, and then ignores them.
    rare_terms = query.expression(max_files=store.file_count() / 2)
    all_terms = query.expression()
    if rare_terms and rare_terms != all_terms:
        candidates = store.matching(rare_terms, condition, wanted)
        if len(candidates) == wanted:
            return candidates
    return store.matching(all_terms, condition, wanted)
