"""Deduplication of a climb's states. A fragment is a JSON value that is stored once and referenced by its id."""

import re
from hashlib import blake2b
from typing import Any

import msgspec
from sqlite_utils import Database

from bot.storage.encoding import JSON_CONTAINERS, compress, decompress

# Keys, at any depth, whose objects are large and rarely change. They affect only the size of a step.
_FRAGMENT_KEYS = frozenset({"route", "pitches", "profile"})
# JSON escapes control characters, so no user's text can look like a reference.
_REFERENCE_FORMAT = b"\0%d\0"
_REFERENCE_PATTERN = re.compile(rb"\0(\d+)\0")


class FragmentStore:
    """The fragments of the climb `climb_id`. An instance caches ids, so it must not outlive a transaction."""

    def __init__(self, db: Database, climb_id: int) -> None:
        self._db, self._climb_id = db, climb_id
        self._ids_by_digest: dict[bytes, int] = {}
        self._json_by_id: dict[int, bytes] = {}

    def pack(self, state: dict[str, Any]) -> bytes:
        """Store the new fragments of the JSON object `state`, and return it compressed, with references to them."""
        return compress(msgspec.json.encode({key: self._insert_references(key, value) for key, value in state.items()}))

    def unpack(self, packed: bytes) -> bytes:
        """Return the JSON of `packed`, with each reference replaced by its fragment."""
        return _REFERENCE_PATTERN.sub(lambda match: self._load_fragment(int(match[1])), decompress(packed))

    def delete_unreferenced(self) -> None:
        """Delete the fragments that no step references, directly or through another fragment."""
        sql = "SELECT state FROM steps WHERE climb_id = ? AND state IS NOT NULL"
        states = self._db.execute(sql, (self._climb_id,))
        referenced_ids = {fragment_id for (state,) in states for fragment_id in _list_references(state)}
        # A fragment is stored after those that it references, so its id is the higher.
        sql = "SELECT id, body FROM fragments WHERE climb_id = ? ORDER BY id DESC"
        for fragment_id, body in self._db.execute(sql, (self._climb_id,)).fetchall():
            if fragment_id in referenced_ids:
                referenced_ids.update(_list_references(body))
            else:
                self._db.execute("DELETE FROM fragments WHERE id = ?", (fragment_id,))

    def _insert_references(self, key: str, value: Any) -> Any:
        if isinstance(value, dict):
            if key in _FRAGMENT_KEYS:
                return msgspec.Raw(_REFERENCE_FORMAT % self._save_fragment(value))
            return {
                child_key: self._insert_references(child_key, child) if type(child) in JSON_CONTAINERS else child
                for child_key, child in value.items()
            }
        return [self._insert_references(key, item) for item in value] if type(value) in JSON_CONTAINERS else value

    def _save_fragment(self, value: dict[str, Any]) -> int:
        digest = blake2b(msgspec.json.encode(value), digest_size=16).digest()
        if digest not in self._ids_by_digest:
            sql = "SELECT id FROM fragments WHERE climb_id = ? AND digest = ?"
            if not (row := self._db.execute(sql, (self._climb_id, digest)).fetchone()):
                sql = "INSERT INTO fragments (climb_id, digest, body) VALUES (?, ?, ?) RETURNING id"
                [row] = self._db.execute(sql, (self._climb_id, digest, self.pack(value)))
            self._ids_by_digest[digest] = row[0]
        return self._ids_by_digest[digest]

    def _load_fragment(self, fragment_id: int) -> bytes:
        if fragment_id not in self._json_by_id:
            (body,) = self._db.execute("SELECT body FROM fragments WHERE id = ?", (fragment_id,)).fetchone()
            self._json_by_id[fragment_id] = self.unpack(body)
        return self._json_by_id[fragment_id]


def _list_references(packed: bytes) -> list[int]:
    return [int(fragment_id) for fragment_id in _REFERENCE_PATTERN.findall(decompress(packed))]
