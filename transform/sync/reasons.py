"""Why a unit gets its action. Code compares the members; people read the sentences."""

from enum import Enum


class Reason(Enum):
    """In the sentences, `{old}` is where a unit came from, and `{new}` where a file goes."""

    NONE = ""

    # Written
    NEW_HEADER = "new header"
    MODE_OR_MARKERS = "mode or markers"
    ORDER = "its place among the other keys"
    EDIT_FOLLOWS_RENAME = "with the edit from {old}"
    CONTENT_MOVES = "its content moves"
    MOVES_TO = "is removed, and lives on in {new}"
    REFERENCES_FOLLOW = "its references follow"
    SEEDED = "seeded once"

    # Left as it is
    EDITED = "edited by hand"
    DELETED = "deleted by hand"
    YOURS_WAS_FIRST = "yours was there first"

    # Released
    ALREADY_GONE = "already gone"
    EDITED_AND_UNWANTED = "edited by hand, so it stays"
    PART_OF_AN_EDITED_SKILL = "its skill was edited by hand, so it stays"
    ADOPTED_AND_UNWANTED = "it was there before us, so it stays"
    GIVEN_BACK = "its agent had this before init, so it stays"
    LINK_CHANGED = "a link now leads elsewhere"

    # Conflicts
    BOTH_CHANGED = "was changed both by hand and in the source"
    RENAMED_AND_BOTH_CHANGED = "renamed from {old}, and both changed"
    GENERATED_AND_EDITED = "is generated, and was edited by hand"
    YOURS_DIFFERS = "is yours, and differs from what would be written"
    IN_THE_WAY = "is there already, so {old} stays where it is"
    NO_BASE = "was changed, and there is no base to merge from"
    UNRESOLVED_MARKERS = "has unresolved conflict markers"
