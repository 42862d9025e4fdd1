"""Check frequency and failure handling in the percentile rulesets."""

import pytest

from rules.actions import AllowRetry, Belay, FixRope, Haul, NextRound, Retry, TurnBack
from rules.dice import ScriptedDice
from rules.engine.scene_runner import play_rounds
from rules.events import AttemptMade
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from tests.support.builders import ClimbDriver, build_hit, build_profile, build_thief

WALL = Pitch(250)
LEDGES = Pitch(60, "ledges")
DEFAULT_CHECK_FREQUENCY = {"odnd": "once", "bx": "100ft", "1e": "once", "1e-dmg": "round", "dsg": "once", "2e": "once"}


def play_climb(rules, script, wall=WALL, **options):
    """Return (check count, round count, feet fallen) for a thief who rolls `script` and then only 1s."""
    steps = list(
        play_rounds(ClimbDriver(wall, build_thief(), rules=rules, **options).climb, ScriptedDice([*script, *[1] * 99]))
    )
    attempts = [event for _, events in steps for event in events if isinstance(event, AttemptMade)]
    return (
        sum(len(attempt.checks) for attempt in attempts),
        len(steps),
        attempts[-1].height if attempts[-1].outcome == "fell" else 0,
    )


@pytest.mark.parametrize("rules", DEFAULT_CHECK_FREQUENCY)
def test_each_ruleset_has_a_default_check_frequency(rules):
    assert play_climb(rules, ()) == play_climb(rules, (), checks=DEFAULT_CHECK_FREQUENCY[rules])


@pytest.mark.parametrize("rules", ["odnd", "bx", "1e"])
def test_odnd_bx_and_1e_move_one_checked_distance_a_round_or_use_the_dmg_rate(rules):
    assert [play_climb(rules, (), checks=checks)[:2] for checks in ("once", "100ft", "round")] == [
        (1, 1),
        (3, 3),
        (14, 14),
    ]


@pytest.mark.parametrize(("rules", "rounds"), [("1e-dmg", 14), ("dsg", 14), ("2e", 11)])
def test_the_check_frequency_does_not_affect_the_rate_in_1e_dmg_dsg_and_2e(rules, rounds):
    results = [play_climb(rules, (), checks=checks)[:2] for checks in ("once", "100ft", "round")]
    assert results == [(1, rounds), (3, rounds), (rounds, rounds)]


@pytest.mark.parametrize("rules", sorted(set(DEFAULT_CHECK_FREQUENCY) - {"2e"}))
def test_one_failed_check_for_the_pitch_falls_from_its_midpoint(rules):
    assert play_climb(rules, (100,), checks="once")[2] == 125


@pytest.mark.parametrize("rules", DEFAULT_CHECK_FREQUENCY)
def test_a_later_failure_falls_from_the_midpoint_of_its_checked_distance(rules):
    assert [play_climb(rules, script, checks="100ft")[2] for script in ((1, 100), (1, 1, 100))] == [150, 225]


@pytest.mark.parametrize("rules", DEFAULT_CHECK_FREQUENCY)
def test_a_failure_when_checking_each_round_falls_from_the_middle_of_that_rounds_feet(rules):
    assert play_climb(rules, (1, 1, 100), checks="round")[2] == (60 if rules == "2e" else 45)


@pytest.mark.parametrize("rules", DEFAULT_CHECK_FREQUENCY)
def test_each_pitch_requires_its_own_check(rules):
    assert play_climb(rules, (), [Pitch(10)] * 3, checks="once")[0] == 3


@pytest.mark.parametrize(("height", "checks"), [(100, 1), (101, 2)])
def test_bx_checks_each_100_feet_or_part(height, checks):
    assert play_climb("bx", (), Pitch(height))[0] == checks


@pytest.mark.parametrize(("direction", "expected_feet"), [("up", 10), ("down", 11)])
def test_the_checked_distance_of_a_round_ends_with_the_pitch(direction, expected_feet):
    driver = ClimbDriver(Pitch(21, "ledges"), build_thief(), rules="1e-dmg", direction=direction).close_round(100)
    assert (driver.landing.feet, driver.landing.damage) == (expected_feet, 1)


@pytest.mark.parametrize("profile", [build_profile(), build_thief()])
def test_bx_rolls_no_check_on_a_slope(profile):
    assert ClimbDriver(Pitch(40, "slope"), profile, rules="bx").close_round().get_height_and_status() == (40, "done")


@pytest.mark.parametrize(
    ("surface", "profile", "expected_target"),
    [
        ("ledges", build_thief(dexterity=18), 18),
        ("ledges", build_thief(dexterity=17), 87),
        ("ledges", build_thief(dexterity=18, level=4), 90),
        ("rope-and-wall", build_thief(climb_walls=0), 15),
        ("rough", build_thief(dexterity=18), 87),
    ],
)
def test_a_bx_thief_uses_the_dexterity_check_where_it_is_allowed_and_better(surface, profile, expected_target):
    assert ClimbDriver(Pitch(40, surface), profile, rules="bx").close_round(1).check.target == expected_target


