"""Crossing a pitch on which a round is the same at every height, so that each round is a convolution.

Here a flow is an array indexed by PROBABILITY or ROUNDS, then by foot.
"""

from collections import defaultdict
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

import numpy as np

from rules.attempts import ClimberCondition
from rules.base import replace
from rules.odds.damage_distribution import Probabilities
from rules.odds.kernels import RoundKernel, Stride, get_kernel
from rules.odds.transitions import PROBABILITY, ROUNDS, Crossing, Flows, RoundModel, add_flow, get_condition_order
from rules.odds.work_budget import charge_work

BLOCK_FEET = 256
WORK_PER_CONDITION = 35
WORK_PER_FOOT = 0.2


class StateQueue:
    """Flows yet to be advanced, in an order in which no round leads back to an earlier condition."""

    def __init__(self) -> None:
        self._flows: Flows = {}
        self._heap: list[tuple[int, int, int, int, ClimberCondition]] = []
        self._sequence = count()

    def __bool__(self) -> bool:
        return bool(self._flows)

    def add_flow(self, condition: ClimberCondition, flow: Probabilities) -> None:
        if condition not in self._flows:
            heappush(self._heap, (*get_condition_order(condition), next(self._sequence), condition))
        add_flow(self._flows, condition, flow)

    def pop_flow(self) -> tuple[ClimberCondition, Probabilities]:
        condition = heappop(self._heap)[-1]
        return condition, self._flows.pop(condition)


def cross_by_convolution(model: RoundModel, arrivals: Flows, *, keeps_stamina: bool) -> Crossing:
    """Return where `arrivals`, which have one hit point row, end up on the pitch of `model`.

    Unless `keeps_stamina`, nothing reads the stamina of those who cross, so their counts may be merged.
    """
    distance, queue, crossing = model.distance, StateQueue(), Crossing(1, model.distance)
    allowance = model.ruleset.get_stamina(model.attempt.profile, model.attempt.pitch) or 0
    arrivals_by_count: dict[ClimberCondition, Probabilities] = defaultdict(lambda: np.zeros((2, allowance)))

    def enqueue_arrival(condition: ClimberCondition, arrival: Probabilities) -> None:
        flow = np.zeros((2, distance))
        flow[:, :1] = arrival
        queue.add_flow(condition, flow)

    for condition, arrival in arrivals.items():
        if condition.stamina_used < allowance:
            arrivals_by_count[replace(condition, stamina_used=0)][:, condition.stamina_used] = arrival[:, 0]
        else:
            enqueue_arrival(condition, arrival)
    for condition, stacked in arrivals_by_count.items():
        kernel = get_kernel(model, condition)
        if [each for each, _ in kernel.strides] == [replace(condition, stamina_used=1)]:
            flow = _spend_stamina(crossing, condition, kernel, stacked, keeps_stamina=keeps_stamina)
            if np.count_nonzero(flow):
                queue.add_flow(replace(condition, stamina_used=allowance), flow)
            continue
        for used in np.flatnonzero(stacked[PROBABILITY]).tolist():
            enqueue_arrival(replace(condition, stamina_used=used), stacked[:, used, None])
    while queue:
        _advance_condition(model, crossing, queue)
    return crossing


def _spend_stamina(
    crossing: Crossing,
    condition: ClimberCondition,
    kernel: RoundKernel,
    arrivals: Probabilities,
    *,
    keeps_stamina: bool,
) -> Probabilities:
    """Play at once all the rounds that only use up stamina, and return the flow of those who run out on the pitch.

    `arrivals` is indexed by PROBABILITY or ROUNDS, then by stamina used. The rest of its climbers go to `crossing`.
    """
    charge_work(WORK_PER_CONDITION)
    distance, allowance, stride = crossing.distance, arrivals.shape[1], kernel.strides[0][1]
    powers, tails = _calculate_powers(stride, allowance)
    powers, probabilities, round_counts = powers[:, :distance], arrivals[PROBABILITY], np.arange(1, allowance + 1)
    reach = powers.shape[1]
    for branch, probability in kernel.stops:
        visits = probabilities.cumsum()[::-1] @ powers[:-1]
        crossing.get_falls(branch.condition.exhaustion)[0, :reach] += probability * visits

    # The probability of crossing in exactly each of `round_counts`, from the feet within one stride of the end.
    last_feet = powers[:-1, max(distance - len(tails), 0) :]
    finishes = last_feet @ tails[-distance:][: last_feet.shape[1]]
    if np.count_nonzero(finishes):
        crossed = _convolve_flow(arrivals, finishes, finishes * round_counts)[:, :allowance]
        counts = crossed if keeps_stamina else crossed.sum(axis=1, keepdims=True)
        for index in counts[PROBABILITY].nonzero()[0].tolist():
            add_flow(crossing.crossed, replace(condition, stamina_used=index + 1), counts[:, index : index + 1])

    by_rounds_left = arrivals[:, ::-1].copy()
    by_rounds_left[ROUNDS] += round_counts * by_rounds_left[PROBABILITY]
    flow = np.zeros((2, distance))
    flow[:, :reach] = by_rounds_left @ powers[1:]
    return flow


