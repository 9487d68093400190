import os
from pathlib import Path

import pytest

from tus.cli import main

ROOT = Path(__file__).parents[1]
EXPECTED = Path(os.environ.get("TUS_EXPECTED_DIR", ROOT.parent / "shared" / "expected"))


@pytest.fixture
def tiny_slices(monkeypatch):
    """Pause at every node and start with the least room, so that small cases split tasks and grow buffers."""
    for module in ("recovery", "threads"):
        monkeypatch.setattr(f"tus.engine.{module}.SLICE", 1)
    monkeypatch.setattr("tus.engine.explorer.FIRST_STACK_SIZE", 1)
    monkeypatch.setattr("tus.engine.top_list.FIRST_CAPACITY", 1)
    monkeypatch.setattr("tus.engine.seeding.BEAM_WIDTHS", (1, 2))


@pytest.fixture
def cli(capfd):
    """Runs `tus` in this process, and returns (exit code, output, errors)."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capfd.readouterr()

    return run
