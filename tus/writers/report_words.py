"""The sentences of a report, in the user's own words, for someone who does not run tus."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ..model.amounts import is_share, own_decimal_context, to_text
from ..model.columns import AVERAGE, UTILITY, Column, Exact
from ..model.durations import duration_words
from ..model.errors import counted
from ..model.findings import Report, Worth
from ..model.origin import Terms, isolated, noun_of, origin_in, quoted
from ..model.ranking import why_short

_CENTS = 2  # decimals
_BASELINES = {
    "order": "The same data, with each {sequence}'s steps put in a random order. So it is the order that stands out.",
    "baskets": (
        "How often the items would meet by chance in each {sequence}'s own steps of like size. "
        "So what stands out belongs together, and does not just appeal to the same {sequences}."
    ),
    "items": "How often the items would meet by chance in the steps of like size of all {sequences}.",
}
_RETIRED_BASELINES = {
    "baskets": "The same data, with each {sequence}'s items swapped at random among its own steps.",
    "items": "The same data, with the items swapped at random among all steps of all {sequences}.",
}
_PERIODS = {
    "hour": "in the same hour",
    "day": "on the same day",
    "week": "in the same week",
    "month": "in the same month",
}


class Words:
    def __init__(self, report: Report) -> None:
        self._ranking, self._summary, self._facts = report.ranking, report.summary, report.ranking.data_facts
        self._wording = report.wording
        self.terms, self._origin = Terms.of(self._facts), origin_in(self._facts)
        self._against, scores = report.ranking.settings.get("against"), report.ranking.scores
        # One number of decimals serves every amount on the page: none, those of cents, or more for tiny amounts.
        decimals, is_tiny = report.ranking.db.decimals, min(map(abs, scores.numbers()), default=1) < 1
        has_fractions = decimals or (scores.is_amount and getattr(scores.format, "denominator", 1) > 1)
        self._decimals = max(_CENTS, decimals if is_tiny else 0) if has_fractions else 0
        self._is_tested = report.ranking.settings.get("alpha", 1) < 1
        self._has_conditions = bool(report.conditions)

    def amount(self, number: Any, decimals: int | None = None) -> str:
        with own_decimal_context():
            return f"{Decimal(str(number)):,.{decimals or self._decimals}f}"

    def units(self, units: int) -> str:
        return self.amount(to_text(units, self._ranking.db.decimals))

    def cells(self, column: Column) -> list[str]:
        if column.is_amount:
            return list(map(self.amount, column.texts()))
        texts = column.texts(for_people=True)
        if column.name == AVERAGE.name:
            return [self.amount(text, max(self._decimals, _CENTS)) for text in texts]
        return [f"{Decimal(text):,}" for text in texts] if isinstance(column.format, Exact) else texts

    def _worth(self, number: Any) -> str:
        if not self._origin.counted_events:
            return f"{self.amount(number)} in {self.terms.amount}"
        return f"{self.amount(number)} {'event' if self.amount(number) == '1' else 'events'}"

    def question(self) -> str:
        settings = self._ranking.settings
        if self._ranking.is_carried_over:
            subject = (
                "does a pattern that was"
                if len(self._ranking) == 1
                else f"do {len(self._ranking):,} patterns that were"
            )
            return f"How {subject} mined from other data fare here?"
        subject = f"Which {settings['k']:,} patterns" if settings.get("k", 1) > 1 else "Which patterns"
        least = settings.get("min_utility", None if "k" in settings else settings.get("min_support"))
        if least is None:
            return f"{subject} {self._filled(self._wording.most)}?"
        if "min_utility" not in settings and least < 1:
            least = f"{100 * least:.6g}%"
        if is_share(least):
            number, worth = f"{least} of all", f"{least} of all {self.terms.amount}"
        else:
            number, worth = f"{Decimal(str(least)):,}", self._worth(least)
        return f"{subject} {self._filled(self._wording.least, number=number, worth=worth)}?"

    def _filled(self, template: str, **figures: str) -> str:
        elsewhere = "that would be expected" if isinstance(self._against, str) else "in the other data"
        return self.terms.fill(
            template, comparison=self._comparison(), elsewhere=elsewhere, outcome=self._outcome(), **figures
        )

    def _comparison(self) -> str:
        if isinstance(self._against, str):
            return "what chance would give" if self._is_tested else "what is expected"
        other = origin_in(self._against or {})
        name = "the other rows" if other.rows and other.name == self._origin.name else other.name
        name = f"the other {name}" if name and name == self._origin.name else name
        return f"what they do in {isolated(name or 'the other data')}"

    def opening(self) -> str:
        """Before the first pattern's items."""
        rank = self._ranking.ranks[0]
        return f"{'First' if rank == 1 else f'Number {rank:,}'}{'' if self._ranking.complete else ' so far'} is"

    def finding(self) -> str:
        """After them."""
        first = {name: each.holding(each.values[:1]) for name, each in self._ranking.columns.items()}
        figures = {name: self.cells(column)[0] for name, column in first.items()}
        figures |= {f"{name}_worth": self._worth(each.texts()[0]) for name, each in first.items() if each.is_amount}
        said = f"it occurs in {counted(int(first['support'].values[0]), self.terms.sequence)}"
        if not self._wording.first:
            return f"{said}."
        comma = "," if "outcome" in self._ranking.settings else ""
        return f"{said}{comma} and {self._filled(self._wording.first, **figures)}."

    def occasions(self, worth: Worth) -> str:
        """Of one pattern, and how they differ from its utility if the page shows that."""
        utility, total = (
            self._worth(to_text(units, self._ranking.db.decimals)) for units in (worth.utility, worth.total)
        )
        if "outcome" in self._ranking.settings:
            return f"It happens on {counted(worth.occasions, 'occasion')} before the outcome or the end."
        said = f"It happens on {counted(worth.occasions, 'occasion')}, with a total of {total}."
        if UTILITY.name not in self._ranking.columns or worth.utility == worth.total:
            return said
        return f"{said} The figure of {utility} counts only each {self.terms.sequence}'s best occurrence."

    def definitions(self) -> str:
        origin = self._origin
        when = _PERIODS.get(
            origin.period or "", f"with the same {isolated(origin.time)}" if origin.time else "at one time"
        )
        when = "that the data lists together, in the order of the file" if origin.in_file_order else when
        return (
            f"A pattern is a series of steps that one {self.terms.sequence} goes through in order"
            f"{'' if self._ranking.settings.get('max_gap') == 1 else ', with or without others in between'}. "
            f"{self._sequence_defined()}A step is one or more items {when}. "
            f"Each {'time that an item appears' if origin.counted_events else 'item in a step'} is one event. "
            "A \u2192 (B, C) means A, and at a later step B together with C."
        )

    def _sequence_defined(self) -> str:
        origin = self._origin
        rows = f"rows with one {isolated(origin.sequence)}" if origin.sequence else "rows"
        if origin.session:
            pause = duration_words(origin.session, self.terms)
            return f"A session is a run of {rows} with no pause of more than {pause}. "
        if origin.is_undivided:
            return "The whole log is one sequence. "
        if self.terms.sequence != "sequence":
            return ""
        return f"A sequence is {f'all the {rows}' if origin.sequence else 'one history, such as that of a customer'}. "

    def why_short(self) -> str:
        conditions = ["meet the conditions below"] if self._has_conditions else []
        return why_short(self._ranking, self.terms.sequences, conditions) or ""

    def data(self) -> dict[str, str]:
        origin, counts = self._origin, self._ranking.db.row_counts
        roles = {
            "sequences" if (noun := noun_of(origin.sequence)).endswith(" value") else f"{noun}s": origin.sequence,
            "times": origin.time,
            "items": origin.item,
            "amounts": origin.utility,
        }
        columns = [f"{isolated(name)} for the {role}" for role, name in roles.items() if name]
        counting = ". Events are counted, and have no amount" if origin.counted_events else ""
        said: dict[str, Any] = {
            "Source": origin.name and isolated(origin.name),
            "Size": self._size(self._facts),
            "Columns": columns and "; ".join(columns) + counting,
            "Period": origin.period and f"Each {origin.period} is one step",
            "Repeats": origin.merges_repeats and "A run of equal steps is one step, with the sum of their amounts",
            "Weights": origin.weight
            and f"Each {self.terms.sequence} counts as often as {isolated(origin.weight)} says",
            "Rows": origin.rows and f"Only {isolated(origin.rows)}",
            "In reading": str(counts._replace(without_utility=0)),
            "Comparison": self._baseline(),
        }
        return {name: text for name, text in said.items() if text}

    def _size(self, facts: Mapping[str, Any]) -> str:
        if not facts.keys() >= {"sequences", "events", "items"}:
            return ""
        span = f", from {facts['first']} to {facts['last']}" if "first" in facts else ""
        events = origin_in(facts).counted_events or facts["events"]
        sizes = f"{counted(facts['sequences'], self.terms.sequence)} with {counted(events, 'event')}"
        return f"{sizes} and {counted(facts['items'], 'different item')}{span}"

    def _outcome(self) -> str:
        outcome = self._ranking.settings.get("outcome", {})
        name = outcome.get("name") if isinstance(outcome, Mapping) else outcome
        return "the outcome" if name is None else quoted(name)

    def _baseline(self) -> str:
        if "outcome" in (settings := self._ranking.settings):
            cut = "" if isinstance(settings["outcome"], Mapping) else " Only the steps before its first time count."
            return self._filled("How often {sequences} with as many steps have {outcome}.") + cut
        if not isinstance(self._against, Mapping):
            baselines = _BASELINES | (_RETIRED_BASELINES if self._ranking.has_retired_test else {})
            return self.terms.fill(baselines.get(self._against or "", ""))
        other = origin_in(self._against)
        name = isolated(other.name or "Other data") + (f" ({isolated(other.rows)})" if other.rows else "")
        how = (
            "Each {sequence} is compared with itself there."
            if self._ranking.settings.get("paired")
            else "Its amounts are scaled to the same number of {sequences}."
        )
        return f"{name}: {self._size(self._against)}. {self.terms.fill(how)}"

    def coverage(self, profiled: int) -> str | None:
        if (summary := self._summary) is None:
            return None
        if profiled == 1:
            subject, verbs = "The pattern" if len(self._ranking) == 1 else "The first pattern", "s"
        else:
            subject, verbs = (
                f"Together the {'' if profiled == len(self._ranking) else f'first {profiled:,} '}patterns",
                "",
            )
        whole = "the whole before losses, such as refunds" if self._ranking.db.totals.losses else "the whole"
        once = " That counts each event once: patterns can share events, so their amounts cannot be added up."
        return (
            f"{subject} account{verbs} for {self._worth(summary.utility)}, or {summary.utility_share:.1%} of {whole}, "
            f"and occur{verbs} in {counted(summary.sequences, self.terms.sequence)} ({summary.sequence_share:.1%})."
            f"{once if profiled > 1 else ''}"
        )
