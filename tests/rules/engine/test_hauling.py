"""Hauls, lowers and spikes."""

import pytest

from rules.actions import Adjust, AnswerConsent, Belay, Haul, NextRound, Release, RequestConsent, Roll, Spike
from rules.events import TooHeavy
from rules.route import Pitch
from tests.support.builders import SLIP_AND_FALL, ClimbDriver, build_hit, build_profile, build_thief

HAUL, LOWER = Haul("Bran", "Mira"), Haul("Bran", "Mira", lower=True)


def create_climb_with_hauler(climber=None, strength=20, **driver_options):
    """Return a driver with `climber` at the foot of a 25 ft pitch, and Bran, with `strength`, at its top."""
    return ClimbDriver(
        Pitch(25), climber or build_profile(), build_profile("Bran", strength=strength), **driver_options
    ).set_heights(Bran=25)


def test_a_haul_moves_10_feet_a_round_without_a_roll():
    driver = create_climb_with_hauler(build_profile(dexterity=3)).apply_action(HAUL)
    assert [driver.close_round().get_height() for _ in range(3)] == [10, 20, 25]
    assert (driver["Mira"].status, driver["Bran"].hauls) == ("done", None)


@pytest.mark.parametrize(
    ("rules", "strength", "pounds"),
    [("bones", 12, 360), ("oed", 12, 168), ("3e", 1, 20), ("3e", 21, 920), ("3e", 30, 3_200)]
    + [
        ("3e", 10 + offset, 2 * load)
        for offset, load in enumerate((100, 115, 130, 150, 175, 200, 230, 260, 300, 350, 400))
    ],
)
def test_strength_limits_the_weight(rules, strength, pounds):
    assert (
        not create_climb_with_hauler(build_profile(weight=pounds), strength, rules=rules)
        .apply_action(HAUL)
        .list_events(TooHeavy)
    )
    too_heavy = (
        create_climb_with_hauler(build_profile(weight=pounds + 1), strength, rules=rules)
        .apply_action(HAUL)
        .list_events(TooHeavy)
    )
    assert too_heavy == [TooHeavy("Mira", pounds + 1, pounds)]


def test_the_haul_limits_of_several_haulers_are_summed():
    driver = ClimbDriver(
        Pitch(25), build_profile(weight=600, dexterity=3), build_profile("Bran"), build_profile("Cade")
    ).set_heights(Bran=25, Cade=25)
    assert "No one can move" in driver.apply_action(HAUL).get_error_message(NextRound())
    assert driver.apply_action(Haul("Cade", "Mira")).close_round().get_height() == 10


@pytest.mark.parametrize("rules", ["odnd", "bx", "1e", "1e-dmg", "dsg", "2e"])
def test_minute_round_rulesets_haul_any_weight_in_one_turn(rules):
    driver = (
        create_climb_with_hauler(build_profile(weight=5_000), strength=1, rules=rules)
        .apply_action(HAUL)
        .roll_attempt("Mira")
    )
    assert (driver.get_height_and_status(), driver.climb.seconds) == ((25, "done"), 600)


def test_a_hauler_must_stand_above_the_target():
    assert "above" in create_climb_with_hauler().get_error_message(Haul("Mira", "Bran"))
    assert "on the wall" in create_climb_with_hauler().set_heights(Bran=20).get_error_message(HAUL)


def test_a_requested_haul_starts_on_consent():
    assert (
        create_climb_with_hauler()
        .apply_action(RequestConsent(HAUL))
        .apply_action(AnswerConsent("Mira", "Bran", True))
        .close_round()
        .get_height()
        == 10
    )


def test_the_last_round_of_a_haul_uses_the_haulers_turn():
    driver = (
        ClimbDriver([Pitch(10, ledge="perch"), Pitch(50)], build_profile(), build_profile("Bran"))
        .set_heights(Bran=10)
        .apply_action(HAUL)
    )
    assert "acted" in driver.roll_attempt("Mira").get_error_message(Roll("Bran"))


def test_the_hauled_climber_can_end_a_haul():
    assert (
        create_climb_with_hauler()
        .apply_action(HAUL)
        .close_round()
        .apply_action(Release("Mira"))
        .close_round(3)
        .get_height()
        == 15
    )


