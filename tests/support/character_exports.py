"""Small character exports, in the formats that Foundry VTT and D&D Beyond write."""

import json

from bot.importers import import_character

UNEXPORTED_ATTRIBUTES = ("pitons", "pitons_used", "load", "ranks", "climb_walls")


def import_json(export):
    return import_character(json.dumps(export).encode())


def build_foundry_item(item_type, name, *effects, **system):
    return {"_id": name, "type": item_type, "name": name, "system": system, "effects": list(effects)}


def build_effect(key, mode, value, **overrides):
    return {"name": "Boon", "transfer": True, "changes": [{"key": key, "mode": mode, "value": value}]} | overrides


def build_foundry_actor(*items, **overrides):
    """Build a level 3 rogue with 8 + 5 + 4 hit points, plus 2 per level for Constitution, and the extra `items`."""
    advancement = {"a": {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 4}}}
    rogue = build_foundry_item(
        "class", "Rogue", identifier="rogue", levels=3, hd={"denomination": "d8"}, advancement=advancement
    )
    return {
        "name": "Mira",
        "system": {
            "abilities": {"str": {"value": 12}, "dex": {"value": 16, "proficient": 1}, "con": {"value": 14}},
            "skills": {"ath": {"value": 1}, "acr": {"value": 2}},
            "attributes": {"hp": {"value": 20, "max": None, "bonuses": {"level": ""}}, "exhaustion": 1},
            "details": {"race": "Gnome, Rock", "weight": "40 lbs."},
        },
        "items": [rogue, *items],
    } | overrides


def build_modifier(modifier_type, sub_type, value=None, component_id=0, **overrides):
    return {
        "type": modifier_type,
        "subType": sub_type,
        "value": value,
        "componentId": component_id,
        "isGranted": False,
    } | overrides


def build_stats(*values):
    return [{"id": stat_id, "value": value} for stat_id, value in enumerate(values, 1)]


def build_beyond_class(name, level, features, *, starting=False, hit_die=8):
    """Build a class entry. `features` maps each feature id to its name and required level."""
    definitions = [
        {"id": key, "name": feature, "requiredLevel": required_level}
        for key, (feature, required_level) in features.items()
    ]
    return {
        "level": level,
        "isStartingClass": starting,
        "definition": {"name": name, "hitDice": hit_die},
        "classFeatures": [{"definition": definition} for definition in definitions],
    }


def build_beyond_character(modifiers=None, **overrides):
    """Build a monk 4 / rogue 2 with `modifiers` and 30 hit points, plus 2 per level for Constitution."""
    return {
        "name": "Bran",
        "stats": build_stats(12, 16, 14),
        "baseHitPoints": 30,
        "removedHitPoints": 5,
        "weight": 160,
        "race": {"fullName": "Stout Halfling", "racialTraits": [{"definition": {"name": "Lucky"}}]},
        "classes": [
            build_beyond_class("Monk", 4, {1: ("Proficiencies", 1), 2: ("Slow Fall", 4)}, starting=True),
            build_beyond_class("Rogue", 2, {3: ("Proficiencies", 1), 4: ("Reliable Talent", 11), 5: ("Grit", 2)}),
        ],
        "conditions": [{"id": 11, "level": None}, {"id": 4, "level": 2}],
        "modifiers": modifiers or {},
    } | overrides
