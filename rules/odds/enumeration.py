"""A dice source that takes every branch, so that rule code written for play yields its own probabilities."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeVar

from rules.attempts import Check
from rules.dice import DiceSource, DieRoll
from rules.odds.damage_distribution import get_sum_distribution
from rules.odds.work_budget import charge_work

T = TypeVar("T")

WORK_PER_OUTCOME = 25


def enumerate_outcomes(experiment: Callable[[DiceSource], T], *, merge_rolls: bool = True) -> Iterator[tuple[T, float]]:
    """Run `experiment` once for each way in which its dice can fall.

    Args:
        experiment: A function that takes all of its randomness from the dice that it is given.
        merge_rolls: Whether rolls that keep the same die are one branch.

    Yields:
        Each result, with its probability.
    """
    paths: list[tuple[int, ...]] = [()]
    while paths:
        charge_work(WORK_PER_OUTCOME)
        dice = _EnumeratingDice(paths.pop(), paths, merge_rolls)
        yield experiment(dice), dice.probability


def calculate_pass_chance(experiment: Callable[[DiceSource], Check | None]) -> float:
    """Return the probability that `experiment` passes or rolls nothing. It is exactly 1 if no roll fails."""
    results = [(check is None or check.passed, chance) for check, chance in enumerate_outcomes(experiment)]
    return sum(chance for passed, chance in results if passed) / sum(chance for _, chance in results)


class _EnumeratingDice(DiceSource):
    """Follows the branch indexes in `path`. Past its end, takes each first branch and adds the rest to `pending`."""

    def __init__(self, path: tuple[int, ...], pending: list[tuple[int, ...]], merge_rolls: bool) -> None:
        self._path, self._pending, self._merge_rolls = path, pending, merge_rolls
        self._depth = 0
        self.probability = 1.0

    def roll(self, sides: int, thresholds: tuple[int, ...] = ()) -> int:
        return self._choose_branch(_list_intervals(sides, thresholds))

    def roll_totals(self, terms: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
        distribution = enumerate(get_sum_distribution(terms).tolist())
        return self._choose_branch([branch for branch in distribution if branch[1]]), *[0] * (len(terms) - 1)

    def roll_die(
        self,
        sides: int,
        advantage: int = 0,
        *,
        keep_lowest: bool = False,
        lucky: bool = False,
        thresholds: tuple[int, ...] = (),
    ) -> DieRoll:
        if not self._merge_rolls:
            return super().roll_die(sides, advantage, keep_lowest=keep_lowest, lucky=lucky, thresholds=thresholds)
        return self._choose_branch(_list_die_rolls(sides, advantage, keep_lowest, lucky, thresholds))

    def _choose_branch(self, branches: Sequence[tuple[T, float]]) -> T:
        if self._depth == len(self._path):
            self._pending += [(*self._path, index) for index in range(1, len(branches))]
            self._path += (0,)
        value, probability = branches[self._path[self._depth]]
        self._depth += 1
        self.probability *= probability
        return value


@cache
def _list_intervals(sides: int, thresholds: tuple[int, ...]) -> list[tuple[int, float]]:
    """Return one face and the probability of each interval between `thresholds`, or of every face if none."""
    edges = sorted({0, sides, *(edge for edge in thresholds if 0 < edge < sides)}) if thresholds else range(sides + 1)
    return [(high, (high - low) / sides) for low, high in pairwise(edges)]


@cache
def _list_die_rolls(
    sides: int, advantage: int, keep_lowest: bool, lucky: bool, thresholds: tuple[int, ...]
) -> list[tuple[DieRoll, float]]:
    """Return a branch for each kept face. The rules read no other, so two d20s are 20 branches and not 400."""

    def roll_kept_face(dice: DiceSource) -> int:
        return dice.roll_die(sides, advantage, keep_lowest=keep_lowest, lucky=lucky, thresholds=thresholds).kept

    probabilities: dict[int, float] = defaultdict(float)
    for face, probability in enumerate_outcomes(roll_kept_face, merge_rolls=False):
        probabilities[face] += probability
    return [(DieRoll(sides, (face,), face), probability) for face, probability in probabilities.items()]
