"""Rope teams."""

import pytest

from rules.actions import (
    Adjust,
    AnswerConsent,
    ChangePitch,
    Hold,
    Leave,
    RequestConsent,
    Roll,
    Tie,
    TurnBack,
    Untie,
)
from rules.engine.scene_runner import set_up_scene
from rules.events import Landed, RopeTested, Waited
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from rules.scene import PartyMember, Scene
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


def create_rope_team(wall=WALL, *, direction="up", build=build_profile, **heights):
    """Return a driver with one rope team. `heights` maps each name to its height, leader first."""
    return ClimbDriver(wall, *map(build, heights), direction=direction).tie_rope(*heights).set_heights(**heights)


def list_ropes(driver):
    return ["".join(rope.members) for rope in driver.climb.ropes]


def list_rope_saves(driver):
    return [(rope_test.climber_name, rope_test.check.target) for rope_test in driver.list_events(RopeTested)]


def list_landings(driver):
    return [(landed.climber_name, landed.feet, landed.caught) for landed in driver.list_events(Landed)]


def test_a_member_cannot_exceed_the_gap_or_pass_the_member_ahead():
    driver = create_rope_team(A=0, B=0, build=build_strong_profile).close_round(20, 20)
    assert (driver.get_height("A"), driver.get_height("B")) == (20, 20)


def test_a_blocked_member_waits_without_rolling():
    driver = create_rope_team(A=20, B=0).close_round(3)
    assert (driver.list_events(Waited), driver["A"].condition.stamina_used, driver.get_height("B")) == (
        [Waited("A")],
        0,
        5,
    )


def test_a_blocked_member_keeps_their_turn():
    driver = create_rope_team(A=0, B=0)
    assert "no room" in driver.get_error_message(Roll("B"))
    assert driver.roll_attempt("A", 8).roll_attempt("B", 3).get_height("B") == 5


@pytest.mark.parametrize("gap", [4, 101])
def test_a_gap_is_from_5_to_100_feet(gap):
    assert "5 to 100" in ClimbDriver(WALL, *map(build_profile, "AB")).get_error_message(Tie("B", "A", gap))


def test_the_climber_further_along_leads_a_rope_tied_on_the_wall():
    assert list_ropes(ClimbDriver(WALL, *map(build_profile, "AB")).set_heights(B=20).tie_rope("A", "B")) == ["BA"]


def test_tying_requires_climbers_within_the_gap_and_with_the_same_heading():
    driver = ClimbDriver(WALL, *map(build_profile, "AB"))
    assert "apart" in driver.set_heights(B=21).get_error_message(Tie("B", "A"))
    assert "opposite" in driver.set_heights(B=5).apply_action(TurnBack("B")).get_error_message(Tie("B", "A"))


@pytest.mark.parametrize(("accepted", "expected_ropes"), [(True, ["AB"]), (False, [])])
def test_a_tie_request_is_pending_until_answered(accepted, expected_ropes):
    driver = ClimbDriver(WALL, *map(build_profile, "AB")).apply_action(RequestConsent(Tie("B", "A")))
    assert list_ropes(driver) == []
    assert list_ropes(driver.apply_action(AnswerConsent("A", "B", accepted))) == expected_ropes
    assert "not waiting" in driver.get_error_message(AnswerConsent("A", "B", True))


def test_an_invalid_request_is_rejected_immediately():
    assert "apart" in ClimbDriver(WALL, *map(build_profile, "AB")).set_heights(B=50).get_error_message(
        RequestConsent(Tie("B", "A"))
    )


@pytest.mark.parametrize("action", [Untie("B"), Leave("B")])
def test_the_remaining_members_stay_tied_when_one_unties_or_leaves(action):
    assert list_ropes(create_rope_team(A=0, B=0, C=0).apply_action(action)) == ["AC"]


def test_cutting_splits_the_rope_behind_the_cutter():
    assert list_ropes(create_rope_team(A=0, B=0, C=0, D=0).apply_action(Untie("B", cut=True))) == ["AB", "CD"]


def test_a_member_barred_from_a_pitch_is_untied_before_the_next_roll():
    driver = (
        ClimbDriver([Pitch(60), Pitch(60, "smooth")], *map(build_profile, "AB"))
        .set_heights(A=55, B=50)
        .tie_rope("A", "B")
    )
    driver.close_round(10, *SLIP_AND_FALL)
    assert (driver.get_height_and_status("A"), driver.get_height_and_status("B")) == ((60, "stuck"), (0, "fallen"))


def test_a_member_blocked_by_an_immobile_member_is_stuck_until_untied():
    driver = create_rope_team(A=10, B=10, C=10).apply_action(Adjust("A", exhaustion=5))
    assert ["untie" in driver[name].obstacle.remedies for name in "BC"] == [True, True]
    assert driver.apply_action(Untie("B"))["B"].status == "climbing"


def test_a_scene_can_start_with_a_blocked_member():
    party = (PartyMember(build_profile("A", exhaustion=5)), PartyMember(build_profile("B")))
    assert set_up_scene(Scene(Route((WALL,)), party=party, rope=("A", "B"))).climb.get_climber("B").status == "stuck"


def test_a_member_blocked_by_a_holding_member_is_not_stuck():
    assert create_rope_team(A=10, B=10).apply_action(Hold("A"))["B"].status == "climbing"


def test_the_upper_members_save_first_and_each_dc_is_5_higher():
    driver = create_rope_team(A=130, B=120, C=110, D=100, E=90).roll_attempt("C", *SLIP_AND_FALL, 14, 19, 20, 20)
    assert list_rope_saves(driver) == [("B", 15), ("A", 20), ("D", 25), ("E", 30)]
    assert list_landings(driver) == [
        ("A", 130, False),
        ("B", 120, False),
        ("C", 110, False),
        ("D", 100, False),
        ("E", 90, False),
    ]
    assert list_ropes(driver) == []


