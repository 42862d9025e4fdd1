"""Crossing a pitch whose checks go by distance. Its pace is fixed, so only a few positions are ever visited."""

from heapq import heappop, heappush
from itertools import count

import numpy as np

from rules.attempts import ClimberCondition
from rules.odds.kernels import normalize_attempt
from rules.odds.transitions import Branch, Crossing, Flows, RoundModel, add_flow, apply_retries, enumerate_round
from rules.odds.work_budget import charge_work

WORK_PER_STEP = 13


def cross_stepwise(model: RoundModel, arrivals: Flows) -> Crossing:
    """Return where `arrivals`, which have one hit point row and no stamina, end up on the pitch of `model`."""
    crossing, sequence = Crossing(1, model.distance), count()
    pending: dict[tuple[int, ClimberCondition], tuple[float, float]] = {}
    heap: list[tuple[int, int, ClimberCondition]] = []

    def add_pending(offset: int, condition: ClimberCondition, probability: float, rounds: float) -> None:
        if (offset, condition) not in pending:
            heappush(heap, (offset, next(sequence), condition))
        earlier_probability, earlier_rounds = pending.get((offset, condition), (0.0, 0.0))
        pending[offset, condition] = (earlier_probability + probability, earlier_rounds + rounds)

    for condition, flow in arrivals.items():
        if obstacle := model.ruleset.find_obstacle(model.build_attempt(condition, 0)):
            crossing.add_blocked(condition, flow, obstacle)
        else:
            add_pending(0, condition, *flow[:, 0].tolist())
    while heap:
        offset, _, condition = heappop(heap)
        probability, rounds = pending.pop((offset, condition))
        if offset == model.distance:
            add_flow(crossing.crossed, condition, np.array([[probability], [rounds]]))
            continue
        charge_work(WORK_PER_STEP)
        branches = enumerate_round(
            model.ruleset, normalize_attempt(model.ruleset, model.build_attempt(condition, offset))
        )
        branches = apply_retries(model.ruleset, branches, model.retry_chance)
        # A round that changes nothing repeats, which sums as a geometric series.
        repeat_chance = branches.pop(Branch("moved", 0, condition), 0.0)
        probability /= 1 - repeat_chance
        rounds = (rounds + repeat_chance * probability) / (1 - repeat_chance) + probability
        for (outcome, feet, next_condition), share in branches.items():
            if outcome == "balked":
                crossing.add_blocked(next_condition, share * np.array([[probability], [rounds]]))
            elif outcome == "fell":
                crossing.get_falls(next_condition.exhaustion)[0, offset + feet] += share * probability
            else:
                add_pending(min(offset + feet, model.distance), next_condition, share * probability, share * rounds)
    return crossing
