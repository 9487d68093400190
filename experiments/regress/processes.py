"""A long-lived process for each tree, which runs benchmarks on request."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tus import InputError

from .pairs import Figures, TimeOnce


class Server:
    """`serve`, in one tree. A benchmark that is optional, and fails, has no figure."""

    def __init__(self, tree: Path, inputs: Path, hash_seed: int, optional: bool) -> None:
        self.tree, self.optional = tree, optional
        environment = os.environ | {"PYTHONPATH": str(tree), "PYTHONHASHSEED": str(hash_seed)}
        environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        if environment.get("TUS_CACHE_DIR"):
            environment["TUS_CACHE_DIR"] = str(Path(environment["TUS_CACHE_DIR"]).resolve())
        command = [sys.executable, "-P", "-m", "benchmarks.serve"]
        self.process = subprocess.Popen(
            command, cwd=inputs, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )

    def ask(self, action: str, name: str) -> float:
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            self.process.stdin.write(f"{action} {name}\n".encode())
        line = self.process.stdout.readline()
        reply = json.loads(line) if line else f"its process crashed or ran out of time (code {self.process.wait()})"
        if isinstance(reply, str):
            raise InputError(f"{name} failed in the {self.tree.name}: {reply}")
        return reply

    def ask_each(self, action: str, names: Sequence[str]) -> Figures:
        figures = {}
        for name in names:
            try:
                figures[name] = self.ask(action, name)
            except InputError as error:
                if not self.optional or self.process.poll() is not None:
                    raise
                print(f"regress: not compared, as {error}", file=sys.stderr)
        return figures


class Bench:
    """The staged trees: the head, and then the base if there is one."""

    def __init__(self, trees: Sequence[Path], inputs: Path) -> None:
        self.trees, self.inputs = trees, inputs

    @contextmanager
    def _started(self, action: str, names: Sequence[str]) -> Iterator[tuple[list[Server], list[Figures]]]:
        hash_seed = random.randrange(2**32)
        with ThreadPoolExecutor() as pool, ExitStack() as stack:
            servers = []
            for tree in self.trees:
                servers.append(server := Server(tree, self.inputs, hash_seed, optional=tree != self.trees[0]))
                stack.enter_context(server.process)
                stack.callback(server.process.kill)
            yield servers, list(pool.map(lambda server: server.ask_each(action, names), servers))

    def weigh(self, names: Sequence[str]) -> list[Figures]:
        """Each tree's peak bytes. Time first, or they include compiling."""
        with self._started("weigh", names) as (_, peaks):
            return peaks

    @contextmanager
    def timers(self, names: Sequence[str]) -> Iterator[TimeOnce]:
        """Fresh processes, warmed up and on one core."""
        with self._started("prepare", names) as (servers, prepared):
            _share_a_core([server.process.pid for server in servers])

            def time_once(side: int, name: str) -> float | None:
                return servers[side].ask("time", name) if side < len(servers) and name in prepared[side] else None

            yield time_once


def _share_a_core(pids: list[int]) -> None:
    """The idlest one, where the system allows: the cores of a shared machine drift apart in speed."""
    if sys.platform == "linux":
        load = dict(enumerate(psutil.cpu_percent(0.1, percpu=True)))
        core = min(os.sched_getaffinity(0), key=lambda core: load.get(core, 0))
        for pid in pids:
            with suppress(OSError, psutil.Error):
                for thread in psutil.Process(pid).threads():
                    os.sched_setaffinity(thread.id, {core})
