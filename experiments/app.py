"""The `tus-bench` command."""

import argparse
import sys
from pathlib import Path
from typing import Any, NoReturn

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.experimental.callback import Callback
from hydra.utils import get_method
from omegaconf import DictConfig, OmegaConf

from tus.model.errors import InputError
from tus.storage import write_text

from . import records
from .answers import Record, disagreements

RECORDS_FILE = "records.jsonl"
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main() -> None:
    if sys.version_info >= (3, 14):  # its argparse rejects the lazy help text of Hydra 1.3
        argparse.ArgumentParser._check_help = lambda *_: None
    try:
        _job()
    except KeyboardInterrupt:
        _exit(INTERRUPTED, "stopped; the same command resumes")


@hydra.main(config_path="pkg://tus.conf", config_name="config", version_base="1.3")
def _job(settings: DictConfig) -> None:
    from .runner import obtain

    config: Any = OmegaConf.to_container(settings, resolve=True)
    job = HydraConfig.get()
    try:
        if config.get("export"):
            _export(config)
        elif config["plan"]:
            _run_experiment(config)
        else:
            record = obtain(config, in_parallel="BasicLauncher" not in job.launcher._target_)
            records.save(Path(job.runtime.output_dir) / "record.json", [record])
    except (InputError, OSError) as error:
        _exit(BAD_INPUT, f"error: {error}")


def _export(config: Record) -> None:
    from .data import build

    build(config["dataset"]).write_spmf(config["export"])


def _run_experiment(config: Record) -> None:
    from .plans import expand
    from .runner import obtain
    from .tables import progress_line

    out = Path(config["out"])
    if not config["redraw"]:
        made = []
        for part, run in expand(config):
            made.append({**obtain(run), "part": part})
            print(progress_line(made[-1]), file=sys.stderr)
        records.save(out / RECORDS_FILE, made)
    made = records.load(out / RECORDS_FILE)
    if not made:
        raise InputError(f"there are no records in {out / RECORDS_FILE}")
    print(get_method(config["report"])(made, out))
    _conclude(made, out)


class Summary(Callback):
    """Ends a sweep with its table and plot, whichever launcher ran the jobs."""

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        """Hydra itself would meet a full or read-only disk with a traceback."""
        try:
            Path(config.hydra.sweep.dir).mkdir(parents=True, exist_ok=True)
            write_text(Path(config.hydra.sweep.dir) / "multirun.yaml", "# Hydra fills this in.\n")
        except OSError as error:
            _exit(BAD_INPUT, f"error: {error}")

    def on_run_end(self, config: DictConfig, **_: Any) -> None:
        self._summarise(Path(config.hydra.run.dir))

    def on_multirun_end(self, config: DictConfig, **_: Any) -> None:
        self._summarise(Path(config.hydra.sweep.dir))

    def _summarise(self, folder: Path) -> None:
        jobs = sorted(folder.glob("**/record.json"), key=lambda path: (len(str(path)), path))
        made = [record for job in jobs for record in records.load(job)]
        if not made:
            return
        from . import figures, tables

        print(tables.sweep_table(made))
        try:
            records.save(folder / RECORDS_FILE, made)
            tables.write_csv(made, folder / "runs.csv")
            figures.save(figures.against_k(made, "seconds"), folder / "runtime")
        except OSError as error:  # Hydra would turn it into a warning
            _exit(BAD_INPUT, f"error: {error}")
        _conclude(made, folder / "runtime.png")


def _conclude(made: list[Record], output: Path) -> None:
    print(f"Wrote {output}", file=sys.stderr)
    for message in dict.fromkeys(record["message"] for record in made if record["status"] == "unavailable"):
        print(f"Left out: {message}", file=sys.stderr)
    faults = [f"answers differ: {line}" for line in disagreements(made)]
    faults += [f"a run failed: {record['message']}" for record in made if record["status"] == "failed"]
    if faults:
        _exit(FAILED, "\n".join(faults))


def _exit(code: int, message: str) -> NoReturn:
    print(f"tus-bench: {message}", file=sys.stderr)
    sys.exit(code)
