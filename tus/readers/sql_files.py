"""Has a query read CSV and JSON files as `tus.read` does.

DuckDB guesses a column's type from the first rows. It then rounds later cents away, takes 007 for 7, and picks an order
of day and month. Here a column stays text unless the query names it, and then has a type that all of its cells fit.
"""

import re
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..model.errors import InputError
from .formats.separated import separator_and_titles
from .header import plain
from .log.missing import missing_spellings
from .options import LogFormat
from .source import Source, blaming
from .streams import sql_quoted
from .table import Batches
from .values.cells import LogColumn
from .values.dates import parse_as, parse_dates, starts_with_a_date

_TEXT = r"'(?:[^']|'')*'"
_CALL = re.compile(rf"{_TEXT}|\bread_(csv|json|ndjson)(?:_auto)?\s*\(\s*({_TEXT}|\[[^]]*\])?(\s*\))?", re.IGNORECASE)
_NAMES_ALL = re.compile(
    r"order\s+by\b[^()]*\b(all|\d+)\b\s*(,|asc|desc|nulls|limit|[);]|$)|columns\s*\(", re.IGNORECASE
)
_CSV = "quote='\"', escape='\"', comment=''"
_ISO_ONLY = "dateformat='%Y-%m-%d', timestampformat='%Y-%m-%d %H:%M:%S'"
_SPELLINGS = {
    "DATE": r"\d{4}-\d\d-\d\d",
    "TIMESTAMP": r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d{1,6})?)?",
    "DOUBLE": r"(?i)[+-]?((0|[1-9]\d{0,14})(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|-?inf",
    "thousands": r"0|-?[1-9]\d{0,2}(\.\d{3})?",  # if the point is no decimal mark
    "months": r"\d{4}\.\d\d?|\d\d\.\d\d",  # as in 2024.10
}


