"""A mistake in a new constraint, feature or planner is refused, and what is declared takes effect everywhere."""

import html
import random
from dataclasses import replace
from typing import NamedTuple

import pytest
from cases import random_constraints

import tus
from tus.model.origin import Terms
from tus.native import HUGE, KernelError, entry_point, kernel
from tus.result import result_content
from tus.run.answer import Running, answer
from tus.search.constraints import CONSTRAINTS, MATCH_CONSTRAINTS, Constraints
from tus.search.constraints._declaration import COUNT, MatchConstraint, PatternConstraint
from tus.search.core.problem import Question, Twins
from tus.search.core.run import Planner
from tus.search.fast.dominance import Dominance
from tus.search.measures import measure_of
from tus.search.request import STRATEGIES, left_without, problem_of
from tus.search.toplist.top_list import Goal

PAPER = tus.datasets.load("paper")
UTILITY = measure_of("utility")
QUESTION = UTILITY.applied(Question(PAPER))
DECLARED = {"value": COUNT, "meaning": "", "words": lambda *_: ""}


def mine_with(feature, algorithm="fast"):
    def problem():
        return problem_of(QUESTION, Goal(rank=7), algorithm).plus(feature)

    return answer(QUESTION, problem, Running(60))


def feature(**methods):
    return type("New", (NamedTuple("Empty", []),), methods)()


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"skip_node": kernel(lambda self, search, frame: 0)}, "skip_node would never be called"),
        ({"allows_twins": lambda self: True}, "allows_twins would never be called"),
        ({"skips_node": lambda self, search, frame: 0}, "must be marked @kernel"),
        ({"skips_node": kernel(lambda self, search: 0)}, "must take self, and then the 2 of its hook"),
        ({"find_children": kernel(lambda self, search, frame: None)}, "would be ignored: OnePass has it too"),
        ({"priority": kernel(lambda self, search, spu: 1)}, "would be ignored: Sorting has it too"),
        ({"skips_node": entry_point(lambda self, search, frame: 0)}, "must be marked @kernel"),
    ],
)
def test_a_method_that_would_not_be_called_is_refused(methods, cause):
    with pytest.raises(KernelError, match=cause):
        mine_with(feature(**methods))


def test_a_float_in_a_field_is_refused():
    class Weighted(NamedTuple):
        factor: float

    with pytest.raises(KernelError, match=r"Weighted\.factor is 0\.5"):
        mine_with(Weighted(0.5))


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"algorithm": ["pairing"]}, "pairing would do nothing without sru"),
        ({"algorithm": set(STRATEGIES) - {"sru"}}, "pairing would do nothing without sru"),
        ({"algorithm": ["seeding", "sru"]}, "without pre_insertion or one_pass"),
        ({"algorithm": ["halves"]}, "since no limit on gaps applies"),
        ({"algorithm": ["dominance"], "rank_by": "average"}, "not declared sound for a list by average"),
    ],
)
def test_a_strategy_that_would_do_nothing_is_refused(question, cause):
    with pytest.raises(tus.InputError, match=cause):
        tus.mine(PAPER, 3, **question)


def test_a_result_names_the_strategies_that_ran():
    with pytest.warns(UserWarning, match="insertion would do nothing, since halves takes its place"):
        assert tus.mine(PAPER, 3, algorithm=["insertion", "halves"], max_gap=1).stats.strategies == ("halves",)
    assert tus.mine(PAPER, 3, rank_by="occasions").stats.strategies == ("rare_items", "rounds")
    assert set(STRATEGIES) - set(left_without(STRATEGIES, ["sru"])) == {"sru", "pairing"}


def test_a_hook_of_the_blacklist_is_refused_without_it():
    with pytest.raises(KernelError, match="ignored without the strategy sru"):
        mine_with(feature(is_settled=kernel(lambda self, search, deleted, size: 0)), "naive")


@pytest.mark.parametrize("algorithm", ["fast", "naive"])
def test_a_bound_takes_effect_beside_the_others(algorithm, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # the compiler's process cannot import a test
    nothing = mine_with(feature(bound_of=kernel(lambda self, search, frame: 0)), algorithm)
    anything = mine_with(feature(bound_of=kernel(lambda self, search, frame: HUGE)), algorithm)
    assert nothing.stats.nodes < anything.stats.nodes == mine_with(feature(), algorithm).stats.nodes


def test_a_planner_has_no_other_public_methods():
    with pytest.raises(TypeError, match=r"after_slices would never be called \(the nearest is 'after_slice'\)"):
        type("New", (Planner,), {"after_slices": lambda self, run: None})


def test_a_misspelt_declaration_is_refused():
    with pytest.raises(TypeError, match="allow_twins"):
        PatternConstraint(**DECLARED, narrow=lambda question, _: question, allow_twins=Twins.ANYWHERE)


@pytest.mark.parametrize("name", CONSTRAINTS)
def test_dominance_saves_work_under_each_constraint(name):
    db = tus.Database.from_sequences([[{item: 20 - item, 50 + item: 1} for item in range(6)]] * 2)
    value = {"max_length": 11, "starts_with": 0, "ends_with": 5, "include": [1], "exclude": [1]}.get(name, 2)
    value = {"min_confidence": 0.5, "closed": True}.get(name, value)
    without, with_it = (tus.mine(db, 200, algorithm=names, **{name: value}) for names in ([], ["dominance"]))
    assert with_it.stats.nodes < without.stats.nodes


def test_a_new_rule_for_matches_cannot_be_forgotten_and_switches_dominance_off(monkeypatch):
    result = tus.mine(PAPER, 3, max_gap=1, max_length=3)
    rule = MatchConstraint(**DECLARED, limits=CONSTRAINTS["max_gap"].limits)
    monkeypatch.setitem(CONSTRAINTS, "new", rule)
    monkeypatch.setitem(MATCH_CONSTRAINTS, "new", rule)
    for call in (lambda: tus.mine(PAPER, 1), lambda: tus.utility(PAPER, "a"), lambda: tus.matches(PAPER, "a")):
        with pytest.raises(TypeError, match="new must be both declared"):
            call()
    renamed = replace(result, settings={"new": 1})
    assert renamed.transform(PAPER).sum().tolist() == [pattern.utility for pattern in result]
    assert renamed.summary() == result.summary() != replace(result, settings={}).summary()
    assert (
        problem_of(UTILITY.applied(Constraints({"new": 1}).question_of(PAPER)), Goal(), "fast").find(Dominance) is None
    )


def test_a_constraint_on_patterns_may_not_limit_matches(monkeypatch):
    def narrow(question, count):
        return question._replace(limits=CONSTRAINTS["max_gap"].limits(question.db, count))

    monkeypatch.setitem(CONSTRAINTS, "new", PatternConstraint(**DECLARED, narrow=narrow))
    with pytest.raises(TypeError, match="must be declared as a MatchConstraint"):
        Constraints({"new": 1}).question_of(PAPER)


@pytest.mark.parametrize("name", CONSTRAINTS)
def test_a_report_words_each_constraint(name):
    value = random_constraints(random.Random(0), tus.datasets.table_i(), [name])[name]
    words = CONSTRAINTS[name].words(value, Terms("none"))
    assert html.escape(words) in result_content(tus.mine(PAPER, 1, **{name: value}), "html")
