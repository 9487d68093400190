"""A mined pattern, and the notation that people read and type: `a -> (b, c)`."""

import json
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple

from .errors import InputError

Itemsets = tuple[tuple[Hashable, ...], ...]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")  # with text direction marks
_NEEDS_QUOTES = re.compile(r'[(),"]|->|^\s|\s$|^$')
_TOKEN = re.compile(r'\s*(?:("(?:[^"\\]|\\.)*")|(->|,)|[()]|((?:(?!->)[^(),"])+))\s*')


@dataclass(frozen=True)
class Pattern:
    """One pattern of a result. `str` gives the notation that `tus.utility` and `tus explain` read.

    Args:
        itemsets: Its elements in order, each a tuple of items.
        utility: The sum, over the sequences that hold it, of its best match in each. In a list that has no such
            column it is worked out when first asked for, and is None without the data.
        support: How many sequences hold it.
        baseline: With `against`, the total that the baseline gives it. With `outcome`, the cases to be expected.
        excess: Its own total, or its own cases, less that.
        gain: With `diverse`, what it earns from the events that earlier patterns have not used.
        lift: Its own figure over the baseline: infinite where that is 0, and NaN where either is a loss.
        p_value: A bound on the probability that chance gives any pattern an excess so clear.
        confidence: With `min_confidence`, its support over that of the pattern without its last element.
        occasions: How many times it happens: the most matches, in all sequences, that do not interleave.
        total: What those occasions earn.
        average: Its utility over its length.
        rate: With `outcome`, the share of its holders that have it.
        expected_rate: That share among sequences of their sizes.
        score: With a measure of your own, what it is ranked by.

    Example:
        >>> import tus
        >>> print(tus.Pattern((("a",), ("b", "c")), utility=37, support=2))
        a -> (b, c)
    """

    itemsets: Itemsets
    utility: int | float
    support: int
    baseline: int | float | None = None
    excess: int | float | None = None
    gain: int | float | None = None
    lift: float | None = None
    p_value: float | None = None
    confidence: float | None = None
    occasions: int | None = None
    total: int | float | None = None
    average: float | None = None
    score: int | float | None = None
    rate: float | None = None
    expected_rate: float | None = None

    def _defer_utility(self, find: Callable[[], Any]) -> None:
        del vars(self)["utility"]
        vars(self)["_find_utility"] = find

    if not TYPE_CHECKING:  # or no misspelt attribute would be found

        def __getattr__(self, name: str) -> Any:
            if name != "utility" or "_find_utility" not in vars(self):
                raise AttributeError(f"'Pattern' object has no attribute {name!r}")
            return vars(self).setdefault(name, self._find_utility())

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        known = ((each.name, vars(self).get(each.name)) for each in fields(self))
        return f"Pattern({', '.join(f'{name}={value!r}' for name, value in known if value is not None)})"

    @property
    def length(self) -> int:
        """The number of items.

        Example:
            >>> import tus
            >>> tus.Pattern((("a",), ("b", "c")), utility=37, support=2).length
            3
        """
        return sum(map(len, self.itemsets))

    def __str__(self) -> str:
        tokens = [
            TEXT.token(item, place == 0, place == len(itemset) - 1)
            for itemset in self.itemsets
            for place, item in enumerate(itemset)
        ]
        return "".join(tokens).removesuffix(TEXT.between_itemsets)


def printable(text: str) -> str:
    """Show control codes as escapes, so that no terminal obeys them."""
    return _CONTROL.sub(lambda code: f"\\u{ord(code[0]):04x}", text)


def spell_item(item: Hashable) -> str:
    text = str(item)
    if not _CONTROL.search(text) and not _NEEDS_QUOTES.search(text):
        return text
    return printable(json.dumps(text, ensure_ascii=False))


class Notation(NamedTuple):
    spell_item: Callable[[Hashable], str]
    between_items: str
    between_itemsets: str
    brackets: tuple[str, str] = ("", "")

    def token(self, item: Hashable, opens: bool, closes: bool) -> str:
        """An item with the marks round it, given whether it opens and closes its itemset."""
        left, right = ("", "") if opens and closes else self.brackets
        after = right + self.between_itemsets if closes else self.between_items
        return (left if opens else "") + self.spell_item(item) + after


TEXT = Notation(spell_item, ", ", " -> ", ("(", ")"))


def parse(text: str) -> list[list[str]]:
    """The itemsets of a pattern as `str` prints it. The brackets are optional."""
    error = InputError(f'cannot read the pattern {text!r}: write it as a -> (b, c), with "quotes" round odd names')
    itemsets: list[list[str]] = [[]]
    position, wants_item = 0, True
    while position < len(text):
        token = _TOKEN.match(text, position)
        if token is None:
            raise error
        quoted, separator, bare = token.groups()
        position = token.end()
        if separator == "->":
            itemsets.append([])
        elif quoted or bare:
            try:
                itemsets[-1].append(json.loads(quoted) if quoted else bare.strip())
            except ValueError:
                raise error from None
        if quoted or bare or separator:
            if wants_item == bool(separator):
                raise error
            wants_item = not wants_item
    if wants_item:
        raise error
    return itemsets
