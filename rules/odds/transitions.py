"""The states of one climber's Markov chain, and its transitions in one round.

A *flow* holds two numbers for each state: its probability, and that probability times the rounds taken to reach it,
from which the mean time follows. A climber's *hit point row* is the damage that hazards have dealt them, or one of two
last rows for down and dead. Without hazards there is only row 0.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from rules.attempts import AttemptContext, ClimberCondition
from rules.base import replace
from rules.obstacles import Obstacle
from rules.odds.damage_distribution import Probabilities
from rules.odds.enumeration import enumerate_outcomes
from rules.rulesets.base import Ruleset

PROBABILITY, ROUNDS = 0, 1

# For each condition, an array indexed by PROBABILITY or ROUNDS, then by hit point row.
Flows = dict[ClimberCondition, Probabilities]


class Branch(NamedTuple):
    outcome: Literal["moved", "fell", "balked"]
    feet: int
    condition: ClimberCondition


class RoundModel(NamedTuple):
    """All that decides a round's transitions, apart from the climber's condition and position."""

    ruleset: Ruleset
    attempt: AttemptContext  # at the point where the climber enters the pitch
    max_stamina_used: int  # higher counts behave alike, and would make the states endless
    retry_chance: float = 0.0  # that a fall is caught from above, and only loses the round

    @property
    def distance(self) -> int:
        return self.attempt.pitch.height - self.attempt.along

    def build_attempt(self, condition: ClimberCondition, offset: int) -> AttemptContext:
        """Return the context of a climber in `condition` who has gained `offset` feet since entering."""
        along = self.attempt.along + offset
        return replace(self.attempt, condition=condition, along=along, max_distance=self.attempt.pitch.height - along)

    def cap_stamina(self, condition: ClimberCondition) -> ClimberCondition:
        if condition.stamina_used <= self.max_stamina_used:
            return condition
        return replace(condition, stamina_used=self.max_stamina_used)


@lru_cache(maxsize=4096)
def enumerate_round(ruleset: Ruleset, attempt: AttemptContext) -> dict[Branch, float]:
    """Return the probability of each result of a round that begins in `attempt`."""
    branches: dict[Branch, float] = defaultdict(float)
    for result, probability in enumerate_outcomes(partial(ruleset.resolve_attempt, attempt)):
        if result.outcome != "slipped":
            branches[Branch(result.outcome, result.feet, result.condition)] += probability
            continue
        # The saves are enumerated apart, which keeps both trees small. They neither read nor change stamina.
        slipped = replace(attempt, condition=replace(result.condition, stamina_used=0, overexerted=False))
        for (outcome, feet, saved), save_probability in enumerate_saves(ruleset, slipped).items():
            condition = replace(result.condition, effects=saved.effects)
            branches[Branch(outcome, feet, condition)] += probability * save_probability
    return branches


def apply_retries(ruleset: Ruleset, branches: dict[Branch, float], retry_chance: float) -> dict[Branch, float]:
    """Return `branches` with a share `retry_chance` of each fall turned into a lost round."""
    retried: dict[Branch, float] = defaultdict(float)
    for branch, probability in branches.items():
        share = retry_chance if branch.outcome == "fell" else 0
        if share:
            feet = 0 if ruleset.falls_from_middle else branch.feet
            retried[Branch("moved", feet, branch.condition)] += probability * share
        if share < 1:
            retried[branch] += probability * (1 - share)
    return retried


@lru_cache(maxsize=1024)
def enumerate_saves(ruleset: Ruleset, attempt: AttemptContext) -> dict[Branch, float]:
    """Return the probability of each result of rolling to hold on in `attempt`."""
    branches: dict[Branch, float] = defaultdict(float)
    for result, probability in enumerate_outcomes(partial(ruleset.roll_saves, attempt)):
        branches[Branch("fell" if result.outcome == "fell" else "moved", 0, result.condition)] += probability
    return branches


@dataclass
class Crossing:
    """Where the flows that enter a pitch end up."""

    row_count: int
    distance: int
    crossed: Flows = field(default_factory=dict)
    blocked: Flows = field(default_factory=dict)
    obstacles: dict[Obstacle, float] = field(default_factory=lambda: defaultdict(float))
    falls: dict[int, Probabilities] = field(default_factory=dict)  # by exhaustion, then row and feet from the entry
    downed: Probabilities | None = None  # by row: knocked out by a hazard, with nowhere to fall
    hazard_damage: float = 0.0  # the mean over all attempts

    def get_falls(self, exhaustion: int) -> Probabilities:
        if exhaustion not in self.falls:
            self.falls[exhaustion] = np.zeros((self.row_count, self.distance))
        return self.falls[exhaustion]

    def add_scaled(self, unit: "Crossing", arrival: Probabilities) -> None:
        """Add the crossing of `arrival`, given as `unit` that of one climber in the same condition."""
        for flows, unit_flows in ((self.crossed, unit.crossed), (self.blocked, unit.blocked)):
            for condition, unit_flow in unit_flows.items():
                flow = unit_flow[PROBABILITY] * arrival
                flow[ROUNDS] += unit_flow[ROUNDS] * arrival[PROBABILITY]
                add_flow(flows, condition, flow)
        for exhaustion, falls in unit.falls.items():
            self.get_falls(exhaustion)[:] += arrival[PROBABILITY, :, None] * falls
        for obstacle, probability in unit.obstacles.items():
            self.obstacles[obstacle] += probability * float(arrival[PROBABILITY].sum())

    def add_blocked(self, condition: ClimberCondition, flow: Probabilities, obstacle: Obstacle | None = None) -> None:
        add_flow(self.blocked, condition, flow)
        if obstacle:
            self.obstacles[obstacle] += float(flow[PROBABILITY].sum())


def get_condition_order(condition: ClimberCondition) -> tuple[int, int, int]:
    """Return a sort key that no round decreases."""
    return condition.exhaustion, condition.stamina_used, -len(condition.effects)


def add_flow(flows: Flows, condition: ClimberCondition, flow: Probabilities) -> None:
    earlier = flows.get(condition)
    flows[condition] = flow if earlier is None else earlier + flow
