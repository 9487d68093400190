"""Reads the result of a DuckDB query."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from ..model.errors import InputError
from .options import LogFormat
from .sql_files import TextFiles, on_one_line
from .table import Batches

_POLL_SECONDS = 0.1


def run_query[Taken](log: LogFormat, take: Callable[[Batches], Taken]) -> Taken:
    """Off the main thread, where DuckDB would take Ctrl-C for itself, and often lose it."""
    log.refuse_unused("a query", ())
    try:
        import duckdb
    except ImportError:
        raise InputError("it needs DuckDB: pip install duckdb") from None
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection, ThreadPoolExecutor(1) as thread:
        # The answer must depend neither on the machine's time zone nor on the variables of this function.
        connection.execute(
            "SET GLOBAL TimeZone = 'UTC'; SET python_enable_replacements = false; SET enable_progress_bar = false"
        )
        files = TextFiles(connection, log)
        table = thread.submit(_run, connection, files, take)
        try:
            while not wait([table], _POLL_SECONDS).done:
                pass
            return table.result()
        except (duckdb.Error, OSError) as error:
            raise files.fault or on_one_line(error) from error
        finally:
            while not wait([table], _POLL_SECONDS).done:
                connection.interrupt()
                files.cursor.interrupt()


def _run[Taken](connection: Any, files: TextFiles, take: Callable[[Batches], Taken]) -> Taken:
    if (rows := connection.sql(files.query)) is None:
        raise InputError("it gives no rows: end it with a SELECT")
    return take(Batches.of_stream(rows, files.log_of_result))
