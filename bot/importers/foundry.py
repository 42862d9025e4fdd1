"""The Foundry VTT importer. An export stores base values, so active effects are applied here."""

import re

import msgspec

from bot.importers.features import Possession
from bot.importers.foundry_effects import evaluate_value, group_changes_by_key, is_item_active
from bot.importers.foundry_schema import AbilityOrSkill, Actor, ActorSystem, Item
from bot.importers.profile_builder import (
    ABILITY_NAMES,
    ARMOR_CATEGORIES,
    MAX_MAGNITUDE,
    EquippedArmor,
    ImportResult,
    ProfileBuilder,
    calculate_ability_modifier,
    is_halfling_luck,
)
from bot.parsing.values import quote_text
from rules.errors import UserError
from rules.profile import Ability, Profile, Training

SOURCE_NAME = "Foundry VTT"

_SKILL_KEYS = {"athletics": "ath", "acrobatics": "acr"}
_GEAR_TYPES = ("equipment", "consumable", "tool", "loot", "container", "backpack")
_FEET_PER_METRE = 5 / 1.5
_SAVE_BONUS_KEYS = ("bonuses.abilities.save", "rolls.ability.save.bonus")
_CHECK_BONUS_KEYS = (
    "bonuses.abilities.check",
    "bonuses.abilities.skill",
    "rolls.ability.check.bonus",
    "rolls.ability.skill.bonus",
    "abilities.str.bonuses.check",
    "abilities.str.check.roll.bonus",
    "skills.ath.bonuses.check",
    "skills.ath.roll.bonus",
)
_CHECK_MODE_KEYS = ("abilities.str.check.roll.mode", "skills.ath.roll.mode")  # 1 is advantage, and -1 disadvantage
_UNSUPPORTED_ROLL_KEYS = {
    "Acrobatics": ("skills.acr.bonuses.check", "skills.acr.roll.bonus", "skills.acr.roll.mode"),
    **{
        f"{ABILITY_NAMES[ability]} {roll}s": tuple(
            f"abilities.{ability}.{key}" for key in (f"bonuses.{roll}", f"{roll}.roll.bonus", f"{roll}.roll.mode")
        )
        for ability in ABILITY_NAMES
        for roll in (("check", "save") if ability == "dex" else ("save",))
    },
}


def parse_actor(document: msgspec.Raw) -> ImportResult:
    """Parse the unwrapped actor JSON `document`. Raise `UserError` if it is not dnd5e or lacks a required value."""
    actor = msgspec.json.decode(document, type=Actor, strict=False)
    if actor.stats.system_id not in (None, "dnd5e"):
        raise UserError("This actor is from another game system than dnd5e. Type in the climber instead.")
    return _Parser(actor).parse()


