"""GM actions."""

import pytest

from rules.actions import Adjust, AllowRetry, ChangePitch, Grant, ReduceFallDamage, Remove, TransferGm, Waive
from rules.events import SavesRolled
from rules.route import Pitch
from tests.support.builders import (
    FALLING_DICE,
    SLIP_AND_FALL,
    ClimbDriver,
    build_hit,
    build_profile,
    build_strong_profile,
    build_thief,
)

WALL = Pitch(100)


def play_20_foot_fall(*dice, hp=500, **options):
    return ClimbDriver(WALL, build_profile(hp=hp), **options).set_heights(Mira=20).close_round(*SLIP_AND_FALL, *dice)


def test_a_hit_rolls_damage_and_then_saves():
    driver = ClimbDriver(WALL).set_heights(Mira=5).apply_action(build_hit("Mira", plus=1, count=2, sides=8), 8, 3, 1, 1)
    assert (driver["Mira"].hp, driver.get_height_and_status()) == (488, (0, "fallen"))


@pytest.mark.parametrize(("height", "saves"), [(5, False), (0, True)])
def test_a_hit_rolls_no_saves_if_disabled_or_the_climber_is_standing(height, saves):
    driver = ClimbDriver(WALL).set_heights(Mira=height).apply_action(build_hit("Mira", plus=7, saves=saves))
    assert (driver["Mira"].hp, driver.list_events(SavesRolled)) == (493, [])


@pytest.mark.parametrize("rules", FALLING_DICE)
def test_a_hit_can_cause_a_fall_in_every_ruleset(rules):
    dice = (1, 1) if rules == "bones" else FALLING_DICE[rules]
    assert (
        ClimbDriver(WALL, build_thief(), rules=rules)
        .set_heights(Mira=20)
        .apply_action(build_hit("Mira", plus=1), *dice)
        .landing.feet
        == 20
    )


@pytest.mark.parametrize(
    ("gm_modifier", "dice", "feet"),
    [({"advantage": 1}, (4, 9), 14), ({"advantage": -1}, (4, 9), 9), ({"bonus": 3}, (4,), 12)],
)
def test_a_gm_modifier_lasts_one_roll(gm_modifier, dice, feet):
    driver = ClimbDriver(WALL, build_strong_profile()).apply_action(Grant("Mira", **gm_modifier))
    assert [driver.close_round(*dice).get_height(), driver.close_round(5).get_height()] == [feet, feet + 10]


def test_advantage_cancels_exhaustions_disadvantage():
    assert (
        ClimbDriver(WALL, build_strong_profile(exhaustion=1))
        .apply_action(Grant("Mira", advantage=1))
        .close_round(5)
        .get_height()
        == 10
    )


@pytest.mark.parametrize(("rules", "dice"), [("odnd", (100, 1)), ("oed", (6, 1)), ("3e", (1, 20))])
def test_advantage_keeps_the_better_die_for_the_ruleset(rules, dice):
    assert (
        ClimbDriver(WALL, build_thief(), rules=rules)
        .apply_action(Grant("Mira", advantage=1))
        .close_round(*dice)
        .check.passed
    )


@pytest.mark.parametrize(("rules", "die"), [("odnd", 89), ("oed", 6), ("3e", 13)])
def test_a_bonus_applies_to_every_check_type(rules, die):
    assert (
        ClimbDriver(WALL, build_thief(), rules=rules).apply_action(Grant("Mira", bonus=2)).close_round(die).check.margin
        == 0
    )


def test_the_gm_sets_height_hit_points_exhaustion_and_pitons():
    driver = ClimbDriver(WALL).apply_action(Adjust("Mira", height=40, hp=7, exhaustion=2, pitons=0))
    mira = driver["Mira"]
    assert (driver.get_height(), mira.hp, mira.condition.exhaustion, mira.pitons) == (40, 7, 2, 0)


@pytest.mark.parametrize(
    ("change", "limit"),
    [({"height": 101}, "100"), ({"hp": 501}, "500"), ({"exhaustion": 7}, "6"), ({"pitons": -1}, "999")],
)
def test_an_out_of_range_value_is_rejected_with_the_valid_range(change, limit):
    assert f"0 to {limit}" in ClimbDriver(WALL).get_error_message(Adjust("Mira", **change))


def test_restoring_hit_points_revives_a_dead_climber():
    assert play_20_foot_fall(hp=1).apply_action(Adjust("Mira", hp=1))["Mira"].status == "fallen"