class TextFiles:
    def __init__(self, connection: Any, log: LogFormat) -> None:
        self.log = self.log_of_result = log  # the second with what the files have shown, less the options they used
        self.fault: InputError | None = None  # DuckDB would wrap it in words of its own
        self.query = _CALL.sub(self._with_all_rows_sampled, log.sql)
        self.cursor = connection.cursor()  # for looking at a file while the query is bound
        self._words = re.sub(_TEXT, "''", log.sql)
        self._selects: dict[tuple[str, str], str] = {}
        self._moments: list[pd.Series] = []  # of a column of dates, by their text
        connection.create_function("tus_select", self._select_once, ["VARCHAR", "VARCHAR"], "VARCHAR")
        connection.create_function(
            "tus_moment", self._moment, ["VARCHAR", "BIGINT"], "TIMESTAMP", type="arrow", null_handling="special"
        )
        for format in ("csv", "json"):  # DuckDB calls these for a file's bare name
            connection.execute(
                f"CREATE TEMP MACRO read_{format}_auto(file) AS TABLE FROM query(tus_select('{format}', file))"
            )

    def _with_all_rows_sampled(self, call: re.Match[str]) -> str:
        """A call with options of its own stays DuckDB's."""
        format, file, end = call.groups("")
        if not format:
            return call[0]
        format = format.lower().removeprefix("nd")
        if end and file.startswith("'"):
            return f"read_{format}_auto({file})"
        is_sampled = file and "sample_size" not in self.log.sql.lower()
        return f"system.main.read_{format}({file}{', sample_size=-1' if is_sampled else ''}{end}"

    def _select_once(self, format: str, file: str) -> str:
        if (format, file) not in self._selects:
            try:
                with blaming(file):
                    self._selects[format, file] = self._select(format, file)
            except InputError as error:
                self.fault = on_one_line(error)
                raise
        return self._selects[format, file]

    def _csv(self, path: str) -> tuple[str, dict[str, str], list[str]]:
        """The call that reads the file, DuckDB's guess for each column that it leaves as text, and the plain texts."""
        arguments = f"{_literal(path)}, {_CSV}{self._layout(Path(path).expanduser())}"
        guesses = self._types_in(f"read_csv({arguments})")
        texts = [name for name, kind in guesses.items() if kind == "VARCHAR"]
        return f"read_csv({arguments}, all_varchar=true)", guesses, texts

    def _json(self, path: str) -> tuple[str, dict[str, str], list[str]]:
        """As `_csv`. Only dates are guessed, since JSON says what is a number."""
        file = _literal(path)
        types = self._types_in(f"read_json({file}, sample_size=-1, {_ISO_ONLY})")
        guesses = self._types_in(f"read_json({file})")
        guesses = {name: kind for name, kind in guesses.items() if _is_date(kind) and name in types}
        kinds = {name: "VARCHAR" if name in guesses else self._json_type(name, kind) for name, kind in types.items()}
        columns = ", ".join(f"{_literal(name)}: {_literal(kind)}" for name, kind in kinds.items())
        texts = [name for name, kind in types.items() if kind == "VARCHAR"]
        return f"read_json({file}, format='auto', columns={{{columns}}})", guesses, texts

    def _select(self, format: str, path: str) -> str:
        self.log_of_result = self.log_of_result.but(from_text=True)
        source, guesses, texts = self._csv(path) if format == "csv" else self._json(path)
        guesses |= {name: "TIMESTAMP" for name in texts if self._compares_dates(source, name)}
        guesses = {name: kind for name, kind in guesses.items() if kind != "VARCHAR" and self._is_named(name)}
        fits = self._fits(source, guesses)
        typed = [
            f"{self._typed(source, name, kind, fits[name])} AS {sql_quoted(name)}" for name, kind in guesses.items()
        ]
        return f"SELECT * REPLACE ({', '.join(typed)}) FROM {source}" if typed else f"FROM {source}"

    def _layout(self, file: Path) -> str:
        """The log's columns show the header, where DuckDB would take a title for it."""
        with suppress(InputError):
            if file.is_file() and (layout := separator_and_titles(Source(file), self.log)):
                return ", delim='{}', skip={}, header=true".format(*layout)
        return ""

    def _types_in(self, source: str) -> dict[str, str]:
        return {name: kind for name, kind, *_ in self.cursor.execute(f"DESCRIBE FROM {source}").fetchall()}

    def _is_named(self, name: str) -> bool:
        return bool(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", self._words) or _NAMES_ALL.search(self._words))

    def _compares_dates(self, source: str, name: str) -> bool:
        """Those that DuckDB does not know, such as 31/01/2024 10:00, would be compared letter by letter."""
        column = rf'(?<!\w)(\w+\.)?"?{re.escape(name)}"?(?!\w)'
        if not re.search(
            rf"(?i){column}\s*(<(?!>)|>|between)|(<|(?<![<-])>|[<>]=|(min|max)\(|order by[^()]*)\s*{column}",
            self._words,
        ):
            return False
        first = self.cursor.execute(
            f"SELECT {sql_quoted(name)} AS cell FROM {source} WHERE cell <> '' LIMIT 1"
        ).fetchall()
        return bool(first) and starts_with_a_date(LogColumn.of(pd.Series(first[0])))

    def _has_role(self, name: str, role: list[Hashable]) -> bool:
        """Under its own name, or one that the query gives it."""
        aliases = re.findall(rf'(?i)(?<!\w){re.escape(name)}"?\s+AS\s+(?:"([^"]+)"|(\w+))', self._words)
        return not {plain(name), *map(plain, map("".join, aliases))}.isdisjoint(map(plain, role))

    def _is_a_name(self, name: str) -> bool:
        return self._has_role(name, [*self.log.sequence, *self.log.item])

    def _json_type(self, name: str, kind: str) -> str:
        """JSON says what is a number. But a double would round long ids, and the type JSON keeps a text's quotes."""
        if self._is_a_name(name) and kind in ("DOUBLE", "HUGEINT", "UBIGINT"):
            return "VARCHAR"
        is_read_by_query = self._is_named(name) and not self._has_role(name, self.log.columns)
        return kind if is_read_by_query else re.sub(r"\bJSON(?=[,)[]|$)", "VARCHAR", kind)

    def _fits(self, source: str, guesses: dict[str, str]) -> dict[str, set[str]]:
        """For each column, the types and spellings that all of its cells fit, found in one pass."""
        checks = {}
        for name, guess in guesses.items():
            cell = f"trim({sql_quoted(name)})"
            checks[name, "BIGINT"] = f"try_cast({cell} AS BIGINT)::VARCHAR IS NOT DISTINCT FROM {cell}"
            if guess in ("BOOLEAN", "TIME"):
                checks[name, guess] = f"(try_cast({cell} AS {guess}) IS NULL) = ({cell} IS NULL)"
            for kind in ("DATE", "TIMESTAMP") if _is_date(guess) else ("DOUBLE", "thousands", "months"):
                checks[name, kind] = f"regexp_full_match({cell}, '{_SPELLINGS[kind]}')"
        if not checks:
            return {}
        results = self.cursor.execute(
            f"SELECT [{', '.join(f'bool_and({each})' for each in checks.values())}] FROM {source}"
        )
        passed = [key for key, holds in zip(checks, results.fetchall()[0][0], strict=True) if holds]
        return {name: {kind for other, kind in passed if other == name} for name in guesses}

    def _typed(self, source: str, name: str, guess: str, fits: set[str]) -> str:
        log, cell = self.log, sql_quoted(name)
        has_format = log.date_format and len(log.time) == 1 and self._has_role(name, log.time)
        for kind in ("BIGINT",) if has_format else ("BIGINT", "DATE"):  # these print as they were written
            if kind in fits:
                return self._cast(cell, kind)
        if self._is_a_name(name):
            return cell
        if _is_date(guess):
            is_iso = "TIMESTAMP" in fits and not has_format
            return self._cast(cell, "TIMESTAMP") if is_iso else self._dates(source, name, bool(has_format))
        is_doubtful = ("thousands" in fits and not log.decimal and self._has_role(name, log.amounts)) or (
            "months" in fits and self._has_role(name, log.time)
        )
        if "DOUBLE" in fits and not is_doubtful and log.decimal != ",":
            return self._cast(cell, "DOUBLE")
        return self._cast(cell, guess) if guess in fits - {"DOUBLE"} else cell

    def _cast(self, cell: str, kind: str) -> str:
        self.log_of_result = self.log_of_result.having_used("date_order" if _is_date(kind) else "decimal")
        return f"trim({cell})::{kind}"

    def _dates(self, source: str, name: str, has_format: bool) -> str:
        rows = self.cursor.sql(f"SELECT trim({sql_quoted(name)}) FROM {source}")
        column = Batches.of_stream(rows, self.log.but(is_lookup_table=True)).whole().columns[0]._replace(name=name)
        column = column.without(missing_spellings(self.log))
        log = self.log if self._has_role(name, self.log.time) else self.log.but(period=None)
        moments = (parse_as if has_format else parse_dates)(column, log)
        left = self.log_of_result.having_used("date_format" if has_format else "date_order")
        self.log_of_result = left.but(date_format=None) if has_format else left
        self._moments.append(pd.Series(moments.tz_localize(None).as_unit("us"), column.values.astype(object)))
        kind = "TIMESTAMPTZ" if moments.tz else "DATE" if (moments == moments.normalize()).all() else "TIMESTAMP"
        return f"tus_moment(trim({sql_quoted(name)}), {len(self._moments) - 1})::{kind}"

    def _moment(self, cells: pa.ChunkedArray, numbers: pa.ChunkedArray) -> pa.Array:
        moments = self._moments[numbers[0].as_py()]
        places = moments.index.get_indexer(pd.Index(cells.to_numpy(), object))
        return pa.array(moments.to_numpy()[places], mask=places < 0)


def on_one_line(error: Exception) -> InputError:
    """DuckDB's message, less its quote of the query."""
    return InputError(" ".join(str(error).partition("\n\nLINE ")[0].split()))


def _is_date(kind: str) -> bool:
    return kind in ("DATE", "TIMESTAMP", "TIMESTAMP_NS", "TIMESTAMP WITH TIME ZONE")


def _literal(text: str) -> str:
    return sql_quoted(text, "'")