def test_on_a_descent_the_trailing_members_save_first():
    assert list_rope_saves(
        create_rope_team(A=90, B=100, C=110, direction="down").roll_attempt("B", *SLIP_AND_FALL, 15)
    ) == [("C", 15)]


def test_fallers_hang_a_gap_apart_below_the_holder_and_roll_damage_in_rope_order():
    driver = create_rope_team(A=120, B=110, C=100).roll_attempt("A", *SLIP_AND_FALL, 14, 20, *[1] * 21, *[2] * 6)
    assert list_landings(driver) == [("A", 60, True), ("B", 30, True)]
    assert (driver["A"].hp, driver["B"].hp, list_ropes(driver)) == (479, 488, ["ABC"])


def test_a_faller_already_below_the_hang_height_does_not_move():
    assert list_landings(create_rope_team(A=100, B=70).roll_attempt("B", *SLIP_AND_FALL, 15)) == [("B", 0, True)]


def test_being_pulled_off_spends_the_turn():
    assert "acted" in create_rope_team(A=120, B=110, C=100).roll_attempt("A", *SLIP_AND_FALL, 14, 20).get_error_message(
        Roll("B")
    )


@pytest.mark.parametrize(("lower_height", "dice", "caught"), [(21, (15,), True), (20, (), False)])
def test_no_rope_save_is_rolled_by_a_member_within_a_gap_of_the_landing_point(lower_height, dice, caught):
    driver = create_rope_team(A=30, B=lower_height).roll_attempt("A", *SLIP_AND_FALL, *dice)
    assert (driver.landing.caught, driver.get_height("B")) == (caught, lower_height)


def test_a_faller_whose_hang_height_is_the_landing_point_falls_freely_and_is_untied():
    driver = create_rope_team(A=55, B=50, C=40).roll_attempt("A", *SLIP_AND_FALL, 14, 20)
    assert (list_landings(driver), list_ropes(driver)) == ([("A", 55, False), ("B", 30, True)], ["BC"])


@pytest.mark.parametrize(("ledge", "height"), [("wide", 50), ("perch", 0)])
def test_only_a_wide_ledge_keeps_a_failed_holder_in_place(ledge, height):
    driver = create_rope_team([Pitch(50, ledge=ledge), WALL], A=50, B=40).roll_attempt("B", *SLIP_AND_FALL, 14)
    assert (driver.get_height("A"), driver.get_height("B")) == (height, 0)


def test_a_failed_holder_who_stays_on_the_top_still_has_a_gap_of_rope_on_each_side():
    assert create_rope_team(A=200, B=200, C=190).roll_attempt("C", *SLIP_AND_FALL, 14, 20).get_height("C") == 160


def test_an_unconscious_member_fails_the_rope_save_without_a_roll():
    driver = create_rope_team(A=200, B=200, C=190).apply_action(Adjust("B", hp=0)).roll_attempt("C", *SLIP_AND_FALL, 20)
    down, holder = driver.list_events(RopeTested)
    assert (down.check, holder.check.target) == (None, 20)


def test_a_rope_save_adds_proficiency_for_those_who_have_it():
    driver = create_rope_team(A=100, B=90, build=lambda name: build_profile(name, saves=("str",))).roll_attempt(
        "A", *SLIP_AND_FALL, 13
    )
    assert driver.landing.caught


@pytest.mark.parametrize(("faller", "position"), [("A", 110), ("B", 110)])
def test_a_traverse_resumes_at_the_holder_but_never_further_on(faller, position):
    driver = create_rope_team(
        [Pitch(100), Pitch(100, traverse=True)], A=100, B=100, build=build_strong_profile
    ).close_round(15, 5)
    assert driver.roll_attempt(faller, 1, 1, 1, 20)[faller].position == position


def test_two_unconscious_members_cannot_hold_each_other():
    driver = (
        create_rope_team(A=150, B=140, C=130)
        .apply_action(build_hit("B", plus=500), 15)
        .apply_action(build_hit("C", plus=500), 20)
    )
    assert (driver.get_height("B"), driver.get_height("C")) == (130, 110)
    driver.apply_action(Untie("A"))
    assert (driver.get_height("B"), driver.get_height("C")) == (0, 0)


@pytest.mark.parametrize(
    ("action", "height"), [(Untie("A"), 80), (ChangePitch(1, Pitch(200, "smooth")), 80), (Untie("A", cut=True), 0)]
)
def test_an_unconscious_member_is_tied_off_unless_the_rope_is_cut(action, height):
    driver = create_rope_team(A=100, B=90).apply_action(build_hit("B", plus=500), 15)
    assert driver.apply_action(action).get_height("B") == height


def test_a_passed_check_covers_its_distance_across_rounds_limited_by_the_rope():
    driver = (
        ClimbDriver(Pitch(60), build_thief("A"), build_thief("B"), rules="odnd")
        .tie_rope("A", "B")
        .close_round(50, 50)
        .close_round()
        .close_round()
    )
    assert (driver.get_height_and_status("A"), driver.get_height_and_status("B")) == ((60, "done"), (60, "done"))


@pytest.mark.parametrize("rules", RULESETS)
def test_rope_teams_work_the_same_in_every_ruleset(rules):
    driver = (
        ClimbDriver(Pitch(100), build_thief("A"), build_thief("B"), rules=rules, falls="flat")
        .set_heights(A=90, B=80)
        .tie_rope("A", "B")
    )
    driver.roll_attempt("A", *FALLING_DICE[rules], 15, 4, 4, 4)
    assert (driver.get_height_and_status("A"), driver["A"].hp) == ((60, "climbing"), 488)
