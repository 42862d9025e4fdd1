"""Import of speeds, bonuses, half proficiency, permanent effects and reactions."""

import pytest

from tests.support.character_exports import (
    build_beyond_character,
    build_effect,
    build_foundry_actor,
    build_foundry_item,
    build_modifier,
    build_stats,
    import_json,
)

TABAXI = {"fullName": "Tabaxi", "weightSpeeds": {"normal": {"walk": 30, "climb": 20, "fly": 0}}}


def import_beyond(*modifiers, **overrides):
    return import_json(build_beyond_character({"feat": modifiers}, **{"race": TABAXI} | overrides))


def import_foundry(*changes, items=()):
    return import_json(
        build_foundry_actor(*items, effects=[build_effect(f"system.{key}", *rest) for key, *rest in changes])
    )


@pytest.mark.parametrize(
    ("modifiers", "expected"),
    [
        ([], {"speed": None, "climb_speed": 20}),
        ([("bonus", "unarmored-movement", 10)], {"speed": 40, "climb_speed": 30}),
        ([("bonus", "speed-walking", 5), ("set", "innate-speed-climbing")], {"speed": 35, "climb_speed": 35}),
        ([("set", "innate-speed-flying", 50)], {"traits": ("slow-fall", "spider-climb")}),
        ([("bonus", "saving-throws", 1), ("bonus", "saving-throws", 2)], {"save_bonus": 3, "check_bonus": 0}),
        ([("bonus", "ability-checks", 1), ("bonus", "athletics", 5)], {"save_bonus": 0, "check_bonus": 6}),
        (
            [("half-proficiency", "ability-checks"), ("proficiency", "athletics")],
            {"athletics": "trained", "acrobatics": "half"},
        ),
        ([("advantage", "athletics")], {"traits": ("slow-fall", "advantage")}),
    ],
)
def test_beyond_modifiers_set_profile_fields(modifiers, expected):
    profile = import_beyond(*(build_modifier(*modifier) for modifier in modifiers)).profile
    assert {key: getattr(profile, key) for key in expected} == expected


def test_beyond_aura_adds_the_charisma_modifier():
    aura = build_modifier("bonus", "saving-throws", statId=6)
    assert import_beyond(aura, stats=build_stats(12, 16, 14, 10, 10, 17)).profile.save_bonus == 3


def test_beyond_conditional_modifiers_are_named_and_not_applied():
    result = import_beyond(
        build_modifier("set", "speed-flying", 30, restriction="1 minute"),
        build_modifier("bonus", "dexterity-saving-throws", 2),
        build_modifier("bonus", "saving-throws", 99),
        build_modifier("advantage", "saving-throws", restriction="against poison"),
    )
    assert (result.profile.traits, result.profile.save_bonus) == (("slow-fall",), 0)
    assert result.warnings == (
        'These may bear on a climb, and were left out: speed flying "1 minute"; a bonus to dexterity saving throws; '
        "a save bonus of 99.",
    )


def test_beyond_spells_feats_and_items():
    result = import_beyond(
        spells={"race": None, "feat": [{"definition": None}]},
        classSpells=[{"spells": [{"definition": {"name": name}} for name in ("Feather Fall", "Guidance", "Levitate")]}],
        feats=[{"definition": {"name": "Lucky"}}],
        inventory=[
            {"definition": {"name": "Climber’s Kit"}, "equipped": True},
            {"definition": {"name": "Ring of Feather Falling", "canAttune": True}, "equipped": True},
        ],
    )
    assert result.profile.reactions == ("feather-fall", "reroll")
    assert result.profile.traits == ("slow-fall", "climbers-kit")
    assert result.warnings == (
        "These count once /effect add puts them on a climber: Guidance.",
        "These may bear on a climb, and were left out: Ring of Feather Falling (not in use); Levitate.",
    )


@pytest.mark.parametrize(
    ("movement", "expected"),
    [({"walk": "35"}, (35, 35)), ({"walk": 12, "units": "m"}, (40, 40)), ({"walk": 30}, (None, 30))],
)
def test_foundry_effect_raises_the_climb_speed_to_the_walking_speed_of_the_race(movement, expected):
    change = ("attributes.movement.climb", 4, "@attributes.movement.walk")
    profile = import_foundry(change, items=[build_foundry_item("race", "Tabaxi", movement=movement)]).profile
    assert (profile.speed, profile.climb_speed) == expected


def test_foundry_bonuses_items_and_spells():
    result = import_foundry(
        ("bonuses.abilities.save", 2, "+1"),
        ("rolls.ability.save.bonus", 2, "@abilities.con.mod"),
        ("bonuses.abilities.check", 2, "1"),
        ("abilities.dex.bonuses.save", 2, "1"),
        ("attributes.movement.fly", 4, "30"),
        items=[
            build_foundry_item("spell", "Feather Fall"),
            build_foundry_item("equipment", "Ring of Feather Falling", equipped=True),
        ],
    )
    profile = result.profile
    assert (profile.save_bonus, profile.check_bonus, profile.reactions) == (3, 1, ("feather-fall",))
    assert profile.traits == ("spider-climb", "feather-fall")
    assert result.warnings[-1].endswith("left out: a modifier to Dexterity saves alone.")
