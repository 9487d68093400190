"""Where strategies and constraints plug into the search.

A feature is a named tuple of its own settings and buffers. It answers a hook with a method of that name,
marked `@kernel`. A hook returns the first answer that is not zero, and asks no further.

A feature may also have these ordinary methods, which `Run` calls on the copy that its keeper holds:

    before_search(run)            raise the cut, or reorder the tasks
    report()                      on a worker's copy: what the run should know of its search so far
    take_report(run, report)
    after_slice(run)              about once a millisecond, under the run's lock
    finish(run)                   after the last task; False if the run was stopped first
    missing_bound(run)            the most that a pattern can be worth which this feature has yet to list
    unskipped_length(run)         the length up to which this feature holds no pattern back

A planner is an ordinary class, of which each run makes one. It may have those methods too, and:

    next_errand(run, records)     an object with `carry_out(explorer)`, for a worker to do in place of a slice
    take_outcome(run, outcome)    what that returned
    exact_up_to(run)              the length up to which it has proved the list
"""

# mypy: disable-error-code="empty-body"

from ...native import Record, hook
from .state import FRAME, Search


@hook(FRAME)
def node_started(search: Search, frame: Record) -> None:
    """A node has its frame, and no projection yet."""


@hook(FRAME, int)
def prune_markers(search: Search, frame: Record, slack: int) -> None:
    """Drop markers, by `pruning.keep_markers`. `slack` is how far the node's bound is above the cut, or HUGE."""


@hook(FRAME)
def skips_node(search: Search, frame: Record) -> bool:
    """Whether the node's descendants need not be searched."""


@hook(FRAME)
def skips_shrinking(search: Search, frame: Record) -> bool:
    """Whether pruning the node's projection cannot pay."""


@hook(FRAME)
def shrink_projection(search: Search, frame: Record) -> None:
    """Delete the entries that no descendant in the answer holds."""


@hook(int, int)
def is_settled(search: Search, deleted: int, size: int) -> bool:
    """Whether a round of the blacklist that would delete so few of the entries is not worth its cost."""


@hook(FRAME, int, int)
def drops_rows(search: Search, frame: Record, size: int, settled: int) -> bool:
    """After a round of the blacklist over `size` entries: drop rows, and say if any went."""


@hook(FRAME)
def find_children(search: Search, frame: Record) -> None:
    """Push the node's children. One feature answers, with a function of `children`."""


@hook(FRAME)
def bound_of(search: Search, frame: Record) -> int:
    """The most that a descendant can be worth, for a node that was projected before it was scored."""


@hook(int)
def priority(search: Search, spu: int) -> int:
    """Children of higher priority are entered first."""


@hook(FRAME)
def children_found(search: Search, frame: Record) -> None:
    """The node's children are on the stack, and none has been entered."""


@hook(int)
def rejects_shape(search: Search, length: int) -> bool:
    """Whether the pattern in `Search.path` is barred by its items alone."""


@hook(int)
def rejects_supersets(search: Search, length: int) -> bool:
    """Whether that holds too of every pattern that contains it."""


@hook(int)
def discount(search: Search, length: int) -> int:
    """What to take off the utility of the pattern in `Search.path` before it is ranked. It is never negative."""


@hook(int, int)
def rejects(search: Search, length: int, support: int) -> bool:
    """Whether the pattern in `Search.path`, which reaches the cut, is barred by how the database holds it."""
