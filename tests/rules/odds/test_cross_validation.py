"""The exact odds against enumerated play of the engine, against seeded play, and against icepool.

To cover a new rule, add a scenario: a function from a ruleset key to a `ClimbDriver` in which only Mira moves.
Enumeration detects an error of 1e-6 but needs a short attempt. Sampling is coarse, but suits any attempt,
and also checks `down`, `dead` and damage that is not linear in the dice.
"""

from functools import cache
from random import Random
from typing import get_args

import icepool
import pytest

from rules.actions import Adjust, Belay, Grant, Join, PitonEvery, SkipRests, TurnBack, Waive
from rules.base import replace
from rules.damage import FallDice
from rules.effects import Trait
from rules.hazards import Hazard
from rules.odds.damage_distribution import get_dice_distribution, get_dice_mean
from rules.odds.exact import calculate_exact_odds
from rules.route import Pitch
from rules.ruleset_spec import extend_spec
from rules.rulesets import RULESETS
from tests.support.builders import ClimbDriver, build_profile, build_thief
from tests.support.play_enumeration import BranchingDice, enumerate_play, find_metric_mismatches, get_metrics
from tests.support.random_generators import generate_steps
from tests.support.statistics import list_sampling_mismatches

TRIAL_COUNT = 200
MIXED_ROUTE = [Pitch(25, ledge="wide"), Pitch(15, traverse=True, pitons=(5,)), Pitch(30, pitons=(10, 20))]


def build_fall_prone_thief(**changes):
    """Return a profile with `changes` that falls often in every ruleset, and stays conscious after some falls."""
    return build_thief(**{"dexterity": 9, "constitution": 6, "hp": 12, "climb_walls": 75, "ranks": 12, **changes})


def create_climb(rules, pitches, profile=None, *, belayed=False, position=None, **driver_options):
    """Return a driver with Mira at `position` along `pitches`, any Dexterity bar waived, and a belayer if `belayed`."""
    driver = ClimbDriver(pitches, profile or build_fall_prone_thief(), rules=rules, **driver_options)
    if position is not None:
        driver.apply_action(Adjust("Mira", along=position))
    if driver["Mira"].status == "stuck":
        driver.apply_action(Waive("Mira"))
    return add_belayer(driver, build_profile("Oswin")) if belayed else driver


def add_belayer(driver, profile):
    return driver.apply_action(Join(profile)).apply_action(Belay(profile.name, "Mira"))


def isolate_climber(climb, name):
    """Return `climb` with only the climber `name`, ready to act, and their belayers."""
    climber = replace(climb.get_climber(name), acted=False, holding=False)
    climber = replace(climber, profile=replace(climber.profile, reactions=()))
    belayers = (
        replace(belayer, acted=False, hauls=None, profile=replace(belayer.profile, reactions=()))
        for belayer in climb.list_belayers(name)
    )
    return replace(
        climb,
        climbers=(climber, *belayers),
        ropes=(),
        consent_requests=(),
        on_ladders=(),
        ended=False,
        plan=None,
        auto=False,
    )


def calculate_exact_metrics(driver):
    return get_metrics(calculate_exact_odds(driver.climb, driver["Mira"]))


