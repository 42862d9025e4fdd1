"""A party's exact odds against seeded play of its plan."""

from random import Random

import pytest

from rules.actions import NextRound, PitonEvery, SetPlan
from rules.base import replace
from rules.dice import RandomDice
from rules.engine import apply_action
from rules.engine.planning import get_current_stage
from rules.engine.queries import can_close_round
from rules.events import Landed
from rules.hazards import Hazard
from rules.odds.party import calculate_party_odds
from rules.odds.plan_odds import find_best_plan
from rules.odds.results import PlanConstraints
from rules.plan import Plan
from rules.profile import Profile
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.builders import SLIP_AND_FALL, ClimbDriver
from tests.support.statistics import is_probability_plausible

TRIAL_COUNT = 250
# Poor saves and few hit points make every outcome common enough to measure.
PARTY = (
    Profile("Lead", 3, 12, 16, 14, 7, "trained", thief=True, ranks=12, climb_walls=80, save_bonus=-14),
    Profile("Anchor", 3, 16, 10, 14, 5, save_bonus=-14),
    Profile("Clumsy", 1, 9, 6, 12, 3, save_bonus=-14, weight=150),
)
STAGES = [Pitch(20, ledge="perch"), Pitch(12, traverse=True, ledge="wide"), Pitch(10), Pitch(12, "overhang", dc=15)]
DARTS = Hazard("Darts", "round", 25, damage="1d2", dislodge=False)
MIXED_PARTY = (
    Profile("Fighter", 3, 16, 10, 16, 31, "trained", saves=("str", "con")),
    Profile("Wizard", 3, 8, 12, 13, 17),
    Profile("Cleric", 3, 14, 8, 14, 24),
    Profile("Rogue", 3, 10, 16, 12, 21, acrobatics="expert", saves=("dex",), thief=True),
    Profile("Ranger", 3, 12, 14, 14, 28, "trained", saves=("str", "dex")),
)


def play_attempt(climb, dice):
    """Return (all up, any down) for one attempt: a faller leaves it, and the party goes no further than that stage."""
    failed_stage_end, is_any_down = None, False
    while can_close_round(climb) and not (failed_stage_end and get_current_stage(climb).start >= failed_stage_end):
        before, (climb, events) = climb, apply_action(climb, NextRound(), dice)
        is_any_down |= any(not climber.hp for climber in climb.climbers)
        landings = (event for event in events if isinstance(event, Landed))
        # A follower who is caught was held from above, and only loses the round.
        fallers = {each.climber_name for each in landings if not each.caught or each.climber_name == before.plan.leader}
        fallers |= {climber.name for climber in climb.climbers if not climber.hp}
        if before.plan.leader in fallers:
            return False, is_any_down
        if fallers:
            failed_stage_end = get_current_stage(before).end
            # Put on the ledge ahead, they take no further part in the stage.
            moved = (
                replace(each, position=failed_stage_end, hp=1, dead=False, fallen=False, depth_below_foot=0)
                if each.name in fallers
                else each
                for each in climb.climbers
            )
            climb = apply_action(replace(climb, climbers=tuple(moved)), SetPlan(before.plan), dice).climb
            if all(climber.position >= failed_stage_end for climber in climb.climbers):
                break
    return not failed_stage_end and all(map(climb.has_arrived, climb.climbers)), is_any_down


def assert_odds_match_play(driver, plan):
    climb, dice = driver.apply_action(SetPlan(plan)).climb, RandomDice(Random(0))
    odds = calculate_party_odds(climb)
    all_up, any_down = zip(*(play_attempt(climb, dice) for _ in range(TRIAL_COUNT)), strict=True)
    assert is_probability_plausible(odds.all_up, all_up), (odds, sum(all_up) / TRIAL_COUNT)
    assert is_probability_plausible(odds.any_down, any_down), (odds, sum(any_down) / TRIAL_COUNT)


@pytest.mark.parametrize("rules", RULESETS)
def test_play_on_several_stages_matches_the_odds_in_every_ruleset(rules):
    assert_odds_match_play(ClimbDriver(STAGES, *PARTY, rules=rules), Plan("Lead", "Anchor", 5, "together"))


