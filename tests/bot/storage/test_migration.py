"""The migration from format 1. `tests/compatibility` checks what users see afterwards."""

import logging
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import msgspec
import pytest

from bot.storage.climbs import EVENTS_DECODER, STATE_DECODER, ClimbRepository
from bot.storage.database import StorageError, open_database
from bot.storage.encoding import decompress
from bot.storage.format_1 import convert_value
from bot.storage.fragments import FragmentStore
from rules.obstacles import Obstacle
from tests.support.stored_data import extract_fixture

# Every wording of release 0.1.0.
REASONS = [
    "needs Dexterity 15 for this wall and has 9",
    "needs Dexterity 20 for this wall and has 16 (14 + 2 for Athletics)",
    "needs Dexterity 25 for this wall and has 21 (15 + 6 for Acrobatics)",
    "would gain no ground here even on a 20",
    "finds no hold on a smooth wall",
    "needs 25 on a Climb check and can roll -3 at best",
    "would need 0 or less on a d6",
    "would need -2 or less on a d6",
    "has a 0% chance on this wall",
    "can gain no ground on a wall so smooth and slippery",
    "cannot climb in plate armour",
    "is no thief, and only thieves climb sheer walls",
    "is no thief, and this edition has no climbing rule for anyone else",
    "failed the check for this pitch and may not try it again",
    "is below the foot of the route",
    "is too exhausted to move",
    "is roped to someone who cannot move",
]
REMEDIES = [
    "another try from the GM",
    "a fixed rope",
    "a fixed rope (DC 0)",
    "a fixed rope (DC 10)",
    "less armour",
    "a lighter load",
    "a haul from above",
    "a haul from the far side",
    "being hauled off",
    "being lowered",
    "spikes from the pack",
    "untying",
]
# Kills its own process at the progress message for step 100. The small cache makes SQLite write uncommitted pages.
KILLED_MIGRATION_SCRIPT = """
import logging, os, pathlib, signal, sys
from bot.storage import database, format_2_migration

def connect(path, connect=database._connect):
    connection = connect(path)
    connection.execute("PRAGMA cache_size = 1")
    return connection

database._connect = connect
format_2_migration.PROGRESS_INTERVAL_STEPS = 100
format_2_migration.logger.setLevel(logging.INFO)
format_2_migration.logger.addFilter(lambda record: record.args[0] == 100 and os.kill(os.getpid(), signal.SIGKILL))
database.open_database(pathlib.Path(sys.argv[1]))
"""


def dump_database(path):
    with closing(sqlite3.connect(path)) as connection:
        return [statement for statement in connection.iterdump() if "_sqlite_migrations" not in statement]


def convert_obstacle(**old_fields):
    return msgspec.convert(convert_value({"obstacle": old_fields})["obstacle"], Obstacle)


@pytest.mark.parametrize("reason", REASONS)
def test_obstacle_reason_reads_as_before(reason):
    assert convert_obstacle(reason=reason).format_reason() == reason


@pytest.mark.parametrize("remedy", REMEDIES)
def test_obstacle_remedy_reads_as_before(remedy):
    assert convert_obstacle(reason=REASONS[0], remedies=[remedy]).format_remedies() == remedy


def test_modal_field_ids_are_not_renamed():
    values = {"other": ["x"], "type": ["y"]}
    assert convert_value({"answers": values}, "Rejected") == {"values": values}


@pytest.mark.parametrize("fixture_name", ["0.1.0", "0.1.0-open"])
def test_every_migrated_field_is_known_to_its_struct(tmp_path, fixture_name):
    """A decoder ignores unknown fields, so a missing rename would otherwise lose data silently."""
    with closing(open_database(extract_fixture(fixture_name, tmp_path))) as db:
        documents = []
        for climb_id, events, state in db.execute("SELECT climb_id, events, state FROM steps").fetchall():
            documents.append((EVENTS_DECODER, decompress(events)))
            if state:
                documents.append((STATE_DECODER, FragmentStore(db, climb_id).unpack(state)))
    assert documents
    for decoder, document in documents:
        assert msgspec.json.decode(msgspec.json.encode(decoder.decode(document))) == msgspec.json.decode(document)


def test_migration_backs_up_logs_and_keeps_every_step(tmp_path, caplog):
    path = extract_fixture("0.1.0", tmp_path)
    original_dump, original_size = dump_database(path), path.stat().st_size
    with closing(sqlite3.connect(path)) as connection:
        expected_steps = connection.execute("SELECT climb, revision, parent, round FROM steps ORDER BY 1, 2").fetchall()
    with caplog.at_level(logging.INFO), closing(open_database(path)) as db:
        sql = "SELECT climb_id, revision, parent, round FROM steps ORDER BY 1, 2"
        assert db.execute(sql).fetchall() == expected_steps
        assert all(ClimbRepository(db).get_by_id(climb_id) for climb_id, *_ in expected_steps)
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        assert path.stat().st_size < original_size
    [backup_path] = tmp_path.glob("piton-before-migration-*.db")
    assert dump_database(backup_path) == original_dump
    assert f"0 of {len(expected_steps)} steps" in caplog.text


def test_an_unknown_obstacle_stops_the_migration_and_changes_nothing(tmp_path):
    path = extract_fixture("0.1.0-open", tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE steps SET state = replace(state, 'needs Dexterity', 'needs luck')")
    original_dump = dump_database(path)
    with pytest.raises(StorageError, match="unknown wording 'needs luck"):
        open_database(path)
    assert dump_database(path) == original_dump


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")
def test_a_killed_migration_changes_nothing_and_succeeds_on_restart(tmp_path, tmp_path_factory):
    path = extract_fixture("0.1.0", tmp_path)
    original_dump = dump_database(path)
    process = subprocess.run([sys.executable, "-c", KILLED_MIGRATION_SCRIPT, path], check=False, timeout=60)
    assert process.returncode == -signal.SIGKILL
    assert path.with_name("piton.db-wal").stat().st_size > 0
    assert dump_database(path) == original_dump

    uninterrupted_path = extract_fixture("0.1.0", tmp_path_factory.mktemp("uninterrupted"))
    for each_path in (path, uninterrupted_path):
        open_database(each_path).close()
    assert dump_database(path) == dump_database(uninterrupted_path)
