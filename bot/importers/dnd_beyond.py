"""The D&D Beyond importer. An export stores choices and modifiers but no totals, so the totals are calculated here."""

import re
from collections.abc import Iterable

import msgspec

from bot.importers.dnd_beyond_schema import Character, CharacterClass, Modifier, Race, Selection, Speeds, Stat
from bot.importers.features import Possession
from bot.importers.profile_builder import (
    ABILITY_NAMES,
    EquippedArmor,
    ImportResult,
    ProfileBuilder,
    calculate_ability_modifier,
    is_halfling_luck,
)
from bot.parsing.values import quote_text
from rules.errors import UserError
from rules.profile import Ability, Training

SOURCE_NAME = "D&D Beyond"
PRIVATE_CHARACTER_MESSAGE = (
    "D&D Beyond would not share that character. Edit it there, set Character Privacy to Public on the Home tab, "
    "and try again. If it is public already, type it in with /climber create."
)
CHANGED_FORMAT_MESSAGE = (
    "D&D Beyond's answer is not in the form that Piton knows, so the site may have changed. "
    "Type the climber in with /climber create, and tell whoever hosts the bot."
)

_STAT_IDS: dict[Ability, int] = {"str": 1, "dex": 2, "con": 3}
_STAT_NAMES_BY_ID = dict(enumerate((*ABILITY_NAMES.values(), "Intelligence", "Wisdom", "Charisma"), 1))
_SKILL_IDS = {"athletics": 2, "acrobatics": 3}
_EXHAUSTION_ID = 4
_SKILL_OVERRIDE_TYPE_ID, _SAVE_OVERRIDE_TYPE_ID = 26, 41
_TRAINING_BY_OVERRIDE: dict[str, Training] = {"1": "none", "2": "half", "3": "trained", "4": "expert"}
_ARMOR_CATEGORIES_BY_ID: dict[int | None, str] = {1: "light", 2: "medium", 3: "heavy"}
_DEFAULT_MAX_SCORE = 20
_FIXED_HIT_POINT_TYPE = 1
_SKILL_ABILITIES = {"athletics": "strength", "acrobatics": "dexterity"}
# Manual totals and bonuses: the type ids of each, and the value ids that affect a climb.
_MANUAL_ADJUSTMENTS = {"skill": ((23, 24, 25), ("2", "3")), "save": ((38, 39, 40), ("1", "2", "3"))}
_MOVEMENT_IDS = {"walking": 1, "climbing": 3, "flying": 4}
_CHECK_SUB_TYPES = ("ability-checks", "strength-ability-checks", "athletics")
_BONUS_KEYS_BY_SUB_TYPE = {"saving-throws": "save_bonus", **dict.fromkeys(_CHECK_SUB_TYPES, "check_bonus")}
_CLIMBING_ROLL_PATTERN = re.compile(
    "athletics|acrobatics|((strength|dexterity|constitution)-)?(saving-throws|ability-checks)"
)


def parse_character(document: msgspec.Raw) -> ImportResult:
    """Parse the unwrapped character JSON `document`. Raise `UserError` if a required value is missing."""
    return _Parser(msgspec.json.decode(document, type=Character, strict=False)).parse()