class _Parser:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.system = actor.system or actor.data or ActorSystem()
        self.changes_by_key = group_changes_by_key(actor)
        self.builder = ProfileBuilder(SOURCE_NAME, actor.name)
        self.classes = actor.list_items("class")
        self.level = self.builder.set_level(character_class.system_data.levels for character_class in self.classes)
        self.references = {
            f"classes.{_get_class_identifier(character_class)}.levels": character_class.system_data.levels
            for character_class in self.classes
        }
        self.references |= dict.fromkeys(("prof", "attributes.prof"), Profile(actor.name, self.level).proficiency)
        self.references["details.level"] = self.level

    def parse(self) -> ImportResult:
        builder, attributes = self.builder, self.system.attributes
        for ability in ABILITY_NAMES:
            builder.values[ability] = score = self._calculate_score(ability)
            self.references[f"abilities.{ability}.value"] = score
            self.references[f"abilities.{ability}.mod"] = calculate_ability_modifier(score)
        for key in self.system.abilities.keys() & {"int", "wis", "cha"}:  # for formulas, as in Aura of Protection
            mental_score = self._evaluate_field(f"abilities.{key}.value", self.system.abilities[key].value, key.upper())
            self.references[f"abilities.{key}.mod"] = calculate_ability_modifier(int(mental_score))
        builder.values |= {skill: self._get_training(skill) for skill in _SKILL_KEYS} | {
            "saves": [ability for ability in ABILITY_NAMES if self._has_save(ability)],
            "thief": "rogue" in map(_get_class_identifier, self.classes),
            "exhaustion": int(self._evaluate_field("attributes.exhaustion", attributes.exhaustion, "exhaustion")),
        }
        max_hit_points = self._calculate_max_hit_points()
        current_hit_points = None if attributes.hp.value is None else evaluate_value(attributes.hp.value, {})
        builder.set_hit_points(
            max_hit_points, 0 if current_hit_points is None else max_hit_points - int(current_hit_points)
        )
        builder.set_race(self._get_race_name())
        builder.set_armor(
            EquippedArmor(item.name, item.system_data.category.base_item or "", category)
            for item in self.actor.list_items("equipment")
            if item.system_data.equipped and (category := item.system_data.category.value or "") in ARMOR_CATEGORIES
        )
        builder.set_weight(self.system.details.weight)
        self._set_speeds()
        self._set_roll_modifiers()
        self._set_possessions()
        return builder.build()

    def _evaluate_field(self, key: str, stored_value: object, label: str, *, required: bool = False) -> float:
        """Return `stored_value` after the active changes to `key`.

        Skip an unsupported formula or effect with a warning that names `label`, or raise `UserError` if `required`.
        """

        def report_unsupported(description: str) -> None:
            if required:
                raise UserError(
                    f"{description} cannot be worked out for {label}. Make it a plain number and export again."
                )
            self.builder.add_warning(f"{description} could not be worked out for {label}, so it was left out.")

        value = evaluate_value(stored_value, self.references)
        if value is None:
            report_unsupported(f"The formula {quote_text(str(stored_value))}")
            value = 0
        for change in self.changes_by_key.get(key, ()):
            new_value = change.apply(value, self.references)
            if new_value is None or abs(new_value) > MAX_MAGNITUDE:
                report_unsupported(f"The effect {quote_text(change.effect_name)}")
            else:
                value = new_value
        return value

    def _is_flag_set(self, name: str, label: str) -> bool:
        return bool(self._evaluate_field(f"flags.dnd5e.{name}", self.actor.flags.dnd5e.get(name), label))

    def _calculate_score(self, ability: Ability) -> int:
        name, stored_value = ABILITY_NAMES[ability], self.system.abilities.get(ability, AbilityOrSkill()).value
        if not stored_value:
            raise UserError(f"This actor has no {name} score. Fill it in and export again.")
        return int(self._evaluate_field(f"abilities.{ability}.value", stored_value, name, required=True))

    def _has_save(self, ability: Ability) -> bool:
        stored_value = self.system.abilities[ability].proficient
        proficient = self._evaluate_field(
            f"abilities.{ability}.proficient", stored_value, f"{ABILITY_NAMES[ability]} saves"
        )
        return proficient >= 1 or self._is_flag_set("diamondSoul", "saves")

    def _get_training(self, skill: str) -> Training:
        key = _SKILL_KEYS[skill]
        multiplier = self._evaluate_field(
            f"skills.{key}.value", self.system.skills.get(key, AbilityOrSkill()).value, skill.title()
        )
        if multiplier >= 1:
            return "expert" if multiplier >= 2 else "trained"
        has_half = (
            multiplier > 0
            or any(self._is_flag_set(flag, skill.title()) for flag in ("jackOfAllTrades", "remarkableAthlete"))
            or any(item.name.casefold() == "jack of all trades" for item in self.actor.list_items("feat"))
        )
        return "half" if has_half else "none"

    def _calculate_max_hit_points(self) -> int:
        hp = self.system.attributes.hp
        max_hit_points = hp.max
        if max_hit_points is None:
            per_level_bonus, overall_bonus = (
                self._evaluate_field(f"attributes.hp.bonuses.{key}", hp.bonuses.get(key), "hit points")
                for key in ("level", "overall")
            )
            constitution = self.references["abilities.con.mod"]
            base_hit_points = sum(
                max(1, roll + constitution)
                for character_class in self.classes
                for roll in _list_hit_point_rolls(character_class)
            )
            max_hit_points = base_hit_points + per_level_bonus * self.level + overall_bonus
        return int(self._evaluate_field("attributes.hp.max", max_hit_points, "hit points", required=True))

    def _get_race_name(self) -> str:
        for item in self.actor.list_items("race"):
            return f"{item.name} {item.system_data.category.subtype or ''}"
        name = self.system.details.race
        return name if isinstance(name, str) else ""

    def _set_possessions(self) -> None:
        features = [item.name for item in self.actor.list_items("feat")]
        possessions = [Possession(name) for name in features]
        possessions += [Possession(item.name) for item in self.actor.list_items("spell")]
        possessions += [
            Possession(item.name, is_item_active(item))
            for item_type in _GEAR_TYPES
            for item in self.actor.list_items(item_type)
        ]
        if self._is_flag_set("reliableTalent", "Reliable Talent"):
            possessions.append(Possession("Reliable Talent"))
        has_luck = self.builder.values["race"] == "halfling" and any(map(is_halfling_luck, features))
        has_luck = has_luck or self._is_flag_set("halflingLucky", "halfling luck")
        self.builder.set_possessions(
            possessions, has_luck=has_luck, has_lucky_feat=not has_luck and "Lucky" in features
        )
        if "Aura of Protection" in features and "save_bonus" not in self.builder.values:
            self.builder.add_omission("Aura of Protection")

    def _set_speeds(self) -> None:
        """Store the actor's speeds, each of which defaults to that of its race."""
        sources = [
            self.system.attributes.movement,
            *(item.system_data.movement for item in self.actor.list_items("race")),
        ]

        def find_stored(key: str) -> object:
            values = (_find_nested(source, prefix + key) for source in sources for prefix in ("speeds.", ""))
            return next((value for value in values if value not in (None, "")), None)

        speeds = []
        for movement in ("walk", "climb", "fly", "bonus"):
            key = f"attributes.movement.{movement}"
            speeds.append(self._evaluate_field(key, find_stored(movement), "speed"))
            self.references[key] = self.references[f"attributes.movement.speeds.{movement}"] = int(speeds[-1])
        bonus, feet_per_unit = speeds.pop(), _FEET_PER_METRE if find_stored("units") == "m" else 1
        self.builder.set_speeds(*(speed and round((speed + bonus) * feet_per_unit) for speed in speeds))

    def _set_roll_modifiers(self) -> None:
        stored_values = msgspec.to_builtins(self.system)

        def calculate_total(label: str, *keys: str) -> float:
            return sum(self._evaluate_field(key, _find_nested(stored_values, key), label) for key in keys)

        self.builder.set_number("check_bonus", calculate_total("checks", *_CHECK_BONUS_KEYS))
        self.builder.set_number("save_bonus", calculate_total("saves", *_SAVE_BONUS_KEYS))
        if (mode := calculate_total("checks", *_CHECK_MODE_KEYS)) > 0:
            self.builder.traits.add("advantage")
        elif mode:
            self.builder.add_omission("disadvantage on Athletics")
        for label, keys in _UNSUPPORTED_ROLL_KEYS.items():
            if any(_find_nested(stored_values, key) or key in self.changes_by_key for key in keys):
                self.builder.add_omission(f"a modifier to {label} alone")


