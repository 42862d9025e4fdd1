"""Dice sources."""

from collections import Counter
from itertools import cycle, islice
from random import Random

import pytest

from rules.dice import RandomDice, ScriptedDice
from rules.errors import DiceExhaustedError, UserError


class CyclingByteRandom(Random):
    """Returns all 256 byte values cyclically, so that any bias is measured exactly."""

    def __init__(self):
        self._bytes = cycle(range(256))

    def randbytes(self, count):
        return bytes(islice(self._bytes, count))


@pytest.mark.parametrize("sides", [1, 4, 6, 7, 20, 100, 129, 255])
def test_bulk_rolls_are_unbiased(sides):
    count_per_face = 3 * (256 // sides)
    assert Counter(RandomDice(CyclingByteRandom()).roll_many(count_per_face * sides, sides)) == dict.fromkeys(
        range(1, sides + 1), count_per_face
    )


def test_dice_with_more_than_255_sides_produce_every_face():
    assert set(RandomDice(Random(0)).roll_many(5_000, 256)) == set(range(1, 257))


def test_an_exploding_pool_adds_a_die_for_each_6_and_a_large_pool_keeps_only_counts():
    pool = RandomDice(Random(0)).roll_pool(100_000, 6, explodes=True)
    assert (sum(pool.tally), pool.faces) == (100_000 + pool.tally[5], ())
    assert pool.total == pytest.approx(420_000, rel=0.01)


def test_scripted_dice_reject_an_out_of_range_face():
    with pytest.raises(UserError, match="d6"):
        ScriptedDice([7]).roll(6)


def test_scripted_dice_raise_when_exhausted():
    with pytest.raises(DiceExhaustedError):
        ScriptedDice([6]).roll_pool(1, 6, explodes=True)
