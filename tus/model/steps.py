"""A pattern as a run of steps. Each adds one item, by I-concatenation or by S-concatenation.

The accessors work on one step, in a kernel or outside, and on whole arrays of them.
"""

from typing import Any

from ..native import kernel

I_CONCATENATION, S_CONCATENATION = 0, 1  # the item joins the last itemset, or opens a new one


@kernel
def make_step(item: Any, opens: Any) -> Any:
    """Steps order as patterns are listed: by item, and then with the I-concatenation first."""
    return 2 * item + opens


@kernel
def item_of(step: Any) -> Any:
    return step >> 1


@kernel
def opens_itemset(step: Any) -> Any:
    """1 for an S-concatenation, and 0 for an I-concatenation."""
    return step & 1


def step_count(items: int) -> int:
    return make_step(items, I_CONCATENATION)
