"""Shows a long run's progress on a terminal, and says when a run is not going to end."""

import sys
import threading
from typing import Any

from ..model.columns import Format
from ..search.core.run import Run
from .advice import finishable_length

_QUIET_SECONDS = 1.0


class Progress:
    def __init__(self, format: Format, wanted: bool | None) -> None:
        self._format = format
        self._wanted = sys.stderr is not None and sys.stderr.isatty() if wanted is None else wanted
        self._may_advise = wanted is not False and sys.stderr is not None
        self._adviser: threading.Thread | None = None
        self._bar: Any = None

    def update(self, run: Run) -> None:
        if self._may_advise and run.seems_endless and self._adviser is None:
            self._adviser = threading.Thread(target=self._advise, args=(run,), daemon=True)
            self._adviser.start()
        if not self._wanted or run.seconds < _QUIET_SECONDS:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(desc="mining", unit=" nodes", unit_scale=True, leave=False)
        threshold = self._format.text(run.top.threshold - run.problem.goal.margin)
        self._bar.set_postfix_str(f"threshold {threshold}", refresh=False)
        self._bar.update(run.work.nodes - self._bar.n)

    def _advise(self, run: Run) -> None:
        length = finishable_length(run)
        if not run.stop.is_set():
            remedy = f"With --max-length {length} (max_length={length}) it takes seconds. " if length else ""
            write = print if self._bar is None else self._bar.write  # which clears the bar, and draws it again below
            write(f"This search is unlikely to finish. {remedy}Ctrl-C gives the best patterns so far.", file=sys.stderr)

    def close(self) -> None:
        if self._adviser is not None:
            self._adviser.join()
        if self._bar is not None:
            self._bar.close()
