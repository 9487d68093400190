"""Where strategies and constraints plug into the walk.

A feature is a named tuple of its own settings and buffers. It answers a hook with a method of that name, marked
`@kernel`, which takes `self` and then the hook's arguments. Unless a hook says otherwise, the features are asked in
turn until one answers true. A method that is no hook and no `@entry_point` is refused.
"""

# mypy: disable-error-code="empty-body"

from ...native import Answers, Struct, hook
from ..state import FRAME, Search


@hook(FRAME)
def node_started(search: Search, frame: Struct) -> None:
    """A node has its frame, and no projection yet."""


@hook(FRAME, int)
def prune_markers(search: Search, frame: Struct, slack: int) -> None:
    """Drop markers, by `pruning.keep_markers`. `slack` is how far the node's bound is above the threshold, or HUGE."""


@hook(FRAME)
def skips_node(search: Search, frame: Struct) -> bool:
    """Whether the node's descendants need not be searched."""


@hook(FRAME)
def skips_shrinking(search: Search, frame: Struct) -> bool:
    """Whether pruning the node's projection cannot pay."""


@hook(FRAME)
def shrink_projection(search: Search, frame: Struct) -> None:
    """Delete the entries that no descendant in the answer holds."""


@hook(int, int)
def is_settled(search: Search, deleted: int, size: int) -> bool:
    """Whether a round of the blacklist that would delete so few of the entries is not worth its cost."""


@hook(FRAME, int, int)
def drops_rows(search: Search, frame: Struct, size: int, settled: int) -> bool:
    """After a round of the blacklist over `size` entries: drop rows, and say if any went."""


@hook(FRAME, answers=Answers.ONE)
def find_children(search: Search, frame: Struct) -> None:
    """Push the node's children. One feature answers, with a function of `children`."""


@hook(FRAME, answers=Answers.LEAST)
def bound_of(search: Search, frame: Struct) -> int:
    """The most that a descendant can be worth, for a node that has just been projected. The least answer counts."""


@hook(int, answers=Answers.ONE)
def priority(search: Search, spu: int) -> int:
    """Children of higher priority are entered first."""


@hook(FRAME)
def children_found(search: Search, frame: Struct) -> None:
    """The node's children are on the stack, and none has been entered."""


@hook(FRAME)
def takes_over(search: Search, frame: Struct) -> bool:
    """Whether a feature has put the node's projection into a form of its own, in which it visits all descendants."""


@hook(FRAME, answers=Answers.ONE)
def visit(search: Search, frame: Struct) -> None:
    """Project a descendant of a node that was taken over, and push its children."""


@hook(int)
def rejects_shape(search: Search, length: int) -> bool:
    """Whether the pattern in `Search.path` is barred by its items alone."""


@hook(int)
def rejects_supersets(search: Search, length: int) -> bool:
    """Whether it is barred so, and so is every pattern that contains it."""


@hook(int, int)
def rejects_support(search: Search, length: int, support: int) -> bool:
    """Whether the pattern in `Search.path` is barred by its items and this support."""


@hook(int, int)
def rejects(search: Search, length: int, support: int) -> bool:
    """Whether the pattern in `Search.path`, which has this support, is barred by how it is held."""


# Only the blacklist asks these, from within `shrink_projection`.
ASKED_WHILE_SHRINKING = ("is_settled", "drops_rows")
# These decide which patterns may be listed.
REJECTING = ("rejects_shape", "rejects_supersets", "rejects_support", "rejects")
