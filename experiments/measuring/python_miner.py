"""Calls a researcher's own Python function, in the terms of their data."""

import inspect
import math
import sys
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any

from tus import Database, InputError
from tus.internal import is_finite_number, module_in, to_number

from ..answers import Patterns, Settings, UnreadableAnswerError, comparable, spell
from ..enumeration import Sequence
from .questions import demands, score_decimals, with_items


def locate(miner: Any) -> tuple[Path, str]:
    file, _, function = str(miner).rpartition(":")
    if not file.endswith(".py") or not function.isidentifier():
        raise InputError(f"algorithm=own needs miner=FILE.py:FUNCTION, not {miner!r}")
    if not (path := Path(file).expanduser()).is_file():
        raise InputError(f"there is no file {file}")
    return path, function


def load(miner: str) -> Callable[..., Any]:
    file, name = locate(miner)
    sys.path.insert(0, str(file.resolve().parent))  # its imports work as if it were run as a script
    sys.dont_write_bytecode = True  # bytecode misses an edit of the same size within a second
    if not callable(function := getattr(module_in(file), name, None)):
        raise InputError(f"{file.name} has no function {name}")
    return function


class PythonMiner:
    """`items` has the user's item for each number, and the question is in numbers and units."""

    def __init__(self, function: Callable[..., Any], question: Settings, items: dict[int, Hashable], decimals: int):
        self._function, self._items, self._decimals = function, items, decimals
        self._score_decimals = score_decimals(question, {"decimals": decimals})
        parameters = inspect.signature(function).parameters
        if lacking := [name for name in demands(question) if name not in parameters]:
            raise InputError(f"the miner cannot take {', '.join(lacking)}: its function has no such parameter")
        self._keywords = {
            name: value
            for name, value in with_items(question, lambda number: items.get(number, number)).items()
            if name in parameters
        }
        self._k = [question["k"]] if "k" in question and "k" not in parameters else []
        if "min_utility" in question:
            least = comparable(question["min_utility"])
            self._keywords["min_utility"] = least / 10**self._score_decimals if self._score_decimals else least
            self._keywords |= {"k": None} if "k" in parameters else {}
        elif self._k and list(parameters)[1:2] == ["min_utility"]:
            raise InputError("the miner takes no k: give min_utility, or algorithm.needs_threshold=true")

    def sequences(self, db: Database) -> list[Sequence]:
        items = [self._items[number] for number in db.spmf_ids]
        codes, units = db.entries["item"].tolist(), db.entries["utility"].tolist()
        events = [(items[code], to_number(each, self._decimals)) for code, each in zip(codes, units, strict=True)]
        itemsets = [dict(events[first:stop]) for first, stop in pairwise(db.itemset_start.tolist())]
        return [itemsets[first:stop] for first, stop in pairwise(db.sequence_start.tolist())]

    def mine(self, sequences: list[Sequence]) -> list[Any]:
        answer = self._function(sequences, *self._k, **self._keywords)
        if not isinstance(answer, Iterable):
            raise UnreadableAnswerError(f"the miner must return (itemsets, utility) pairs, not {answer!r:.60}")
        return list(answer.items() if isinstance(answer, dict) else answer)  # a generator does its work here

    def patterns(self, answer: list[Any]) -> Patterns:
        numbers = {item: number for number, item in self._items.items()}
        patterns = []
        for pair in answer:
            try:
                itemsets, utility = pair
                if isinstance(itemsets, str) or not is_finite_number(utility):
                    raise TypeError
                listed = (
                    [each] if isinstance(each, str) or not isinstance(each, Iterable) else each for each in itemsets
                )
                patterns.append((self._units(utility), spell([numbers[item] for item in each] for each in listed)))
            except TypeError, ValueError:
                raise UnreadableAnswerError(f"{pair!r:.80} is not an (itemsets, utility) pair") from None
            except KeyError as error:
                raise UnreadableAnswerError(f"{pair!r:.80} has the item {error}, which the data lacks") from None
        return patterns

    def _units(self, utility: Any) -> int | float:
        """Sheds the noise of a sum of floats, and no more."""
        units = Decimal(str(utility)).scaleb(self._score_decimals)
        return round(units) if math.isclose(units, round(units), rel_tol=1e-9) else comparable(units)
