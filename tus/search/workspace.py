"""One thread's buffers, with the kernels that work on them."""

from collections.abc import Callable
from typing import Any

from ..model.limits import MAX_EVENTS
from ..native import Array, address_of, bind_all, entry_points_of
from .state import Search
from .structures.buffers import Sizes, allocate, enlarge


class Workspace:
    """`tool` is a named tuple like a feature, whose entry points take the search."""

    def __init__(self, tool: Any, search: Search, sizes: Sizes) -> None:
        self.tool, self.search = allocate((tool, search), sizes)
        self.state = self.search.state[0]
        self._bind()

    def _bind(self) -> None:
        owners = (self.tool, *(self.search.features or ()))
        calls = [(method, (owner, self.search)) for owner in owners for method in entry_points_of(owner)]
        self._bound = {method: bound for (method, _), bound in zip(calls, bind_all(calls), strict=True)}

    def call(self, method: Callable[..., Any], *integers: int) -> int:
        """Run an entry point. When it finds a buffer too small, it unwinds, and is run again with a larger one."""
        while True:
            self.state["full_buffer"] = 0
            outcome = self._bound[method](*integers)
            if not self.state["full_buffer"]:
                return outcome
            self._grow(int(self.state["full_buffer"]), int(self.state["needed"]))

    def reserve(self, buffer: Array, needed: int) -> None:
        """Afterwards, get the buffer anew from `search`, `tool` or `feature`."""
        if needed > len(buffer):
            self._grow(address_of(buffer), needed)

    def _grow(self, address: int, needed: int) -> None:
        if needed > MAX_EVENTS:
            raise MemoryError(f"a buffer of more than {MAX_EVENTS:,} entries is needed")
        self.tool, self.search = enlarge((self.tool, self.search), address, min(2 * needed, MAX_EVENTS))
        self._bind()

    def feature[Owner](self, kind: type[Owner]) -> Owner:
        """This thread's copy. Its growing buffers are good until the next `call`."""
        return next(feature for feature in self.search.features if type(feature) is kind)
