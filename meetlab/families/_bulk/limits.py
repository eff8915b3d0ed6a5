"""The sizes past which work on families is refused."""

from meetlab.errors import LimitError

MAX_MEET_SETS = 2_000_000  # in a MEET that is returned as a Family
MAX_MEET_ITEMS = 10_000_000  # the total items of such a MEET
MAX_COUNTED_SETS = 5_000_000  # in a MEET that is only measured, for a similarity
MAX_SET_PAIRS = 10**10  # intersections in one MEET
MAX_MATRIX_CELLS = 25_000_000


def check_meet(size: int, limit: int, what: str) -> None:
    """Refuse a MEET that has more than `limit` of `what`."""
    if size > limit:
        raise LimitError(
            f"a MEET of these families has more than {limit:,} {what}; keep fewer sets in each"
            " family, or make the sets smaller by dropping their most common items"
        )
