"""The alias tables of every key and enumerated value."""

import re
from itertools import pairwise
from typing import get_args

from bot.parsing.alias_table import AliasTable
from rules.effects import NAMED_EFFECTS, Reaction
from rules.options import CaughtFalls, CheckFrequency, ExhaustionTable, FallStyle, RuleOptions
from rules.plan import FollowStyle, Plan
from rules.profile import Ability, Armor, Profile, Race, Training, Trait
from rules.route import Direction, Ledge, Pitch, Surface, Wetness
from rules.rulesets import RULESETS

BOOLEANS = AliasTable[str](("yes", "no"), {"yes": ["true", "y", "on", "1"], "no": ["false", "n", "off", "0"]})
RULES = AliasTable[str](
    RULESETS,
    {key: (ruleset.title, *ruleset.spec.aliases) for key, ruleset in RULESETS.items()},
    ignored_pattern="^a?dnd",
)

ABILITIES = AliasTable[Ability](
    get_args(Ability), {"str": ["strength"], "dex": ["dexterity"], "con": ["constitution"]}, ignored_pattern="saves?$"
)
TRAINING = AliasTable[Training](
    get_args(Training),
    {
        "none": ["untrained", "no", "false"],
        "trained": ["proficient", "proficiency", "prof", "yes", "true"],
        "expert": ["expertise"],
        "half": ["half proficiency", "half proficient", "jack of all trades", "remarkable athlete"],
    },
)
_TRAIT_ALIASES = {
    "lucky": ["luck", "halfling luck", "halfling lucky"],
    "spider-climb": ["fly", "flying"],
    "feather-fall": ["feather falling", "ring of feather fall"],
    "resistance": ["raging"],
    "climbers-kit": ["climbing kit"],
}
TRAITS = AliasTable[Trait](
    get_args(Trait),
    {
        trait: [*_TRAIT_ALIASES.get(trait, ()), *(effect.name for effect in NAMED_EFFECTS if effect.kind == trait)]
        for trait in get_args(Trait)
    },
)
RACES = AliasTable[Race](
    get_args(Race),
    {
        "dwarf": ["dwarven", "dwarvish", "duergar"],
        "elf": ["elven", "elvish", "drow", "eladrin"],
        "gnome": ["gnomish", "svirfneblin"],
        "half-elf": ["half-elven"],
        "halfling": ["hobbit", "lightfoot"],
        "other": ["half-ogre"],  # valid, but similar enough to half-orc to be reported as a typo
    },
)
ARMORS = AliasTable[Armor](
    get_args(Armor),
    {
        "none": ["no", "unarmored", "unarmoured"],
        "studded": ["studded leather"],
        "splint": ["splinted"],
        "plate": ["half plate"],
        "full-plate": ["field plate"],
    },
    ignored_pattern="(mail)?(armou?r)?$",
)

SURFACES = AliasTable[Surface](
    get_args(Surface),
    {
        "rope-and-wall": ["rope & wall", "rope + wall"],
        "rope": ["free rope", "pole"],
        "rock": ["very rough", "natural rock"],
        "rough": ["dungeon", "brick", "masonry"],
        "overhang": ["overhanging"],
    },
    ignored_pattern="wall$",
)
CONDITIONS = AliasTable[Wetness](
    get_args(Wetness), {"damp": ["slightly slippery", "wet"], "slippery": ["icy", "ice", "slick"]}
)
LEDGES = AliasTable[Ledge](get_args(Ledge), {"none": ["no", "false"], "perch": ["narrow"]}, ignored_pattern="ledge$")
DIRECTIONS = AliasTable[Direction](
    get_args(Direction), {"up": ["ascend", "ascent"], "down": ["descend", "descent"], "rappel": ["abseil"]}
)

EXHAUSTION_TABLES = AliasTable[ExhaustionTable](get_args(ExhaustionTable))
FALL_STYLES = AliasTable[FallStyle](get_args(FallStyle))
CAUGHT_FALLS = AliasTable[CaughtFalls](get_args(CaughtFalls))
CHECKS = AliasTable[CheckFrequency](
    get_args(CheckFrequency), {"100ft": ["100", "100 feet"]}, ignored_pattern="^(each|every|per)"
)

_PROFILE_ALIASES = {
    "level": ["lvl"],
    "str": ["strength"],
    "dex": ["dexterity"],
    "con": ["constitution"],
    "hp": ["hit points", "max hp", "hp max"],
    "saves": ["save", "saving throws"],
    "traits": ["trait", "effects"],
    "reactions": ["reaction"],
    "speed": ["walking speed", "walk speed"],
    "climb_speed": ["climbing speed"],
    "save_bonus": ["saving throw bonus"],
    "thief": ["rogue"],
    "race": ["species"],
    "armor": ["armour"],
}
PROFILE_KEYS = AliasTable[str](Profile.__struct_encode_fields__, _PROFILE_ALIASES)
CLIMBER_KEYS = AliasTable[str]((*PROFILE_KEYS.names, "piton_every", "belays"), _PROFILE_ALIASES)
# `roped` is set during a climb, so it is not a file key.
PITCH_KEYS = AliasTable[str](
    [key for key in Pitch.__struct_fields__ if key not in ("roped", "hazards")], {"note": ["notes"]}
)
PITCH_TABLE_KEYS = AliasTable[str]((*PITCH_KEYS.names, "hazards"), {"note": ["notes"], "hazards": ["hazard"]})
OPTION_KEYS = AliasTable[str]([key for key in RuleOptions.__struct_fields__ if key != "house_rules"])
PLAN_KEYS = AliasTable[str](Plan.__struct_fields__, {"leader": ["lead"], "belayer": ["belay"]})
FOLLOW_STYLES = AliasTable[FollowStyle](
    get_args(FollowStyle), {"belayed": ["one at a time"], "together": ["all at once"]}
)
REACTIONS = AliasTable[Reaction](get_args(Reaction), {"reroll": ["inspiration", "heroic inspiration", "luck point"]})
SCENE_KEYS = AliasTable[str](
    ("name", "rules", "direction", "drop", "rope", "gap", "options", "house_rules", "plan", "pitches", "climbers"),
    {"rules": ["ruleset", "edition"], "pitches": ["pitch"], "climbers": ["climber"]},
)


def list_race_phrases(text: str) -> list[str]:
    """Return `text`, its word pairs and its words, in that order so that "Half Elf" matches before "Elf"."""
    words = re.findall(r"\w+", text)
    return [text, *map(" ".join, pairwise(words)), *words]


def find_race(text: str) -> Race | None:
    return next(filter(None, map(RACES.find, list_race_phrases(text))), None)
