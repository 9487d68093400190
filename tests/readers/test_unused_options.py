"""An option that would be ignored is refused."""

import shlex

import pandas as pd
import pytest

import tus
from tus.model.signatures import options_of

BASE = {"sequence": "c", "time": "t", "item": "i", "utility": "u"}
LOG = pd.DataFrame({"c": "x", "t": ["13/01/2024", "14/01/2024"], "i": "a>b", "u": [1, 2], "q": 1})
VALUES = {
    **BASE,
    **dict.fromkeys(("in_file_order", "skip_missing", "no_header", "merge_repeats"), True),
    **{"sql": "SELECT 1", "path": "i", "quantity": "q", "price": "q", "returns": "net", "where": {"c": "x"}},
    **{"period": "day", "time_unit": "s", "date_order": "day", "date_format": "%d/%m/%Y", "decimal": ","},
    **{"missing_values": ["?"], "blank_utility": 0, "fill_down": "c", "item_separator": ">", "separator": ","},
    **{"sheet": "Sheet1", "encoding": "utf-8", "session": "1h", "weight": "q"},
}
FOR_ANY_SOURCE = ("shards", "shard_dir", "sample", "client")
WRITERS = {
    "csv": (LOG.to_csv, {"separator", "encoding"}),
    "jsonl": (lambda file: LOG.to_json(file, orient="records", lines=True), {"encoding"}),
    "json": (lambda file: LOG.to_json(file, orient="records"), {"encoding"}),
    "parquet": (LOG.to_parquet, set()),
    "xlsx": (LOG.to_excel, {"sheet"}),
}


def accepted(read, names, **options):
    def is_accepted(name):
        try:
            read(**options | {name: VALUES[name]})
        except tus.InputError as error:
            assert name in str(error)
            return False
        return True

    return set(filter(is_accepted, names))


def test_every_option_is_tried():
    assert VALUES.keys() == options_of(tus.read).keys() - {"file", "input_format", "max_unpacked", *FOR_ANY_SOURCE}


@pytest.mark.parametrize("format", WRITERS)
def test_a_table_takes_the_options_of_its_own_format(tmp_path, format):
    write, own = WRITERS[format]
    write(file := tmp_path / f"log.{format}")
    assert accepted(tus.read, ["separator", "encoding", "sheet", "sql"], file=file, **BASE) == own


def test_frames_queries_and_files_of_sequences(tmp_path):
    assert not accepted(tus.Database.from_frame, ["encoding"], frame=LOG, **BASE)
    assert not accepted(tus.read, ["separator", "encoding", "sheet", "no_header"], sql="SELECT 1", **BASE)
    (file := tmp_path / "db.txt").write_text("1 -1 -2\n")
    assert accepted(tus.read, VALUES, file=file, input_format="spmf") == {"encoding", "merge_repeats"}
    names = VALUES.keys() - {"utility", "price"}
    assert accepted(tus.read, names, file=file, input_format="lines") == {"encoding", "item_separator", "merge_repeats"}
    assert accepted(tus.read, names, file=file, input_format="baskets") == {"encoding", "item_separator"}


@pytest.mark.parametrize(
    ("changes", "refused"),
    [
        ({}, "returns time_unit price path decimal"),
        ({"time": None, "in_file_order": True}, "period time_unit date_order date_format session"),
        ({"time": "q"}, "date_order period"),
        ({"frame": LOG.assign(t=pd.Timestamp(0))}, "time_unit date_order date_format"),
        ({"date_format": "%d/%m/%Y"}, "time_unit date_order"),
        ({"utility": 1}, "decimal blank_utility quantity"),
        ({"utility": None, "price": {"a>b": 1}}, "blank_utility"),
        ({"sequence": "q"}, "fill_down"),
        ({"item": None, "path": "i", "item_separator": ">"}, "item period quantity"),
    ],
)
def test_options_that_others_leave_without_effect(changes, refused):
    assert len(tus.Database.from_frame(**(options := {"frame": LOG, **BASE} | changes))) == 1
    assert not accepted(tus.Database.from_frame, refused.split(), **options)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-k 1 -k 2", "-k is given twice"),
        ("-k 1 --max-gap 1 --max-gap 2", "--max-gap is given twice"),
        ("-k 1 --seed 0", "seed goes with"),
        ("-k 1 --against rest", "where"),
        ("--min-utility 9 --ties drop", "goes with k"),
        ("-k 1 --rules --format spmf", "only a list of patterns"),
        ("-k 1 --where a=b", "--dataset"),
    ],
)
def test_flags_of_mine(cli, flags, cause):
    code, _, errors = cli("mine", "--dataset", "paper", *shlex.split(flags))
    assert code == 2 and cause in errors


def test_a_seed_needs_a_shuffle_and_a_shuffle_may_be_unpaired():
    db = tus.Database.from_sequences([[{"a": 1 + n}, {"b": 1}] for n in range(200)])
    with pytest.raises(tus.InputError, match="seed goes with against order"):
        tus.mine(db, 1, against=db, seed=1)
    paired, unpaired = (tus.mine(db, 1, against="order", alpha=1, paired=each)[0] for each in (None, False))
    assert paired.excess == unpaired.excess and paired.p_value != unpaired.p_value
