import pytest

from bot.importers import ImportResult
from bot.importers.foundry_effects import evaluate_formula
from rules.profile import Profile
from tests.support.character_exports import (
    UNEXPORTED_ATTRIBUTES,
    build_effect,
    build_foundry_actor,
    build_foundry_item,
    import_json,
)
from tests.support.parsing import get_error_message

STRENGTH_KEY = "system.abilities.str.value"
STRENGTH_BONUS = build_effect(STRENGTH_KEY, 2, "2")


def import_profile(*items, **overrides):
    return import_json(build_foundry_actor(*items, **overrides)).profile


def test_actor_is_imported():
    expected = Profile(
        "Mira",
        3,
        12,
        16,
        14,
        23,
        "trained",
        "expert",
        ("dex",),
        thief=True,
        race="gnome",
        weight=40,
        exhaustion=1,
        wounds=3,
    )
    assert (
        import_json(build_foundry_actor())
        == import_json({"actor": build_foundry_actor()})
        == ImportResult(expected, "Foundry VTT", (), UNEXPORTED_ATTRIBUTES)
    )


def test_schema_before_version_2_is_imported():
    advancement = [{"type": "HitPoints", "value": {"1": "max", "2": "avg"}}]
    items = [
        {"type": "class", "name": "Fighter", "data": {"levels": "2", "hitDice": "d10", "advancement": advancement}},
        {"type": "equipment", "name": "Chain Mail", "data": {"equipped": True, "armor": {"type": "heavy"}}},
    ]
    effects = [build_effect("data.abilities.str.value", 2, 1)]
    actual = import_json(
        {"name": "Old", "data": build_foundry_actor()["system"], "items": items, "effects": effects}
    ).profile
    assert (actual.level, actual.strength, actual.hp, actual.armor, actual.thief) == (2, 13, 20, "chain", False)


@pytest.mark.parametrize(
    ("mode", "value", "expected_score"), [(1, "2", 24), (2, "-1", 11), (3, 9, 9), (4, 9, 12), (5, "19", 19)]
)
def test_each_effect_mode_is_applied(mode, value, expected_score):
    assert import_profile(effects=[build_effect(STRENGTH_KEY, mode, value)]).strength == expected_score


def test_effects_apply_in_order_of_priority():
    assert import_profile(effects=[build_effect(STRENGTH_KEY, 4, "19"), STRENGTH_BONUS]).strength == 19
    high_priority_effect = {"system": {"changes": [{"key": STRENGTH_KEY, "type": "add", "value": 2, "priority": 99}]}}
    assert import_profile(effects=[high_priority_effect, build_effect(STRENGTH_KEY, 4, "19")]).strength == 21


@pytest.mark.parametrize(
    ("inventory_item", "expected_score"),
    [
        (build_foundry_item("feat", "Brawn", STRENGTH_BONUS), 14),
        (
            build_foundry_item("equipment", "Belt", STRENGTH_BONUS, equipped=True, attunement="required", attuned=True),
            14,
        ),
        (build_foundry_item("equipment", "Belt", STRENGTH_BONUS, equipped=True, attunement=2), 14),
        (
            build_foundry_item(
                "equipment", "Belt", STRENGTH_BONUS, equipped=True, attunement="required", attuned=False
            ),
            12,
        ),
        (build_foundry_item("equipment", "Belt", STRENGTH_BONUS, equipped=True, attunement=1), 12),
        (build_foundry_item("equipment", "Belt", STRENGTH_BONUS, equipped=False), 12),
        (build_foundry_item("feat", "Brawn", STRENGTH_BONUS | {"disabled": True}), 12),
        (build_foundry_item("spell", "Bull", STRENGTH_BONUS | {"transfer": False}), 12),
        (build_foundry_item("consumable", "Potion", STRENGTH_BONUS, equipped=True, type={"value": "potion"}), 12),
    ],
)
def test_item_effect_applies_only_when_item_is_active(inventory_item, expected_score):
    assert import_profile(inventory_item).strength == expected_score


@pytest.mark.parametrize(
    ("equipped", "disabled", "expected_score"), [(True, False, 14), (True, True, 12), (False, False, 12)]
)
def test_effect_copied_to_actor_applies_at_most_once(equipped, disabled, expected_score):
    copied_effect = STRENGTH_BONUS | {"origin": "Actor.x.Item.Belt", "transfer": False, "disabled": disabled}
    assert (
        import_profile(
            build_foundry_item("equipment", "Belt", STRENGTH_BONUS, equipped=equipped), effects=[copied_effect]
        ).strength
        == expected_score
    )


