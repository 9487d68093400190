"""The sentences of a report, in the user's own words, for someone who does not run tus."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ..model.amounts import is_share, own_decimal_context, to_text
from ..model.columns import UTILITY, Column, Exact
from ..model.errors import counted
from ..model.findings import Report, Worth
from ..model.origin import Terms, isolated, origin_in
from ..model.ranking import no_proof
from .labels import Token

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
        # One number of decimals serves every amount on the page.
        exact = report.ranking.db.decimals or (
            _CENTS if scores.is_amount and getattr(scores.format, "denominator", 1) > 1 else 0
        )
        self._decimals = (
            min(exact, _CENTS) if min(map(abs, scores.numbers()), default=1) >= 1 else max(exact, _CENTS * bool(exact))
        )

    def amount(self, number: Any) -> str:
        with own_decimal_context():
            return f"{Decimal(str(number)):,.{self._decimals}f}"

    def units(self, units: int) -> str:
        return self.amount(to_text(units, self._ranking.db.decimals))

    def cells(self, column: Column) -> list[str]:
        if column.is_amount:
            return list(map(self.amount, column.texts()))
        texts = column.texts(for_people=True)
        return [f"{int(text):,}" for text in texts] if column.format == Exact() else texts

    def _worth(self, number: Any) -> str:
        return f"{self.amount(number)} {'' if self._origin.counted_events else 'in '}{self.terms.amount}"

    def question(self) -> str:
        settings = self._ranking.settings
        if self._ranking.is_carried_over:
            return f"How do {counted(len(self._ranking), 'pattern')} that were mined from other data fare here?"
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
        elsewhere = "by chance" if isinstance(self._against, str) else "in the other data"
        return self.terms.fill(
            template, comparison=self._comparison(), elsewhere=elsewhere, outcome=self._outcome(), **figures
        )

    def _comparison(self) -> str:
        if isinstance(self._against, str):
            return "what chance would give"
        other = origin_in(self._against or {})
        name = "the other rows" if other.rows and other.name == self._origin.name else other.name
        return f"what they do in {isolated(name or 'the other data')}"

    def finding(self, label: list[Token]) -> str:
        """Of the first pattern."""
        first = {name: each.holding(each.values[:1]) for name, each in self._ranking.columns.items()}
        figures = {name: self.cells(column)[0] for name, column in first.items()}
        figures |= {f"{name}_worth": self._worth(each.texts()[0]) for name, each in first.items() if each.is_amount}
        joints = (", then " if token.opens else " together with " for token in label)
        pattern = "".join(joint + isolated(token.text) for joint, token in zip(joints, label, strict=True))
        rank = self._ranking.ranks[0]
        said = (
            f"{'First' if rank == 1 else f'Number {rank:,}'}{'' if self._ranking.complete else ' so far'} "
            f"is {pattern.removeprefix(', then ')}: it occurs in "
            f"{counted(int(first['support'].values[0]), self.terms.sequence)}"
        )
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
        if UTILITY.name not in self._ranking.columns:
            return said
        return f"{said} Its utility of {utility} differs in counting only the best match of each {self.terms.sequence}."

    def definitions(self) -> str:
        origin, sequence = self._origin, self.terms.sequence
        owner = (
            f"all the rows with one {isolated(origin.sequence)}"
            if origin.sequence
            else "the history of one customer, visitor or the like"
        )
        when = _PERIODS.get(
            origin.period or "", f"with the same {isolated(origin.time)}" if origin.time else "at one time"
        )
        return (
            f"A pattern is a series of steps that a {sequence} goes through in order, "
            "with or without others in between. "
            + (f"A sequence is {owner}. " if sequence == "sequence" else "")
            + f"A step is one or more items {when}. "
            + ("Each time an item appears is one event. " if origin.counted_events else "Each is one event. ")
            + "A \u2192 (B, C) means A, and at a later step B together with C."
        )

    def shortness(self) -> str | None:
        """Why the list is shorter than was asked."""
        ranking = self._ranking
        if ranking.part is not None:
            return None
        if ranking.tie is not None:
            return "The list is shorter than was asked, since the patterns that tie for its last place were left out."
        caution = f" {no_proof(ranking.settings)}" if "alpha" in ranking.settings else ""
        if ranking.has_too_few_sequences:
            return f"There are too few {self.terms.sequences} to tell any pattern from chance.{caution}"
        if ranking.is_short and len(ranking):
            return "No other pattern meets the conditions below."
        if ranking.is_short:
            return f"No pattern meets the conditions below.{caution}"
        return None

    def data(self) -> dict[str, str]:
        origin, counts = self._origin, self._ranking.db.row_counts
        roles = {
            self.terms.sequences: origin.sequence,
            "times": origin.time,
            "items": origin.item,
            "amounts": origin.utility,
        }
        columns = [f"{isolated(name)} for the {role}" for role, name in roles.items() if name]
        said = {
            "Source": origin.name and isolated(origin.name),
            "Size": self._size(self._facts),
            "Columns": "; ".join(columns)
            + ". Events are counted, and have no amount" * bool(origin.counted_events and columns),
            "Period": origin.period and f"Each {origin.period} is one step",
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
        return isolated((outcome.get("name") or "the outcome") if isinstance(outcome, Mapping) else outcome)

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
        subject = (
            "Together the patterns" if profiled == len(self._ranking) else f"Together the first {profiled:,} patterns"
        )
        return (
            f"{subject} account for {self._worth(summary.utility)}, or {summary.utility_share:.1%} of the whole, "
            f"and occur in {counted(summary.sequences, self.terms.sequence)} ({summary.sequence_share:.1%}). "
            "That counts each event once: patterns can share events, so their amounts cannot be added up."
        )
