"""The d20 rulesets that are data files, and house rules."""

import pytest

from rules.errors import UserError
from rules.route import Pitch
from rules.ruleset_spec import SPEC_RANGES, TABLE_KEYS, RulesetSpec, extend_spec, list_differences
from rules.rulesets import RULESETS
from tests.support.builders import ClimbDriver, build_profile, build_thief


def test_one_5e_success_covers_the_pitch_and_a_near_miss_is_rolled_again():
    driver = ClimbDriver(Pitch(40), build_profile(athletics="expert"), rules="5e-srd").close_round(7).close_round(11)
    assert driver.close_round().close_round().get_height_and_status() == (40, "done")


def test_a_5e_miss_by_5_falls_from_the_middle():
    assert ClimbDriver(Pitch(40), rules="5e-srd").close_round(10).landing.feet == 20


@pytest.mark.parametrize(("table", "expected"), [("2014", 7), ("2024", 10)])
def test_exhaustion_slows_a_5e_climber_who_needs_no_check(table, expected):
    driver = ClimbDriver(Pitch(40, "slope"), build_profile(exhaustion=2), rules="5e-srd", exhaustion=table)
    assert driver.close_round().get_height() == expected


def test_a_shadowdark_thief_has_advantage_and_the_better_modifier():
    check = ClimbDriver(Pitch(40), build_thief(), rules="shadowdark").close_round(2, 13).check
    assert (check.total, check.target) == (15, 15)


def test_the_second_check_of_3_5_falls_from_where_the_first_ended_or_is_not_rolled():
    assert ClimbDriver(Pitch(40), build_thief(), rules="3.5").close_round(15, 10).landing.feet == 7
    assert ClimbDriver(Pitch(7), build_thief(), rules="3.5").close_round(15)["Mira"].status == "done"


@pytest.mark.parametrize(("rules", "faces"), [("bones", (2,)), ("5e-srd", (15,)), ("3e", (12,)), ("3.5", (12, 12))])
def test_a_climb_speed_sets_the_feet_of_a_round(rules, faces):
    driver = ClimbDriver(Pitch(90), build_profile(dexterity=3, climb_speed=20), rules=rules)
    assert driver.close_round(*faces).get_height() == 20


def test_house_rules_count_only_under_the_ruleset_that_they_extend():
    overrides = {"dexterity_bar": False, "surface_dc": {"rough": 13}}
    spec = extend_spec(RULESETS["bones"].spec, overrides)
    assert list_differences(spec, RULESETS["bones"].spec) == overrides
    driver = ClimbDriver(Pitch(40), build_profile(dexterity=3), house_rules=spec)
    assert (driver["Mira"].status, driver.climb.ruleset.get_dc(Pitch(1, "rock"))) == ("climbing", 12)
    assert ClimbDriver(Pitch(40), rules="3e", house_rules=spec).climb.ruleset.get_dc(Pitch(1)) == 20


@pytest.mark.parametrize("key", sorted(SPEC_RANGES.keys() - {*TABLE_KEYS, "piton_dice"}))
def test_a_value_out_of_range_is_refused_by_name(key):
    with pytest.raises(UserError, match=key):
        extend_spec(RulesetSpec(), {key: SPEC_RANGES[key][0] - 1})
