import pytest

from bot.importers import ImportResult
from rules.profile import Profile
from tests.support.character_exports import (
    UNEXPORTED_ATTRIBUTES,
    build_beyond_character,
    build_beyond_class,
    build_modifier,
    build_stats,
    import_json,
)
from tests.support.parsing import get_error_message

FIXED_HIT_POINTS = {"hitPointType": 1}
FIGHTER = build_beyond_class("Fighter", 2, {}, hit_die=10)
WIZARD = build_beyond_class("Wizard", 3, {}, hit_die=6)
STARTING_CLASS = {"isStartingClass": True}


def import_profile(modifiers=None, **overrides):
    return import_json(build_beyond_character(modifiers, **overrides)).profile


def test_character_is_imported():
    traits = ("lucky", "slow-fall")
    expected = Profile(
        "Bran", 6, 12, 16, 14, 42, traits=traits, thief=True, race="halfling", weight=160, exhaustion=2, wounds=5
    )
    wrapped = {"success": True, "data": build_beyond_character()}
    assert (
        import_json(build_beyond_character())
        == import_json(wrapped)
        == ImportResult(expected, "D&D Beyond", (), UNEXPORTED_ATTRIBUTES)
    )


def test_score_cap_applies_to_modifiers_but_not_bonus_stats():
    bonuses = [build_modifier("bonus", "dexterity-score", 3)] * 2 + [
        build_modifier("bonus", "choose-an-ability-score", 1)
    ]
    result = import_json(build_beyond_character({"race": bonuses}, bonusStats=build_stats(None, 1, None)))
    assert (result.profile.strength, result.profile.dexterity) == (12, 21)
    assert result.warnings == ("Dexterity comes to 22 with its bonuses, and was held to its maximum of 20.",)
    assert (
        import_profile({"race": [*bonuses, build_modifier("bonus", "ability-score-maximum", 4, statId=2)]}).dexterity
        == 22
    )


def test_set_modifier_only_raises_score_and_override_takes_precedence():
    set_modifiers = [build_modifier("set", f"{name}-score", 15) for name in ("strength", "dexterity", "constitution")]
    actual = import_profile({"feat": set_modifiers}, overrideStats=build_stats(None, None, 8))
    assert (actual.strength, actual.dexterity, actual.constitution) == (15, 16, 8)


@pytest.mark.parametrize(
    ("state", "definition", "expected_score"),
    [
        ({"equipped": True}, {}, 19),
        ({"equipped": True, "isAttuned": True}, {"canAttune": True}, 19),
        ({"equipped": True}, {"canAttune": True}, 12),
        ({"equipped": True}, {"filterType": "Potion"}, 12),
        ({"equipped": True}, {"id": 8}, 12),
        ({"equipped": False}, {}, 12),
    ],
)
def test_item_modifier_applies_only_when_item_is_active(state, definition, expected_score):
    inventory = [state | {"definition": {"id": 7} | definition}]
    assert (
        import_profile({"item": [build_modifier("set", "strength-score", 19, 7)]}, inventory=inventory).strength
        == expected_score
    )


def test_only_starting_class_grants_level_1_saves():
    def build_save(name, component_id):
        return build_modifier("proficiency", f"{name}-saving-throws", component_id=component_id)

    assert import_profile({"class": [build_save("strength", 1), build_save("dexterity", 3)]}).saves == ("str",)
    assert import_profile({"class": [build_save("strength", 4), build_save("dexterity", 5)]}).saves == ("dex",)
    assert import_profile({"feat": [build_save("constitution", 3)]}).saves == ("con",)


def test_character_values_override_skills_and_saves():
    modifiers = {
        "background": [build_modifier("proficiency", "athletics"), build_modifier("proficiency", "acrobatics")],
        "feat": [build_modifier("expertise", "acrobatics"), build_modifier("proficiency", "strength-saving-throws")],
    }
    default_profile = import_profile(modifiers)
    assert (default_profile.athletics, default_profile.acrobatics, default_profile.saves) == (
        "trained",
        "expert",
        ("str",),
    )
    override_rows = [(26, "2", 4), (26, 3, 1), (41, 1, 1), (41, "3", 3), (8, "2", "A renamed sword")]
    values = [{"typeId": type_id, "valueId": key, "value": value} for type_id, key, value in override_rows]
    overridden_profile = import_profile(modifiers, characterValues=values)
    assert (overridden_profile.athletics, overridden_profile.acrobatics, overridden_profile.saves) == (
        "expert",
        "none",
        ("con",),
    )


