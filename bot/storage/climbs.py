"""Climbs, as chains of steps. Each step stores its events and the resulting state.

The steps are both the log and the undo stack. An undo is a step too: it has no state of its own, and moves the climb's
`head` back to the parent of the step that it reverts. `current_states` repeats the head's state as plain JSON, so that
loading a climb takes one query.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from bot.storage.database import ensure_transaction, relax_sync
from bot.storage.encoding import compress, decompress, encode_json
from bot.storage.fragments import FragmentStore
from bot.storage.personal_data import collect_user_ids
from rules.engine import StepResult
from rules.errors import UserError
from rules.events import Event, RoundClosed, Undone
from rules.state import Climb

MAX_STEPS_PER_CLIMB = 10_000  # the step that ends a climb is exempt
STATE_DECODER = msgspec.json.Decoder(Climb)
EVENTS_DECODER = msgspec.json.Decoder(tuple[Event, ...])

StepRow = tuple[int, int, bytes]  # a `StepRecord` whose events are still compressed


class ClimbRecord(NamedTuple):
    """A climb's current state and its row of `climbs`, whose columns have the names of these fields."""

    id: int
    channel_id: int
    revision: int  # increases with every step, an undo included
    head: int  # the revision whose state is current
    min_valid_revision: int  # the last revision to close a round or undo a step: older Next round buttons are stale
    updated_at: int
    message_id: int | None  # the live card's message
    card_first_revision: int  # the first revision that the live card announces
    published_revision: int  # the last revision that reached the channel
    climb: Climb


class StepRecord(NamedTuple):
    revision: int
    round: int  # the round that was open when the step began
    events: tuple[Event, ...]


_SELECT_CLIMBS = f"""
    SELECT {", ".join(ClimbRecord._fields[:-1])}, state FROM climbs JOIN current_states ON climb_id = id
"""


@lru_cache(maxsize=64)
def _decode_current_state(state: str) -> Climb:
    """Decode `state`. One action loads it several times, and a shared instance also shares its cached properties."""
    return STATE_DECODER.decode(state)


def decode_steps(rows: Iterable[StepRow]) -> list[StepRecord]:
    return [
        StepRecord(revision, round_number, EVENTS_DECODER.decode(decompress(events)))
        for revision, round_number, events in rows
    ]


