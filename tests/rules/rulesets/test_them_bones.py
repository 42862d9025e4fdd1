"""The default ruleset: the Dexterity bar, progress, stamina, slips, rests, exhaustion and traits."""

import pytest

from rules.actions import Adjust, Belay, Grant, Rest, Roll, SetRests, SkipRests
from rules.events import Rested, RopeTested, SavesRolled
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.builders import SLIP_AND_FALL, ClimbDriver, build_hit, build_profile, build_strong_profile

WALL = Pitch(500)
ROUTE_WITH_PERCH = [Pitch(60, ledge="perch"), WALL]
LOW_STAMINA_PROFILE = build_strong_profile(constitution=2)  # after two rolls, any die above 2 adds exhaustion


def get_exhaustion(driver):
    return driver["Mira"].condition.exhaustion


def create_exhausted_climb(level, table="2014", **changes):
    return ClimbDriver(WALL, build_strong_profile(exhaustion=level, **changes), exhaustion=table)


@pytest.mark.parametrize(
    ("training", "max_dc"),
    [
        ({}, 15),
        ({"athletics": "trained"}, 17),
        ({"acrobatics": "expert"}, 17),
        ({"athletics": "expert", "acrobatics": "trained"}, 17),
        ({"athletics": "trained", "level": 4}, 17),
        ({"athletics": "trained", "level": 5}, 18),
    ],
)
def test_dexterity_plus_proficiency_once_must_reach_the_dc(training, max_dc):
    statuses = [ClimbDriver(Pitch(50, dc=dc), build_profile(**training))["Mira"].status for dc in (max_dc, max_dc + 1)]
    assert statuses == ["climbing", "stuck"]


def test_the_dexterity_bar_error_shows_the_calculation_and_a_remedy():
    message = ClimbDriver(Pitch(50, dc=20), build_profile(dexterity=16, acrobatics="trained")).get_error_message(
        Roll("Mira")
    )
    assert all(part in message for part in ("Dexterity 20", "18", "16 + 2", "rope (DC 5)"))


@pytest.mark.parametrize(("acrobatics", "feet"), [("none", 15), ("trained", 17), ("expert", 19)])
def test_feet_are_the_die_plus_dexterity_plus_acrobatics(acrobatics, feet):
    assert (
        ClimbDriver(WALL, build_strong_profile(acrobatics=acrobatics, athletics="expert")).close_round(10).get_height()
        == feet
    )


def test_a_negative_progress_total_does_not_reduce_the_height():
    assert (
        ClimbDriver(Pitch(50, dc=3), build_profile(dexterity=3)).set_heights(Mira=10).close_round(2).get_height() == 10
    )


@pytest.mark.parametrize(
    ("strength", "athletics", "feet"), [(15, "none", 25), (14, "none", 14), (14, "trained", 16), (14, "expert", 16)]
)
def test_strength_below_the_dc_caps_the_feet_and_training_only_raises_the_cap(strength, athletics, feet):
    assert (
        ClimbDriver(WALL, build_strong_profile(strength=strength, athletics=athletics)).close_round(20).get_height()
        == feet
    )


@pytest.mark.parametrize(
    ("dc", "constitution", "athletics", "safe_roll_count"),
    [(20, 14, "none", 14), (21, 14, "none", 2), (20, 14, "expert", 16), (21, 8, "trained", 1), (21, 8, "none", 0)],
)
def test_stamina_is_the_constitution_score_or_above_dc_20_its_modifier(dc, constitution, athletics, safe_roll_count):
    driver = ClimbDriver(
        Pitch(999, dc=dc), build_strong_profile(dexterity=21, constitution=constitution, athletics=athletics)
    )
    for _ in range(safe_roll_count):
        assert get_exhaustion(driver.close_round(20)) == 0
    assert get_exhaustion(driver.close_round(20)) == 1


def test_only_a_die_above_constitution_adds_exhaustion_and_it_still_moves_the_climber():
    driver = ClimbDriver(WALL, LOW_STAMINA_PROFILE).close_round(5).close_round(5)
    assert get_exhaustion(driver.close_round(2)) == 0
    assert (get_exhaustion(driver.close_round(3)), driver.get_height()) == (1, 35)


def test_a_slip_spends_stamina_too():
    assert (
        get_exhaustion(ClimbDriver(WALL, LOW_STAMINA_PROFILE).close_round(1, 20).close_round(1, 20).close_round(3)) == 1
    )


def test_rolls_on_an_earlier_pitch_count_against_the_stamina_of_the_current_pitch():
    driver = ClimbDriver([Pitch(10), Pitch(99, dc=21)], build_strong_profile(dexterity=21, constitution=12))
    assert get_exhaustion(driver.close_round(20).close_round(13)) == 1


