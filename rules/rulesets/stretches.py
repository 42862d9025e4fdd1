"""The procedure in which one passed check covers a stretch of the pitch, and a fall is from its middle."""

from collections.abc import Callable

from rules.attempts import AttemptContext, AttemptResult, Check
from rules.base import replace
from rules.options import CheckFrequency

STRETCH_FEET = 100


def get_stretch(attempt: AttemptContext, frequency: CheckFrequency, along: int) -> range:
    """Return the stretch that holds the point `along` feet into the pitch, where checks are not by the round."""
    span = STRETCH_FEET if frequency == "100ft" else attempt.pitch.height
    start = along - along % span
    return range(start, min(start + span, attempt.pitch.height))


def climb_stretches(
    attempt: AttemptContext,
    frequency: CheckFrequency,
    feet: int,
    roll_check: Callable[[AttemptContext], Check],
    *,
    fall_margin: int = 1,
    balks: bool = False,
) -> AttemptResult:
    """Move `feet`, calling `roll_check` for each stretch that no passed check covers yet.

    A miss by less than `fall_margin` loses the round. If `balks`, a failure at the start of the pitch is no fall.
    """
    along, checked_distance = attempt.along, attempt.condition.checked_distance
    checks: tuple[Check, ...] = ()
    # A fast climber can enter a new stretch mid-round, so a round may need more than one check.
    while (start := max(along, checked_distance)) < along + feet:
        checks += (roll_check(attempt.spend_effects(is_climbing_roll=True) if checks else attempt),)
        stretch = range(along, along + feet) if frequency == "round" else get_stretch(attempt, frequency, start)
        if checks[-1].passed:
            checked_distance = stretch.stop
        elif -checks[-1].margin < fall_margin:
            feet = 0
        elif balks and start == 0:
            return AttemptResult("balked", 0, attempt.condition, checks)
        else:
            return AttemptResult("fell", max((stretch.start + stretch.stop) // 2 - along, 0), attempt.condition, checks)
    condition = replace(attempt.condition, checked_distance=0 if frequency == "round" else checked_distance)
    return AttemptResult("moved", feet, condition, checks)