def test_hit_point_bonuses_and_override_are_applied():
    assert (
        import_profile({"feat": [build_modifier("bonus", "hit-points-per-level", 2)]}, bonusHitPoints=1).hp
        == 42 + 12 + 1
    )
    assert import_profile({"class": [build_modifier("bonus", "hit-points-per-level", 1, component_id=5)]}).hp == 42 + 2
    assert import_profile(overrideHitPoints=60, bonusHitPoints=1).hp == 61


@pytest.mark.parametrize("stored_hit_points", [12, None])
@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ([build_beyond_class("Druid", 14, {}, starting=True)], 73 + 2 * 14),
        ([FIGHTER], 10 + 6 + 2 * 2),
        ([WIZARD, FIGHTER | STARTING_CLASS], 4 * 3 + 10 + 6 + 2 * 5),
        ([WIZARD | STARTING_CLASS, FIGHTER], 6 + 4 * 2 + 6 * 2 + 2 * 5),
    ],
)
def test_fixed_hit_points_are_calculated_from_hit_dice(classes, expected, stored_hit_points):
    assert import_profile(classes=classes, preferences=FIXED_HIT_POINTS, baseHitPoints=stored_hit_points).hp == expected


def test_rolled_and_overridden_hit_points_ignore_hit_dice():
    assert import_profile(preferences={"hitPointType": 2}).hp == 42
    assert import_profile(preferences=FIXED_HIT_POINTS, overrideHitPoints=60).hp == 60


def test_flat_hit_point_bonus_is_added_once():
    modifiers = {
        "feat": [build_modifier("bonus", "hit-points", 40)],
        "item": [build_modifier("bonus", "hit-points", 9, 7)],
    }
    potion = {"equipped": True, "definition": {"id": 7, "filterType": "Potion"}}
    assert import_profile(modifiers, inventory=[potion]).hp == 42 + 40
    assert import_profile(modifiers, overrideHitPoints=60).hp == 60


@pytest.mark.parametrize(
    ("origin", "component_id", "expected"),
    [
        ("class", 2, ("str", "dex", "con")),
        ("class", 5, ("str", "dex", "con")),
        ("feat", 9, ("str", "dex", "con")),
        ("class", 3, ()),  # a level 1 feature of the second class
        ("class", 4, ()),  # a feature above the class's level
    ],
)
def test_proficiency_in_all_saves(origin, component_id, expected):
    assert (
        import_profile({origin: [build_modifier("proficiency", "saving-throws", component_id=component_id)]}).saves
        == expected
    )


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ({"grantedFeats": [{"name": "Tough"}, {"name": "Sailor Ability Score Improvements"}]}, (14, 14, 48)),
        ({"grantedFeats": [{"name": "Tough"}]}, (14, 16, 54)),
        ({"grantedFeats": None}, (14, 16, 54)),
        (None, (14, 16, 54)),
    ],
)
def test_background_ability_scores_replace_only_race_score_bonuses(definition, expected):
    modifiers = {
        "race": [build_modifier("bonus", "constitution-score", 2), build_modifier("bonus", "hit-points-per-level", 1)],
        "feat": [build_modifier("bonus", "strength-score", 2)],
    }
    actual = import_profile(modifiers, background={"definition": definition})
    assert (actual.strength, actual.constitution, actual.hp) == expected


@pytest.mark.parametrize("wrapper_keys", [("ddb", "character"), ("ddb", "data"), ("data", "character"), ("character",)])
def test_wrapped_character_is_unwrapped(wrapper_keys):
    export = build_beyond_character()
    for key in reversed(wrapper_keys):
        export = {"success": True, key: export}
    assert import_json(export) == import_json(build_beyond_character())


def test_shield_is_not_imported_as_armor():
    definitions = [{"name": "Shield", "armorTypeId": 4}, {"name": "Gift", "baseArmorName": "Splint", "armorTypeId": 3}]
    assert (
        import_profile(inventory=[{"equipped": True, "definition": entry} for entry in definitions]).armor == "splint"
    )


@pytest.mark.parametrize(
    ("missing", "expected_message"),
    [
        ({"stats": build_stats(12, None, 14)}, "no Dexterity score"),
        ({"baseHitPoints": None}, "no hit points"),
        ({"classes": []}, "no class levels"),
        ({"preferences": FIXED_HIT_POINTS, "classes": [FIGHTER, WIZARD]}, "no single starting class"),
        ({"preferences": FIXED_HIT_POINTS, "classes": [FIGHTER | {"definition": {}}]}, "a class with no hit die"),
    ],
)
def test_missing_required_value_is_rejected(missing, expected_message):
    assert get_error_message(import_json, build_beyond_character(**missing)).startswith(
        f"D&D Beyond: This character has {expected_message}."
    )
