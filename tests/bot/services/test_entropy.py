"""The buffered generator gives fair dice from few system calls."""

import os
from collections import Counter
from random import Random
from unittest.mock import Mock

import pytest

from bot.services.entropy import BufferedSystemRandom
from rules.dice import RandomDice


@pytest.fixture
def urandom(monkeypatch):
    monkeypatch.setattr(os, "urandom", mock := Mock(side_effect=Random(0).randbytes))
    return mock


def test_randbytes_returns_the_output_of_urandom_in_order(urandom):
    rng = BufferedSystemRandom()
    data = rng.randbytes(5) + rng.randbytes(20_000) + rng.randbytes(3)
    expected_rng = Random(0)
    assert data == b"".join(expected_rng.randbytes(*call.args) for call in urandom.call_args_list)[:20_008]


@pytest.mark.parametrize("sides", [1, 6, 20, 256, 1000])
def test_dice_are_uniform_and_share_system_calls(urandom, sides):
    dice, expected_count = RandomDice(BufferedSystemRandom()), 200
    counts = Counter(dice.roll(sides) for _ in range(expected_count * sides))
    assert sorted(counts) == list(range(1, sides + 1))
    assert max(abs(count - expected_count) for count in counts.values()) < 5 * expected_count**0.5
    assert urandom.call_count <= 1 + sides // 4
