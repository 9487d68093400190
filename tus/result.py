"""The answer to one call of `mine`."""

import shutil
from collections.abc import Callable
from dataclasses import fields
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any

from .analysis.utility_finder import UtilityFinder
from .model.columns import CONFIDENCE, UTILITY
from .model.database import QDatabase, check_database
from .model.errors import InputError
from .model.findings import Summary
from .model.limits import count_of, switch_of
from .model.pattern import Pattern
from .model.ranking import Ranking
from .run.interrupts import ctrl_c_held_back
from .search.constraints import Constraints
from .storage import write_bytes
from .writers import formats, table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_ROWS_SHOWN = 30


class Result(Ranking):
    """What `tus.mine` returns: a sequence of `Pattern`s by falling score, which is what they are ranked by.

    Among equals the shorter comes first, then the one with earlier items. A slice of it is a result too, and
    it equals a result or a list with the same patterns.

    Attributes:
        threshold: The lowest score listed (ξ*), or None if nothing is.
        tie: With `ties="drop"`, the score of a tie that kept the list shorter than k.
        complete: False if the run was stopped early.
        bound: Then, the highest score that any pattern missing from the list can have.
        exact_up_to: Then, the greatest length up to which no pattern is missing, or 0. None for a complete result.
        settings: The keywords of `tus.mine` that made the question.
        stats: What the run cost, as `Stats`.

    Example:
        >>> import tus
        >>> result = tus.mine(tus.datasets.load("paper"), k=7)
        >>> len(result), result[0].utility, result.threshold, result.complete
        (7, 163, 151, True)
    """

    def _pattern_at(self, index: int) -> Pattern:
        pattern = super()._pattern_at(index)
        if UTILITY.name not in self.columns and self.has_data:
            pattern._defer_utility(partial(self._utility_of, index))
        return pattern

    @cached_property
    def _utility_of(self) -> UtilityFinder:
        return UtilityFinder(self.db, self.settings, self.patterns)

    def summary(self, top: int | None = None) -> Summary:
        """The distinct utility and the sequences that the list covers, as shares of the whole.

        For a diverse list, that utility is the sum of the gains.

        Args:
            top: Count only so many of the best patterns.

        Example:
            >>> import tus
            >>> print(tus.mine(tus.datasets.load("paper"), k=2, max_length=2).summary())
            The list covers a utility of 120 (35.9% of the whole), counting each event once, in 3 sequences (100.0%).
        """
        from .analysis.coverage import summarise

        self._need_data("summary")
        return summarise(self, count_of("top", top))

    def on(self, db: QDatabase, *, against: Any = None, outcome: Any = None) -> "Result":
        """The same patterns, in the same order, with their figures on other data under the same settings.

        That is a hold-out test: there a p-value allows only for the patterns of this list.

        Args:
            db: Any database. Items go by their names.
            against: Its baseline, if that is not the database that this list was mined against.
            outcome: Its sequences' outcomes, if the yes or no that this list was mined with does not cover them.

        Example:
            >>> import tus
            >>> db = tus.datasets.load("paper")
            >>> result = tus.mine(db.select([1, 2]), k=2, max_length=1)
            >>> [(str(each), each.utility) for each in (*result, *result.on(db.select([3])))]
            [('c', 36), ('b', 30), ('c', 16), ('b', 10)]
        """
        from .findings import carried_over

        check_database("on", db)
        given = {name: value for name, value in {"against": against, "outcome": outcome}.items() if value is not None}
        result = as_result(carried_over(self, db, given))
        if CONFIDENCE.name in self.columns:
            from .analysis.rules import confidence_column

            result.add_columns([confidence_column(result)])
        return result

    def transform(self, db: QDatabase, *, sparse: bool = False) -> "pd.DataFrame":
        """A row for each sequence and a column for each pattern, with its utility there, or 0.

        Matches follow this result's limits on matches, such as `max_gap`. In a list of findings a cell holds
        the total, and only the events before an outcome count.

        Args:
            db: Any database. Items go by their names.
            sparse: Give pandas' sparse columns, which hold only the cells that are not 0.

        Example:
            >>> import tus
            >>> result = tus.mine(tus.Database.from_sequences([[{"a": 6}, {"b": 10}], [{"b": 5}]]), k=2)
            >>> result.transform(tus.Database.from_sequences([[{"b": 3}], [{"a": 1}, {"b": 1}]])).to_dict("list")
            {'a -> b': [0, 2], 'b': [3, 1]}
        """
        from .analysis.transform import utility_table

        check_database("transform", db)
        return utility_table(self, db, bool(switch_of("sparse", sparse)))

    def _need_data(self, method: str) -> None:
        if not self.has_data:
            raise InputError(f"{method} needs the data, which a stored result lacks: give tus.load(path, db)")

    def to_frame(self) -> "pd.DataFrame":
        """A row for each pattern. A partial result also has the columns `partial`, `bound` and `exact_up_to`.

        Example:
            >>> import tus
            >>> db = tus.Database.from_sequences([[{"a": 6}, {"b": 10}], [{"b": 5}]])
            >>> tus.mine(db, k=2).to_frame()
              pattern  utility  support  length      itemsets
            0  a -> b       16        1       2  ((a,), (b,))
            1       b       15        2       1       ((b,),)
        """
        from .writers.frame import to_frame

        return to_frame(self)

    def write(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Save the patterns.

        Args:
            path: The file, which is replaced only once the new one is whole.
            format: One that `tus mine --format` takes, such as "json" or "html". By default the ending decides.

        Example:
            >>> import tus
            >>> from pathlib import Path
            >>> db = tus.Database.from_sequences([[{"a": 6}, {"b": 10}], [{"b": 5}]])
            >>> tus.mine(db, k=2).write("top.csv")
            >>> Path("top.csv").read_text().splitlines()
            ['rank,pattern,utility,support,length', '1,a -> b,16,1,2', '2,b,15,2,1']
        """
        with ctrl_c_held_back() as is_interrupted:
            write_bytes(path, formats.as_bytes(result_content(self, formats.format_for(path, format), is_interrupted)))
        if is_interrupted():
            raise KeyboardInterrupt

    def matches(self, pattern: Any) -> "pd.DataFrame":
        """`tus.matches` under this result's limits on matches, such as `max_gap`.

        Args:
            pattern: A `Pattern`, its text or its itemsets. It need not be listed.

        Example:
            >>> import tus
            >>> result = tus.mine(tus.Database.from_sequences([[{"a": 6}, {"b": 10}], [{"b": 5}]]), k=2)
            >>> result.matches(result[0])
               sequence  time item  utility
            0         1     1    a        6
            1         1     2    b       10
        """
        from .analysis.explain import matches

        self._need_data("matches")
        return matches(self.db, pattern, **Constraints(self.settings).on_matches)

    def steps(self, pattern: Any) -> "pd.DataFrame":
        """`tus.steps` under this result's limits on matches, such as `max_wait`.

        Args:
            pattern: A `Pattern`, its text or its itemsets. It need not be listed.

        Example:
            >>> import tus
            >>> result = tus.mine(tus.Database.from_sequences([[{"a": 6}, {"b": 10}], [{"a": 5}]]), k=1)
            >>> result.steps(result[0])["sequences"].tolist()
            [2, 1]
        """
        from .analysis.explain import steps

        self._need_data("steps")
        return steps(self.db, pattern, **Constraints(self.settings).on_matches)

    def rules(self) -> "pd.DataFrame":
        """A row for each cut of a listed pattern between two elements, if it reaches any `min_confidence`.

        The figures are the pattern's. `confidence` is that support over the support of `before`.

        Against "baskets" or "items", a row is a basket rule: `after` is one item, `before` the others, and
        `confidence` the share of the baskets with those that have it too.

        Example:
            >>> import tus
            >>> tus.mine(tus.Database.from_sequences([[{"a": 6}, {"b": 10}], [{"a": 5}]]), k=1).rules()
              before after  utility  support  confidence
            0      a     b       16        1         0.5
        """
        from .analysis.rules import rules_of
        from .writers.frame import sheet_frame

        self._need_data("rules")
        return sheet_frame(rules_of(self))

    def plot(self, path: str | PathLike[str] | None = None, top: int = 20) -> "Figure":
        """Draw the best patterns as bars.

        Args:
            path: Where to save the figure, if anywhere: a .png, .pdf, .svg, .jpg or .eps file.
            top: How many patterns to draw, up to 200.

        Example:
            >>> import tus
            >>> tus.mine(tus.datasets.load("paper"), k=7).plot("top.png", top=5).get_suptitle()
            'Top 5 patterns by utility'
        """
        from .writers.plot import plot

        return plot(self, path, top)

    def __repr__(self) -> str:
        return table.ranking_text(self, shutil.get_terminal_size().columns, _ROWS_SHOWN).rstrip()

    def _repr_html_(self) -> str:
        return table.as_html(self, _ROWS_SHOWN)


def result_content(ranking: Ranking, format: str, is_interrupted: Callable[[], bool] = lambda: False) -> Any:
    """Only a format that shows a report pays for making one. An interrupted one has fewer details."""
    if write_report := formats.writer_if_any("report", format):
        from .analysis.report import report_of

        return write_report(report_of(ranking, is_interrupted))
    return formats.writer("ranking", format)(ranking)


def as_result(ranking: Ranking, **changes: Any) -> Result:
    """The same list, with the public methods."""
    return Result(**{field.name: getattr(ranking, field.name) for field in fields(ranking)} | changes)
