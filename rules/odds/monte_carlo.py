"""The odds of a rope team, by seeded simulation: its members' states depend on each other too much to solve."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import NamedTuple, get_args

import numpy as np

from rules.base import replace
from rules.odds.damage_distribution import Probabilities
from rules.odds.landings import get_max_damage
from rules.odds.results import Odds, PartyOdds, calculate_lethal_damage
from rules.odds.team_trials import BRANCH_COUNT, End, Outcome, Path, TrialRunner
from rules.state import Climb, Climber

TARGET_MARGIN = 0.01
TURN_BUDGET = 15_000
MIN_TRIALS = 3
MIN_TRIALS_TO_CONVERGE = 20  # the variance of fewer is too uncertain to stop on
MIN_PATH_WEIGHT = 0.05  # allows for incidents that no sampled path was exposed to
# No number of trials makes anything certain, so every probability is moved off 0 and 1 by about this much.
SMOOTHING_EPSILON = 1e-12


class TeamOdds(NamedTuple):
    members: list[Odds]
    party: PartyOdds


@lru_cache(maxsize=8)
def simulate_team(climb: Climb, names: tuple[str, ...], turns: int = TURN_BUDGET, seed: int = 0) -> TeamOdds:
    """Return the odds of the rope team `names`, to `TARGET_MARGIN` if that fits in `turns`. Reactions are left out."""
    members = tuple(
        replace(each, acted=False, holding=False, hauls=None, profile=replace(each.profile, reactions=()))
        for each in climb.climbers
        if each.name in names
    )
    ropes = tuple(rope for rope in climb.ropes if rope.members == names)
    team = Climb(climb.route, climb.rules, climb.options, members, climb.pitons, ropes, rests=climb.rests)
    runner, has_hazards = TrialRunner(team, Random(seed)), any(pitch.hazards for pitch in climb.route.pitches)
    paths: list[Path] = []
    estimates: list[Probabilities] = []
    incident_chances: list[float] = []

    def calculate_margins() -> Probabilities:
        # Only hazards leave the outcome of a main path to chance.
        incident_chance = sum(incident_chances) / len(incident_chances)
        path_weight = max(incident_chance / BRANCH_COUNT, (1 - incident_chance) * has_hazards, MIN_PATH_WEIGHT)
        return _calculate_margins(np.array(estimates), path_weight)

    # Another trial is played only if one of average length fits.
    while (count := len(estimates)) < MIN_TRIALS or runner.turn_count * (count + 1) <= turns * count:
        if count >= MIN_TRIALS_TO_CONVERGE and calculate_margins().max() <= TARGET_MARGIN:
            break
        trial = runner.play_trial()
        paths += trial
        estimates.append(np.array([path.weight for path in trial]) @ [_list_indicators(path) for path in trial])
        incident_chances.append(1 - trial[0].weight)

    margins, paths = calculate_margins(), [path for path in paths if path.weight]
    all_up, any_down = map(_smooth_probability, np.mean(estimates, axis=0)[:2].tolist())
    member_margins = margins[2:].reshape(len(names), -1).max(axis=1).tolist()
    return TeamOdds(
        [_summarize_paths(climb, each, paths, margin) for each, margin in zip(members, member_margins, strict=True)],
        PartyOdds(all_up, any_down, "simulated", float(margins[:2].max())),
    )


def _list_indicators(path: Path) -> list[bool]:
    """Return whether each event with a margin happens on `path`: the party's two, then those of each member."""
    outcomes, ends = path.outcomes.values(), get_args(End)
    indicators = [all(each.end == "done" for each in outcomes), any(each.is_down for each in outcomes)]
    for outcome in outcomes:
        indicators += [*(outcome.end == end for end in ends), outcome.is_down]
    return indicators


def _calculate_margins(estimates: Probabilities, path_weight: float) -> Probabilities:
    """Return half of the 95% interval for the mean of each column of `estimates`, which has a row for each trial.

    It is Student's interval, widened by the rule of three for an event that no path of `path_weight` has shown.
    """
    count = len(estimates)
    t_quantile = 1.96 + 2.4 / (count - 1) + 4.6 / (count - 1) ** 2
    standard_errors = estimates.std(axis=0, ddof=1) / count**0.5
    return np.asarray(np.minimum(np.hypot(t_quantile * standard_errors, 3 * path_weight / count), 1))


def _smooth_probability(probability: float) -> float:
    return (probability + SMOOTHING_EPSILON) / (1 + 4 * SMOOTHING_EPSILON)


def _summarize_paths(climb: Climb, climber: Climber, paths: list[Path], margin: float) -> Odds:
    outcomes, weights = [path.outcomes[climber.name] for path in paths], np.array([path.weight for path in paths])
    weights /= weights.sum()

    def calculate_mean(get_value: Callable[[Outcome], float]) -> float:
        return float(weights @ list(map(get_value, outcomes)))

    lethal, max_damage = calculate_lethal_damage(climb.ruleset, climber), get_max_damage(climber.hp, climber.profile.hp)
    ends = {end: float(weights @ [each.end == end for each in outcomes]) for end in get_args(End)}
    dead = calculate_mean(lambda each: each.is_dead)
    injured = calculate_mean(lambda each: bool(each.landed and each.landed.injury))
    total_rounds = calculate_mean(lambda each: each.rounds * (each.end == "done"))
    positions = [each.landed.position if each.landed else 0 for each in outcomes]
    risk = np.bincount(positions, weights * [bool(each.landed) for each in outcomes], climb.route.length + 1)
    distribution = np.bincount([min(each.damage, max_damage) for each in outcomes], weights, max_damage + 1)
    return Odds(
        climber.name,
        "simulated",
        done=_smooth_probability(ends["done"]),
        caught=_smooth_probability(ends["caught"]),
        fell=_smooth_probability(ends["fell"]),
        stuck=_smooth_probability(ends["stuck"]),
        damage=calculate_mean(lambda each: each.damage),
        down=_smooth_probability(calculate_mean(lambda each: each.is_down)),
        dead=_smooth_probability(dead) if dead or lethal else 0.0,
        injured=injured and _smooth_probability(injured),
        rounds=total_rounds / ends["done"] if ends["done"] else None,
        hp=climber.hp,
        lethal=lethal,
        risk=tuple(risk.tolist()),
        damage_distribution=tuple(distribution.tolist()),
        trials=len(paths),
        margin=margin,
    )
