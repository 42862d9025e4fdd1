"""Opening, migrating and copying the database."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from sqlite_utils import Database

from bot.storage.migrations import migrations

# Waiting for a lock delays every queued write, so the timeout is short.
BUSY_TIMEOUT_SECONDS = 0.25
MINIMUM_SQLITE_VERSION = (3, 37)  # for STRICT tables
_ERROR_MESSAGES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the disk is full or failing",
    "SQLITE_BUSY": "another program has the database locked",
    "SQLITE_READONLY": "the database is read-only",
    "SQLITE_CANTOPEN": "the database or its directory cannot be opened for writing",
    "SQLITE_CORRUPT": "the database is damaged and must be restored from a backup",
    "SQLITE_NOTADB": "the file is damaged or is not a database",
}


class StorageError(Exception):
    """The database cannot be used. The message tells the host why."""


def describe_storage_error(error: BaseException) -> str | None:
    """Return a message for the SQLite `error`, or None if it is not a storage failure."""
    name = getattr(error, "sqlite_errorname", "")
    return next((message for code, message in _ERROR_MESSAGES.items() if name.startswith(code)), None)


def open_database(path: Path) -> Database:
    """Create or migrate the database at `path`. Raise `StorageError`, leaving the file unchanged, if it is unusable."""
    _check_sqlite_version()
    with _translate_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        if not os.access(path, os.W_OK):
            raise StorageError(f"Cannot use {path}: {_ERROR_MESSAGES['SQLITE_READONLY']}.")
        db = Database(_connect(path), strict=True)
        try:
            _initialize_database(db, path)
        except BaseException:
            db.close()
            raise
    return db


def open_connection(path: Path) -> Database:
    """Return another connection to the database at `path`, which `open_database` has opened."""
    with _translate_errors(path):
        db = Database(_connect(path), strict=True)
        db.execute("PRAGMA foreign_keys = ON")
    return db


def _check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < MINIMUM_SQLITE_VERSION:
        minimum_version = ".".join(map(str, MINIMUM_SQLITE_VERSION))
        raise StorageError(
            f"Piton needs SQLite {minimum_version} or newer, and this Python uses {sqlite3.sqlite_version}. "
            "Install a Python with a newer SQLite, or use the Dockerfile."
        )


def _connect(path: Path) -> sqlite3.Connection:
    # The main thread opens and closes the writer thread's connection.
    return sqlite3.connect(path, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False)


def _initialize_database(db: Database, path: Path) -> None:
    applied = {migration.name for migration in migrations.applied(db)}
    known = {migration.name for migration in migrations.pending(Database(memory=True))}
    if applied - known:
        raise StorageError(
            f"{path} was written by a newer Piton. Upgrade Piton, or restore a backup from this version."
        )
    if not applied and set(db.table_names()) - {migrations.migrations_table}:
        raise StorageError(f"{path} is another program's database. Set PITON_DATABASE to a file of Piton's own.")
    is_upgrade = bool(applied and known - applied)
    if is_upgrade:
        back_up_database(path, build_backup_path(path, "before-migration"))
    db.enable_wal()
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA secure_delete = ON")  # also for the rows that a migration drops
    migrations.apply(db)
    if is_upgrade:
        db.execute("VACUUM")
        truncate_wal(db)
    db.execute("PRAGMA foreign_keys = ON")
    # Detect a damaged table, a lock or a full disk at startup.
    for table in db.table_names():
        db.execute(f'SELECT max(rowid) FROM "{table}"').fetchall()
    db.execute("PRAGMA user_version = 0")  # a real write that changes nothing


def truncate_wal(db: Database) -> bool:
    """Checkpoint and empty the write-ahead log, which holds old pages. Return False if a reader prevents it."""
    [(is_busy, _, _)] = db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return not is_busy


def ensure_transaction(db: Database) -> AbstractContextManager[object]:
    """Return a transaction on `db`, unless one is open: its owner then rolls back on an error, with no savepoint."""
    return nullcontext() if db.conn.in_transaction else db.atomic()


@contextmanager
def relax_sync(db: Database) -> Iterator[None]:
    """Skip the fsync of commits to `db` in this context. They survive a crash, but not a power cut."""
    db.execute("PRAGMA synchronous = NORMAL")
    try:
        yield
    finally:
        db.execute("PRAGMA synchronous = FULL")


def build_backup_path(path: Path, reason: str) -> Path:
    """Return an unused path beside `path`, named by `reason` and the time."""
    stem = f"{path.stem}-{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    candidates = (path.with_stem(f"{stem}-{number}" if number > 1 else stem) for number in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())


def back_up_database(path: Path, backup_path: Path) -> None:
    """Atomically write a verified copy of the database at `path` to `backup_path`, even while it is in use."""
    _check_sqlite_version()
    with _translate_errors(f"{path} or {backup_path}"):
        if not path.is_file():
            raise StorageError(f"There is no database at {path} to back up. Name a service's database with --database.")
        if backup_path.exists():
            raise StorageError(f"{backup_path} exists already. Name a new file.")
        partial_path = backup_path.with_name(f"{backup_path.name}.partial")
        try:
            partial_path.touch(0o600)
            with closing(_connect(path)) as source, closing(_connect(partial_path)) as target:
                # Take the read lock first, since `backup` would wait for it indefinitely.
                source.execute("BEGIN")
                source.execute("SELECT count(*) FROM sqlite_schema")
                source.backup(target)
                if target.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise StorageError(f"Cannot back up {path}: {_ERROR_MESSAGES['SQLITE_CORRUPT']}.")
            partial_path.replace(backup_path)
        finally:
            partial_path.unlink(missing_ok=True)


@contextmanager
def _translate_errors(description: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Cannot use {description}: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise StorageError(f"Cannot use {description}: {describe_storage_error(error) or error}.") from error