# Mira starts a few feet from the end, which keeps the number of states small.
PITON_SCENARIOS = {
    "three pitons": lambda rules: create_climb(rules, Pitch(60, pitons=(45, 50, 54)), belayed=True, position=56),
    "a piton too low to catch": lambda rules: create_climb(
        rules, Pitch(60, pitons=(25, 50)), belayed=True, position=56
    ),
    "two belayers": lambda rules: add_belayer(
        create_climb(rules, Pitch(60, pitons=(42,)), belayed=True, position=56), build_profile("Bran", strength=16)
    ),
    "automatic pitons": lambda rules: create_climb(
        rules, Pitch(55, pitons=(40,)), belayed=True, position=51
    ).apply_action(PitonEvery("Mira", 13)),
    "a traverse": lambda rules: create_climb(
        rules, [Pitch(40), Pitch(15, traverse=True, pitons=(5,))], belayed=True, position=51
    ),
}
ENUMERATED_SCENARIOS = {
    **PITON_SCENARIOS,
    "a hang height equal to the landing point": lambda rules: create_climb(
        rules, Pitch(20, pitons=(8, 9)), belayed=True, position=16
    ),
    "unprotected over a drop": lambda rules: create_climb(rules, Pitch(5), drop=18),
    "above a wide ledge": lambda rules: create_climb(rules, [Pitch(25, ledge="wide"), Pitch(22)], position=43),
    "descending on belay": lambda rules: create_climb(rules, Pitch(4), direction="down", drop=30, belayed=True),
    "rappelling with injuries": lambda rules: create_climb(
        rules, Pitch(4), build_fall_prone_thief(climb_walls=30), direction="rappel", drop=30, falls="injury"
    ),
    "a GM bonus": lambda rules: create_climb(rules, Pitch(4), drop=10).apply_action(Grant("Mira", bonus=-2)),
}
SAMPLED_SCENARIOS = {
    "unprotected over a drop": lambda rules: create_climb(rules, Pitch(40), drop=15),
    "belayed on a mixed route": lambda rules: create_climb(rules, MIXED_ROUTE, belayed=True).apply_action(
        PitonEvery("Mira", 10)
    ),
    "descending": lambda rules: create_climb(rules, MIXED_ROUTE, direction="down", caught_falls="linear", belayed=True),
    "rappelling": lambda rules: create_climb(
        rules, MIXED_ROUTE, build_fall_prone_thief(climb_walls=30), direction="rappel", falls="injury"
    ),
    "turned back": lambda rules: create_climb(rules, MIXED_ROUTE, belayed=True, position=65).apply_action(
        TurnBack("Mira")
    ),
    "GM penalties": lambda rules: create_climb(rules, Pitch(30), position=15).apply_action(Grant("Mira", -1, -2)),
}
ROCKFALL = Hazard("Rockfall", "round", 60, ("dex", 14), "1d6", half=True)
HAZARD_ROUTE = [Pitch(20, hazards=(Hazard("Trap", damage="1d4+1"),), ledge="perch"), Pitch(25, hazards=(ROCKFALL,))]
SAMPLED_SCENARIOS |= {
    "hazards": lambda rules: create_climb(rules, HAZARD_ROUTE, build_fall_prone_thief(hp=9)),
    "hazards on belay": lambda rules: create_climb(rules, HAZARD_ROUTE, belayed=True).apply_action(
        PitonEvery("Mira", 5)
    ),
    "every number of a profile": lambda rules: create_climb(
        rules,
        Pitch(50),
        build_fall_prone_thief(speed=20, climb_speed=10, check_bonus=-3, save_bonus=-4, athletics="half"),
    ),
    "bonus dice": lambda rules: create_climb(rules, Pitch(30), position=10).apply_action(Grant("Mira", 0, -9, (2, 4))),
    "house rules": lambda rules: create_climb(
        rules,
        Pitch(60, pitons=(20, 25, 30)),
        belayed=True,
        position=35,
        house_rules=extend_spec(
            RULESETS[rules].spec,
            {"fall_die": 3, "caught_fall_die": 8, "piton_dice": [6], "piton_holds_on": 2, "fall_margin": 2},
        ),
    ),
}
SAMPLED_SCENARIOS |= {
    trait: lambda rules, trait=trait: create_climb(
        rules, Pitch(60, pitons=(10, 30)), build_fall_prone_thief(traits=(trait,), save_bonus=-10), position=35
    )
    for trait in get_args(Trait)
}
STAMINA_SCENARIOS = {
    "every trait": lambda rules: create_climb(
        rules, Pitch(60), build_fall_prone_thief(acrobatics="trained", traits=("lucky", "reliable", "slow-fall"))
    ),
    "slow fall": lambda rules: create_climb(
        rules, Pitch(60), build_fall_prone_thief(exhaustion=3, traits=("slow-fall",)), position=45
    ),
    "exhaustion 4": lambda rules: create_climb(rules, Pitch(25), build_fall_prone_thief(exhaustion=4), position=10),
    "2024 exhaustion": lambda rules: create_climb(
        rules, Pitch(60), build_fall_prone_thief(constitution=2), exhaustion="2024", falls="cumulative"
    ),
    "fatal injuries": lambda rules: create_climb(
        rules, Pitch(30), build_fall_prone_thief(exhaustion=3, traits=("lucky",)), drop=140, falls="injury"
    ),
    "resting": lambda rules: create_climb(
        rules, [Pitch(20, ledge="perch")] * 2, build_fall_prone_thief(constitution=1)
    ),
    "skipping rests": lambda rules: STAMINA_SCENARIOS["resting"](rules).apply_action(SkipRests("Mira")),
}


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("scenario", ENUMERATED_SCENARIOS)
def test_enumerated_play_equals_the_exact_odds(scenario, rules):
    driver = ENUMERATED_SCENARIOS[scenario](rules)
    assert find_metric_mismatches(enumerate_play(driver.climb, "Mira"), calculate_exact_metrics(driver)) == {}


