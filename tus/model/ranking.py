"""Mined patterns in the order in which they are listed, with what is known of the list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, overload

import numpy as np

from ..native import Array
from .columns import BASELINE, COLUMNS, EXCESS, LENGTH, LIFT, OCCASIONS, SUPPORT, UTILITY, Column
from .database import QDatabase
from .durations import kind_of_times
from .errors import counted
from .extensions import PatternArray, item_of, opens_itemset
from .pattern import Itemsets, Pattern
from .shards import ShardedData

RETIRED_TEST = "These findings are from an earlier release, whose test could list false ones: mine them again."


@dataclass(frozen=True)
class Stats:
    """What a run cost.

    Attributes:
        seconds: The time to index the database and search it.
        nodes: The patterns whose children were looked for.
        records: The entries and markers scanned.
        threads: The threads that searched.
        threshold_rise: (seconds, threshold) for each time that the threshold rose.
        candidates: The patterns whose matches were built, as a projection or the like.
        strategies: The names of those that were on.
    """

    seconds: float
    nodes: int
    records: int
    threads: int
    threshold_rise: tuple[tuple[float, int | float], ...]
    candidates: int
    strategies: tuple[str, ...] = ()


def summed_stats(searches: Sequence[Stats], seconds: float, threads: int) -> Stats:
    """Of a run that is made of several searches."""
    nodes, records, candidates = (
        sum(getattr(each, name) for each in searches) for name in ("nodes", "records", "candidates")
    )
    strategies = tuple(dict.fromkeys(name for each in searches for name in each.strategies))
    return Stats(seconds, nodes, records, threads, (), candidates, strategies)


def columns_of(patterns: PatternArray, *given: Column) -> dict[str, Column]:
    """With the lengths, and in the order of a table."""
    by_name = {column.name: column for column in (*given, LENGTH.holding(patterns.lengths))}
    return {kind.name: by_name[kind.name] for kind in COLUMNS if kind.name in by_name}


@dataclass(eq=False, repr=False)
class Ranking(Sequence[Pattern]):
    db: QDatabase
    patterns: PatternArray
    columns: dict[str, Column]  # by name, in the order of a table
    ranked_by: str  # the name of one of them
    stats: Stats
    settings: dict[str, Any] = field(default_factory=dict)
    tie_score: int | None = None  # a value of the column that ranks
    bound_score: int | None = None  # likewise; None for a complete list
    exact_up_to: int | None = None
    is_interrupted: bool = False  # by Ctrl-C, even if that came too late to cut the search short
    has_overtaken_walk: bool = False  # a second search proved the list before the walk could
    has_too_few_sequences: bool = False  # for any pattern to be beyond chance
    stored_facts: dict[str, Any] | None = None  # if the list comes from a file, and `db` has the items alone
    source: QDatabase | None = None  # the data as it was given, where `db` is cut before an outcome or has more items
    whole_lift: float | None = None  # with other data as the baseline: the total of all events, here over there
    asked: Any = None  # the keywords that asked for findings, with the baseline or the outcomes themselves
    part: range | None = None  # the ranks of a slice that is not the top of its list
    sliced_from: Any = None  # that list, unless the slice comes from a file
    whole_list: PatternArray | None = None  # where each pattern has only the events that those above it have left

    @property
    def ranks(self) -> range:
        return range(1, len(self) + 1) if self.part is None else self.part

    @property
    def scores(self) -> Column:
        return self.columns[self.ranked_by]

    @property
    def usual_columns(self) -> list[Column]:
        """The utility, if it has one, the support and the length."""
        return [self.columns[kind.name] for kind in (UTILITY, SUPPORT, LENGTH) if kind.name in self.columns]

    @property
    def extras(self) -> list[Column]:
        return [each for each in self.columns.values() if each not in self.usual_columns]

    def add_columns(self, columns: Iterable[Column]) -> None:
        self.columns = columns_of(self.patterns, *self.columns.values(), *columns)

    @property
    def has_data(self) -> bool:
        return self.stored_facts is None

    def __post_init__(self) -> None:
        lowest = self.scores.values.min() if len(self) else None
        self._marks = {"threshold": lowest, "tie": self.tie_score, "bound": self.bound_score}
        self.threshold, self.tie, self.bound = (
            None if score is None else self.scores.format.number(score) for score in self._marks.values()
        )
        self.complete = self.bound_score is None

    @cached_property
    def data_facts(self) -> dict[str, Any]:
        return facts_of(self.source or self.db) if self.stored_facts is None else self.stored_facts

    @property
    def is_carried_over(self) -> bool:
        """Whether the patterns were mined from other data than their figures come from."""
        return "mined_from" in self.settings

    @property
    def has_retired_test(self) -> bool:
        """Whether it is a list of findings by best matches, as releases up to 0.3.0 made them."""
        return self.ranked_by == EXCESS.name and UTILITY.name in self.columns

    @property
    def shown(self) -> dict[str, Column]:
        """The columns of a table for people. Findings have more than fit, and some follow from the others."""
        if self.ranked_by != EXCESS.name or self.has_retired_test:
            return self.columns
        spared = (BASELINE.name, LENGTH.name, SUPPORT.name if OCCASIONS.name in self.columns else LIFT.name)
        return {name: column for name, column in self.columns.items() if name not in spared}

    def __len__(self) -> int:
        return len(self.patterns)

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Pattern | Self:
        if isinstance(index, slice):
            return self._sliced(index)
        return self._pattern_at(index)

    def _pattern_at(self, index: int) -> Pattern:
        """Its utility is None where the list has no such column."""
        columns = (column for name, column in self.columns.items() if name != LENGTH.name)
        figures: dict[str, Any] = {each.name: each.format.number(each.values[index]) for each in columns}
        figures.setdefault(UTILITY.name, None)
        return Pattern(self.itemsets_at(index), **figures)

    def _sliced(self, places: slice) -> Self:
        """The top of a list is the answer for a smaller k. Any other part keeps its ranks and its question."""
        ranks = self.ranks[places]
        if self.sliced_from is not None and ranks and ranks == range(1, len(ranks) + 1):
            return self.sliced_from[: len(ranks)]
        columns = {name: column.holding(column.values[places]) for name, column in self.columns.items()}
        sliced = replace(self, patterns=self.patterns.take(places), columns=columns)
        if ranks == self.ranks:
            return sliced
        if not ranks or ranks != range(1, len(ranks) + 1):
            return replace(sliced, part=ranks, sliced_from=self if self.part is None else self.sliced_from)
        settings = {name: value for name, value in self.settings.items() if name != "min_utility"}
        left_off = int(np.delete(self.scores.values, places).max(initial=0))
        if self.part is not None:  # nothing is known of the ranks that the file left off
            left_off = int(sliced.scores.values.min())
        bound = None if self.bound_score is None else max(self.bound_score, left_off)
        return replace(
            sliced, part=None, settings=settings | {"k": len(ranks), "ties": "first"}, tie_score=None, bound_score=bound
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ranking | list) or len(self) != len(other):
            return False
        if isinstance(other, list):
            return list(self) == other
        return all(Ranking._pattern_at(self, index) == Ranking._pattern_at(other, index) for index in range(len(self)))

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(len(self)))

    def itemsets_at(self, index: int) -> Itemsets:
        return self.itemsets_of(self.patterns[index])

    def itemsets_of(self, extensions: Array) -> Itemsets:
        codes, firsts = item_of(extensions), opens_itemset(extensions).nonzero()[0]
        if len(firsts) == len(extensions):  # as in click streams, which give the longest patterns
            return tuple(self._lone_items[codes].tolist())
        items = tuple(self._items[codes].tolist())
        return tuple([items[first:stop] for first, stop in pairwise([*firsts.tolist(), len(extensions)])])

    @cached_property
    def _items(self) -> Array:
        return np.fromiter(self.db.items, object, len(self.db.items))

    @cached_property
    def _lone_items(self) -> Array:
        """For each item, the itemset that holds it alone."""
        return np.fromiter(zip(self.db.items), object, len(self.db.items))

    def exact(self, mark: str) -> str | None:
        """A figure of the list as text with every digit, where a float would round. None if there is none.

        Args:
            mark: "threshold", "tie" or "bound".

        Example:
            >>> import tus
            >>> from decimal import Decimal
            >>> db = tus.Database.from_sequences([[{"a": Decimal("1234567890123456.78")}]])
            >>> tus.mine(db, k=1).exact("threshold")
            '1234567890123456.78'
        """
        units = self._marks[mark]
        return None if units is None else self.scores.format.text(units)

    def worded(self, mark: str) -> str | None:
        """As `exact`, but an excess is rounded as in a table, since its further digits mean nothing to a reader."""
        units = self._marks[mark]
        return self.scores.format.shown(units) if self.ranked_by == EXCESS.name and units else self.exact(mark)

    @property
    def partial_marks(self) -> dict[str, Any]:
        """The further columns of a partial list, with its bound as text."""
        return {} if self.complete else {"partial": True, "bound": self.exact("bound"), "exact_up_to": self.exact_up_to}

    @property
    def notes(self) -> list[str]:
        """What a reader must know about this list: that it is partial, or why it is short.

        Example:
            >>> import tus
            >>> tus.mine(tus.datasets.load("paper"), k=3)[1:].notes
            ['This is only a part of the list.']
        """
        notes = []
        if not self.complete:
            notes.append(
                f"PARTIAL: stopped early; a missing pattern can be worth up to {self.worded('bound')}. "
                + _proved_lengths(self.exact_up_to)
            )
        if self.has_retired_test:
            notes.append(RETIRED_TEST)
        if self.is_carried_over:
            notes.append("These patterns were mined from other data, and keep its order. The figures are this data's.")
        if self.part is not None:
            notes.append("This is only a part of the list.")
        elif (self.tie is not None or "alpha" in self.settings) and (cause := why_short(self)):
            notes.append(f"{cause} {_how_to_list_more(self)}".rstrip())
        return notes


def why_short(ranking: Ranking, sequences: str = "sequences", further_demands: Sequence[str] = ()) -> str | None:
    """If fewer patterns passed than were asked for. The words suit someone who does not run tus."""
    settings = ranking.settings
    if ranking.part is not None or ranking.is_carried_over:
        return None
    if ranking.tie is not None:
        tie = f"a tie at {ranking.ranked_by} {ranking.exact('tie')}"
        return f"The list is shorter than was asked, since {tie} was left out."
    if not ranking.complete or len(ranking) >= settings.get("k", 1):
        return None
    if ranking.has_too_few_sequences:
        cause = f"There are too few {sequences} to tell any pattern from chance."
    else:
        demands = " and ".join([*_demands_of(ranking), *further_demands])
        cause = f"No {'other ' if len(ranking) else ''}pattern passes: it would have to {demands}."
    if "alpha" in settings and not len(ranking):
        cause += " That is no proof that there is no difference: the data may be too little to show one."
        if isinstance(settings.get("against"), dict) and not settings.get("paired"):
            cause += " For a small group, mine all sequences with that group as the outcome, whose test is stronger."
    return cause


def _demands_of(ranking: Ranking) -> Iterator[str]:
    settings = ranking.settings
    if "k" not in settings:
        yield "reach the threshold"
    elif "alpha" not in settings:
        yield "occur" if ranking.ranked_by in (SUPPORT.name, OCCASIONS.name) else "have an amount above 0"
    if "alpha" in settings:
        yield "be beyond chance" if settings["alpha"] < 1 else "be above the baseline"
    if settings.get("productive"):
        yield "not be explained by a shorter pattern"


def _how_to_list_more(ranking: Ranking) -> str:
    if ranking.tie is not None:
        return 'To list it, give --ties keep (ties="keep").'
    is_tested, is_productive = ranking.settings["alpha"] < 1, ranking.settings["productive"]
    if is_tested and is_productive:
        return "To list the rest, which may be chance, give --alpha 1 --no-productive (alpha=1, productive=False)."
    if is_tested:
        return "To list the rest, which may be chance, give --alpha 1 (alpha=1)."
    return "To list the rest, give --no-productive (productive=False)." if is_productive else ""


def facts_of(db: QDatabase) -> dict[str, Any]:
    """What a stored result says of its data."""
    facts = {"sha256": db.checksum, "sequences": len(db), "events": db.totals.events, "items": len(db.items)}
    facts |= {"shards": db.shard_count} if isinstance(db, ShardedData) else {}
    facts |= {"decimals": db.decimals, "times": kind_of_times(db.times), **date_facts(db)}
    origin = db.origin._replace(first=None, last=None).stored()
    return facts | ({"origin": origin} if origin else {})


def date_facts(db: QDatabase) -> dict[str, str]:
    """The days of the first and the last event, if it has dates."""
    if db.times is None or db.times.dtype.kind != "M" or not len(db.times):
        return {}
    return {
        "first": db.origin.first or str(db.times.min().date()),
        "last": db.origin.last or str(db.times.max().date()),
    }


def _proved_lengths(exact_up_to: int | None) -> str:
    if not exact_up_to:
        return "Patterns of any length may be missing."
    return f"No pattern of up to {counted(exact_up_to, 'item')} is missing."
