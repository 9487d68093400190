"""What each command does. Each returns whether its output is complete."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import Any

from .. import mining
from ..model.amounts import to_text
from ..model.baselines import REST
from ..model.errors import InputError, counted
from ..model.subsets import rest_of
from ..result import Result, result_content
from ..run.interrupts import ctrl_c_held_back
from ..search.constraints import Constraints
from ..writers import table
from ..writers.formats import writer
from ..writers.pictures import picture_format
from ..writers.spmf_database import database_text, spmf_decimals
from .arguments import MINING_FLAGS, match_flags
from .files import baseline_file, emit, load, note_counts, output_format, read_noting

# A summary takes a pass over the data for each pattern.
_SUMMARISED, _SUMMARISED_ON_TERMINAL = 100, 1000


def mine(arguments: Namespace) -> bool:
    format, options = output_format(arguments), MINING_FLAGS.values(arguments)
    write_rules = writer("sheet", format, arguments.format) if arguments.rules else None
    if arguments.plot:
        picture_format(arguments.plot)
    with ExitStack() as stack:
        client = None
        if arguments.shards is not None:
            from ..run.shards.request import check_question

            check_question(options)  # before the log is read, which takes long
            client = stack.enter_context(_client(arguments.scheduler))
        db = load(arguments, client)
        if file := baseline_file(arguments):
            options["against"] = read_noting(file, arguments)
        elif arguments.against == REST:
            options["against"] = rest_of(db)
            note_counts("the rest", options["against"])
        result = mining.mine(db, client=client or stack.enter_context(_client(arguments.scheduler)), **options)
        return _hand_over(result, arguments, format, write_rules)


def _hand_over(result: Result, arguments: Namespace, format: str, write_rules: Any) -> bool:
    with ctrl_c_held_back() as is_interrupted:
        _write(result, arguments, format, write_rules, is_interrupted)
    stats = result.stats
    print(
        f"{counted(len(result), 'pattern')}, threshold {result.worded('threshold') or 'none'}, "
        f"{counted(stats.nodes, 'node')}, {counted(stats.records, 'record')}, {stats.seconds:.3f} s",
        file=sys.stderr,
    )
    if is_interrupted():
        print("tus: interrupted: the list was written, and what was still to come is left out", file=sys.stderr)
        return False
    is_watched = sys.stderr.isatty()
    if len(result) and (is_watched or format == "table"):
        print(result.summary(_SUMMARISED_ON_TERMINAL if is_watched else _SUMMARISED), file=sys.stderr)
    elif len(result) and arguments.against:
        from ..analysis.coverage import cautions_of

        for caution in cautions_of(result):
            print(caution, file=sys.stderr)
    return result.complete


def _write(
    result: Result, arguments: Namespace, format: str, write_rules: Any, is_interrupted: Callable[[], bool]
) -> None:
    notes = result.notes
    if write_rules:
        from ..analysis.rules import rules_of

        emit(arguments, [write_rules(rules := rules_of(result))])
        notes.append(counted(len(rules.labels["before"]), "rule"))
    elif format == "table" and sys.stdout.isatty() and not arguments.output:
        emit(arguments, [table.ranking_text(result, shutil.get_terminal_size().columns)])
        notes = []  # the table has them
    else:
        emit(arguments, [result_content(result, format, is_interrupted)])
    for note in notes:
        print(note, file=sys.stderr)
    if arguments.plot and not is_interrupted():
        result.plot(arguments.plot)


def explain(arguments: Namespace) -> bool:
    from ..analysis.explain import find_events, find_occasions, find_steps, itemsets_of
    from ..writers.explanation import explanation_of

    write, db = (
        writer("sheet" if arguments.steps else "explanation", output_format(arguments), arguments.format),
        load(arguments),
    )
    for itemset in itemsets_of(db, arguments.pattern):
        for item in itemset:
            if db.code_of(item) is None:
                raise InputError(db.no_such_item(item))
    constraints = Constraints(match_flags().values(arguments))
    if arguments.steps:
        emit(arguments, [write(find_steps(db, arguments.pattern, constraints))])
    else:
        events, shares = find_events(db, arguments.pattern, constraints)
        occasions, total = find_occasions(db, arguments.pattern, constraints)
        emit(arguments, [write(explanation_of(events, shares, occasions, total, db))])
    return True


def stats(arguments: Namespace) -> bool:
    write = writer("figures", output_format(arguments), arguments.format)
    emit(arguments, [write(load(arguments).describe())])
    return True


def convert(arguments: Namespace) -> bool:
    db = load(arguments)
    if arguments.output:
        db.write_spmf(arguments.output, whole_units=arguments.whole_units)
    else:
        emit(arguments, database_text(db, spmf_decimals(db, arguments.whole_units)))
    if arguments.whole_units and db.decimals:
        print(f"Utilities are in units of {to_text(1, db.decimals)}.", file=sys.stderr)
    return True


def _client(address: str | None) -> AbstractContextManager[Any]:
    if address is None:
        return nullcontext()
    try:
        from distributed import Client

        return Client(address, timeout=10)
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install distributed") from None
    except ValueError as error:
        raise InputError(f"--scheduler {address}: {error}") from error