@pytest.mark.parametrize(
    ("saves", "expected_state"), [((13,), (30, "climbing")), ((12, 5), (30, "climbing")), ((12, 4), (0, "fallen"))]
)
def test_a_slip_saves_at_the_dc_and_then_at_half_of_it(saves, expected_state):
    assert ClimbDriver(WALL).set_heights(Mira=30).close_round(1, *saves).get_height_and_status() == expected_state


def test_a_save_adds_proficiency_only_for_those_who_have_it():
    (saves_rolled,) = (
        ClimbDriver(WALL, build_profile(saves=("dex",), acrobatics="expert"))
        .close_round(1, 11)
        .list_events(SavesRolled)
    )
    assert saves_rolled.checks[0].total == 15


def test_a_gm_bonus_applies_to_the_first_save_only():
    driver = ClimbDriver(WALL).set_heights(Mira=30).apply_action(Grant("Mira", bonus=3))
    (saves_rolled,) = driver.apply_action(build_hit("Mira", plus=1), 5, 5).list_events(SavesRolled)
    assert [check.total for check in saves_rolled.checks] == [10, 7]


def test_a_saves_1_and_20_are_not_special():
    assert ClimbDriver(Pitch(50, dc=6), build_strong_profile()).close_round(1, 1)["Mira"].status == "climbing"
    assert (
        ClimbDriver(Pitch(50, dc=26), build_strong_profile(dexterity=20, level=17, athletics="trained"))
        .close_round(1, 20, 1)
        .landing
    )


def test_failing_both_saves_at_the_foot_is_still_a_fall():
    driver = ClimbDriver(WALL).close_round(*SLIP_AND_FALL)
    assert (driver.get_height_and_status(), driver.landing.pool) == ((0, "fallen"), None)


def test_a_ledge_mid_route_restores_stamina_and_one_level_in_ten_minutes():
    driver = (
        ClimbDriver(ROUTE_WITH_PERCH, LOW_STAMINA_PROFILE)
        .close_round(10)
        .close_round(10)
        .close_round(10)
        .close_round(20, 20)
    )
    assert (driver.get_height(), get_exhaustion(driver), driver["Mira"].condition.stamina_used) == (60, 1, 0)
    assert (driver.climb.rounds, driver.climb.seconds) == (4, 624)
    assert "another rest" in driver.get_error_message(Rest("Mira"))


def test_a_rest_does_not_remove_exhaustion_from_before_the_climb():
    driver = ClimbDriver([Pitch(5, ledge="wide"), WALL], build_strong_profile(exhaustion=1)).close_round(9, 9)
    assert (driver.list_events(Rested), get_exhaustion(driver)) == ([Rested("Mira")], 1)


@pytest.mark.parametrize("action", [SkipRests("Mira"), SetRests(False)])
def test_a_climber_or_the_gm_can_disable_automatic_rests(action):
    driver = ClimbDriver(ROUTE_WITH_PERCH).set_heights(Mira=55).apply_action(action).close_round(10)
    assert (driver.get_height(), driver["Mira"].condition.stamina_used, driver.climb.seconds) == (60, 1, 6)


def test_a_rest_at_the_top_is_not_automatic():
    driver = ClimbDriver(Pitch(5)).close_round(10)
    assert driver["Mira"].condition.stamina_used == 1
    assert driver.apply_action(Rest("Mira"))["Mira"].condition.stamina_used == 0


def test_resting_is_rejected_on_the_wall_with_rests_off_or_without_a_stamina_rule():
    assert "on the wall" in ClimbDriver(WALL).close_round(10).get_error_message(Rest("Mira"))
    assert "off" in ClimbDriver(Pitch(5)).close_round(10).apply_action(SetRests(False)).get_error_message(Rest("Mira"))
    assert "no stamina" in ClimbDriver(WALL, rules="3e").get_error_message(Rest("Mira"))


def test_exhaustion_1_keeps_the_lower_progress_die_as_the_natural_roll():
    assert create_exhausted_climb(1).close_round(18, 4).get_height() == 9
    assert create_exhausted_climb(1).close_round(18, 1, 10).get_height() == 0


def test_exhaustion_2_halves_the_feet_after_the_cap():
    assert create_exhausted_climb(2, strength=13).close_round(20, 20).get_height() == 6


@pytest.mark.parametrize(("level", "saves"), [(2, (10,)), (3, (20, 9, 2, 20))])
def test_saves_have_disadvantage_from_exhaustion_3(level, saves):
    assert create_exhausted_climb(level).close_round(1, 1, *saves)["Mira"].status == "climbing"


