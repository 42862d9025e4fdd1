"""Invariants of the odds: normalization, exact 0 and 1, advice, and redaction of hidden pitches."""

from random import Random

import pytest

from rules.actions import Belay, ChangePitch, Haul, Join, PitonEvery, SkipRests, TurnBack
from rules.attempts import AttemptContext, ClimberCondition
from rules.base import replace
from rules.odds.advice import list_advice
from rules.odds.exact import calculate_exact_odds, calculate_fall_odds
from rules.odds.party import calculate_climber_odds, compare_rulesets
from rules.odds.scenarios import neutralize_hidden
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.builders import ClimbDriver, build_profile, build_strong_profile, build_thief
from tests.support.random_generators import generate_steps


def calculate_odds(driver):
    return calculate_exact_odds(driver.climb, driver["Mira"])


def get_outcome_chances(odds):
    return odds.done, odds.caught, odds.fell, odds.stuck


def get_advice(driver):
    return {
        item.change: item
        for item in list_advice(driver.climb, calculate_climber_odds(driver.climb))
        if item.name == "Mira"
    }


@pytest.mark.parametrize("rules", RULESETS)
def test_outcome_and_damage_probabilities_sum_to_1_in_random_states(rules):
    climbs = [result.climb for seed in range(8) for *_, result in generate_steps(Random(seed), rules, 60) if result]
    for climb in climbs[::10]:
        for climber in climb.climbers:
            odds = calculate_exact_odds(climb, climber)
            assert (sum(get_outcome_chances(odds)), sum(odds.damage_distribution)) == pytest.approx((1, 1))
            assert sum(odds.risk) == pytest.approx(odds.caught + odds.fell)
            assert odds.dead <= odds.down + 1e-12 <= 1 - odds.done + 2e-12
            if not any(pitch.hazards for pitch in climb.route.pitches):  # which can knock out a standing climber
                assert odds.down <= odds.caught + odds.fell + 1e-12


def test_a_climb_that_cannot_fail_is_exactly_certain():
    odds = calculate_odds(ClimbDriver(Pitch(999, "slope"), build_strong_profile()))
    assert (get_outcome_chances(odds), odds.damage, odds.down) == ((1, 0, 0, 0), 0, 0)


def test_a_climber_barred_from_a_later_pitch_has_no_chance_to_finish():
    odds = calculate_odds(ClimbDriver([Pitch(50), Pitch(10, "smooth")]))
    assert (odds.done, odds.rounds) == (0, None)


def test_a_climber_certain_to_be_exhausted_has_no_chance_to_finish():
    assert calculate_odds(ClimbDriver(Pitch(500), build_profile(constitution=1))).done == 0


@pytest.mark.parametrize(
    "driver",
    [
        ClimbDriver(Pitch(5_000, "slope"), build_profile(dexterity=18, constitution=2)),
        ClimbDriver(Pitch(5_000, "cracked", "damp"), build_thief(climb_walls=55), rules="1e-dmg"),
        ClimbDriver([Pitch(100)] * 50, build_profile(ranks=0, armor="studded", strength=12), rules="3e"),
    ],
)
def test_a_probability_that_underflows_is_still_nonzero(driver):
    odds = calculate_odds(driver)
    assert 0 < odds.done < 1e-100
    assert max(get_outcome_chances(odds)) < 1


@pytest.mark.parametrize(("feet", "is_certain"), [(430, False), (450, True)])
def test_a_fall_is_certain_to_down_only_if_its_minimum_damage_does(feet, is_certain):
    context = AttemptContext(build_profile(hp=999), ClimberCondition(), Pitch(10), RuleOptions())
    assert (calculate_fall_odds(RULESETS["bones"], context, feet).down == 1) is is_certain


def test_only_exploding_dice_can_always_down_a_climber():
    context = AttemptContext(build_profile(hp=999), ClimberCondition(), Pitch(10), RuleOptions())
    assert (
        calculate_fall_odds(RULESETS["bones"], context, 10).down > 0,
        calculate_fall_odds(RULESETS["3e"], context, 10).down,
    ) == (True, 0)


