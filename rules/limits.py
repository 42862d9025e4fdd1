"""The limits on users' input. Those of dice notation are in `rules.notation.limits`."""

from collections.abc import Mapping

from rules.errors import UserError

MAX_ROUTE_FEET = 5_000
MAX_PITCHES = 50
MAX_CLIMBERS_PER_CLIMB = 12
MAX_CLIMBERS_PER_USER = 50
MAX_ROUTES_PER_SERVER = 200
MAX_NAME_LENGTH = 32
MAX_NOTE_LENGTH = 300
MAX_FILE_BYTES = 5_000_000
MAX_DICE_PER_ROLL = 10_000
MAX_ROUNDS_PER_STEP = 20
MAX_ROUNDS_PER_RUN = 200
MAX_HAZARDS_PER_PITCH = 5
MAX_QUEUED_ACTIONS = 24

# The lowest and highest value of each number, by the key that files and commands use.
RANGES = {
    "height": (1, MAX_ROUTE_FEET),
    "feet": (0, MAX_ROUTE_FEET),
    "drop": (0, MAX_ROUTE_FEET),
    "dc": (0, 40),
    "gap": (5, 100),
    "piton_every": (0, MAX_ROUTE_FEET),
    "level": (1, 36),
    "str": (1, 30),
    "dex": (1, 30),
    "con": (1, 30),
    "hp": (1, 999),
    "wounds": (0, 999),
    "exhaustion": (0, 6),
    "pitons": (0, 999),
    "pitons_used": (0, 999),
    "load": (0, 3),
    "weight": (1, 5_000),
    "ranks": (0, 50),
    "climb_walls": (0, 200),
    "speed": (5, 200),
    "climb_speed": (5, 200),
    "check_bonus": (-20, 20),
    "save_bonus": (-20, 20),
    "bonus": (-100, 100),
    "bonus dice": (1, 10),
    "bonus die": (2, 20),
    "chance": (1, 100),
    "damage die": (1, 100),
    "hazard dice": (0, 100),
    "hours": (0, 24 * 14),
    "rounds": (1, MAX_ROUNDS_PER_STEP),
}


def validate_range(key: str, value: float, ranges: Mapping[str, tuple[int, int]] = RANGES) -> None:
    """Raise `UserError` unless `value` is within `ranges[key]`."""
    low, high = ranges[key]
    if not low <= value <= high:
        raise UserError(f"{key} must be from {low:,} to {high:,}, not {value:,}.")


def validate_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(f"A file is at most {MAX_FILE_BYTES / 1e6:g} MB, and this has {size:,} bytes.")
