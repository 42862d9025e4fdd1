"""Parsing of house rules, from a file of their own or a table of a scene."""

import re
from collections.abc import Mapping
from functools import partial
from typing import get_args

from bot.formatting.text import format_list
from bot.parsing import aliases, fields, file_decoding
from bot.parsing.alias_table import AliasTable, Name, normalize_alias
from bot.parsing.values import FEET_PATTERN, parse_integer, parse_list, parse_text, prefix_errors, quote_text
from rules import limits
from rules.errors import UserError
from rules.ruleset_spec import GENERIC_D20, SPEC_RANGES, RulesetSpec, extend_spec
from rules.rulesets import BASE_RULESETS

MAX_SUMMARY_LINES = 8
MAX_SUMMARY_LENGTH = 600

_EXPECTED_FORMAT = "house rules in TOML"
_KEYS = AliasTable[str](
    ("extends", *(key for key in RulesetSpec.__struct_fields__ if key != "key")),
    {
        "extends": ["extend", "rules", "ruleset"],
        "title": ["name"],
        "dexterity_bar": ["dex bar"],
        "surface_dc": ["surface dcs", "surfaces"],
        "condition_dc": ["condition dcs", "conditions"],
        "abilities": ["ability"],
        "armor_penalty": ["armour penalty"],
        "slowing_armor": ["slowing armour"],
        "armored_speed": ["armoured speed"],
        "short_armored_speed": ["short armoured speed"],
    },
)
# A title is shown unescaped, so it has no Markdown, mention or host name.
_TITLE_PATTERN = re.compile(r"[^\W_](?:[^\W_]|[ ,'’&()/+!-]|\.(?![^\W\d]))*")
_UNIT_PATTERNS = {
    **dict.fromkeys(("fall_die", "caught_fall_die", "piton_dice"), "d"),
    **dict.fromkeys(("rope_save_dc", "surface_dc", "very_hard_dc", "min_checked_dc"), "dc"),
    **dict.fromkeys(("speed", "short_speed", "armored_speed", "short_armored_speed"), FEET_PATTERN),
    "round_seconds": "s|seconds?",
}


def parse_house_rules_file(data: bytes) -> RulesetSpec:
    """Return the ruleset that the TOML file `data` extends or defines."""
    text = file_decoding.decode_file(data, _EXPECTED_FORMAT)
    if file_decoding.is_json(text):
        raise UserError(f"This file is JSON. Use {_EXPECTED_FORMAT}.")
    values = file_decoding.parse_toml(text)
    match list(values.items()):
        case [(key, dict(table))] if normalize_alias(key) == "houserules":
            values = table  # copied from a scene
    return parse_house_rules(values, GENERIC_D20)


def parse_house_rules(values: Mapping[str, object], default_rules: str) -> RulesetSpec:
    """Return the ruleset that `values` extends, or else `default_rules`, with their overrides."""
    overrides = _KEYS.parse_keys(values)
    overrides.pop("aliases", None)  # valid in a copied data file, but house rules are never selected by name
    extends = parse_text("extends", overrides.pop("extends", default_rules))
    ruleset_key = GENERIC_D20 if extends.lower() == GENERIC_D20 else aliases.RULES.parse_value("extends", extends)
    if ruleset_key == GENERIC_D20 and "surface_dc" not in overrides:
        raise UserError(
            'Name the rules that these change on the first line, such as extends = "bones". '
            "To define a d20 ruleset instead, give it a [surface_dc] table."
        )
    return apply_overrides(BASE_RULESETS[ruleset_key].spec, overrides)


