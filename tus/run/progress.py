"""Shows a long run's progress on a terminal, and says when a run is not going to end."""

import sys
from typing import Any

from ..model.amounts import to_text
from ..search.core.run import Run

_QUIET_SECONDS = 1.0


class Progress:
    def __init__(self, decimals: int, wanted: bool | None) -> None:
        self._decimals = decimals
        self._wanted = sys.stderr is not None and sys.stderr.isatty() if wanted is None else wanted
        self._may_advise = wanted is not False and sys.stderr is not None
        self._bar: Any = None

    def update(self, run: Run) -> None:
        if self._may_advise and (length := run.finishable_length) is not None:
            self._may_advise = False
            self._say(
                "This search is unlikely to finish. "
                f"With --max-length {length} (max_length={length}) it would finish soon. "
                "Ctrl-C gives the best patterns so far."
            )
        if not self._wanted or run.seconds < _QUIET_SECONDS:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(desc="mining", unit=" nodes", unit_scale=True, leave=False)
        threshold = to_text(run.top.cut - run.problem.goal.margin, self._decimals)
        self._bar.set_postfix_str(f"threshold {threshold}", refresh=False)
        self._bar.update(run.work.nodes - self._bar.n)

    def _say(self, line: str) -> None:
        write = print if self._bar is None else self._bar.write  # which clears the bar, and draws it again below
        write(line, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
