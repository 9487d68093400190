"""The commands. Only the chosen one gets its flags, which need NumPy, so that `tus --help` does not wait for it."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

_COMMANDS = {
    "mine": "find the patterns of highest utility",
    "explain": "show the sequences and events behind a pattern",
    "stats": "describe a database",
    "convert": "write a database in the SPMF format, with item names",
}


class _PrintVersion(Action):
    """argparse's own needs the text beforehand, and looking it up is too slow for every start."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"tus {version('tus-mining')}")
        parser.exit()


def parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="tus",
        description="Exact top-k high-utility sequential pattern mining.",
        epilog="Try: tus mine --dataset paper -k 7",
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    chosen = next((word for word in argv if word in _COMMANDS), None)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            from . import arguments

            getattr(arguments, name)(command)
    return parser.parse_args(argv)
