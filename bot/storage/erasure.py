"""Deleting a user's data on request, and a guild's once the bot has been removed from it.

A method that returns an iterator works in bounded batches, and yields wherever the caller may commit.
"""

from collections.abc import Collection, Iterator

from sqlite_utils import Database

from bot.storage.anonymizer import ClimbAnonymizer
from bot.storage.database import truncate_wal

RETENTION_SECONDS = 30 * 24 * 60 * 60
# A batch deletes whole climbs, until it reaches either limit.
MAX_DELETED_CLIMBS, MAX_DELETED_STEPS = 50, 1000
_SCOPED_TABLES = ("routes", "settings", "drafts", "active_climbers", "servers")


class ErasureRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def find_climb_id(self, user_id: int) -> int | None:
        """Return the id of any climb that holds data of `user_id`."""
        row = self._db.execute("SELECT climb_id FROM participants WHERE user_id = ? LIMIT 1", (user_id,)).fetchone()
        return row[0] if row else None

    def anonymize_climb(self, user_id: int, climb_id: int) -> Iterator[None]:
        return ClimbAnonymizer(self._db, user_id, climb_id).run_batches()

    def erase_direct_messages(self, user_id: int) -> Iterator[None]:
        while not self._erase_scope_batch(-user_id):
            yield

    def delete_owned_rows(self, user_id: int) -> None:
        for table, column in (("climbers", "owner_id"), ("routes", "author_id"), ("drafts", "user_id")):
            self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", (user_id,))
        # Other users' drafts that hold the id, in any field.
        sql = "DELETE FROM drafts WHERE instr(body, :id) AND :id IN (SELECT atom FROM json_tree(body))"
        self._db.execute(sql, {"id": user_id})
        self._request_compaction()

    def mark_present(self, guild_ids: Collection[int]) -> None:
        sql = "INSERT INTO servers (scope_id) VALUES (?) ON CONFLICT DO UPDATE SET removed_at = NULL WHERE removed_at"
        with self._db.atomic():
            self._db.conn.executemany(sql, ((guild_id,) for guild_id in guild_ids))

    def clear_removal(self, guild_id: int) -> None:
        """Mark `guild_id` as present if it is marked as removed. Unlike `mark_present`, this adds no row."""
        self._db.execute("UPDATE servers SET removed_at = NULL WHERE scope_id = ? AND removed_at", (guild_id,))

    def mark_removed(self, guild_ids: Collection[int], now: int) -> None:
        sql = """
            INSERT INTO servers (scope_id, removed_at) VALUES (?, ?)
            ON CONFLICT DO UPDATE SET removed_at = coalesce(removed_at, excluded.removed_at)
        """
        with self._db.atomic():
            self._db.conn.executemany(sql, ((guild_id, now) for guild_id in guild_ids))

    def list_server_ids(self) -> set[int]:
        return {guild_id for (guild_id,) in self._db.execute("SELECT scope_id FROM servers")}

    def erase_departed(self, now: int) -> Iterator[None]:
        """Erase each guild that removed the bot at least `RETENTION_SECONDS` before `now`, unless it has returned."""
        sql = "SELECT scope_id FROM servers WHERE removed_at <= ? LIMIT 1"
        while row := self._db.execute(sql, (now - RETENTION_SECONDS,)).fetchone():
            self._erase_scope_batch(row[0])
            self._request_compaction()
            yield

    def is_compaction_pending(self) -> bool:
        return self._db.execute("SELECT 1 FROM pending_compaction").fetchone() is not None

    def compact_database(self) -> None:
        """Rewrite the file and empty the write-ahead log. This stays pending if another program is reading them.

        `secure_delete` is not enough: a page that was split or merged keeps copies of rows in its unused space.
        """
        if truncate_wal(self._db):  # first, or each failed attempt would add a copy of the database to the log
            self._db.execute("VACUUM")
            if truncate_wal(self._db):
                self._db.execute("DELETE FROM pending_compaction")

    def _request_compaction(self) -> None:
        self._db.execute("INSERT OR IGNORE INTO pending_compaction (id) VALUES (1)")

    def _erase_scope_batch(self, scope_id: int) -> bool:
        """Delete the oldest climbs of `scope_id`, or its other rows if it has none. Return whether it is all erased."""
        sql = "SELECT id, revision FROM climbs WHERE scope_id = ? ORDER BY id LIMIT ?"
        climb_rows = self._db.execute(sql, (scope_id, MAX_DELETED_CLIMBS)).fetchall()
        deleted_step_count = 0
        for climb_id, step_count in climb_rows:
            self._db.execute("DELETE FROM climbs WHERE id = ?", (climb_id,))
            deleted_step_count += step_count
            if deleted_step_count >= MAX_DELETED_STEPS:
                break
        if not climb_rows:
            for table in _SCOPED_TABLES:
                self._db.execute(f"DELETE FROM {table} WHERE scope_id = ?", (scope_id,))
        return not climb_rows
