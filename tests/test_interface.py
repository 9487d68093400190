"""The Python interface explains itself, and the reference page and the command line follow from it."""

import doctest
import inspect
import runpy
from argparse import ArgumentParser
from collections.abc import Hashable, Iterable
from typing import Literal

import pytest
from conftest import ROOT
from hydra import compose, initialize_config_module

import tus
from tus.cli.flags import Flags, flag
from tus.model.signatures import meanings_in, options_of

SCRIPT = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
PUBLIC = dict(SCRIPT["public_objects"]())
CALLED = [name for name, public in PUBLIC.items() if SCRIPT["parameters_of"](public) is not None]
WITHOUT_EXAMPLE = {"tus.InputError", "tus.DatasetUnavailableError", "Stats"}


def test_the_public_objects_are_found():
    assert {"tus.mine", "tus.Pattern", "Database.from_frame", "Database.rename", "Result.plot"} <= set(CALLED)
    assert {"tus.Result", "Result.notes", "Pattern.length", "tus.generators.utilities.Pricing"} <= set(PUBLIC)


@pytest.mark.parametrize("name", CALLED)
def test_every_parameter_is_spelled_out_and_documented(name):
    parameters = SCRIPT["parameters_of"](PUBLIC[name])
    assert [each for each in parameters if each.kind in (each.VAR_KEYWORD, each.VAR_POSITIONAL)] == []
    assert {each.name for each in parameters} == {each for each, text in meanings_in(PUBLIC[name]).items() if text}


@pytest.mark.parametrize("name", sorted(PUBLIC.keys() - WITHOUT_EXAMPLE))
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__ or "", {"tus": tus}, name, None, 0)
    assert any(step.want for step in example.examples), "it needs an example that shows a result"
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


def test_the_reference_is_in_step():
    assert SCRIPT["PAGE"].read_text("utf-8") == SCRIPT["reference"](), "run python docs/make_reference.py"


def test_a_frame_takes_the_keywords_of_a_file():
    for_files = ("file", "sql", "input_format", "separator", "sheet")
    assert options_of(tus.Database.from_frame) == {
        name: each for name, each in options_of(tus.read).items() if name not in for_files
    }


@pytest.mark.parametrize("keyword", sorted(options_of(tus.read).keys() - {"shards", "shard_dir", "client"}))
def test_every_log_option_is_a_setting_of_the_bench(keyword):
    with initialize_config_module("tus.conf", version_base="1.3"):
        assert compose("config", ["dataset=file", f"dataset.{keyword}=x"]).dataset[keyword] == "x"


@pytest.mark.parametrize(
    ("command", "function"), [("mine", tus.mine), ("explain", tus.matches), ("stats", tus.read), ("convert", tus.read)]
)
def test_every_keyword_is_a_flag(cli, capfd, command, function):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    shown = set(capfd.readouterr().out.replace(",", " ").split())
    assert {flag(name) for name in options_of(function).keys() - {"client", "progress", "file"}} <= shown


def newcomer(
    db: object,
    most: int | None = None,
    share: float = 0.5,
    strict: bool = False,
    side: Literal["left", "right"] | None = None,
    items: Iterable[Hashable] | None = None,
    owner: Hashable | None = None,
):
    """Stands for a function that has gained options.

    Args:
        most: At most 100% of `share`, e.g. half,
            over two lines. This is for Python only.
    """


def test_flags_follow_from_a_signature_and_a_docstring():
    flags, parser = Flags(newcomer), ArgumentParser()
    flags.add_to(parser)

    def values(line):
        return flags.values(parser.parse_args(line.split()))

    given = values("--most 3 --share .25 --strict --side left --items a b --items c --owner 7")
    assert given == {"most": 3, "share": 0.25, "strict": True, "side": "left", "items": ["a", "b", "c"], "owner": "7"}
    assert values("") == {name: each.default for name, each in list(inspect.signature(newcomer).parameters.items())[1:]}
    with pytest.raises(tus.InputError, match="side must be one of"):
        values("--side up")
    shown = " ".join(parser.format_help().split())
    assert "--most N at most 100% of --share, e.g. half, over two lines --share N (default: 0.5)" in shown
    assert "--side left|right --items ITEM [ITEM ...] --owner COLUMN" in shown
