"""A round's transitions as arrays, shared by all the conditions and pitches that a ruleset treats alike."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rules.attempts import AttemptContext, ClimberCondition
from rules.base import replace
from rules.limits import MAX_ROUTE_FEET
from rules.obstacles import Obstacle
from rules.odds.damage_distribution import Probabilities
from rules.odds.transitions import Branch, RoundModel, apply_retries, enumerate_round
from rules.route import Pitch
from rules.rulesets.base import Ruleset

MAX_CONVOLVED_CELLS = 600  # for a larger flow, a matrix product is faster
TOEPLITZ_FEET = 48


class Stride:
    """The probability of gaining each number of feet in a round. It is hashed by identity, as a cache key."""

    def __init__(self, probabilities: Probabilities) -> None:
        self.probabilities = probabilities

    def move_flow(self, flow: Probabilities) -> Probabilities:
        """Return `flow` convolved with this stride along its last axis, which is feet."""
        width, overhang = flow.shape[-1], len(self.probabilities) - 1
        padded = np.zeros((*flow.shape[:-1], width + overhang))
        if flow.size <= MAX_CONVOLVED_CELLS:
            padded[..., :width] = flow
            return np.convolve(padded.ravel(), self.probabilities)[: padded.size].reshape(padded.shape)
        matrix = _build_toeplitz_matrix(self)
        for start in range(0, width, TOEPLITZ_FEET):
            size = min(width - start, TOEPLITZ_FEET)
            block = flow[..., start : start + size]
            padded[..., start : start + size + overhang] += block @ matrix[:size, : size + overhang]
        return padded


@lru_cache(maxsize=4096)
def get_stride(*steps: tuple[int, float]) -> Stride:
    """Return the stride with the feet and probability of each of `steps`. Equal strides share cached results."""
    feet, probabilities = zip(*steps, strict=True)
    return Stride(np.bincount(feet, probabilities).astype(float))


@lru_cache(maxsize=256)
def _build_toeplitz_matrix(stride: Stride) -> Probabilities:
    matrix = np.zeros((TOEPLITZ_FEET, TOEPLITZ_FEET + len(stride.probabilities) - 1))
    starts = np.arange(TOEPLITZ_FEET)[:, None]
    matrix[starts, starts + np.arange(len(stride.probabilities))] = stride.probabilities
    return matrix


class RoundKernel(NamedTuple):
    """The transitions from one condition."""

    obstacle: Obstacle | None
    stops: list[tuple[Branch, float]]  # each fall or balk, and its probability; stamina in these is normalized
    strides: list[tuple[ClimberCondition, Stride]]  # with the next condition


def normalize_attempt(ruleset: Ruleset, attempt: AttemptContext) -> AttemptContext:
    """Return `attempt` without what cannot change its rolls, so that equivalent attempts share cache entries.

    `restore_condition` converts the conditions in its results.
    """
    pitch, condition = attempt.pitch, attempt.condition
    # An attempt asks only whether stamina has run out, and sets `overexerted` without reading it.
    allowance = ruleset.get_stamina(attempt.profile, pitch) or 0
    condition = replace(condition, stamina_used=allowance * (condition.stamina_used >= allowance), overexerted=False)
    dc, height = ruleset.get_dc(pitch), pitch.height if ruleset.falls_from_middle else 1
    pitch = (
        Pitch(height, pitch.surface, pitch.condition, traverse=pitch.traverse) if dc is None else Pitch(height, dc=dc)
    )
    if ruleset.falls_from_middle:  # its stretches depend on the position
        return replace(attempt, condition=condition, pitch=pitch)
    unlimited = replace(attempt, condition=condition, pitch=pitch, along=0, max_distance=MAX_ROUTE_FEET)
    if ruleset.checks_by_distance and attempt.max_distance < _calculate_max_stride(ruleset, unlimited):
        return replace(unlimited, max_distance=attempt.max_distance)
    return unlimited


@lru_cache(maxsize=1024)
def _calculate_max_stride(ruleset: Ruleset, attempt: AttemptContext) -> int:
    """Return a `max_distance` from which on the end of the pitch cannot cut a round in `attempt` short."""
    return 0 if ruleset.find_obstacle(attempt) else 1 + max(each.feet for each in enumerate_round(ruleset, attempt))


def restore_condition(
    result: ClimberCondition, normalized: ClimberCondition, actual: ClimberCondition
) -> ClimberCondition:
    """Return what `actual` becomes in a round that turns its `normalized` form into `result`."""
    stamina_used = result.stamina_used + actual.stamina_used - normalized.stamina_used
    return replace(result, stamina_used=stamina_used, overexerted=result.overexerted or actual.overexerted)


def get_kernel(model: RoundModel, condition: ClimberCondition, offset: int = 0) -> RoundKernel:
    """Return the transitions of a climber in `condition` who is `offset` feet past the entry of `model`'s pitch."""
    attempt = normalize_attempt(model.ruleset, model.build_attempt(condition, offset))
    obstacle, stops, strides = _calculate_kernel(model.ruleset, attempt, model.retry_chance)
    return RoundKernel(
        obstacle and model.ruleset.find_obstacle(model.build_attempt(condition, offset)),
        stops,
        [
            (model.cap_stamina(restore_condition(each, attempt.condition, condition)), stride)
            for each, stride in strides
        ],
    )


@lru_cache(maxsize=4096)
def _calculate_kernel(ruleset: Ruleset, attempt: AttemptContext, retry_chance: float) -> RoundKernel:
    if obstacle := ruleset.find_obstacle(attempt):
        return RoundKernel(obstacle, [], [])
    stops = []
    feet_probabilities: dict[ClimberCondition, dict[int, float]] = defaultdict(dict)
    for branch, probability in apply_retries(ruleset, enumerate_round(ruleset, attempt), retry_chance).items():
        if branch.outcome == "moved":
            feet_probabilities[branch.condition][branch.feet] = probability
        else:
            stops.append((branch, probability))
    return RoundKernel(
        None, stops, [(condition, get_stride(*each.items())) for condition, each in feet_probabilities.items()]
    )
