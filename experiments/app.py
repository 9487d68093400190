"""The `tus-bench` command."""

import argparse
import logging
import os
import sys
from pathlib import Path
from typing import Any, NoReturn

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.experimental.callback import Callback
from hydra.utils import get_method
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from tus import InputError
from tus.internal import printable, take_sigterm_for_ctrl_c, write_text

from . import records
from .answers import Record, Settings, label_in
from .measuring import overrides
from .measuring.differences import disagreements

RECORDS_FILE = "records.jsonl"
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main() -> None:
    if os.name != "posix":
        _exit(BAD_INPUT, "error: it needs Linux or macOS to isolate and measure runs: on Windows, use WSL")
    # argparse rejects the lazy help text of Hydra 1.3.
    argparse.ArgumentParser._check_help = lambda *_: None  # type: ignore[attr-defined]
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # Hydra would print its notes on each PDF
    take_sigterm_for_ctrl_c()
    os.environ["HYDRA_FULL_ERROR"] = "1"  # or Hydra would report a bad setting itself, and exit with 1
    try:
        _job()
    except HydraException as error:
        _exit(BAD_INPUT, f"error: {overrides.explain(error)}")
    except (OmegaConfBaseException, OSError) as error:  # Hydra writes files of its own, outside the job
        _exit(BAD_INPUT, f"error: {error}")
    except KeyboardInterrupt:
        _exit(INTERRUPTED, "stopped; the same command resumes")


@hydra.main(config_path="pkg://tus.conf", config_name="config", version_base="1.3")
def _job(settings: DictConfig) -> None:
    from .measuring.runner import obtain

    config: Any = OmegaConf.to_container(settings, resolve=True)
    job = HydraConfig.get()
    try:
        overrides.check(job, config)
        if config.get("export"):
            _export(config)
        elif config["check"]:
            _check_miner(config)
        elif config["plan"]:
            _run_experiment(config)
        else:
            record = obtain(config, in_parallel="BasicLauncher" not in job.launcher._target_)
            records.save(Path(job.runtime.output_dir) / "record.json", [record])
    except (InputError, OSError) as error:
        _exit(BAD_INPUT, f"error: {error}")


def _export(config: Settings) -> None:
    from .measuring.data import build

    build(config["dataset"]).write_spmf(config["export"])


def _check_miner(config: Settings) -> None:
    from .measuring.checking import examined
    from .measuring.settings import full_label

    is_right, report = examined(config)
    print(report)
    if not is_right:
        _exit(FAILED, f"{full_label(config['algorithm'])} gives a wrong answer")


def _run_experiment(config: Settings) -> None:
    from .measuring.plans import expand, joined, with_relative_limit
    from .measuring.runner import obtain
    from .provenance import pinned_versions
    from .reporting.tables import progress_line

    out = Path(config["out"])
    try:  # now, and not after hours of runs
        publish = get_method(config["report"])
    except (ImportError, ValueError) as error:
        raise InputError(f"there is no report {config['report']}: see those in conf/experiment/") from error
    if not config["redraw"]:
        made, planned = [], list(expand(config))
        with_commands = {part for part, run in planned if "command" in run["algorithm"]}
        for part, planned_run in planned:
            run = with_relative_limit(planned_run)
            made.append(
                {**obtain({**run, "whole_process": config["whole_process"] or part in with_commands}), "part": part}
            )
            print(progress_line(made[-1]), file=sys.stderr)
            made[-1].pop("reused", None)  # a report is the same whether or not its experiment was resumed
        earlier = records.load(out / RECORDS_FILE) if config["parts"] else []
        records.save(out / RECORDS_FILE, joined(config, earlier, made))
        write_text(out / "requirements.txt", pinned_versions())
    made = records.load(out / RECORDS_FILE)
    if not made:
        raise InputError(f"there are no records in {out / RECORDS_FILE}")
    print(publish(made, out))
    _conclude(made, out, Path(config["runs"]))


class Summary(Callback):
    """Ends a sweep with its table and plot, whichever launcher ran the jobs."""

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        if overrides.sweeps_a_command(config):
            os.environ["TUS_WHOLE_PROCESS"] = "true"  # a job sees only its own settings, but inherits this
        try:  # Hydra itself would meet a full or read-only disk with a traceback
            Path(config.hydra.sweep.dir).mkdir(parents=True, exist_ok=True)
            write_text(Path(config.hydra.sweep.dir) / "multirun.yaml", "# Hydra fills this in.\n")
        except OSError as error:
            _exit(BAD_INPUT, f"error: {error}")

    def on_run_end(self, config: DictConfig, **_: Any) -> None:
        self._summarise(Path(config.hydra.run.dir), Path(config.runs))

    def on_multirun_end(self, config: DictConfig, **_: Any) -> None:
        self._summarise(Path(config.hydra.sweep.dir), Path(config.runs))

    def _summarise(self, folder: Path, runs: Path) -> None:
        jobs = sorted(folder.glob("**/record.json"), key=lambda path: (len(str(path)), path))
        made = [record for job in jobs for record in records.load(job)]
        if not made:
            return
        from .reporting import sweep_report

        try:
            records.save(folder / RECORDS_FILE, made)
            print(sweep_report.publish(made, folder))
        except OSError as error:  # Hydra would turn it into a warning
            _exit(BAD_INPUT, f"error: {error}")
        _conclude(made, folder, runs)


def _conclude(made: list[Record], output: Path, runs: Path) -> None:
    print(f"Wrote {output}", file=sys.stderr)
    for message in dict.fromkeys(record["message"] for record in made if record["status"] == "unavailable"):
        print(f"Left out: {message}", file=sys.stderr)
    faults = [f"answers differ: {line}" for line in disagreements(made, runs)]
    faults += [_failure(record, runs) for record in made if record["status"] == "failed"]
    if faults:
        _exit(FAILED, "\n".join(faults))


def _failure(record: Record, runs: Path) -> str:
    kept = f" (its output is in {runs / record['output']})" if "output" in record else ""
    return f"a run failed: {label_in(record)}: {printable(record['message'])}{kept}"


def _exit(code: int, message: str) -> NoReturn:
    print(f"tus-bench: {message}", file=sys.stderr)
    sys.exit(code)
