"""The algorithms: one search, with different strategies switched on.

A strategy is a file or folder of its name in `paper` or `fast`, with a function `switch_on`.
"""

PAPER = ("sru", "pre_insertion", "sorting")
ALGORITHMS: dict[str, tuple[str, ...]] = {
    "fast": (*PAPER, "one_pass", "seeding", "trimming", "dominance", "pairing", "partners", "insertion"),
    "tus": PAPER,
    "naive": (),
    "naive_sru": ("sru",),
    "naive_insert": ("sru", "pre_insertion"),
    "naive_sort": ("sru", "sorting"),
    "uspan": (),  # runs at a fixed threshold
}
STRATEGIES = ALGORITHMS["fast"]  # in the order in which they are switched on
