"""Pitons and belayers."""

import pytest

from rules.actions import Adjust, Belay, DrivePiton, Leave, PitonEvery, Release, Roll, Tie
from rules.events import PitonsDriven, PitonTested, RopeTested
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.builders import (
    FALLING_DICE,
    SLIP_AND_FALL,
    ClimbDriver,
    build_hit,
    build_profile,
    build_strong_profile,
    build_thief,
)

WALL = Pitch(200)


def create_belayed_climb(wall, climber=None, **driver_options):
    return ClimbDriver(wall, climber or build_profile(), build_profile("Oswin"), **driver_options).apply_action(
        Belay("Oswin", "Mira")
    )


def create_climb_with_pitons(*pitons, height, **driver_options):
    return create_belayed_climb(Pitch(200, pitons=pitons), **driver_options).set_heights(Mira=height)


def get_belay_check(driver):
    (rope_test,) = driver.list_events(RopeTested)
    return rope_test.check


def test_driving_a_piton_uses_the_current_height_and_no_turn():
    driver = ClimbDriver(WALL).set_heights(Mira=17).apply_action(DrivePiton("Mira"))
    assert driver.events == (PitonsDriven("Mira", (17,), left=9, belayed=False),)
    assert "already" in driver.get_error_message(DrivePiton("Mira"))
    assert driver.roll_attempt("Mira", 3).get_height() == 22


def test_driving_a_piton_is_rejected_with_none_left():
    assert "no pitons" in ClimbDriver(WALL, build_profile(pitons=0)).get_error_message(DrivePiton("Mira"))


def test_automatic_pitons_fill_each_multiple_until_none_are_left():
    driver = ClimbDriver(Pitch(200, pitons=(10,)), build_strong_profile(pitons=3)).apply_action(PitonEvery("Mira", 5))
    assert driver.close_round(10).climb.pitons == (5, 10, 15)
    assert driver.close_round(20).climb.pitons == (5, 10, 15, 20)


def test_the_automatic_piton_interval_is_measured_along_the_route():
    driver = (
        ClimbDriver([Pitch(7), Pitch(50, traverse=True)])
        .apply_action(PitonEvery("Mira", 10))
        .close_round(20)
        .close_round(3)
    )
    assert driver.climb.pitons == (10,)


def test_pitons_catch_no_fall_without_a_belayer():
    assert ClimbDriver(Pitch(200, pitons=(49,))).set_heights(Mira=50).close_round(
        *SLIP_AND_FALL
    ).get_height_and_status() == (0, "fallen")


def test_a_caught_fall_is_twice_the_height_above_the_piton_at_half_that_dc():
    driver = create_climb_with_pitons(40, 60, height=55).close_round(*SLIP_AND_FALL, 3, 15)
    assert (driver.landing.feet, get_belay_check(driver).target, driver.get_height_and_status()) == (
        30,
        15,
        (25, "climbing"),
    )
    assert (driver.landing.pool.count, driver.landing.pool.sides) == (6, 4)


def test_a_caught_climber_resumes_next_round_with_unchanged_stamina():
    driver = create_climb_with_pitons(50, height=50).roll_attempt("Mira", *SLIP_AND_FALL, 1, 1)
    assert "acted" in driver.get_error_message(Roll("Mira"))
    assert (driver.close_round().close_round(3).get_height(), driver["Mira"].condition.stamina_used) == (55, 2)


def test_a_failed_belay_is_a_free_fall_from_the_full_height():
    driver = create_climb_with_pitons(40, height=55).close_round(*SLIP_AND_FALL, 3, 14)
    assert (driver.landing.feet, driver.landing.caught, driver.climb.pitons) == (55, False, (40,))


def test_pitons_are_tested_nearest_first_on_increasing_dice_and_removed_on_failure():
    driver = create_climb_with_pitons(*range(92, 101), height=100).close_round(*SLIP_AND_FALL, *[4] * 6, 3, 20)
    tested_pitons = [(piton.height, piton.die.sides) for piton in driver.list_events(PitonTested)]
    assert tested_pitons == [(100, 4), (99, 6), (98, 8), (97, 10), (96, 12), (95, 20), (94, 20)]
    assert driver.climb.pitons == (92, 93, 94)


@pytest.mark.parametrize(("height", "dice", "caught"), [(39, (1, 20), True), (40, (), False)])
def test_no_die_is_rolled_for_a_piton_too_low_to_prevent_a_landing(height, dice, caught):
    assert create_climb_with_pitons(20, height=height).close_round(*SLIP_AND_FALL, *dice).landing.caught is caught


def test_a_wide_ledge_is_the_landing_point_when_testing_pitons():
    driver = create_belayed_climb([Pitch(50, ledge="wide"), Pitch(50, pitons=(5,))]).set_heights(Mira=60)
    assert driver.close_round(*SLIP_AND_FALL).get_height_and_status() == (50, "fallen")


def test_a_climber_caught_below_the_foot_resumes_at_the_foot():
    driver = create_climb_with_pitons(5, height=15, drop=50).close_round(*SLIP_AND_FALL, 1, 20)
    assert (driver.landing.feet, driver.get_height_and_status()) == (20, (0, "climbing"))


