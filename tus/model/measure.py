"""What a list is ranked by."""

from typing import Literal, NamedTuple

from .amounts import to_number, to_text


class Measure(NamedTuple):
    """Scores are whole numbers, of which `per_unit` make one unit of the database's utility."""

    decimals: int
    name: Literal["utility", "excess", "gain"] = "utility"
    per_unit: int = 1

    @property
    def extras(self) -> tuple[str, ...]:
        """The figures that a pattern has beside its utility."""
        return {"utility": (), "excess": ("baseline", "excess"), "gain": ("gain",)}[self.name]

    def extra_scores(self, utility: int, score: int) -> dict[str, int]:
        if not self.extras:
            return {}
        scores = {"baseline": int(utility) * self.per_unit - int(score), self.name: int(score)}
        return {name: scores[name] for name in self.extras}

    def number(self, score: int) -> int | float:
        return (
            to_number(score, self.decimals) if self.per_unit == 1 else int(score) / (self.per_unit * 10**self.decimals)
        )

    def text(self, score: int) -> str:
        """Rounded where it must be, but finely enough to tell any two scores apart."""
        more = 0 if self.per_unit == 1 else max(2, len(str(self.per_unit - 1)))
        return to_text((2 * int(score) * 10**more + self.per_unit) // (2 * self.per_unit), self.decimals + more)
