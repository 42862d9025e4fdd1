"""The import result, and the profile builder that the fifth-edition importers share."""

from collections.abc import Collection, Iterable
from typing import Annotated

from msgspec import Meta

from bot.formatting.text import fit_lines, truncate_text
from bot.importers import features
from bot.importers.features import Possession, filter_names
from bot.parsing.alias_table import normalize_alias
from bot.parsing.aliases import find_race
from bot.parsing.fields import parse_number, parse_profile
from bot.parsing.values import normalize_text, quote_text
from rules import limits
from rules.base import FrozenStruct
from rules.errors import UserError
from rules.profile import Ability, Armor, Profile, Trait
from rules.rulesets.base import DEFAULT_SPEED

# Upper bound on imported numbers. It exceeds every valid value and bounds the length of error messages.
MAX_MAGNITUDE = 1_000_000
BoundedInt = Annotated[int, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]

ABILITY_NAMES: dict[Ability, str] = {"str": "Strength", "dex": "Dexterity", "con": "Constitution"}

_MAX_WARNINGS = 10
_UNEXPORTED_ATTRIBUTES = ("pitons", "pitons_used", "load", "ranks", "climb_walls")
_MAX_NAME_LIST_LENGTH = 300
# Matched in order as substrings of the armor name. Fifth-edition plate is full plate in earlier editions.
_ARMOR_BY_SUBSTRING: dict[str, Armor] = {
    "studded": "studded",
    "leather": "leather",
    "padded": "padded",
    "scale": "scale",
    "chainmail": "chain",
    "splint": "splint",
    "halfplate": "plate",
    "plate": "full-plate",
}
# Fallback by category for armor that no climbing table lists.
_ARMOR_BY_CATEGORY: dict[str, Armor] = {"light": "leather", "medium": "scale", "heavy": "chain"}
ARMOR_CATEGORIES = tuple(_ARMOR_BY_CATEGORY)


class ImportResult(FrozenStruct):
    """The result of an import. `warnings` holds a user-facing warning for each value that was omitted or defaulted."""

    profile: Profile
    source: str
    warnings: tuple[str, ...] = ()
    missing_attributes: tuple[str, ...] = ()  # names of the `Profile` attributes that the export does not provide


class EquippedArmor(FrozenStruct):
    name: str
    base_name: str  # the nonmagical armor type of a magic item
    category: str  # one of ARMOR_CATEGORIES


