"""Checks a miner against exhaustive enumeration and against `fast`, and shrinks a database that it gets wrong."""

import io
import math
import random
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import tus
from tus import InputError
from tus.internal import counted, described

from ..answers import Patterns, Settings, UnreadableAnswerError, comparable, patterns_of, spell
from ..enumeration import Sequence, allowed_patterns, top
from ..small_databases import medium_database, random_database
from . import command_miner, python_miner, settings, worker
from .data import Data, write
from .differences import differences
from .measure import compile_for
from .questions import COUNTS, at_threshold, constraints_of, describe, question_of, with_goal, with_items

_KS = (1, 2, 3, 5, 10, 30)
_MEDIUM_KS = (1, 3, 10, 30, 100, 300)
_MOST_ENUMERATED = 9  # events in a sequence
_MOST_TIED = 6  # itemsets in a sequence
_MOST_TRIES = 2000  # in shrinking
_OUT_OF_TIME = "it reached the time limit"


class Case(NamedTuple):
    sequences: list[Sequence]
    k: int

    @property
    def size(self) -> int:
        return sum(len(itemset) for sequence in self.sequences for itemset in sequence)

    @property
    def longest(self) -> int:
        return max(sum(map(len, sequence)) for sequence in self.sequences)


class Mistake(NamedTuple):
    question: Settings
    faults: list[str]
    spmf: str


def examined(config: Settings) -> tuple[bool, str]:
    """Whether the miner was right, and a report: if it was not, on the smallest database found that it gets wrong."""
    settings.check(config := with_goal(config))
    small, medium = (
        [_case(draw, seed, ks, config["check_signed"]) for seed in range(config[count])]
        for draw, ks, count in ((random_database, _KS, "check_cases"), (medium_database, _MEDIUM_KS, "check_medium"))
    )
    if config["rank_by"] in COUNTS:  # all parts of a long shared sequence would tie
        medium = [Case([row[:_MOST_TIED] for row in case.sequences], case.k) for case in medium]
    label = settings.full_label(config["algorithm"])
    agreed = f"{label} agrees with exhaustive enumeration on {counted(len(small), 'small database')}"
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):  # of items that a case lacks
        examiner = _Examiner(config, Path(folder))
        cases = sorted(small, key=lambda case: case.size) + sorted(medium, key=lambda case: case.longest)
        for done, case in enumerate(cases, -len(small)):
            if not (mistake := examiner.mistake(case)):
                continue
            if done < 0 or mistake.faults != [_OUT_OF_TIME]:
                return False, _report(*_shrunk(case, mistake, examiner.mistake))
            return True, (
                f"{agreed}, and with fast on {done} of {len(medium)} medium ones. The rest are unchecked: "
                f"it reached the time limit on sequences of {case.longest} events"
            )
    return True, f"{agreed}, and with fast on {counted(len(medium), 'medium one')}"


def _case(draw: Callable[..., list[Sequence]], seed: int, ks: tuple[int, ...], signed: bool) -> Case:
    """Items count from 1 and no sequence is empty, as most miners assume."""
    rng = random.Random(f"check {seed}")
    drawn = draw(rng, signed=signed)
    sequences = [[{item + 1: itemset[item] for item in sorted(itemset)} for itemset in row] for row in drawn if row]
    return Case(sequences or [[{1: 1}]], rng.choice(ks))


def _shrunk(case: Case, mistake: Mistake, examine: Callable[[Case], Mistake | None]) -> tuple[Case, Mistake]:
    tries = iter(range(_MOST_TRIES))
    while mistake.faults != [_OUT_OF_TIME]:  # each further try would take the whole limit
        tried = (each for each, _ in zip(_smaller(case), tries, strict=False) if each.sequences)
        smaller = next(((each, found) for each in tried if (found := examine(each))), None)
        if smaller is None:
            break
        case, mistake = smaller
    return case, mistake


