"""Makes a flag of each option of a public function, from its signature and the first sentence of its `Args:` entry."""

import re
from argparse import Action, ArgumentParser, BooleanOptionalAction, Namespace, _ActionsContainer
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, get_origin

from ..model.errors import InputError
from ..model.signatures import check_choice, choices_of, meanings_in, options_of, types_of
from ..readers.options import ONE_AMOUNT
from ..search.constraints import CONSTRAINTS

# For the few values that their type does not describe.
_METAVARS = {
    "min_utility": "X",
    "rank_by": "utility|support|occasions|average",
    "time_limit": "SECONDS",
    "price": "COLUMN|FILE",
    "blank_utility": "X",
    "max_unpacked": "GIB",
    "date_format": "CODES",
    "item_separator": "TEXT",
    "missing_values": "TEXT",
    "separator": "TEXT",
    "sql": "QUERY",
    "shard_dir": "FOLDER",
    "sample": "SHARE",
    "session": "DURATION",
    "against": "baskets|order|items|rest|FILE",
    "outcome": "ITEM|FILE",
    "alpha": "P",
    **{name: constraint.value.metavar for name, constraint in CONSTRAINTS.items()},
}
_SENTENCE_END = re.compile(r"\.(?: (?=[A-Z])|$)")


def flag(keyword: str) -> str:
    return ("-" if len(keyword) == 1 else "--") + keyword.replace("_", "-")


def number(text: str) -> int | float:
    return int(text) if text.isdigit() else float(text)


class StoreOnce(Action):
    """argparse's own would drop an earlier value without a word."""

    def __call__(self, parser: ArgumentParser, arguments: Namespace, value: Any, name: str | None = None) -> None:
        if vars(arguments).setdefault("given", {}).setdefault(self.dest, value) != value:
            is_amount = self.dest in ("utility", "quantity", "price")
            raise InputError(ONE_AMOUNT.format(name) if is_amount else f"{name} is given twice, and takes one value")
        setattr(arguments, self.dest, value)


class Flags:
    def __init__(
        self,
        function: Callable[..., Any],
        without: Collection[str] = (),
        choices: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        """`choices` gives those that no `Literal` in the signature does."""
        self._options = {name: option for name, option in options_of(function).items() if name not in without}
        self._choices = {
            name: tuple((choices or {}).get(name, choices_of(self._options[name]))) for name in self._options
        }
        self._entries = meanings_in(function)

    def add_to(self, group: _ActionsContainer, elsewhere: Mapping[str, _ActionsContainer] | None = None) -> None:
        for name, option in self._options.items():
            (elsewhere or {}).get(name, group).add_argument(
                flag(name), default=option.default, help=self._help(name), **self._grammar(name)
            )

    def values(self, arguments: Namespace) -> dict[str, Any]:
        """Choices are checked here, since argparse would bury the cause under the usage."""
        for name, choices in self._choices.items():
            check_choice(name, getattr(arguments, name), choices)
        return {name: getattr(arguments, name) for name in self._options}

    def given(self, arguments: Namespace) -> list[str]:
        return [flag(name) for name, option in self._options.items() if getattr(arguments, name) != option.default]

    def _grammar(self, name: str) -> dict[str, Any]:
        types = types_of(self._options[name])
        if types == [bool]:
            return {"action": "store_true" if self._options[name].default is False else BooleanOptionalAction}
        if self._choices[name]:
            return {"metavar": "|".join(self._choices[name])}
        if get_origin(types[0]) is Iterable:
            return {"nargs": "+", "action": "extend", "metavar": _METAVARS.get(name, "ITEM")}
        if any(get_origin(each) is Mapping for each in types):
            return {"action": "append", "metavar": "CONDITION"}
        if list[Hashable] in types:
            return {"action": "append", "metavar": "COLUMN"}
        if types in ([int], [float], [int, float]):
            return {"type": types[0] if len(types) == 1 else number, "metavar": _METAVARS.get(name, "N")}
        return {"metavar": _METAVARS.get(name, "COLUMN" if Hashable in types else "NAME")}

    def _help(self, name: str) -> str:
        text = _SENTENCE_END.split(self._entries.get(name, ""))[0]
        text = re.sub(r"`(\w+)`", lambda word: flag(word[1]) if word[1] in self._options else word[1], text)
        text = re.sub(r"^[A-Z](?![A-Z])", lambda capital: capital[0].lower(), text)
        default = self._options[name].default
        return (f"{text} (default: {default})" if default else text).replace("%", "%%")
