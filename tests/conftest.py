import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def tiny_slices(monkeypatch):
    """Pause at every node and start with the least room, so that small cases split tasks and grow buffers."""
    for module in ("run", "threads"):
        monkeypatch.setattr(f"tus.engine.{module}.SLICE", 1)
    monkeypatch.setattr("tus.engine.explorer.FIRST_STACK_SIZE", 1)
    monkeypatch.setattr("tus.engine.top_list.FIRST_CAPACITY", 1)
    monkeypatch.setattr("tus.engine.seeding.BEAM_WIDTH", 1)


@pytest.fixture(scope="session")
def expected_dir():
    folder = Path(os.environ.get("TUS_EXPECTED_DIR", SHARED / "expected"))
    if not folder.is_dir():
        pytest.skip("set TUS_EXPECTED_DIR to the folder of expected answers")
    return folder
