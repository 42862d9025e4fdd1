"""Helpers that inspect a database below the repositories."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage.encoding import decompress

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "compatibility" / "fixtures"


def extract_fixture(name, directory):
    """Write the database fixture `name` to `directory`, and return its path."""
    path = directory / "piton.db"
    path.write_bytes(gzip.decompress((FIXTURE_DIRECTORY / f"{name}.db.gz").read_bytes()))
    return path


def find_traces(path, *traces):
    """Return the `traces` that are in the files of the database at `path`, or in its rows once decompressed."""
    stored = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    with closing(sqlite3.connect(path)) as connection:
        stored += "".join(connection.iterdump()).encode()
        sql = "SELECT events FROM steps UNION ALL SELECT state FROM steps UNION ALL SELECT body FROM fragments"
        stored += b"".join(decompress(data) for (data,) in connection.execute(sql) if data)
    return [trace for trace in traces if str(trace).encode() in stored]
