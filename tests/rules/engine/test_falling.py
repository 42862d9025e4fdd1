"""Fall damage dice, massive damage and injuries."""

import pytest

from rules.actions import ReduceFallDamage
from rules.damage import INJURIES, get_fall_dice
from rules.engine import queries
from rules.odds.exact import calculate_exact_odds, calculate_fall_odds
from rules.options import RuleOptions
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.builders import FALLING_DICE, SLIP_AND_FALL, ClimbDriver, build_hit, build_profile, build_thief

WALL = Pitch(500)


@pytest.mark.parametrize(
    ("falls", "feet", "dice_count"),
    [
        ("exploding", 9, 0),
        ("exploding", 10, 1),
        ("exploding", 39, 6),
        ("exploding", 5_000, 125_250),
        ("cumulative", 59, 15),
        ("cumulative", 60, 20),
        ("flat", 199, 19),
        ("flat", 210, 20),
    ],
)
def test_the_fall_style_selects_the_dice_and_a_caught_fall_uses_d4s(falls, feet, dice_count):
    bones, options = RULESETS["bones"], RuleOptions(falls=falls)
    assert get_fall_dice(bones, options, feet, caught=False) == (dice_count, 6, falls == "exploding")
    assert get_fall_dice(bones, options, feet, caught=True) == (dice_count, 4, False)


@pytest.mark.parametrize(
    ("falls", "feet", "dice_count"), [("exploding", 300, 30), ("cumulative", 50, 5), ("cumulative", 300, 20)]
)
def test_linear_caught_falls_are_a_d4_a_step_under_the_same_cap(falls, feet, dice_count):
    assert get_fall_dice(RULESETS["bones"], RuleOptions(falls=falls, caught_falls="linear"), feet, caught=True)[:2] == (
        dice_count,
        4,
    )


def test_linear_caught_falls_do_not_affect_free_falls():
    assert get_fall_dice(RULESETS["bones"], RuleOptions(caught_falls="linear"), 40, caught=False).number == 10


@pytest.mark.parametrize(
    ("rules", "count_at_40_feet", "count_at_600_feet"),
    [("bones", 10, 1_830), ("dsg", 10, 20), ("oed", 4, 50), ("odnd", 4, 60), ("bx", 4, 60)]
    + [(rules, 4, 20) for rules in ("1e", "1e-dmg", "2e", "3e")],
)
def test_each_ruleset_has_a_default_fall_style_and_cap(rules, count_at_40_feet, count_at_600_feet):
    assert [get_fall_dice(RULESETS[rules], RuleOptions(), feet, caught=False).number for feet in (40, 600)] == [
        count_at_40_feet,
        count_at_600_feet,
    ]


def test_exploding_dice_add_a_die_for_each_6_recursively():
    assert ClimbDriver(WALL).set_heights(Mira=10).close_round(*SLIP_AND_FALL, 6, 6, 6, 2).landing.damage == 20


@pytest.mark.parametrize("falls", ["cumulative", "flat"])
def test_dice_do_not_explode_in_other_fall_styles(falls):
    assert ClimbDriver(WALL, falls=falls).set_heights(Mira=10).close_round(*SLIP_AND_FALL, 6).landing.damage == 6


@pytest.mark.parametrize(
    ("dice", "hp", "status"), [((1, 1, 1), 1, "fallen"), ((5, 1, 1), 0, "down"), ((5, 2, 1), 0, "dead")]
)
def test_excess_damage_of_at_least_maximum_hp_kills(dice, hp, status):
    mira = ClimbDriver(WALL, build_profile(hp=4)).set_heights(Mira=20).close_round(*SLIP_AND_FALL, *dice)["Mira"]
    assert (mira.hp, mira.status) == (hp, status)


@pytest.mark.parametrize("rules", sorted(set(RULESETS) - {"bones", "5e-srd"}))
def test_other_rulesets_have_no_massive_damage_rule(rules):
    driver = ClimbDriver(WALL, build_thief(hp=1), rules=rules).set_heights(Mira=400).close_round(*FALLING_DICE[rules])
    assert driver.get_height_and_status() == (0, "down")