def test_effects_modify_hit_points():
    effects = [
        build_effect("system.abilities.con.value", 4, "19"),
        build_effect("system.attributes.hp.bonuses.level", 2, "+1"),
        build_effect("system.attributes.hp.bonuses.overall", 2, "2 * @classes.rogue.levels"),
    ]
    assert import_profile(effects=effects).hp == 17 + 4 * 3 + 3 + 6


def test_explicit_max_hit_points_take_precedence():
    actor = build_foundry_actor()
    actor["system"]["attributes"]["hp"] = {"value": -4, "max": 50, "bonuses": {"level": "5"}}
    actual = import_json(actor).profile
    assert (actual.hp, actual.wounds) == (50, 50)


def test_traits_are_imported_from_flags_and_features():
    assert import_profile(flags={"dnd5e": {"halflingLucky": True, "reliableTalent": True}}).traits == (
        "lucky",
        "reliable",
    )
    assert import_profile(effects=[build_effect("flags.dnd5e.halflingLucky", 5, "true")]).traits == ("lucky",)
    assert import_profile(build_foundry_item("race", "Halfling"), build_foundry_item("feat", "Luck")).traits == (
        "lucky",
    )
    assert import_profile(build_foundry_item("feat", "Lucky"), build_foundry_item("feat", "Slow Fall")).traits == (
        "slow-fall",
    )


@pytest.mark.parametrize(
    ("base_item", "category", "expected_armor"),
    [("studded", "light", "studded"), ("halfplate", "medium", "plate"), ("plate", "heavy", "full-plate")],
)
def test_only_equipped_armor_is_imported(base_item, category, expected_armor):
    equipped_armor = build_foundry_item(
        "equipment", "Heirloom", equipped=True, type={"value": category, "baseItem": base_item}
    )
    unequipped_armor = build_foundry_item("equipment", "Splint", equipped=False, type={"value": "heavy"})
    assert import_profile(unequipped_armor, equipped_armor).armor == expected_armor


def test_unsupported_values_produce_warnings():
    effects = [
        build_effect("system.skills.ath.value", 5, "0.5"),
        build_effect("system.attributes.hp.bonuses.overall", 2, "1d4"),
        build_effect("system.bonuses.abilities.save", 2, "1"),
    ]
    breastplate = build_foundry_item("equipment", "Breastplate", equipped=True, type={"value": "medium"})
    result = import_json(build_foundry_actor(breastplate, effects=effects))
    assert (result.profile.athletics, result.profile.hp, result.profile.armor) == ("half", 23, "scale")
    assert result.warnings == (
        'The effect "Boon" could not be worked out for hit points, so it was left out.',
        'No climbing table lists the armour "Breastplate", so it counts as scale.',
    )


@pytest.mark.parametrize(
    ("actor", "expected_message"),
    [
        (
            build_foundry_actor(effects=[build_effect(STRENGTH_KEY, 2, "1d4")]),
            'The effect "Boon" cannot be worked out for Strength.',
        ),
        (build_foundry_actor(effects=[build_effect(STRENGTH_KEY, 5, "99")]), "str must be from 1 to 30, not 99."),
        (build_foundry_actor(system={"abilities": {}}), "This actor has no Strength score."),
        (build_foundry_actor(build_foundry_item("class", "Monk", levels=1)), 'Level 1 of "Monk" has no hit points.'),
        (build_foundry_actor(items=[]), "This character has no class levels."),
        (build_foundry_actor(_stats={"systemId": "pf2e"}), "This actor is from another game system"),
    ],
)
def test_missing_or_invalid_required_value_is_rejected(actor, expected_message):
    assert get_error_message(import_json, actor).startswith(f"Foundry VTT: {expected_message}")


def test_formula_resolves_references_and_functions():
    assert evaluate_formula("max(1, floor(@details.level / 2)) - -@prof", {"details.level": 5, "prof": 3}) == 5


@pytest.mark.parametrize(
    "formula", ["1d4", "@nothing", "1/0", "9**9**9", "max()", "1, 2", "print(1)", "1+" * 999 + "1"]
)
def test_unsupported_formula_evaluates_to_none(formula):
    assert evaluate_formula(formula, {}) is None
