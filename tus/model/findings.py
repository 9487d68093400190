"""What the data says of a list, beyond its figures."""

from collections.abc import Hashable
from typing import NamedTuple, Self

from .wording import counted

_NEARLY_ALL = 0.9


class Summary(str):
    """What a list covers, in words. An event that several patterns' best matches use counts once.

    Attributes:
        utility: The utility of the events covered.
        utility_share: That, as a share of all positive utility in the database.
        sequences: The sequences that hold a listed pattern.
        sequence_share: Those, as a share of all.

    Example:
        >>> import tus
        >>> tus.mine(tus.datasets.load("paper"), k=2, max_length=1).summary().sequence_share
        1.0
    """

    utility: int | float
    utility_share: float
    sequences: int
    sequence_share: float

    @classmethod
    def _of(cls, subject: str, amount: str, main_shares: list[float], **figures: float) -> Self:
        """`main_shares` are those of the two sequences that give the list most."""
        text = (
            f"{subject} covers a utility of {amount} ({figures['utility_share']:.1%} of the whole), counting each "
            f"event once, in {counted(int(figures['sequences']), 'sequence')} ({figures['sequence_share']:.1%})."
        )
        if figures["sequences"] and (figures["sequences"] <= 2 or sum(main_shares) >= _NEARLY_ALL):
            is_one = figures["sequences"] == 1 or main_shares[0] >= _NEARLY_ALL
            how_much = "All" if figures["sequences"] == 2 - is_one else "Nearly all"
            text += (
                f"\n{how_much} of it comes from {'one sequence' if is_one else 'two sequences'}. "
                "For patterns that many share, try --min-support (min_support); "
                "for a list without near-copies, --diverse (diverse=True)."
            )
        summary = cls(text)
        vars(summary).update(figures)
        return summary


class Profile(NamedTuple):
    """Of one pattern."""

    main_sequences: list[tuple[Hashable, int]]  # each with its share, in units
    waits: list[str]  # the median between each two consecutive elements
