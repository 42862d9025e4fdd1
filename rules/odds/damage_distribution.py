"""The probability distributions of damage dice."""

import sys
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.damage import FallDice
from rules.odds.work_budget import charge_work

Probabilities = NDArray[np.float64]

# Replaces a probability that is too small for a float, so that it is not mistaken for impossible.
MIN_PROBABILITY = sys.float_info.min**0.5


@lru_cache(maxsize=1024)
def get_dice_distribution(dice: FallDice, max_total: int) -> Probabilities:
    """Return the probability of each total of `dice` up to `max_total`, whose entry includes all higher totals."""
    number, sides, explodes = dice
    distribution = np.zeros(max_total + 1)
    if number == 0 or number >= max_total:
        distribution[min(number, max_total)] = 1
    elif number == 1 and explodes:
        # A total is some highest faces, then one lower face.
        explosions, last_faces = np.divmod(np.arange(max_total + 1), sides)
        distribution = np.where(last_faces, float(sides) ** -(explosions + 1), 0.0)
        tail = float(sides) ** -explosions[max_total] * (1 - max(last_faces[max_total] - 1, 0) / sides)
        distribution[max_total] = max(tail, MIN_PROBABILITY)
    elif number == 1:
        np.add.at(distribution, np.minimum(np.arange(1, sides + 1), max_total), 1 / sides)
    else:
        halves = (number // 2, number - number // 2)
        left, right = (get_dice_distribution(dice._replace(number=half), max_total)[half:] for half in halves)
        charge_work(40 + len(left) * len(right) / 7_000)
        combined = np.convolve(left[: left.nonzero()[0][-1] + 1], right[: right.nonzero()[0][-1] + 1])
        below_max = combined[: max_total - number]
        distribution[number : number + len(below_max)] = below_max
        distribution[max_total] = combined[max_total - number :].sum()
        distribution[number] = max(distribution[number], MIN_PROBABILITY)
    return distribution


def get_dice_mean(dice: FallDice) -> float:
    number, sides, explodes = dice
    return number * (sides + 1) / 2 * (sides / (sides - 1) if explodes else 1)


def get_odd_probability(dice: FallDice) -> float:
    """Return the probability that the total of `dice` is odd, from the mean of (-1)^face for one die."""
    number, sides, explodes = dice
    mean_sign = (0 if sides % 2 else -1 / (sides - 1)) if explodes else -(sides % 2) / sides
    return (1 - mean_sign**number) / 2


@lru_cache(maxsize=256)
def get_sum_distribution(terms: tuple[tuple[int, int], ...]) -> Probabilities:
    """Return the probability of each total of the plain dice in `terms`, which are counts and sides."""
    distribution = np.ones(1)
    for count, sides in terms:
        distribution = np.convolve(distribution, get_dice_distribution(FallDice(count, sides), count * sides))
    return distribution