def test_a_failed_pitch_blocks_a_climber_before_it_but_not_one_past_it():
    driver = ClimbDriver(
        [Pitch(10, "ladder"), Pitch(60, "ledges")], build_profile(), build_profile("Bran"), rules="2e"
    ).set_heights(Bran=70)
    driver.close_round().close_round(100).apply_action(TurnBack("Mira")).close_round().apply_action(TurnBack("Mira"))
    assert get_outcome_chances(calculate_odds(driver)) == (0, 0, 0, 1)
    assert get_outcome_chances(calculate_odds(driver.apply_action(Haul("Bran", "Mira")).close_round())) == (1, 0, 0, 0)


def test_rope_teams_are_simulated_with_a_margin_and_belayers_are_omitted():
    driver = ClimbDriver(Pitch(20), *map(build_profile, "ABCD")).tie_rope("A", "B").apply_action(Belay("D", "C"))
    party = calculate_climber_odds(driver.climb, turns=1_000)
    assert [(odds.name, odds.method, odds.margin > 0) for odds in party] == [
        ("A", "simulated", True),
        ("B", "simulated", True),
        ("C", "exact", False),
    ]
    assert all(sum(get_outcome_chances(odds)) == pytest.approx(1) for odds in party)


def test_simulating_a_rope_that_has_no_effect_matches_the_exact_odds():
    driver = ClimbDriver(Pitch(60), build_thief(climb_walls=60), build_thief("B"), rules="odnd")
    exact, simulated = calculate_odds(driver), calculate_climber_odds(driver.tie_rope("Mira", "B", gap=100).climb)[0]
    assert simulated.done == pytest.approx(exact.done, abs=simulated.margin)


def test_a_comparison_resets_the_party_under_each_ruleset():
    comparison = compare_rulesets(ClimbDriver(Pitch(60), build_thief()).close_round(8).climb)
    assert comparison == {
        rules: [calculate_odds(ClimbDriver(Pitch(60), build_thief(), rules=rules))] for rules in RULESETS
    }


def test_advice_on_pitons_and_a_rope_matches_the_odds_after_the_change():
    driver = ClimbDriver(Pitch(100), build_profile(hp=10))
    advice = get_advice(driver)
    roped = calculate_odds(
        ClimbDriver(Pitch(100), build_profile(hp=10)).apply_action(ChangePitch(1, Pitch(100, roped=True)))
    )
    assert {item.before for item in advice.values()} == {calculate_odds(driver).down}
    driver.apply_action(Join(Profile("Oswin"))).apply_action(Belay("Oswin", "Mira")).apply_action(
        PitonEvery("Mira", 10)
    )
    assert {change: item.after for change, item in advice.items()} == {
        "a piton every 10 ft and a belayer": calculate_odds(driver).down,
        "a fixed rope": roped.down,
    }


def test_advice_on_armour_and_rests_matches_the_odds_after_the_change():
    unarmoured, armoured = (
        ClimbDriver(Pitch(50, "ledges"), build_profile(armor=armor), rules="2e") for armor in ("none", "plate")
    )
    assert get_advice(armoured)["no armour"].after == calculate_odds(unarmoured).done
    driver = ClimbDriver([Pitch(30, "slope", ledge="perch")] * 5, build_profile(constitution=3))
    odds_with_rests = calculate_odds(driver)
    assert get_advice(driver.apply_action(SkipRests("Mira")))["resting on ledges"].after == odds_with_rests.done


@pytest.mark.parametrize("roped", [False, True])
def test_a_fixed_rope_is_advised_for_a_retry_only_on_an_unroped_pitch(roped):
    assert (
        "a fixed rope" in get_advice(ClimbDriver(Pitch(50, "ledges", roped=roped), rules="2e").close_round(100))
    ) is not roped


@pytest.mark.parametrize("rules", RULESETS)
def test_player_odds_are_independent_of_hidden_pitch_details(rules):
    def calculate_player_odds(hidden_pitch):
        driver = ClimbDriver(
            [Pitch(20), replace(hidden_pitch, hidden=True), Pitch(30)],
            build_thief(),
            build_profile("Oswin"),
            rules=rules,
        )
        visible_climb = neutralize_hidden(
            driver.apply_action(Belay("Oswin", "Mira")).apply_action(PitonEvery("Mira", 25)).climb
        )
        return visible_climb, calculate_climber_odds(visible_climb)

    assert calculate_player_odds(Pitch(40, "slope")) == calculate_player_odds(
        Pitch(40, "smooth", "damp", 30, "wide", pitons=(0, 40), note="!", roped=True)
    )
