"""Limits on a roll's evaluation time and output length."""

from rules.errors import UserError
from rules.limits import MAX_DICE_PER_ROLL

MAX_LENGTH = 200
MAX_NESTING_DEPTH = 10
MAX_OPERATORS = 8
MAX_REPEATS = 50
MAX_NUMBER = 1_000_000
MAX_TOTAL = 1_000_000_000_000


def validate_dice_count(count: int) -> None:
    if count > MAX_DICE_PER_ROLL:
        raise UserError(
            f"That takes more than {MAX_DICE_PER_ROLL:,} dice, counting repeats, rerolls and explosions. Roll fewer."
        )
