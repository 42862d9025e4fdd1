"""Parses the submitted values of the climber and route modals."""

import re
from collections.abc import Collection, Mapping

from bot.parsing.fields import parse_direction, parse_name, parse_number, parse_rules
from bot.parsing.pitch_lines import parse_pitch_lines
from rules.errors import UserError
from rules.profile import Profile
from rules.route import Route

# The values of each field, by its id: at most one for a text input, and any number for a select.
ModalValues = Mapping[str, tuple[str, ...]]

# The id of the basics modal's multi-select, whose option values have the form `profile_key=value`.
CHECKBOXES_FIELD = "ticks"
CHECKBOX_TRAITS = ("lucky", "reliable", "slow-fall")
DETAIL_FIELDS = ("race", "load", "ranks", "climb_walls", "exhaustion", "weight", "pitons")
_UNCHECKED_VALUES = {
    "thief": "no",
    "athletics": "none",
    "acrobatics": "none",
    "saves": "",
    "traits": "",
    "armor": "none",
}
_BLANK_DETAIL_VALUES = {"ranks": "auto", "climb_walls": "auto"}


def get_text(values: ModalValues, field_id: str) -> str | None:
    """Return the stripped text of the field `field_id`, or None if it is blank."""
    return "".join(values.get(field_id, ())).strip() or None


def parse_basics_modal(
    values: ModalValues, offered_keys: Collection[str], base: Profile | None = None
) -> dict[str, object]:
    """Return the profile fields in `values`. Only the checkboxes of `offered_keys` were shown, so only they count.

    The values of the edited profile `base` that have no checkbox are preserved.
    """
    fields: dict[str, object] = {key: get_text(values, key) for key in ("name", "level", "hp")}
    if scores := get_text(values, "scores"):
        fields |= _parse_scores(scores)
    checkboxes = [checkbox.partition("=") for checkbox in values.get(CHECKBOXES_FIELD, ())]
    for key in _UNCHECKED_VALUES.keys() & set(offered_keys):
        checked = [value for checkbox_key, _, value in checkboxes if checkbox_key == key]
        if key == "armor" and len(checked) > 1:
            raise UserError(f"Pick one armour, not {' and '.join(checked)}.")
        if base:
            checked += _list_preserved_values(base, key, checked)
        fields[key] = "expert" if "expert" in checked else ",".join(checked) or _UNCHECKED_VALUES[key]
    return fields


def _list_preserved_values(base: Profile, key: str, checked: list[str]) -> list[str]:
    """Return the values of `key` in `base` that no checkbox represents, unless `checked` contradicts them."""
    if key == "traits":
        return [trait for trait in base.traits if trait not in CHECKBOX_TRAITS]
    if key == "athletics" and base.athletics == "expert" and checked:
        return ["expert"]
    return ["half"] if getattr(base, key) == "half" and not checked else []


def _parse_scores(text: str) -> dict[str, str]:
    """Parse `12 16 14`, `12/16/14`, or named scores in any order, such as `DEX 16, STR 12, CON 14`."""
    numbers = re.findall(r"[+-]?\d+", re.sub(r"\(.*?\)|(?<=\d)-", " ", text))
    names = re.findall(r"[A-Za-z]+", text)
    if len(numbers) != 3 or len(set(map(str.lower, names))) not in (0, 3) or len(names) > 3:
        raise UserError("STR DEX CON takes three scores, such as 12 16 14.")
    return dict(zip(names or ("str", "dex", "con"), numbers, strict=True))


def parse_details_modal(values: ModalValues) -> dict[str, object]:
    """Return the profile fields in `values`."""
    return {key: get_text(values, key) or _BLANK_DETAIL_VALUES.get(key) for key in values if key in DETAIL_FIELDS}


def parse_route_modal(values: ModalValues) -> tuple[Route, str | None]:
    """Return the route in `values`, and the key of its ruleset if one is selected."""
    route = Route(
        parse_pitch_lines(get_text(values, "pitches") or ""),
        parse_name(get_text(values, "name") or ""),
        parse_direction(get_text(values, "direction") or "up"),
        parse_number("drop", get_text(values, "drop") or 0),
    )
    rules = get_text(values, "rules")
    return route, parse_rules(rules) if rules else None
