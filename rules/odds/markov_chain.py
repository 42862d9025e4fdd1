"""One unroped climber's attempt, as a Markov chain solved pitch by pitch up to their first fall."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import prod

import numpy as np

from rules.base import replace
from rules.engine import queries
from rules.engine.hazard_strikes import list_due_hazards
from rules.engine.resting import will_rest_at
from rules.obstacles import Obstacle
from rules.odds.convolution import cross_by_convolution
from rules.odds.damage_distribution import MIN_PROBABILITY, Probabilities
from rules.odds.hazard_chain import HazardModel, cross_with_hazards, strike_on_entry
from rules.odds.stepwise import cross_stepwise
from rules.odds.strikes import INCAPACITATED_ROWS
from rules.odds.transitions import (
    PROBABILITY,
    Crossing,
    Flows,
    RoundModel,
    add_flow,
)
from rules.odds.work_budget import charge_work
from rules.route import PitchLocation
from rules.state import Climb, Climber

WORK_PER_PITCH = 100
# An array of falls is charged for its cells past the first few, to limit the memory that one job adds to the cache.
FREE_CELLS = 100_000
CELLS_PER_WORK_UNIT = 5


@dataclass
class AttemptSolution:
    """How an attempt ends. Each array's first index is the hit point row, as `transitions` defines it."""

    done: Probabilities
    stuck: Probabilities  # including a climber whom a hazard knocks out where they cannot fall
    downed_by_position: Probabilities  # the probability of that case, at the position where each pitch is entered
    total_rounds: float = 0.0  # times the probability of `done`
    falls: dict[int, Probabilities] = field(default_factory=dict)  # by exhaustion, then row and position
    unheld_falls: dict[int, Probabilities] = field(default_factory=dict)  # likewise, after a belay from above failed
    reached: dict[int, float] = field(default_factory=dict)  # the probability of reaching each pitch's end position
    obstacles: dict[tuple[int, Obstacle], float] = field(default_factory=lambda: defaultdict(float))  # by pitch number
    hazard_damage: float = 0.0  # the mean over all attempts


def solve_attempt(
    climb: Climb,
    climber: Climber,
    retry_chances: Mapping[int, float] | None = None,
    hauled_to: Collection[int] = (),
    *,
    counts_rounds: bool = True,
) -> AttemptSolution:
    """Solve the attempt of `climber` from where they are.

    Args:
        climb: The climb, whose other climbers are ignored.
        climber: Someone who is not on a rope team.
        retry_chances: By pitch number, the probability that a fall is caught from above and only loses the round.
        hauled_to: The end position of each stage on which the climber is hauled if they are stuck.
        counts_rounds: Whether `total_rounds` is needed. Hazards are cheaper to solve without it.
    """
    # Without what the chain does not read, one solution serves every protection, and every climber of this build.
    climber = replace(
        climber,
        profile=replace(climber.profile, name=""),
        owner_id=None,
        saved_climber_id=None,
        piton_every=0,
        pitons=0,
    )
    wall = Climb(climb.route, climb.rules, climb.options, rests=climb.rests)
    retries = tuple((number, chance) for number, chance in (retry_chances or {}).items() if chance)
    return _solve_chain(wall, climber, retries, frozenset(hauled_to), counts_rounds=counts_rounds)


