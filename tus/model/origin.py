"""Where a database comes from, and the user's own words for its parts."""

import re
import unicodedata
from collections.abc import Hashable, Mapping
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from .pattern import printable

ONE_SEQUENCE = (
    "The log is one sequence, since no column of sequences was given. To split it, give --sequence or --session; "
    "to count each time that a pattern happens, --rank-by occasions."
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NUMBERING = {"id", "no", "nr", "num", "number", "key", "code", "name", "uuid"}
_NOUNS = {"account", "buyer", "case", "client", "customer", "household", "member", "patient", "session", "shopper"}
_NOUNS |= {"student", "user", "visitor", "listener", "player", "subscriber", "device", "machine", "store", "shop"}
_NOUNS |= {"basket", "invoice", "order", "receipt", "ticket", "transaction", "trip", "visit", "sequence"}
_SHORTEST_NAME = 4  # one such as `who` or `s` would make no sentence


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
    session: str | None = None  # the longest pause within one
    weight: str | None = None  # its column. Each sequence is then held that many times in a row, under one name
    is_undivided: bool = False  # the log has no column of sequences, and so is one, or the sessions of one
    in_file_order: bool = False
    merges_repeats: bool = False
    folders: tuple[str, ...] = ()  # of the file, from the outermost

    @property
    def has_related_sessions(self) -> bool:
        """Several sequences may be one person's, and so are no independent evidence."""
        return bool(self.session and self.sequence)

    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value and name != "folders"}

    def named_apart_from(self, other: Origin) -> Origin:
        """Of two files with one name, each gets its folders back to the first in which they differ."""
        if self.name != other.name or self.folders == other.folders or not (self.folders and other.folders):
            return self
        same = sum(1 for _ in takewhile(bool, map(eq, reversed(self.folders), reversed(other.folders), strict=False)))
        return self._replace(name="/".join([*self.folders[-same - 1 :], str(self.name)]))


class Terms(NamedTuple):
    """For sentences that someone reads who does not run tus."""

    times: str  # their kind
    sequence: str = "sequence"
    amount: str = "utility"  # as in "the most ..."
    time: str = "the times"  # as in "in the unit of ..."

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> Terms:
        """From what a result says of its data."""
        origin = origin_in(facts)
        amount = "events" if origin.counted_events else isolated(origin.utility or "utility")
        sequence = "session" if origin.session else noun_of(origin.sequence)
        return cls(facts.get("times", "numbers"), sequence, amount, isolated(origin.time or "the times"))

    @property
    def sequences(self) -> str:
        return f"{self.sequence}s"

    def fill(self, template: str, **figures: str) -> str:
        text = template.format(sequence=self.sequence, sequences=self.sequences, amount=self.amount, **figures)
        return re.sub(rf"(?<![\d.,])1 ({re.escape(self.sequence)}|occasion|event|extra case)s\b", r"1 \1", text)


def origin_in(facts: Mapping[str, Any]) -> Origin:
    return Origin(**{name: value for name, value in facts.get("origin", {}).items() if name in Origin._fields})


def noun_of(column: str | None) -> str:
    """`CustomerID` gives "customer", and `customer_city` "customer_city value", since it counts no customers."""
    if column is None or len(column) < _SHORTEST_NAME or ", " in column or re.fullmatch(r"column \d+", column):
        return "sequence"
    words = [word.lower().removesuffix("s") for word in _WORD.findall(column) if word.lower() not in _NUMBERING]
    words = words if len(words) != 1 else [re.sub("(?<=.{4})id$", "", words[0])]
    return words[0] if len(words) == 1 and words[0] in _NOUNS and column.isascii() else f"{isolated(column)} value"


def quoted(name: Hashable) -> str:
    """An item's name, so that a reader sees where it ends."""
    return f"\u201c{isolated(name)}\u201d"


def isolated(name: Hashable) -> str:
    """A user's text for the middle of a sentence, whose direction of writing it must not turn."""
    text = printable(str(name))
    turns = not text.isascii() and any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in text)
    return f"\u2068{text}\u2069" if turns else text
