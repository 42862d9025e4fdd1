"""How a request names its climb, and the rule for stale components."""

import zlib
from typing import NamedTuple

import msgspec

from bot.storage.climbs import ClimbRecord
from rules.state import Climb, Climber, Suspension


class ClimbReference(NamedTuple):
    """The climb that a component was built for, and the round or step that it acts on. A slash command sets no field.

    A component is stale once that round or step is no longer the current one, so a double click acts only once.
    """

    climb_id: int | None = None
    round_number: int | None = None  # a round, by its number
    round_revision: int | None = None  # a round, by any of its revisions since the last undo
    step_revision: int | None = None  # a step

    def is_stale(self, record: ClimbRecord) -> bool:
        is_open = not record.climb.ended
        references_and_current_values = (
            (self.round_number, [record.climb.rounds + 1] if is_open else []),
            (self.round_revision, range(record.min_valid_revision, record.revision + 1) if is_open else []),
            (self.step_revision, [record.revision]),
        )
        return any(value is not None and value not in current for value, current in references_and_current_values)


LATEST_CLIMB = ClimbReference()


class StaleComponentError(Exception):
    """A stale component was used. `record` is the current climb, and `seen_revision` the component's, or 0."""

    def __init__(self, record: ClimbRecord, seen_revision: int = 0) -> None:
        super().__init__(f"Stale component for climb {record.id} at revision {record.revision}")
        self.record, self.seen_revision = record, seen_revision


def calculate_crc(value: object) -> int:
    """Return the CRC-32 of the JSON of `value`, which identifies it in a `custom_id`."""
    return zlib.crc32(msgspec.json.encode(value))


def calculate_prompt_crc(suspension: Suspension) -> int:
    """Return the CRC that identifies the open prompt of `suspension`. Queued actions do not change it."""
    return calculate_crc((suspension.prompt, suspension.answers, suspension.dice_history))


def find_climber_by_crc(climb: Climb, name_crc: int) -> Climber | None:
    return next((climber for climber in climb.climbers if calculate_crc(climber.name) == name_crc), None)