@pytest.mark.parametrize(("cancel", "hp"), [(True, 7), (False, 0)])
def test_reducing_fall_damage_restores_hit_points_and_reverts_a_death(cancel, hp):
    driver = play_20_foot_fall(5, 5, 5, hp=7)
    assert driver["Mira"].dead
    mira = driver.apply_action(ReduceFallDamage("Mira", cancel))["Mira"]
    assert (mira.hp, mira.dead, mira.damage) == (hp, False, 7 - hp)
    assert "no harm" in driver.get_error_message(ReduceFallDamage("Mira"))


@pytest.mark.parametrize(("cancel", "injuries"), [(True, ()), (False, (1,))])
def test_reducing_an_injury_removes_it_or_lowers_its_severity(cancel, injuries):
    assert (
        play_20_foot_fall(1, falls="injury").apply_action(ReduceFallDamage("Mira", cancel))["Mira"].injuries == injuries
    )


def test_reducing_fall_damage_is_rejected_if_the_climber_died_before_the_fall():
    assert "no harm" in ClimbDriver(WALL).set_heights(Mira=20).apply_action(
        build_hit("Mira", plus=1_000)
    ).get_error_message(ReduceFallDamage("Mira"))


def test_waiving_the_dexterity_bar_does_not_change_the_dc():
    driver = ClimbDriver(Pitch(50, "smooth")).apply_action(Waive("Mira")).close_round(1, 20, 20)
    assert [check.target for check in driver.list_events(SavesRolled)[0].checks] == [25, 12]


def test_waive_requires_a_bar_and_allow_retry_requires_a_failed_check():
    assert "no Dexterity bar" in ClimbDriver(WALL, rules="3e").get_error_message(Waive("Mira"))
    assert "no check" in ClimbDriver(WALL).get_error_message(AllowRetry("Mira"))


def test_shortening_a_pitch_keeps_everyone_and_every_piton_on_their_own_pitch():
    driver = ClimbDriver([Pitch(50), Pitch(50, pitons=(10,))], *map(build_profile, "ABC")).set_heights(A=10, B=40, C=70)
    driver.apply_action(ChangePitch(1, Pitch(30)))
    assert ([driver.get_height(name) for name in "ABC"], driver.climb.pitons) == ([10, 29, 50], (40,))


def test_the_event_for_a_changed_hidden_pitch_is_redacted():
    driver = ClimbDriver([WALL, Pitch(20, hidden=True)]).apply_action(
        ChangePitch(2, Pitch(20, "smooth", hidden=True, note="Glass"))
    )
    assert driver.events == (ChangePitch(2, Pitch(20, hidden=True)),)


def test_the_gm_removes_a_climber_and_transfers_the_gm_role():
    climb = ClimbDriver(WALL).apply_action(Remove("Mira")).apply_action(TransferGm(7)).climb
    assert (climb.climbers, climb.gm) == ((), 7)


def test_the_gm_can_set_a_position_on_a_traverse():
    driver = ClimbDriver(Pitch(40, traverse=True))
    assert "give feet along" in driver.get_error_message(Adjust("Mira", height=20))
    assert driver.apply_action(Adjust("Mira", along=25))["Mira"].position == 25


def test_lowering_the_height_clears_reached_end():
    assert not ClimbDriver(Pitch(60)).set_heights(Mira=60).set_heights(Mira=6)["Mira"].reached_end


def test_removing_armour_clears_the_obstacle_that_it_caused():
    driver = ClimbDriver(Pitch(60, "ledges"), build_profile(armor="plate"), rules="dsg")
    assert driver.get_height_and_status() == (0, "stuck")
    assert driver.apply_action(Adjust("Mira", armor="none")).get_height_and_status() == (0, "climbing")


def test_a_hit_at_the_top_of_a_ladder_rolls_no_save_against_the_barred_next_pitch():
    driver = ClimbDriver([Pitch(30, "ladder"), Pitch(20)], rules="bx").close_round()
    assert driver.apply_action(build_hit("Mira", plus=1)).get_height_and_status() == (30, "stuck")


def test_shortening_a_pitch_removes_the_pitons_beyond_its_new_length():
    driver = ClimbDriver(Pitch(30, pitons=(5, 15, 25))).apply_action(ChangePitch(1, Pitch(10, pitons=(5,))))
    assert driver.climb.pitons == (5,)
