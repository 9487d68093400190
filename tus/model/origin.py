"""Where a database comes from, and the user's own words for its parts."""

import re
import unicodedata
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from .pattern import printable

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMBERING = {"id", "no", "nr", "number", "key", "code", "name"}
_OWNERS = {"account", "buyer", "case", "client", "customer", "household", "member", "patient", "session", "shopper"}
_OWNERS |= {"student", "user", "visitor"}


class Origin(NamedTuple):
    """Only what is known is set. A stored result holds it, and so it has a file's name but not its folder."""

    name: str | None = None  # of the file or data set
    sequence: str | None = None  # the columns, as the data spells them
    time: str | None = None
    item: str | None = None
    utility: str | None = None
    counted_events: int = 0  # where each is worth 1; an item's repeats in one itemset count too
    period: str | None = None
    rows: str | None = None  # which were kept, if not all
    first: str | None = None  # the dates of the events, where the times are those of periods
    last: str | None = None

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}


class Terms(NamedTuple):
    """For sentences that someone reads who does not run tus."""

    times: str  # their kind
    sequence: str = "sequence"
    amount: str = "utility"  # as in "the most ..."

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> "Terms":
        """From what a result says of its data."""
        origin = origin_in(facts)
        amount = "events" if origin.counted_events else isolated(origin.utility or "utility")
        return cls(facts.get("times", "numbers"), _noun_of(origin.sequence or ""), amount)

    @property
    def sequences(self) -> str:
        return f"{self.sequence}s"

    def fill(self, template: str, **figures: str) -> str:
        return template.format(sequence=self.sequence, sequences=self.sequences, amount=self.amount, **figures)


def origin_in(facts: Mapping[str, Any]) -> Origin:
    return Origin(**{name: value for name, value in facts.get("origin", {}).items() if name in Origin._fields})


def _noun_of(column: str) -> str:
    """`CustomerID` gives "customer". A name such as `who` or `s` would make no sentence."""
    words = [word.lower() for word in _WORD.findall(column)]
    if known := [word for word in words if word in _OWNERS]:
        return known[-1] if ", " not in column else "sequence"
    is_numbered = len(words) == 2 and words[1] in _NUMBERING and len(words[0]) > 3 and words[0][-1] not in "hsxyz"
    return words[0] if is_numbered and column.isascii() else "sequence"


def isolated(name: Hashable) -> str:
    """A user's text for the middle of a sentence, whose direction of writing it must not turn."""
    text = printable(str(name))
    turns = not text.isascii() and any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in text)
    return f"\u2068{text}\u2069" if turns else text