def _find_nested(document: object, key: str) -> object:
    """Return the value at the dotted `key` in `document`, or None."""
    for part in key.split("."):
        document = document.get(part) if isinstance(document, dict) else None
    return document


def _get_class_identifier(character_class: Item) -> str:
    return character_class.system_data.identifier or character_class.name.lower().replace(" ", "-")


def _list_hit_point_rolls(character_class: Item) -> list[int]:
    """Return the hit points of each level in `character_class`, without the Constitution modifier."""
    system_data = character_class.system_data
    advancements = (
        system_data.advancement.values() if isinstance(system_data.advancement, dict) else system_data.advancement
    )
    choices_by_level = next((entry.value for entry in advancements if entry.type == "HitPoints"), None)
    die_match = re.fullmatch(r"d(\d{1,3})", system_data.hd.denomination or system_data.hit_dice or "")
    rolls_by_keyword = {"max": int(die_match[1]), "avg": int(die_match[1]) // 2 + 1} if die_match else {}
    rolls = []
    for level in range(1, system_data.levels + 1):
        choice = str(choices_by_level.get(str(level)) if isinstance(choices_by_level, dict) else None)
        if not (choice in rolls_by_keyword or re.fullmatch(r"\d{1,3}", choice)):
            raise UserError(
                f"Level {level} of {quote_text(character_class.name)} has no hit points. "
                "Set the maximum by hand and export again."
            )
        rolls.append(rolls_by_keyword.get(choice) or int(choice))
    return rolls