def test_reaching_0_hit_points_on_the_wall_is_a_fall():
    driver = ClimbDriver(WALL).set_heights(Mira=30).apply_action(build_hit("Mira", plus=500))
    assert (driver.landing.feet, driver.get_height_and_status()) == (30, (0, "down"))


def test_reaching_0_hit_points_on_a_perch_is_not_a_fall():
    assert ClimbDriver([Pitch(30, ledge="perch"), WALL]).set_heights(Mira=30).apply_action(
        build_hit("Mira", plus=500)
    ).get_height_and_status() == (30, "down")


@pytest.mark.parametrize(
    ("feet", "die", "injury"),
    [
        (10, 10, ""),
        (10, 9, "sprained ankle"),
        (50, 13, "sprained ankle"),
        (50, 12, "broken arm"),
        (120, 7, "broken back"),
        (120, 6, "lost limb"),
        (120, 2, "lost limb"),
    ],
)
def test_an_injury_fall_is_a_constitution_save_that_grows_with_height(feet, die, injury):
    driver = (
        ClimbDriver(WALL, build_profile(constitution=10), falls="injury")
        .set_heights(Mira=feet)
        .close_round(*SLIP_AND_FALL, die)
    )
    assert (driver["Mira"].injuries, driver["Mira"].hp) == ((INJURIES.index(injury),) if injury else (), 500)


@pytest.mark.parametrize("rules", RULESETS)
def test_an_injury_save_missed_by_31_kills(rules):
    driver = ClimbDriver(WALL, build_thief(constitution=10), rules=rules, falls="injury").set_heights(Mira=120)
    driver.apply_action(build_hit("Mira", plus=1, saves=True), *FALLING_DICE[rules][:2], 1)
    assert (driver.landing.dead, driver["Mira"].hp, driver["Mira"].status) == (True, 0, "dead")


@pytest.mark.parametrize(("cancel", "expected_injuries"), [(True, ()), (False, (INJURIES.index("lost limb"),))])
def test_reducing_a_fatal_injury_revives_the_climber(cancel, expected_injuries):
    driver = (
        ClimbDriver(WALL, falls="injury")
        .set_heights(Mira=400)
        .close_round(*SLIP_AND_FALL, 20)
        .apply_action(ReduceFallDamage("Mira", cancel))
    )
    assert (driver["Mira"].status, driver["Mira"].hp, driver["Mira"].injuries) == ("fallen", 500, expected_injuries)


@pytest.mark.parametrize(("feet", "expected_chance"), [(110, 0), (120, 0.05), (170, 0.55), (220, 1)])
def test_fall_odds_count_a_fatal_injury_as_dead_and_down(feet, expected_chance):
    driver = ClimbDriver(WALL, build_profile(constitution=10), falls="injury")
    odds = calculate_fall_odds(driver.climb.ruleset, queries.build_attempt_context(driver.climb, driver["Mira"]), feet)
    assert (odds.dead, odds.down, odds.injured) == pytest.approx((expected_chance, expected_chance, 1))


def test_exact_odds_count_a_fatal_injury_in_a_ruleset_without_massive_damage():
    driver = ClimbDriver(Pitch(340), build_thief(constitution=10), rules="1e", falls="injury")
    odds = calculate_exact_odds(driver.climb, driver["Mira"])
    assert (odds.dead, odds.down, sum(odds.damage_distribution)) == pytest.approx((0.15 * 0.55, 0.15 * 0.55, 1))


def test_a_caught_or_short_fall_causes_no_injury():
    assert ClimbDriver(WALL, falls="injury").set_heights(Mira=9).close_round(*SLIP_AND_FALL).landing.save is None
    driver = (
        ClimbDriver(WALL, *map(build_profile, "AB"), falls="injury")
        .set_heights(A=60, B=50)
        .tie_rope("A", "B")
        .roll_attempt("A", *SLIP_AND_FALL, 15)
    )
    assert (driver.landing.feet, driver.landing.save, driver["A"].hp) == (30, None, 500)
