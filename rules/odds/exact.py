"""The odds of one unroped climber, and of one fall."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from rules import damage
from rules.attempts import AttemptContext, ClimberCondition
from rules.base import replace
from rules.engine import belaying
from rules.engine.belaying import Protection
from rules.odds.damage_distribution import MIN_PROBABILITY, Probabilities
from rules.odds.fall_distribution import FallBranch, Integers, list_fall_branches
from rules.odds.landings import LandingTable, build_landing_table, get_max_damage, normalize_landing
from rules.odds.markov_chain import AttemptSolution, solve_attempt
from rules.odds.results import FallOdds, Odds, calculate_lethal_damage
from rules.odds.work_budget import charge_work
from rules.route import Pitch
from rules.rulesets.base import Ruleset
from rules.state import Climb, Climber

WORK_PER_BRANCH = 20


def calculate_exact_odds(climb: Climb, climber: Climber) -> Odds:
    """Return the odds of one attempt by `climber`, who is not on a rope team, from where they are."""
    solution, hp = solve_attempt(climb, climber), climber.hp
    max_damage, row_count = get_max_damage(hp, climber.profile.hp), len(solution.done)
    # Start from the attempts without a fall. A row's index is its damage, except that the last is for the dead.
    no_fall = solution.done + solution.stuck
    row_damage = np.where(np.arange(row_count) > hp, max_damage, np.arange(row_count))
    distribution = np.bincount(row_damage, no_fall, max_damage + 1).astype(float)
    down, dead = (no_fall[hp:].sum(), no_fall[hp + 1 :].sum()) if row_count > 1 else (0.0, 0.0)
    up, alive = no_fall[: max(hp, 1)].sum(), no_fall[: hp + 1].sum()
    mean_damage, injured = solution.hazard_damage, 0.0
    fall_totals = {True: 0.0, False: 0.0}
    protection = belaying.find_protection(climb, climber)
    for _, falls, branches, table in _iterate_landings(climb, climber, protection, solution.falls):
        step_count = table.down.shape[1]
        charge_work(3 * len(branches) * len(falls))
        weights = np.array(
            [
                sum(np.bincount(each.step_counts, row * each.probabilities, step_count) for each in branches)
                for row in falls
            ]
        )
        fall_totals[branches[0].is_caught] += float(weights.sum())
        down, up = down + np.vdot(weights, table.down), up + np.vdot(weights, table.up)
        dead, alive = dead + np.vdot(weights, table.dead), alive + np.vdot(weights, table.alive)
        injured += weights.sum(axis=0) @ table.injured
        mean_damage += weights.sum(axis=0) @ table.mean_damage
        total_damage = np.minimum(row_damage[:, None] + np.arange(max_damage + 1), max_damage)
        distribution += np.bincount(total_damage.ravel(), (weights @ table.damage.T).ravel(), max_damage + 1)

    ends = (float(solution.done.sum()), fall_totals[True], fall_totals[False], float(solution.stuck.sum()))
    done, caught, fell, stuck = (
        mark_certainty(end, sum(ends[:index] + ends[index + 1 :])) for index, end in enumerate(ends)
    )
    # The likeliest obstacle is worth naming if it stops more attempts than succeed.
    likeliest = max(solution.obstacles, key=solution.obstacles.__getitem__, default=None)
    risk = sum((falls.sum(axis=0) for falls in solution.falls.values()), np.zeros(climb.route.length + 1))
    return Odds(
        climber.name,
        "exact",
        done,
        caught,
        fell,
        stuck,
        damage=float(mean_damage),
        down=mark_certainty(down, up),
        dead=mark_certainty(dead, alive),
        injured=float(injured),
        rounds=solution.total_rounds / ends[0] if ends[0] > MIN_PROBABILITY**0.5 else None,  # a floor has no mean
        hp=hp,
        lethal=calculate_lethal_damage(climb.ruleset, climber),
        risk=tuple(risk.tolist()),
        damage_distribution=tuple(distribution.tolist()),
        bar=likeliest if likeliest and solution.obstacles[likeliest] > done else None,
    )


def calculate_down_by_position(
    climb: Climb, climber: Climber, protection: Protection | None, solution: AttemptSolution
) -> Probabilities:
    """Return the probability that the attempt in `solution` ends at 0 hit points, by the position where it ends."""
    down = solution.downed_by_position.copy()
    for all_falls, each_protection in ((solution.falls, protection), (solution.unheld_falls, None)):
        for positions, falls, branches, table in _iterate_landings(climb, climber, each_protection, all_falls):
            for branch in branches:
                down[positions] += (falls * table.down[:, branch.step_counts]).sum(axis=0) * branch.probabilities
    return down


def _iterate_landings(
    climb: Climb, climber: Climber, protection: Protection | None, all_falls: Mapping[int, Probabilities]
) -> Iterator[tuple[Integers, Probabilities, list[FallBranch], LandingTable]]:
    """Yield positions, the falls from them, how those end and what that does: once for each kind and exhaustion."""
    if not all_falls:
        return
    positions = np.flatnonzero(sum(falls.any(axis=0) for falls in all_falls.values()))
    *caught_branches, free_branch = list_fall_branches(climb, climber, protection, positions)
    # Rounded up to a power of 2, so that similar falls share a table.
    step_counts = range(1 << int(free_branch.step_counts.max(initial=0)).bit_length())
    profile = replace(climber.profile, name="")
    attempt = AttemptContext(profile, ClimberCondition(), Pitch(1), climb.options)
    # Single-use effects are spent before any fall.
    effects = climber.condition.spend_effects(is_climbing_roll=True).effects
    for exhaustion, falls in all_falls.items():
        landing = normalize_landing(
            climb.ruleset, replace(attempt, condition=ClimberCondition(exhaustion, effects=effects))
        )
        for branches in filter(None, (caught_branches, [free_branch])):
            caught = branches[0].is_caught
            table = build_landing_table(climb.ruleset, landing, climber.hp, len(falls), step_counts, caught=caught)
            charge_work(len(branches) * (WORK_PER_BRANCH + len(falls) * len(positions) / 250))
            yield positions, falls[:, positions], branches, table


def calculate_fall_odds(ruleset: Ruleset, attempt: AttemptContext, feet: int) -> FallOdds:
    """Return the odds of one free fall of `feet` for the climber in `attempt`."""
    step_counts = range(feet // damage.STEP_FEET, feet // damage.STEP_FEET + 1)
    table = build_landing_table(ruleset, attempt, attempt.profile.hp_left, 1, step_counts, caught=False)
    down, dead = (
        mark_certainty(table.down.item(), table.up.item()),
        mark_certainty(table.dead.item(), table.alive.item()),
    )
    return FallOdds(table.mean_damage.item(), down, dead, table.injured.item())


def mark_certainty(probability: float, complement: float) -> float:
    """Return `probability`, made exactly 1 if `complement` is 0, and kept below 1 otherwise."""
    if not complement:
        return 1.0 if probability else 0.0
    return min(float(probability), math.nextafter(1, 0))
