"""The flags of each command. Most are the keywords of `tus.read`, `tus.mine` or `tus.matches`."""

from argparse import ArgumentParser

from .. import mining
from ..database import Database, read
from ..readers.formats import KNOWN_FORMATS
from ..search.request import ALGORITHMS
from ..writers.formats import DEFAULT_FORMAT, ENDINGS
from .flags import Flags, StoreOnce

LOG_FLAGS = Flags(read, without=("file", "client"))
MINING_FLAGS = Flags(mining.mine, without=("client", "progress"), choices={"algorithm": ALGORITHMS})


def match_flags() -> Flags:
    from ..analysis.explain import matches

    return Flags(matches)


def mine(parser: ArgumentParser) -> None:
    _add_files(parser)
    goal = parser.add_mutually_exclusive_group()
    constraints, running = parser.add_argument_group("constraints"), parser.add_argument_group("running")
    baseline = parser.add_argument_group("findings")
    MINING_FLAGS.add_to(
        constraints,
        elsewhere={
            **dict.fromkeys(("k", "min_utility"), goal),
            **dict.fromkeys(("rank_by", "ties", "diverse"), parser),
            **dict.fromkeys(("against", "outcome", "seed", "alpha", "productive", "paired"), baseline),
            **dict.fromkeys(("algorithm", "threads", "time_limit"), running),
        },
    )
    parser.add_argument("--rules", action="store_true", help="give the rules that the patterns make, in their place")
    parser.add_argument("--plot", metavar="FILE", help="also draw the best patterns (.png, .pdf, .svg)")
    running.add_argument(
        "--scheduler", metavar="ADDRESS", help="search on this Dask cluster, and with --shards read there too"
    )


def explain(parser: ArgumentParser) -> None:
    _add_files(parser)
    parser.add_argument("-p", "--pattern", required=True, help="as tus prints it: 'a -> (b, c)'")
    parser.add_argument("--steps", action="store_true", help="say how far sequences get, and what follows each element")
    match_flags().add_to(parser)


def stats(parser: ArgumentParser) -> None:
    _add_files(parser)


def convert(parser: ArgumentParser) -> None:
    _add_files(parser, has_formats=False)
    Flags(Database.write_spmf).add_to(parser)


def _add_files(parser: ArgumentParser, has_formats: bool = True) -> None:
    parser.register("action", None, StoreOnce)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", metavar="FILE", help=f"{KNOWN_FORMATS}, or a folder of parts; - is standard input"
    )
    source.add_argument("--dataset", metavar="NAME", help="a known data set, such as paper, foodmart or bms")
    parser.add_argument("--names", action="store_true", help="with --dataset foodmart: product names and dates")
    LOG_FLAGS.add_to(parser.add_argument_group("event logs"), elsewhere={"sql": source})
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=_unless_dash, help="write here, and not to standard output"
    )
    if has_formats:
        summary = f"default: as the output's ending says, or {DEFAULT_FORMAT}; html and spmf hold only patterns"
        parser.add_argument("--format", choices=ENDINGS, help=summary)


def _unless_dash(name: str) -> str | None:
    return None if name == "-" else name
