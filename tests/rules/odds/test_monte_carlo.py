"""The rope team estimator against plain play of the engine, and the coverage of its margin."""

from functools import cache
from random import Random

import pytest

from rules.hazards import Hazard
from rules.odds.exact import calculate_exact_odds
from rules.odds.monte_carlo import TARGET_MARGIN, simulate_team
from rules.odds.team_trials import TrialRunner
from rules.route import Pitch
from tests.support.builders import ClimbDriver, build_profile, build_thief
from tests.support.plain_trials import estimate_by_plain_play, list_team_probabilities

NAMES = ("Mira", "Bran")
PLAIN_TRIAL_COUNT = 800
ROCKFALL = Hazard("Rockfall", "round", 30, ("dex", 12), "1d6")
SCENARIOS = {
    "slips and exhaustion": ("bones", Pitch(35), {"dexterity": 15, "constitution": 1, "save_bonus": -8}),
    "checks every round": ("5e-srd", Pitch(40, dc=10), {}),
    "two checks a round": ("3e", Pitch(40, dc=14), {"ranks": 6}),
    "checks by the stretch": ("2e", Pitch(40), {"climb_walls": 70}),
    "a hazard": ("bones", Pitch(30, hazards=(ROCKFALL,)), {"dexterity": 15}),
}


def build_team(rules, pitch, profile_changes):
    profiles = (build_thief(name, hp=6, **profile_changes) for name in NAMES)
    return ClimbDriver(pitch, *profiles, rules=rules, drop=10).tie_rope(*NAMES, gap=10).climb


@cache
def get_plain_estimates(scenario):
    return estimate_by_plain_play(build_team(*SCENARIOS[scenario]), PLAIN_TRIAL_COUNT, Random(1))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_estimate_matches_plain_play(scenario):
    climb = build_team(*SCENARIOS[scenario])
    estimates = list_team_probabilities(simulate_team(climb, climb.ropes[0].members, 6_000))
    expected = get_plain_estimates(scenario)
    assert 0.05 < expected["all_up"] < 0.95
    for key, (probability, margin) in estimates.items():
        plain_variance = max(expected[key], 0.005) * (1 - expected[key]) / PLAIN_TRIAL_COUNT
        standard_error = (plain_variance + (margin / 1.96) ** 2) ** 0.5
        assert probability == pytest.approx(expected[key], abs=3.5 * standard_error), key


def test_the_margin_covers_the_exact_odds_in_about_95_percent_of_runs():
    """The rope is too long to limit or to catch anyone, so each member's exact odds alone are the truth."""
    profiles = (build_profile(name, dexterity=15, constitution=2, save_bonus=-8) for name in NAMES)
    driver = ClimbDriver(Pitch(30), *profiles)
    exact = calculate_exact_odds(driver.climb, driver["Mira"])
    climb = driver.tie_rope(*NAMES, gap=100).climb
    leaders = [simulate_team(climb, NAMES, 400, seed).members[0] for seed in range(60)]
    errors = [abs(odds.done - exact.done) / odds.margin for odds in leaders]
    assert sum(error <= 1 for error in errors) >= 54
    assert sum(error <= 0.25 for error in errors) < 54  # a needlessly wide margin would cover everything


def test_the_weights_of_a_trial_sum_to_1():
    runner = TrialRunner(build_team(*SCENARIOS["a hazard"]), Random(0))
    assert [sum(path.weight for path in runner.play_trial()) for _ in range(10)] == pytest.approx([1] * 10)


def test_an_ordinary_team_reaches_the_target_margin():
    climb = ClimbDriver(Pitch(100), *map(build_profile, NAMES)).tie_rope(*NAMES).climb
    team = simulate_team(climb, climb.ropes[0].members)
    assert 0 < max(team.party.margin, *(odds.margin for odds in team.members)) <= TARGET_MARGIN
