"""Plans, runs and rounds that close themselves."""

from random import Random

import pytest

from rules.actions import (
    Adjust,
    AutoRoll,
    Belay,
    FixRope,
    FollowPlan,
    Haul,
    Hold,
    Join,
    Leave,
    PitonEvery,
    ProposePlan,
    Release,
    Roll,
    RunRounds,
    SetAuto,
    SetPlan,
)
from rules.dice import RandomDice
from rules.engine import apply_action
from rules.events import AttemptMade, GotStuck, Hauled, PlanChanged, RopeFixed, RunStopped
from rules.hazards import Hazard
from rules.plan import Plan
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.builders import SLIP_AND_FALL, ClimbDriver, build_profile, build_strong_profile

PLAN = Plan("Lead", "Anchor", 10)
TWO_STAGES = [Pitch(10, ledge="wide"), Pitch(40)]


def create_party(pitches=None, plan=PLAN, **options):
    """Return Lead, who gains the die + 5 ft, and Anchor and Clumsy, whom a rough pitch bars."""
    party = (
        build_strong_profile("Lead"),
        build_profile("Anchor", strength=16, dexterity=10),
        build_profile("Clumsy", dexterity=8),
    )
    return ClimbDriver(pitches or Pitch(20), *party, **options).apply_action(SetPlan(plan))


def list_movers(driver):
    return [event.climber_name for event in driver.list_events(AttemptMade)]


def get_stop_reason(driver):
    return driver.list_events(RunStopped)[0].reason


def test_the_leader_climbs_on_belay_then_each_follower_in_turn():
    driver = create_party()
    assert (driver["Anchor"].belays, driver["Lead"].piton_every) == ("Lead", 10)
    driver.apply_action(RunRounds(), 15, 20, 20, 20)
    assert list_movers(driver) == ["Lead", "Anchor", "Clumsy", "Clumsy"]
    assert (get_stop_reason(driver), driver.climb.pitons, driver.list_events(GotStuck)) == ("complete", (10, 20), [])


def test_followers_wait_for_the_round_after_the_rope_is_fixed():
    driver = create_party(plan=Plan("Lead", follow="together")).roll_attempt("Lead", 15)
    assert driver.climb.route.pitches[0].roped
    assert list_movers(driver.close_round()) == []
    assert list_movers(driver.close_round(5, 5)) == ["Anchor", "Clumsy"]


def test_the_next_stage_begins_when_everyone_is_on_the_ledge():
    driver = create_party([Pitch(10, ledge="perch"), Pitch(10)]).apply_action(RunRounds(), *[15] * 6)
    assert list_movers(driver) == ["Lead", "Anchor", "Clumsy"] * 2


def test_going_down_the_leader_is_last():
    assert list_movers(create_party(Pitch(10), direction="down").apply_action(RunRounds(), 15, 15, 15)) == [
        "Anchor",
        "Clumsy",
        "Lead",
    ]


def test_a_traverse_has_no_belay_for_followers():
    driver = create_party(Pitch(10, traverse=True)).close_round(15)
    assert not driver["Lead"].belays and not driver["Anchor"].holding


@pytest.mark.parametrize(("weight", "expected"), [(1_300, "complete"), (1_400, "stalled")])
def test_a_stuck_follower_is_hauled_last_by_those_who_climbed(weight, expected):
    driver = create_party(Pitch(10)).apply_action(Join(build_profile("Heavy", dexterity=3, weight=weight)))
    assert get_stop_reason(driver.apply_action(RunRounds(), 15, 15, 15)) == expected
    assert [event.helpers for event in driver.list_events(Hauled)] == [("Lead", "Anchor", "Clumsy")] * (weight < 1_400)


def test_an_unhurt_faller_tries_again_unasked_and_a_hurt_one_stops_the_run():
    driver = create_party(Pitch(40), Plan("Lead")).apply_action(RunRounds(), *SLIP_AND_FALL, 10, *SLIP_AND_FALL)
    assert (get_stop_reason(driver), driver["Lead"].falls, driver["Lead"].status) == ("harm", 2, "fallen")
    assert get_stop_reason(driver.apply_action(RunRounds(), *[20] * 7)) == "complete"


@pytest.mark.parametrize(
    ("second_pitch", "expected"),
    [(Pitch(10, hidden=True), "reveal"), (Pitch(10, hazards=(Hazard("Darts", damage="1", dislodge=False),)), "harm")],
)
def test_a_run_stops_for_a_hidden_pitch_or_a_hazard_but_not_for_a_note(second_pitch, expected):
    driver = create_party([Pitch(5), Pitch(5, note="Moss"), second_pitch])
    assert get_stop_reason(driver.apply_action(RunRounds(), *[15] * (2 + (expected == "harm")))) == expected