@pytest.mark.parametrize("rules", ["bones", "3e", "5e-srd"])
@pytest.mark.parametrize("direction", ["up", "down"])
def test_play_with_belayed_followers_matches_the_odds(rules, direction):
    driver = ClimbDriver(
        [Pitch(20, "overhang", dc=15, ledge="perch"), Pitch(20)], *PARTY, rules=rules, direction=direction
    )
    assert_odds_match_play(driver, Plan("Lead", "Anchor", 10))


def test_play_under_a_hazard_matches_the_odds_of_those_who_climb_and_those_who_are_hauled():
    party = (*PARTY[:2], replace(PARTY[2], dexterity=3))
    assert_odds_match_play(ClimbDriver(Pitch(40, hazards=(DARTS,)), *party), Plan("Lead"))


@pytest.mark.parametrize(
    ("pitches", "direction", "heights"),
    [
        (Pitch(60, dc=10), "up", {"Lead": 30, "Anchor": 20, "Clumsy": 20}),
        (Pitch(50, "overhang", dc=6), "down", {"Lead": 0}),
        (Pitch(50, dc=6), "down", {"Lead": 20}),
        (Pitch(50), "down", {"Lead": 40, "Anchor": 40, "Clumsy": 40}),
    ],
)
def test_play_matches_the_odds_of_a_plan_that_is_set_mid_climb(pitches, direction, heights):
    driver = ClimbDriver(pitches, *PARTY, direction=direction).set_heights(**heights)
    assert_odds_match_play(driver, Plan("Lead", "Anchor", 5))


def test_a_leader_below_the_foot_is_hauled_up_and_leads():
    driver = ClimbDriver(Pitch(30, dc=10), *PARTY, drop=5).apply_action(SetPlan(Plan("Lead")))
    expected = calculate_party_odds(driver.climb)
    assert calculate_party_odds(driver.close_round(*SLIP_AND_FALL).climb).all_up == pytest.approx(
        expected.all_up, abs=0.01
    )


def test_a_leaders_own_piton_order_counts_in_place_of_the_plans():
    def create_driver(piton_every):
        return ClimbDriver(Pitch(50), *PARTY).apply_action(SetPlan(Plan("Lead", "Anchor", piton_every, "together")))

    overruled = create_driver(5).apply_action(PitonEvery("Lead", 20))
    assert calculate_party_odds(overruled.climb) == calculate_party_odds(create_driver(20).climb)


def test_a_leader_who_has_left_the_plan_belays_no_follower():
    def calculate_odds(follow):
        driver = ClimbDriver(Pitch(50), *PARTY).apply_action(SetPlan(Plan("Lead", follow=follow)))
        return calculate_party_odds(driver.apply_action(PitonEvery("Lead", 20)).climb)

    assert calculate_odds("belayed") == calculate_odds("together")


def test_the_best_plan_for_a_mixed_party():
    best = find_best_plan(ClimbDriver(Pitch(100), *MIXED_PARTY).climb)
    assert best.plan == Plan("Rogue", "Fighter", 10)
    assert (best.odds.all_up, best.odds.any_down) == pytest.approx((0.987741194, 0.001941556), abs=1e-8)


def test_a_climb_speed_takes_the_lead_and_named_parts_are_kept():
    climb = ClimbDriver(
        Pitch(100), *MIXED_PARTY, Profile("Tabaxi", 3, dexterity=16, hp=24, saves=("dex",), climb_speed=30)
    ).climb
    assert find_best_plan(climb).plan.leader == "Tabaxi"
    constraints = PlanConstraints(leader="Ranger", has_no_belayer=True)
    assert find_best_plan(climb, constraints).plan == Plan("Ranger")


def test_a_tie_goes_to_no_plan():
    best = find_best_plan(ClimbDriver(Pitch(100, "ladder"), *MIXED_PARTY).climb)
    assert (best.plan, best.odds.all_up, best.odds.any_down) == (None, 1, 0)
