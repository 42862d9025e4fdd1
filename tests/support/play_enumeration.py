"""Odds measured without sampling, by playing the engine once for every sequence of dice.

This shares no code with `rules.odds` and only calls `play_rounds`, so it follows any rule that the engine has.
The cost grows with the number of reachable states: use it on attempts that last a few rounds.
"""

from collections import Counter
from functools import cache
from itertools import pairwise

from rules.base import replace
from rules.dice import DiceSource
from rules.engine.scene_runner import play_rounds
from rules.events import Landed
from tests.support.statistics import OUTCOMES

# States that are less likely than this are not expanded.
MIN_STATE_PROBABILITY = 1e-10


class BranchingDice(DiceSource):
    """Replays the faces in `prefix`, then rolls 1s and appends each alternative sequence to `pending_prefixes`."""

    def __init__(self, prefix, pending_prefixes):
        self.prefix, self.pending_prefixes = prefix, pending_prefixes
        self.faces, self.probability = (), 1.0

    def roll(self, sides, thresholds=()):
        # The lowest face represents its interval. The solver uses the highest, so wrong `thresholds` are a mismatch.
        bounds = sorted({0, sides, *(bound for bound in thresholds or range(sides) if 0 < bound < sides)})
        weights = {low + 1: (high - low) / sides for low, high in pairwise(bounds)}
        if len(self.faces) < len(self.prefix):
            face = self.prefix[len(self.faces)]
        else:
            face, *alternatives = weights
            self.pending_prefixes.extend((*self.faces, alternative) for alternative in alternatives)
        self.faces += (face,)
        self.probability *= weights[face]
        return face

    def roll_many(self, count, sides):  # noqa: ARG002
        """Return all 1s: damage pools are averaged by `calculate_mean_damage`, and not enumerated."""
        return [1] * count


def calculate_mean_damage(landing):
    """Return the damage of `landing` with its pool at the mean. This assumes that damage is linear in the pool."""
    if not (pool := landing.pool):
        return landing.damage
    die_mean = (pool.sides + 1) / 2 * (pool.sides / (pool.sides - 1) if pool.explodes else 1)
    return landing.damage - pool.total + pool.count * die_mean


def enumerate_round(climb, name, dice_type):
    """Play one round of `climb` in every way. Return its contribution to each metric, and the next states' chances."""
    metrics, next_states, pending_prefixes = Counter(), Counter(), [()]
    while pending_prefixes:
        dice = dice_type(pending_prefixes.pop(), pending_prefixes)
        # The belayers would climb next, once the attempt is over.
        result = next(play_rounds(climb, dice), None) if climb.get_climber(name).status == "climbing" else None
        if result is None:
            metrics["done" if climb.get_climber(name).status == "done" else "stuck"] = 1
        elif landing := next((event for event in result.events if isinstance(event, Landed)), None):
            metrics["caught" if landing.caught else "fell"] += dice.probability
            metrics["damage"] += dice.probability * calculate_mean_damage(landing)
            metrics["injured"] += dice.probability * bool(landing.injury)
            metrics[f"risk at {landing.position}"] += dice.probability
        else:
            # Without the clock, equal states of different rounds are expanded once.
            next_states[replace(result.climb, rounds=climb.rounds, seconds=climb.seconds)] += dice.probability
    return metrics, next_states


def enumerate_play(climb, name, dice_type=BranchingDice):
    """Return the metrics of the attempt of `name`, the only moving climber in `climb`, keyed like `get_metrics`."""
    expand_state = cache(lambda state: enumerate_round(state, name, dice_type))
    totals, states, round_count = Counter(), {climb: 1.0}, 0
    while states:
        next_states = Counter()
        for state, probability in states.items():
            metrics, successors = expand_state(state)
            totals.update({key: probability * value for key, value in metrics.items()})
            totals["rounds x done"] += probability * metrics["done"] * round_count
            next_states.update({successor: probability * chance for successor, chance in successors.items()})
        states = {state: chance for state, chance in next_states.items() if chance >= MIN_STATE_PROBABILITY}
        round_count += 1
    return totals


def get_metrics(odds):
    """Return the values of `odds` that `enumerate_play` measures."""
    return Counter(
        {
            **{field: getattr(odds, field) for field in (*OUTCOMES, "damage", "injured")},
            **{f"risk at {position}": chance for position, chance in enumerate(odds.risk)},
            "rounds x done": (odds.rounds or 0) * odds.done,
        }
    )


def find_metric_mismatches(actual, expected):
    """Return {key: (actual value, expected value)} where the metrics differ by more than the pruning can explain."""
    return {
        key: (actual[key], expected[key]) for key in {*actual, *expected} if abs(actual[key] - expected[key]) > 1e-6
    }