def test_a_waiting_follower_must_leave_the_plan_to_roll():
    driver = create_party(Pitch(20, dc=5))
    assert "waiting their turn" in driver.get_error_message(Roll("Clumsy"))
    assert driver.apply_action(FollowPlan("Clumsy", on=False)).roll_attempt("Clumsy", 6).get_height("Clumsy") == 5


def test_a_players_own_order_overrules_the_plan_for_that_climber():
    driver = create_party(Pitch(40)).apply_action(PitonEvery("Lead", 5)).close_round(5)
    assert (driver.climb.pitons, driver["Anchor"].belays) == ((5, 10), "Lead")


def test_a_climber_who_joins_mid_round_waits():
    driver = create_party(Pitch(40)).roll_attempt("Lead", 5).apply_action(Join(build_strong_profile("Late")))
    assert list_movers(driver.close_round()) == []


@pytest.mark.parametrize(
    ("action", "expected"),
    [(Leave("Anchor"), Plan("Lead", "Clumsy", 10)), (Adjust("Lead", hp=0), Plan("Anchor", "Clumsy", 10))],
)
def test_a_missing_leader_or_belayer_is_replaced(action, expected):
    assert create_party().apply_action(action).list_events(PlanChanged) == [PlanChanged(expected)]


def test_a_plan_replaces_a_rope_team_and_a_proposal_changes_nothing():
    driver = ClimbDriver(Pitch(40), *map(build_profile, "AB")).tie_rope("A", "B")
    assert driver.apply_action(ProposePlan("B", Plan("A", "B"))).climb.ropes
    climb = driver.apply_action(SetPlan(driver.climb.proposed_plan)).climb
    assert (climb.ropes, climb.proposed_plan, driver["B"].belays) == ((), None, "A")


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("direction", ["up", "down", "rappel"])
def test_a_party_finishes_a_mixed_route_in_every_ruleset(rules, direction):
    pitches = [Pitch(20, ledge="wide"), Pitch(10, traverse=True, ledge="perch"), Pitch(15), Pitch(15, "overhang")]
    party = [build_strong_profile("Lead", traits=("spider-climb",)), *map(build_profile, ("Anchor", "Clumsy"))]
    climb = ClimbDriver(pitches, *party, rules=rules, direction=direction).apply_action(SetPlan(PLAN)).climb
    dice = RandomDice(Random(0))
    for _ in range(30):
        if not all(map(climb.has_arrived, climb.climbers)):
            climb = apply_action(climb, RunRounds(), dice).climb
    assert all(map(climb.has_arrived, climb.climbers))


def test_a_belay_ends_when_its_climber_tops_out():
    driver = ClimbDriver(Pitch(10), *map(build_profile, "AB")).apply_action(Belay("B", "A")).close_round(15)
    assert (driver["B"].belays, driver["B"].status) == (None, "climbing")


def test_a_rope_can_be_dropped_down_a_whole_stage():
    driver = ClimbDriver([Pitch(10, ledge="perch"), Pitch(10), Pitch(10)]).set_heights(Mira=30)
    pitches = driver.apply_action(FixRope("Mira", whole_stage=True)).climb.route.pitches
    assert [pitch.roped for pitch in pitches] == [False, True, True]


def test_an_auto_haul_goes_on_by_itself():
    driver = ClimbDriver(Pitch(30), build_strong_profile("A"), build_profile("B", dexterity=3)).set_heights(A=30)
    assert driver.apply_action(SetAuto(True)).apply_action(Haul("A", "B")).get_height_and_status("B") == (30, "done")


def test_a_player_is_rolled_for_until_something_happens():
    driver = ClimbDriver(Pitch(100), build_profile("Guide", dexterity=3)).apply_action(Join(build_profile(), 1))
    driver.apply_action(SetAuto(True)).apply_action(AutoRoll("Mira"), 8, 8, 1, 20)
    assert (driver.climb.rounds, driver.get_height(), driver["Mira"].auto_rolls) == (3, 20, False)


@pytest.mark.parametrize("action", [SetPlan(PLAN), FixRope("Lead", whole_stage=True)])
def test_ropes_fixed_from_the_top_disclose_nothing_of_a_hidden_pitch(action):
    def list_events(hidden_pitch):
        party = map(build_profile, ("Lead", "Anchor"))
        return ClimbDriver([Pitch(10), hidden_pitch, Pitch(10)], *party, direction="down").apply_action(action).events

    assert list_events(Pitch(10, hidden=True)) == list_events(Pitch(10, "ladder", ledge="perch", hidden=True))


def test_going_down_a_hidden_pitch_is_roped_once_it_is_revealed():
    driver = create_party([Pitch(10), Pitch(10, hidden=True), Pitch(10)], direction="down").close_round(15)
    assert driver.list_events(RopeFixed) == [RopeFixed("Lead", 2), RopeFixed("Lead", 3)]


