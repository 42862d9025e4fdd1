"""An unusable database produces a clear error and is not modified."""

import os
import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest

from bot.storage.database import open_database
from tests.support.fake_discord.models import wait_until
from tests.system.environment import slow_test

# Root bypasses file permissions unless it drops its capabilities.
DROP_CAPABILITIES_PREFIX = ("setpriv", "--inh-caps=-all", "--bounding-set=-all") if os.geteuid() == 0 else ()


def get_wal_size(environment):
    """Return the size of the write-ahead log. With this file size limit, no further step can be saved."""
    return environment.database.with_name("piton.db-wal").stat().st_size


def connect(database):
    return closing(sqlite3.connect(database, isolation_level=None))


def execute(database, sql):
    with connect(database) as connection:
        return connection.execute(sql).fetchall()


@contextmanager
def lock_database(environment):
    with connect(environment.database) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def simulate_full_disk(environment):
    original_limits = resource.prlimit(environment.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(environment.bot.pid, resource.RLIMIT_FSIZE, (get_wal_size(environment), original_limits[1]))
    yield
    resource.prlimit(environment.bot.pid, resource.RLIMIT_FSIZE, original_limits)


def corrupt_header(database):
    database.write_bytes(b"Dear diary" + database.read_bytes()[10:])


def truncate_database(database):
    os.truncate(database, database.stat().st_size // 2)


def corrupt_steps_table(database):
    [(page, size)] = execute(
        database, "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'steps'"
    )
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def add_unknown_migration(database):
    execute(database, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('piton', 'from_the_future')")


def replace_with_foreign_database(database):
    database.unlink()
    execute(database, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("cause_fault", "expected_text"),
    [
        (corrupt_header, "damaged"),
        pytest.param(truncate_database, "damaged", marks=slow_test),
        (corrupt_steps_table, "damaged"),
        (add_unknown_migration, "newer Piton"),
        (replace_with_foreign_database, "another program's"),
        pytest.param(lambda database: database.chmod(0o400), "read-only", id="read-only file"),
        pytest.param(lambda database: database.parent.chmod(0o500), "Cannot write", id="read-only directory"),
    ],
)
async def test_an_unusable_database_is_reported_and_not_modified(environment, cause_fault, expected_text):
    database = environment.directory / "data" / "piton.db"
    open_database(database).close()
    cause_fault(database)
    before = database.read_bytes()
    output = await environment.run_expecting_failure(prefix=DROP_CAPABILITIES_PREFIX, PITON_DATABASE=str(database))
    assert expected_text in output and database.read_bytes() == before


async def test_a_locked_database_aborts_startup(environment):
    open_database(environment.database).close()
    with lock_database(environment):
        assert "locked" in await environment.run_expecting_failure()
    assert environment.passes_integrity_check()


async def test_a_full_disk_aborts_startup_before_any_login(environment):
    with closing(open_database(environment.database)):
        assert "disk is full" in await environment.run_expecting_failure(
            prefix=("prlimit", f"--fsize={get_wal_size(environment)}")
        )
    assert environment.passes_integrity_check() and not environment.discord.requests["login"]


@pytest.mark.parametrize(
    ("storage_fault", "expected_text"), [(lock_database, "locked"), (simulate_full_disk, "disk is full")]
)
async def test_a_step_that_cannot_be_saved_is_not_announced_and_can_be_retried(
    environment, storage_fault, expected_text
):
    async with environment.run_bot() as bot:
        party = await environment.start_climb()
        with storage_fault(environment):
            reply = await party.click_next_round().wait_for_reply()
            await wait_until(lambda: bot.log.count(" ERROR ") == 1)
        assert reply.ephemeral and "not saved" in reply.text and expected_text in reply.text
        assert (party.record.climb.rounds, party.count_announcements(1)) == (0, 0)
        await party.play_round()
        assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 1)
        assert environment.passes_integrity_check() and "Traceback" not in bot.log, bot.log


@slow_test
async def test_a_database_made_read_only_under_a_running_bot_loses_nothing(environment):
    """Permissions are checked only on opening a file."""
    async with environment.run_bot(prefix=DROP_CAPABILITIES_PREFIX) as bot:
        party = await environment.start_climb()
        environment.database.chmod(0o400)
        await party.play_round()
        assert await bot.stop() == 0
    assert party.record.climb.rounds == 1 and environment.passes_integrity_check()


async def test_corruption_under_a_running_bot_is_reported_and_dice_still_roll(environment):
    async with environment.run_bot() as bot:
        party = await environment.start_climb()
        # A checkpoint from another connection invalidates the bot's page cache.
        assert execute(environment.database, "PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)]
        corrupt_steps_table(environment.database)
        before = environment.database.read_bytes()
        assert "damaged" in (await party.click_next_round().wait_for_reply()).text
        assert not (await party.gm.run_command("roll", dice="d20").wait_for_reply()).ephemeral
        assert await bot.stop() == 0
        assert environment.database.read_bytes() == before and "Traceback" not in bot.log