def test_exhausted_and_unconscious_climbers_can_be_hauled():
    assert (
        create_climb_with_hauler(build_profile(exhaustion=5)).apply_action(HAUL).apply_action(NextRound(3)).get_height()
        == 25
    )
    assert create_climb_with_hauler(build_profile(wounds=500)).apply_action(HAUL).apply_action(
        NextRound(3)
    ).get_height_and_status() == (25, "down")


def test_releasing_a_haul_ties_off_an_unconscious_climber():
    assert create_climb_with_hauler(build_profile(wounds=500)).apply_action(HAUL).close_round().apply_action(
        Release("Bran")
    ).get_height_and_status() == (10, "down")


def test_a_haul_lifts_a_climber_out_of_the_drop():
    driver = (
        ClimbDriver(Pitch(50), build_profile(), build_profile("Bran"), drop=15)
        .roll_attempt("Mira", *SLIP_AND_FALL)
        .apply_action(HAUL)
        .close_round()
    )
    assert [driver.close_round().get_height_and_status(), driver.close_round().get_height_and_status()] == [
        (-5, "fallen"),
        (0, "climbing"),
    ]


def test_lowering_moves_10_feet_a_round_to_the_next_standing_position():
    driver = ClimbDriver(
        [Pitch(15, ledge="perch"), Pitch(30)], build_profile(), build_profile("Bran"), direction="down"
    ).apply_action(LOWER)
    assert (driver.close_round().get_height(), driver.close_round().get_height(), driver["Bran"].hauls) == (
        35,
        30,
        None,
    )


def test_hauling_and_lowering_the_same_climber_is_rejected():
    driver = (
        ClimbDriver(Pitch(25), *map(build_profile, ("Mira", "Bran", "Cade")))
        .set_heights(Mira=10, Bran=25, Cade=25)
        .apply_action(HAUL)
    )
    assert "other way" in driver.get_error_message(Haul("Cade", "Mira", lower=True))


def test_a_belayer_below_can_lower_a_climber_only_once_they_are_caught():
    driver = (
        ClimbDriver(Pitch(50, pitons=(20,)), build_profile(), build_profile("Bran", strength=3))
        .set_heights(Mira=20)
        .apply_action(Belay("Bran", "Mira"))
    )
    assert "above" in driver.get_error_message(LOWER)
    assert driver.apply_action(build_hit("Mira", plus=500), 1, 20).apply_action(LOWER).apply_action(
        NextRound(3)
    ).get_height_and_status() == (0, "down")


def test_spiking_completes_a_pitch_in_one_turn_and_consumes_pitons():
    driver = ClimbDriver(Pitch(25), rules="odnd").apply_action(Spike("Mira"))
    assert (driver.get_height_and_status(), driver["Mira"].pitons, driver.climb.seconds) == ((25, "done"), 7, 600)
    assert driver.close_round().climb.seconds == 600


def test_spikes_lead_from_the_drop_to_the_foot():
    driver = ClimbDriver(Pitch(20), build_thief(), rules="odnd", drop=20).close_round(100).apply_action(Spike("Mira"))
    assert (driver.get_height_and_status(), driver["Mira"].pitons) == ((0, "climbing"), 8)


def test_spiking_requires_minute_rounds_enough_pitons_and_a_stuck_climber():
    assert "no rule" in ClimbDriver(Pitch(25, "smooth")).get_error_message(Spike("Mira"))
    assert "3 spikes" in ClimbDriver(Pitch(25), build_profile(pitons=2), rules="odnd").get_error_message(Spike("Mira"))
    assert "stuck" in ClimbDriver(Pitch(25), build_thief(), rules="odnd").get_error_message(Spike("Mira"))


def test_spiking_is_rejected_when_the_obstacle_is_a_rope_partner():
    driver = (
        ClimbDriver(Pitch(25), build_thief("A"), build_thief("B"), rules="odnd")
        .tie_rope("A", "B")
        .apply_action(Adjust("A", hp=0))
    )
    assert "Spikes are" in driver.get_error_message(Spike("B"))
