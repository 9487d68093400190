"""A result's settings in words, for someone who does not run tus."""

from collections.abc import Callable
from typing import Any

from ..model.durations import duration_words
from ..model.pattern import spell_item
from ..model.ranking import Ranking
from ..model.wording import counted

_BASELINES = {
    "order": "the same data with each sequence's steps shuffled",
    "items": "the same events dealt at random over all steps",
}


def _items(items: list[Any]) -> str:
    return ", ".join(map(spell_item, items))


def _support(least: float) -> str:
    return f"{100 * least:.6g}% of the sequences" if least < 1 else counted(int(least), "sequence")


_CONDITIONS: dict[str, Callable[[Any], str]] = {
    "min_support": lambda least: f"It occurs in at least {_support(least)}.",
    "min_length": lambda count: f"It has at least {counted(count, 'item')}.",
    "max_length": lambda count: f"It has at most {counted(count, 'item')}.",
    "min_itemsets": lambda count: f"It has at least {counted(count, 'step')}.",
    "max_copies": lambda count: f"No item stands in it more than {counted(count, 'time')}.",
    "starts_with": lambda item: f"Its first step includes {spell_item(item)}.",
    "ends_with": lambda item: f"Its last step includes {spell_item(item)}.",
    "include": lambda items: f"It includes {_items(items)}.",
    "exclude": lambda items: f"It does not include {_items(items)}.",
    "max_gap": lambda count: f"Each step comes at most {counted(count, 'step')} of the sequence after the one before.",
    "closed": lambda _: "No pattern with one more item occurs in as many sequences.",
}
_DURATIONS = {"within": "From its first step to its last", "max_wait": "From each step to the next"}


def headline(ranking: Ranking) -> str:
    settings = ranking.settings
    subject = f"Which {settings['k']:,} patterns" if settings.get("k", 1) > 1 else "Which patterns"
    how_much = f"at least {settings['min_utility']}" if "min_utility" in settings else "the most"
    if ranking.measure.name == "excess":
        against = settings.get("against")
        baseline = (
            _BASELINES[against] if isinstance(against, str) else "the data compared with, scaled to the same size"
        )
        return f"{subject} earn {how_much} beyond what they earn in {baseline}?"
    apart = ", each from events that no pattern above it has used" * (ranking.measure.name == "gain")
    return f"{subject} earn {how_much}{apart}?"


def conditions(ranking: Ranking) -> list[str]:
    """What every listed pattern meets."""
    settings = ranking.settings
    said = [say(settings[name]) for name, say in _CONDITIONS.items() if name in settings]
    kind = ranking.data_facts.get("times", "numbers")
    return said + [
        f"{span} there are at most {duration_words(settings[name], kind)}."
        for name, span in _DURATIONS.items()
        if name in settings
    ]