def test_the_strongest_belayer_rolls_an_ability_check_at_5_less_dc_per_extra_belayer():
    cade = build_profile("Cade", strength=14, athletics="expert", saves=("str",))
    driver = ClimbDriver(
        Pitch(200, pitons=(40,)), build_profile(), build_profile("Pip"), cade, build_profile("Oswin")
    ).set_heights(Mira=55)
    for name in ("Pip", "Cade", "Oswin"):
        driver.apply_action(Belay(name, "Mira"))
    (rope_test,) = driver.close_round(*SLIP_AND_FALL, 1, 3).list_events(RopeTested)
    assert (rope_test.climber_name, rope_test.check.total, rope_test.check.target) == ("Cade", 5, 5)


def test_a_belayer_above_needs_no_piton():
    driver = create_belayed_climb(WALL).set_heights(Oswin=200, Mira=80).close_round(*SLIP_AND_FALL, 1)
    assert (driver.landing.feet, get_belay_check(driver).target, driver.get_height_and_status()) == (
        0,
        0,
        (80, "climbing"),
    )


@pytest.mark.parametrize(("direction", "dice", "status"), [("down", (1,), "climbing"), ("up", (), "fallen")])
def test_a_level_belayer_needs_no_piton_only_going_down(direction, dice, status):
    assert create_belayed_climb(WALL, direction=direction).close_round(*SLIP_AND_FALL, *dice)["Mira"].status == status


def test_a_fall_from_a_traverse_swings_below_the_piton_and_resumes_at_it():
    driver = (
        create_belayed_climb([Pitch(50), Pitch(60, traverse=True, pitons=(5,))], build_strong_profile())
        .set_heights(Mira=50)
        .close_round(20)
    )
    driver.close_round(1, 1, 1, 1, 10)
    assert (driver.landing.feet, driver.get_height(), driver["Mira"].position) == (20, 50, 55)


def test_a_belayer_does_not_climb_until_released():
    driver = create_belayed_climb(WALL).close_round(3)
    assert driver.get_height_and_status("Oswin") == (0, "belaying")
    assert driver.apply_action(Release("Oswin")).close_round(3, 8).get_height_and_status("Oswin") == (10, "climbing")


def test_a_belayer_must_stand_at_the_foot_on_a_ledge_or_at_the_top():
    driver = ClimbDriver([Pitch(30, ledge="perch"), WALL], build_profile(), build_profile("Oswin"), drop=10)
    assert "on the wall" in driver.set_heights(Oswin=29).get_error_message(Belay("Oswin", "Mira"))
    assert "below" in driver.roll_attempt("Oswin", *SLIP_AND_FALL).get_error_message(Belay("Oswin", "Mira"))
    assert driver.set_heights(Oswin=30).apply_action(Belay("Oswin", "Mira"))["Oswin"].status == "belaying"


def test_a_climber_is_belayed_or_on_a_rope_team_and_never_both():
    party = (build_profile(), build_profile("Oswin"), build_profile("Bran"))
    assert "rope team" in ClimbDriver(WALL, *party).tie_rope("Mira", "Bran").get_error_message(Belay("Oswin", "Mira"))
    assert "belay" in ClimbDriver(WALL, *party).apply_action(Belay("Oswin", "Mira")).get_error_message(
        Tie("Bran", "Mira")
    )


def test_a_belay_ends_when_the_climber_leaves():
    assert create_belayed_climb(WALL).apply_action(Leave("Mira"))["Oswin"].status == "climbing"


@pytest.mark.parametrize(
    ("action", "height"), [(Release("Oswin"), 50), (Leave("Oswin"), 50), (Adjust("Oswin", hp=0), 0)]
)
def test_a_departing_belayer_ties_off_an_unconscious_climber_unless_also_unconscious(action, height):
    driver = create_climb_with_pitons(50, height=50).apply_action(build_hit("Mira", plus=500), 1, 1)
    assert driver.get_height_and_status() == (50, "down")
    assert driver.apply_action(action).get_height_and_status() == (height, "down")


@pytest.mark.parametrize("rules", RULESETS)
def test_pitons_and_belays_work_the_same_in_every_ruleset(rules):
    driver = create_belayed_climb(Pitch(200, pitons=(140, 145)), build_thief(), rules=rules, falls="flat").set_heights(
        Mira=141 if rules == "1e-dmg" else 150
    )
    driver.close_round(*FALLING_DICE[rules], 4, 3, 10, 4, 4)
    assert (driver.get_height_and_status(), driver["Mira"].hp, driver.climb.pitons) == ((130, "climbing"), 492, (140,))


def test_a_climber_can_leave_a_belay_only_while_standing():
    assert create_belayed_climb(WALL).apply_action(Release("Mira"))["Oswin"].belays is None
    assert "not belaying" in create_belayed_climb(WALL).set_heights(Mira=20).get_error_message(Release("Mira"))


def test_a_piton_driven_with_a_climbers_kit_counts_as_belayed():
    driver = ClimbDriver(Pitch(60), build_profile(traits=("climbers-kit",))).apply_action(DrivePiton("Mira"))
    assert driver.list_events(PitonsDriven)[0].belayed
