"""Findings: lists that rank by an excess over what chance or a baseline gives, and keep only what is beyond chance."""

from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

from ...model.baselines import BASELINES, ORDER, REST, TOGETHER
from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.limits import switch_of
from ...model.outcomes import Outcomes
from ...model.shards import ShardedData, needs_memory
from ...model.subsets import rest_of
from .comparison import Comparison
from .finding import Finding, Tests
from .outcome import BeforeOutcome
from .together import Together

DEFAULT_ALPHA = 0.05


class Asked(NamedTuple):
    """The keywords of `tus.mine` that ask for findings."""

    against: Any = None
    outcome: Outcomes | None = None
    seed: Any = None
    alpha: Any = None
    productive: Any = None
    paired: Any = None


def finding_of(db: QDatabase, asked: Asked) -> Finding:
    against, outcome, seed, alpha, productive, paired = asked
    tests = Tests(_checked_alpha(alpha), switch_of("productive", productive) is not False)
    name = against if isinstance(against, str) else None
    if outcome is not None and against is not None:
        raise InputError("give either against or outcome")
    if outcome is None and not isinstance(against, QDatabase) and name not in BASELINES:
        raise InputError(f"a baseline is 'order', 'baskets', 'items', 'rest' or another Database, not {against!r:.60}")
    if seed is not None and name != ORDER:
        raise InputError("seed goes with against order, the only baseline that is drawn at random: leave it out")
    if switch_of("paired", paired) is not None and (outcome is not None or name in TOGETHER):
        raise InputError("paired goes with other data as the baseline: leave it out")
    if isinstance(against, ShardedData):
        raise needs_memory("a baseline")
    if tests.alpha < 1 and name not in (*TOGETHER, ORDER) and db.origin.has_related_sessions:
        raise InputError(
            f"the sessions of one {db.origin.sequence} are alike, and this test would take each for new evidence. "
            f"In place of session, give max_wait={db.origin.session}; or give alpha=1 for a list that may be chance"
        )
    if outcome is not None:
        return BeforeOutcome(outcome, tests)
    if name in TOGETHER:
        return Together(db, tests, against)
    return Comparison(db, tests, rest_of(db) if name == REST else against, seed, switch_of("paired", paired))


def _checked_alpha(alpha: Any) -> float:
    if alpha is None:
        return DEFAULT_ALPHA
    if isinstance(alpha, bool) or not isinstance(alpha, Real | Decimal) or not 0 < float(alpha) <= 1:
        raise InputError(f"alpha must be a number above 0 and at most 1, such as 0.05, not {alpha!r}")
    return float(alpha)
