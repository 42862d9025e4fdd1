"""Compare exact distributions, found by enumerating every face, with icepool's."""

from collections import Counter
from fractions import Fraction

import pytest
from icepool import Die, d4, d6, d8, d20, d100

from rules.dice import DiceSource
from rules.notation.evaluator import evaluate_command


class DieRequiredError(Exception):
    """The roll needs one more die than was supplied. The argument is its number of sides."""


class PrefixDice(DiceSource):
    def __init__(self, faces):
        self.faces = iter(faces)

    def roll(self, sides, thresholds=()):  # noqa: ARG002
        for face in self.faces:
            return face
        raise DieRequiredError(sides)


def calculate_distribution(text, max_dice):
    """Return the probability of each total of `text`, omitting rolls of more than `max_dice` dice."""
    distribution = Counter()
    paths = [((), Fraction(1))]
    while paths:
        faces, probability = paths.pop()
        try:
            distribution[evaluate_command(text, PrefixDice(faces)).outcomes[0].total] += probability
        except DieRequiredError as error:
            (sides,) = error.args
            if len(faces) < max_dice:
                paths += [((*faces, face), probability / sides) for face in range(1, sides + 1)]
    return distribution


def convert_icepool_die(die):
    return {total: Fraction(weight, die.denominator()) for total, weight in die.items() if weight}


FINITE_ROLLS = {
    "1d20+5": d20 + 5,
    "d%": d100,
    "4d6kh3": d6.highest(4, 3),
    "4d4d1": d4.highest(4, 3),
    "4d4ph1": d4.lowest(4, 3),
    "4d4dl1dh1": d4.middle(4, 2),
    "3d6kh1kl1": d6.pool(3)[1, 0, 1].sum(),
    "3d6k>3": 3 @ d6.map(lambda face: face if face > 3 else 0),
    "2d20k1": d20.highest(2),
    "1d20 adv": d20.highest(2),
    "1d20+5 dis": d20.lowest(2) + 5,
    "2d6ro<3": 2 @ d6.reroll([1, 2], depth=1),
    "3d4r1kh2": d4.reroll([1], depth=1).highest(3, 2),
    "1d6ra6": d6.explode(depth=1),
    "3d6mi2ma5": 3 @ d6.clip(2, 5),
    "(1d8-1d6)*3/2": (d8 - d6) * 3 // 2,
    "+d20": d20.highest(2),
    "-d8": d8.lowest(2),
    "4dF+1": 4 @ Die([-1, 0, 1]) + 1,
    "3d6 t5 f1": 3 @ Die([-1, 0, 0, 0, 1, 1]),
    "-1d8/1d4": -d8 // d4,
}


@pytest.mark.parametrize("text", FINITE_ROLLS)
def test_finite_rolls_match_exactly(text):
    assert calculate_distribution(text, max_dice=6) == convert_icepool_die(FINITE_ROLLS[text])


@pytest.mark.parametrize(
    ("text", "die", "min_seven_dice_total"),
    [
        ("1d6!", d6.explode(depth=6), 6 * 6 + 1),
        ("3d4e4", 3 @ d4.explode(depth=6), 4 * 4 + 3),
        ("2d4e3", 2 @ d4.explode([3], depth=6), 5 * 3 + 2),
        ("2d4 ie3", 2 @ d4.explode([3, 4], depth=6), 5 * 3 + 2),
    ],
)
def test_explosions_match_exactly_up_to_six_dice(text, die, min_seven_dice_total):
    actual, expected = calculate_distribution(text, max_dice=6), convert_icepool_die(die)
    covered_totals = range(min_seven_dice_total)
    assert [actual[total] for total in covered_totals] == [expected.get(total, 0) for total in covered_totals]


@pytest.mark.parametrize(("text", "die"), [("2d4rr1", 2 @ d4.reroll([1], depth="inf")), ("1d6ir2", d4 + 2)])
def test_unbounded_rerolls_match_exactly_given_termination(text, die):
    actual = calculate_distribution(text, max_dice=6)
    assert {total: probability / actual.total() for total, probability in actual.items()} == convert_icepool_die(die)