def test_only_1e_dmg_has_a_notice_about_damp_walls():
    route = Route((LEDGES, WALL))
    assert [key for key, ruleset in RULESETS.items() if "damp" in ruleset.get_route_notice(route)] == ["1e-dmg"]


@pytest.mark.parametrize("pitch", [LEDGES, Pitch(20, condition="damp"), Pitch(20, hidden=True)])
def test_the_damp_notice_requires_a_visible_dry_rough_pitch(pitch):
    assert RULESETS["1e-dmg"].get_route_notice(Route((pitch,))) == ""


def test_a_retry_after_a_fall_requires_a_new_check():
    driver = ClimbDriver(WALL, build_thief(), rules="bx").close_round(1).close_round(100).apply_action(Retry("Mira"))
    assert driver.close_round(100).landing.feet == 50


def test_resuming_after_a_caught_fall_requires_a_new_check():
    driver = ClimbDriver(WALL, build_thief(), build_profile("Bran"), rules="dsg").set_heights(Bran=250)
    driver.apply_action(Belay("Bran", "Mira")).close_round(1)
    assert driver.apply_action(build_hit("Mira", plus=1), 100, 20).landing.caught
    assert driver.close_round().close_round(1).check.passed


def test_a_new_start_after_being_lowered_needs_a_new_check():
    driver = ClimbDriver(WALL, build_thief(), build_profile("Bran"), rules="dsg").set_heights(Bran=250).close_round(1)
    assert driver.apply_action(Haul("Bran", "Mira", lower=True)).close_round().close_round(100).landing.feet == 125


@pytest.mark.parametrize(("rules", "build"), [("dsg", build_profile), ("2e", build_profile), ("2e", build_thief)])
@pytest.mark.parametrize("checks", ["once", "100ft", "round"])
def test_failing_a_pitchs_first_check_is_stuck_until_the_gm_allows_a_retry(rules, build, checks):
    driver = ClimbDriver(LEDGES, build(load=1), rules=rules, checks=checks).close_round(100)
    assert driver.get_height_and_status() == (0, "stuck")
    assert driver.apply_action(AllowRetry("Mira")).close_round(1).get_height() > 0


def test_a_fixed_rope_allows_a_stuck_climber_to_retry():
    driver = (
        ClimbDriver(LEDGES, build_profile(), build_profile("Bran"), rules="2e")
        .set_heights(Bran=60)
        .close_round(100)
        .apply_action(FixRope("Bran"))
    )
    assert driver.close_round(1).check.target == 95


def test_turning_back_and_returning_allows_no_retry():
    driver = (
        ClimbDriver([Pitch(10, "ladder"), LEDGES], rules="2e")
        .close_round()
        .close_round(100)
        .apply_action(TurnBack("Mira"))
    )
    assert driver.close_round().get_height_and_status() == (0, "done")
    assert driver.apply_action(TurnBack("Mira")).apply_action(NextRound(5)).get_height_and_status() == (10, "stuck")


def test_a_climber_hauled_past_a_failed_pitch_can_attempt_the_next():
    driver = ClimbDriver(
        [Pitch(60, "ledges", ledge="perch"), LEDGES], build_profile(), build_profile("Bran"), rules="2e"
    ).set_heights(Bran=60)
    assert driver.roll_attempt("Mira", 100).apply_action(
        Haul("Bran", "Mira")
    ).close_round().close_round().get_height_and_status() == (60, "climbing")


@pytest.mark.parametrize("rules", ["dsg", "2e"])
@pytest.mark.parametrize("direction", ["down", "rappel"])
def test_a_failed_first_check_on_a_descent_leaves_a_thief_stuck_at_the_top(rules, direction):
    assert ClimbDriver(WALL, build_thief(climb_walls=30), rules=rules, direction=direction).close_round(
        100
    ).get_height_and_status() == (
        250,
        "stuck",
    )


@pytest.mark.parametrize(
    ("rules", "dice", "feet"),
    [
        ("bones", (3,), 5),
        ("3e", (5,), 15),
        ("oed", (5,), 30),
        ("odnd", (), 90),
        ("bx", (15,), 90),
        ("1e", (), 90),
        ("1e-dmg", (), 24),
    ],
)
def test_other_rulesets_rappel_by_climbing_down_a_fixed_rope(rules, dice, feet):
    assert (
        ClimbDriver(Pitch(90, "smooth"), rules=rules, direction="rappel").close_round(*dice).get_height() == 90 - feet
    )


@pytest.mark.parametrize("rules", ["bones", "2e"])
def test_a_traverse_in_a_rappel_keeps_its_surface(rules):
    assert ClimbDriver(Pitch(20, "smooth", traverse=True), rules=rules, direction="rappel")["Mira"].status == "stuck"