def test_a_follower_fixes_the_rope_if_the_leader_has_gone_down_already():
    driver = ClimbDriver(Pitch(20), *map(build_profile, ("Lead", "Anchor")), direction="down").set_heights(Lead=0)
    assert driver.apply_action(SetPlan(PLAN)).list_events(RopeFixed) == [RopeFixed("Anchor", 1)]


def test_a_leader_who_falls_off_a_traverse_fixes_no_rope_on_it():
    driver = create_party([Pitch(20, traverse=True, ledge="perch"), Pitch(20)], Plan("Lead"), direction="down")
    assert not driver.close_round(5).close_round(*SLIP_AND_FALL).climb.route.pitches[0].roped


def test_a_late_joiner_does_not_take_the_leaders_protection():
    driver = create_party(TWO_STAGES).set_heights(Anchor=10, Clumsy=10, Lead=25)
    driver.apply_action(Join(build_profile("Late")))
    assert (driver["Anchor"].belays, driver["Lead"].piton_every) == ("Lead", 10)
    assert list_movers(driver.close_round(5)) == ["Lead"]


def test_a_late_joiner_does_not_take_a_followers_belay():
    driver = create_party(TWO_STAGES).set_heights(Clumsy=10, Lead=50, Anchor=25)
    assert driver.apply_action(Join(build_profile("Late")))["Lead"].belays == "Anchor"


def test_a_belayer_who_is_on_the_wall_has_a_substitute():
    driver = create_party(Pitch(40)).set_heights(Anchor=5)
    assert (driver["Clumsy"].belays, driver.climb.plan) == ("Lead", PLAN)


def test_a_belayer_who_overrules_the_plan_is_replaced():
    driver = create_party(Pitch(40)).apply_action(Release("Anchor"))
    assert driver.list_events(PlanChanged) == [PlanChanged(Plan("Lead", "Clumsy", 10))]
    assert driver["Clumsy"].belays == "Lead"


def test_a_climber_who_overrules_the_plan_stops_waiting_unless_the_order_is_to_hold():
    driver = create_party(Pitch(40, dc=5)).apply_action(PitonEvery("Clumsy", 5)).apply_action(Hold("Lead"))
    assert list_movers(driver.close_round(5)) == ["Clumsy"]


def test_going_down_a_climber_below_the_foot_is_hauled_only_to_the_foot():
    driver = create_party(Pitch(50), Plan("Lead", follow="together"), direction="down", drop=15, rules="odnd")
    driver.set_heights(Anchor=20).apply_action(Adjust("Anchor", hp=0)).close_round().close_round()
    assert driver.get_height("Anchor") == 0


def test_a_harmless_fall_to_the_end_of_a_descent_completes_the_run():
    driver = ClimbDriver(Pitch(30), build_profile(dexterity=8, traits=("feather-fall",)), direction="down")
    driver.apply_action(SetPlan(Plan("Mira"))).apply_action(RunRounds(), 5, *SLIP_AND_FALL)
    assert get_stop_reason(driver) == "complete"


def test_a_harmless_caught_fall_below_the_stage_stops_the_run():
    party = build_strong_profile("Lead", traits=("feather-fall",)), build_profile("Anchor")
    driver = ClimbDriver([Pitch(50, ledge="perch"), Pitch(40, pitons=(0,))], *party).set_heights(Anchor=50, Lead=60)
    driver.apply_action(SetPlan(Plan("Lead", "Anchor"))).apply_action(RunRounds(), *SLIP_AND_FALL, 1, 20)
    assert (get_stop_reason(driver), driver.get_height("Lead")) == ("fell-back", 40)


def test_those_on_the_wall_climb_to_a_ledge_to_haul_a_climber_below_the_foot():
    driver = ClimbDriver(Pitch(20), *map(build_profile, ("Lead", "Anchor")), drop=5).set_heights(Anchor=15)
    driver.roll_attempt("Lead", *SLIP_AND_FALL).apply_action(SetPlan(Plan("Lead"))).close_round(5)
    assert driver["Anchor"].hauls == Haul("Anchor", "Lead")


def test_a_leader_who_is_below_a_stuck_follower_takes_no_rope():
    driver = create_party(Pitch(20), direction="down").set_heights(Lead=0, Anchor=0)
    assert driver.apply_action(Adjust("Clumsy", hp=0))["Lead"].status == "done"


def test_a_follower_who_is_ahead_on_the_wall_waits_for_the_rope():
    driver = create_party([Pitch(10, ledge="wide"), Pitch(40, dc=5)]).set_heights(Clumsy=25)
    assert list_movers(driver.close_round(2)) == ["Lead"]
