"""The algorithms: one search, with different strategies switched on."""

from typing import NamedTuple


class Strategies(NamedTuple):
    blacklist: bool = False  # the paper's SRU
    pre_insertion: bool = False
    sorting: bool = False
    seeding: bool = False  # raise the threshold before the search, and offer siblings together
    trimming: bool = False  # drop useless markers, and end the blacklist when it gains little
    dominance: bool = False  # with recovery by deletion
    pairing: bool = False  # a round of the blacklist, for a few long sequences


ALGORITHMS = {
    "fast": Strategies(*[True] * len(Strategies._fields)),
    "tus": Strategies(blacklist=True, pre_insertion=True, sorting=True),
    "naive": Strategies(),
    "naive_sru": Strategies(blacklist=True),
    "naive_insert": Strategies(blacklist=True, pre_insertion=True),
    "naive_sort": Strategies(blacklist=True, sorting=True),
    "uspan": Strategies(),  # runs at a fixed threshold
}
