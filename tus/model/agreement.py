"""Lets the shards of one log read their values alike.

How a cell is read can depend on the rest of its column: 03/04/24 needs a date such as 25/04/24. A shard sees only its
own rows, so it passes each such finding through here, and gets back what holds for all the shards that are read so far.
A shard that went by anything else than what finally holds is read again.
"""

import warnings
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from .errors import InputError

Findings = dict[Hashable, Any]  # numbers, of which the highest counts, and sets, of which the union does


class Agreement:
    def __init__(self, known: Findings | None = None) -> None:
        """Without `known` the log is read whole, and each finding stands as it is."""
        self._known, self._subject = known, tuple[Hashable, ...]()
        self.own: Findings = {}
        self.used: list[tuple[Hashable, Any]] = []
        self.warnings: list[str] = []  # held back, since the shard may be read again

    @property
    def is_shared(self) -> bool:
        return self._known is not None

    def about(self, subject: Hashable) -> Agreement:
        """For one column, or one step of the reading, whose findings are kept apart from those of others."""
        narrower = copy(self)
        narrower._subject = (*self._subject, subject)
        return narrower

    def _settled(self, name: Hashable, own: Any) -> Any:
        if self._known is None:
            return own
        key = (*self._subject, name)
        self.own[key] = _joined(own, self.own.get(key, own))
        self.used.append((key, settled := _joined(own, self._known.get(key, own))))
        return settled

    def most(self, name: Hashable, own: Any) -> int:
        return self._settled(name, int(own))

    def anywhere(self, name: Hashable, own: Any) -> bool:
        return bool(self.most(name, bool(own)))

    def everywhere(self, name: Hashable, own: Any) -> bool:
        return not self.anywhere(name, not own)

    def union(self, name: Hashable, own: Iterable[Any]) -> frozenset[Any]:
        return self._settled(name, frozenset(own))

    @contextmanager
    def failing_together(self, name: Hashable) -> Iterator[None]:
        """Around an attempt after whose failure the reading takes another way."""
        try:
            yield
        except InputError:
            self.anywhere(("fails", name), True)
            raise
        if self.anywhere(("fails", name), False):
            raise InputError("another shard cannot be read in this way")

    def warn(self, message: str) -> None:
        if self.is_shared:
            self.warnings.append(message)
        else:
            warnings.warn(message, stacklevel=3)

    def holds_under(self, findings: Findings) -> bool:
        return all(findings[key] == settled for key, settled in self.used)


ALONE = Agreement()


def joint_findings(agreements: Iterable[Agreement]) -> Findings:
    findings: Findings = {}
    for key, own in (finding for each in agreements for finding in each.own.items()):
        findings[key] = _joined(own, findings.get(key, own))
    return findings


def _joined(one: Any, other: Any) -> Any:
    return one | other if isinstance(one, frozenset) else max(one, other)
