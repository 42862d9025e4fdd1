"""The migration from storage format 1 to format 2. It runs in the caller's transaction, one row at a time."""

import logging
import zlib
from functools import lru_cache, partial

from msgspec.json import decode, encode
from sqlite_utils import Database

from bot.storage.encoding import compress, encode_json
from bot.storage.format_1 import DRAFT_KIND_RENAMES, convert_value
from bot.storage.fragments import FragmentStore

logger = logging.getLogger(__name__)

PROGRESS_INTERVAL_STEPS = 20_000
_COLUMN_RENAMES = {
    "climbers": {"owner": "owner_id"},
    "active_climbers": {"owner": "owner_id", "place": "scope_id", "climber": "climber_id"},
    "climbs": {
        "place": "scope_id",
        "channel": "channel_id",
        "epoch": "min_valid_revision",
        "touched": "updated_at",
        "card": "message_id",
        "card_from": "card_first_revision",
        "shown": "published_revision",
    },
    "participants": {"user": "user_id", "climb": "climb_id"},
    "kept_losses": {"climb": "climb_id", "climber": "climber_id"},
    "routes": {"place": "scope_id", "author": "author_id"},
    "drafts": {"user": "user_id", "place": "scope_id"},
    "settings": {"place": "scope_id"},
    "servers": {"place": "scope_id", "removed": "removed_at"},
    "synced_commands": {"application": "application_id"},
}
_SCHEMA_CHANGES = """
    DROP INDEX climbs_by_place;
    CREATE INDEX climbs_by_scope ON climbs (scope_id);
    DROP INDEX routes_by_place;
    CREATE INDEX routes_by_scope ON routes (scope_id);

    ALTER TABLE steps RENAME TO format_1_steps;
    CREATE TABLE steps (
        climb_id INTEGER NOT NULL REFERENCES climbs ON DELETE CASCADE, revision INTEGER NOT NULL,
        parent INTEGER NOT NULL, round INTEGER NOT NULL, events BLOB NOT NULL, state BLOB,
        PRIMARY KEY (climb_id, revision)
    ) STRICT;

    CREATE TABLE fragments (
        id INTEGER PRIMARY KEY, climb_id INTEGER NOT NULL REFERENCES climbs ON DELETE CASCADE,
        digest BLOB NOT NULL, body BLOB NOT NULL,
        UNIQUE (climb_id, digest)
    ) STRICT;

    CREATE TABLE current_states (
        climb_id INTEGER PRIMARY KEY REFERENCES climbs ON DELETE CASCADE, ended INTEGER NOT NULL, state TEXT NOT NULL
    ) STRICT;

    CREATE TABLE request_crcs (
        climb_id INTEGER NOT NULL REFERENCES climbs ON DELETE CASCADE,
        crc INTEGER NOT NULL, current_crc INTEGER NOT NULL,
        PRIMARY KEY (climb_id, crc)
    ) STRICT;

    CREATE TABLE pending_compaction (id INTEGER PRIMARY KEY) STRICT
"""
_DOCUMENT_CONVERSIONS = """
    UPDATE climbers SET profile = convert_json(profile, 'profile');
    UPDATE routes SET scene = convert_json(scene, 'scene');
    UPDATE settings SET body = convert_json(body, 'settings');
    UPDATE drafts SET body = convert_json(body, kind)
"""


def migrate_to_format_2(db: Database) -> None:
    for table, renames in _COLUMN_RENAMES.items():
        for old_name, new_name in renames.items():
            db.execute(f"ALTER TABLE {table} RENAME COLUMN {old_name} TO {new_name}")
    db.conn.create_function("convert_json", 2, lambda text, holder: encode_json(convert_value(decode(text), holder)))
    for statement in f"{_SCHEMA_CHANGES};{_DOCUMENT_CONVERSIONS}".split(";"):
        db.execute(statement)
    db.conn.executemany("UPDATE drafts SET kind = ?2 WHERE kind = ?1", DRAFT_KIND_RENAMES.items())
    _convert_steps(db)
    db.execute("DROP TABLE format_1_steps")


def _convert_steps(db: Database) -> None:
    (step_count,) = db.execute("SELECT count(*) FROM format_1_steps").fetchone()
    get_fragment_store = lru_cache(maxsize=1)(partial(FragmentStore, db))
    sql = """
        SELECT climb, step.revision, parent, round, events, state, step.revision = head
        FROM format_1_steps AS step CROSS JOIN climbs ON id = climb ORDER BY climb, step.revision
    """
    for index, (climb_id, revision, parent, round_number, events, state, is_head) in enumerate(db.execute(sql)):
        if index % PROGRESS_INTERVAL_STEPS == 0:
            logger.info("Migrating the database to format 2: %d of %d steps converted", index, step_count)
        packed_state = None
        if state:
            old_state = decode(state)
            new_state = convert_value(old_state, "state")
            packed_state = get_fragment_store(climb_id).pack(new_state)
            # An Answer button holds the CRC of its request's JSON. An undo can restore the requests of any step.
            for request in old_state.get("asks", ()):
                db.execute(
                    "INSERT OR IGNORE INTO request_crcs (climb_id, crc, current_crc) VALUES (?, ?, ?)",
                    (climb_id, zlib.crc32(encode(request)), zlib.crc32(encode(convert_value(request)))),
                )
            if is_head:
                db.execute(
                    "INSERT INTO current_states (climb_id, ended, state) VALUES (?, ?, ?)",
                    (climb_id, old_state.get("ended", False), encode_json(new_state)),
                )
        db.execute(
            "INSERT INTO steps (climb_id, revision, parent, round, events, state) VALUES (?, ?, ?, ?, ?, ?)",
            (climb_id, revision, parent, round_number, compress(encode(convert_value(decode(events)))), packed_state),
        )
    if step_count:
        logger.info("Converted all %d steps. Deleting the old ones and compacting the file", step_count)