class HoldingPitonDice(BranchingDice):
    """Injects a fault: the first piton, tested on a d4, always holds."""

    def roll(self, sides, thresholds=()):
        return 1 if sides == 4 else super().roll(sides, thresholds)


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("scenario", PITON_SCENARIOS)
def test_enumeration_detects_pitons_that_always_hold(scenario, rules):
    driver = PITON_SCENARIOS[scenario](rules)
    faulty_metrics = enumerate_play(driver.climb, "Mira", HoldingPitonDice)
    assert "caught" in find_metric_mismatches(faulty_metrics, calculate_exact_metrics(driver))


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("scenario", SAMPLED_SCENARIOS)
def test_sampled_play_matches_the_exact_odds(scenario, rules):
    assert list_sampling_mismatches(SAMPLED_SCENARIOS[scenario](rules).climb, "Mira", TRIAL_COUNT) == []


@pytest.mark.parametrize("rules", [key for key, ruleset in RULESETS.items() if ruleset.has_stamina])
@pytest.mark.parametrize("scenario", STAMINA_SCENARIOS)
def test_sampled_play_matches_the_exact_odds_with_stamina_and_traits(scenario, rules):
    assert list_sampling_mismatches(STAMINA_SCENARIOS[scenario](rules).climb, "Mira", TRIAL_COUNT) == []


@pytest.mark.parametrize("rules", [key for key, ruleset in RULESETS.items() if "checks" in ruleset.options])
@pytest.mark.parametrize("checks", ["once", "100ft", "round"])
def test_enumerated_play_equals_the_exact_odds_at_each_check_frequency(checks, rules):
    driver = create_climb(rules, Pitch(110, "ledges"), build_fall_prone_thief(climb_walls=50), checks=checks)
    assert find_metric_mismatches(enumerate_play(driver.climb, "Mira"), calculate_exact_metrics(driver)) == {}


@pytest.mark.parametrize("rules", RULESETS)
def test_sampled_play_matches_the_exact_odds_from_random_states(rules):
    climbs = (result.climb for seed in range(20) for *_, result in generate_steps(Random(seed), rules, 30) if result)
    candidates = [
        (climb, climber.name)
        for climb in climbs
        if not climb.suspension
        for climber in climb.climbers
        if climber.status == "climbing"
    ]
    for climb, name in Random(0).sample(candidates, 4):
        assert list_sampling_mismatches(isolate_climber(climb, name), name, 50) == []


def test_icepool_agrees_on_a_short_climb():
    """Model 12 ft at DC 15 with Dexterity +2, a cap of 10, one roll of stamina and Constitution 1."""

    def get_d20(has_disadvantage):
        return icepool.d20.lowest(2) if has_disadvantage else icepool.d20

    @cache
    def get_outcome_die(height, is_stamina_spent, exhaustion):
        if height >= 12 or exhaustion == 5:
            return icepool.Die(["done" if height >= 12 else "stuck"])

        def resolve_roll(die, save_passed):
            if die > 1:
                return get_outcome_die(
                    height + min(die + 2, 10) // (2 if exhaustion >= 2 else 1), True, exhaustion + is_stamina_spent
                )
            if not save_passed:
                return "fell"
            return icepool.Reroll if is_stamina_spent else get_outcome_die(height, True, exhaustion)

        save = get_d20(exhaustion >= 3) + 2
        return icepool.map(resolve_roll, get_d20(exhaustion >= 1), (save >= 15) | (save >= 7))

    driver = ClimbDriver(Pitch(12), build_profile(constitution=1))
    odds, expected = calculate_exact_odds(driver.climb, driver["Mira"]), get_outcome_die(0, False, 0)
    assert (odds.done, odds.fell) == pytest.approx(
        [float(expected.probability(outcome)) for outcome in ("done", "fell")], rel=1e-9
    )


@pytest.mark.parametrize("dice", [FallDice(1, 6, True), FallDice(6, 6, True), FallDice(10, 4), FallDice(20, 6)])
@pytest.mark.parametrize("max_damage", [5, 24, 25, 70])
def test_icepool_agrees_on_the_damage_distribution(dice, max_damage):
    die = icepool.d(dice.sides)
    expected = dice.number @ (die.explode(depth=14) if dice.explodes else die)
    clipped = expected.clip(None, max_damage)
    assert get_dice_distribution(dice, max_damage).tolist() == pytest.approx(
        [float(clipped.probability(n)) for n in range(max_damage + 1)], abs=1e-12
    )
    assert get_dice_mean(dice) == pytest.approx(float(expected.mean()))
