"""Seeded random sequences of commands and components, with stale messages, restarts, undo and erasure.

`PITON_LONG=1` enables the long sequences, and `PITON_SEEDS=4,5` replaces their seeds.
"""

import os

import pytest

from tests.support.random_sequence import RandomSequence

LONG_SEEDS = [int(seed) for seed in os.environ.get("PITON_SEEDS", "1,2,3").split(",")]

pytestmark = pytest.mark.usefixtures("beyond")


async def test_a_short_sequence_preserves_the_invariants(server):
    await RandomSequence(server, seed=0).run_steps(120)


@pytest.mark.skipif(not os.environ.get("PITON_LONG"), reason="PITON_LONG is not set")
@pytest.mark.parametrize("seed", LONG_SEEDS)
async def test_a_long_sequence_preserves_the_invariants_and_reaches_every_handler(server, seed):
    sequence = RandomSequence(server, seed)
    await sequence.run_steps(900)
    while sequence.list_unreached_handlers() and sequence.step_count < 2700:
        await sequence.run_steps(300)
    print(f"Seed {seed}: {sequence.step_count} steps, {len(sequence.history)} interactions")
    assert sequence.list_unreached_handlers() == []
