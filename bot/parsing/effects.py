"""Parsing of effects by the names that players use."""

from collections.abc import Iterable

from bot.parsing.alias_table import AliasTable
from rules.base import replace
from rules.effects import NAMED_EFFECTS, Effect
from rules.errors import UserError

_EFFECTS_BY_NAME = {effect.name: effect for effect in NAMED_EFFECTS}
_EFFECT_NAMES = AliasTable[str](
    _EFFECTS_BY_NAME,
    {
        "Spider Climb": ["spider", "spider climbing"],
        "Advantage": ["adv", "help"],
        "Enhance Ability": ["enhance", "bull's strength", "cat's grace"],
        "Potion of Climbing": ["potion", "climbing potion"],
        "Rage": ["raging", "resistance"],
        "Climber's Kit": ["kit", "climbing kit", "climber kit"],
        "Ring of Feather Falling": ["ring", "ring of feather fall", "feather fall", "feather falling"],
        "Slippers of Spider Climbing": ["slippers", "slippers of spider climb"],
        "Flight": ["fly", "flying", "wings"],
        "Lucky": ["halfling luck"],
        "Reliable Talent": ["reliable"],
        "Disadvantage": ["dis", "disadv"],
    },
)


def parse_effect(text: str, *, once: bool | None = None) -> Effect:
    """Return the effect that `text` names. `once`, if given, overrides whether one roll spends it."""
    effect = _EFFECTS_BY_NAME[_EFFECT_NAMES.parse_value("effect", text)]
    if once and not effect.changes_roll(is_climbing_roll=True):
        raise UserError(f"{effect.name} changes no roll, so it lasts until it is removed. Leave out duration.")
    return effect if once is None else replace(effect, once=once)


def parse_active_effect_name(text: str, active_effects: Iterable[Effect]) -> str:
    """Return the name of the one of `active_effects` that `text` names, or else of any named effect."""
    active_names = AliasTable[str](effect.name for effect in active_effects)
    return active_names.find(text) or _EFFECT_NAMES.parse_value("effect", text)