class ProfileBuilder:
    """Accumulates profile values, keyed by their TOML keys, and import warnings."""

    def __init__(self, source: str, name: str) -> None:
        self.source = source
        self._warnings: dict[str, None] = {}  # an insertion-ordered set
        self.traits: set[Trait] = set()
        self._omissions: list[str] = []
        self.values: dict[str, object] = {"name": truncate_text(normalize_text(name), limits.MAX_NAME_LENGTH)}
        if self.values["name"] != normalize_text(name):
            self.add_warning(f"A name has at most {limits.MAX_NAME_LENGTH} characters, so this one was shortened.")

    def add_warning(self, message: str) -> None:
        self._warnings[message] = None

    def add_omission(self, description: str) -> None:
        """Record `description`, of something that affects a climb and has no profile field, for one joint warning."""
        self._omissions.append(description)

    def set_number(self, key: str, value: float) -> None:
        """Store `value` under `key` unless it is 0. Record an omission if it is out of range."""
        minimum, maximum = limits.RANGES[key]
        if value and minimum <= value <= maximum:
            self.values[key] = int(value)
        elif value:
            self.add_omission(f"a {key.replace('_', ' ')} of {value:g}")

    def set_speeds(self, walk: float, climb: float, fly: float) -> None:
        """Store speeds in feet. The default `walk` is not stored, so that a ruleset can still reduce it for armor."""
        self.set_number("speed", 0 if walk == DEFAULT_SPEED else walk)
        self.set_number("climb_speed", climb)
        if fly > 0:
            self.traits.add("spider-climb")
            self.add_warning("Flight counts as spider-climb: no rolls and no falls. /climber edit changes traits.")

    def set_level(self, class_levels: Iterable[int]) -> int:
        """Store and return the sum of `class_levels`. Raise `UserError` if it is zero or out of range."""
        level = sum(class_levels)
        if not level:
            raise UserError("This character has no class levels. Give it a class and export it again.")
        self.values["level"] = parse_number("level", level)
        return level

    def set_hit_points(self, max_hit_points: int, damage: int) -> None:
        self.values |= {"hp": max_hit_points, "wounds": min(max(damage, 0), max_hit_points)}

    def set_race(self, name: str) -> None:
        self.values["race"] = find_race(name) or "other"
        if not name:
            self.add_warning("The export gives no race, so other was used.")

    def set_possessions(self, possessions: Collection[Possession], *, has_luck: bool, has_lucky_feat: bool) -> None:
        """Store the traits and reactions that `possessions` give, and warn of the rest. Call after `set_speeds`.

        `has_luck` (halfling luck) and `has_lucky_feat` are separate, because both features are named Lucky.
        """
        active = [possession for possession in possessions if possession.is_active]
        for trait, names in features.NAMES_BY_TRAIT.items():
            if filter_names(active, names):
                self.traits.add(trait)
            else:
                self._omissions += [f"{name} (not in use)" for name in filter_names(possessions, names)]
        if has_luck:
            self.traits.add("lucky")
        reactions = [reaction for reaction, names in features.NAMES_BY_REACTION.items() if filter_names(active, names)]
        self.values["reactions"] = [*reactions, "reroll"] if has_lucky_feat else reactions
        self._omissions += filter_names(possessions, features.UNSUPPORTED_NAMES)
        if "climb_speed" not in self.values:
            self._omissions += [
                f"the faster climbing of {name}" for name in filter_names(active, features.CLIMB_SPEED_NAMES)
            ]
        if temporary := filter_names(possessions, features.TEMPORARY_NAMES):
            self.add_warning(f"These count once /effect add puts them on a climber: {_join_names(temporary)}.")

    def set_armor(self, equipped: Iterable[EquippedArmor]) -> None:
        """Store the heaviest armor in `equipped`."""
        heaviest = max(equipped, key=lambda armor: ARMOR_CATEGORIES.index(armor.category), default=None)
        if heaviest is None:
            return
        name = normalize_alias(heaviest.base_name or heaviest.name).replace("breastplate", "")
        armor = next((armor for substring, armor in _ARMOR_BY_SUBSTRING.items() if substring in name), None)
        if armor is None:
            armor = _ARMOR_BY_CATEGORY[heaviest.category]
            self.add_warning(
                f"No climbing table lists the armour {quote_text(heaviest.name)}, so it counts as {armor}."
            )
        self.values["armor"] = armor

    def set_weight(self, weight: object) -> None:
        try:
            self.values["weight"] = parse_number("weight", weight)
        except UserError:
            self.add_warning(
                f"The export gives no weight in pounds, so a new climber gets {Profile(name='').weight} lb."
            )

    def build(self) -> ImportResult:
        """Return the import result. Raise `UserError` if a value is invalid or there are too many warnings."""
        if len(self._warnings) > _MAX_WARNINGS:
            raise UserError("Too much of this character could not be worked out. Type in the climber instead.")
        if self._omissions:
            self.add_warning(f"These may bear on a climb, and were left out: {_join_names(self._omissions)}.")
        self.values["traits"] = list(self.traits)
        missing_attributes = (*_UNEXPORTED_ATTRIBUTES, *({"weight"} - self.values.keys()))
        return ImportResult(parse_profile(self.values), self.source, tuple(self._warnings), missing_attributes)


def _join_names(names: Iterable[str]) -> str:
    return fit_lines(dict.fromkeys(map(normalize_text, names)), _MAX_NAME_LIST_LENGTH).replace("\n", "; ")


def is_halfling_luck(feature: str) -> bool:
    return normalize_alias(feature).removeprefix("halfling") in ("luck", "lucky")


def calculate_ability_modifier(score: int) -> int:
    return Profile(name="", strength=score).get_modifier("str")