def _advance_condition(model: RoundModel, crossing: Crossing, queue: StateQueue) -> None:
    """Play every round spent in the first condition of `queue`."""
    distance, (condition, flow) = crossing.distance, queue.pop_flow()
    charge_work(WORK_PER_CONDITION + WORK_PER_FOOT * distance)
    obstacle, stops, strides = get_kernel(model, condition)
    if obstacle:
        crossing.add_blocked(condition, flow.sum(axis=1, keepdims=True), obstacle)
        return
    for next_condition, stride in strides:
        if next_condition == condition:
            flow = _sum_repeated_rounds(flow, stride)
    for branch, probability in stops:
        crossing.get_falls(branch.condition.exhaustion)[0] += probability * flow[PROBABILITY]
    flow[ROUNDS] += flow[PROBABILITY]
    for next_condition, stride in strides:
        repeats = next_condition == condition
        moved = stride.move_flow(flow)
        past_end = np.add.reduce(moved[:, distance:], axis=1, keepdims=True)
        if past_end[PROBABILITY, 0] or (repeats and moved.shape[1] > distance):
            add_flow(crossing.crossed, next_condition, past_end)
        if not repeats and np.count_nonzero(moved[PROBABILITY, :distance]):
            queue.add_flow(next_condition, moved[:, :distance])


def _convolve_flow(flow: Probabilities, probabilities: Probabilities, rounds: Probabilities) -> Probabilities:
    """Return `flow` followed by a move that has these `probabilities`, and these `rounds` weighted by them."""
    moved = np.empty((2, flow.shape[1] + len(probabilities) - 1))
    moved[PROBABILITY] = np.convolve(flow[PROBABILITY], probabilities)
    moved[ROUNDS] = np.convolve(flow[ROUNDS], probabilities) + np.convolve(flow[PROBABILITY], rounds)
    return moved


def _sum_repeated_rounds(flow: Probabilities, stride: Stride) -> Probabilities:
    """Return `flow` summed over every round spent in a condition that a round with `stride` leaves unchanged."""
    distance = flow.shape[1]
    block_size = min(1 << distance.bit_length(), BLOCK_FEET)
    visits = _calculate_visits(stride, block_size)
    # Block by block, which costs a few short convolutions instead of one as long as the pitch.
    for start in range(0, distance, block_size):
        block, beyond = flow[:, start : start + block_size], flow[:, start + block_size :]
        size = block.shape[1]
        block[:] = _convolve_flow(block, visits[PROBABILITY, :size], visits[ROUNDS, :size])[:, :size]
        if beyond.size:
            leaving = stride.move_flow(block)[:, size : size + beyond.shape[1]]
            leaving[ROUNDS] += leaving[PROBABILITY]
            beyond[:, : leaving.shape[1]] += leaving
    return flow


@lru_cache(maxsize=256)
def _calculate_visits(stride: Stride, size: int) -> Probabilities:
    """Return the flow, summed over all rounds, at each of `size` feet of a climber who starts at the first."""
    # With s the strides that gain ground, that is 1 + s + s² + … = (1 + s)(1 + s²)(1 + s⁴)…
    charge_work(size)
    probabilities = stride.probabilities
    rounds_per_move = 1 / (1 - probabilities[0])
    visits, power = np.zeros(size), probabilities[:size] * rounds_per_move
    visits[0], power[0] = rounds_per_move, 0
    while np.count_nonzero(power):
        visits += np.convolve(visits, power)[:size]
        power = np.convolve(power, power)[:size]
    return np.array([visits, np.convolve(np.convolve(visits, probabilities)[:size], visits)[:size]])


@lru_cache(maxsize=256)
def _calculate_powers(stride: Stride, max_rounds: int) -> tuple[Probabilities, Probabilities]:
    """Return the probability of each foot after 0 to `max_rounds` rounds, and of a stride of at least n, …, 2, 1 ft."""
    probabilities = stride.probabilities
    powers = np.zeros((max_rounds + 1, max_rounds * (len(probabilities) - 1) + 1))
    charge_work(5 * max_rounds + powers.size / 100)
    power = np.ones(1)
    for row in powers:
        row[: len(power)] = power
        power = np.convolve(power, probabilities)
    return powers, probabilities[:0:-1].cumsum()
