"""Writes reference.md from the public signatures and docstrings: `python docs/make_reference.py`."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import NoneType
from typing import Any, Union, get_args, get_origin

import tus
from tus.generators.quest import generate
from tus.generators.utilities import Pricing
from tus.model.findings import Summary
from tus.model.ranking import Stats
from tus.model.row_counts import RowCounts
from tus.model.signatures import meanings_in, sections_of
from tus.storage import write_text

PAGE = Path(__file__).with_name("reference.md")
_OPENING = """# Python reference

Made from the signatures and docstrings by `python docs/make_reference.py`. The tests run every example.
"""
_BEYOND_ALL = {
    "RowCounts": RowCounts,
    "Stats": Stats,
    "Summary": Summary,
    "tus.datasets.load": tus.datasets.load,
    "tus.generators.quest.generate": generate,
    "tus.generators.utilities.Pricing": Pricing,
}
# For other modules of tus, and so without a leading underscore.
_INTERNAL = {
    "add_columns",
    "outline",
    "over_shards",
    "places_of",
    "totals",
    "assign",
    "origin",
    "part",
    "ranks",
    "read_rest",
    "partial_marks",
    "code_of",
    "codes_of",
    "extras",
    "has_data",
    "scores",
    "data_facts",
    "first_itemsets",
    "copy_start",
    "distinct_names",
    "names_of",
    "itemsets_at",
    "itemsets_of",
    "with_itemsets",
    "with_items",
    "is_carried_over",
    "shown",
    "worded",
    "has_retired_test",
    "usual_columns",
    "keeping",
    "no_such_item",
    "spmf_ids",
    "taking",
}
_MODULE_PREFIX = re.compile(r"\b(?:[a-z_]+\.)+(?=[A-Z])")


def public_objects() -> Iterator[tuple[str, Any]]:
    """Each function and class by its name, a class being followed by its methods and properties."""
    named = {f"tus.{name}": getattr(tus, name) for name in tus.__all__} | _BEYOND_ALL
    for name, public in sorted(named.items(), key=lambda pair: (not pair[0].startswith("tus."), pair[0].casefold())):
        if callable(public):
            yield name, public
        if inspect.isclass(public) and public is not tus.ShardedDatabase:  # which has those of a Database
            for member, value in inspect.getmembers(public, _is_our_method):
                if not member.startswith("_") and member not in _INTERNAL:
                    yield f"{public.__name__}.{member}", value


def _is_our_method(value: Any) -> bool:
    is_property = isinstance(value, property | cached_property)
    return is_property or (inspect.isroutine(value) and str(getattr(value, "__module__", "")).startswith("tus."))


def parameters_of(public: Any) -> list[inspect.Parameter] | None:
    """None for what users do not call: a property, or a class that only tus constructs."""
    if not callable(public) or (inspect.isclass(public) and "Args" not in sections_of(public)):
        return None
    return [parameter for name, parameter in inspect.signature(public).parameters.items() if name != "self"]


def _call(name: str, parameters: list[inspect.Parameter]) -> str:
    bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
    return textwrap.fill(f"{name}{bare}", 120, subsequent_indent="    ")


def _type(annotation: Any) -> str:
    """Spelled the same by every version of Python."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    text = text.replace("typing.", "")
    if get_origin(annotation) is Union:
        return f"`{' | '.join(_type(None if each is NoneType else each).strip('`') for each in get_args(annotation))}`"
    return f"`{_MODULE_PREFIX.sub('', text)}`"


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    cells = ([cell.replace("|", r"\|") for cell in row] for row in [header, ("---",) * len(header), *rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _blocks(name: str, public: Any) -> Iterator[str]:
    is_member = not name.startswith("tus.") and not inspect.isclass(public)
    yield f"{'###' if is_member else '##'} `{name}`"
    parameters, meanings = parameters_of(public), meanings_in(public)
    if parameters is not None:
        yield f"```python\n{_call(name, parameters)}\n```"
    for heading, text in sections_of(public).items():
        text = textwrap.dedent(text).strip()
        if heading == "Args":
            rows = [
                (f"`{each.name}`", _type(each.annotation), meanings.get(each.name, "")) for each in parameters or ()
            ]
            yield _table(("Parameter", "Type", "Meaning"), [*rows])
        elif heading == "Attributes":
            attributes = meanings_in(public, heading)
            yield _table(("Attribute", "Meaning"), [(f"`{each}`", meaning) for each, meaning in attributes.items()])
        elif heading.startswith("Example"):
            yield f"```pycon\n{text}\n```"
        else:
            yield f"{heading}: {text}" if heading else text


def reference() -> str:
    return _OPENING + "".join(f"\n{block}\n" for name, public in public_objects() for block in _blocks(name, public))


if __name__ == "__main__":
    write_text(PAGE, reference())
