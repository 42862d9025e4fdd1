"""What the hazards that begin a turn do to a climber, as matrices over hit point rows."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from rules import damage
from rules.attempts import AttemptContext
from rules.base import replace
from rules.effects import Effect
from rules.engine.hazard_strikes import roll_exposure
from rules.hazards import Hazard, parse_dice_sum
from rules.odds.damage_distribution import Probabilities, get_sum_distribution
from rules.odds.enumeration import enumerate_outcomes
from rules.odds.transitions import enumerate_saves
from rules.odds.work_budget import charge_work
from rules.rulesets.base import Ruleset

INCAPACITATED_ROWS = 2  # down, then dead
MULTIPLICATIONS_PER_WORK_UNIT = 15_000


class StrikeOutcome(NamedTuple):
    effects: tuple[Effect, ...]  # those that the rolls have not used up
    is_dislodged: bool


class StrikeTable(NamedTuple):
    """The results of a turn's hazards. Each array's last index is the hit point row before them."""

    conscious: dict[StrikeOutcome, Probabilities]  # by the row after them
    incapacitated: Probabilities  # by down or dead
    mean_damage: Probabilities


class _Strike(NamedTuple):
    """One way in which a hazard's rolls can go, apart from its damage dice."""

    deals_damage: bool
    is_saved: bool
    outcome: StrikeOutcome


def build_strike_table(
    ruleset: Ruleset, attempt: AttemptContext, hazards: Sequence[Hazard], hp: int, *, is_secure: bool
) -> StrikeTable:
    """Return the results of one or more `hazards`, in order, for a climber who began with `hp`.

    A climber who `is_secure` cannot be dislodged.
    """
    row_count = hp + INCAPACITATED_ROWS
    table = _build_empty_table(row_count)
    for strike, probability in _enumerate_strikes(ruleset, attempt, hazards[0], is_secure=is_secure).items():
        charge_work(15 + row_count**2 / 400)
        hazard = hazards[0] if strike.deals_damage else Hazard()
        matrix, mean_damage = _build_damage_matrix(ruleset, hazard, hp, attempt.profile.hp, is_saved=strike.is_saved)
        table.conscious[strike.outcome][:hp] += probability * matrix[:hp]
        table.incapacitated[:] += probability * matrix[hp:]
        table.mean_damage[:] += probability * mean_damage
    if len(hazards) == 1:
        return table

    combined = table._replace(conscious=_build_empty_table(row_count).conscious)
    for outcome, matrix in table.conscious.items():
        if outcome.is_dislodged:
            combined.conscious[outcome] += matrix
            continue
        struck = replace(attempt, condition=replace(attempt.condition, effects=outcome.effects))
        rest = build_strike_table(ruleset, struck, hazards[1:], hp, is_secure=is_secure)
        for last_outcome, last_matrix in rest.conscious.items():
            charge_work(row_count**3 / MULTIPLICATIONS_PER_WORK_UNIT)
            combined.conscious[last_outcome] += last_matrix @ matrix
        combined.incapacitated[:] += rest.incapacitated @ matrix
        combined.mean_damage[:] += rest.mean_damage @ matrix
    return combined


def _build_empty_table(row_count: int) -> StrikeTable:
    conscious: dict[StrikeOutcome, Probabilities] = defaultdict(lambda: np.zeros((row_count, row_count)))
    return StrikeTable(conscious, np.zeros((INCAPACITATED_ROWS, row_count)), np.zeros(row_count))


@lru_cache(maxsize=1024)
def _enumerate_strikes(
    ruleset: Ruleset, attempt: AttemptContext, hazard: Hazard, *, is_secure: bool
) -> dict[_Strike, float]:
    strikes: dict[_Strike, float] = defaultdict(float)
    can_dislodge = hazard.dislodge and not is_secure and attempt.pitch.surface != "ladder"
    for exposure, probability in enumerate_outcomes(partial(roll_exposure, ruleset, attempt, hazard, can_save=True)):
        exposed = attempt.spend_effects(is_climbing_roll=False) if exposure.save else attempt
        outcomes = {StrikeOutcome(exposed.condition.effects, is_dislodged=False): 1.0}
        if can_dislodge and exposure.strikes and not exposure.is_saved:
            outcomes = {
                StrikeOutcome(branch.condition.effects, branch.outcome == "fell"): share
                for branch, share in enumerate_saves(ruleset, exposed).items()
            }
        for outcome, share in outcomes.items():
            strikes[_Strike(exposure.strikes, exposure.is_saved, outcome)] += probability * share
    return strikes


@lru_cache(maxsize=24)
def _build_damage_matrix(
    ruleset: Ruleset, hazard: Hazard, hp: int, max_hp: int, *, is_saved: bool
) -> tuple[Probabilities, float]:
    """Return the probability that the damage of `hazard` leads to each row from each row, and its mean."""
    dice_sum = parse_dice_sum(hazard.damage)
    assert dice_sum, "validate_hazard accepts only sums"
    distribution, row_count = get_sum_distribution(dice_sum.terms), hp + INCAPACITATED_ROWS
    charge_work(25 + hp * hp / 400 + len(distribution) * (1 + hp / 50))
    totals = range(dice_sum.constant, dice_sum.constant + len(distribution))
    amounts, rows = np.array([hazard.scale_damage(total, saved=is_saved) for total in totals]), np.arange(hp)[:, None]
    hp_left, is_dead = damage.apply_damage(ruleset, amounts, hp - rows, max_hp)
    cells = (hp - hp_left + is_dead) * row_count + rows
    matrix = np.bincount(cells.ravel(), np.tile(distribution, hp), row_count**2).reshape(row_count, row_count)
    return np.asarray(matrix, float), float(amounts @ distribution)
