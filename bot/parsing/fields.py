"""Field parsers, shared by slash commands, modals and files."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import TypeVar

import msgspec

from bot.parsing import aliases
from bot.parsing.alias_table import AliasTable, Name, normalize_alias
from bot.parsing.values import (
    is_metric,
    parse_amount,
    parse_integer,
    parse_length,
    parse_list,
    parse_text,
    quote_text,
)
from rules import limits
from rules.base import FrozenStruct
from rules.errors import UserError
from rules.options import RuleOptions
from rules.profile import Ability, Profile, Race, Trait
from rules.route import Direction, Pitch

StructT = TypeVar("StructT", bound=FrozenStruct)
FieldParser = Callable[[str, object], object]

_LENGTH_KEYS = ("height", "feet", "drop", "gap", "piton_every", "speed", "climb_speed")
_UNIT_PATTERNS = {
    "dc": "dc",
    "level": r"level|lvl\.?|(?:st|nd|rd|th)(?: level)?",
    "hp": "hp|hit points?",
    "weight": r"lbs?\.?|pounds?",
    "ranks": "ranks?",
    "rounds": "rounds?",
}
# Unicode categorizes these as letters or symbols, but they render as blank.
_INVISIBLE_CHARACTERS = "\u115f\u1160\u2800\u3164\uffa0"
# Stricter than the default, because an unlisted race is valid: "tiefling" is not a typo of "halfling".
_MIN_RACE_SIMILARITY = 0.8


def parse_name(value: object) -> str:
    name = parse_text("name", value)
    if not any(map(_is_visible, name)):
        raise UserError("A name needs at least one visible character.")
    _validate_length("name", name, limits.MAX_NAME_LENGTH)
    return name


def parse_number(key: str, value: object) -> int:
    """Return `value` as an integer. Raise `UserError` unless it is within `limits.RANGES[key]`."""
    if key in aliases.ABILITIES.names and (text := parse_text(key, value)).startswith("+"):
        raise UserError(f"{key} {quote_text(text)} looks like a modifier. Give the score, such as 16 for +3.")
    number = parse_length(key, value) if key in _LENGTH_KEYS else parse_integer(key, value, _UNIT_PATTERNS.get(key, ""))
    limits.validate_range(key, number)
    return number


def parse_rules(value: object) -> str:
    """Return the registry key of the ruleset that `value` names."""
    return aliases.RULES.parse_value("rules", value)


def parse_direction(value: object) -> Direction:
    return aliases.DIRECTIONS.parse_value("direction", value)


def parse_profile(values: Mapping[str, object], base: Profile | None = None) -> Profile:
    parsed_values = _parse_fields(values, aliases.PROFILE_KEYS, _PROFILE_PARSERS)
    if base is None and "name" not in parsed_values:
        raise UserError("A climber needs a name.")
    return _build_struct(Profile, base, parsed_values)


def parse_pitch(values: Mapping[str, object], base: Pitch | None = None) -> Pitch:
    parsed_values = _parse_fields(values, aliases.PITCH_KEYS, _PITCH_PARSERS)
    if base is None and "height" not in parsed_values:
        raise UserError("A pitch needs a height in feet.")
    pitch = _build_struct(Pitch, base, parsed_values)
    for feet in pitch.pitons:
        if not 0 <= feet <= pitch.height:
            raise UserError(
                f"A piton at {feet:,} ft is off this pitch. Count from the pitch's start: 0 to {pitch.height:,} ft."
            )
    return pitch


def parse_options(values: Mapping[str, object], base: RuleOptions | None = None) -> RuleOptions:
    return _build_struct(RuleOptions, base, _parse_fields(values, aliases.OPTION_KEYS, _OPTION_PARSERS))


def _parse_fields(
    values: Mapping[str, object], keys: AliasTable[str], parsers: Mapping[str, FieldParser]
) -> dict[str, object]:
    """Parse each of `values` with its entry in `parsers`, which defaults to `parse_number`."""
    return {key: parsers.get(key, parse_number)(key, value) for key, value in keys.parse_keys(values).items()}


def _build_struct(struct_type: type[StructT], base: StructT | None, parsed_values: dict[str, object]) -> StructT:
    # Convert through a dict, because encoded keys such as `str` differ from the attribute names.
    return msgspec.convert((msgspec.to_builtins(base) if base else {}) | parsed_values, struct_type)


def _is_visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cf", "Mn", "Me", "Zs") and character not in _INVISIBLE_CHARACTERS


def _validate_length(key: str, text: str, max_length: int) -> None:
    if len(text) > max_length:
        raise UserError(
            f"A {key} has at most {max_length} characters, and {quote_text(text)} has {len(text):,}. Shorten it."
        )


def _make_optional(parser: FieldParser) -> FieldParser:
    """Wrap `parser` so that a blank, "auto" or "default" value parses to None, which selects the default."""

    def parse_optional(key: str, value: object) -> object:
        return None if parse_text(key, value).lower() in ("", "auto", "default") else parser(key, value)

    return parse_optional


def parse_boolean(key: str, value: object) -> bool:
    return aliases.BOOLEANS.parse_value(key, value) == "yes"


def _parse_choices(key: str, items: list[object], choices: AliasTable[Name]) -> tuple[Name, ...]:
    selected = {choices.parse_value(key, item) for item in items}
    return tuple(name for name in choices.names if name in selected)


def _parse_saves(key: str, value: object) -> tuple[Ability, ...]:
    # Mental saves are valid on a character sheet, but no ruleset uses them, so they are ignored.
    mental_abilities = ("int", "intelligence", "wis", "wisdom", "cha", "charisma")
    items = [item for item in parse_list(key, value) if normalize_alias(parse_text(key, item)) not in mental_abilities]
    return _parse_choices(key, items, aliases.ABILITIES)


def _parse_traits(key: str, value: object) -> tuple[Trait, ...]:
    return _parse_choices(key, parse_list(key, value), aliases.TRAITS)


def _parse_climb_speed(key: str, value: object) -> int | None:
    """Return None for "none" and for 0, which character sheets print for a character without a climb speed."""
    is_absent = parse_text(key, value).lower() == "none" or parse_length(key, value) == 0
    return None if is_absent else parse_number(key, value)


def _parse_race(key: str, value: object) -> Race:
    text = parse_text(key, value)
    _validate_length(key, text, limits.MAX_NAME_LENGTH)
    if race := aliases.find_race(text):
        return race
    for phrase in aliases.list_race_phrases(text):
        if nearest := aliases.RACES.find_nearest(phrase, _MIN_RACE_SIMILARITY):
            raise UserError(f"{key} cannot be {quote_text(text)}. Did you mean {nearest}? If not, use other.")
    return "other" if re.search(r"[^\W\d_]", text) else aliases.RACES.parse_value(key, text)


def _parse_percentage(key: str, value: object) -> float:
    percentage = parse_amount(key, value, "%|per ?cent")
    if 0 < percentage < 1:
        raise UserError(
            f"{key} is a percentage, and {percentage} looks like a fraction. Did you mean {percentage:.0%}?"
        )
    limits.validate_range(key, percentage)
    return percentage


def _parse_fixed_pitons(key: str, value: object) -> tuple[int, ...]:
    texts = [parse_text(key, item) for item in parse_list(key, value)]
    if any(map(is_metric, texts)) and (bare := next((text for text in texts if text[-1:].isdigit()), None)):
        raise UserError(f"{key} {quote_text(bare)} could be feet or metres. Give each its unit, such as 3 m, 6 m.")
    return tuple(sorted({parse_length(key, text) for text in texts}))


def _parse_note(key: str, value: object) -> str:
    note = parse_text(key, value)
    _validate_length(key, note, limits.MAX_NOTE_LENGTH)
    return note


_PROFILE_PARSERS: dict[str, FieldParser] = {
    "name": lambda _, value: parse_name(value),
    "athletics": aliases.TRAINING.parse_value,
    "acrobatics": aliases.TRAINING.parse_value,
    "saves": _parse_saves,
    "traits": _parse_traits,
    "reactions": lambda key, value: _parse_choices(key, parse_list(key, value), aliases.REACTIONS),
    "speed": _make_optional(parse_number),
    "climb_speed": _make_optional(_parse_climb_speed),
    "thief": parse_boolean,
    "race": _parse_race,
    "armor": aliases.ARMORS.parse_value,
    "ranks": _make_optional(parse_number),
    "climb_walls": _make_optional(_parse_percentage),
}
_PITCH_PARSERS: dict[str, FieldParser] = {
    "surface": aliases.SURFACES.parse_value,
    "condition": aliases.CONDITIONS.parse_value,
    "dc": _make_optional(parse_number),
    "ledge": aliases.LEDGES.parse_value,
    "traverse": parse_boolean,
    "pitons": _parse_fixed_pitons,
    "hidden": parse_boolean,
    "note": _parse_note,
}
_OPTION_PARSERS: dict[str, FieldParser] = {
    "exhaustion": _make_optional(aliases.EXHAUSTION_TABLES.parse_value),
    "falls": _make_optional(aliases.FALL_STYLES.parse_value),
    "caught_falls": _make_optional(aliases.CAUGHT_FALLS.parse_value),
    "checks": _make_optional(aliases.CHECKS.parse_value),
}
