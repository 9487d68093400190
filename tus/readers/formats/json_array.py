"""Reads a JSON array of objects, each as a line of JSON Lines would be."""

import json

import numpy as np

from ...model.errors import InputError
from ..options import LogFormat
from ..source import Source
from ..table import Table
from .json_lines import table_of


def read(source: Source, log: LogFormat) -> Table:
    try:
        objects = json.loads(b"".join(source.pieces()))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"it is not JSON, or is cut short: {error}") from None
    if not isinstance(objects, list) or not set(map(type, objects)) <= {dict}:
        raise InputError("it must be an array with an object for each row. For other JSON, give --sql")
    return table_of(np.arange(len(objects)), lambda some: objects[some[0] : some[-1] + 1], log)
