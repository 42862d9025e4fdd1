"""A party's odds under a plan, and the search for the best plan."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple, get_args

import numpy as np

from rules.base import replace
from rules.engine import belaying, planning, queries
from rules.engine.belaying import Protection
from rules.errors import UserError
from rules.odds.damage_distribution import Probabilities
from rules.odds.exact import calculate_down_by_position, mark_certainty
from rules.odds.fall_distribution import calculate_hold_chance
from rules.odds.markov_chain import solve_attempt
from rules.odds.results import BestPlan, PartyOdds, PlanConstraints
from rules.odds.scenarios import build_role_climb, clear_orders, lift_stranded
from rules.odds.work_budget import charge_work, limit_work
from rules.plan import FollowStyle, Plan
from rules.state import Climb, Climber

PITON_SPACINGS = (0, 20, 15, 10, 5)  # simplest first
SCORE_TOLERANCE = 1e-9
CERTAINTY_TOLERANCE = 1e-12
WORK_PER_PLAN = 50
WORK_PER_RISKS = 120
WORK_PER_BAR_CHECK = 12


class StageRisks(NamedTuple):
    """One climber's probabilities on each stage, given that they have reached its start."""

    passes: Probabilities
    down: Probabilities


def calculate_solo_odds(climb: Climb, climber: Climber) -> PartyOdds:
    """Return the odds of `climber` as a party of one, under their own orders."""
    protection = belaying.find_protection(climb, climber)
    retry_chances = {}
    if protection:
        numbers = range(1, len(climb.route.pitches) + 1)
        retry_chances = _get_retry_chances(
            climb, climber, protection, dict.fromkeys(numbers, protection.top_rope_height)
        )
    solution = solve_attempt(climb, climber, retry_chances)
    down = calculate_down_by_position(climb, climber, protection, solution).sum()
    return build_party_odds(float(solution.done.sum()), float(down))


def combine_odds(groups: list[PartyOdds]) -> PartyOdds:
    """Return the odds of a party made of independent `groups`."""
    is_simulated = any(group.method == "simulated" for group in groups)
    any_down = 0.0
    for group in groups:
        any_down += (1 - any_down) * group.any_down
    margin = sum(group.margin**2 for group in groups) ** 0.5
    return PartyOdds(prod(group.all_up for group in groups), any_down, "simulated" if is_simulated else "exact", margin)


def build_party_odds(all_up: float, any_down: float) -> PartyOdds:
    """Return these probabilities without the rounding error that would make a certainty look uncertain."""
    shortfall = any_down or (1 - all_up if 1 - all_up > CERTAINTY_TOLERANCE else 0.0)
    return PartyOdds(mark_certainty(all_up, shortfall), min(any_down, 1.0))


def _get_retry_chances(
    climb: Climb, climber: Climber, protection: Protection, top_rope_heights: dict[int, int]
) -> dict[int, float]:
    """Return the chance that `protection` holds, for each pitch that is below its entry in `top_rope_heights`."""
    boundary_heights = climb.route.boundary_heights
    numbers = [
        number
        for number, top_rope_height in top_rope_heights.items()
        if boundary_heights[number - (climber.heading > 0)] < top_rope_height
    ]
    return (
        dict.fromkeys(numbers, calculate_hold_chance(climb, protection, protection.calculate_dc(0))) if numbers else {}
    )


