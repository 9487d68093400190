"""Spells a pattern with one more item."""

from ...model.steps import I_CONCATENATION, S_CONCATENATION, item_of, make_step
from ...native import Array, kernel


@kernel
def spell_insertion(path: Array, parent: Array, length: int, item: int, first: int, stop: int) -> bool:
    """The item joins the parent's element with the steps `first` to `stop`, or stands alone if there are none.

    False if that element holds the item already.
    """
    place = first
    while place < stop and item_of(parent[place]) <= item:
        place += 1
    if place > first and item_of(parent[place - 1]) == item:
        return False
    for step in range(length):
        path[step + (step >= place)] = parent[step]
    path[place] = make_step(item, S_CONCATENATION if place == first else I_CONCATENATION)
    if first == place < stop:
        path[place + 1] = make_step(item_of(parent[place]), I_CONCATENATION)
    return True
