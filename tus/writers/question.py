"""A result's settings in words, for someone who does not run tus."""

from ..model.ranking import Ranking

_OTHER_GROUP = "the data compared with, scaled to the same size"
_BASELINES = {
    "order": "the same data with each sequence's steps shuffled",
    "baskets": "the same data with each sequence's events swapped among its own steps",
    "items": "the same events swapped at random over all steps",
}


def headline(ranking: Ranking) -> str:
    settings = ranking.settings
    subject = f"Which {settings['k']:,} patterns" if settings.get("k", 1) > 1 else "Which patterns"
    how_much = f"at least {settings['min_utility']}" if "min_utility" in settings else "the most"
    if ranking.ranked_by == "excess":
        against = settings.get("against")
        other = "the same sequences in the other period" if settings.get("paired") else _OTHER_GROUP
        baseline = _BASELINES[against] if isinstance(against, str) else other
        return f"{subject} earn {how_much} beyond what they earn in {baseline}?"
    apart = ", each from events that no pattern above it has used" if ranking.ranked_by == "gain" else ""
    return f"{subject} earn {how_much}{apart}?"
