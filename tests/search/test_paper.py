"""The figures of the paper, and the places where it loses patterns."""

import numpy as np
import pytest
from cases import rows

import tus
from tus.experiments import enumeration
from tus.experiments.measuring.printed import mine_as_printed
from tus.model.extensions import item_of, opens_itemset
from tus.search.core.problem import Question
from tus.search.core.run import Run
from tus.search.core.worker import Worker
from tus.search.measures import measure_of
from tus.search.request import ALGORITHMS, problem_of
from tus.search.toplist.top_list import Goal, TopList

TOP_K = [name for name in ALGORITHMS if name != "uspan"]
TABLE_II = [
    ("d bcf d bf adf", 163),
    ("d bcf d b adf", 159),
    ("d bc d bf adf", 156),
    ("d bcf d bf ad", 156),
    ("d bc d b adf", 152),
    ("d bcf d b ad", 152),
    ("bcf d bf adf", 151),
]
TRAP = [{"a": 1}, {"b": 1}, {"a": 100}, {"c": 1}, {"b": 1}, {"c": 1}, {"d": 1}]


@pytest.fixture(scope="module")
def paper():
    return tus.datasets.load("paper")


def letters(result):
    return [(" ".join(map("".join, pattern.itemsets)), pattern.utility) for pattern in result]


def spu(sequences, pattern):
    """Definition 5: the utility at the pivot, plus all that follows the pivot."""
    total = 0
    for sequence in sequences:
        for end, itemset in enumerate(sequence):
            before = enumeration.best_matches(sequence[:end]) | {(): 0}
            if pattern[:-1] in before and set(pattern[-1]) <= set(itemset):
                total += before[pattern[:-1]] + sum(itemset[item] for item in pattern[-1])
                total += sum(utility for item, utility in itemset.items() if item > pattern[-1][-1])
                total += sum(sum(later.values()) for later in sequence[end + 1 :])
                break
    return total


@pytest.mark.parametrize("algorithm", TOP_K)
def test_table_ii(paper, algorithm):
    result = tus.mine(paper, 7, algorithm=algorithm)
    assert letters(result) == TABLE_II
    assert result.threshold == 151


def test_uspan_at_the_optimal_threshold(paper):
    assert letters(tus.mine(paper, min_utility=151, algorithm="uspan")) == TABLE_II


def test_table_i_has_98619_patterns(paper):
    everything = tus.mine(paper, min_utility=1)
    assert len(everything) == 98_619
    assert [pattern.utility for pattern in everything[7:9]] == [149, 149]


def test_utilities_in_the_text(paper):
    assert tus.utility(paper, [("a", "d"), "a"]) == 71
    assert [tus.utility(paper, item) for item in "abcdef"] == [45, 40, 52, 32, 9, 18]


def test_the_three_tie_rules(paper):
    dropped, kept = tus.mine(paper, 3, ties="drop"), tus.mine(paper, 3, ties="keep")
    assert (len(dropped), dropped.threshold, dropped.tie) == (2, 159, 156)
    assert (len(kept), kept.threshold, kept.tie) == (4, 156, None)
    assert list(tus.mine(paper, 3)) == kept[:3]


def test_pre_insertion_raises_the_threshold_to_32(paper):
    run = Run(problem_of(measure_of("utility").applied(Question(paper)), Goal(rank=7), "tus"), threads=1)
    run.start()
    assert sorted(run.top.found().patterns["score"]) == [32, 40, 45, 52, 105, 112, 117]
    assert run.top.threshold == 32


def test_children_come_in_the_order_of_definition_5(paper):
    sequences = tus.datasets.table_i()
    assert [spu([sequence], (("a",),)) for sequence in sequences] == [112, 93, 105]
    children = [(("a", item),) for item in "bcdef"] + [(("a",), (item,)) for item in "abcdef"]
    values = [spu(sequences, child) for child in children]
    assert values == [207, 193, 216, 104, 176, 172, 216, 208, 184, 93, 191]

    def order(strategies):
        worker = Worker(problem_of(measure_of("utility").applied(Question(paper)), Goal(), strategies), TopList(Goal()))
        extensions = worker.open(np.array([1]))["extension"]
        items = [paper.items[code] for code in item_of(extensions)]
        return [
            (("a",), (i,)) if opens else (("a", i),) for i, opens in zip(items, opens_itemset(extensions), strict=True)
        ]

    assert order([]) == children
    assert order(["sorting"]) == sorted(children, key=lambda child: -spu(sequences, child))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_spu_is_no_upper_bound(algorithm):
    assert spu([TRAP], (("a",), ("b",), ("c",))) == 6
    result = tus.mine(tus.Database.from_sequences([TRAP]), min_utility=103, algorithm=algorithm)
    assert ("a b c d", 103) in letters(result)
    assert rows(result) == enumeration.top(enumeration.allowed_patterns([TRAP]), min_utility=103)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_case_where_another_uspan_loses_five_patterns(algorithm):
    sequence = [{1: 1}, {2: 1}, {1: 50}, {3: 1}, {2: 1}, {3: 1}, {4: 1}]
    result = tus.mine(tus.Database.from_sequences([sequence] * 2), min_utility=106, algorithm=algorithm)
    assert len(result) == 38
    assert (((1,), (2,), (3,), (4,)), 106, 2) in rows(result)


def test_the_baseline_builds_each_candidate_whose_swu_reaches_the_threshold():
    """One pass builds only those that it goes on from."""
    db = tus.Database.from_sequences([[{"a": 1}, {"b": 1}, {"c": 10}], [{"d": 1}, {"e": 1}]])
    built, scored = (tus.mine(db, min_utility=12, algorithm=names).stats for names in ("uspan", ["one_pass"]))
    assert (built.candidates, built.nodes) == (len(["a", "ab", "abc", "ac", "b", "c"]), len(["", "a", "ab"]))
    assert (scored.candidates, scored.nodes) == (len(["a", "ab"]), built.nodes)


def test_as_printed_tus_finds_table_ii_and_loses_patterns_elsewhere(paper):
    assert letters(mine_as_printed(paper, 7, "drop", None)) == TABLE_II
    db = tus.Database.from_sequences([TRAP, *([{f"x{n}": 50}] for n in range(50))])  # the threshold starts at 50
    exact, printed = letters(tus.mine(db, 50, ties="keep")), letters(mine_as_printed(db, 50, "keep", None))
    assert ("a b c d", 103) in exact and ("a b c d", 103) not in printed


def test_as_printed_a_sequence_keeps_the_utility_that_it_was_pre_inserted_at():
    db = tus.Database.from_sequences([[{"a": 5}, {"b": 5}], [{"a": 1}, {"b": 1}, {"c": 0}, {"d": 1}]])
    assert letters(tus.mine(db, 1)) == [("a b", 12)] and letters(mine_as_printed(db, 1, "keep", None)) == [("a b", 10)]
