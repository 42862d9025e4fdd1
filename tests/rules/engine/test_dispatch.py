"""Steps that follow one another: answers, queued actions, runs and `auto` rounds."""

from rules.actions import AnswerPrompt, Join, Leave, Roll, RunRounds, SetAuto, SetPlan, SetTypedDice
from rules.events import ActionDropped, AttemptMade, RunStopped
from rules.plan import Plan
from rules.route import Pitch
from tests.support.builders import SLIP_AND_FALL, ClimbDriver, build_hit, build_profile, build_strong_profile

WIZARD = build_profile("Wizard", dexterity=3, reactions=("feather-fall",))


def test_a_run_that_declines_a_reaction_stops_for_the_harm():
    driver = ClimbDriver(Pitch(90), build_profile(), WIZARD).set_heights(Mira=10).apply_action(SetPlan(Plan("Mira")))
    driver.apply_action(RunRounds(), *SLIP_AND_FALL).apply_action(RunRounds(), 4)
    assert (driver.events[-1], driver["Mira"].status) == (RunStopped("harm"), "fallen")


def test_an_answer_is_accepted_when_the_faller_has_queued_leaving():
    driver = ClimbDriver(Pitch(90), build_profile(), WIZARD).set_heights(Mira=30)
    driver.apply_action(SetPlan(Plan("Mira"))).apply_action(Join(build_profile("Bran"), 1)).close_round(*SLIP_AND_FALL)
    driver.apply_action(SetAuto(True)).apply_action(Leave("Mira")).apply_action(AnswerPrompt("Wizard", 1))
    assert (driver.climb.suspension, driver.climb.plan) == (None, Plan("Bran"))


def test_a_roll_queued_behind_two_prompts_is_not_carried_into_the_next_round():
    party = build_profile(), WIZARD, build_profile("Bran"), build_profile("Cade")
    driver = ClimbDriver(Pitch(90), *party).set_heights(Mira=10, Cade=10).close_round(*SLIP_AND_FALL)
    driver.apply_action(build_hit("Cade")).roll_attempt("Bran").apply_action(AnswerPrompt("Wizard", 0), 4, 8, 8, 1, 1)
    assert not driver.apply_action(AnswerPrompt("Wizard", 1)).list_events(AttemptMade)


def test_a_typed_die_that_the_closing_round_overtakes_is_reported_as_dropped():
    driver = ClimbDriver(Pitch(90), build_profile(), WIZARD, build_profile("Bran")).set_heights(Mira=30)
    driver.apply_action(SetTypedDice(True)).close_round(*SLIP_AND_FALL).apply_action(Roll("Bran", 17))
    assert driver.apply_action(AnswerPrompt("Wizard", 1), 8).list_events(ActionDropped) == [ActionDropped("Bran")]


def test_auto_rounds_stop_for_a_pitch_that_a_players_own_roll_reveals():
    driver = ClimbDriver([Pitch(10, ledge="wide"), Pitch(10, hidden=True)], build_profile("Porter"))
    driver.apply_action(Join(build_strong_profile("Lead"), 1)).apply_action(SetPlan(Plan("Lead")))
    driver.apply_action(SetAuto(True)).roll_attempt("Lead", 15)
    assert (driver.climb.rounds, driver.get_height("Porter")) == (1, 0)


def test_a_prompt_for_a_typed_save_names_the_save_and_its_dc():
    driver = ClimbDriver(Pitch(60)).apply_action(SetTypedDice(True))
    first = driver.apply_action(Roll("Mira", 1)).climb.suspension.prompt
    second = driver.apply_action(AnswerPrompt("Mira", 2)).climb.suspension.prompt
    assert [(each.check_name, each.dc) for each in (first, second)] == [("DEX save", 15), ("second save", 7)]