class ClimbRepository:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.inserted_step_count = 0  # through this instance, including steps that were rolled back

    def find_latest(self, channel_id: int) -> ClimbRecord | None:
        return next(iter(self.list_recent(channel_id, 1)), None)

    def list_recent(self, channel_id: int, max_count: int) -> list[ClimbRecord]:
        return self._select_climbs("WHERE channel_id = ? ORDER BY id DESC LIMIT ?", channel_id, max_count)

    def find_by_id(self, channel_id: int, climb_id: int) -> ClimbRecord | None:
        return next(iter(self._select_climbs("WHERE id = ? AND channel_id = ?", climb_id, channel_id)), None)

    def get_by_id(self, climb_id: int) -> ClimbRecord | None:
        """Return the climb `climb_id` from any channel, or None if it has been erased."""
        return next(iter(self._select_climbs("WHERE id = ?", climb_id)), None)

    def list_running(self, scope_id: int) -> list[ClimbRecord]:
        """Return the climbs in `scope_id` that have not ended. Only a channel's latest climb can be running."""
        latest_ids = "SELECT max(id) FROM climbs WHERE scope_id = ? GROUP BY channel_id"
        return self._select_climbs(f"WHERE id IN ({latest_ids}) AND NOT ended", scope_id)

    def _select_climbs(self, where_clause: str, *parameters: int) -> list[ClimbRecord]:
        rows = self._db.execute(_SELECT_CLIMBS + where_clause, parameters)
        return [ClimbRecord._make((*columns, _decode_current_state(state))) for *columns, state in rows]

    def resolve_request_crc(self, climb_id: int, crc: int) -> int:
        """Return the current CRC of the consent request that a button of the climb `climb_id` identifies by `crc`."""
        sql = "SELECT current_crc FROM request_crcs WHERE climb_id = ? AND crc = ?"
        row = self._db.execute(sql, (climb_id, crc)).fetchone()
        return row[0] if row else crc

    def list_step_rows(self, climb_id: int, first_revision: int, last_revision: int) -> list[StepRow]:
        sql = "SELECT revision, round, events FROM steps WHERE climb_id = ? AND revision BETWEEN ? AND ? ORDER BY 1"
        return self._db.execute(sql, (climb_id, first_revision, last_revision)).fetchall()

    def list_steps(self, record: ClimbRecord, since: int = 1) -> list[StepRecord]:
        # The writer may have committed later steps since `record` was loaded.
        return decode_steps(self.list_step_rows(record.id, since, record.revision))

    def create(self, scope_id: int, channel_id: int, first_step: StepResult, now: int) -> ClimbRecord:
        with ensure_transaction(self._db):
            sql = "INSERT INTO climbs (scope_id, channel_id) VALUES (?, ?)"
            empty_record = ClimbRecord(
                id=self._db.execute(sql, (scope_id, channel_id)).lastrowid or 0,
                channel_id=channel_id,
                revision=0,
                head=0,
                min_valid_revision=0,
                updated_at=now,
                message_id=None,
                card_first_revision=1,
                published_revision=0,
                climb=Climb(first_step.climb.route),
            )
            return self.append_step(empty_record, first_step, now)

    def append_step(self, record: ClimbRecord, step: StepResult, now: int) -> ClimbRecord:
        revision = record.revision + 1
        closes_round = any(isinstance(event, RoundClosed) for event in step.events)
        updated = record._replace(
            revision=revision,
            head=revision,
            min_valid_revision=revision if closes_round else record.min_valid_revision,
            updated_at=now,
            climb=step.climb,
        )
        with ensure_transaction(self._db):
            state = FragmentStore(self._db, record.id).pack(msgspec.to_builtins(step.climb))
            self._insert_step(updated, record.head, record.climb.rounds + 1, step.events, state)
            sql = "INSERT OR IGNORE INTO participants (user_id, climb_id) VALUES (?, ?)"
            for user_id in collect_user_ids(step.climb) - collect_user_ids(record.climb):
                self._db.execute(sql, (user_id, record.id))
        return updated

    def undo_step(self, record: ClimbRecord, now: int) -> ClimbRecord | None:
        """Revert the head step of `record` and return the result, or None if the head is the first step."""
        sql = """
            SELECT undone.parent, undone.events, restored.state FROM steps AS undone
            JOIN steps AS restored ON restored.climb_id = undone.climb_id AND restored.revision = undone.parent
            WHERE undone.climb_id = ? AND undone.revision = ?
        """
        if not (row := self._db.execute(sql, (record.id, record.head)).fetchone()):
            return None
        parent, events, state = row
        revision = record.revision + 1
        climb = STATE_DECODER.decode(FragmentStore(self._db, record.id).unpack(state))
        updated = record._replace(
            revision=revision, head=parent, min_valid_revision=revision, updated_at=now, climb=climb
        )
        undone = Undone(EVENTS_DECODER.decode(decompress(events)))
        with ensure_transaction(self._db):
            self._insert_step(updated, record.head, climb.rounds + 1, (undone,), None)
        return updated

    def _insert_step(
        self, record: ClimbRecord, parent: int, round_number: int, events: tuple[Event, ...], state: bytes | None
    ) -> None:
        """Store the step that produced `record`. Raise `UserError` if it exceeds `MAX_STEPS_PER_CLIMB`."""
        if record.revision > MAX_STEPS_PER_CLIMB and not record.climb.ended:
            raise UserError(
                f"This climb has reached its limit of {MAX_STEPS_PER_CLIMB:,} actions, and its log is kept. "
                "End it with /climb end, and begin another with /climb start."
            )
        self.inserted_step_count += 1
        # The primary key rejects a second step with the same revision.
        self._db.execute(
            "INSERT INTO steps (climb_id, revision, parent, round, events, state) VALUES (?, ?, ?, ?, ?, ?)",
            (record.id, record.revision, parent, round_number, compress(msgspec.json.encode(events)), state),
        )
        sql = """
            UPDATE climbs
            SET revision = :revision, head = :head, min_valid_revision = :min_valid_revision, updated_at = :updated_at
            WHERE id = :id
        """
        self._db.execute(sql, record._asdict())
        self.save_current_state(record.id, record.climb)

    def save_current_state(self, climb_id: int, climb: Climb) -> None:
        """Store `climb`, which must be the state of the head step of `climb_id`."""
        sql = """
            INSERT INTO current_states (climb_id, ended, state) VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET ended = excluded.ended, state = excluded.state
        """
        self._db.execute(sql, (climb_id, climb.ended, encode_json(climb)))

    def mark_published(self, climb_id: int, revision: int, message_id: int | None, card_first_revision: int) -> None:
        """Record that the channel shows `revision`. Skip the fsync: a power cut only repeats an announcement."""
        sql = "UPDATE climbs SET message_id = ?, card_first_revision = ?, published_revision = ? WHERE id = ?"
        with relax_sync(self._db):
            self._db.execute(sql, (message_id, card_first_revision, revision, climb_id))
