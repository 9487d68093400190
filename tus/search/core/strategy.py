"""What a strategy says of itself: what it adds to a problem, what it needs, and what it replaces."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from .problem import Problem

SwitchOn = Callable[[Problem], Problem]


def always(_: Problem) -> bool:
    """For `Strategy.replaces`."""
    return True


def idle_under_a_longest_gap(problem: Problem) -> str | None:
    """For `Strategy.why_idle`."""
    return "under a limit on gaps, a deletion can break a match" if len(problem.limits.first_before) else None


@dataclass(frozen=True)
class Strategy:
    switch_on: SwitchOn | None = None  # without it, the strategy needs one of those in `beside`
    _: KW_ONLY
    label: str | None = None  # in tables and figures; by default its name
    needs: tuple[str, ...] = ()  # it does nothing unless these strategies are on
    beside: Mapping[str, SwitchOn] = field(default_factory=dict)  # what it adds where that strategy is on too
    # It never runs beside that strategy: it takes its place where this holds, and otherwise stays off.
    replaces: Mapping[str, Callable[[Problem], bool]] = field(default_factory=dict)
    why_idle: Callable[[Problem], str | None] = lambda _: None  # why it has nothing to do in this problem, if so
    # For a strategy of a user's own: the measures under which it loses nothing. Ours are named by the measures.
    sound_under: tuple[str, ...] = ("utility",)

    def lacks(self, others: list[str]) -> str | None:
        """What it needs and these strategies do not give."""
        if self.switch_on is None and not any(name in others for name in self.beside):
            return " or ".join(self.beside)
        return " and ".join(name for name in self.needs if name not in others) or None
