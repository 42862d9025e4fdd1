"""Reactions and physical dice: the steps that suspend."""

import pytest

from rules.actions import AnswerPrompt, Belay, DrivePiton, End, Hold, RestoreReactions, Roll, SetTypedDice
from rules.events import ActionDropped, AttemptMade, Fell, Landed, PitonTested, SavesRolled
from rules.route import Pitch
from tests.support.builders import FALLING_DICE, SLIP_AND_FALL, ClimbDriver, build_profile, build_thief

WIZARD = build_profile("Wizard", dexterity=3, reactions=("feather-fall",))


def suspend_fall(*others, height=30):
    driver = ClimbDriver(Pitch(200), build_profile(), WIZARD, *others).set_heights(Mira=height)
    return driver.roll_attempt("Mira", *SLIP_AND_FALL)


def test_a_fall_stops_before_its_damage_and_shows_nothing_twice():
    driver = suspend_fall()
    prompt = driver.climb.suspension.prompt
    assert (prompt.climber_name, prompt.fallers, prompt.feet) == ("Wizard", ("Mira",), 30)
    assert driver.list_events(Fell) and not driver.list_events(Landed)
    driver.apply_action(AnswerPrompt("Wizard", 0), *[2] * 6)
    assert (driver.landing.damage, driver.list_events(Fell), driver.climb.suspension) == (12, [], None)
    assert "Nothing is waiting" in driver.get_error_message(AnswerPrompt("Wizard", 1))


def test_feather_fall_works_once_until_the_gm_restores_it():
    driver = suspend_fall().apply_action(AnswerPrompt("Wizard", 1))
    assert (driver["Mira"].hp, driver["Wizard"].can_react("feather-fall")) == (500, False)
    assert driver.apply_action(RestoreReactions("Wizard"))["Wizard"].can_react("feather-fall")


def test_a_harmless_or_distant_fall_does_not_suspend():
    assert not suspend_fall(height=9).climb.suspension
    driver = ClimbDriver([Pitch(61, ledge="wide"), Pitch(50)], build_profile(), WIZARD).set_heights(Mira=90)
    assert not driver.roll_attempt("Mira", *SLIP_AND_FALL).climb.suspension


def test_feather_fall_is_offered_after_the_protection_is_rolled():
    driver = ClimbDriver(Pitch(90, pitons=(30,)), build_profile(), WIZARD).set_heights(Mira=40)
    driver.apply_action(Belay("Wizard", "Mira")).roll_attempt("Mira", *SLIP_AND_FALL, 1, 20)
    assert driver.list_events(PitonTested) and driver.climb.suspension.prompt.feet == 20
    assert driver.apply_action(AnswerPrompt("Wizard", 1)).get_height_and_status() == (20, "climbing")


@pytest.mark.parametrize(("piton_face", "is_offered"), [(20, False), (1, True)])
def test_under_injury_falls_feather_fall_is_offered_only_if_the_fall_is_not_caught(piton_face, is_offered):
    driver = ClimbDriver(Pitch(90, pitons=(30,)), build_profile(), WIZARD, falls="injury").set_heights(Mira=40)
    driver.apply_action(Belay("Wizard", "Mira")).roll_attempt("Mira", *SLIP_AND_FALL, 1, piton_face)
    assert bool(driver.climb.suspension) == is_offered


def test_presses_during_the_pause_follow_the_answer():
    driver = suspend_fall(build_profile("Bran")).roll_attempt("Bran").apply_action(Hold("Mira"))
    assert "waiting already" in driver.get_error_message(Roll("Bran"))
    driver.apply_action(AnswerPrompt("Wizard", 1), 8)
    assert (driver.get_height("Bran"), driver.list_events(ActionDropped)) == (10, [ActionDropped("Mira")])


def test_next_round_declines_for_every_holder_and_closes_one_round():
    driver = suspend_fall(build_profile("Bard", dexterity=3, reactions=("feather-fall",)), height=10).close_round(4)
    assert (driver["Mira"].hp, driver.climb.rounds, driver.climb.suspension) == (496, 1, None)


def test_a_roll_queued_behind_a_closing_round_is_not_rolled_twice():
    driver = ClimbDriver(Pitch(90), build_profile(), WIZARD, build_profile("Bran")).set_heights(Mira=30)
    driver.close_round(*SLIP_AND_FALL).roll_attempt("Bran").apply_action(DrivePiton("Bran"))
    driver.apply_action(AnswerPrompt("Wizard", 1), 8)
    assert (driver.get_height("Bran"), driver.climb.rounds, driver.climb.pitons) == (10, 1, (10,))


def test_ending_declines():
    driver = suspend_fall(height=10).apply_action(End(), 4)
    assert (driver.climb.ended, driver["Mira"].hp) == (True, 496)


@pytest.mark.parametrize("rules", FALLING_DICE)
def test_a_reroll_replaces_only_the_failed_roll(rules):
    driver = ClimbDriver(Pitch(60), build_thief(reactions=("reroll",)), rules=rules).set_heights(Mira=30)
    driver.roll_attempt("Mira", *FALLING_DICE[rules])
    assert not driver.climb.suspension.prompt.check.passed and not driver.list_events(Fell)
    passing_dice = {"3.5": (20, 20), "shadowdark": (20, 20)}.get(rules, (20 if driver.climb.ruleset.uses_dc else 1,))
    driver.apply_action(AnswerPrompt("Mira", 1), *passing_dice)
    assert (driver["Mira"].falls, driver["Mira"].used_reactions) == (0, ("reroll",))


def test_a_reroll_keeps_the_die_of_guidance():
    profile = build_profile(reactions=("reroll",), traits=("guidance",))
    driver = ClimbDriver(Pitch(60), profile, rules="5e-srd").roll_attempt("Mira", 1, 3)
    assert driver.apply_action(AnswerPrompt("Mira", 1), 12).check.total == 15


def test_a_typed_slip_asks_for_each_save():
    driver = ClimbDriver(Pitch(60)).apply_action(SetTypedDice(True)).apply_action(Roll("Mira", face=1))
    assert driver.check.die.typed and driver.climb.suspension.prompt.kind == "die"
    assert "cannot show 21" in driver.get_error_message(AnswerPrompt("Mira", 21))
    driver.apply_action(AnswerPrompt("Mira", 2)).close_round(20)
    (saves,) = driver.list_events(SavesRolled)
    assert [(check.die.kept, check.die.typed) for check in saves.checks] == [(2, True), (20, False)]
    assert driver.climb.rounds == 1 and not driver.list_events(AttemptMade)


def test_a_typed_die_needs_permission_a_possible_face_and_a_roll():
    assert "not allowed" in ClimbDriver(Pitch(60)).get_error_message(Roll("Mira", 5))
    driver = ClimbDriver(Pitch(60), build_thief(), rules="oed").apply_action(SetTypedDice(True))
    assert "d6, which cannot show 7" in driver.get_error_message(Roll("Mira", 7))
    driver = ClimbDriver(Pitch(60, "ladder")).apply_action(SetTypedDice(True))
    assert "rolls no die" in driver.get_error_message(Roll("Mira", 5))


def test_a_typed_d100_gets_its_last_digit_from_the_bot_where_the_chance_has_tenths():
    driver = ClimbDriver(Pitch(60), build_thief(level=12), rules="1e").apply_action(SetTypedDice(True))
    check = driver.apply_action(Roll("Mira", 100), 2).check
    assert (check.die.kept, check.target, check.passed) == (992, 992, True)
