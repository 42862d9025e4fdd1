import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Database, Migrations

from bot.storage import database, migrations
from bot.storage.database import StorageError, open_database


async def test_a_bot_restored_from_a_backup_made_during_play_continues_the_climb(environment):
    async with environment.run_bot():
        party = await environment.start_climb()
        await party.play_round()
        async with environment.create_process("backup", "copy.db") as backup:
            finished = asyncio.create_task(backup.wait_for_exit())
            while not finished.done():
                await party.gm.run_command("climb undo").wait_for_reply()
                await party.gm.run_command("climb next").wait_for_reply()
            assert finished.result() == 0, backup.log

    environment.database = environment.directory / "copy.db"
    async with environment.run_bot(PITON_DATABASE="copy.db"):
        restored = party.record
        assert environment.passes_integrity_check() and restored.revision > 2
        await party.gm.run_command("climb status").wait_for_reply()
        await party.play_round()
        assert party.record.climb.rounds == restored.climb.rounds + 1


async def test_a_backup_of_a_locked_database_fails_and_leaves_no_file(environment):
    with closing(open_database(environment.database)) as db:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute("BEGIN EXCLUSIVE")
        assert "locked" in await environment.run_expecting_failure("backup", "copy.db")
    assert not list(environment.directory.glob("copy*"))


async def test_a_backup_that_fills_the_disk_leaves_no_file(environment):
    open_database(environment.database).close()
    assert "disk is full" in await environment.run_expecting_failure(
        "backup", "copy.db", prefix=("prlimit", "--fsize=40000")
    )
    assert not list(environment.directory.glob("copy*"))


@pytest.fixture
def open_with_migration(tmp_path, monkeypatch):
    """Return a function that opens a current database with one extra migration, made of `sql`."""
    path = tmp_path / "piton.db"
    with closing(open_database(path)) as db:
        db.execute("INSERT INTO servers VALUES (7, NULL)")

    def open_migrated(sql):
        later = Migrations(migrations.migrations.name)
        for migration in migrations.migrations.pending(Database(memory=True)):
            later(name=migration.name)(migration.fn)
        later(name="later")(lambda db: [db.execute(statement) for statement in sql.split(";")])
        monkeypatch.setattr(database, "migrations", later)
        open_database(path).close()

    return open_migrated


def list_guild_ids(path):
    with closing(sqlite3.connect(path)) as connection:
        return [guild_id for (guild_id,) in connection.execute("SELECT scope_id FROM servers")]


def test_a_backup_is_taken_before_a_migration_and_only_then(tmp_path, open_with_migration):
    open_with_migration("DELETE FROM servers")
    open_with_migration("DELETE FROM servers")
    [copy] = tmp_path.glob("piton-before-migration-*")
    assert (list_guild_ids(copy), list_guild_ids(tmp_path / "piton.db")) == ([7], [])


def test_a_migration_that_fails_changes_nothing(tmp_path, open_with_migration):
    with pytest.raises(StorageError, match="no such table"):
        open_with_migration("DELETE FROM servers; DELETE FROM nowhere")
    assert list_guild_ids(tmp_path / "piton.db") == [7]


async def test_backup_of_a_service_database_uses_the_database_option(environment):
    with closing(open_database(environment.directory / "service.db")) as db:
        db.execute("INSERT INTO servers VALUES (7, NULL)")
    assert "--database" in await environment.run_expecting_failure("backup")
    async with environment.create_process("backup", "--database", "service.db", "copy.db") as backup:
        assert await backup.wait_for_exit() == 0, backup.log
    assert list_guild_ids(environment.directory / "copy.db") == [7]
