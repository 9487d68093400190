"""The constraints. Each file has the name of its keyword in `tus.mine`, and declares its `CONSTRAINT`.

Every list of constraints, in the library and in the harness, is derived from those declarations.
"""

import os
from collections.abc import Mapping
from functools import reduce
from importlib import import_module
from typing import Any, Self

from ...model.database import QDatabase
from ...model.origin import Terms
from ..core.problem import Question
from ..state import MatchLimits
from ._declaration import DURATION, Constraint, MatchConstraint, PatternConstraint

_NAMES = sorted(file[:-3] for file in os.listdir(__path__[0]) if file.endswith(".py") and file[0] != "_")  # noqa: PTH208
CONSTRAINTS: dict[str, Constraint] = {name: import_module(f".{name}", __name__).CONSTRAINT for name in _NAMES}
MATCH_CONSTRAINTS = {name: each for name, each in CONSTRAINTS.items() if isinstance(each, MatchConstraint)}
DURATIONS = [name for name, each in CONSTRAINTS.items() if each.value is DURATION]
MEANINGS = {name: each.meaning for name, each in CONSTRAINTS.items()}


class Constraints:
    """The constraints of one question, each with its checked value."""

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        """Other keywords are passed over, so a result's settings will do."""
        given = (name for name in CONSTRAINTS if keywords.get(name) is not None)
        checked = {name: CONSTRAINTS[name].value.checked(name, keywords[name]) for name in given}
        self.values = {name: value for name, value in checked.items() if value is not None}

    @classmethod
    def of_all(cls, **keywords: Any) -> Self:
        """For a public function that takes every constraint. One that it forgot would be ignored in silence."""
        return cls(_exactly(CONSTRAINTS, keywords))

    @classmethod
    def of_matches(cls, **keywords: Any) -> Self:
        """The same, for a function that only finds matches."""
        return cls(_exactly(MATCH_CONSTRAINTS, keywords))

    @property
    def on_matches(self) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if name in MATCH_CONSTRAINTS}

    @property
    def durations(self) -> list[str]:
        return [name for name in DURATIONS if name in self.values]

    @property
    def settings(self) -> dict[str, Any]:
        """In a form that JSON can hold."""
        return {name: CONSTRAINTS[name].value.stored(value) for name, value in self.values.items()}

    def in_words(self, terms: Terms) -> list[str]:
        return [CONSTRAINTS[name].words(value, terms) for name, value in self.settings.items()]

    def reach_in_words(self, terms: Terms) -> str:
        """How soon a step must come to count as following."""
        said = [MATCH_CONSTRAINTS[name].reach(self.settings[name], terms) for name in self.on_matches]
        return " and ".join(dict.fromkeys(said)) or "at some later time"

    def limits_in(self, db: QDatabase) -> MatchLimits:
        limits = (MATCH_CONSTRAINTS[name].limits(db, value) for name, value in self.on_matches.items())
        return reduce(MatchLimits.joined, limits, MatchLimits())

    def question_of(self, db: QDatabase) -> Question:
        question = Question(db, whole=db)
        for name, value in (self.on_matches | self.values).items():  # the others may need the limits
            constraint, twins = CONSTRAINTS[name], question.twins
            if isinstance(constraint, PatternConstraint):
                narrowed = constraint.narrow(question, value)
                if narrowed.limits is not question.limits:
                    raise TypeError(f"{name} limits matches, and so must be declared as a MatchConstraint")
            elif (limits := MATCH_CONSTRAINTS[name].limits(db, value)).has_any:
                narrowed = question._replace(limits=question.limits.joined(limits))
            else:
                continue
            question = narrowed._replace(twins=twins & constraint.allows_twins)
        return question


def _exactly(declared: Mapping[str, Constraint], keywords: dict[str, Any]) -> dict[str, Any]:
    if odd := declared.keys() ^ keywords.keys():
        raise TypeError(f"{', '.join(sorted(odd))} must be both declared in constraints/ and passed on here")
    return keywords
