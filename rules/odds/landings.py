"""What a landing does to one climber, for each length of fall and each hit point row."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules import damage
from rules.attempts import AttemptContext, sum_modifiers
from rules.base import replace
from rules.odds.damage_distribution import Probabilities, get_dice_distribution, get_dice_mean, get_odd_probability
from rules.odds.enumeration import enumerate_outcomes
from rules.odds.work_budget import charge_work
from rules.rulesets.base import Ruleset


class LandingTable(NamedTuple):
    """The outcomes of falls of one kind, caught or free. Each array's last index is the length in steps.

    `down` and `up` are kept apart, as are `dead` and `alive`, because 1 − p would round a small probability to 0.
    """

    down: Probabilities  # by hit point row
    up: Probabilities
    dead: Probabilities
    alive: Probabilities
    injured: Probabilities  # fatal injuries included
    mean_damage: Probabilities
    damage: Probabilities  # by amount; the last is that much or more


def get_max_damage(hp: int, max_hp: int) -> int:
    """Return an amount of damage past which more changes nothing for a climber with `hp` of `max_hp`."""
    return hp + max_hp + 1


def normalize_landing(ruleset: Ruleset, attempt: AttemptContext) -> AttemptContext:
    """Return `attempt` without its exhaustion if that cannot change a landing, so that more falls share a table."""
    rested = replace(attempt, condition=replace(attempt.condition, exhaustion=0))
    has_save = damage.get_fall_style(ruleset, attempt.options) == "injury"
    return attempt if has_save or ruleset.get_hp_ceiling(attempt) != ruleset.get_hp_ceiling(rested) else rested


@lru_cache(maxsize=64)
def _list_reduced_amounts(reduction: damage.FallReduction, total_count: int) -> NDArray[np.int_]:
    charge_work(total_count)
    return np.array([reduction.reduce_damage(total) for total in range(total_count)])


@lru_cache(maxsize=128)
def build_landing_table(
    ruleset: Ruleset, attempt: AttemptContext, hp: int, row_count: int, step_counts: range, *, caught: bool
) -> LandingTable:
    """Return the outcomes of falls of each of `step_counts` for the climber in `attempt`, who began with `hp`."""
    reduction, max_damage = damage.get_fall_reduction(ruleset, attempt), get_max_damage(hp, attempt.profile.hp)
    max_total = max_damage * reduction.divisor - sum_modifiers(reduction.modifiers)
    max_total += max_total % 2
    charge_work(150 + len(step_counts) * (12 + max_total / 30) + row_count * max_total / 30)
    amounts = _list_reduced_amounts(reduction, max_total + 2)
    # Beyond `max_total`, the amount is the total over the divisor, plus a remainder that depends only on its parity.
    remainders = amounts - np.arange(max_total + 2) / reduction.divisor
    amounts = amounts[:-1]

    totals = np.zeros((max_total + 1, len(step_counts)))
    harmless, fatal, injured, mean_damage = np.zeros((4, len(step_counts)))
    for index, step_count in enumerate(step_counts):
        feet = step_count * damage.STEP_FEET
        if not damage.is_fall_harmful(ruleset, attempt, feet):
            harmless[index] = 1
            continue
        dice = damage.get_fall_dice(ruleset, attempt.options, feet, caught=caught)
        distribution = get_dice_distribution(dice._replace(number=min(dice.number, max_total)), max_total)
        if dice.number:
            totals[:, index] = distribution
            odd_in_tail = get_odd_probability(dice) - distribution[1::2].sum() if reduction.divisor > 1 else 0
            mean_remainder = distribution @ remainders[:-1] + odd_in_tail * (remainders[-1] - remainders[-2])
            mean_damage[index] = max(get_dice_mean(dice) / reduction.divisor + mean_remainder, 0)
            continue
        for save, probability in enumerate_outcomes(
            partial(damage.roll_injury_save, ruleset, attempt, feet, caught=caught)
        ):
            injury = damage.get_injury(save)
            injured[index] += probability * bool(injury)
            (fatal if injury == damage.FATAL_INJURY else totals[0])[index] += probability

    rows = np.arange(row_count)[:, None]
    hp_before, was_dead = np.maximum(hp - rows, 0), rows > hp
    hp_at_impact = np.minimum(hp_before, ruleset.get_hp_ceiling(attempt))
    hp_after, is_killed = damage.apply_damage(ruleset, amounts, hp_at_impact, attempt.profile.hp)

    def sum_outcomes(if_harmful: NDArray[np.bool_], if_harmless: NDArray[np.bool_]) -> Probabilities:
        return np.asarray(if_harmful @ totals + if_harmless * harmless)

    by_amount = np.zeros((max_damage + 1, len(step_counts)))
    np.add.at(by_amount, np.minimum(amounts, max_damage), totals)
    by_amount[0] += harmless + fatal  # a fatal injury deals no damage
    return LandingTable(
        down=sum_outcomes(hp_after == 0, hp_before == 0) + fatal,
        up=sum_outcomes(hp_after > 0, hp_before > 0),
        dead=sum_outcomes(is_killed | was_dead, was_dead) + fatal,
        alive=sum_outcomes(~(is_killed | was_dead), ~was_dead),
        injured=injured,
        mean_damage=mean_damage,
        damage=by_amount,
    )
