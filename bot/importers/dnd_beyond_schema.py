"""The schema of the imported fields of a D&D Beyond character."""

import msgspec

from bot.importers.profile_builder import BoundedInt
from rules.base import FrozenStruct


class _Schema(FrozenStruct, rename="camel"):
    """Base class for the export's JSON objects. The decoder ignores undeclared fields."""


class Stat(_Schema):
    id: int
    value: BoundedInt | None = None


class Modifier(_Schema):
    type: str
    sub_type: str
    value: BoundedInt | None = None
    stat_id: int | None = None
    component_id: int | None = None  # the feature or item that grants it
    requires_attunement: bool | None = None
    restriction: str | None = None  # free text, such as "while raging"
    bonus_types: tuple[int, ...] | None = None  # 1 adds the proficiency bonus
    dice: object = None

    @property
    def applies_to_climbing(self) -> bool:
        return not self.restriction or "climb" in self.restriction.lower()


class Definition(_Schema):
    """The character-independent data of a class, feature or item."""

    id: int | None = None
    name: str = ""
    required_level: BoundedInt | None = None
    hit_dice: BoundedInt | None = None  # the number of sides on a class's hit die
    can_attune: bool | None = None
    filter_type: str | None = None
    armor_type_id: int | None = None
    base_armor_name: str | None = None


class Feature(_Schema):
    definition: Definition


class CharacterClass(_Schema):
    level: BoundedInt
    definition: Definition = Definition()
    is_starting_class: bool = False
    class_features: tuple[Feature, ...] = ()

    def has_unlocked(self, feature: Definition) -> bool:
        """Return whether `feature` is unlocked. The export lists the features of all 20 levels."""
        return (feature.required_level or 1) <= self.level


class Item(_Schema):
    definition: Definition
    equipped: bool = False
    is_attuned: bool = False


class Speeds(_Schema):
    walk: BoundedInt | None = None
    climb: BoundedInt | None = None
    fly: BoundedInt | None = None


class WeightSpeeds(_Schema):
    normal: Speeds | None = None


class CustomSpeed(_Schema):
    movement_id: int | None = None
    distance: BoundedInt | None = None


class Selection(_Schema):
    """A spell or feat. Its `definition` is null if its source is not available to the character's owner."""

    definition: Definition | None = None


class ClassSpells(_Schema):
    spells: tuple[Selection, ...] | None = None


class Race(_Schema):
    weight_speeds: WeightSpeeds | None = None
    full_name: str | None = None
    base_name: str | None = None
    racial_traits: tuple[Feature, ...] = ()


class GrantedFeat(_Schema):
    name: str | None = None


class BackgroundDefinition(_Schema):
    granted_feats: tuple[GrantedFeat, ...] | None = None


class Background(_Schema):
    definition: BackgroundDefinition | None = None

    def grants_ability_scores(self) -> bool:
        """Return whether this is a 2024 background, which lists its score increases as a granted feat."""
        feats = self.definition.granted_feats if self.definition else None
        return any("ability score" in (feat.name or "").lower() for feat in feats or ())


class Preferences(_Schema):
    hit_point_type: int | None = None


class Condition(_Schema):
    id: int
    level: BoundedInt | None = None


class CustomValue(_Schema):
    """A manual override, such as a skill proficiency or an item name."""

    type_id: int
    value_id: int | str | None = None
    value: object = None


class Character(_Schema):
    name: str
    stats: tuple[Stat, ...]
    classes: tuple[CharacterClass, ...]
    modifiers: dict[str, tuple[Modifier, ...]]  # by origin: race, class, background, item, feat or condition
    bonus_stats: tuple[Stat, ...] = ()
    override_stats: tuple[Stat, ...] = ()
    base_hit_points: BoundedInt | None = None
    bonus_hit_points: BoundedInt | None = None
    override_hit_points: BoundedInt | None = None
    removed_hit_points: BoundedInt | None = None
    conditions: tuple[Condition, ...] = ()
    inventory: tuple[Item, ...] = ()
    custom_values: tuple[CustomValue, ...] = msgspec.field(default=(), name="characterValues")
    race: Race | None = None
    background: Background | None = None
    preferences: Preferences | None = None
    weight: object = None
    custom_speeds: tuple[CustomSpeed, ...] | None = None
    feats: tuple[Selection, ...] | None = None
    spells: dict[str, tuple[Selection, ...] | None] | None = None  # by origin
    class_spells: tuple[ClassSpells, ...] | None = None
