"""The schema of the imported fields of a Foundry VTT dnd5e actor, for every version of the system."""

from collections.abc import Mapping
from functools import cached_property

import msgspec
from msgspec import field

from bot.importers.profile_builder import BoundedInt
from rules.base import FrozenStruct

# Foundry stores a numeric field as a number, a boolean, a formula string or null.
StoredNumber = bool | BoundedInt | float | str | None


class _Schema(FrozenStruct, rename="camel", dict=True):
    """Base class for the export's JSON objects. The decoder ignores undeclared fields."""


class Change(_Schema):
    key: str = ""
    value: object = None
    mode: int = 2
    type: str | None = None  # replaced `mode` in Foundry 14
    priority: float | None = None


class EffectSystem(_Schema):
    changes: tuple[Change, ...] = ()


class Effect(_Schema):
    name: str = ""
    label: str = ""  # the name, before Foundry 11
    type: str = "base"
    disabled: bool = False
    transfer: bool = False
    origin: str | None = None
    changes: tuple[Change, ...] = ()
    system: EffectSystem = EffectSystem()  # holds the changes from Foundry 14

    @property
    def display_name(self) -> str:
        return self.name or self.label


class ItemCategory(_Schema):
    value: str | None = None
    subtype: str | None = None
    base_item: str | None = None


class ArmorClass(_Schema):
    type: str | None = None  # moved to the item's own `type` in 3.0


class HitDie(_Schema):
    denomination: str | None = None


class Advancement(_Schema):
    type: str = ""
    value: object = None


class ItemSystem(_Schema):
    identifier: str | None = None
    type: ItemCategory | str | None = None
    equipped: bool | None = None  # None for an item that cannot be equipped, such as a feature
    attunement: int | str | None = None  # in older versions: 0 for none, 1 for required, 2 for attuned
    attuned: bool | None = None
    consumable_type: str | None = None
    base_item: str | None = None
    armor: ArmorClass | None = None
    movement: object = None  # of a race
    levels: BoundedInt = 1
    hit_dice: str | None = None  # became `hd.denomination` in 4.2
    hd: HitDie = HitDie()
    advancement: tuple[Advancement, ...] | dict[str, Advancement] = ()  # an object from 5.3

    @property
    def category(self) -> ItemCategory:
        if isinstance(self.type, ItemCategory):
            return self.type
        return ItemCategory(self.consumable_type or (self.armor.type if self.armor else None), base_item=self.base_item)


class Item(_Schema):
    type: str
    name: str = ""
    id: str | None = field(default=None, name="_id")
    effects: tuple[Effect, ...] = ()
    # Decoded lazily, because Foundry modules add item types whose fields conflict with `ItemSystem`.
    system: msgspec.Raw = msgspec.Raw()
    data: msgspec.Raw = msgspec.Raw()  # `system`, before 2.0

    @cached_property
    def system_data(self) -> ItemSystem:
        return msgspec.json.decode(self.system or self.data or b"{}", type=ItemSystem, strict=False)


class AbilityOrSkill(_Schema):
    value: StoredNumber = None
    proficient: StoredNumber = None
    roll: object = None
    check: object = None
    save: object = None
    bonuses: Mapping[str, StoredNumber] = {}


class HitPoints(_Schema):
    value: StoredNumber = None
    max: StoredNumber = None
    bonuses: Mapping[str, StoredNumber] = {}


class Attributes(_Schema):
    hp: HitPoints = HitPoints()
    exhaustion: StoredNumber = None
    movement: object = None


class Details(_Schema):
    race: object = None  # a name, or from 2.4 the id of an item
    weight: object = None


class ActorSystem(_Schema):
    abilities: Mapping[str, AbilityOrSkill] = {}
    skills: Mapping[str, AbilityOrSkill] = {}
    attributes: Attributes = Attributes()
    details: Details = Details()
    bonuses: object = None
    rolls: object = None  # replaced `bonuses` in 6.0


class Flags(_Schema):
    dnd5e: Mapping[str, object] = {}


class Stats(_Schema):
    system_id: str | None = None


class Actor(_Schema):
    name: str
    system: ActorSystem | None = None
    data: ActorSystem | None = None  # `system`, before 2.0
    items: tuple[Item, ...] = ()
    effects: tuple[Effect, ...] = ()
    flags: Flags = Flags()
    stats: Stats = field(default=Stats(), name="_stats")

    def list_items(self, item_type: str) -> list[Item]:
        return [item for item in self.items if item.type == item_type]