class PlanEvaluator:
    """Evaluates plans for one climb. Each climber's attempt is solved once for each role that they could have."""

    def __init__(self, climb: Climb) -> None:
        self._climb = lift_stranded(clear_orders(climb))
        self._leader_climb = build_role_climb(self._climb, is_leader=True)
        self._follower_climb = build_role_climb(self._climb, is_leader=False)
        self._risks: dict[object, StageRisks] = {}
        self._roles_without_falls: set[object] = set()
        self._followers: dict[tuple[str, FollowStyle], StageRisks] = {}
        self._leader_retries: dict[tuple[str, str], dict[int, float]] = {}

    def evaluate_plan(self, plan: Plan) -> PartyOdds:
        """Return the odds of the plan's leader and its members."""
        charge_work(WORK_PER_PLAN)
        leader, (followers_pass, follower_down) = self._get_leader_risks(plan), self._get_follower_risks(plan)
        # Whoever goes second sets out only if those before them are through.
        is_leader_last = np.array([stage.rise < 0 for stage in self._climb.route.stages])
        down = np.where(
            is_leader_last, follower_down + followers_pass * leader.down, leader.down + leader.passes * follower_down
        )
        reached = np.cumprod(np.concatenate(([1.0], leader.passes * followers_pass)))
        return build_party_odds(float(reached[-1]), float(reached[:-1] @ down))

    def can_exceed_score(self, plan: Plan, score: float) -> bool:
        """Return whether `score` is below the chance that all arrive under `plan`, which pitons do not change."""
        all_up = float(self._get_leader_risks(replace(plan, piton_every=0)).passes.prod())
        return all_up > score and all_up * float(self._get_follower_risks(plan).passes.prod()) > score

    def can_lead(self, name: str) -> bool:
        return bool(self._get_leader_risks(Plan(name)).passes.all())

    def _get_leader_risks(self, plan: Plan) -> StageRisks:
        """Return the leader's risks, with a substitute or no belayer on the stage where the plan's is on the wall."""
        climb, risks = self._climb, self._get_belayed_risks(plan)
        if not plan.belayer or climb.is_standing(belayer := climb.get_climber(plan.belayer)):
            return risks
        leader = climb.get_climber(plan.leader)
        stage = climb.route.get_stage(leader.position)
        if stage.rise < 0 or (climb.is_standing(leader) and belayer.position < stage.start):
            return risks  # the belayer reaches a ledge before the leader sets out
        substitute = planning.find_belayer(replace(climb, plan=plan), plan)
        current = self._get_belayed_risks(replace(plan, belayer=substitute.name if substitute else None))
        is_current = np.array([each == stage for each in climb.route.stages])
        return StageRisks(*(np.where(is_current, *pair) for pair in zip(current, risks, strict=True)))

    def _get_belayed_risks(self, plan: Plan) -> StageRisks:
        climb = self._leader_climb
        leader = replace(climb.get_climber(plan.leader), piton_every=plan.piton_every)
        if not plan.belayer:
            return self._get_risks(climb, leader, belaying.find_protection(climb, leader), {}, ())
        belayer = climb.get_climber(plan.belayer)
        protection, standing_position = Protection(belayer, 1), belayer.position if climb.is_standing(belayer) else 0
        if (key := (plan.leader, plan.belayer)) not in self._leader_retries:
            heights = {
                number: belaying.get_top_rope_height(
                    climb, max(stage.end if stage.rise < 0 else stage.start, standing_position), leader
                )
                for stage in climb.route.stages
                for number in stage.pitch_numbers
            }
            self._leader_retries[key] = _get_retry_chances(climb, leader, protection, heights)
        return self._get_risks(climb, leader, protection, self._leader_retries[key], ())

    def _get_follower_risks(self, plan: Plan) -> StageRisks:
        """Return the probabilities that all the followers pass each stage, and that any is knocked out on it."""
        if (key := (plan.leader, plan.follow)) not in self._followers:
            followers = list(self._iterate_follower_risks(plan))
            log_up = np.sum([np.log1p(-np.minimum(risks.down, 1 - 1e-16)) for risks in followers], axis=0)
            self._followers[key] = StageRisks(np.prod([risks.passes for risks in followers], axis=0), -np.expm1(log_up))
        return self._followers[key]

    @cached_property
    def _unbarred_haulers(self) -> list[frozenset[str]]:
        """For each stage, the names of those who would haul there whoever leads."""
        climb = replace(self._follower_climb, plan=Plan(leader=""))
        charge_work(WORK_PER_BAR_CHECK * len(climb.climbers) * len(climb.route.pitches))
        return [
            frozenset(each.name for each in planning.list_plan_haulers(climb, stage)) for stage in climb.route.stages
        ]

    def _iterate_follower_risks(self, plan: Plan) -> Iterator[StageRisks]:
        climb = replace(self._follower_climb, plan=plan)
        leader, stages = climb.get_climber(plan.leader), climb.route.stages
        # The stages on which the leader holds a follower's rope from above.
        held_stages = {
            stage
            for stage in stages
            if leader.follows_plan and (leader.position <= stage.start if stage.rise < 0 else stage.rise)
        }
        heights = {
            number: belaying.get_top_rope_height(climb, stage.start if stage.rise < 0 else stage.end, leader)
            for stage in stages
            if stage in held_stages and plan.follow == "belayed"
            for number in stage.pitch_numbers
        }
        retry_chances = _get_retry_chances(climb, leader, Protection(leader, 1), heights)
        members = planning.list_members(climb)
        leaders = {leader.name} if leader in members and leader.is_conscious else set()
        for follower in members:
            if follower is leader:
                continue
            charge_work(20 + len(stages))
            limits = {
                names: queries.sum_haul_limits(
                    climb.ruleset, map(climb.get_climber, (names | leaders) - {follower.name})
                )
                for names in set(self._unbarred_haulers)
            }
            hauled_to = tuple(
                stage.end
                for stage, limit in zip(stages, map(limits.get, self._unbarred_haulers), strict=True)
                if (stage in held_stages if stage.rise < 0 else limit is None or follower.profile.weight <= limit)
            )
            protection = belaying.find_protection(climb, follower)
            yield self._get_risks(self._follower_climb, follower, protection, retry_chances, hauled_to)

    def _get_risks(
        self,
        climb: Climb,
        climber: Climber,
        protection: Protection | None,
        retry_chances: dict[int, float],
        hauled_to: tuple[int, ...],
    ) -> StageRisks:
        role = (climb is self._leader_climb, climber.name, hauled_to)
        if role in self._roles_without_falls:
            retry_chances, protection = {}, None
        risks_key = (role, tuple(retry_chances.items()), protection, protection and climber.piton_every)
        if risks_key not in self._risks:
            charge_work(WORK_PER_RISKS)
            # A leader's solution has rounds only so that it is shared with their own odds.
            solution = solve_attempt(
                climb, climber, retry_chances, hauled_to, counts_rounds=climb is self._leader_climb
            )
            stages = climb.route.stages
            if not (retry_chances or solution.falls):
                self._roles_without_falls.add(role)
            down_by_position = calculate_down_by_position(climb, climber, protection, solution)
            down = np.add.reduceat(down_by_position, [stage.start for stage in stages])
            passed = np.array(
                [solution.reached.get(stage.end, float(stage.end <= climber.position)) for stage in stages]
            )
            reached = np.maximum(np.concatenate(([1.0], passed[:-1])), np.finfo(float).tiny)
            self._risks[risks_key] = StageRisks(passed / reached, down / reached)
        return self._risks[risks_key]