@lru_cache(maxsize=48)
def _solve_chain(
    climb: Climb,
    climber: Climber,
    retries: tuple[tuple[int, float], ...],
    hauled_to: frozenset[int],
    *,
    counts_rounds: bool,
) -> AttemptSolution:
    retry_chances = dict(retries)
    route, ruleset = climb.route, climb.ruleset
    has_hazards = climber.is_conscious and any(pitch.hazards for pitch in route.pitches)
    row_count = climber.hp + INCAPACITATED_ROWS if has_hazards else 1
    solution = AttemptSolution(np.zeros(row_count), np.zeros(row_count), np.zeros(route.length + 1))
    pitches = (*route.pitches, route.pitches[0].to_rope_surface())
    max_stamina_used = max(ruleset.get_stamina(climber.profile, pitch) or 0 for pitch in pitches)

    start_flow = np.zeros((2, row_count))
    start_flow[PROBABILITY, 0] = 1
    start = {replace(climber.condition, stamina_used=min(climber.condition.stamina_used, max_stamina_used)): start_flow}
    is_blocked = bool(climber.depth_below_foot) or not climber.is_conscious
    climbing, blocked = ({}, start) if is_blocked else (start, {})
    climber = replace(climber, depth_below_foot=0)
    while (climbing or blocked) and not climb.has_arrived(climber):
        charge_work(WORK_PER_PITCH)
        location, attempt = climb.locate_pitch(climber), queries.build_attempt_context(climb, climber)
        model = RoundModel(ruleset, attempt, max_stamina_used, retry_chances.get(location.number, 0.0))
        hazard_model = HazardModel(
            climber.hp, row_count, tuple(list_due_hazards(climber, location)), climb.is_standing(climber), counts_rounds
        )
        end = location.get_position(location.pitch.height)
        rests = will_rest_at(climb, climber, end)
        if climb.has_failed_pitch(climber) and not ruleset.has_effect(attempt, "spider-climb"):
            crossing = Crossing(row_count, model.distance, blocked=climbing)
        else:
            keeps_stamina = not rests and end != route.get_goal(climber.heading)
            crossing = _cross_pitch(model, hazard_model, climbing, keeps_stamina=keeps_stamina)
        _record_crossing(solution, crossing, location, is_held_from_above=bool(model.retry_chance))
        climbing, blocked = crossing.crossed, _merge_flows(blocked, crossing.blocked)

        if route.get_stage(climber.position).end not in hauled_to:
            solution.stuck += _sum_probabilities(blocked)
            blocked = {}
        elif blocked and has_hazards and location.pitch.hazards:
            haul = cross_with_hazards(model, hazard_model._replace(is_hauled=True), blocked)
            _record_crossing(solution, haul, location, is_held_from_above=False)
            blocked = haul.crossed
        climber = replace(climber, position=end)
        if climber.position in hauled_to:
            climbing, blocked = _merge_flows(climbing, blocked), {}
        climbing = _leave_pitch(climbing, rests=rests)
        solution.reached[climber.position] = float(np.sum(_sum_probabilities(climbing)))
    solution.stuck += _sum_probabilities(blocked)
    solution.done += _sum_probabilities(climbing)
    if counts_rounds:
        solution.total_rounds = float(sum(flow[1:].sum() for flow in climbing.values()))
    return solution


def _sum_probabilities(flows: Flows) -> Probabilities | float:
    return sum((flow[PROBABILITY] for flow in flows.values()), 0.0)


def _merge_flows(first: Flows, second: Flows) -> Flows:
    merged = dict(first)
    for condition, flow in second.items():
        add_flow(merged, condition, flow)
    return merged


def _leave_pitch(crossed: Flows, *, rests: bool) -> Flows:
    """Return `crossed` as it enters the next pitch, after a rest if `rests`."""
    arrivals: Flows = {}
    for condition, flow in crossed.items():
        if len(flow[PROBABILITY]) == 1 and flow[PROBABILITY, 0] < MIN_PROBABILITY:
            flow[PROBABILITY, 0] = MIN_PROBABILITY  # there is a way across, even if it is too rare for a float
        add_flow(arrivals, replace(condition.apply_rest() if rests else condition, checked_distance=0), flow)
    return arrivals


def _record_crossing(
    solution: AttemptSolution, crossing: Crossing, location: PitchLocation, *, is_held_from_above: bool
) -> None:
    positions = location.origin + location.heading * np.arange(location.along, location.pitch.height)
    falls = solution.unheld_falls if is_held_from_above else solution.falls
    for exhaustion, probabilities in crossing.falls.items():
        if exhaustion not in falls:
            shape = (crossing.row_count, len(solution.downed_by_position))
            charge_work(max(prod(shape) - FREE_CELLS, 0) / CELLS_PER_WORK_UNIT)
            falls[exhaustion] = np.zeros(shape)
        falls[exhaustion][:, positions] += probabilities
    for obstacle, probability in crossing.obstacles.items():
        solution.obstacles[location.number, obstacle] += probability
    if crossing.downed is not None:
        solution.stuck += crossing.downed
        solution.downed_by_position[positions[0]] += crossing.downed.sum()
    solution.hazard_damage += crossing.hazard_damage


def _cross_pitch(model: RoundModel, hazard_model: HazardModel, arrivals: Flows, *, keeps_stamina: bool) -> Crossing:
    """Return where `arrivals` end up on the pitch of `model`, by the fastest method that suits it."""
    if hazard_model.row_count > 1 and any(hazard.when == "round" for hazard in model.attempt.pitch.hazards):
        return cross_with_hazards(model, hazard_model, arrivals)
    cross = (
        cross_stepwise
        if model.ruleset.checks_by_distance
        else partial(cross_by_convolution, keeps_stamina=keeps_stamina)
    )
    if hazard_model.row_count == 1:
        return cross(model, arrivals)
    # Past the entry, hit points do not change, so one crossing from each condition serves every row.
    crossing, struck = strike_on_entry(model, hazard_model, arrivals)
    for condition, arrival in struck.items():
        unit = cross(model, {condition: np.array([[1.0], [0.0]])})
        charge_work(10 * len(unit.crossed) + len(unit.falls) * crossing.row_count * crossing.distance / 300)
        crossing.add_scaled(unit, arrival)
    return crossing
