"""The command line's grammar. A flag has the name of its keyword in `tus.read` or `tus.mine`."""

from argparse import ArgumentParser

from ..strategies import ALGORITHMS

LOG_FLAGS = {
    "sequence": ("COLUMN", "whose event it is, such as the customer"),
    "time": ("COLUMN", "when: numbers or dates"),
    "item": ("COLUMN", "what, such as the product"),
    "utility": ("COLUMN", "what it is worth; or a number, so that 1 counts events"),
    "quantity": ("COLUMN", "with --price, in place of --utility"),
    "price": ("COLUMN|FILE", "a column, or a table of items and prices"),
    "period": ("hour|day|week|month", "group times into itemsets"),
    "date_order": ("day|month|year", "what comes first, where the dates do not show it"),
    "decimal": (".|,", "the decimal mark, where the numbers do not show it"),
    "sheet": ("NAME", "the sheet of a workbook (default: the first)"),
    "encoding": ("NAME", "for text that is not UTF-8, UTF-16 or Windows-1252"),
}
LIMIT_FLAGS = {
    "min_support": "the fewest sequences that must hold a pattern",
    "min_length": "the fewest items in a pattern",
    "max_length": "the most items in a pattern",
    "max_gap": "the largest step in itemsets between elements; 1 is contiguous",
}


def flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def _unless_dash(name: str) -> str | None:
    return None if name == "-" else name


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="tus",
        description="Exact top-k high-utility sequential pattern mining.",
        epilog="Try: tus mine --dataset paper -k 7",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, formats: tuple[str, ...]) -> ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        _add_input(sub)
        sub.add_argument(
            "-o", "--output", metavar="FILE", type=_unless_dash, help="write here, and not to standard output"
        )
        if formats:
            sub.add_argument("--format", choices=formats, help="default: as the output's ending says, or table")
        return sub

    _add_mining(command("mine", "find the patterns of highest utility", ("table", "csv", "json", "spmf")))
    explain = command("explain", "show the sequences and events behind a pattern", ("table", "csv", "json"))
    explain.add_argument("-p", "--pattern", required=True, help="as tus prints it: 'a -> (b, c)'")
    explain.add_argument("--max-gap", type=int, metavar="N", help=LIMIT_FLAGS["max_gap"])
    command("stats", "describe a database", ("table", "csv", "json"))
    command("convert", "write a database in the SPMF format, with item names", ())
    return parser


def _add_input(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="SPMF, CSV, TSV, Parquet or xlsx; - is standard input")
    source.add_argument("--dataset", metavar="NAME", help="a known data set, such as paper, foodmart or bms")
    parser.add_argument("--names", action="store_true", help="with --dataset foodmart: product names and dates")
    log = parser.add_argument_group("event logs")
    for keyword, (metavar, summary) in LOG_FLAGS.items():
        log.add_argument(flag(keyword), metavar=metavar, help=summary)


def _add_mining(parser: ArgumentParser) -> None:
    goal = parser.add_mutually_exclusive_group(required=True)
    goal.add_argument("-k", type=int, metavar="N", help="how many patterns")
    goal.add_argument("--min-utility", metavar="X", help="every pattern worth at least this")
    parser.add_argument(
        "--ties", choices=("drop", "keep"), default="drop", help="for a tie across place k (default: drop)"
    )
    parser.add_argument("--plot", metavar="FILE", help="also draw the best patterns (.png, .pdf, .svg)")

    constraints = parser.add_argument_group("constraints")
    for keyword, summary in LIMIT_FLAGS.items():
        constraints.add_argument(flag(keyword), type=int, metavar="N", help=summary)
    constraints.add_argument(
        "--closed", action="store_true", help="omit a pattern if one more item leaves its support the same"
    )
    for keyword, summary in (("include", "items that must all appear"), ("exclude", "items that must not")):
        constraints.add_argument(flag(keyword), nargs="+", action="extend", metavar="ITEM", help=summary)

    running = parser.add_argument_group("running")
    running.add_argument("--algorithm", choices=ALGORITHMS, default="fast", help="default: fast")
    running.add_argument("--threads", type=int, metavar="N", help="default: all cores for fast, else 1")
    running.add_argument("--time-limit", type=float, metavar="SECONDS", help="then give the best so far")
    running.add_argument("--scheduler", metavar="ADDRESS", help="search on this Dask cluster")