class _Parser:
    def __init__(self, character: Character) -> None:
        self.character = character
        self.builder = ProfileBuilder(SOURCE_NAME, character.name)
        self.level = self.builder.set_level(character_class.level for character_class in character.classes)
        self.features = {
            feature.definition.id: (character_class, feature.definition)
            for character_class in character.classes
            for feature in character_class.class_features
        }
        self.equipped_items = {
            item.definition.id: item
            for item in sorted(character.inventory, key=lambda item: item.is_attuned)
            if item.equipped and item.definition.filter_type != "Potion"
        }
        self.modifiers = [
            (origin, modifier)
            for origin, modifiers in character.modifiers.items()
            for modifier in modifiers
            if self._is_active(origin, modifier)
        ]

    def parse(self) -> ImportResult:
        character, builder, race = self.character, self.builder, self.character.race or Race()
        scores = {ability: self._calculate_score(stat_id) for ability, stat_id in _STAT_IDS.items()}
        builder.values.update(scores.items())
        builder.values |= {skill: self._get_training(skill) for skill in _SKILL_IDS} | {
            "saves": [ability for ability in ABILITY_NAMES if self._has_save(ability)],
            "thief": any(character_class.definition.name == "Rogue" for character_class in character.classes),
            "exhaustion": next(
                (condition.level for condition in character.conditions if condition.id == _EXHAUSTION_ID), 0
            ),
        }
        builder.set_hit_points(self._calculate_max_hit_points(scores["con"]), character.removed_hit_points or 0)
        builder.set_race(race.full_name or race.base_name or "")
        builder.set_armor(
            EquippedArmor(item.definition.name, item.definition.base_armor_name or "", category)
            for item in character.inventory
            if item.equipped and (category := _ARMOR_CATEGORIES_BY_ID.get(item.definition.armor_type_id))
        )
        builder.set_weight(character.weight)
        self._set_speeds((race.weight_speeds and race.weight_speeds.normal) or Speeds())
        self._set_roll_modifiers()
        builder.set_possessions(
            self._list_possessions(),
            has_luck=any(is_halfling_luck(trait.definition.name) for trait in race.racial_traits),
            has_lucky_feat="Lucky" in _list_names(character.feats),
        )
        return builder.build()

    def _list_possessions(self) -> list[Possession]:
        character = self.character
        spell_lists = (*(character.spells or {}).values(), *(entry.spells for entry in character.class_spells or ()))
        names = [
            *(
                feature.definition.name
                for character_class in character.classes
                for feature in character_class.class_features
                if character_class.has_unlocked(feature.definition)
            ),
            *(name for selections in (character.feats, *spell_lists) for name in _list_names(selections)),
        ]
        items = (
            Possession(item.definition.name, item.equipped and (item.is_attuned or not item.definition.can_attune))
            for item in character.inventory
        )
        return [*map(Possession, names), *items]

    def _set_speeds(self, base: Speeds) -> None:
        sub_types = ["speed", *(() if "armor" in self.builder.values else ("unarmored-movement",))]
        bonus = sum(value for sub_type in sub_types for value in self._list_speed_values("bonus", sub_type))
        walk = self._calculate_speed("walking", base.walk, 0, bonus)
        climb = self._calculate_speed("climbing", base.climb, walk, bonus)
        self.builder.set_speeds(walk, climb, self._calculate_speed("flying", base.fly, walk, bonus))

    def _calculate_speed(self, movement: str, base: int | None, walk: int, bonus: int) -> int:
        """Return the speed of `movement`. A `set` modifier without a value makes it equal to `walk`."""
        for custom in self.character.custom_speeds or ():
            if custom.movement_id == _MOVEMENT_IDS[movement] and custom.distance is not None:
                return custom.distance
        set_values = [
            value for prefix in ("", "innate-") for value in self._list_speed_values("set", f"{prefix}speed-{movement}")
        ]
        speeds = [value + bonus if value else walk for value in set_values]
        speed = max([base + bonus if base else 0, *speeds])
        return speed and speed + sum(self._list_speed_values("bonus", f"speed-{movement}"))

    def _list_speed_values(self, modifier_type: str, sub_type: str) -> list[int]:
        """Return the values of the matching modifiers, and record an omission for each conditional one."""
        values = []
        for _, modifier in self._list_modifiers(modifier_type, sub_type):
            if modifier.applies_to_climbing or "walking speed" in (modifier.restriction or "").lower():
                values.append(modifier.value or 0)
            else:
                self._omit_modifier(modifier)
        return values

    def _set_roll_modifiers(self) -> None:
        totals = dict.fromkeys(_BONUS_KEYS_BY_SUB_TYPE.values(), 0)
        for _, modifier in self.modifiers:
            if not _CLIMBING_ROLL_PATTERN.fullmatch(modifier.sub_type):
                continue
            key = _BONUS_KEYS_BY_SUB_TYPE.get(modifier.sub_type) if modifier.applies_to_climbing else None
            if modifier.type == "bonus" and key and (bonus := self._calculate_bonus(modifier)) is not None:
                totals[key] += bonus
            elif modifier.type == "advantage" and key == "check_bonus":
                self.builder.traits.add("advantage")
            elif modifier.type == "bonus" or (modifier.type.endswith("advantage") and modifier.applies_to_climbing):
                self._omit_modifier(modifier)
        for key, total in totals.items():
            self.builder.set_number(key, total)
        for label, (type_ids, value_ids) in _MANUAL_ADJUSTMENTS.items():
            for custom in self.character.custom_values:
                if custom.value and custom.type_id in type_ids and str(custom.value_id) in value_ids:
                    self.builder.add_omission(f"a {label} bonus typed in by hand")

    def _calculate_bonus(self, modifier: Modifier) -> int | None:
        """Return the flat value of `modifier`, or None if it has none."""
        if modifier.dice or modifier.bonus_types:
            return None
        if modifier.stat_id is None:
            return modifier.value
        if modifier.stat_id not in _STAT_NAMES_BY_ID or not _get_stat_value(self.character.stats, modifier.stat_id):
            return None
        # The features that add an ability modifier, such as Aura of Protection, have a minimum of 1.
        return max(1, calculate_ability_modifier(self._calculate_score(modifier.stat_id))) + (modifier.value or 0)

    def _omit_modifier(self, modifier: Modifier) -> None:
        kind = {"set": "", "bonus": "a bonus to "}.get(modifier.type, f"{modifier.type} on ")
        condition = f" {quote_text(modifier.restriction)}" if modifier.restriction else ""
        self.builder.add_omission(f"{kind}{modifier.sub_type.replace('-', ' ')}{condition}")

    def _is_active(self, origin: str, modifier: Modifier) -> bool:
        """Return whether `modifier`, listed under `origin`, applies. The export also lists inactive modifiers."""
        if origin == "item":
            item = self.equipped_items.get(modifier.component_id)
            return bool(item and (item.is_attuned or not (modifier.requires_attunement or item.definition.can_attune)))
        if origin == "class" and modifier.component_id in self.features:
            character_class, feature = self.features[modifier.component_id]
            return character_class.has_unlocked(feature)
        if origin == "race" and modifier.type == "bonus" and modifier.sub_type.endswith("-score"):
            return not (self.character.background and self.character.background.grants_ability_scores())
        return True

    def _list_modifiers(self, modifier_type: str, sub_type: str) -> list[tuple[str, Modifier]]:
        return [
            (origin, modifier)
            for origin, modifier in self.modifiers
            if (modifier.type, modifier.sub_type) == (modifier_type, sub_type)
        ]

    def _list_modifier_values(self, modifier_type: str, sub_type: str) -> list[int]:
        return [modifier.value or 0 for _, modifier in self._list_modifiers(modifier_type, sub_type)]

    def _calculate_score(self, stat_id: int) -> int:
        character, name = self.character, _STAT_NAMES_BY_ID[stat_id]
        if override := _get_stat_value(character.override_stats, stat_id):
            return override
        base = _get_stat_value(character.stats, stat_id)
        if not base:
            raise UserError(f"This character has no {name} score. Finish its abilities and save it again.")
        sub_type = f"{name.lower()}-score"
        uncapped_score = base + sum(self._list_modifier_values("bonus", sub_type))
        max_score_bonuses = self._list_modifiers("bonus", "ability-score-maximum")
        max_score = _DEFAULT_MAX_SCORE + sum(
            modifier.value or 0 for _, modifier in max_score_bonuses if modifier.stat_id == stat_id
        )
        if uncapped_score > max_score:
            self.builder.add_warning(
                f"{name} comes to {uncapped_score} with its bonuses, and was held to its maximum of {max_score}."
            )
        score = min(uncapped_score, max_score) + _get_stat_value(character.bonus_stats, stat_id)
        return max([score, *self._list_modifier_values("set", sub_type)])

    def _find_training_override(self, type_id: int, value_id: int) -> Training | None:
        for override in self.character.custom_values:
            if override.type_id == type_id and str(override.value_id) == str(value_id):
                return _TRAINING_BY_OVERRIDE.get(str(override.value))
        return None

    def _get_training(self, skill: str) -> Training:
        if override := self._find_training_override(_SKILL_OVERRIDE_TYPE_ID, _SKILL_IDS[skill]):
            return override
        if self._list_modifiers("expertise", skill):
            return "expert"
        if self._list_modifiers("proficiency", skill):
            return "trained"
        sub_types = (skill, "ability-checks", f"{_SKILL_ABILITIES[skill]}-ability-checks")
        has_half = any(
            modifier.type.startswith("half-proficiency") and modifier.sub_type in sub_types
            for _, modifier in self.modifiers
        )
        return "half" if has_half else "none"

    def _has_save(self, ability: Ability) -> bool:
        if override := self._find_training_override(_SAVE_OVERRIDE_TYPE_ID, _STAT_IDS[ability]):
            return override != "none"
        proficiencies = self._list_modifiers("proficiency", f"{ABILITY_NAMES[ability].lower()}-saving-throws")
        proficiencies += self._list_modifiers("proficiency", "saving-throws")
        return any(
            origin == "feat" or (origin == "class" and self._is_granted_by_class(save))
            for origin, save in proficiencies
        )

    def _is_granted_by_class(self, save: Modifier) -> bool:
        """Return whether `save` applies. Only the starting class grants the level 1 saves that it lists."""
        if save.component_id not in self.features:
            return len(self.character.classes) == 1
        character_class, feature = self.features[save.component_id]
        return self._is_starting_class(character_class) or (feature.required_level or 1) > 1

    def _calculate_max_hit_points(self, constitution: int) -> int:
        character = self.character
        bonus = character.bonus_hit_points or 0
        if character.override_hit_points:
            return character.override_hit_points + bonus
        bonus += sum(self._list_modifier_values("bonus", "hit-points"))
        for origin, modifier in self._list_modifiers("bonus", "hit-points-per-level"):
            # A class feature's bonus applies only to the levels in that class.
            class_and_feature = self.features.get(modifier.component_id) if origin == "class" else None
            bonus += (modifier.value or 0) * (class_and_feature[0].level if class_and_feature else self.level)
        return self._calculate_base_hit_points() + calculate_ability_modifier(constitution) * self.level + bonus

    def _calculate_base_hit_points(self) -> int:
        """Return the hit points from hit dice. With the Fixed preference, `baseHitPoints` may be stale."""
        character = self.character
        if not character.preferences or character.preferences.hit_point_type != _FIXED_HIT_POINT_TYPE:
            if not character.base_hit_points:
                raise UserError("This character has no hit points. Set them and save it again.")
            return character.base_hit_points
        if sum(map(self._is_starting_class, character.classes)) != 1:
            raise UserError("This character has no single starting class. Override its hit points and save it again.")
        total = 0
        for character_class in character.classes:
            die_size = character_class.definition.hit_dice
            if not die_size:
                raise UserError(
                    "This character has a class with no hit die. Override its hit points and save it again."
                )
            average = die_size // 2 + 1
            first_level = die_size if self._is_starting_class(character_class) else average
            total += first_level + average * (character_class.level - 1)
        return total

    def _is_starting_class(self, character_class: CharacterClass) -> bool:
        return character_class.is_starting_class or len(self.character.classes) == 1


def _list_names(selections: Iterable[Selection] | None) -> list[str]:
    return [selection.definition.name for selection in selections or () if selection.definition]


def _get_stat_value(stats: Iterable[Stat], stat_id: int) -> int:
    return next((stat.value or 0 for stat in stats if stat.id == stat_id), 0)