@limit_work()
def find_best_plan(climb: Climb, constraints: PlanConstraints | None = None) -> BestPlan:
    """Return the plan with the highest score for everyone on `climb`, or the simplest of those that tie.

    If `constraints` is None, having no plan is a candidate too. Raise `UserError` if there is no candidate.
    """
    party = tuple(replace(climber, follows_plan=True) for climber in climb.climbers)
    climb = clear_orders(replace(climb, climbers=party))
    evaluator = PlanEvaluator(climb)
    turned_back = [calculate_solo_odds(climb, each) for each in climb.climbers if each.heading < 0 and not each.dead]
    best = None
    if constraints is None:
        best = BestPlan(
            None, combine_odds([calculate_solo_odds(climb, each) for each in climb.climbers if not each.dead])
        )
    for plan in _iterate_candidates(climb, evaluator, constraints):
        if best and not evaluator.can_exceed_score(plan, best.odds.score):
            continue
        odds = combine_odds([evaluator.evaluate_plan(plan), *turned_back])
        if best is None or odds.score > best.odds.score + SCORE_TOLERANCE:
            best = BestPlan(plan, odds)
    if best is None:
        raise UserError("No one on this climb can lead. Someone conscious must join, or face the end of the route.")
    return best


def _iterate_candidates(climb: Climb, evaluator: PlanEvaluator, constraints: PlanConstraints | None) -> Iterator[Plan]:
    """Yield the plans that meet `constraints`, simplest first."""
    named = constraints or PlanConstraints()
    able = [climber for climber in climb.climbers if climber.is_conscious and climber.heading > 0]
    leaders = [named.leader] if named.leader else [each.name for each in able if each.name != named.belayer]
    # A leader who can never arrive scores 0 by keeping everyone at the start, which is no plan at all.
    leaders = [name for name in leaders if evaluator.can_lead(name)] or (leaders if constraints else [])
    belay_choices = [True] if named.belayer else [False] if named.has_no_belayer else [False, True]
    spacings = PITON_SPACINGS if named.piton_every is None else [named.piton_every]
    follow_styles = [named.follow] if named.follow else get_args(FollowStyle)[::-1]
    for has_belayer, spacing, follow, leader in product(belay_choices, spacings, follow_styles, leaders):
        others = (climber for climber in able if climber.name != leader)
        strongest = max(others, key=lambda climber: climber.profile.strength, default=None)
        belayer = named.belayer or (strongest.name if strongest and has_belayer else None)
        plan = Plan(leader, belayer, spacing, follow)
        planning.validate_plan(climb, plan)
        yield plan
