"""Checks an outside miner against exhaustive enumeration, and shrinks a database that it gets wrong."""

import io
import random
import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import tus
from tus.model.errors import InputError

from ..answers import Patterns, Settings, UnreadableAnswerError, spell
from ..enumeration import Sequence, allowed_patterns, top
from ..small_databases import random_database
from . import command_miner, python_miner, settings
from .data import Data, write
from .differences import differences
from .measure import compile_for
from .questions import at_threshold, constraints_of, describe, question_of, with_items

_KS = (1, 2, 3, 5, 10, 30)
_OUT_OF_TIME = "it reached the time limit"


class Case(NamedTuple):
    sequences: list[Sequence]
    k: int

    @property
    def size(self) -> int:
        return sum(len(itemset) for sequence in self.sequences for itemset in sequence)


class Mistake(NamedTuple):
    question: Settings
    faults: list[str]
    spmf: str


def smallest_mistake(config: Settings) -> str | None:
    """The report on the smallest database that the miner gets wrong, if there is one."""
    settings.check(config)
    if not settings.is_outside(config["algorithm"]):
        raise InputError("check=true is for an outside miner: give algorithm=own miner=FILE.py:FUNCTION, or a command")
    cases = [_case(seed, config["check_signed"]) for seed in range(config["check_cases"])]
    with TemporaryDirectory() as folder:
        examiner = _Examiner(config, Path(folder))
        for case in sorted(cases, key=lambda case: case.size):
            if mistake := examiner.mistake(case):
                return _report(*_shrunk(case, mistake, examiner.mistake))
    return None


def _case(seed: int, signed: bool) -> Case:
    """Items count from 1 and no sequence is empty, as most miners assume."""
    rng = random.Random(f"check {seed}")
    drawn = random_database(rng, signed=signed)
    sequences = [[{item + 1: itemset[item] for item in sorted(itemset)} for itemset in row] for row in drawn if row]
    return Case(sequences or [[{1: 1}]], rng.choice(_KS))


def _shrunk(case: Case, mistake: Mistake, examine: Callable[[Case], Mistake | None]) -> tuple[Case, Mistake]:
    while mistake.faults != [_OUT_OF_TIME]:  # each further try would take the whole limit
        smaller = next(((each, found) for each in _smaller(case) if each.sequences and (found := examine(each))), None)
        if smaller is None:
            break
        case, mistake = smaller
    return case, mistake


def _smaller(case: Case) -> Iterator[Case]:
    """The case without one sequence, without one event, or with a lower k."""
    sequences, k = case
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
        self._function = None if "command" in self._algorithm else _loaded(config["miner"])

    def mistake(self, case: Case) -> Mistake | None:
        ranked = allowed_patterns(case.sequences, **constraints_of(self._question))
        question: Settings = self._question | {"k": case.k}
        if "min_utility" in question or self._algorithm.get("needs_threshold"):
            question = at_threshold(question, min((row[1] for row in ranked[: case.k]), default=1))
        true = top(ranked, question.get("k"), question["ties"], question.get("min_utility"))
        expected = [(utility, spell(itemsets)) for itemsets, utility, _ in true]
        data = write(db := tus.Database.from_sequences(case.sequences), self._folder)
        try:
            answer = self._call(question, data, db) if self._function else self._run(question, data, case.k)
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
        return command_miner.read_answer(self._algorithm, outcome, self._folder)

    def _call(self, question: Settings, data: Data, db: tus.Database) -> Patterns:
        assert self._function is not None
        miner = python_miner.PythonMiner(self._function, question, data.items, decimals=0)
        try:
            with _time_limit(self._config["time_limit"]), redirect_stdout(io.StringIO()):
                return miner.patterns(miner.mine(miner.sequences(db)))
        except UnreadableAnswerError:
            raise
        except (Exception, SystemExit) as error:
            raise UnreadableAnswerError(f"it failed: {_where(error)}") from error


def _item_number(item: Any) -> int:
    if not isinstance(item, int):
        raise InputError(f"the items of a check are the numbers 1 to 8, not {item!r}")
    return item


def _loaded(miner: str) -> Callable[..., Any]:
    try:
        return python_miner.load(miner)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {miner}: {_where(error)}") from error


def _where(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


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
