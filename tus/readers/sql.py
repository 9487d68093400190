"""Reads the result of a DuckDB query."""

from ..model.errors import InputError
from .options import LogFormat
from .table import Table


def table_of_query(log: LogFormat) -> Table:
    log.refuse_unused("a query", ())
    try:
        import duckdb
    except ImportError:
        raise InputError("it needs DuckDB: pip install duckdb") from None
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        # The answer must depend neither on the machine's time zone nor on the variables of this function.
        connection.execute(
            "SET TimeZone = 'UTC'; SET python_enable_replacements = false; SET enable_progress_bar = false"
        )
        try:
            if (rows := connection.sql(log.sql)) is None:
                raise InputError("it gives no rows: end it with a SELECT")
            return Table.of_stream(rows, log)
        except (duckdb.Error, OSError) as error:
            raise InputError(" ".join(str(error).partition("\n\nLINE ")[0].split())) from error
