"""Queries that select climbs by the contents of their current state."""

from sqlite_utils import Database

from bot.storage.climbs import MAX_STEPS_PER_CLIMB

# Running `auto` climbs whose last step is at least `auto_hours` old, except those at the step limit and those in guilds
# that have removed the bot.
_SELECT_OVERDUE_IDS = f"""
    SELECT id FROM climbs JOIN current_states ON climb_id = id
    WHERE NOT ended AND json_extract(state, '$.auto') AND json_extract(state, '$.auto_hours')
    AND updated_at + 3600 * json_extract(state, '$.auto_hours') <= ? AND revision < {MAX_STEPS_PER_CLIMB}
    AND scope_id NOT IN (SELECT scope_id FROM servers WHERE removed_at)
"""


class ClimbQueries:
    def __init__(self, db: Database) -> None:
        self._db = db

    def find_last_party_climb_id(self, scope_id: int, excluded_id: int = 0) -> int | None:
        """Return the id of the newest climb in `scope_id`, other than `excluded_id`, that has a climber."""
        sql = """
            SELECT id FROM climbs JOIN current_states ON climb_id = id
            WHERE scope_id = ? AND id != ? AND json_array_length(state, '$.climbers') ORDER BY id DESC LIMIT 1
        """
        row = self._db.execute(sql, (scope_id, excluded_id)).fetchone()
        return row[0] if row else None

    def list_overdue_climb_ids(self, now: int) -> list[int]:
        return [climb_id for (climb_id,) in self._db.execute(_SELECT_OVERDUE_IDS, (now,))]

    def is_overdue(self, climb_id: int, now: int) -> bool:
        return self._db.execute(f"{_SELECT_OVERDUE_IDS} AND id = ?", (now, climb_id)).fetchone() is not None
