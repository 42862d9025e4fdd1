"""Effects, gear and the profile's numbers."""

import pytest

from rules.actions import AddEffect, Adjust, Grant, RemoveEffect, ThrowHook
from rules.effects import NAMED_EFFECTS
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.builders import SLIP_AND_FALL, ClimbDriver, build_hit, build_profile, build_strong_profile

EFFECTS = {effect.name: effect for effect in NAMED_EFFECTS}


def add_effect(driver, name):
    return driver.apply_action(AddEffect("Mira", EFFECTS[name]))


@pytest.mark.parametrize("rules", RULESETS)
def test_spider_climb_needs_no_roll_and_no_save_until_it_is_removed(rules):
    driver = add_effect(ClimbDriver(Pitch(90, "smooth"), build_profile(dexterity=3), rules=rules), "Spider Climb")
    assert driver.close_round().apply_action(build_hit("Mira", 1)).get_height_and_status() == (30, "climbing")
    assert driver.apply_action(RemoveEffect("Mira", "Spider Climb"))["Mira"].status == "stuck"


def test_guidance_lasts_one_climbing_roll_and_enhance_ability_until_removed():
    driver = add_effect(add_effect(ClimbDriver(Pitch(90), build_strong_profile()), "Guidance"), "Enhance Ability")
    driver.set_heights(Mira=10).apply_action(build_hit("Mira", 1), 20)  # a save uses neither
    assert driver.close_round(2, 6, 4).get_height() == 25
    assert driver.close_round(2, 6).get_height() == 36


def test_advantage_cancels_the_disadvantage_of_exhaustion():
    driver = ClimbDriver(Pitch(90), build_strong_profile(exhaustion=1, traits=("advantage",)))
    assert driver.close_round(5).get_height() == 10


def test_resistance_halves_after_slow_fall():
    driver = add_effect(ClimbDriver(Pitch(90), build_profile(traits=("slow-fall",))), "Rage").set_heights(Mira=20)
    assert driver.close_round(*SLIP_AND_FALL, 4, 4, 4).landing.damage == 3


def test_a_kit_tries_only_pitons_within_25_ft():
    for height, faces, is_caught in ((85, (1,), True), (86, (), False)):
        driver = ClimbDriver(Pitch(99, pitons=(60,)), build_profile(traits=("climbers-kit",))).set_heights(Mira=height)
        assert driver.close_round(*SLIP_AND_FALL, *faces).landing.caught == is_caught


def test_an_effect_that_would_do_nothing_is_refused():
    driver = ClimbDriver(Pitch(90), build_profile(traits=("resistance",)), rules="3e")
    assert "does nothing" in driver.get_error_message(AddEffect("Mira", EFFECTS["Guidance"]))
    assert "permanently" in driver.get_error_message(AddEffect("Mira", EFFECTS["Rage"]))
    assert "do not stack" in add_effect(driver, "Flight").get_error_message(AddEffect("Mira", EFFECTS["Spider Climb"]))


def test_the_dead_take_no_effect():
    driver = ClimbDriver(Pitch(90)).apply_action(Adjust("Mira", exhaustion=6))
    assert "is dead" in driver.get_error_message(AddEffect("Mira", EFFECTS["Guidance"]))


def test_granted_dice_add_up():
    driver = ClimbDriver(Pitch(90), build_strong_profile())
    driver.apply_action(Grant("Mira", bonus_dice=(1, 4))).apply_action(Grant("Mira", bonus=1, bonus_dice=(1, 4)))
    assert driver.close_round(5, 2, 3).get_height() == 16


def test_a_hook_takes_the_round_and_fixes_a_rope_on_a_13():
    driver = ClimbDriver(Pitch(50), build_profile(dexterity=10, acrobatics="half")).apply_action(ThrowHook("Mira"), 11)
    assert "has acted" in driver.get_error_message(ThrowHook("Mira"))
    assert driver.close_round().apply_action(ThrowHook("Mira"), 12)["Mira"].status == "climbing"
    assert "reaches 50 ft" in ClimbDriver(Pitch(51)).get_error_message(ThrowHook("Mira"))
