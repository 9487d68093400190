"""The pattern that is worth most in two sequences together."""

from ....model.extensions import I_CONCATENATION, S_CONCATENATION, make_extension
from ....native import Array, kernel
from ...state import Search, has_room
from .tables import add_gains, align_row, column_of


@kernel
def spell_alignment(values: Array, search: Search, sequence: int, partner: int) -> int:
    """Write it to the path, and return its length."""
    data, starts = search.data, search.data.sequence_start
    rows, width = starts[sequence + 1] - starts[sequence], starts[partner + 1] - starts[partner] + 1
    if not has_room(search, values, (rows + 2) * width):
        return 0
    search.state[0].records += rows * width
    for index in range(rows * width, (rows + 2) * width):  # the row of zeros, and one for the gains
        values[index] = 0
    gains = (rows + 1) * width
    for row in range(rows - 1, -1, -1):
        add_gains(values, gains - column_of(starts[partner], partner), data, starts[sequence] + row, partner)
        align_row(values, row * width, (row + 1) * width, gains, 0, width - 1)
    row = column = length = 0
    while values[row * width + column] > 0:
        at = row * width + column
        if values[at] == values[at + width]:
            row += 1
        elif values[at] == values[at + 1]:
            column += 1
        else:
            length = _spell_common(search, length, starts[sequence] + row, starts[partner] + column)
            row, column = row + 1, column + 1
    return length


@kernel
def _spell_common(search: Search, length: int, itemset: int, other: int) -> int:
    entries, starts, opens = search.data.entries, search.data.itemset_start, S_CONCATENATION
    at = int(starts[other])
    for index in range(starts[itemset], starts[itemset + 1]):
        while at < starts[other + 1] - 1 and entries[at].item < entries[index].item:
            at += 1
        if entries[at].item == entries[index].item and entries[at].utility + entries[index].utility > 0:
            search.path[length] = make_extension(entries[index].item, opens)
            length, opens = length + 1, I_CONCATENATION
    return length