def _smaller(case: Case) -> Iterator[Case]:
    """The case with a half of its k or its sequences, without one sequence or one event, or with a lower k."""
    sequences, k = case
    if k > 1:
        yield Case(sequences, k // 2)
    if half := len(sequences) // 2:
        yield from (Case(part, k) for part in (sequences[:half], sequences[half:]))
    for row in range(len(sequences)):
        yield Case(sequences[:row] + sequences[row + 1 :], k)
    for row, sequence in enumerate(sequences):
        for place, itemset in enumerate(sequence):
            for item in itemset:
                rest = {other: utility for other, utility in itemset.items() if other != item}
                if shorter := [each for each in (*sequence[:place], rest, *sequence[place + 1 :]) if each]:
                    yield Case([*sequences[:row], shorter, *sequences[row + 1 :]], k)
    yield from (Case(sequences, lower) for lower in range(1, k))


def _report(case: Case, mistake: Mistake) -> str:
    heading = f"The smallest database found that it gets wrong, at {describe(mistake.question)}:"
    return "\n".join([heading, f"  {case.sequences}", "In the SPMF format:", mistake.spmf, *mistake.faults])


class _Examiner:
    def __init__(self, config: Settings, folder: Path) -> None:
        self._config, self._folder, self._algorithm = config, folder, config["algorithm"]
        self._question = with_items(question_of(config), _item_number)
        compile_for(self._algorithm, self._question)
        self._function = _loaded(config["miner"]) if "python" in self._algorithm else None

    def mistake(self, case: Case) -> Mistake | None:
        data = write(db := tus.Database.from_sequences(case.sequences), self._folder)
        question: Settings = self._question | {"k": case.k}
        constraints = constraints_of(question)
        if case.longest <= _MOST_ENUMERATED:
            ranked = allowed_patterns(case.sequences, **constraints)
        else:  # with the tie at the last place, which shows what each rule for ties lists
            found = tus.mine(db, case.k, ties="keep", **constraints)
            ranked = [(each.itemsets, getattr(each, found.ranked_by), each.support) for each in found]
        if "min_utility" in question or self._algorithm.get("needs_threshold"):
            question = at_threshold(question, math.ceil(min((row[1] for row in ranked[: case.k]), default=1)))
        true = top(ranked, question.get("k"), question["ties"], question.get("min_utility"))
        expected = [(comparable(score), spell(itemsets)) for itemsets, score, _ in true]
        try:
            answer = (
                self._run(question, data, case.k) if "command" in self._algorithm else self._call(question, data, db)
            )
        except UnreadableAnswerError as error:
            faults = [str(error)]
        else:
            if isinstance(answer, int):
                faults = [] if answer == len(true) else [f"it counts {answer} patterns, but there are {len(true)}"]
            else:
                faults = differences(
                    expected, answer, data, question, command_miner.runs_items_together(self._algorithm)
                )
        return Mistake(question, faults, data.file.read_text()) if faults else None

    def _run(self, question: Settings, data: Data, k: int) -> Patterns | int:
        command_miner.check_takes(self._algorithm, question)
        outcome = command_miner.run({**self._config, "k": k}, question, data, self._folder)
        if outcome.status != "ok":
            limits = {"timeout": _OUT_OF_TIME, "memory": "it reached the memory limit"}
            raise UnreadableAnswerError(limits.get(outcome.status, f"it failed: {outcome.failure}"))
        return command_miner.read_answer(self._algorithm, question, data, outcome, self._folder)

    def _call(self, question: Settings, data: Data, db: tus.Database) -> Patterns:
        miner = self._function and python_miner.PythonMiner(self._function, question, data.items, decimals=0)
        try:
            with _time_limit(self._config["time_limit"]), redirect_stdout(io.StringIO()):
                if miner:
                    return miner.patterns(miner.mine(miner.sequences(db)))
                return patterns_of(worker.mine_with(db, self._algorithm, question, self._config["threads"], None))
        except UnreadableAnswerError:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, InputError) and not miner:
                raise
            raise UnreadableAnswerError(f"it failed: {described(error)}") from error


def _item_number(item: Any) -> int:
    if not isinstance(item, int):
        raise InputError(f"the items of a check are numbers from 1, not {item!r}")
    return item


def _loaded(miner: str) -> Callable[..., Any]:
    try:
        return python_miner.load(miner)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {miner}: {described(error)}") from error


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise UnreadableAnswerError(_OUT_OF_TIME)

    earlier = signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
