"""Time and peak memory of the working tree against the base's, and the table of them."""

import fcntl
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import counters, pairs, suite, trees
from .pairs import Figures, Timing
from .processes import Bench

MEMORY_GROWTH = 1.5
_MEMORY_WORTH_A_WORD = 1.15
HEADER = ("benchmark", "ms", "ratio", "pairs", "MB", "ratio", "")


@dataclass
class Comparison:
    timings: dict[str, Timing]
    peaks: Figures
    base_peaks: Figures
    more_work: Figures  # the accepted growth, by which a benchmark may be slower

    def figures(self) -> dict[str, Figures]:
        """As the history keeps them."""

        def times(field: str) -> Figures:
            return {name: value for name, timing in self.timings.items() if (value := getattr(timing, field))}

        return {
            "seconds": times("seconds"),
            "base_seconds": times("base_seconds"),
            "ratios": times("ratio"),
            "peak_bytes": self.peaks,
            "base_peak_bytes": self.base_peaks,
        }

    def failures(self) -> list[str]:
        slower = [
            f"{name}: {timing.ratio:.2f} times the base's time, over {timing.pairs} pairs"
            for name, timing in self.timings.items()
            if timing.slower
        ]
        return slower + [
            f"{name}: {growth:.2f} times the base's memory, in two measurements"
            for name, growth in _growth(self.peaks, self.base_peaks).items()
            if growth > MEMORY_GROWTH
        ]

    def rows(self) -> list[tuple[str, ...]]:
        def cell(value: float | None, digits: int, scale: float = 1) -> str:
            return f"{value * scale:.{digits}f}" if value else "-"

        rows, growths = list[tuple[str, ...]](), _growth(self.peaks, self.base_peaks)
        for name, timing in self.timings.items():
            growth = growths.get(name, 0)
            remarks = {
                "FAILED": timing.slower or growth > MEMORY_GROWTH,
                f"{self.more_work.get(name, 1):.2f} times the work": name in self.more_work,
                "more memory": growth > _MEMORY_WORTH_A_WORD,
            }
            time = cell(timing.seconds, 1, 1e3), cell(timing.ratio, 2), cell(timing.pairs, 0)
            memory = cell(self.peaks.get(name), 0, 1e-6), cell(growth, 2)
            rows.append((name, *time, *memory, ", ".join(remark for remark in remarks if remarks[remark])))
        return rows


def measure(repository: Path, base: str | None) -> Comparison:
    folder = repository / "runs" / "regress"
    (inputs := folder / "inputs").mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a second run would replace the trees under this one
        trees.stage(repository, None, folder / "head")
        has_base = base is not None and trees.stage(repository, base, folder / "base")
        bench = Bench([folder / "head", folder / "base"] if has_base else [folder / "head"], inputs)
        suite.write_inputs(inputs)
        growths = counters.accepted_growth(counters.accepted(), counters.accepted_at(repository, base))
        more_work = {f"Mine {case}": growth for case, growth in growths.items()}
        timings = pairs.compare(bench.timers, list(suite.SETUPS), more_work)
        return Comparison(timings, *weigh(bench.weigh), more_work)


def weigh(peaks_of: Callable[[Sequence[str]], list[Figures]]) -> tuple[Figures, Figures]:
    """The head's peaks and the base's. One that would fail is measured again."""
    now, then, *_ = *peaks_of(suite.WEIGHED), {}
    if suspects := [name for name, growth in _growth(now, then).items() if growth > MEMORY_GROWTH]:
        again, base_again = peaks_of(suspects)
        return now | again, then | base_again
    return now, then


def _growth(now: Figures, then: Figures) -> Figures:
    return {name: now[name] / then[name] for name in now if name in then}