@pytest.mark.parametrize(
    ("table", "level", "feet", "hp"),
    [("2014", 4, 10, 19), ("2014", 4, 9, 41), ("2014", 3, 10, 40), ("2024", 4, 10, 40)],
)
def test_exhaustion_4_cuts_hit_points_to_half_before_a_fall_of_10_feet(table, level, feet, hp):
    dice = SLIP_AND_FALL * (2 if table == "2014" else 1)
    assert create_exhausted_climb(level, table, hp=41).set_heights(Mira=feet).close_round(*dice)["Mira"].hp == hp


@pytest.mark.parametrize("table", ["2014", "2024"])
def test_exhaustion_5_is_stuck_and_6_is_dead(table):
    driver = create_exhausted_climb(4, table).set_heights(Mira=30)
    assert driver.get_height_and_status() == (30, "climbing")
    assert driver.apply_action(Adjust("Mira", exhaustion=5)).get_height_and_status() == (30, "stuck")
    assert driver.apply_action(Adjust("Mira", exhaustion=6)).get_height_and_status() == (0, "dead")


def test_2024_exhaustion_takes_2_a_level_from_checks_and_saves_and_nothing_else():
    driver = create_exhausted_climb(3, "2024")
    assert driver.close_round(15).get_height() == 14
    assert driver.close_round(1, 16).list_events(SavesRolled)[0].checks[0].total == 15


@pytest.mark.parametrize(("table", "dice"), [("2014", (20, 6)), ("2024", (8,))])
def test_exhaustion_penalizes_the_belay_check(table, dice):
    driver = ClimbDriver(WALL, build_profile(), build_profile("Bran", exhaustion=1), direction="down", exhaustion=table)
    assert (
        driver.apply_action(Belay("Bran", "Mira"))
        .close_round(*SLIP_AND_FALL, *dice)
        .list_events(RopeTested)[0]
        .check.total
        == 6
    )


def test_a_climber_whom_no_roll_could_move_is_stuck():
    driver = ClimbDriver(Pitch(50, dc=5), build_profile(strength=1, exhaustion=2))
    assert driver["Mira"].obstacle.kind == "no-progress"


def test_lucky_rerolls_a_1_once():
    profile = build_profile(traits=("lucky",))
    assert ClimbDriver(WALL, profile).close_round(1, 7).get_height() == 9
    assert ClimbDriver(WALL, profile).close_round(1, 1, 1, 13).list_events(SavesRolled)[0].held


def test_lucky_rerolls_only_one_of_two_dice():
    assert create_exhausted_climb(1, traits=("lucky",)).close_round(1, 12, 15).get_height() == 17
    assert create_exhausted_climb(1, traits=("lucky",)).close_round(1, 1, 15, 20).get_height() == 0


@pytest.mark.parametrize(("acrobatics", "die", "feet"), [("trained", 2, 17), ("trained", 11, 18), ("none", 2, 7)])
def test_reliable_counts_a_low_die_as_10_for_those_trained_in_acrobatics(acrobatics, die, feet):
    assert (
        ClimbDriver(WALL, build_strong_profile(acrobatics=acrobatics, traits=("reliable",)))
        .close_round(die)
        .get_height()
        == feet
    )


def test_reliable_uses_the_natural_roll_for_slips_and_overexertion():
    driver = ClimbDriver(WALL, build_strong_profile(constitution=2, acrobatics="trained", traits=("reliable",)))
    assert driver.close_round(1, 20).get_height() == 0
    assert get_exhaustion(driver.close_round(2).close_round(2)) == 0


@pytest.mark.parametrize(("level", "damage"), [(1, 5), (3, 0)])
def test_slow_fall_takes_5_a_level_off_a_fall(level, damage):
    driver = (
        ClimbDriver(WALL, build_profile(level=level, traits=("slow-fall",)))
        .set_heights(Mira=40)
        .close_round(*SLIP_AND_FALL)
    )
    assert (driver.landing.damage, driver["Mira"].hp) == (damage, 500 - damage)


def test_traits_and_exhaustion_have_no_effect_in_other_rulesets():
    profile = build_profile(traits=("lucky", "slow-fall"), exhaustion=6)
    assert (
        ClimbDriver(WALL, profile, rules="3e").set_heights(Mira=20).apply_action(build_hit("Mira"), 1)["Mira"].hp == 498
    )


def test_the_default_is_shown_as_5e():
    assert (RULESETS["bones"].title, "5e" in RULESETS["bones"].spec.aliases) == ("5e (Them Bones)", True)
