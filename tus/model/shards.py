"""A log whose sequences are split into shards on disk, of which one at a time is in memory."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import attrgetter, call
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np

from ..native import Array
from .amounts import narrowed
from .database import QDatabase, Totals, assemble, empty_database, empty_entries
from .errors import InputError, counted
from .progress import with_progress

if TYPE_CHECKING:
    from .shard_folder import ShardFolder


def needs_memory(what: str) -> InputError:
    return InputError(
        f"{what} needs all sequences in memory, and so cannot go with shards. To ask it of a sample of the sequences, "
        "give --sample 0.01 (sample=0.01) in their place"
    )


class _OnDisk:
    """Stands for an array of the whole log, so that no code can take it for an empty one."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise needs_memory("this")

    __getitem__ = __len__ = __array__ = _refuse

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") else needs_memory("this")


ON_DISK: Any = _OnDisk()


@dataclass(frozen=True)
class Runner:
    """Carries out tasks in this process, one after another."""

    shows_progress: bool = True

    def results[Returned](self, tasks: Sequence[Callable[[], Returned]], doing: str) -> Iterator[Returned]:
        """In the order of the tasks."""
        results = self._carried_out(tasks)
        return with_progress(results, doing, lambda _: 1, len(tasks), "tasks") if self.shows_progress else results

    def _carried_out[Returned](self, tasks: Sequence[Callable[[], Returned]]) -> Iterator[Returned]:
        return map(call, tasks)

    @property
    def workers(self) -> list[int]:
        """The threads of each process that takes tasks, unless this one does."""
        return []


class Shard(NamedTuple):
    file: Path
    totals: Totals
    codes: Array  # for each of its own items: the code in the whole log

    def loaded(self, outline: QDatabase) -> QDatabase:
        """With the items and the scale of the whole log."""
        from .shard_folder import shard_file

        with shard_file(self.file, "rb") as stream:
            db, items, utilities = pickle.load(stream)
        entries = empty_entries(len(items))
        entries["item"], entries["utility"] = self.codes[items], utilities
        entries["itemset"] = np.repeat(np.arange(self.totals.itemsets, dtype=np.int32), np.diff(db.itemset_start))
        if db.decimals != outline.decimals:
            entries["utility"] *= 10 ** (outline.decimals - db.decimals)
        if (np.diff(self.codes) <= 0).any():  # as where its items are all numbers, and those of the log are text
            ordered = assemble(entries, db.sequence_start, outline.decimals, outline.items)
            db, entries = replace(db, itemset_start=ordered.itemset_start), ordered.entries
        whole = {name: getattr(outline, name) for name in ("decimals", "items", "item_ids", "origin")}
        return replace(db, entries=entries, **whole)


def save_shard(db: QDatabase, file: Path) -> None:
    from .shard_folder import shard_file

    columns = narrowed(db.entries["item"]), narrowed(db.entries["utility"])
    with shard_file(file, "wb") as stream:
        pickle.dump((replace(db, entries=db.entries[:0], items=[], read_rest=None), *columns), stream, protocol=5)


@dataclass(frozen=True, eq=False, repr=False)
class ShardedData(QDatabase):
    """Its arrays are `ON_DISK`, and its `times` are only the first and the last of each shard."""

    shards: tuple[Shard, ...] = ()  # but for those that are empty
    shard_count: int = 1
    folder: ShardFolder | None = None
    runner: Runner = field(default_factory=Runner)

    def __len__(self) -> int:
        return self.totals.sequences

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}; in {counted(self.shard_count, 'shard')}>"

    @cached_property
    def totals(self) -> Totals:
        *summed, longest = zip(Totals(), *(shard.totals for shard in self.shards), strict=True)
        return Totals._make([*map(sum, summed), max(longest)])

    @cached_property
    def outline(self) -> QDatabase:
        """With its items and its scale, and no sequence."""
        return replace(empty_database(self.decimals, self.items), item_ids=self.item_ids, origin=self.origin)

    @cached_property
    def checksum(self) -> str:
        import hashlib

        return hashlib.sha256("".join(self.over_shards(attrgetter("checksum"))).encode()).hexdigest()

    def over_shards[Returned](self, work: Callable[[QDatabase], Returned]) -> Iterator[Returned]:
        tasks = [partial(_on_shard, work, shard, self.outline) for shard in self.shards]
        return self.runner.results(tasks, "going through the shards") if tasks else self.outline.over_shards(work)


def _on_shard[Returned](work: Callable[[QDatabase], Returned], shard: Shard, outline: QDatabase) -> Returned:
    return work(shard.loaded(outline))


def each_shard(db: QDatabase) -> Iterator[QDatabase]:
    """Here, one after another, for work that no worker can do."""
    if not isinstance(db, ShardedData):
        return iter([db])
    return (shard.loaded(db.outline) for shard in db.shards) if db.shards else iter([db.outline])


def concatenated(parts: Sequence[Any]) -> Any:
    """Of arrays, or of pandas' indexes, from each shard."""
    return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else parts[0].append(list(parts[1:]))
