"""Turns, rounds, joining and leaving."""

from rules.actions import End, Hold, Join, Leave, NextRound, PitonEvery, Retry, Roll, SetAuto, TurnBack
from rules.events import AttemptMade, RoundClosed
from rules.route import Pitch
from tests.support.builders import SLIP_AND_FALL, ClimbDriver, build_profile

WALL = Pitch(100)


def test_closing_the_round_rolls_for_pending_climbers_in_join_order():
    driver = ClimbDriver(WALL, *map(build_profile, "ABC")).roll_attempt("B", 3).close_round(4, 5)
    assert [driver.get_height(name) for name in "ABC"] == [6, 5, 7]


def test_a_climber_acts_once_a_round():
    driver = ClimbDriver(WALL).roll_attempt("Mira", 3)
    assert "acted" in driver.get_error_message(Roll("Mira"))
    assert driver.close_round().roll_attempt("Mira", 3).get_height() == 10


def test_a_rope_teams_leader_rolls_before_those_who_joined_earlier():
    driver = ClimbDriver(WALL, *map(build_profile, "AB")).tie_rope("B", "A").close_round(10, 5)
    assert [attempt.climber_name for attempt in driver.list_events(AttemptMade)] == ["B", "A"]


def test_holding_still_costs_nothing_and_lasts_until_cancelled():
    driver = (
        ClimbDriver(WALL, build_profile(), build_profile("Bran"))
        .apply_action(Hold("Mira"))
        .close_round(3)
        .close_round(3)
    )
    assert (driver.get_height(), driver["Mira"].condition.stamina_used) == (0, 0)
    assert driver.apply_action(Hold("Mira", still=False)).close_round(8, 3).get_height() == 10


def test_a_round_with_no_movable_climber_is_rejected_with_the_reasons():
    driver = ClimbDriver(WALL, build_profile(), build_profile("Pip", dexterity=3)).apply_action(Hold("Mira"))
    assert "Mira is holding still, Pip is stuck" in driver.get_error_message(NextRound())


def test_several_rounds_stop_at_the_first_fall():
    driver = ClimbDriver(WALL, build_profile(), build_profile("Bran")).apply_action(
        NextRound(5), 3, 3, *SLIP_AND_FALL, 3
    )
    assert driver.climb.rounds == 2


def test_several_rounds_stop_when_no_one_can_move():
    assert ClimbDriver(Pitch(20)).apply_action(NextRound(20), 8, 8).climb.rounds == 2


def test_several_rounds_stop_when_a_pitch_is_revealed():
    assert ClimbDriver([Pitch(10), Pitch(10, hidden=True)]).apply_action(NextRound(5), 8).climb.rounds == 1


def test_at_most_20_rounds_run_at_once():
    assert "20" in ClimbDriver(WALL).get_error_message(NextRound(21))


def test_an_auto_round_closes_when_the_last_player_has_acted_and_rolls_for_npcs():
    driver = (
        ClimbDriver(WALL, build_profile("Npc"))
        .apply_action(Join(build_profile("A"), owner_id=1))
        .apply_action(Join(build_profile("B"), owner_id=2))
        .apply_action(SetAuto(True))
    )
    assert not driver.roll_attempt("A", 3).list_events(RoundClosed)
    assert driver.roll_attempt("B", 3, 8).list_events(RoundClosed) == [RoundClosed(1)]
    assert driver.get_height("Npc") == 10


def test_an_auto_round_does_not_wait_for_a_player_who_holds_still():
    driver = (
        ClimbDriver(WALL, build_profile("Npc", dexterity=3))
        .apply_action(Join(build_profile("A"), owner_id=1))
        .apply_action(Join(build_profile("B"), owner_id=2))
    )
    assert driver.apply_action(SetAuto(True)).roll_attempt("A", 3).apply_action(Hold("B")).climb.rounds == 1


def test_a_late_joiner_starts_at_the_start_with_the_losses_in_their_profile():
    driver = (
        ClimbDriver(WALL)
        .close_round(8)
        .apply_action(Join(build_profile("Bran", wounds=20, exhaustion=2, pitons_used=3)))
    )
    bran = driver["Bran"]
    assert (driver.get_height("Bran"), bran.hp, bran.condition.exhaustion, bran.pitons) == (0, 480, 2, 7)


def test_a_climb_accepts_at_most_12_climbers_with_unique_names():
    assert "already" in ClimbDriver(WALL).get_error_message(Join(build_profile("MIRA")))
    assert "12" in ClimbDriver(WALL, *map(build_profile, "ABCDEFGHIJKL")).get_error_message(Join(build_profile()))


def test_an_action_by_a_departed_climber_is_rejected():
    assert "not on this climb" in ClimbDriver(WALL).apply_action(Leave("Mira")).get_error_message(Roll("Mira"))


def test_turning_back_goes_down_by_the_same_rules():
    driver = ClimbDriver(WALL).set_heights(Mira=18).apply_action(TurnBack("Mira"))
    assert [driver.close_round(6).get_height_and_status(), driver.close_round(20).get_height_and_status()] == [
        (10, "climbing"),
        (0, "done"),
    ]
    assert not driver["Mira"].reached_end


def test_turning_back_is_rejected_at_the_start_or_on_a_rope_team():
    assert "start" in ClimbDriver(WALL).get_error_message(TurnBack("Mira"))
    assert "Untie" in ClimbDriver(WALL, *map(build_profile, "AB")).tie_rope("A", "B").close_round(
        8, 8
    ).get_error_message(TurnBack("A"))


def test_turning_back_suspends_automatic_pitons():
    driver = (
        ClimbDriver(WALL)
        .close_round(18)
        .apply_action(PitonEvery("Mira", 5))
        .apply_action(TurnBack("Mira"))
        .close_round(10)
    )
    assert (driver.climb.pitons, driver["Mira"].piton_every) == ((), 5)


def test_retry_requires_a_fall():
    assert "no fall" in ClimbDriver(WALL).get_error_message(Retry("Mira"))


def test_ending_counts_a_started_round_and_rejects_later_actions():
    driver = ClimbDriver(WALL).close_round(3).roll_attempt("Mira", 3).apply_action(End())
    assert (driver.climb.rounds, driver.climb.seconds) == (2, 12)
    assert "ended" in driver.get_error_message(NextRound())
