"""Conversion of format 1's JSON values to format 2's. Only the migration imports this module."""

import re
from collections.abc import Callable
from sqlite3 import DataError
from typing import Any

from bot.storage.encoding import JSON_CONTAINERS

TAG_RENAMES = {
    "AllowTry": "AllowRetry",
    "Answer": "AnswerConsent",
    "Ask": "RequestConsent",
    "Gripped": "SavesRolled",
    "HandOver": "TransferGm",
    "PressOn": "SkipRests",
    "Softened": "FallDamageReduced",
    "Struck": "DamageDealt",
    "Tried": "AttemptMade",
}
DRAFT_KIND_RENAMES = {"Plan": "climb-config", "Rejected": "rejected-modal"}
# Renamed in every struct.
FIELD_RENAMES = {
    "asks": "consent_requests",
    "beaten_by": "failed_pitches",
    "cleared": "checked_distance",
    "edge": "advantage",
    "made_it": "reached_end",
    "other": "target_name",
    "owner": "owner_id",
    "paused": "break_taken",
    "presses_on": "skips_rests",
    "source": "saved_climber_id",
    "spent": "stamina_used",
    "sunk": "depth_below_foot",
    "terms": "modifiers",
    "took_a_turn": "took_ten_minutes",
    "who": "climber_name",
}
# Renamed in one struct, which is identified by its old tag or draft kind, or else by the old field that holds it.
STRUCT_FIELD_RENAMES = {
    "Plan": {"prepared": "route_id"},
    "Rejected": {"answers": "values"},
}

_INJURY_SEVERITIES = {"sprained ankle": 1, "broken arm": 2, "broken leg": 3, "cracked skull": 4, "broken back": 5}
_OBSTACLE_PATTERNS = {
    "dexterity": r"needs Dexterity (?P<required>-?\d+) for this wall and has (?P<actual>-?\d+)"
    r"(?: \(\d+ \+ (?P<skill_bonus>\d+) for (?P<skill>Athletics|Acrobatics)\))?",
    "no-progress": "would gain no ground here even on a 20",
    "no-hold": "finds no hold on a smooth wall",
    "check-too-hard": r"needs (?P<required>-?\d+) on a Climb check and can roll (?P<actual>-?\d+) at best",
    "target-too-low": r"would need (?P<required>-?\d+) or less on a d6",
    "zero-chance": "has a 0% chance on this wall",
    "zero-rate": "can gain no ground on a wall so smooth and slippery",
    "plate-armor": "cannot climb in plate armour",
    "sheer-wall": "is no thief, and only thieves climb sheer walls",
    "thieves-only": "is no thief, and this edition has no climbing rule for anyone else",
    "failed-check": "failed the check for this pitch and may not try it again",
    "below-foot": "is below the foot of the route",
    "exhausted": "is too exhausted to move",
    "blocked-by-rope": "is roped to someone who cannot move",
}
_REMEDY_PATTERNS = {
    "gm-retry": "another try from the GM",
    "fixed-rope": r"a fixed rope(?: \(DC (?P<rope_dc>-?\d+)\))?",
    "less-armor": "less armour",
    "less-load": "a lighter load",
    "haul": "a haul from above",
    "haul-across": "a haul from the far side",
    "haul-off": "being hauled off",
    "lower": "being lowered",
    "spikes": "spikes from the pack",
    "untie": "untying",
}


def convert_value(value: Any, holder: str = "") -> Any:
    """Return the format 1 JSON `value` in format 2. `holder` is the field, or the kind of draft, that holds it."""
    if isinstance(value, list):
        return [convert_value(item, holder) for item in value]
    if not isinstance(value, dict):
        return value
    renames = _RENAMES_BY_STRUCT.get(value.get("type", holder), FIELD_RENAMES)
    converted: dict[Any, Any] = {}
    for key, child in value.items():
        if key in VALUE_CONVERTERS:
            converted[renames.get(key, key)] = VALUE_CONVERTERS[key](child)
        else:
            converted[renames.get(key, key)] = convert_value(child, key) if type(child) in JSON_CONTAINERS else child
    convert_struct = STRUCT_CONVERTERS.get(value.get("type", holder))
    return convert_struct(converted) if convert_struct else converted


def _convert_climber(climber: dict[str, Any]) -> dict[str, Any]:
    """Turn the GM's modifier and waiver, which format 1 has as fields, into effects."""
    condition = climber.get("condition", {})
    effects: list[dict[str, object]] = (
        [{"kind": "waiver", "name": "Dexterity bar waived"}] if climber.pop("waived", False) else []
    )
    if grant := {key: condition.pop(key) for key in ("advantage", "bonus") if key in condition}:
        effects.append({"kind": "grant", "name": "GM", "once": True, **grant})
    return climber | {"condition": condition | {"effects": effects}} if effects else climber


def _convert_blow(event: dict[str, Any]) -> dict[str, Any]:
    """Turn the one pool and constant of a format 1 blow into a hazard."""
    pool, plus = event.pop("pool", None), event.pop("plus", 0)
    damage = f"{pool['count']}d{pool['sides']}{plus:+}" if pool else str(plus)
    return event | {"hazard": {"damage": damage}} | ({"pools": [pool]} if pool else {})


def _convert_obstacle(obstacle: dict[str, Any]) -> dict[str, Any]:
    kind, fields = _parse_wording(obstacle["reason"], _OBSTACLE_PATTERNS)
    remedies = []
    for wording in obstacle.get("remedies", ()):
        remedy, remedy_fields = _parse_wording(wording, _REMEDY_PATTERNS)
        remedies.append(remedy)
        fields |= remedy_fields
    return {"kind": kind, "remedies": remedies, **fields}


def _parse_wording(wording: str, patterns: dict[str, str]) -> tuple[str, dict[str, int | str]]:
    """Return the key of `patterns` that matches `wording`, and its named groups. Raise `DataError` if none does."""
    for code, pattern in patterns.items():
        if match := re.fullmatch(pattern, wording):
            groups = {name: text for name, text in match.groupdict().items() if text}
            return code, {name: text.lower() if text.isalpha() else int(text) for name, text in groups.items()}
    raise DataError(f"a stored obstacle has the unknown wording {wording!r}")


# By old field name. A converter replaces `convert_value` for everything under its field.
VALUE_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "type": lambda tag: TAG_RENAMES.get(tag, tag),
    "obstacle": _convert_obstacle,
    "injury": lambda injury: _INJURY_SEVERITIES[injury],
    "injuries": lambda injuries: [_INJURY_SEVERITIES[injury] for injury in injuries],
    "answers": lambda values: values,  # its keys are the ids of modal fields
}
# By old tag, or by the old field that holds the struct. A converter receives the struct with its fields converted.
STRUCT_CONVERTERS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "climbers": _convert_climber,
    "departed": _convert_climber,
    "Struck": _convert_blow,
}
_RENAMES_BY_STRUCT = {struct: FIELD_RENAMES | renames for struct, renames in STRUCT_FIELD_RENAMES.items()}
