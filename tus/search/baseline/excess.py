"""`against`: a pattern enters the list at its utility less its utility in a baseline.

That excess is at most the utility, so every bound still holds. Both databases are scaled to make it a whole number.
"""

import math
import warnings
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...model.columns import BASELINE, EXCESS, UTILITY, Column, Exact
from ...model.database import QDatabase, assemble, has_losses
from ...model.durations import kind_of_times
from ...model.errors import InputError
from ...model.limits import MAX_TOTAL_UTILITY
from ...native import Array, kernel, struct
from ..constraints import Constraints
from ..core.children import UTILITIES, Tallies, clear_tallies, tally_children
from ..core.problem import Question
from ..core.projection import project_path
from ..matching.matcher import Matcher
from ..state import Search, is_out_of_room
from ..structures.buffers import fixed
from ..structures.indexed_database import indexed
from ..toplist.top_list import Measure

KNOWN = struct(
    length=np.int64,  # the tallies are those of the patterns this long that share the baseline's path; 0 if of none
    steps=np.int64,  # how many tallies there are
)


class Against(NamedTuple):
    baseline: Search
    known: Array = fixed(KNOWN)
    tallies: Tallies = Tallies()
    matcher: Matcher = Matcher()

    @kernel
    def discount(self, search: Search, length: int) -> int:
        """Siblings are offered together, and one pass over the baseline serves them all."""
        is_known = self.known[0].length == length
        for index in range(length - 1):
            is_known &= self.baseline.path[index] == search.path[index]
            self.baseline.path[index] = search.path[index]
        if not is_known:
            _tally_siblings(self, search, length)
        return self.tallies.of_step[search.path[length - 1]].utility


@kernel
def _tally_siblings(against: Against, search: Search, length: int) -> None:
    baseline, known, own, theirs = against.baseline, against.known[0], search.state[0], against.baseline.state[0]
    clear_tallies(against.tallies, known.steps)
    known.length = known.steps = theirs.records = theirs.full_buffer = 0
    frame = baseline.frames[1]
    frame.length, frame.in_database, frame.row_stop, frame.marker_stop = length - 1, True, 0, 0
    if length > 1:
        project_path(against.matcher, baseline, frame)
    if is_out_of_room(baseline):
        own.full_buffer, own.needed = theirs.full_buffer, theirs.needed
        return
    known.length, known.steps = length, tally_children(against.tallies, baseline, frame, UTILITIES)
    own.records += theirs.records


def compared(question: Question, other: QDatabase, constraints: Constraints) -> tuple[Question, Measure]:
    db, baseline = question.db, _in_codes_of(question.db, other)
    if not len(baseline):
        raise InputError("against: the baseline has no sequences")
    if len(db.entries) and not len(baseline.entries):
        warnings.warn("against: the baseline has none of the items", stacklevel=3)
    if constraints.durations and kind_of_times(db) != kind_of_times(baseline):
        raise InputError(
            f"against cannot go with {constraints.durations[0]} unless both databases have times of one kind"
        )
    if has_losses(baseline.entries):
        raise InputError(
            "against cannot be exact with negative utilities in the baseline, since they would raise the excess "
            "without bound: net the returns, or exclude those items"
        )
    own, theirs = len(baseline) * 10**baseline.decimals, max(len(db), 1) * 10**db.decimals
    own, theirs = own // math.gcd(own, theirs), theirs // math.gcd(own, theirs)
    against = Against(Search(indexed(_scaled(baseline, theirs))[0], constraints.limits_in(other)))
    format = Exact(db.decimals, own)
    return question._replace(db=_scaled(db, own)).plus(against), Measure(EXCESS.name, format, partial(_columns, format))


def _columns(format: Exact, found: Array) -> list[Column]:
    utilities = (found["utility"] + found["discount"]) // format.denominator
    return [
        UTILITY.holding(utilities, Exact(format.decimals)),
        BASELINE.holding(found["discount"], format),
        EXCESS.holding(found["utility"], format),
    ]


def _in_codes_of(db: QDatabase, other: QDatabase) -> QDatabase:
    """Less the items that no pattern of `db` can hold."""
    codes = db.codes_of(other.items)
    is_held = np.append(np.bincount(db.entries["item"], minlength=len(db.items)) > 0, False)
    entries = other.entries[is_held[codes][other.entries["item"]]]
    entries["item"] = codes[entries["item"]]
    return replace(assemble(entries, other.sequence_start, other.decimals, db.items), times=other.times)


def _scaled(db: QDatabase, factor: int) -> QDatabase:
    if factor == 1:
        return db
    if (np.abs(db.entries["utility"]).sum(dtype=float) + 1) * factor >= MAX_TOTAL_UTILITY:
        raise InputError(
            f"against counts in parts of {factor:,} of the finest decimal place, to compare two sizes exactly, "
            "and these utilities would then overflow: round them, for instance to cents"
        )
    entries = db.entries.copy()
    entries["utility"] *= factor
    return replace(db, entries=entries)
