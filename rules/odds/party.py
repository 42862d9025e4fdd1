"""Odds for everyone on a climb, under its own rules or under every ruleset."""

from rules.base import replace
from rules.engine import queries
from rules.odds.exact import calculate_exact_odds
from rules.odds.monte_carlo import TURN_BUDGET, simulate_team
from rules.odds.plan_odds import PlanEvaluator, calculate_solo_odds, combine_odds, find_best_plan
from rules.odds.results import BestPlan, Odds, PartyOdds
from rules.odds.scenarios import build_role_scenario, clear_orders, reset_climb
from rules.odds.work_budget import MAX_COMPARISON_WORK, limit_work
from rules.rulesets import RULESETS
from rules.state import Climb, Climber


@limit_work()
def calculate_climber_odds(climb: Climb, turns: int = TURN_BUDGET) -> list[Odds]:
    """Return the odds of one attempt by each climber, in their role under any plan. Other belayers have none."""
    teams = (simulate_team(climb, rope.members, turns // len(climb.ropes)) for rope in climb.ropes)
    roped = {odds.name: odds for team in teams for odds in team.members}
    party = []
    for climber in climb.climbers:
        if climb.plan and queries.is_under_plan(climb, climber):
            scenario = build_role_scenario(climb, climb.plan, climber.name)
            party.append(calculate_exact_odds(scenario, scenario.get_climber(climber.name)))
        elif not climber.belays:
            party.append(roped.get(climber.name) or calculate_exact_odds(climb, climber))
    return party


@limit_work()
def calculate_party_odds(climb: Climb) -> PartyOdds:
    """Return the odds of the whole party: those in the plan together, and the rest under their own orders."""

    def is_alone(climber: Climber) -> bool:
        is_planned = climb.plan and (queries.is_under_plan(climb, climber) or climber.name == climb.plan.leader)
        return not (is_planned or climber.dead or climber.belays or climb.find_rope(climber.name))

    groups = [calculate_solo_odds(climb, climber) for climber in climb.climbers if is_alone(climber)]
    groups += [simulate_team(climb, rope.members, TURN_BUDGET // len(climb.ropes)).party for rope in climb.ropes]
    if climb.plan:
        leader = climb.get_climber(climb.plan.leader)
        plan = climb.plan if leader.follows_plan else replace(climb.plan, piton_every=leader.piton_every)
        groups.append(PlanEvaluator(climb).evaluate_plan(plan))
    return combine_odds(groups)


@limit_work()
def compare_rulesets(climb: Climb) -> dict[str, list[Odds]]:
    """Return each climber's odds on the whole route under each ruleset, starting fresh and without the plan."""
    unplanned = replace(clear_orders(climb), plan=None) if climb.plan else climb
    return {key: calculate_climber_odds(reset_climb(unplanned, key), TURN_BUDGET // len(RULESETS)) for key in RULESETS}


@limit_work(MAX_COMPARISON_WORK)
def compare_best_plans(climb: Climb) -> dict[str, BestPlan]:
    """Return the party's best plan on the whole route under each ruleset, starting fresh."""
    return {key: find_best_plan(reset_climb(climb, key)) for key in RULESETS}