def apply_overrides(base: RulesetSpec, overrides: Mapping[str, object]) -> RulesetSpec:
    """Return `base` with the unparsed `overrides`. Raise `UserError` if its ruleset would ignore one."""
    ruleset = BASE_RULESETS[base.key]
    if unread_keys := [key for key in overrides if key not in ruleset.spec_keys]:
        subject = "A d20 ruleset" if base.key == GENERIC_D20 else ruleset.title
        raise UserError(
            f"{subject} would ignore {format_list(unread_keys)}. Its house rules are {format_list(ruleset.spec_keys)}."
        )
    spec = extend_spec(base, {key: _PARSERS.get(key, _parse_number)(key, value) for key, value in overrides.items()})
    surface_dcs = dict(spec.surface_dc)
    if "ladder" in surface_dcs:
        raise UserError("A ladder needs no roll, so surface_dc cannot give it a DC.")
    if "no_check_surfaces" in overrides and (
        conflicts := [key for key in spec.no_check_surfaces if key in surface_dcs]
    ):
        raise UserError(
            f"no_check_surfaces lists {format_list(conflicts)}, which surface_dc gives a DC. "
            "To skip the check, give it a DC below min_checked_dc."
        )
    return spec


def _parse_number(key: str, value: object) -> int:
    number = parse_integer(key, value, _UNIT_PATTERNS.get(key, ""))
    limits.validate_range(key, number, SPEC_RANGES)
    return number


def _parse_table(names: AliasTable[Name], key: str, value: object) -> dict[Name, int]:
    if not isinstance(value, dict):
        raise UserError(f"{key} is a table. Write [{key}], and under it lines such as {names.names[-1]} = 5.")
    if misplaced_keys := [name for name in value if _KEYS.find(name)]:
        raise UserError(f"{quote_text(misplaced_keys[0])} is inside the table [{key}]. Move it above the first table.")
    with prefix_errors(f"[{key}]"):
        entries = names.parse_keys(value)
    numbers = {}
    for name, number in entries.items():
        with prefix_errors(name):
            numbers[name] = _parse_number(key, number)
    return numbers


def _parse_names(names: AliasTable[Name], key: str, value: object) -> tuple[Name, ...]:
    return tuple(dict.fromkeys(names.parse_value(key, item) for item in parse_list(key, value)))


def _parse_title(key: str, value: object) -> str:
    title = parse_text(key, value)
    if len(title) > limits.MAX_NAME_LENGTH or not _TITLE_PATTERN.fullmatch(title):
        raise UserError(
            f"{key} cannot be {quote_text(title)}. Use up to {limits.MAX_NAME_LENGTH} letters, digits, spaces and "
            ", ' & ( ) / + ! - or a full stop that no letter follows, and begin with a letter or digit."
        )
    return title


def _parse_summary(key: str, value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else value.splitlines() if isinstance(value, str) else [value]
    lines = tuple(filter(None, (parse_text(key, item) for item in items)))
    if len(lines) > MAX_SUMMARY_LINES or sum(map(len, lines)) > MAX_SUMMARY_LENGTH:
        raise UserError(f"{key} has at most {MAX_SUMMARY_LINES} lines and {MAX_SUMMARY_LENGTH} characters. Shorten it.")
    return lines


def _parse_checks(key: str, value: object) -> str | None:
    return None if normalize_alias(parse_text(key, value)) == "move" else aliases.CHECKS.parse_value(key, value)


def _parse_boolean(key: str, value: object) -> bool:
    return aliases.BOOLEANS.parse_value(key, value) == "yes"


_PARSERS: dict[str, fields.FieldParser] = {
    "title": _parse_title,
    "summary": _parse_summary,
    "falls": aliases.FALL_STYLES.parse_value,
    "checks": _parse_checks,
    "piton_dice": lambda key, value: tuple(_parse_number(key, item) for item in parse_list(key, value)),
    "surface_dc": partial(_parse_table, aliases.SURFACES),
    "condition_dc": partial(_parse_table, aliases.CONDITIONS),
    "armor_penalty": partial(_parse_table, aliases.ARMORS),
    "race_bonus": partial(_parse_table, aliases.RACES),
    "abilities": partial(_parse_names, aliases.ABILITIES),
    "no_check_surfaces": partial(_parse_names, aliases.SURFACES),
    "slowing_armor": partial(_parse_names, aliases.ARMORS),
    **dict.fromkeys(("fifth_edition", "dexterity_bar", "thief_advantage"), _parse_boolean),
    **{key: AliasTable[str](get_args(RulesetSpec.__annotations__[key])).parse_value for key in ("skill", "hauling")},
}
