"""Decides from pairs of runs, one in each tree, whether a benchmark got slower.

The two runs of a pair are milliseconds apart, so the machine's drift cancels in their ratio.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from statistics import median

Figures = dict[str, float]  # seconds or bytes, by benchmark
TimeOnce = Callable[[int, str], float | None]  # None if that side lacks the benchmark
Timers = Callable[[Sequence[str]], AbstractContextManager[TimeOnce]]

HEAD, BASE = 0, 1
SLOWDOWN = 1.10  # halfway between no change and the 20% that must be caught
_CLEAR_LEAD = 4
_MOST_SCREENING_PAIRS = 20
_PAIRS_IN_A_TRIAL = 14
_AGREEING_TRIALS = 3
_MOST_SECONDS = 4  # for one benchmark in one pair of processes, or a gross slowdown would take minutes


@dataclass
class Pairs:
    """One benchmark's times, from one pair of processes."""

    limit: float  # a higher ratio is a slowdown
    head: list[float] = field(default_factory=list)
    base: list[float] = field(default_factory=list)

    @property
    def ratios(self) -> list[float]:
        return [now / then for now, then in zip(self.head, self.base, strict=False)]

    @property
    def lead(self) -> int:
        """How many more pairs are under the threshold than over it: a sequential sign test."""
        return sum(1 if ratio <= self.limit else -1 for ratio in self.ratios)


@dataclass
class Timing:
    seconds: float
    base_seconds: float | None
    ratio: float | None
    pairs: int
    slower: bool


def compare(timers: Timers, names: Sequence[str], more_work: Figures) -> dict[str, Timing]:
    """Screen every benchmark, then try each suspect in fresh processes until enough trials agree.

    A process can be a few percent slower than its twin for life, so more pairs in the same one would not do.
    A benchmark may take longer in proportion to `more_work`.
    """
    limits = {name: SLOWDOWN * more_work.get(name, 1) for name in names}
    screened = _sample(timers, limits, _is_screened)
    trials: dict[str, list[Pairs]] = {
        name: [] for name, pairs in screened.items() if pairs.base and pairs.lead < _CLEAR_LEAD
    }
    while suspects := {name: limits[name] for name in trials if not _is_decided(trials[name])}:
        for name, pairs in _sample(timers, suspects, lambda pairs: len(pairs.head) >= _PAIRS_IN_A_TRIAL).items():
            trials[name].append(pairs)
    return {name: _summarise(trials.get(name, [screened[name]]), name in trials) for name in names}


def _is_screened(pairs: Pairs) -> bool:
    most = _MOST_SCREENING_PAIRS if pairs.base else _CLEAR_LEAD
    return abs(pairs.lead) >= _CLEAR_LEAD or len(pairs.head) >= most


def _is_decided(trials: list[Pairs]) -> bool:
    slow = sum(median(trial.ratios or [0]) > trial.limit for trial in trials)
    return max(slow, len(trials) - slow) >= _AGREEING_TRIALS


def _sample(timers: Timers, limits: Figures, enough: Callable[[Pairs], bool]) -> dict[str, Pairs]:
    """The benchmarks take turns, so that a burst of noise costs each a pair, and not one all of its pairs."""
    samples = {name: Pairs(limit) for name, limit in limits.items()}
    with timers(list(limits)) as time_once:
        while waiting := [
            name
            for name, pairs in samples.items()
            if not enough(pairs) and sum(pairs.head + pairs.base) < _MOST_SECONDS
        ]:
            for name in waiting:
                sides = [(HEAD, samples[name].head), (BASE, samples[name].base)]
                for side, times in reversed(sides) if len(samples[name].head) % 2 else sides:
                    if (seconds := time_once(side, name)) is not None:
                        times.append(seconds)
    return samples


def _summarise(trials: list[Pairs], suspect: bool) -> Timing:
    ratios = [median(trial.ratios) for trial in trials if trial.base]
    return Timing(
        seconds=min(seconds for trial in trials for seconds in trial.head),
        base_seconds=min((seconds for trial in trials for seconds in trial.base), default=None),
        ratio=median(ratios) if ratios else None,
        pairs=sum(len(trial.base) for trial in trials),
        slower=suspect and median(ratios or [0]) > trials[0].limit,
    )
