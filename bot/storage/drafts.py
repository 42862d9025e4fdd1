"""Incomplete requests that are too long for a `custom_id`: one of each kind for a user in a scope."""

from typing import TypeVar

import msgspec
from sqlite_utils import Database

from bot.storage.encoding import encode_json
from rules.errors import UserError

T = TypeVar("T")

# The stored `kind` of each draft class, by class name. A key changes with its class; a value never changes.
_KINDS = {"ClimbConfig": "climb-config", "RejectedModal": "rejected-modal", "RouteImport": "route-import"}


class DraftRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def save(self, user_id: int, scope_id: int, draft: object) -> int:
        """Store `draft`, replacing any other of its kind, and return its id."""
        sql = "REPLACE INTO drafts (user_id, scope_id, kind, body) VALUES (?, ?, ?, ?)"
        return self._db.execute(sql, (user_id, scope_id, _get_kind(type(draft)), encode_json(draft))).lastrowid or 0

    def load(self, user_id: int, scope_id: int, draft_id: int, draft_type: type[T]) -> T:
        """Return the draft `draft_id`. Raise `UserError` if `user_id` has no such `draft_type` in `scope_id`."""
        sql = "SELECT body FROM drafts WHERE id = ? AND user_id = ? AND scope_id = ? AND kind = ?"
        if not (row := self._db.execute(sql, (draft_id, user_id, scope_id, _get_kind(draft_type))).fetchone()):
            raise UserError("That request was used already, or replaced by a newer one. Run the command again.")
        return msgspec.json.decode(row[0], type=draft_type)

    def discard(self, user_id: int, scope_id: int, draft_type: type) -> None:
        sql = "DELETE FROM drafts WHERE user_id = ? AND scope_id = ? AND kind = ?"
        self._db.execute(sql, (user_id, scope_id, _get_kind(draft_type)))


def _get_kind(draft_type: type) -> str:
    return _KINDS[draft_type.__name__]
