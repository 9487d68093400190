"""What a long run says on standard error."""

from contextlib import closing
from types import SimpleNamespace as Fields

import pytest

from tus.run.progress import Progress


def said(capsys, wanted, lengths):
    run = Fields(seconds=5, top=Fields(cut=7), problem=Fields(goal=Fields(margin=0)), work=Fields(nodes=3))
    with closing(Progress(0, wanted)) as progress:
        for run.finishable_length in lengths:
            progress.update(run)
    output, errors = capsys.readouterr()
    assert not output
    return errors


@pytest.mark.parametrize("wanted", [None, True])
def test_an_endless_run_is_told_once_on_a_line_of_its_own(capsys, wanted):
    (line,) = [line for line in said(capsys, wanted, [None, 6, 7]).splitlines() if "max_length" in line]
    assert line.startswith("This search") and line.endswith("so far.") and "--max-length 6 (max_length=6)" in line


@pytest.mark.parametrize(("wanted", "length"), [(False, 6), (None, None)])
def test_silence(capsys, wanted, length):
    assert said(capsys, wanted, [length]) == ""
